use std::{collections::BTreeMap, time::Duration};

use skribe_runner::{Status, SuiteResult, TestResult};

/// The suites that have finished, in the order of their `path:Name`.
#[derive(Default)]
pub struct Results {
    suites: BTreeMap<String, SuiteResult>,
}

impl Results {
    pub fn add(&mut self, suite: SuiteResult) {
        self.suites.insert(suite.id.clone(), suite);
    }

    /// Forgets the tests that did not fail.
    pub fn keep_failures(&mut self) {
        for suite in self.suites.values_mut() {
            suite.tests.retain(|_, test| test.status == Status::Failure);
        }
        self.suites.retain(|_, suite| !suite.tests.is_empty());
    }

    pub fn is_empty(&self) -> bool {
        self.suites.is_empty()
    }

    pub fn has_failures(&self) -> bool {
        self.failures().next().is_some()
    }

    pub fn suites(&self) -> impl ExactSizeIterator<Item = &SuiteResult> {
        self.suites.values()
    }

    /// Every test, with its suite and its signature.
    pub(crate) fn tests(&self) -> impl Iterator<Item = (&SuiteResult, &str, &TestResult)> {
        self.suites()
            .flat_map(|suite| suite.tests.iter().map(move |(name, test)| (suite, name.as_str(), test)))
    }

    pub(crate) fn failures(&self) -> impl Iterator<Item = (&SuiteResult, &str, &TestResult)> {
        self.tests().filter(|(.., test)| test.status == Status::Failure)
    }
}

/// The two halves of a suite's `path:Name`.
pub(crate) fn path_and_name(suite: &str) -> (&str, &str) {
    suite.rsplit_once(':').unwrap_or(("", suite))
}

/// Whether a row stands for a whole suite, whose tests never ran.
pub(crate) fn is_suite_row(signature: &str) -> bool {
    matches!(signature, "constructor()" | "setUp()" | "afterInvariant()")
}

/// How many tests got each verdict, and the time that they took between them.
#[derive(Default)]
pub(crate) struct Tally {
    pub(crate) passed: usize,
    pub(crate) failed: usize,
    pub(crate) skipped: usize,
    pub(crate) time: Duration,
}

impl Tally {
    pub(crate) fn of<'a>(suites: impl IntoIterator<Item = &'a SuiteResult>) -> Self {
        let mut tally = Self::default();
        for test in suites.into_iter().flat_map(|suite| suite.tests.values()) {
            match test.status {
                Status::Success => tally.passed += 1,
                Status::Failure => tally.failed += 1,
                Status::Skipped => tally.skipped += 1,
            }
            tally.time += test.duration;
        }
        tally
    }
}
