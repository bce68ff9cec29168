//! What the runner tells its reporters.

use crate::{Status, SuiteResult};

/// Suites run side by side, so the events of different suites interleave.
#[derive(Debug)]
pub enum Event {
    /// `suite` is `path:Name`.
    SuiteStarted {
        suite: String,
        tests: usize,
    },
    TestFinished {
        suite: String,
        status: Status,
    },
    SuiteFinished(SuiteResult),
}
