//! Running a fuzz test's cases on every core.
//!
//! A case's input follows from the seed, the test's name and the case's number alone, and batches are
//! tallied in order. So the result is that of running the cases one by one, on any number of threads.

use super::{
    Fuzzer,
    case::{Case, Ending},
    guide::Gain,
};
use crate::{
    Status, TestResult,
    executor::Executor,
    trace::{Capture, Evidence},
    verdict::Verdict,
};
use alloy_primitives::Bytes;
use rayon::prelude::*;
use skribe_evm::{EvmError, Receipt};
use skribe_fuzz::{Rng, Seed};
use skribe_guide::{Coverage, Effort, Feature};
use std::{
    ops::Range,
    sync::atomic::{AtomicU32, AtomicU64, Ordering},
    time::{Duration, Instant},
};

const CASES_PER_BATCH: u32 = 16;
/// Batches are tallied in rounds of this many per thread, which bounds memory and wasted work.
const BATCHES_PER_THREAD: u32 = 128;
/// Of a test's configured runs, the edges of this many are recorded, and then of one batch in so many.
const ALWAYS_RECORDED: u32 = 256;
const RECORDED_BATCHES: u32 = 8;

/// What some consecutive cases came to.
#[derive(Default)]
pub(super) struct Tally {
    /// Of each passing case.
    pub gas: Vec<u64>,
    pub first_case: Option<(u64, u64)>,
    /// The logs and labels of the last case, or of all under `show_logs`.
    pub report: TestResult,
    /// The costs of the cases that count in a gas report.
    pub samples: Evidence,
    pub gains: Vec<Gain>,
    pub effort: Effort,
    pub busy: Duration,
    pub stop: Option<Stop>,
    /// The number of passing cases before each rejected one.
    rejects: Vec<u32>,
    rejected: u64,
}

pub(super) enum Stop {
    Ended(Box<Ending>),
    TooManyRejects,
    Broken(Box<EvmError>),
    /// Another test failed under `--fail-fast`.
    Cancelled,
}

impl Stop {
    /// Whether it only says that the test does not want some inputs.
    pub(super) fn is_refusal(&self) -> bool {
        match self {
            Self::Ended(ending) => ending.report.status == Status::Skipped,
            Self::TooManyRejects => true,
            Self::Broken(_) | Self::Cancelled => false,
        }
    }
}

impl Tally {
    /// Runs a case and counts it in. One of the configured runs has an `index`, and may show in reports.
    /// Returns its receipt if the test goes on.
    pub(super) fn add(
        &mut self,
        fuzzer: &Fuzzer<'_>,
        executor: &mut Executor,
        case: &Case,
        index: Option<u32>,
    ) -> Option<Receipt> {
        let (settings, tracing) = (&fuzzer.test.config().fuzz, fuzzer.test.tracing());
        let is_last = index.is_some_and(|index| index + 1 >= settings.runs);
        let is_sample = index.is_some_and(|index| index < settings.gas_report_samples);
        executor.capture = match is_sample {
            _ if is_last => tracing.passing(),
            true => tracing.sample(),
            false => Capture::default(),
        };
        let tried = fuzzer.try_case(executor, case);
        let (verdict, receipt) =
            tried.map_err(|error| self.stop = Some(Stop::Broken(Box::new(error)))).ok()?;
        self.effort += executor.effort(receipt.code_gas);
        match verdict {
            Verdict::Passed => {
                self.gas.push(receipt.execution_gas());
                self.first_case.get_or_insert((receipt.gas_used, receipt.intrinsic_gas));
                if !is_last && executor.capture.is_on() {
                    executor.collect(&mut self.samples);
                }
                if is_last || (settings.show_logs && index.is_some()) {
                    executor.observe(&mut self.report);
                }
                // Forge counts the last case once as a sample and once as the test's own call.
                if is_last && is_sample {
                    self.samples.absorb(self.report.evidence.only_costs());
                }
            }
            Verdict::Rejected => self.reject(self.gas.len() as u32, settings.max_test_rejects),
            _ => {
                self.stop =
                    Some(Stop::Ended(Box::new(Ending::new(executor, case.clone(), verdict, &receipt))))
            }
        }
        self.stop.is_none().then_some(receipt)
    }

    /// Takes what stopped guidance, unless a random case has ended the test.
    pub(super) fn take_in_stop(&mut self, guided: Option<Stop>) {
        self.stop = match self.stop.take() {
            cancelled @ Some(Stop::Cancelled) => guided.or(cancelled),
            own => own.or(guided),
        };
    }

    fn reject(&mut self, passed: u32, allowed: u32) {
        self.rejected += 1;
        if allowed != 0 {
            self.rejects.push(passed);
            if self.rejected > allowed.into() {
                self.stop = Some(Stop::TooManyRejects);
            }
        }
    }

    /// Counts in the cases that follow these, up to the first that stops the test.
    fn append(&mut self, mut next: Self, allowed_rejects: u32) {
        self.busy += next.busy;
        if self.stop.is_some() {
            return;
        }
        if let Some(&passed) =
            next.rejects.get(u64::from(allowed_rejects).saturating_sub(self.rejected) as usize)
        {
            next.gas.truncate(passed as usize);
            next.stop = Some(Stop::TooManyRejects);
        }
        self.rejected += next.rejected;
        self.first_case = self.first_case.or(next.first_case.filter(|_| !next.gas.is_empty()));
        self.gas.append(&mut next.gas);
        self.gains.append(&mut next.gains);
        self.effort += next.effort;
        self.report.absorb(next.report);
        self.samples.absorb(next.samples);
        self.stop = next.stop;
    }
}

