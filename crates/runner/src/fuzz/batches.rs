//! Running a fuzz test's cases on every core.
//!
//! A case's input follows from the seed, the test's name and the case's number alone, and batches are
//! tallied in order. So the result is that of running the cases one by one, on any number of threads.

use super::{
    Fuzzer,
    case::{Case, Ending},
};
use crate::{
    TestResult,
    executor::Executor,
    trace::{Capture, Evidence},
    verdict::Verdict,
};
use alloy_primitives::Bytes;
use rayon::prelude::*;
use skribe_evm::EvmError;
use skribe_fuzz::{Rng, Seed};
use std::{
    ops::Range,
    sync::atomic::{AtomicU32, Ordering},
    time::{Duration, Instant},
};

const CASES_PER_BATCH: u32 = 16;
/// Batches are tallied in rounds of this many per thread, which bounds memory and wasted work.
const BATCHES_PER_THREAD: u32 = 128;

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

impl Tally {
    /// Runs the case with number `index` and counts it in.
    pub(super) fn add(&mut self, fuzzer: &Fuzzer<'_>, executor: &mut Executor, case: Case, index: u32) {
        let (settings, tracing) = (&fuzzer.test.config().fuzz, fuzzer.test.tracing());
        let is_last = index + 1 >= settings.runs;
        executor.capture = match index < settings.gas_report_samples {
            _ if is_last => tracing.passing(),
            true => tracing.sample(),
            false => Capture::default(),
        };
        match fuzzer.try_case(executor, &case) {
            Ok((Verdict::Passed, receipt)) => {
                self.gas.push(receipt.execution_gas());
                self.first_case.get_or_insert((receipt.gas_used, receipt.intrinsic_gas));
                if !is_last && executor.capture.is_on() {
                    executor.collect(&mut self.samples);
                }
                if is_last || settings.show_logs {
                    executor.observe(&mut self.report);
                }
                // Forge counts the last case once as a sample and once as the test's own call.
                if is_last && index < settings.gas_report_samples {
                    self.samples.absorb(self.report.evidence.only_costs());
                }
            }
            Ok((Verdict::Rejected, _)) => self.reject(self.gas.len() as u32, settings.max_test_rejects),
            Ok((verdict, receipt)) => {
                self.stop = Some(Stop::Ended(Box::new(Ending::new(executor, case, verdict, &receipt))));
            }
            Err(error) => self.stop = Some(Stop::Broken(Box::new(error))),
        }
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
        self.report.absorb(next.report);
        self.samples.absorb(next.samples);
        self.stop = next.stop;
    }
}

impl Fuzzer<'_> {
    /// Adds generated cases to `tally` until the test has had its runs, or something stops it.
    pub(super) fn run_batches(&self, tally: &mut Tally) {
        let settings = &self.test.config().fuzz;
        let seed = Seed::new(self.test.seed(), &self.test.planned.signature);
        let deadline = settings.timeout.map(|seconds| Instant::now() + Duration::from_secs(seconds.into()));
        let cases_per_round = CASES_PER_BATCH * BATCHES_PER_THREAD * rayon::current_num_threads() as u32;

        let mut next = tally.gas.len() as u32;
        while tally.stop.is_none() && next < settings.runs && !is_past(deadline) {
            let end = next.saturating_add(cases_per_round).min(settings.runs);
            let round = Round { fuzzer: self, seed, deadline, first_stop: AtomicU32::new(u32::MAX) };
            let starts = (next..end).into_par_iter().step_by(CASES_PER_BATCH as usize).with_max_len(1);
            let batches: Vec<_> = starts
                .map(|start| round.run(start..end.min(start.saturating_add(CASES_PER_BATCH))))
                .collect();
            batches.into_iter().for_each(|batch| tally.append(batch, settings.max_test_rejects));
            next = end;
        }
    }
}

struct Round<'a> {
    fuzzer: &'a Fuzzer<'a>,
    seed: Seed,
    deadline: Option<Instant>,
    /// The earliest case known to stop the test. Later ones no longer matter.
    first_stop: AtomicU32,
}

impl Round<'_> {
    fn run(&self, cases: Range<u32>) -> Tally {
        let (started, test) = (Instant::now(), self.fuzzer.test);
        let mut tally = Tally::default();
        let mut executor = Executor::new(&test.start);
        let mut calldata = Vec::new();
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
                self.fuzzer.inputs.generate(&self.fuzzer.dictionary, &mut rng, &mut calldata);
                let case = Case { calldata: Bytes::copy_from_slice(&calldata), random_seed: rng.word() };
                tally.add(self.fuzzer, &mut executor, case, index);
            }
            if tally.stop.is_some() {
                self.first_stop.fetch_min(index, Ordering::Relaxed);
                break;
            }
        }
        Tally { busy: started.elapsed(), ..tally }
    }
}

fn is_past(deadline: Option<Instant>) -> bool {
    deadline.is_some_and(|deadline| Instant::now() >= deadline)
}
