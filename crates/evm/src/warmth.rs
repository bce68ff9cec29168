//! Making loaded state cold again in the middle of a transaction.

use crate::Journal;
use alloy_primitives::Address;
use revm::state::{Account, EvmStorageSlot, TransactionId};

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
