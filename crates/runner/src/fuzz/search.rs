//! The search for a case that fails a fuzz test: the configured runs, or generations without end.

use super::{
    Fuzzer, SavedCase,
    batches::{Round, Stop, Tally},
    case::Case,
    guide::{Gain, Guide, Interruption},
    stored,
};
use crate::{
    Counterexample, GasSpread, Status, TestKind, TestResult,
    corpus::Folder,
    executor::Executor,
    failure_file::FailureFile,
    guidance::{GENERATION, Progress, SHARE_IN_CAMPAIGN, SHARE_IN_TEST},
    test::Test,
};
use alloy_primitives::{Bytes, U256};
use skribe_evm::EvmError;
use skribe_fuzz::Seed;
use skribe_guide::Effort;
use std::{
    mem,
    time::{Duration, Instant},
};

/// What guidance may spend on any test, however cheap its runs are.
const ALLOWANCE: Effort = Effort::micros(200);
/// Of a test's runs, a quarter may be guidance's cases, but no more than this. Its further cases come on top.
const MOST_GUIDED_RUNS: u32 = 64;
/// As many as a test gets by default, so that `max_test_rejects` means the same.
const FIRST_GENERATION: u64 = 256;
const CASES_PER_GENERATION: std::ops::RangeInclusive<u64> = 32..=16_384;

pub(crate) struct Search<'a> {
    fuzzer: Fuzzer<'a>,
    file: FailureFile,
    corpus: Option<Folder>,
    result: TestResult,
    tally: Tally,
    guide: Guide,
    generations: u64,
    /// The passing cases that are not in the tally, which keeps those of the first generation only.
    later_runs: u64,
}

impl<'a> Search<'a> {
    /// Tries the saved failure and the corpus, if there are any. Fails with the result if the test cannot be fuzzed.
    pub(crate) fn open(test: &'a Test<'a>) -> Result<Self, Box<TestResult>> {
        let start = Instant::now();
        let fuzzer = Fuzzer::new(test).map_err(|error| {
            let reason = format!("failed to set up fuzz testing environment: {error}");
            let kind = TestKind::Fuzz { spread: GasSpread::default(), first_case: (0, 0) };
            TestResult { kind, ..test.failed(reason) }
        })?;
        let mut search = Self {
            file: FailureFile::of(test, &test.config().fuzz.failure_persist_dir),
            corpus: Folder::open(test, &test.config().fuzz.corpus_dir, test.planned.name()),
            result: test.report.clone(),
            tally: Tally::default(),
            guide: Guide::new(fuzzer.seed),
            fuzzer,
            generations: 0,
            later_runs: 0,
        };
        match search.saved_case() {
            Ok(Some(case)) => {
                _ = search.tally.add(&search.fuzzer, &mut Executor::new(&test.start), &case, Some(0))
            }
            Ok(None) => {}
            Err(warning) => search.result.warnings.push(warning),
        }
        if let Some(corpus) = search.corpus.as_mut().filter(|_| search.tally.stop.is_none()) {
            let calls = corpus.read(|entry, names| stored::revive(&search.fuzzer, entry, names));
            search.import(calls);
        }
        search.tally.busy = start.elapsed();
        Ok(search)
    }

    fn saved_case(&self) -> Result<Option<Case>, String> {
        let test = self.fuzzer.test;
        // Overloads share the file.
        let is_ours = |saved: &SavedCase| saved.call.calldata.starts_with(test.selector().as_slice());
        let Some(SavedCase { call, random_seed }) = self.file.read()?.filter(is_ours) else {
            return Ok(None);
        };
        if !self.fuzzer.inputs.is_valid(&call.calldata) {
            return Err(self.file.skipped("its arguments are not valid values of their types"));
        }
        Ok(Some(Case { calldata: call.calldata, random_seed: random_seed.unwrap_or(test.seed()) }))
    }

