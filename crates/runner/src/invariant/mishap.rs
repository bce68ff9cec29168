//! What can go wrong within a call to a harness. It breaks only the tests that watch for it, and the run goes on.

use super::{
    fault::{self, Cause, Fault},
    step::Step,
};
use crate::executor::Executor;
use alloy_primitives::{Address, B256, Selector, U256};
use alloy_sol_types::{Panic, PanicKind, SolError};
use skribe_build::Build;
use skribe_config::{ASSERT_PANIC, HarnessTests};
use skribe_evm::Receipt;

const ASSERTION_EVENT: &str = "AssertionFailed";

pub(super) struct Mishap {
    kind: Kind,
    /// The contract that the step called, and the selector if the call had one.
    place: (Address, Option<Selector>),
    reason: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Assertion,
    AssertionEvent,
    Overflow,
    Destruction(Address),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Watch {
    /// A failed assertion in a call to this function, or to this contract without data.
    AssertionIn(Address, Option<Selector>),
    /// An `AssertionFailed` event, and perhaps any failed assertion, in a call to any contract but this.
    AssertionOutside {
        harness: Address,
        events_only: bool,
    },
    Overflow,
    /// Of this contract, or of any.
    Destruction(Option<Address>),
}

impl Watch {
    pub(super) fn judge(self, mishaps: &[Mishap]) -> Result<(), Fault> {
        let seen = mishaps.iter().find(|mishap| self.sees(mishap));
        seen.map_or(Ok(()), |mishap| Err(Fault { cause: Cause::Assertion, reason: mishap.reason.clone() }))
    }

    fn sees(self, &Mishap { kind, place, .. }: &Mishap) -> bool {
        match (self, kind) {
            (Self::AssertionIn(contract, function), Kind::Assertion | Kind::AssertionEvent) => {
                place == (contract, function)
            }
            (Self::AssertionOutside { harness, events_only }, Kind::Assertion | Kind::AssertionEvent) => {
                place.0 != harness && (kind == Kind::AssertionEvent || !events_only)
            }
            (Self::Overflow, Kind::Overflow) => true,
            (Self::Destruction(watched), Kind::Destruction(contract)) => {
                watched.is_none_or(|it| it == contract)
            }
            _ => false,
        }
    }
}

/// Looks for the mishaps that a harness is tested for.
pub(super) struct Lookout<'a> {
    tests: &'a HarnessTests,
    /// The topics of all events named `AssertionFailed`, whatever their parameters.
    topics: Vec<B256>,
}

impl<'a> Lookout<'a> {
    pub(super) fn new(tests: &'a HarnessTests, build: &Build) -> Self {
        let contracts = build.contracts().iter().filter(|_| tests.assertions);
        let events = contracts.filter_map(|contract| contract.abi().event(ASSERTION_EVENT)).flatten();
        let mut topics: Vec<_> = events.map(|event| event.selector()).collect();
        topics.sort_unstable();
        topics.dedup();
        Self { tests, topics }
    }

    /// Lists what went wrong in `step`, the last transaction of `executor`.
    pub(super) fn inspect(
        &self,
        step: &Step,
        executor: &Executor,
        receipt: &Receipt,
    ) -> Result<Vec<Mishap>, Fault> {
        let place = (step.target, step.calldata.first_chunk().map(Selector::from));
        let mut mishaps = Vec::new();
        let mut note = |kind, reason| mishaps.push(Mishap { kind, place, reason });
        let reason = || Fault::of(Cause::Assertion, executor, receipt).reason;
        let panic = panic_code(receipt);

        if self.tests.assertions && self.is_failed_assertion(panic, executor, receipt)? {
            note(Kind::Assertion, reason());
        }
        let mut topics = executor.cheats.record.logs.iter().filter_map(|log| log.topics().first());
        if !self.topics.is_empty() && topics.any(|topic| self.topics.contains(topic)) {
            note(Kind::AssertionEvent, format!("emitted {ASSERTION_EVENT}"));
        }
        if panic == Some(U256::from(PanicKind::UnderOverflow as u32)) && self.tests.overflows {
            note(Kind::Overflow, reason());
        }
        if self.tests.destruction {
            for (address, _) in executor.evm().journal().state.iter().filter(|(_, it)| it.is_selfdestructed())
            {
                note(Kind::Destruction(*address), "a contract destroyed itself".into());
            }
        }
        Ok(mishaps)
    }

    fn is_failed_assertion(
        &self,
        panic: Option<U256>,
        executor: &Executor,
        receipt: &Receipt,
    ) -> Result<bool, Fault> {
        let counts = |code: U256| self.tests.panics.iter().any(|&it| code == U256::from(it));
        Ok(match panic {
            Some(code) => counts(code),
            None if receipt.status.is_ok() => executor.cheats.has_failed_quietly(executor.evm())?,
            None => counts(U256::from(ASSERT_PANIC)) && fault::reverted_by_assertion(executor, receipt),
        })
    }
}

fn panic_code(receipt: &Receipt) -> Option<U256> {
    let is_panic = !receipt.status.is_ok() && receipt.output.starts_with(&Panic::SELECTOR);
    is_panic.then(|| Panic::abi_decode(&receipt.output).ok())?.map(|panic| panic.code)
}
