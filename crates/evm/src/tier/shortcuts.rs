//! The usual cases of the commonest instructions that blocks leave to revm.
//!
//! Each returns nothing, before it has changed anything, unless it is sure to succeed. revm's own instruction
//! then runs, so all errors and rare cases are revm's.

use super::{arithmetic::small, loader::Loader};
use crate::stepping::Stepper;
use alloy_primitives::{Address, U256};
use revm::{
    bytecode::opcode::{CALL, CODECOPY, EXTCODESIZE, GAS, SLOAD, SSTORE, STATICCALL, TLOAD},
    context::JournalEntry,
    interpreter::{
        CallInput, CallInputs, CallScheme, CallValue, FrameInput, InstructionResult, Interpreter,
        InterpreterAction, SStoreResult,
        gas::MEMORY,
        interpreter_types::{Jumps, LoopControl, MemoryTr},
    },
    primitives::hardfork::SpecId,
};
use std::ops::Range;

/// More than any of these instructions costs or asks to be left.
const AMPLE_GAS: u64 = 25_000;

/// The fixed gas of `opcode`, if it may be cut short in a frame that has used `due` more gas than it has paid.
#[inline(always)]
fn price(stepper: &Stepper<'_>, interpreter: &Interpreter, opcode: u8, due: u16) -> Option<u64> {
    let earliest = if opcode == TLOAD { SpecId::CANCUN } else { SpecId::BERLIN };
    let is_usual = stepper.held.is_none()
        && !stepper.watched.contains(opcode)
        && interpreter.runtime_flag.spec_id.is_enabled_in(earliest)
        && !stepper.ctx.cfg.spec.is_enabled_in(SpecId::AMSTERDAM)
        && interpreter.gas.remaining() > u64::from(due) + AMPLE_GAS;
    is_usual.then(|| stepper.instructions.gas_table()[usize::from(opcode)].into())
}

#[inline(always)]
fn pay(interpreter: &mut Interpreter, gas: u64) {
    interpreter.gas.set_remaining(interpreter.gas.remaining() - gas);
}

#[inline(always)]
fn as_index(word: &U256) -> Option<usize> {
    small(*word)?.try_into().ok()
}

/// It is written in the pieces in which it is hashed. A read across two fresh writes would have to wait for both.
#[inline(always)]
fn address_in(word: &U256) -> Address {
    let [low, middle, high, _] = *word.as_limbs();
    let mut bytes = [0; 20];
    bytes[..8].copy_from_slice(&(high << 32 | middle >> 32).to_be_bytes());
    bytes[8..16].copy_from_slice(&(middle << 32 | low >> 32).to_be_bytes());
    bytes[16..].copy_from_slice(&(low as u32).to_be_bytes());
    bytes.into()
}

#[inline(always)]
pub(super) fn gas(stepper: &mut Stepper<'_>, interpreter: &mut Interpreter, due: u16) -> Option<u64> {
    let fixed_gas = price(stepper, interpreter, GAS, due)?;
    pay(interpreter, fixed_gas);
    Some(interpreter.gas.remaining() - u64::from(due))
}

#[inline(never)]
pub(super) fn sload<'a>(
    loader: &mut Loader,
    stepper: &'a mut Stepper<'_>,
    interpreter: &mut Interpreter,
    due: u16,
    key: &U256,
) -> Option<&'a U256> {
    let fixed_gas = price(stepper, interpreter, SLOAD, due)?;
    let surcharge = stepper.ctx.cfg.gas_params.cold_storage_additional_cost();
    let (slot, was_cold, _) = loader.slot(stepper.ctx, (interpreter.input.target_address, *key), false)?;
    pay(interpreter, fixed_gas + if was_cold { surcharge } else { 0 });
    Some(&slot.present_value)
}

