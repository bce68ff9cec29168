//! The loop: rounds of generated runs on every core, with guidance at work beside them.
//!
//! A run's calls follow from the seed, the run's number and what the earlier rounds found. Rounds do not
//! depend on the number of threads, so neither does the result.

use super::{
    chain::Outcome,
    corpus::Entry,
    explorer::{Call, Explorer},
    fault::Fault,
    guide::Guide,
    ledger::{Account, Ledger, RunReport},
    novelty::Novelty,
    property::Property,
    run::{Charge, Run},
    tactics::Tactics,
    targets::Targets,
};
use crate::{
    guidance::{GENERATION, Progress, SHARE_IN_CAMPAIGN, SHARE_IN_TEST},
    test::Test,
};
use parking_lot::Mutex;
use rayon::prelude::*;
use skribe_config::InvariantConfig;
use skribe_fuzz::{Dictionary, Rng, Seed};
use skribe_guide::{Coverage, Effort};
use std::{
    sync::Arc,
    time::{Duration, Instant},
};

/// What guidance may spend on any campaign, however cheap its runs are.
const ALLOWANCE: Effort = Effort::micros(5000);
/// A test's rounds start at the one size and double up to the other.
const FIRST_ROUND: u64 = 4;
const LONGEST_ROUND: u64 = 256;
/// A run has room for this many calls from the start.
const RESERVED_CALLS: usize = 1024;
/// One run in this many is as plainly random as Forge's.
const PLAIN_RUNS: u64 = 4;
/// A steered run is at a dead end when `vm.assume` has rejected this many calls in a row.
const DEAD_END_REJECTS: u64 = 1000;

pub(crate) struct Search<'a> {
    charge: Charge<'a>,
    settings: &'a InvariantConfig,
    seed: Seed,
    dictionary: Dictionary,
    /// Those that no worker is using.
    explorers: Mutex<Vec<Explorer<'a>>>,
    ledger: Ledger<'a>,
    guide: Guide<'a>,
}

/// Runs that do not depend on each other.
struct Round<'r, 'a> {
    charge: &'r Charge<'a>,
    settings: &'a InvariantConfig,
    seed: Seed,
    deadline: Option<Instant>,
    /// Unset if nobody asks what the runs reach.
    known: Option<Arc<Coverage>>,
    corpus: Vec<Entry<'a>>,
}

/// Why a run did not reach its full depth.
#[derive(PartialEq, Eq)]
enum Shortfall {
    /// It failed, or is no longer needed.
    Ended,
    /// Steering led to a state in which `vm.assume` rejects nearly all calls.
    DeadEnd,
}

impl<'a> Search<'a> {
    pub(crate) fn new(test: &'a Test<'a>, targets: &'a Targets<'a>, properties: &[Property]) -> Self {
        let settings = &test.config().invariant;
        let seed = Seed::new(test.seed(), &test.suite.contract.id().name);
        let dictionary = test.dictionary(&settings.dictionary);
        Self {
            charge: Charge::new(test, targets, properties),
            guide: Guide::new(Explorer::new(targets, settings, dictionary.clone()), seed, properties.len()),
            settings,
            seed,
            dictionary,
            explorers: Mutex::default(),
            ledger: Ledger::new(properties.len()),
        }
    }

    /// Makes stored sequences again, and keeps as much of each as reaches something new.
    pub(crate) fn import(&mut self, sequences: impl IntoIterator<Item = Vec<Call<'a>>>) {
        let charge = self.charge.detached();
        self.guide.corpus.is_stored = true;
        sequences.into_iter().for_each(|calls| self.guide.import(&charge, calls));
        self.take_findings();
    }

