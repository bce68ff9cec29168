//! Everything that a question's answer rested on, so that it is not asked again while that stays the same.
//!
//! Execution is a function of the accounts and slots that it loads, and of its surroundings: the block
//! and the cheatcodes' state. The journal lists the first, those of reverted frames included, and
//! [`Chain::epoch`] covers the second. A question that uses a cheatcode which could see anything else is
//! always asked again.

use super::chain::Chain;
use alloy_primitives::{Address, B256, U256};
use skribe_evm::{World, WorldError};

#[derive(Default)]
pub(super) struct Reads {
    /// Unset if the lists below do not tell the whole story.
    epoch: Option<u64>,
    slots: Vec<(Address, U256, U256)>,
    accounts: Vec<(Address, Summary)>,
}

/// An account's balance, nonce and code hash.
type Summary = (U256, u64, B256);

impl Reads {
    /// Takes note of the last transaction, which succeeded and is not to be committed.
    pub(super) fn remember(&mut self, chain: &Chain<'_>) -> Result<(), WorldError> {
        let (cheats, evm) = (&chain.executor.cheats, chain.executor.evm());
        self.epoch = None;
        // Under `legacy_assertions` the verdict also rests on a second transaction.
        if cheats.record.used_stateful_cheatcode
            || cheats.record.drew_random_values
            || cheats.suite.config.cheatcodes.legacy_assertions
        {
            return Ok(());
        }
        self.slots.clear();
        self.accounts.clear();
        for (&address, account) in &evm.journal().state {
            self.accounts.push((address, summary(evm.world(), address)?));
            for &key in account.storage.keys() {
                self.slots.push((address, key, evm.world().slot(address, key)?));
            }
        }
        self.epoch = Some(chain.epoch);
        Ok(())
    }

    pub(super) fn are_unchanged(&self, chain: &mut Chain<'_>) -> Result<bool, WorldError> {
        if self.epoch != Some(chain.epoch) {
            return Ok(false);
        }
        let world = &*chain.executor.world_mut();
        for &(address, key, value) in &self.slots {
            if world.slot(address, key)? != value {
                return Ok(false);
            }
        }
        for &(address, known) in &self.accounts {
            if summary(world, address)? != known {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

fn summary(world: &World, address: Address) -> Result<Summary, WorldError> {
    world.with_info(address, |info| (info.balance, info.nonce, info.code_hash))
}
