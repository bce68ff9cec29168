//! The ways in which a sequence of calls can fail a test.

use crate::executor::Executor;
use alloy_sol_types::{Panic, PanicKind, Revert, SolError};
use revm::interpreter::InstructionResult;
use skribe_cheatcodes::{CHEATCODE_ADDRESS, console, reason};
use skribe_evm::{EvmError, Receipt, WorldError};

const ASSERTION_FAILED: &str = "assertion failed";

#[derive(Clone, Debug)]
pub(super) struct Fault {
    pub cause: Cause,
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cause {
    /// An assertion failed during a call.
    Assertion,
    /// A call reverted under `fail_on_revert`, or went past a limit.
    Revert,
    Invariant,
    AfterInvariant,
    /// The run could not go on, and no sequence is to blame.
    Stuck,
}

impl Fault {
    /// Describes the last transaction, which failed, by reverting or quietly.
    pub(super) fn of(cause: Cause, executor: &Executor, receipt: &Receipt) -> Self {
        let reason = if receipt.status.is_ok() { String::new() } else { describe(executor, receipt) };
        let is_assertion = receipt.status.is_ok() || cause == Cause::Assertion;
        Self {
            cause,
            reason: if reason.is_empty() && is_assertion { ASSERTION_FAILED.into() } else { reason },
        }
    }

    /// A property gave the wrong answer.
    pub(super) fn broken(reason: &str) -> Self {
        Self { cause: Cause::Invariant, reason: reason.into() }
    }

    pub(super) fn stuck(reason: impl ToString) -> Self {
        Self { cause: Cause::Stuck, reason: reason.to_string() }
    }
}

impl From<EvmError> for Fault {
    fn from(error: EvmError) -> Self {
        Self::stuck(error)
    }
}

impl From<WorldError> for Fault {
    fn from(error: WorldError) -> Self {
        Self::stuck(error)
    }
}

fn describe(executor: &Executor, receipt: &Receipt) -> String {
    reason::describe(&executor.cheats.suite.build, &receipt.output, receipt.status)
}

/// Whether a call that did not succeed was stopped by an assertion, and not merely refused.
pub(super) fn reverted_by_assertion(executor: &Executor, receipt: &Receipt) -> bool {
    match receipt.output.first_chunk() {
        Some(&Panic::SELECTOR) => {
            Panic::abi_decode(&receipt.output).is_ok_and(|it| it.kind() == Some(PanicKind::Assert))
        }
        Some(&Revert::SELECTOR) => {
            Revert::abi_decode(&receipt.output).is_ok_and(|it| it.reason.contains(ASSERTION_FAILED))
        }
        Some(_) if executor.cheats.record.reverter == Some(CHEATCODE_ADDRESS) => {
            describe(executor, receipt).starts_with(ASSERTION_FAILED)
        }
        _ => receipt.status == InstructionResult::InvalidFEOpcode,
    }
}

/// Whether the last transaction printed that an assertion failed, which a revert does not take back.
pub(super) fn logged_an_assertion(executor: &Executor) -> bool {
    let mut lines = executor.cheats.record.logs.iter().filter_map(|log| console::decode_event(log));
    lines.any(|line| line.starts_with(ASSERTION_FAILED))
}