    /// Searches for the configured number of runs, or the configured time.
    pub(crate) fn run_configured(&mut self) {
        let deadline =
            self.settings.timeout.map(|seconds| Instant::now() + Duration::from_secs(seconds.into()));
        let runs = if deadline.is_some() { u64::MAX } else { self.settings.runs.into() };
        if !self.charge.test.is_guided() {
            return self.run_round(runs, deadline, false);
        }
        let mut granted = Effort::default();
        while self.ledger.runs() < runs && self.has_reason(deadline) {
            let done = self.ledger.runs();
            self.run_round(done.clamp(FIRST_ROUND, LONGEST_ROUND).min(runs - done), deadline, true);
            // What guidance finds early is of use to later runs, so it is paid ahead.
            let expected = runs.min(self.ledger.runs().max(LONGEST_ROUND) * 2);
            let due = ALLOWANCE + Effort(self.effort_per_run() * expected).percent(SHARE_IN_TEST);
            self.guide.guidance.budget.grant(Effort(due.0.saturating_sub(granted.0)));
            granted = granted.max(due);
        }
        if self.has_reason(deadline) {
            self.run_round(0, deadline, true);
        }
    }

    /// Runs one generation of a campaign without end, but no more than `most` runs.
    pub(crate) fn advance(&mut self, most: u64) {
        let each = if self.ledger.runs() == 0 { GENERATION.0 } else { self.effort_per_run().max(1) };
        let runs = (GENERATION.0 / each).clamp(2 * FIRST_ROUND, LONGEST_ROUND);
        if self.charge.test.is_guided() {
            self.guide.guidance.budget.top_up(Effort(each * runs).percent(SHARE_IN_CAMPAIGN).min(GENERATION));
            self.guide.revisit(&self.ledger.last_run);
        }
        self.run_round(runs.min(most), None, true);
    }

    fn effort_per_run(&self) -> u64 {
        self.ledger.effort.0 / self.ledger.runs().max(1)
    }

    fn has_reason(&self, deadline: Option<Instant>) -> bool {
        self.charge.needs(self.ledger.runs()) && deadline.is_none_or(|deadline| Instant::now() < deadline)
    }

    fn run_round(&mut self, runs: u64, deadline: Option<Instant>, records: bool) {
        let Self { charge, settings, seed, dictionary, explorers, ledger, guide } = self;
        let known = records.then(|| guide.guidance.coverage.clone());
        let round =
            Round { charge, settings, seed: *seed, deadline, known, corpus: guide.corpus.entries.clone() };
        let (first, guides_charge) = (ledger.runs(), charge.detached());
        let ledger = Mutex::new(ledger);
        let explore = |number| {
            let idle = explorers.lock().pop();
            let mut explorer =
                idle.unwrap_or_else(|| Explorer::new(charge.targets, settings, dictionary.clone()));
            let report = round.explore(number, &mut explorer);
            explorers.lock().push(explorer);
            ledger.lock().enter(number, report);
        };
        // The bridge hands out runs in order, so little is wasted on those after a failure.
        let numbers = (first..first.saturating_add(runs)).take_while(|&number| round.needs(number)).fuse();
        rayon::join(|| guide.work(&guides_charge), || numbers.par_bridge().for_each(explore));
        for (calls, gains) in self.ledger.take_gains() {
            self.guide.admit(&calls, gains);
        }
        self.take_findings();
    }

    fn take_findings(&mut self) {
        self.ledger.enter_extra(self.guide.take_evidence(), self.guide.take_busy());
        for (index, account) in self.ledger.accounts.iter().enumerate() {
            if account.evidence.finding.is_some() {
                self.charge.note_broken(index, 0);
            }
            if let Some((score, calls)) = &account.evidence.best {
                self.guide.keep_best(index, *score, calls);
            }
        }
    }

    pub(crate) fn progress(&self) -> Progress {
        let broken = self.ledger.accounts.iter().filter(|account| account.evidence.finding.is_some()).count();
        Progress {
            runs: self.ledger.runs(),
            calls: self.ledger.runs() * u64::from(self.settings.depth) + self.guide.guidance.executions,
            edges: self.guide.guidance.coverage.edges(),
            corpus: self.guide.corpus.entries.len(),
            broken,
            is_over: broken == self.ledger.accounts.len(),
        }
    }

    /// Sequences that reach between them all that was reached. None is the start of another.
    pub(crate) fn corpus(&self) -> Vec<Vec<Call<'a>>> {
        Entry::longest(&self.guide.corpus.entries)
    }

    pub(super) fn ledger(&self) -> &Ledger<'a> {
        &self.ledger
    }

    /// What has been shown about one property so far.
    pub(super) fn account(&self, property: usize) -> Account<'a> {
        let mut account = self.ledger.accounts[property].clone();
        account.guided_executions = self.guide.guidance.executions;
        account
    }
}

