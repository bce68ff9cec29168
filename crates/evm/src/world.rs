//! The committed state of one chain.

use crate::code::local_copy;
use crate::remote::Remote;
use alloy_primitives::{
    Address, B256, KECCAK256_EMPTY, U256, keccak256,
    map::{AddressMap, HashMap, U256Map},
};
use revm::{
    Database,
    database_interface::DBErrorMarker,
    state::{Account, AccountInfo, Bytecode},
};
use std::{collections::BTreeMap, sync::Arc};

/// Unlike `AccountInfo::default`, it holds no reference to revm's one empty code, which all threads share.
const EMPTY: AccountInfo =
    AccountInfo { balance: U256::ZERO, nonce: 0, code_hash: KECCAK256_EMPTY, account_id: None, code: None };

/// State that could not be read.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct WorldError(pub String);

impl DBErrorMarker for WorldError {}

/// Accounts and block hashes, in layers: this clone's own writes, those that all clones share, and
/// on a fork the chain's own state.
#[derive(Clone, Debug, Default)]
pub struct World {
    shared: Arc<Layer>,
    own: Layer,
    remote: Option<Arc<Remote>>,
    /// Tells the forks of one test apart.
    pub fork_id: usize,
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
    /// An account with empty storage, whatever a forked chain holds for it.
    pub fn created(info: AccountInfo) -> Self {
        Self { info, storage: U256Map::default(), hides_older_storage: true }
    }

    #[inline(always)]
    fn slot(&self, key: &U256) -> Option<U256> {
        self.storage.get(key).copied().or(self.hides_older_storage.then_some(U256::ZERO))
    }
}

impl Layer {
    fn absorb(&mut self, newer: Self) {
        self.block_hashes.extend(newer.block_hashes);
        for (address, account) in newer.accounts {
            self.overlay(address, account);
        }
    }

    fn overlay(&mut self, address: Address, account: StoredAccount) {
        match self.accounts.get_mut(&address) {
            Some(older) if !account.hides_older_storage => {
                older.info = account.info;
                older.storage.extend(account.storage);
            }
            _ => _ = self.accounts.insert(address, account),
        }
    }
}

impl World {
    /// A fork: whatever is not written here is read from `remote`.
    pub fn on(remote: Arc<Remote>) -> Self {
        Self { remote: Some(remote), ..Self::default() }
    }

    #[inline]
    pub fn is_fork(&self) -> bool {
        self.remote.is_some()
    }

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

    /// All that was written of one account.
    pub fn account(&self, address: Address) -> Option<StoredAccount> {
        let mut merged = Layer::default();
        let versions = [&*self.shared, &self.own].into_iter().filter_map(|it| it.accounts.get(&address));
        versions.for_each(|account| merged.overlay(address, account.clone()));
        merged.accounts.remove(&address)
    }

    /// Writes `account` over what is here, outside any transaction.
    pub fn overlay(&mut self, address: Address, account: StoredAccount) {
        self.own.overlay(address, account);
    }

    #[inline]
    pub fn info(&self, address: Address) -> Result<AccountInfo, WorldError> {
        self.with_info(address, |info| {
            // Absent code reads as empty, and spares a reference to revm's one empty code.
            let code = info.code.as_ref().filter(|_| !info.is_code_hash_empty_or_zero());
            AccountInfo { code: code.map(|code| local_copy(&info.code_hash, code)), ..*info }
        })
    }

    /// Looks at an account without copying it.
    #[inline(always)]
    pub fn with_info<T>(
        &self,
        address: Address,
        look: impl FnOnce(&AccountInfo) -> T,
    ) -> Result<T, WorldError> {
        let stored = self.own.accounts.get(&address).or_else(|| self.shared.accounts.get(&address));
        Ok(match (stored, &self.remote) {
            (Some(account), _) => look(&account.info),
            (None, Some(remote)) => look(&remote.info(address)?),
            (None, None) => look(&EMPTY),
        })
    }

    #[inline(always)]
    pub fn slot(&self, address: Address, key: U256) -> Result<U256, WorldError> {
        let in_layer = |layer: &Layer| layer.accounts.get(&address)?.slot(&key);
        match (in_layer(&self.own).or_else(|| in_layer(&self.shared)), &self.remote) {
            (None, Some(remote)) => remote.slot(address, key),
            (value, _) => Ok(value.unwrap_or_default()),
        }
    }

    /// Changes an account's balance, nonce or code, outside any transaction.
    pub fn edit(
        &mut self,
        address: Address,
        change: impl FnOnce(&mut AccountInfo),
    ) -> Result<(), WorldError> {
        let mut info = self.info(address)?;
        change(&mut info);
        self.set_info(address, info);
        Ok(())
    }

    pub fn set_info(&mut self, address: Address, info: AccountInfo) {
        self.own.accounts.entry(address).or_default().info = info;
    }

    pub fn set_block_hash(&mut self, number: u64, hash: B256) {
        self.own.block_hashes.insert(number, hash);
    }

    /// Stores what a transaction left in one account.
    pub fn commit(&mut self, address: Address, account: &Account) {
        if !account.is_touched() {
            return;
        }
        let stored = self
            .own
            .accounts
            .entry(address)
            .or_insert_with(|| StoredAccount { hides_older_storage: false, ..StoredAccount::created(EMPTY) });
        if account.is_selfdestructed() || account.is_created() {
            *stored = StoredAccount::created(EMPTY);
        }
        if account.is_selfdestructed() {
            return;
        }
        for (key, slot) in &account.storage {
            stored.storage.insert(*key, slot.present_value);
        }
        let AccountInfo { balance, nonce, code_hash, code, .. } = &account.info;
        (stored.info.balance, stored.info.nonce) = (*balance, *nonce);
        if stored.info.code_hash != *code_hash {
            (stored.info.code_hash, stored.info.code) = (*code_hash, code.clone());
        }
    }

    /// Whether the account was ever written, or may exist on the forked chain.
    pub(crate) fn may_know(&self, address: Address) -> bool {
        self.is_fork()
            || self.own.accounts.contains_key(&address)
            || self.shared.accounts.contains_key(&address)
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
        match (set, &self.remote) {
            (Some(hash), _) => Ok(*hash),
            (None, Some(remote)) => remote.block_hash(number),
            (None, None) => Ok(keccak256(number.to_string())),
        }
    }
}
