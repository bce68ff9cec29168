//! What can go wrong within a call to a harness. It breaks only the tests that watch for it, and the run goes on.

use super::{
    fault::{self, Cause, Fault},
    step::Step,
};
use crate::executor::Executor;
use alloy_dyn_abi::EventExt;
use alloy_json_abi::Event;
use alloy_primitives::{Address, B256, Selector, U256};
use alloy_sol_types::{Panic, PanicKind, SolError};
use skribe_build::{Build, Contract};
use skribe_config::{ASSERT_PANIC, HarnessTests};
use skribe_evm::Receipt;
use std::collections::BTreeMap;

const ASSERTION_EVENT: &str = "AssertionFailed";

pub(super) struct Mishap {
    kind: Kind,
    /// Unset if the step called another contract than the harness. Holds the selector, if the call had one.
    place: Option<Option<Selector>>,
    reason: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Assertion,
    AssertionEvent,
    Overflow,
    Destruction { of_harness: bool },
}

/// What a test of a harness watches its calls for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Watch {
    /// A failed assertion in a call to this function of the harness, or in one without data.
    AssertionIn(Option<Selector>),
    /// An `AssertionFailed` event, and perhaps any failed assertion, in a call to another contract.
    AssertionOutside {
        events_only: bool,
    },
    Overflow,
    Destruction {
        of_harness_only: bool,
    },
}

impl Watch {
    pub(super) fn judge(self, mishaps: &[Mishap]) -> Result<(), Fault> {
        let seen = mishaps.iter().find(|mishap| self.sees(mishap));
        seen.map_or(Ok(()), |mishap| Err(Fault { cause: Cause::Assertion, reason: mishap.reason.clone() }))
    }

    fn sees(self, &Mishap { kind, place, .. }: &Mishap) -> bool {
        match (self, kind) {
            (Self::AssertionIn(function), Kind::Assertion | Kind::AssertionEvent) => place == Some(function),
            (Self::AssertionOutside { events_only }, Kind::Assertion | Kind::AssertionEvent) => {
                place.is_none() && (kind == Kind::AssertionEvent || !events_only)
            }
            (Self::Overflow, Kind::Overflow) => true,
            (Self::Destruction { of_harness_only }, Kind::Destruction { of_harness }) => {
                of_harness || !of_harness_only
            }
            _ => false,
        }
    }
}

/// Looks for the mishaps that a harness is tested for.
pub(super) struct Lookout<'a> {
    tests: &'a HarnessTests,
    harness: Address,
    events: BTreeMap<B256, &'a Event>,
}

impl<'a> Lookout<'a> {
    pub(super) fn new(tests: &'a HarnessTests, harness: Address, build: &'a Build) -> Self {
        let contracts = build.contracts().iter().filter(|_| tests.assertions);
        let events = contracts.flat_map(assertion_events).map(|event| (event.selector(), event)).collect();
        Self { tests, harness, events }
    }

    /// Lists what went wrong in `step`, the last transaction of `executor`.
    pub(super) fn inspect(
        &self,
        step: &Step,
        executor: &Executor,
        receipt: &Receipt,
    ) -> Result<Vec<Mishap>, Fault> {
        let place = (step.target == self.harness).then(|| step.calldata.first_chunk().map(Selector::from));
        let mut mishaps = Vec::new();
        let mut note = |kind, reason| mishaps.push(Mishap { kind, place, reason });
        let reason = || Fault::of(Cause::Assertion, executor, receipt).reason;
        let panic = panic_code(receipt);

        if self.tests.assertions && self.is_failed_assertion(panic, executor, receipt)? {
            note(Kind::Assertion, reason());
        }
        let mut logs = executor.cheats.record.logs.iter();
        if let Some((log, event)) = logs.find_map(|log| Some((log, self.events.get(log.topics().first()?)?)))
        {
            let values = event.decode_log(log).map(|decoded| decoded.body).unwrap_or_default();
            note(Kind::AssertionEvent, format!("{ASSERTION_EVENT}({})", skribe_abi::pretty_list(&values)));
        }
        if panic == Some(U256::from(PanicKind::UnderOverflow as u32)) && self.tests.overflows {
            note(Kind::Overflow, reason());
        }
        if self.tests.destruction {
            for (address, _) in executor.evm().journal().state.iter().filter(|(_, it)| it.is_selfdestructed())
            {
                note(
                    Kind::Destruction { of_harness: *address == self.harness },
                    "a contract destroyed itself".into(),
                );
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

/// The events that stand for a failed assertion, whatever their parameters.
pub fn assertion_events(contract: &Contract) -> impl Iterator<Item = &Event> {
    contract.abi().event(ASSERTION_EVENT).into_iter().flatten()
}

fn panic_code(receipt: &Receipt) -> Option<U256> {
    let is_panic = !receipt.status.is_ok() && receipt.output.starts_with(&Panic::SELECTOR);
    is_panic.then(|| Panic::abi_decode(&receipt.output).ok())?.map(|panic| panic.code)
}
