//! What a campaign searches: one fuzz test, or the sequences of calls that a suite's invariants share.

use crate::{PlannedTest, TestResult, suite::Opened};

/// A test's result, with the position of its suite in the plan.
pub(super) struct Row<'a> {
    pub suite: usize,
    pub test: &'a PlannedTest,
    pub result: TestResult,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Progress {
    pub runs: u64,
    pub calls: u64,
    pub coverage: usize,
    pub corpus: usize,
}

pub(super) struct Quarry<'a> {
    suite: usize,
    opened: &'a Opened<'a>,
    rows: Option<Vec<Row<'a>>>,
}

pub(super) fn with_all<'a>(opened: &'a [Opened<'a>], act: impl FnOnce(Vec<Quarry<'_>>, Vec<Row<'_>>)) {
    act(
        opened.iter().enumerate().map(|(suite, opened)| Quarry { suite, opened, rows: None }).collect(),
        Vec::new(),
    )
}

impl<'a> Quarry<'a> {
    pub(super) fn progress(&self) -> Progress {
        Progress::default()
    }

    pub(super) fn is_open(&self) -> bool {
        self.rows.is_none()
    }

    pub(super) fn advance(&mut self, _: u64) {
        let tests: Vec<_> = self.opened.planned.tests.iter().collect();
        let rows = self.opened.suite().map(|suite| crate::invariant::run(suite, &tests)).unwrap_or_default();
        self.rows =
            Some(rows.into_iter().map(|(test, result)| Row { suite: self.suite, test, result }).collect());
    }

    pub(super) fn take_failures(&mut self) -> Vec<Row<'a>> {
        Vec::new()
    }

    pub(super) fn save(&mut self) {}

    pub(super) fn conclude(mut self) -> Vec<Row<'a>> {
        if self.is_open() {
            self.advance(0);
        }
        self.rows.unwrap_or_default()
    }
}