    /// Runs stored calls, and keeps those that reach something new.
    fn import(&mut self, calls: Vec<Bytes>) {
        let (fuzzer, mut tally) = (&self.fuzzer, Tally::default());
        let mut executor = Executor::new(&fuzzer.test.start);
        executor.record_edges();
        for calldata in calls.into_iter().take_while(|_| !fuzzer.test.suite.run.is_stopped()) {
            let case = Case { calldata, random_seed: fuzzer.test.seed() };
            if tally.stop.is_none()
                && let Some(receipt) = tally.add(fuzzer, &mut executor, &case, None)
            {
                self.guide.guidance.executions += 1;
                tally.gains.push(Gain { case, features: fuzzer.features(&mut executor, &receipt).collect() });
            }
            tally.stop.take_if(|stop| stop.is_refusal());
        }
        self.guide.admit(tally.gains);
        self.tally.stop = self.tally.stop.take().or(tally.stop);
    }

    /// Gives the test its runs: random cases, then those of guidance, then random ones for what is left.
    pub(crate) fn run_configured(&mut self) {
        let (fuzzer, tally, guide) = (&self.fuzzer, &mut self.tally, &mut self.guide);
        let settings = &fuzzer.test.config().fuzz;
        let deadline = settings.timeout.map(|seconds| Instant::now() + Duration::from_secs(seconds.into()));
        let mut guided_stop = None;
        if fuzzer.test.is_guided() {
            let reserved = (settings.runs / 4).min(MOST_GUIDED_RUNS);
            fuzzer.run_up_to(settings.runs - reserved, true, deadline, tally);
            if tally.stop.is_some() {
                return;
            }
            guide.admit(mem::take(&mut tally.gains));
            guide.guidance.budget.grant(ALLOWANCE + tally.effort.percent(SHARE_IN_TEST));
            let (stop, busy) = Self::guide(guide, fuzzer);
            (guided_stop, tally.busy) = (stop, tally.busy + busy);
            // The last run is a random one, whose logs and trace are shown.
            guide.passed.truncate(reserved.saturating_sub(1) as usize);
            guide.guidance.executions -= guide.passed.len() as u64;
            tally.gas.append(&mut guide.passed);
        }
        fuzzer.run_up_to(settings.runs, false, deadline, tally);
        tally.take_in_stop(guided_stop);
    }

    fn guide(guide: &mut Guide, fuzzer: &Fuzzer<'_>) -> (Option<Stop>, Duration) {
        let start = Instant::now();
        let stop = guide.work(fuzzer).err().map(|interruption| match interruption {
            Interruption::Failed(ending) => Stop::Ended(ending),
            Interruption::Broken(error) => Stop::Broken(error.into()),
        });
        (stop, start.elapsed())
    }

    /// Runs one generation of a campaign, on every core: new cases, variations, and guidance beside them.
    /// It has at most `most` runs.
    pub(crate) fn advance(&mut self, most: u64) {
        let (fuzzer, guide, test) = (&self.fuzzer, &mut self.guide, self.fuzzer.test);
        let each = self.tally.effort.0 / (self.tally.gas.len() as u64).max(1);
        let cases =
            (GENERATION.0 / each.max(1)).clamp(*CASES_PER_GENERATION.start(), *CASES_PER_GENERATION.end());
        let cases = if self.generations == 0 { FIRST_GENERATION } else { cases }.min(most);
        let (known, corpus) = (guide.guidance.coverage.clone(), guide.corpus.clone());
        let seed =
            Seed::new(test.seed().wrapping_add(U256::from(self.generations) << 128), &test.planned.signature);
        let round = Round::of_campaign(fuzzer, seed, &known, if test.is_guided() { &corpus } else { &[] });
        if test.is_guided() {
            guide.guidance.budget.top_up(Effort(each * cases).percent(SHARE_IN_CAMPAIGN));
            guide.revisit(fuzzer);
        }
        let mut tally = if self.generations == 0 { mem::take(&mut self.tally) } else { Tally::default() };
        let ((stop, busy), ()) =
            rayon::join(|| Self::guide(guide, fuzzer), || round.run(0..cases as u32, &mut tally));
        guide.admit(mem::take(&mut tally.gains));
        guide.passed.clear();
        if self.generations == 0 {
            self.tally = tally;
        } else {
            self.later_runs += tally.gas.len() as u64;
            self.tally.busy += tally.busy;
            // The first generation has shown that enough inputs are accepted.
            self.tally.stop = tally.stop.filter(|stop| !stop.is_refusal());
        }
        self.tally.busy += busy;
        self.tally.take_in_stop(stop);
        self.generations += 1;
    }

