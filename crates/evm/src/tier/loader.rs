//! Bringing accounts and slots from the world into the journal, as revm would, with less copying and no allocation.
//!
//! It returns nothing, and loads nothing, for what is rare: forks, access lists, delegations, and state that
//! was loaded before and has turned cold.

use crate::Context;
use alloy_primitives::{Address, U256, map::Entry};
use revm::{
    context::JournalEntry,
    state::{Account, Bytecode, EvmState, EvmStorage, EvmStorageSlot},
};

/// Larger tables are slow to clear and to go through.
const MAX_SPARE_SLOTS: usize = 256;
const MAX_SPARE_TABLES: usize = 32;

pub(crate) struct Loader {
    /// revm's own ways to make an account either allocate or count a reference that all threads share.
    blank: Account,
    spare_storage: Vec<EvmStorage>,
}

impl Default for Loader {
    fn default() -> Self {
        let mut blank = Account::default();
        blank.info.code = None;
        Self { blank, spare_storage: Vec::new() }
    }
}

impl Loader {
    /// Empties `state`, and keeps its tables of slots for the next transactions.
    pub(crate) fn clear(&mut self, state: &mut EvmState) {
        if state.is_empty() {
            return;
        }
        for storage in state.values_mut().map(|account| &mut account.storage) {
            if (1..=MAX_SPARE_SLOTS).contains(&storage.capacity())
                && self.spare_storage.len() < MAX_SPARE_TABLES
            {
                storage.clear();
                self.spare_storage.push(std::mem::take(storage));
            }
        }
        state.clear();
    }

    /// The account, and whether it was cold.
    #[inline]
    pub(crate) fn account<'a>(
        &self,
        ctx: &'a mut Context,
        address: Address,
    ) -> Option<(&'a mut Account, bool)> {
        let (journal, world) = (&mut ctx.journaled_state.inner, &ctx.journaled_state.database);
        let is_plain = |code: &Option<Bytecode>| !code.as_ref().is_some_and(Bytecode::is_eip7702);
        match journal.state.entry(address) {
            Entry::Occupied(loaded) => {
                let account = loaded.into_mut();
                let is_warm = !account.is_cold_transaction_id(journal.transaction_id);
                (is_warm && is_plain(&account.info.code)).then_some((account, false))
            }
            Entry::Vacant(_) if world.is_fork() => None,
            Entry::Vacant(place) => {
                let info = world.info(address).ok().filter(|info| is_plain(&info.code))?;
                let is_cold = journal.warm_addresses.is_cold(&address);
                if is_cold {
                    journal.journal.push(JournalEntry::AccountWarmed { address });
                }
                let account = place.insert(self.blank.clone());
                (account.info, account.transaction_id) = (info, journal.transaction_id);
                Some((account, is_cold))
            }
        }
    }

    /// A slot of a loaded account, and whether it was cold. To be written, its account must be touched.
    #[inline(always)]
    pub(super) fn slot<'a>(
        &mut self,
        ctx: &'a mut Context,
        (address, key): (Address, U256),
        is_written: bool,
    ) -> Option<(&'a mut EvmStorageSlot, bool, &'a mut Vec<JournalEntry>)> {
        let (journal, world) = (&mut ctx.journaled_state.inner, &ctx.journaled_state.database);
        let account =
            journal.state.get_mut(&address).filter(|account| account.is_touched() || !is_written)?;
        if account.storage.capacity() == 0 {
            account.storage = self.spare_storage.pop().unwrap_or_default();
        }
        let is_new = account.is_created();
        match account.storage.entry(key) {
            Entry::Occupied(loaded) => {
                let slot = loaded.into_mut();
                (!slot.is_cold_transaction_id(journal.transaction_id)).then_some((
                    slot,
                    false,
                    &mut journal.journal,
                ))
            }
            Entry::Vacant(_) if world.is_fork() || !journal.warm_addresses.access_list().is_empty() => None,
            Entry::Vacant(place) => {
                let value = if is_new { U256::ZERO } else { world.slot(address, key).ok()? };
                journal.journal.push(JournalEntry::StorageWarmed { address, key });
                Some((
                    place.insert(EvmStorageSlot::new(value, journal.transaction_id)),
                    true,
                    &mut journal.journal,
                ))
            }
        }
    }
}

/// Whether two journals hold the same. Only revm's loading notes what an account was at first, which nothing reads.
pub fn is_same_state(ours: &EvmState, theirs: &EvmState) -> bool {
    fn essence(account: &Account) -> impl PartialEq {
        (&account.info, &account.storage, account.status, account.transaction_id)
    }
    ours.len() == theirs.len()
        && ours
            .iter()
            .all(|(address, account)| theirs.get(address).is_some_and(|it| essence(it) == essence(account)))
}
