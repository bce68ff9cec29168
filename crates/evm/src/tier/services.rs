//! The ops that need the interpreter or the gas meter.
//!
//! A block pays its fixed gas when it is left. An op that could see the difference first pays what is
//! due so far and then takes it back, so the meter reads exactly as it would in the interpreter. Running
//! a few pure ops past the point of exhaustion cannot show, because the frame then halts all the same.

use super::{
    op::{Kind, Op},
    shortcuts,
};
use crate::stepping::Stepper;
use alloy_primitives::U256;
use revm::interpreter::{
    InstructionResult, Interpreter, Stack,
    gas::{KECCAK256, MID, VERYLOW},
    interpreter_types::Jumps,
};
use std::ops::Range;

type Result<T> = std::result::Result<T, InstructionResult>;

#[inline(always)]
fn pay(interpreter: &mut Interpreter, gas: impl Into<u64>) -> Result<()> {
    interpreter.gas.record_regular_cost(gas.into()).then_some(()).ok_or(InstructionResult::OutOfGas)
}

/// Pays the fixed gas of a block that `last` ends.
#[inline(always)]
pub(super) fn pay_for_block(
    stepper: &mut Stepper<'_>,
    interpreter: &mut Interpreter,
    last: &Op,
) -> Result<()> {
    if stepper.held.is_none() {
        return pay(interpreter, last.spent);
    }
    stepper.hold_gas(interpreter, u64::from(last.spent).div_ceil(VERYLOW))?;
    // A bad jump is the last thing that its frame pays for.
    pay(interpreter, if last.kind == Kind::Jump { MID } else { 0 })
}

/// `due` includes the instruction's `own` fixed gas, which is all that a held meter is charged.
#[inline(always)]
fn with_exact_gas<'a, T>(
    stepper: &mut Stepper<'a>,
    interpreter: &mut Interpreter,
    (due, own): (u16, u64),
    act: impl FnOnce(&mut Stepper<'a>, &mut Interpreter) -> Result<T>,
) -> Result<T> {
    let lent = match stepper.held {
        None => pay(interpreter, due).map(|()| due)?,
        Some(held) => {
            *interpreter.gas.tracker_mut() = held;
            pay(interpreter, own).map(|()| 0)?
        }
    };
    let result = act(stepper, interpreter)?;
    interpreter.gas.erase_cost(lent.into());
    Ok(result)
}

/// Operands come as numbers, or as nothing if they do not fit in 64 bits.
fn as_size(operand: Option<u64>) -> Result<usize> {
    operand.and_then(|size| size.try_into().ok()).ok_or(InstructionResult::InvalidOperandOOG)
}

/// Makes room for `size` bytes at `address`, which it returns as an index.
#[inline(never)]
pub(super) fn grow_memory(
    stepper: &mut Stepper<'_>,
    interpreter: &mut Interpreter,
    due: u16,
    address: Option<u64>,
    size: usize,
) -> Result<usize> {
    if let Some(address) = address
        && let Some(length) =
            shortcuts::pay_for_growth(stepper, interpreter, due, 0, address.saturating_add(size as u64))
    {
        interpreter.memory.resize(length);
        return Ok(address as usize);
    }
    with_exact_gas(stepper, interpreter, (due, VERYLOW), |stepper, interpreter| {
        let address = as_size(address)?;
        interpreter.resize_memory(&stepper.ctx.cfg.gas_params, address, size).map(|()| address)
    })
}

/// Pays for hashing part of memory, and returns that part.
#[inline]
pub(super) fn pay_for_hash(
    stepper: &mut Stepper<'_>,
    interpreter: &mut Interpreter,
    due: u16,
    address: Option<u64>,
    size: Option<u64>,
) -> Result<Range<usize>> {
    with_exact_gas(stepper, interpreter, (due, KECCAK256), |stepper, interpreter| {
        let size = as_size(size)?;
        stepper.count_bytes(interpreter, size)?;
        pay(interpreter, stepper.ctx.cfg.gas_params.keccak256_cost(size))?;
        let address = if size == 0 { 0 } else { as_size(address)? };
        interpreter.resize_memory(&stepper.ctx.cfg.gas_params, address, size)?;
        Ok(address..address + size)
    })
}

#[inline]
pub(super) fn calldata_word(interpreter: &Interpreter, offset: Option<u64>) -> U256 {
    word_at(&interpreter.input.input.as_bytes_memory(&interpreter.memory), offset)
}

#[inline]
pub(super) fn code_word(interpreter: &Interpreter, offset: Option<u64>) -> U256 {
    word_at(interpreter.bytecode.bytes_slice(), offset)
}

/// Bytes past the end read as zero.
#[inline(always)]
fn word_at(bytes: &[u8], offset: Option<u64>) -> U256 {
    let rest = as_size(offset).ok().and_then(|offset| bytes.get(offset..)).unwrap_or_default();
    U256::from_be_bytes(rest.first_chunk().copied().unwrap_or_else(|| {
        let mut padded = [0; 32];
        padded[..rest.len()].copy_from_slice(rest);
        padded
    }))
}

/// Runs revm's instruction with `operands` as its whole stack.
#[inline(always)]
pub(super) fn delegate(
    stepper: &mut Stepper<'_>,
    interpreter: &mut Interpreter,
    op: &Op,
    operands: &mut Stack,
) -> Result<()> {
    std::mem::swap(&mut interpreter.stack, operands);
    interpreter.bytecode.absolute_jump(op.n as usize);
    let outcome = with_exact_gas(stepper, interpreter, (op.spent, 0), Stepper::step);
    std::mem::swap(&mut interpreter.stack, operands);
    outcome
}
