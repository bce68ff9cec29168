//! Making state cold or warm in the middle of a transaction.

use crate::{Context, Journal};
use alloy_primitives::Address;
use revm::{
    interpreter::{Host, InstructionContext, interpreter::EthInterpreter},
    primitives::hardfork::SpecId,
    state::{Account, EvmStorageSlot, TransactionId},
};

/// Under Forge, the next access to a cooled slot also takes its present value for the original one,
/// which prices later writes. revm does that only for a slot that it dates to another transaction.
pub fn cool_slot(slot: &mut EvmStorageSlot) {
    slot.mark_cold();
    slot.transaction_id = TransactionId::new(u32::MAX as usize - 1).expect("only `u32::MAX` is no id");
}

/// Unlike an access, this keeps the original value.
pub fn warm_slot(slot: &mut EvmStorageSlot, transaction: TransactionId) {
    (slot.is_cold, slot.transaction_id) = (false, transaction);
}

/// Makes everything cold that a new transaction would find cold.
pub(crate) fn cool<'a>(accounts: impl Iterator<Item = (&'a Address, &'a mut Account)>, journal: &Journal) {
    for (address, account) in accounts {
        if journal.warm_addresses.is_cold(address) {
            account.mark_cold();
        }
        account.storage.values_mut().for_each(cool_slot);
    }
}

/// Warms the account on top of the stack for a frame that started before Berlin's rules were switched on.
/// Such a frame knows no cold accounts, but revm would charge it by the new price list.
#[inline]
pub(crate) fn warm_before_berlin(
    context: InstructionContext<'_, Context, EthInterpreter>,
) -> InstructionContext<'_, Context, EthInterpreter> {
    if !context.interpreter.runtime_flag.spec_id.is_enabled_in(SpecId::BERLIN)
        && context.host.cfg.spec.is_enabled_in(SpecId::BERLIN)
        && let Ok(word) = context.interpreter.stack.peek(0)
    {
        // The instruction loads the account again, and reports any failure.
        _ = context.host.load_account_info_skip_cold_load(Address::from_word(word.into()), false, false);
    }
    context
}
