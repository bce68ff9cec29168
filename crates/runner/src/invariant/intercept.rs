//! The hooks of a step: the cheatcodes', with a look at each inner call first.

use super::{
    selection::Selection,
    step::{Reentry, Step},
};
use crate::executor::Executor;
use alloy_primitives::{Address, Bytes, Log, U256};
use revm::{
    context::JournalTr,
    handler::FrameResult,
    interpreter::{
        CallInput, CallInputs, CallScheme, CallValue, CreateInputs, CreateOutcome, Gas, Interpreter,
        InterpreterResult,
    },
};
use skribe_cheatcodes::{CHEATCODE_ADDRESS, Cheats};
use skribe_evm::{Context, Evm, EvmError, FrameSummary, Hooks, OpcodeSet, Receipt};

/// The gas that `transfer` and `send` pass on.
const STIPEND: u64 = 2300;

/// Whoever is behind a step: the generator, or the record of an earlier run.
pub(super) trait Guide {
    /// The stack of a contract that is making a call.
    fn see_stack(&mut self, _words: &[U256]) {}

    /// The call to make in place of one that `caller` is making, if any.
    fn reenter(&mut self, caller: Address) -> Option<Reentry>;

    /// The step has succeeded, and is about to be committed.
    fn see_success(&mut self, _step: &Step, _executor: &Executor, _receipt: &Receipt) {}
}

impl Guide for std::slice::Iter<'_, Option<Reentry>> {
    fn reenter(&mut self, _: Address) -> Option<Reentry> {
        self.next()?.clone()
    }
}

pub(super) struct Interceptor<'a, G> {
    pub cheats: &'a mut Cheats,
    pub guide: &'a mut G,
    /// Set under `call_override`.
    pub overrides: Option<Overrides<'a>>,
}

/// Turns calls from or to a target into calls back, as a hostile receiver would.
pub(super) struct Overrides<'a> {
    selection: &'a Selection<'a>,
    test: Address,
    /// The depth of the replaced call that is running. Nothing within it is replaced.
    running: Option<usize>,
}

impl<'a> Overrides<'a> {
    pub(super) fn new(selection: &'a Selection<'a>, test: Address) -> Self {
        Self { selection, test, running: None }
    }

    fn apply(&mut self, evm: &mut Evm, call: &mut CallInputs, guide: &mut impl Guide) -> Option<()> {
        let is_replaceable = self.running.is_none()
            && call.scheme == CallScheme::Call
            && ![self.test, evm.ctx().tx.caller].contains(&call.caller)
            && call.target_address != CHEATCODE_ADDRESS
            && [call.caller, call.target_address]
                .iter()
                .any(|party| self.selection.targets.contains_key(party));
        let Reentry { target, calldata } = is_replaceable.then(|| guide.reenter(call.caller))??;

        let journal = &mut evm.ctx_mut().journaled_state;
        let code = &journal.load_account_with_code(target).ok()?.data.info;
        let code = (code.code_hash, code.code.clone().unwrap_or_default());
        let pays = call.transfers_value() && call.gas_limit > STIPEND;
        if pays && journal.transfer(call.caller, call.target_address, call.value.get()).ok()?.is_some() {
            return None;
        }
        call.caller = call.target_address;
        (call.target_address, call.bytecode_address, call.known_bytecode) = (target, target, code);
        (call.input, call.value) = (CallInput::Bytes(calldata), CallValue::Transfer(U256::ZERO));
        self.running = Some(evm.depth());
        Some(())
    }
}

impl<G: Guide> Hooks for Interceptor<'_, G> {
    fn call(&mut self, evm: &mut Evm, call: &mut CallInputs) -> Option<InterpreterResult> {
        self.guide.see_stack(evm.stack());
        if let Some(overrides) = &mut self.overrides {
            overrides.apply(evm, call, self.guide);
        }
        self.cheats.call(evm, call)
    }

    fn frame_end(&mut self, evm: &mut Evm, frame: &FrameSummary, result: &mut FrameResult) {
        if let Some(overrides) = &mut self.overrides {
            overrides.running.take_if(|depth| *depth == evm.depth());
        }
        self.cheats.frame_end(evm, frame, result);
    }

    fn create(&mut self, evm: &mut Evm, create: &mut CreateInputs) -> Option<InterpreterResult> {
        self.cheats.create(evm, create)
    }

    fn replace_create(
        &mut self,
        evm: &mut Evm,
        create: &CreateInputs,
    ) -> Result<Option<CreateOutcome>, EvmError> {
        self.cheats.replace_create(evm, create)
    }

    fn stays_warm(&self, account: Address) -> bool {
        self.cheats.stays_warm(account)
    }

    fn explain_empty_revert(&mut self, ctx: &Context) -> Option<Bytes> {
        self.cheats.explain_empty_revert(ctx)
    }

    fn log(&mut self, log: Log) -> Result<(), Bytes> {
        self.cheats.log(log)
    }

    fn watched(&self) -> OpcodeSet {
        self.cheats.watched()
    }

    fn held_gas(&mut self, depth: usize, gas: &Gas) -> Option<Gas> {
        self.cheats.held_gas(depth, gas)
    }

    fn ran_unmetered(&mut self, ctx: &Context, opcodes: u64) -> Result<(), Bytes> {
        self.cheats.ran_unmetered(ctx, opcodes)
    }

    fn before_opcode(&mut self, ctx: &mut Context, interpreter: &mut Interpreter) -> Result<(), Bytes> {
        self.cheats.before_opcode(ctx, interpreter)
    }
}