    pub(crate) fn progress(&self) -> Progress {
        let runs = self.tally.gas.len() as u64 + self.later_runs;
        let has_failed = |stop: &Stop| match stop {
            Stop::Ended(ending) => ending.report.status == Status::Failure,
            other => !matches!(other, Stop::Cancelled),
        };
        Progress {
            runs,
            calls: runs + self.guide.guidance.executions,
            edges: self.guide.guidance.coverage.edges(),
            corpus: self.guide.corpus.len(),
            broken: self.tally.stop.as_ref().is_some_and(has_failed).into(),
            is_over: self.tally.stop.is_some(),
        }
    }

    /// Writes the calls that each reached something new. Others are removed only if the search `has_read_all`.
    pub(crate) fn save(&mut self, has_read_all: bool) {
        if let Some(corpus) = &mut self.corpus {
            let kept = self.guide.corpus.iter();
            let entries: Vec<_> =
                kept.map(|case| stored::entry(self.fuzzer.test, &case.calldata, &corpus.names)).collect();
            corpus.write(entries, has_read_all);
        }
    }

    /// Whether the run was stopped before the test had failed or passed.
    pub(crate) fn was_cancelled(&self) -> bool {
        matches!(self.tally.stop, Some(Stop::Cancelled))
    }

    /// Like [`Self::conclude`], and adds the shrunk failure to the corpus.
    pub(crate) fn conclude_keeping_failure(mut self) -> Result<TestResult, EvmError> {
        let (test, corpus) = (self.fuzzer.test, self.corpus.take());
        let mut result = self.conclude()?;
        let Some(mut corpus) = corpus else { return Ok(result) };
        if let Some(Counterexample::Single(call)) = &result.counterexample {
            corpus.write_failure(&stored::entry(test, &call.calldata, &corpus.names));
        }
        result.warnings.append(&mut corpus.warnings);
        Ok(result)
    }

    /// The result so far. A failure is shrunk and saved.
    pub(crate) fn conclude(self) -> Result<TestResult, EvmError> {
        let (start, fuzzer, mut result, tally) = (Instant::now(), self.fuzzer, self.result, self.tally);
        result.warnings.extend(self.corpus.into_iter().flat_map(|corpus| corpus.warnings));
        result.evidence.absorb(tally.samples);
        match tally.stop {
            None | Some(Stop::Cancelled) => {
                result.status = Status::Success;
                result.absorb(tally.report);
            }
            Some(Stop::Broken(error)) => return Err(*error),
            Some(Stop::TooManyRejects) => {
                let allowed = fuzzer.test.config().fuzz.max_test_rejects;
                result.reason = Some(format!("`vm.assume` rejected too many inputs ({allowed} allowed)"));
            }
            Some(Stop::Ended(ending)) => fuzzer.conclude(*ending, &self.file, &mut result)?,
        }
        let mut spread = GasSpread::of(tally.gas);
        spread.runs += self.later_runs as usize;
        Ok(TestResult {
            duration: tally.busy + start.elapsed(),
            kind: TestKind::Fuzz { spread, first_case: tally.first_case.unwrap_or_default() },
            guided_executions: self.guide.guidance.executions,
            ..result
        })
    }
}
