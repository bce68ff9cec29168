//! Steering traces, and handing a test its own steps.

use crate::{Cx, Result, Table, budget::Budget};
use alloy_primitives::{Bytes, U256};
use revm::{
    bytecode::opcode::{self, OpCode},
    interpreter::{InstructionResult, Interpreter, interpreter_types::Jumps},
};
use skribe_cheatcodes_spec::Vm::*;
use skribe_evm::OpcodeSet;

/// The most that a step shows of memory that does not exist yet. Reading more takes billions of gas.
const MAX_FRESH_BYTES: usize = 32 << 20;

pub(crate) fn register(table: &mut Table) {
    // The calls themselves mark the part of a trace to leave out.
    table.pure(|_: pauseTracingCall| Ok(()));
    table.pure(|_: resumeTracingCall| Ok(()));

    table.add(|cx, _: startDebugTraceRecordingCall| {
        ensure!(steps(cx)?.replace(Vec::new()).is_none(), "debug trace recording was already started");
        Ok(())
    });
    table.add(|cx, _: stopAndReturnDebugTraceRecordingCall| {
        steps(cx)?.take().ok_or_else(|| error!("nothing recorded"))
    });
}

/// Forge records steps only while it traces, and a test must fare the same here.
fn steps<'c>(cx: &'c mut Cx<'_>) -> Result<&'c mut Option<Vec<DebugStep>>> {
    ensure!(cx.cheats.explains_reverts, "no tracer initiated, consider adding -vvv flag");
    Ok(&mut cx.cheats.record.debug_steps.0)
}

#[derive(Debug, Default)]
pub(crate) struct DebugSteps(Option<Vec<DebugStep>>);

impl DebugSteps {
    #[inline]
    pub(crate) fn watched(&self) -> OpcodeSet {
        OpcodeSet::ALL.when(self.0.is_some())
    }

    #[inline]
    pub(crate) fn before_opcode(&mut self, depth: usize, interpreter: &Interpreter, budget: &mut Budget) {
        let Some(steps) = &mut self.0 else { return };
        let opcode = interpreter.bytecode.opcode();
        let inputs = OpCode::new(opcode).map_or(0, |opcode| opcode.inputs());
        let stack: Vec<_> = interpreter.stack.data().iter().rev().take(inputs.into()).copied().collect();
        let memory = memory_input(opcode, &stack, &interpreter.memory.context_memory()).unwrap_or_default();
        budget.keep(size_of::<DebugStep>() + size_of_val(&stack[..]) + memory.len());
        steps.push(DebugStep {
            memoryInput: memory,
            stack,
            opcode,
            depth: depth as u64,
            isOutOfGas: false,
            contractAddr: interpreter.input.target_address,
        });
    }

    /// `depth` frames are still open.
    #[inline]
    pub(crate) fn end_frame(&mut self, depth: usize, status: InstructionResult) {
        use InstructionResult::{InvalidOperandOOG, MemoryLimitOOG, MemoryOOG, OutOfGas};
        if let Some(last) = self.0.as_mut().and_then(|steps| steps.last_mut())
            && last.depth > depth as u64
        {
            last.isOutOfGas |= matches!(status, OutOfGas | MemoryOOG | MemoryLimitOOG | InvalidOperandOOG);
        }
    }
}

/// The memory that an opcode is about to read. `operands` start with the top of the stack.
fn memory_input(opcode: u8, operands: &[U256], memory: &[u8]) -> Option<Bytes> {
    use opcode::*;
    let operand = |index: usize| usize::try_from(*operands.get(index)?).ok();
    let (offset, size) = match opcode {
        MLOAD => (operand(0)?, 32),
        KECCAK256 | RETURN | REVERT | LOG0..=LOG4 => (operand(0)?, operand(1)?),
        CREATE | CREATE2 | MCOPY => (operand(1)?, operand(2)?),
        DELEGATECALL | STATICCALL => (operand(2)?, operand(3)?),
        CALL | CALLCODE => (operand(3)?, operand(4)?),
        _ => return None,
    };
    let existing = memory.get(offset..).unwrap_or_default();
    let size = size.min(existing.len() + MAX_FRESH_BYTES);
    Some(existing.iter().copied().chain(std::iter::repeat(0)).take(size).collect())
}