#[inline(never)]
pub(super) fn sstore(
    loader: &mut Loader,
    stepper: &mut Stepper<'_>,
    interpreter: &mut Interpreter,
    due: u16,
    [key, value]: &[U256; 2],
) -> Option<()> {
    let fixed_gas =
        price(stepper, interpreter, SSTORE, due).filter(|_| !interpreter.runtime_flag.is_static)?;
    let address = interpreter.input.target_address;
    let (slot, was_cold, journal) = loader.slot(stepper.ctx, (address, *key), true)?;
    let had_value = std::mem::replace(&mut slot.present_value, *value);
    if had_value != *value {
        journal.push(JournalEntry::StorageChanged { address, key: *key, had_value });
    }
    let change =
        SStoreResult { original_value: slot.original_value, present_value: had_value, new_value: *value };
    let prices = &stepper.ctx.cfg.gas_params;
    pay(
        interpreter,
        fixed_gas + prices.sstore_static_gas() + prices.sstore_dynamic_gas(true, &change, was_cold),
    );
    interpreter.gas.record_refund(prices.sstore_refund(true, &change));
    Some(())
}

#[inline(never)]
pub(super) fn tload<'a>(
    stepper: &'a mut Stepper<'_>,
    interpreter: &mut Interpreter,
    due: u16,
    key: &U256,
) -> Option<&'a U256> {
    let fixed_gas = price(stepper, interpreter, TLOAD, due)?;
    pay(interpreter, fixed_gas);
    let slots = stepper.ctx.journaled_state.inner.transient_storage.get(&interpreter.input.target_address);
    Some(slots.and_then(|slots| slots.get(key)).unwrap_or(&U256::ZERO))
}

#[inline(never)]
pub(super) fn code_size(
    loader: &Loader,
    stepper: &mut Stepper<'_>,
    interpreter: &mut Interpreter,
    due: u16,
    address: &U256,
) -> Option<usize> {
    let fixed_gas = price(stepper, interpreter, EXTCODESIZE, due)?;
    let surcharge = stepper.ctx.cfg.gas_params.cold_account_additional_cost();
    let (account, was_cold) = loader.account(stepper.ctx, address_in(address))?;
    pay(interpreter, fixed_gas + if was_cold { surcharge } else { 0 });
    Some(account.info.code.as_ref().map_or(0, |code| code.len()))
}

/// Pays for memory up to `end`, which lies beyond it, and `more` gas. Returns the length that it must now be given.
#[inline(always)]
pub(super) fn pay_for_growth(
    stepper: &Stepper<'_>,
    interpreter: &mut Interpreter,
    due: u16,
    more: u64,
    end: u64,
) -> Option<usize> {
    let words = end.div_ceil(32);
    // `GasParams::memory_cost` would divide by a variable.
    let total = words.checked_mul(words)? / 512 + MEMORY * words;
    let cost = total.checked_sub(interpreter.gas.memory().expansion_cost)?;
    let left = interpreter.gas.remaining().checked_sub(cost)?.checked_sub(more)?;
    if left < due.into() || stepper.held.is_some() || interpreter.memory.limit_reached(words as usize) {
        return None;
    }
    interpreter.gas.set_remaining(left);
    interpreter.gas.memory_mut().set_words_num(words as usize, total);
    Some(words as usize * 32)
}

/// A `CODECOPY` that reaches beyond memory, as that of each `new` does. revm would first fill the room with zeros.
#[inline(never)]
pub(super) fn append_code(
    stepper: &Stepper<'_>,
    interpreter: &mut Interpreter,
    due: u16,
    to: &U256,
    deeper_operands: &[U256],
) -> Option<()> {
    let [size, from] = deeper_operands.first_chunk()?;
    let (to, from, size) = (as_index(to)?, as_index(from)?, as_index(size).filter(|size| *size > 0)?);
    let end = to.checked_add(size).filter(|end| *end > interpreter.memory.len())?;
    let gas = price(stepper, interpreter, CODECOPY, due)?
        .checked_add(stepper.ctx.cfg.gas_params.copy_cost(size))?;
    let length = pay_for_growth(stepper, interpreter, due, gas, end as u64)?;

    let code = interpreter.bytecode.original_byte_slice().get(from..).unwrap_or_default();
    let start = interpreter.memory.local_memory_offset();
    let mut buffer = stepper.ctx.local.shared_memory_buffer.borrow_mut();
    buffer.resize(start + to, 0);
    buffer.extend_from_slice(&code[..size.min(code.len())]);
    buffer.resize(start + length, 0);
    Some(())
}

