//! The loop: runs of generated calls on every core, each judged by the checks of all properties.
//!
//! A run's calls follow from the seed and the run's number alone. Checks leave no trace in it, so
//! an invariant meets the same calls whether it is tested alone or with others.

use super::{
    chain::{Chain, Outcome},
    check::Check,
    explorer::{Call, Explorer},
    fault::{Cause, Fault},
    ledger::{Evidence, Finding, Ledger, RunReport, Tally},
    property::Property,
    step::Delay,
    targets::Targets,
};
use crate::test::Test;
use parking_lot::Mutex;
use rayon::prelude::*;
use skribe_config::InvariantConfig;
use skribe_fuzz::{Rng, Seed};
use std::{
    mem,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

struct Campaign<'a> {
    /// Any of the invariants: they have the same settings and start from the same state.
    test: &'a Test<'a>,
    settings: &'a InvariantConfig,
    targets: &'a Targets<'a>,
    /// Each property, with the earliest run that is known to break it. Later runs need not check it.
    properties: Vec<(Property, AtomicU64)>,
    seed: Seed,
    deadline: Option<Instant>,
}

/// Tests `properties` for the configured number of runs, or the configured time.
pub(super) fn run<'a>(test: &'a Test<'a>, targets: &'a Targets<'a>, properties: &[Property]) -> Ledger<'a> {
    let settings = &test.config().invariant;
    let campaign = Campaign {
        test,
        settings,
        targets,
        properties: properties.iter().map(|&property| (property, u64::MAX.into())).collect(),
        seed: Seed::new(test.seed(), &test.suite.contract.id().name),
        deadline: settings.timeout.map(|seconds| Instant::now() + Duration::from_secs(seconds.into())),
    };
    let dictionary = test.dictionary(&settings.dictionary);
    let ledger = Mutex::new(Ledger::new(properties.len()));
    let runs = if campaign.deadline.is_some() { u64::MAX } else { settings.runs.into() };
    // The bridge hands out runs in order, so little is wasted on those after a failure.
    (0..runs).take_while(|&number| campaign.needs(number)).fuse().par_bridge().for_each_init(
        || Explorer::new(targets, settings, dictionary.clone()),
        |explorer, number| {
            let report = Run::new(&campaign, number).explore(explorer);
            ledger.lock().enter(number, report);
        },
    );
    ledger.into_inner()
}

impl Campaign<'_> {
    /// Whether there is time and reason to go on with a run.
    fn needs(&self, run: u64) -> bool {
        self.properties.iter().any(|(_, broken_in)| run < broken_in.load(Relaxed))
            && !self.test.suite.run.is_stopped()
            && self.deadline.is_none_or(|deadline| Instant::now() < deadline)
    }

    fn is_check_due(&self, calls: usize) -> bool {
        calls == self.settings.depth as usize || calls.is_multiple_of(self.settings.check_interval as usize)
    }
}

struct Run<'c, 'a> {
    campaign: &'c Campaign<'a>,
    number: u64,
    chain: Chain<'a>,
    /// All but the discarded ones.
    calls: Vec<Call<'a>>,
    tally: Tally<'a>,
    checks: Vec<Check>,
    findings: Vec<Option<Arc<Finding<'a>>>>,
}

impl<'c, 'a> Run<'c, 'a> {
    fn new(campaign: &'c Campaign<'a>, number: u64) -> Self {
        Self {
            campaign,
            number,
            chain: Chain::new(campaign.test, campaign.targets, &campaign.test.start),
            calls: Vec::new(),
            tally: Tally::default(),
            checks: campaign.properties.iter().map(|(property, _)| Check::new(*property)).collect(),
            findings: vec![None; campaign.properties.len()],
        }
    }

    fn explore(mut self, explorer: &mut Explorer<'a>) -> RunReport<'a> {
        let start = Instant::now();
        let is_complete = self.make_calls(explorer).unwrap_or_else(|fault| {
            self.fail(0..self.checks.len(), fault);
            false
        });
        let evidence = self.checks.iter().zip(self.findings).map(|(check, finding)| Evidence {
            finding,
            best: check.best.map(|(score, calls)| (score, self.calls[..calls].to_vec())),
        });
        let evidence = evidence.collect();
        RunReport {
            evidence,
            complete: is_complete.then_some((self.tally, self.calls)),
            busy: start.elapsed(),
        }
    }

    /// Returns whether it reached the full depth. A fault here is one for every property.
    fn make_calls(&mut self, explorer: &mut Explorer<'a>) -> Result<bool, Fault> {
        let settings = self.campaign.settings;
        let mut rng = Rng::for_case(self.campaign.seed, self.number);
        let (mut rejects, mut waited) = (0_u64, Delay::default());
        explorer.restart();
        if self.number < settings.gas_report_samples.into() {
            self.chain.executor.capture = self.campaign.test.tracing().sample();
        }
        while self.calls.len() < settings.depth as usize {
            if !self.campaign.needs(self.number) {
                return Ok(false);
            }
            let (step, mut attempt) = explorer.next(&mut rng);
            let (outcome, verdict) = self.chain.perform(&step, &mut attempt);
            let mut call = attempt.finish(step, outcome);
            self.tally.count(&call);
            call.step.delay += mem::take(&mut waited);
            if outcome == Outcome::Discarded {
                (rejects, waited) = (rejects + 1, call.step.delay);
            } else {
                self.calls.push(call);
            }
            verdict?;
            if rejects > settings.max_assume_rejects.into() {
                let allowed = settings.max_assume_rejects;
                return Err(Fault::stuck(format!(
                    "`vm.assume` rejected too many inputs ({allowed} allowed)"
                )));
            }
            if outcome == Outcome::Succeeded {
                self.chain.executor.collect(&mut self.tally.samples);
            }
            if outcome != Outcome::Discarded {
                self.check(outcome);
            }
        }
        self.chain.finish().map(|()| true)
    }

    fn check(&mut self, outcome: Outcome) {
        let is_due = self.campaign.is_check_due(self.calls.len());
        for (index, (_, broken_in)) in self.campaign.properties.iter().enumerate() {
            if self.number < broken_in.load(Relaxed)
                && let Err(fault) =
                    self.checks[index].after_call(&mut self.chain, outcome, self.calls.len(), is_due)
            {
                self.fail(index..index + 1, fault);
            }
        }
    }

    /// Ends those of `properties` that this run has not broken yet.
    fn fail(&mut self, properties: std::ops::Range<usize>, fault: Fault) {
        let is_at_end = fault.cause == Cause::AfterInvariant;
        let (calls, tally) = (self.calls.clone(), self.tally.clone());
        let finding = Arc::new(Finding { fault, calls, tally, is_at_end, shrunk: OnceLock::new() });
        for index in properties {
            self.findings[index].get_or_insert_with(|| Arc::clone(&finding));
            self.campaign.properties[index].1.fetch_min(self.number, Relaxed);
        }
    }
}
