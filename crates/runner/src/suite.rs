//! One test contract, from its deployment to its last test.

use crate::{
    Event, PlannedSuite, PlannedTest, Status, SuiteResult, TestResult, TestType,
    deploy::{self, Deployment},
    dictionary::SharedDictionary,
    discovery::Hook,
    fuzz, invariant,
    schedule::Run,
    table,
    test::Test,
    trial::Trial,
    unit,
};
use rayon::prelude::*;
use skribe_build::Contract;
use skribe_evm::Probes;
use std::{collections::BTreeMap, fmt::Write, sync::Arc, time::Instant};

const TEST_FAIL_REMOVED: &str = "`testFail*` has been removed. Consider changing to test_Revert[If|When]_Condition and expecting a revert";

pub(crate) type Rows = BTreeMap<String, TestResult>;

/// A test contract that is deployed and set up.
pub(crate) struct Suite<'a> {
    pub run: &'a Run<'a>,
    pub id: &'a str,
    pub contract: &'a Contract,
    pub deployment: Deployment,
    pub dictionary: SharedDictionary,
    pub trial: Option<Arc<Trial>>,
}

pub(crate) fn run(run: &Run<'_>, planned: &PlannedSuite) {
    if run.is_stopped() {
        return;
    }
    run.emit(Event::SuiteStarted { suite: planned.id.clone(), tests: planned.tests.len() });
    let result = run.plan.build.unless_void(|| {
        let opened = Opened::new(run, planned);
        let tests = opened.suite().map(|suite| suite.run_tests(&planned.tests)).unwrap_or_default();
        opened.close(tests)
    });
    result.into_iter().for_each(|result| run.emit(Event::SuiteFinished(result)));
}

/// A suite between its deployment and its result.
pub(crate) struct Opened<'a> {
    run: &'a Run<'a>,
    pub planned: &'a PlannedSuite,
    start: Instant,
    warnings: Vec<String>,
    /// Or the one row that says why none of its tests can run.
    suite: Result<Suite<'a>, Rows>,
}

impl<'a> Opened<'a> {
    pub(crate) fn new(run: &'a Run<'a>, planned: &'a PlannedSuite) -> Self {
        let (start, contract) = (Instant::now(), run.plan.contract(planned));
        let hooks = [Hook::find(contract, "setUp"), Hook::find(contract, "afterInvariant")];
        let hooks = if run.plan.config.harness.is_none() { &hooks[..] } else { &[] };
        let roles = hooks.iter().zip(["setup", "afterInvariant"]);
        let warnings = roles.flat_map(|(hook, role)| hook.misspellings(role)).collect();
        let suite = match hooks.iter().find_map(Hook::ambiguity) {
            Some((row, reason)) => Err(Rows::from([(row, TestResult::failed(reason))])),
            None => set_up(run, planned, run.plan.probes.clone(), None).map_err(|mut failure| {
                run.tracing.present(&mut failure.result);
                Rows::from([(failure.row.to_owned(), *failure.result)])
            }),
        };
        Self { run, planned, start, warnings, suite }
    }

    pub(crate) fn suite(&self) -> Option<&Suite<'a>> {
        self.suite.as_ref().ok()
    }

    pub(crate) fn close(self, tests: Rows) -> SuiteResult {
        let Self { run, planned, start, mut warnings, suite } = self;
        let mut tests = suite.err().unwrap_or(tests);
        if tests.values().any(|test| test.status == Status::Failure) {
            run.note_failure();
        }
        warnings.extend(tests.values_mut().flat_map(|test| std::mem::take(&mut test.warnings)));
        warnings.extend(deprecation_warning(&tests));
        run.origin.save();
        SuiteResult { id: planned.id.clone(), duration: start.elapsed(), tests, warnings }
    }
}

pub(crate) fn set_up<'a>(
    run: &'a Run<'a>,
    planned: &'a PlannedSuite,
    probes: Option<Arc<Probes>>,
    trial: Option<Arc<Trial>>,
) -> Result<Suite<'a>, deploy::Failure> {
    let (plan, contract) = (run.plan, run.plan.contract(planned));
    let inline = run.inline.for_contract(&plan.config, &contract.id().source, &contract.id().name);
    let config =
        inline.map_err(deploy::Failure::before_set_up)?.map_or_else(|| plan.config.clone(), Arc::new);
    let seed = config.fuzz.seed.unwrap_or(run.options.seed);
    let config = trial.as_ref().map_or(config.clone(), |trial| Arc::new(trial.adjust(&config)));
    let suite =
        skribe_cheatcodes::Suite { config, build: plan.build.clone(), contract: planned.contract, probes };
    let deployment = deploy::deploy(&run.origin, suite, seed, &run.tracing)?;
    Ok(Suite { run, id: &planned.id, contract, deployment, dictionary: Default::default(), trial })
}

impl Suite<'_> {
    pub(crate) fn run_tests(&self, tests: &[PlannedTest]) -> Rows {
        let removed = tests.iter().filter(|test| test.signature.starts_with("testFail"));
        let removed: Rows =
            removed.map(|test| (test.signature.clone(), TestResult::failed(TEST_FAIL_REMOVED))).collect();
        if !removed.is_empty() {
            return removed;
        }
        let (invariants, others): (Vec<_>, Vec<_>) =
            tests.iter().partition(|test| test.kind == TestType::Invariant);
        let together =
            rayon::iter::once(invariants).flat_map_iter(|invariants| invariant::run(self, &invariants));
        let alone = others.into_par_iter().with_max_len(1).filter(|_| !self.run.is_stopped());
        let alone = alone.filter_map(|test| Some((test, self.run_test(test)?)));
        together.chain(alone).map(|(test, result)| self.finish(test, result)).collect()
    }

    /// Returns nothing for a test that was cut short because another one failed.
    fn run_test(&self, planned: &PlannedTest) -> Option<TestResult> {
        let start = Instant::now();
        let test = match Test::prepare(self, planned) {
            Ok(test) => test,
            Err(result) => return Some(*result),
        };
        if planned.kind == TestType::Fuzz && test.config().fuzz.timeout.is_some() {
            // Its time must go neither to the compiler nor to waiting for it.
            self.run.plan.build.whole();
        }
        let outcome = match planned.kind {
            TestType::Unit => unit::run(&test),
            TestType::Table => table::run(&test),
            TestType::Fuzz => fuzz::run(&test).transpose()?,
            TestType::Invariant => unreachable!("invariants run together"),
        };
        let mut result = outcome.unwrap_or_else(|error| test.failed(error));
        if result.duration.is_zero() {
            result.duration = start.elapsed();
        }
        Some(result)
    }

    fn finish(&self, test: &PlannedTest, mut result: TestResult) -> (String, TestResult) {
        self.run.tracing.present(&mut result);
        if result.status == Status::Failure {
            self.run.note_failure();
        }
        self.run.emit(Event::TestFinished { suite: self.id.to_owned(), status: result.status });
        (test.signature.clone(), result)
    }
}

fn deprecation_warning(tests: &Rows) -> Option<String> {
    let used: BTreeMap<_, _> = tests.values().flat_map(|test| &test.deprecated_cheatcodes).collect();
    let mut warning =
        "the following cheatcode(s) are deprecated and will be removed in future versions:".to_owned();
    for (signature, replacement) in &used {
        _ = write!(warning, "\n  {signature}: replaced by `{replacement}`");
    }
    (!used.is_empty()).then_some(warning)
}
