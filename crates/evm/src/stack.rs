//! The open frames.

use crate::Context;
use revm::{
    handler::{CallFrame, EthFrame, EthPrecompiles, FrameData},
    interpreter::{
        CallInputs, CallValue, FrameInput, Gas, InputsImpl, SharedMemory,
        interpreter::{ExtBytecode, RuntimeFlags},
        interpreter_types::Jumps,
    },
    primitives::constants::CALL_STACK_LIMIT,
};

/// Frames that have ended stay above the open ones, with their buffers and their code, for the next to use.
#[derive(Default)]
pub(crate) struct FrameStack {
    frames: Vec<EthFrame>,
    open: usize,
}

impl FrameStack {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.open == 0
    }

    #[inline]
    pub(crate) fn innermost(&mut self) -> Option<&mut EthFrame> {
        self.frames.get_mut(self.open.wrapping_sub(1))
    }

    pub(crate) fn open(&self) -> &[EthFrame] {
        &self.frames[..self.open]
    }

    /// The frame that [`Self::push`] will open.
    #[inline]
    pub(crate) fn next(&mut self) -> &mut EthFrame {
        if self.open == self.frames.len() {
            self.grow();
        }
        &mut self.frames[self.open]
    }

    #[cold]
    fn grow(&mut self) {
        self.frames.push(EthFrame::default());
    }

    #[inline]
    pub(crate) fn push(&mut self) -> &mut EthFrame {
        self.open += 1;
        &mut self.frames[self.open - 1]
    }

    #[inline]
    pub(crate) fn pop(&mut self) {
        self.open -= 1;
    }

    pub(crate) fn clear(&mut self) {
        self.open = 0;
    }
}

/// Whether a call is sure to start running code.
#[inline]
pub(crate) fn just_runs_code(call: &CallInputs, depth: usize, precompiles: &EthPrecompiles) -> bool {
    !call.transfers_value()
        && depth <= CALL_STACK_LIMIT as usize
        && !call.known_bytecode.1.is_empty()
        && precompiles.precompiles.get(&call.bytecode_address).is_none()
}

/// Readies `frame` as revm would for a call that [`just_runs_code`], but in place. The input moves to the interpreter.
#[inline]
pub(crate) fn prepare_call(
    frame: &mut EthFrame,
    ctx: &mut Context,
    mut call: Box<CallInputs>,
    (depth, memory): (usize, SharedMemory),
) {
    let (journal, interpreter) = (&mut ctx.journaled_state.inner, &mut frame.interpreter);
    (frame.depth, frame.checkpoint) = (depth, journal.checkpoint());
    if matches!(call.value, CallValue::Transfer(_)) && call.caller != call.target_address {
        journal.touch(call.target_address);
    }
    let (hash, code) = &call.known_bytecode;
    if interpreter.bytecode.bytecode_ptr() == code.bytecode_ptr()
        && interpreter.bytecode.hash() == Some(*hash)
    {
        interpreter.bytecode.absolute_jump(0);
    } else {
        interpreter.bytecode = ExtBytecode::new_with_hash(code.clone(), *hash);
    }
    interpreter.gas = Gas::new_with_regular_gas_and_reservoir(call.gas_limit, call.reservoir);
    interpreter.stack.data_mut().clear();
    interpreter.return_data.0.clear();
    interpreter.memory = memory;
    interpreter.runtime_flag = RuntimeFlags { spec_id: ctx.cfg.spec, is_static: call.is_static };
    interpreter.input = InputsImpl {
        target_address: call.target_address,
        bytecode_address: Some(call.bytecode_address),
        caller_address: call.caller,
        input: std::mem::take(&mut call.input),
        call_value: call.value.get(),
        depth,
    };
    frame.data = FrameData::Call(CallFrame { return_memory_range: call.return_memory_offset.clone() });
    frame.input = FrameInput::Call(call);
}
