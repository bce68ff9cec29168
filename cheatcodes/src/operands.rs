//! Reading what an opcode is about to work on, without disturbing it.

use alloy_primitives::U256;
use revm::interpreter::Interpreter;

/// The top of the stack, topmost first. Nothing if it is too short, which the opcode will fail on.
pub(crate) fn operands<const N: usize>(interpreter: &Interpreter) -> Option<[U256; N]> {
    let mut top = *interpreter.stack.data().last_chunk()?;
    top.reverse();
    Some(top)
}

/// Memory as the opcode will see it: zero beyond its present end.
pub(crate) fn memory<const N: usize>(interpreter: &Interpreter, offset: U256) -> [u8; N] {
    let memory = interpreter.memory.context_memory();
    let present = memory.get(offset.saturating_to::<usize>()..).unwrap_or_default();
    std::array::from_fn(|index| present.get(index).copied().unwrap_or_default())
}
