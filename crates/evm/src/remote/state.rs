//! The state of a chain after one block.

use super::{
    Header, Node,
    disk::{self, Saved, SavedAccount},
    failure,
    memo::Memo,
    wire::Hex,
};
use crate::WorldError;
use alloy_primitives::{Address, B256, Bytes, KECCAK256_EMPTY, U64, U256, keccak256};
use revm::state::{AccountInfo, Bytecode};
use serde_json::json;
use std::{
    fmt,
    path::{Path, PathBuf},
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
};

/// A chain's state after one block. Each value is requested when it is first needed, and only then.
pub struct Remote {
    node: Arc<Node>,
    number: u64,
    hash: Option<B256>,
    accounts: Memo<Address, AccountInfo>,
    slots: Memo<(Address, U256), U256>,
    block_hashes: Memo<u64, B256>,
    file: OnceLock<Option<PathBuf>>,
    has_unsaved_values: AtomicBool,
}

impl Remote {
    pub(super) fn new(node: Arc<Node>, header: &Header) -> Self {
        Self {
            node,
            number: header.number(),
            hash: header.hash,
            accounts: Memo::default(),
            slots: Memo::default(),
            block_hashes: Memo::default(),
            file: OnceLock::new(),
            has_unsaved_values: AtomicBool::new(false),
        }
    }

    pub fn node(&self) -> &Arc<Node> {
        &self.node
    }

    #[inline(never)]
    pub(crate) fn info(&self, address: Address) -> Result<AccountInfo, WorldError> {
        self.remembered(&self.accounts, address, || {
            let (client, params) = (&self.node.client, json!([address, U64::from(self.number)]));
            let parts = client.wait(async {
                tokio::try_join!(
                    client.read::<Hex<U256>>("eth_getBalance", params.clone()),
                    client.read::<Hex<U64>>("eth_getTransactionCount", params.clone()),
                    client.read::<Hex<Bytes>>("eth_getCode", params.clone()),
                )
            });
            let (Hex(balance), Hex(nonce), Hex(code)) =
                parts.map_err(|cause| failure::raise(format_args!("account for {address}"), cause))?;
            Ok(account(SavedAccount { balance, nonce: nonce.to(), code }))
        })
    }

    #[inline(never)]
    pub(crate) fn slot(&self, address: Address, key: U256) -> Result<U256, WorldError> {
        self.remembered(&self.slots, (address, key), || {
            let (client, params) = (&self.node.client, json!([address, key, U64::from(self.number)]));
            let value = client.wait(client.read("eth_getStorageAt", params)).map(|Hex(value)| value);
            value.map_err(|cause| failure::raise(format_args!("storage for {address} at {key}"), cause))
        })
    }

    pub(crate) fn block_hash(&self, number: u64) -> Result<B256, WorldError> {
        let fetch = || Ok(self.node.header::<Header>(number)?.and_then(|header| header.hash));
        if number > self.number {
            // A test has rolled ahead. This block does not fix those after it, which may not exist.
            return Ok(fetch()?.unwrap_or(KECCAK256_EMPTY));
        }
        self.remembered(&self.block_hashes, number, || {
            fetch()?
                .ok_or_else(|| failure::raise(format_args!("block {number}"), "the node does not have it"))
        })
    }

    fn remembered<K: Clone + Eq + std::hash::Hash, V: Clone>(
        &self,
        memo: &Memo<K, V>,
        key: K,
        fetch: impl FnOnce() -> Result<V, WorldError>,
    ) -> Result<V, WorldError> {
        let mut is_new = false;
        let value = memo.get(key, || fetch().inspect(|_| is_new = true));
        if is_new {
            self.has_unsaved_values.store(true, SeqCst);
        }
        value
    }

    /// Takes up what earlier runs left under `folder`, and makes this run add to it.
    pub fn keep_in(&self, folder: &Path) {
        self.file.get_or_init(|| {
            let file = folder.join(self.file_name()?);
            self.load(&file);
            Some(file)
        });
    }

    /// A name that no other state can have, if there is one.
    fn file_name(&self) -> Option<String> {
        let hash = self.hash.filter(|hash| !hash.is_zero() && self.is_as_mined())?;
        let identity = match self.node.instance().ok()? {
            Some(instance) => keccak256(format!("{hash}{instance}")),
            None => hash,
        };
        Some(format!("{}-{identity:x}", self.number))
    }

    /// Methods such as `anvil_setBalance` change a block's state and leave its hash.
    fn is_as_mined(&self) -> bool {
        self.node.revision() == 0
    }

    fn load(&self, file: &Path) {
        let Saved { accounts, slots, block_hashes } = disk::read(file).unwrap_or_default();
        self.accounts.fill(accounts.into_iter().map(|(address, saved)| (address, account(saved))));
        self.slots.fill(slots);
        self.block_hashes.fill(block_hashes);
    }

    pub(super) fn save(&self) {
        let Some(Some(file)) = self.file.get() else { return };
        if !self.has_unsaved_values.swap(false, SeqCst) {
            return;
        }
        // Another run may have added to the file meanwhile.
        self.load(file);
        let accounts = self.accounts.entries().into_iter().map(|(address, info)| {
            let code = info.code.unwrap_or_default().original_bytes();
            (address, SavedAccount { balance: info.balance, nonce: info.nonce, code })
        });
        let (slots, block_hashes) = (self.slots.entries(), self.block_hashes.entries());
        if self.is_as_mined() {
            // A cache that cannot be written costs the next run time, and nothing else.
            _ = disk::write(file, &Saved { accounts: accounts.collect(), slots, block_hashes });
        }
    }
}

impl fmt::Debug for Remote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Remote").field("number", &self.number).finish_non_exhaustive()
    }
}

fn account(SavedAccount { balance, nonce, code }: SavedAccount) -> AccountInfo {
    AccountInfo::new(balance, nonce, keccak256(&code), bytecode(code))
}

/// Some chains hold code that starts like an EIP-7702 delegation and is none.
fn bytecode(code: Bytes) -> Bytecode {
    Bytecode::new_raw_checked(code.clone()).unwrap_or_else(|_| Bytecode::new_legacy(code))
}
