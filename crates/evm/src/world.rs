//! The committed state of one chain.

use alloy_primitives::{
    Address, B256, U256, keccak256,
    map::{AddressMap, HashMap, U256Map},
};
use revm::{
    Database,
    database_interface::DBErrorMarker,
    state::{Account, AccountInfo, Bytecode},
};
use std::{collections::BTreeMap, sync::Arc};

/// State that could not be read.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct WorldError(pub String);

impl DBErrorMarker for WorldError {}

/// Accounts and block hashes, in two layers: one that all clones share, and this clone's own writes.
#[derive(Clone, Debug, Default)]
pub struct World {
    shared: Arc<Layer>,
    own: Layer,
}

#[derive(Clone, Debug, Default)]
struct Layer {
    accounts: AddressMap<StoredAccount>,
    block_hashes: HashMap<u64, B256>,
}

#[derive(Clone, Debug, Default)]
pub struct StoredAccount {
    pub info: AccountInfo,
    pub storage: U256Map<U256>,
    /// The account was created or destroyed here, so the layers below hold nothing for it.
    hides_older_storage: bool,
}

impl StoredAccount {
    fn slot(&self, key: &U256) -> Option<U256> {
        self.storage.get(key).copied().or(self.hides_older_storage.then_some(U256::ZERO))
    }
}

impl Layer {
    fn absorb(&mut self, newer: Self) {
        self.block_hashes.extend(newer.block_hashes);
        for (address, account) in newer.accounts {
            match self.accounts.get_mut(&address) {
                Some(older) if !account.hides_older_storage => {
                    older.info = account.info;
                    older.storage.extend(account.storage);
                }
                _ => _ = self.accounts.insert(address, account),
            }
        }
    }
}

impl World {
    /// Moves this clone's writes into the shared layer, which makes further clones free.
    pub fn share(&mut self) {
        if !self.own.accounts.is_empty() || !self.own.block_hashes.is_empty() {
            Arc::make_mut(&mut self.shared).absorb(std::mem::take(&mut self.own));
        }
    }

    /// Every account that was written, in address order.
    pub fn accounts(&self) -> BTreeMap<Address, StoredAccount> {
        let mut all = Layer::clone(&self.shared);
        all.absorb(self.own.clone());
        all.accounts.into_iter().collect()
    }

    pub fn info(&self, address: Address) -> Result<AccountInfo, WorldError> {
        let stored = self.own.accounts.get(&address).or_else(|| self.shared.accounts.get(&address));
        Ok(stored.map(|account| account.info.clone()).unwrap_or_default())
    }

    pub fn slot(&self, address: Address, key: U256) -> Result<U256, WorldError> {
        let in_layer = |layer: &Layer| layer.accounts.get(&address)?.slot(&key);
        Ok(in_layer(&self.own).or_else(|| in_layer(&self.shared)).unwrap_or_default())
    }

    /// Changes an account's balance, nonce or code, outside any transaction.
    pub fn edit(
        &mut self,
        address: Address,
        change: impl FnOnce(&mut AccountInfo),
    ) -> Result<(), WorldError> {
        let mut info = self.info(address)?;
        change(&mut info);
        self.own.accounts.entry(address).or_default().info = info;
        Ok(())
    }

    pub fn set_block_hash(&mut self, number: u64, hash: B256) {
        self.own.block_hashes.insert(number, hash);
    }

    /// Stores what a transaction left in one account.
    pub fn commit(&mut self, address: Address, account: Account) {
        if !account.is_touched() {
            return;
        }
        let stored = self.own.accounts.entry(address).or_default();
        if account.is_selfdestructed() || account.is_created() {
            *stored = StoredAccount { hides_older_storage: true, ..Default::default() };
        }
        if !account.is_selfdestructed() {
            stored.storage.extend(account.storage.into_iter().map(|(key, slot)| (key, slot.present_value)));
            stored.info = account.info;
        }
    }
}

impl Database for World {
    type Error = WorldError;

    /// As under Forge, every account exists; one that was never written is empty.
    fn basic(&mut self, address: Address) -> Result<Option<AccountInfo>, WorldError> {
        self.info(address).map(Some)
    }

    /// Stored accounts carry their code, so revm asks only for code that does not exist.
    fn code_by_hash(&mut self, _: B256) -> Result<Bytecode, WorldError> {
        Ok(Bytecode::default())
    }

    fn storage(&mut self, address: Address, key: U256) -> Result<U256, WorldError> {
        self.slot(address, key)
    }

    fn block_hash(&mut self, number: u64) -> Result<B256, WorldError> {
        let set = self.own.block_hashes.get(&number).or_else(|| self.shared.block_hashes.get(&number));
        Ok(set.copied().unwrap_or_else(|| keccak256(number.to_string())))
    }
}