impl Fuzzer<'_> {
    /// Adds random cases to `tally` until it has `runs` passing ones, or something stops it.
    /// What they reach is recorded if they are `for_guidance`.
    pub(super) fn run_up_to(
        &self,
        runs: u32,
        for_guidance: bool,
        deadline: Option<Instant>,
        tally: &mut Tally,
    ) {
        let cases_per_round = CASES_PER_BATCH * BATCHES_PER_THREAD * rayon::current_num_threads() as u32;
        let mut known = Coverage::default();

        let mut next = tally.gas.len() as u32;
        while tally.stop.is_none() && next < runs && !is_past(deadline) {
            let end = next.saturating_add(cases_per_round).min(runs);
            let earlier = tally.gains.len();
            Round {
                deadline,
                purpose: Purpose::Configured { for_guidance },
                ..Round::of_campaign(self, self.seed, &known, &[])
            }
            .run(next..end, tally);
            let mut gains = tally.gains.split_off(earlier);
            gains.iter_mut().for_each(|gain| gain.features.retain(|feature| known.add(*feature)));
            tally.gains.extend(gains.into_iter().filter(|gain| !gain.features.is_empty()));
            next = end;
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Configured { for_guidance: bool },
    Campaign,
}

/// Cases that do not depend on each other.
pub(super) struct Round<'a> {
    fuzzer: &'a Fuzzer<'a>,
    seed: Seed,
    deadline: Option<Instant>,
    purpose: Purpose,
    /// What is no gain any more.
    known: &'a Coverage,
    /// Half of the cases are variations of these.
    corpus: &'a [Case],
    /// The earliest case known to stop the test. Later ones no longer matter.
    first_stop: AtomicU32,
    /// Tells it from every other round.
    id: u64,
}

impl<'a> Round<'a> {
    pub(super) fn of_campaign(
        fuzzer: &'a Fuzzer<'a>,
        seed: Seed,
        known: &'a Coverage,
        corpus: &'a [Case],
    ) -> Self {
        static ROUNDS: AtomicU64 = AtomicU64::new(0);
        Self {
            id: ROUNDS.fetch_add(1, Ordering::Relaxed),
            fuzzer,
            seed,
            deadline: None,
            purpose: Purpose::Campaign,
            known,
            corpus,
            first_stop: u32::MAX.into(),
        }
    }

    pub(super) fn run(&self, cases: Range<u32>, tally: &mut Tally) {
        let starts = cases.clone().into_par_iter().step_by(CASES_PER_BATCH as usize).with_max_len(1);
        let batch = |start: u32| self.run_batch(start..cases.end.min(start.saturating_add(CASES_PER_BATCH)));
        let batches: Vec<_> = starts.map(batch).collect();
        let allowed_rejects = self.fuzzer.test.config().fuzz.max_test_rejects;
        batches.into_iter().for_each(|batch| tally.append(batch, allowed_rejects));
    }

    /// Recording costs a little, and later cases of a test rarely reach anything new.
    fn records(&self, first: u32) -> bool {
        let is_sampled =
            first < ALWAYS_RECORDED || (first / CASES_PER_BATCH).is_multiple_of(RECORDED_BATCHES);
        match self.purpose {
            Purpose::Configured { for_guidance } => for_guidance && is_sampled,
            Purpose::Campaign => true,
        }
    }

    fn run_batch(&self, cases: Range<u32>) -> Tally {
        let (started, test) = (Instant::now(), self.fuzzer.test);
        let mut tally = Tally::default();
        let mut executor = Executor::new(&test.start);
        let records = self.records(cases.start);
        if records {
            let edges = &mut executor.evm_mut().edges;
            edges.go_to(self.id, cases.start);
            edges.is_on = true;
        }
        let (mut calldata, mut last_work) = (Vec::new(), None);
        for (done, index) in cases.enumerate() {
            let mut rng = Rng::for_case(self.seed, index.into());
            while tally.gas.len() == done && tally.stop.is_none() {
                if index > self.first_stop.load(Ordering::Relaxed) || is_past(self.deadline) {
                    return Tally { busy: started.elapsed(), ..tally };
                }
                if test.suite.run.is_stopped() {
                    tally.stop = Some(Stop::Cancelled);
                    break;
                }
                let case = self.draw(&mut rng, &mut calldata);
                let receipt = tally.add(
                    self.fuzzer,
                    &mut executor,
                    &case,
                    (self.purpose != Purpose::Campaign).then_some(index),
                );
                if let Some(receipt) = receipt.filter(|_| records) {
                    let is_news = |it: &Feature| it.is_edge() || last_work.replace(*it) != Some(*it);
                    let features = self.fuzzer.features(&mut executor, &receipt).filter(is_news);
                    let features: Vec<_> = features.filter(|it| !self.known.has(*it)).collect();
                    tally.gains.extend((!features.is_empty()).then_some(Gain { case, features }));
                }
            }
            if tally.stop.is_some() {
                self.first_stop.fetch_min(index, Ordering::Relaxed);
                break;
            }
        }
        Tally { busy: started.elapsed(), ..tally }
    }

    fn draw(&self, rng: &mut Rng, calldata: &mut Vec<u8>) -> Case {
        if let Some(case) = rng.maybe_pick(50, self.corpus) {
            return self.fuzzer.vary(case, rng);
        }
        self.fuzzer.inputs.generate(&self.fuzzer.dictionary, rng, calldata);
        Case { calldata: Bytes::copy_from_slice(calldata), random_seed: rng.word() }
    }
}

fn is_past(deadline: Option<Instant>) -> bool {
    deadline.is_some_and(|deadline| Instant::now() >= deadline)
}
