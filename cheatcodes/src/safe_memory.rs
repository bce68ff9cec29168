//! Confining a frame's use of memory to given ranges.

use crate::{
    CHEATCODE_ADDRESS, Cx, Error, Result, Table,
    operands::{memory, operands},
};
use alloy_primitives::{Address, U256};
use alloy_sol_types::SolCall;
use itertools::Itertools;
use revm::{
    bytecode::opcode::*,
    interpreter::{Interpreter, interpreter_types::Jumps},
};
use skribe_cheatcodes_spec::Vm::*;
use skribe_evm::OpcodeSet;
use std::{collections::BTreeMap, ops::Range};

/// Solidity's scratch space and free memory pointer.
const ALWAYS_SAFE: Range<u64> = 0..0x60;

/// Forge does not check `MCOPY`.
#[rustfmt::skip]
const CHECKED: OpcodeSet = OpcodeSet::of(&[
    MSTORE, MSTORE8, MLOAD, CALLDATACOPY, CODECOPY, RETURNDATACOPY, EXTCODECOPY, CALL, CALLCODE, DELEGATECALL,
    STATICCALL, KECCAK256, LOG0, LOG1, LOG2, LOG3, LOG4, CREATE, CREATE2, RETURN, REVERT,
]);

pub(crate) fn register(table: &mut Table) {
    table.add(|cx, c: expectSafeMemoryCall| allow(cx, cx.evm.depth(), c.min..c.max));
    table.add(|cx, c: expectSafeMemoryCallCall| allow(cx, cx.evm.depth() + 1, c.min..c.max));
    table.add(|cx, _: stopExpectSafeMemoryCall| {
        let depth = cx.evm.depth();
        cx.occasional_mut().safe_memory.0.remove(&depth);
        Ok(())
    });
}

/// The safe ranges of the frames at each depth.
#[derive(Clone, Debug, Default)]
pub(crate) struct SafeMemory(BTreeMap<usize, Vec<Range<u64>>>);

fn allow(cx: &mut Cx<'_>, depth: usize, range: Range<u64>) -> Result<()> {
    ensure!(!range.is_empty(), "memory range start ({}) is greater than end ({})", range.start, range.end);
    cx.occasional_mut().safe_memory.0.entry(depth).or_insert_with(|| vec![ALWAYS_SAFE]).push(range);
    Ok(())
}

impl SafeMemory {
    pub(crate) fn watched(&self) -> OpcodeSet {
        CHECKED.when(!self.0.is_empty())
    }

    pub(crate) fn before_opcode(&self, depth: usize, interpreter: &Interpreter) -> Result<()> {
        let Some(ranges) = self.0.get(&depth) else { return Ok(()) };
        let Some((offset, size)) = changed_memory(interpreter) else { return Ok(()) };
        let last = offset.saturating_add(size.saturating_sub(1));
        if ranges.iter().any(|range| range.contains(&offset) && range.contains(&last))
            || stops_checks(interpreter)
        {
            return Ok(());
        }
        let safe =
            ranges.iter().map(|range| format!("[0x{:02X}, 0x{:02X})", range.start, range.end)).join(" U ");
        let message = format!(
            "memory write at offset 0x{offset:02X} of size 0x{size:02X} not allowed; safe range: {safe}"
        );
        Err(Error::Data(message.into_bytes().into()))
    }
}

/// The offset and size of what the next opcode writes, or reads beyond the end of memory.
fn changed_memory(interpreter: &Interpreter) -> Option<(u64, u64)> {
    let operand = |index| interpreter.stack.peek(index).ok().map(|word| word.saturating_to::<u64>());
    let span = |offset, size| operand(offset).zip(operand(size));
    let end_of_memory = interpreter.memory.len() as u64;
    let expands = |&(offset, size): &(u64, u64)| offset.saturating_add(size.max(1)) > end_of_memory;
    match interpreter.bytecode.opcode() {
        MSTORE => Some((operand(0)?, 32)),
        MSTORE8 => Some((operand(0)?, 1)),
        CALLDATACOPY | CODECOPY | RETURNDATACOPY => span(0, 2),
        EXTCODECOPY => span(1, 3),
        CALL | CALLCODE => span(5, 6),
        DELEGATECALL | STATICCALL => span(4, 5),
        MLOAD => Some((operand(0).filter(|offset| *offset >= end_of_memory)?, 32)),
        KECCAK256 | LOG0..=LOG4 | RETURN | REVERT => span(0, 1).filter(expands),
        CREATE | CREATE2 => span(1, 2).filter(expands),
        _ => None,
    }
}

/// Whether the next opcode is part of a call of `stopExpectSafeMemory`, which needs memory itself.
fn stops_checks(interpreter: &Interpreter) -> bool {
    const STOP: [u8; 4] = stopExpectSafeMemoryCall::SELECTOR;
    match interpreter.bytecode.opcode() {
        MSTORE => {
            operands(interpreter).is_some_and(|[_, value]| value.to_be_bytes::<32>().starts_with(&STOP))
        }
        CALL => operands(interpreter).is_some_and(|[_, target, _, input]: [U256; 4]| {
            Address::from_word(target.into()) == CHEATCODE_ADDRESS && memory(interpreter, input) == STOP
        }),
        _ => false,
    }
}