/// Carries out the instruction at the interpreter's pc if it is a call without value, on memory that exists.
#[inline(never)]
pub(super) fn call(
    loader: &Loader,
    stepper: &mut Stepper<'_>,
    interpreter: &mut Interpreter,
) -> Option<Result<(), InstructionResult>> {
    let (opcode, stack) = (interpreter.bytecode.opcode(), &interpreter.stack.data()[..]);
    let (scheme, rest, [out_size, out_start, in_size, in_start], to, gas) = match (opcode, stack) {
        (CALL, [rest @ .., a, b, c, d, U256::ZERO, to, gas]) => {
            (CallScheme::Call, rest, [a, b, c, d], to, gas)
        }
        (STATICCALL, [rest @ .., a, b, c, d, to, gas]) => {
            (CallScheme::StaticCall, rest, [a, b, c, d], to, gas)
        }
        _ => return None,
    };
    let (height, target, gas) = (rest.len(), address_in(to), small(*gas).unwrap_or(u64::MAX));
    let input = within(interpreter, in_start, in_size)?;
    let output = within(interpreter, out_start, out_size)?;
    let fixed_gas = price(stepper, interpreter, opcode, 0)?;
    let is_idle = !stepper.is_traced
        && !input.is_empty()
        && stepper.hooks.is_idle_call(stepper.ctx, target, &interpreter.memory.slice_range(input.clone()));
    let surcharge = stepper.ctx.cfg.gas_params.cold_account_additional_cost();
    let (account, was_cold) = loader.account(stepper.ctx, target)?;
    pay(interpreter, fixed_gas + if was_cold { surcharge } else { 0 });
    interpreter.bytecode.relative_jump(1);
    interpreter.stack.data_mut().truncate(height);
    if is_idle {
        interpreter.return_data.0.clear();
        interpreter.stack.data_mut().push(U256::ONE);
        return Some(Ok(()));
    }

    let known_bytecode = (account.info.code_hash, account.info.code.clone().unwrap_or_default());
    let gas_limit = gas.min(stepper.ctx.cfg.gas_params.call_stipend_reduction(interpreter.gas.remaining()));
    pay(interpreter, gas_limit);
    let offset = if input.is_empty() { 0 } else { interpreter.memory.local_memory_offset() };
    let call = Box::new(CallInputs {
        input: CallInput::SharedBuffer(input.start + offset..input.end + offset),
        return_memory_offset: output,
        gas_limit,
        reservoir: interpreter.gas.reservoir(),
        bytecode_address: target,
        known_bytecode,
        target_address: target,
        caller: interpreter.input.target_address,
        value: CallValue::Transfer(U256::ZERO),
        scheme,
        is_static: interpreter.runtime_flag.is_static || opcode == STATICCALL,
        charged_new_account_state_gas: false,
    });
    interpreter.bytecode.set_action(InterpreterAction::NewFrame(FrameInput::Call(call)));
    Some(Err(InstructionResult::Suspend))
}

/// A part of memory that needs no growth. revm puts an empty one out of reach.
#[inline(always)]
fn within(interpreter: &Interpreter, start: &U256, size: &U256) -> Option<Range<usize>> {
    match as_index(size)? {
        0 => Some(usize::MAX..usize::MAX),
        size => {
            let start = as_index(start)?;
            Some(start..start.checked_add(size).filter(|end| *end <= interpreter.memory.len())?)
        }
    }
}