impl<'a> Round<'_, 'a> {
    fn needs(&self, run: u64) -> bool {
        self.charge.needs(run) && self.deadline.is_none_or(|deadline| Instant::now() < deadline)
    }

    /// A dead end is not the test's fault, so a plain run takes the place of one that was steered into it.
    fn explore(&self, number: u64, explorer: &mut Explorer<'a>) -> RunReport<'a> {
        let is_steered = self.charge.test.is_guided() && !number.is_multiple_of(PLAIN_RUNS);
        let (mut first, shortfall) = self.attempt(number, is_steered, explorer);
        if shortfall != Some(Shortfall::DeadEnd) {
            return first;
        }
        let (plain, _) = self.attempt(number, false, explorer);
        first.evidence.iter_mut().zip(plain.evidence).for_each(|(all, more)| all.absorb(more));
        RunReport { evidence: first.evidence, busy: first.busy + plain.busy, ..plain }
    }

    fn attempt(
        &self,
        number: u64,
        is_steered: bool,
        explorer: &mut Explorer<'a>,
    ) -> (RunReport<'a>, Option<Shortfall>) {
        let start = Instant::now();
        let mut run =
            Run::new(self.charge, number, &self.charge.test.start, self.known.clone().map(Novelty::new));
        let shortfall = self.make_calls(number, is_steered, &mut run, explorer).err();
        let report = RunReport {
            evidence: run.evidence(),
            complete: shortfall.is_none().then(|| (run.tally, run.calls.into())),
            gains: run.novelty.map(|novelty| novelty.gains).unwrap_or_default(),
            effort: run.effort,
            busy: start.elapsed(),
        };
        (report, shortfall)
    }

    fn make_calls(
        &self,
        number: u64,
        is_steered: bool,
        run: &mut Run<'_, 'a>,
        explorer: &mut Explorer<'a>,
    ) -> Result<(), Shortfall> {
        let (settings, test) = (self.settings, self.charge.test);
        let (depth, mut rng) = (settings.depth as usize, Rng::for_case(self.seed, number));
        let (allowed, mut rejects, mut in_a_row) = (u64::from(settings.max_assume_rejects), 0, 0);
        explorer.restart();
        run.calls.reserve(depth.min(RESERVED_CALLS));
        if number < settings.gas_report_samples.into() {
            run.chain.executor.capture = test.tracing().sample();
        }
        // Each function gets a run to itself, which finds what only a long row of its calls leads to.
        let alone = (number % PLAIN_RUNS == 2).then_some((number / PLAIN_RUNS) as usize);
        let mut tactics = is_steered.then(|| Tactics::new(test, &self.corpus, alone, explorer, &mut rng));
        while run.calls.len() < depth {
            self.needs(number).then_some(()).ok_or(Shortfall::Ended)?;
            let steered = tactics.as_mut().and_then(|tactics| tactics.next(&run.calls, explorer, &mut rng));
            let is_plain = steered.is_none();
            let call = steered.unwrap_or_else(|| explorer.any_call(&mut rng));
            let outcome = run.make(call, run.is_check_due(), explorer, &mut rng).ok_or(Shortfall::Ended)?;
            tactics.iter_mut().for_each(|tactics| tactics.note(outcome));
            // What steering got rejected is not the test's fault.
            rejects += u64::from(is_plain && outcome == Outcome::Discarded);
            in_a_row = if outcome == Outcome::Discarded { in_a_row + 1 } else { 0 };
            if is_steered && (rejects > allowed || in_a_row == DEAD_END_REJECTS) {
                return Err(Shortfall::DeadEnd);
            }
            if rejects > allowed {
                run.fail_all(Fault::stuck(match run.chain.is_starved {
                    true => {
                        "`testMaxGas` or `transactionGasLimit` is too low to pay for a call's data".into()
                    }
                    false => format!("`vm.assume` rejected too many inputs ({allowed} allowed)"),
                }));
                return Err(Shortfall::Ended);
            }
        }
        run.chain.finish().map_err(|fault| run.fail_all(fault)).or(Err(Shortfall::Ended))
    }
}
