//! Whether one call of a test passed.

use crate::{Status, TestResult, executor::Executor};
use alloy_primitives::Address;
use skribe_cheatcodes::{ASSUME_MARKER, CHEATCODE_ADDRESS, SKIP_MARKER, reason};
use skribe_evm::{EvmError, Receipt};

alloy_sol_types::sol! {
    function failed() external returns (bool);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Passed,
    /// It reverted or halted.
    Reverted,
    /// An assertion failed without reverting.
    FailedQuietly,
    /// `vm.assume` refused the input. Outside fuzzing that is a revert like any other.
    Rejected,
    Skipped,
}

impl Executor {
    /// Judges the last transaction, a call to the test contract at `test`.
    pub(crate) fn judge(&self, test: Address, receipt: &Receipt) -> Result<Verdict, EvmError> {
        Ok(if !receipt.status.is_ok() {
            match &receipt.output[..] {
                ASSUME_MARKER => Verdict::Rejected,
                data if data.starts_with(SKIP_MARKER)
                    && self.cheats.record.reverter == Some(CHEATCODE_ADDRESS) =>
                {
                    Verdict::Skipped
                }
                _ => Verdict::Reverted,
            }
        } else if self.cheats.has_failed_quietly(self.evm())? || self.has_legacy_failure(test)? {
            Verdict::FailedQuietly
        } else {
            Verdict::Passed
        })
    }

    fn has_legacy_failure(&self, test: Address) -> Result<bool, EvmError> {
        Ok(self.cheats.suite.config.cheatcodes.legacy_assertions
            && self.fork_off().ask(test, &failedCall {})? == Some(true))
    }

    /// The status and reason that a call earns, if it stands for its whole test.
    pub(crate) fn conclude(&self, verdict: Verdict, receipt: &Receipt) -> (Status, Option<String>) {
        match verdict {
            Verdict::Passed => (Status::Success, None),
            Verdict::FailedQuietly => (Status::Failure, None),
            Verdict::Reverted | Verdict::Rejected => (
                Status::Failure,
                Some(reason::describe(&self.cheats.suite.build, &receipt.output, receipt.status)),
            ),
            Verdict::Skipped => {
                let why = String::from_utf8_lossy(&receipt.output[SKIP_MARKER.len()..]);
                (Status::Skipped, (!why.is_empty()).then(|| why.into_owned()))
            }
        }
    }

    /// Adds the logs, labels, deprecated cheatcodes and evidence of the last transaction to `result`.
    pub(crate) fn observe(&mut self, result: &mut TestResult) {
        self.collect(&mut result.evidence);
        result.findings.uses_seed |= self.cheats.record.drew_random_values;
        let Self { cheats, .. } = self;
        result.logs.append(&mut cheats.record.logs);
        let labels =
            cheats.state.labels().iter().chain(cheats.record.labels.iter().map(|(at, label)| (at, label)));
        result.labels.extend(labels.map(|(address, label)| (*address, label.clone())));
        result.deprecated_cheatcodes.extend(cheats.state.deprecated_cheatcodes());
    }
}

/// A reason without the values in it, so that shrinking does not wander to another bug.
pub(crate) fn gist(reason: &str) -> &str {
    if reason.starts_with("panic: ") || reason.starts_with("EvmError: ") {
        return reason;
    }
    reason.split(|c: char| matches!(c, ':' | '(' | '-') || c.is_ascii_digit()).next().unwrap_or(reason)
}
