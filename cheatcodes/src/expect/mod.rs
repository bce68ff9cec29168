//! What a test expects of its next calls.

mod call;
mod create;
mod emit;
mod revert;

pub use emit::UnmetEmit;

use crate::{CHEATCODE_ADDRESS, CONSOLE_ADDRESS, Result, Suite, Table};
use alloy_primitives::{Address, Bytes};
use revm::interpreter::{CallInputs, CreateOutcome, CreateScheme, InstructionResult, InterpreterResult};
use skribe_evm::Evm;

/// What a call whose revert was expected returns: enough zeros for most return types to decode.
static PLACEHOLDER_OUTPUT: [u8; 8192] = [0; 8192];
const PLACEHOLDER_ADDRESS: Address = Address::with_last_byte(1);

pub(crate) fn register(table: &mut Table) {
    call::register(table);
    create::register(table);
    emit::register(table);
    revert::register(table);
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Expectations {
    revert: Option<Box<revert::ExpectedRevert>>,
    tolerated_reverts: Option<Box<revert::ToleratedReverts>>,
    pub emits: emit::ExpectedEmits,
    calls: Vec<call::ExpectedCall>,
    creates: Vec<create::ExpectedCreate>,
}

/// A frame that has just ended.
pub(crate) struct Ending<'a> {
    pub suite: &'a Suite,
    pub depth: usize,
    pub target: Address,
}

impl Ending<'_> {
    pub(crate) fn is_cheatcode(&self) -> bool {
        matches!(self.target, CHEATCODE_ADDRESS | CONSOLE_ADDRESS)
    }
}

impl Expectations {
    pub(crate) fn is_empty(&self) -> bool {
        let Self { revert, tolerated_reverts, emits, calls, creates } = self;
        revert.is_none()
            && tolerated_reverts.is_none()
            && emits.is_empty()
            && calls.is_empty()
            && creates.is_empty()
    }

    #[inline]
    pub(crate) fn see_call(&mut self, evm: &Evm, call: &CallInputs) {
        if let Some(expected) = &mut self.revert {
            expected.see_frame(evm.depth());
        }
        for expected in &mut self.calls {
            expected.see_call(evm, call);
        }
    }

    /// Applies `assumeNoRevert` and `expectRevert` to a call. Returns whether they replaced its result.
    #[inline]
    pub(crate) fn settle_revert(&mut self, call: &Ending<'_>, result: &mut InterpreterResult) -> bool {
        if let Some(tolerated) = self.tolerated_reverts.take_if(|tolerated| tolerated.is_due(call, result))
            && result.is_revert()
        {
            tolerated.settle(call.suite, result);
            return true;
        }
        let Some(expected) = self.revert.take_if(|expected| expected.is_due_after_call(call, result)) else {
            return false;
        };
        self.settle(expected, call.suite, result, Bytes::from_static(&PLACEHOLDER_OUTPUT));
        true
    }

    fn settle(
        &mut self,
        mut expected: Box<revert::ExpectedRevert>,
        suite: &Suite,
        result: &mut InterpreterResult,
        placeholder: Bytes,
    ) {
        if !fail_on(expected.judge(suite, result), result) {
            (result.result, result.output) = (InstructionResult::Return, placeholder);
            self.revert = expected.count_one().then_some(expected);
        }
    }

    /// Checks what is due after a call that did not revert. Returns whether that made it revert.
    #[inline]
    pub(crate) fn check(
        &mut self,
        call: &Ending<'_>,
        is_static: bool,
        result: &mut InterpreterResult,
    ) -> bool {
        let halted = !result.is_ok();
        let mut verdict = if is_static { Ok(()) } else { self.emits.check(call.depth, halted) };
        if call.depth == 0 {
            verdict = verdict
                .and_then(|()| self.calls.iter().try_for_each(|expected| expected.check(halted)))
                .and_then(|()| self.emits.check_at_end(halted))
                .and_then(|()| self.creates.first().map_or(Ok(()), |missing| Err(missing.complaint())));
        }
        fail_on(verdict, result)
    }

    /// Returns whether `expectRevert` replaced the result.
    pub(crate) fn end_create(
        &mut self,
        suite: &Suite,
        evm: &Evm,
        (creator, scheme): (Address, CreateScheme),
        outcome: &mut CreateOutcome,
    ) -> bool {
        if let Some(expected) =
            self.revert.take_if(|expected| expected.is_due_after_create(evm.depth(), outcome))
        {
            self.settle(expected, suite, &mut outcome.result, Bytes::new());
            outcome.address = Some(PLACEHOLDER_ADDRESS);
            return true;
        }
        if let Some(created) = outcome.address.and_then(|address| evm.journal().state.get(&address))
            && let Some(index) =
                self.creates.iter().position(|expected| expected.is_met(creator, scheme, created))
        {
            self.creates.swap_remove(index);
        }
        false
    }
}

/// Turns `result` into a revert if `verdict` is an error, and says whether it did.
#[inline]
fn fail_on(verdict: Result<()>, result: &mut InterpreterResult) -> bool {
    let Err(error) = verdict else { return false };
    (result.result, result.output) = (InstructionResult::Revert, error.into_revert_data());
    true
}
