//! Whole accounts, in the format of a genesis file's `alloc`.

use crate::{CHEATCODE_ADDRESS, CONSOLE_ADDRESS, Cx, Result, Table, budget::RECORD_BYTES, files};
use alloy_primitives::{Address, B256, Bytes, U64, U256, address};
use revm::{
    context::{JournalTr, journaled_state::account::JournaledAccountTr},
    state::{Account, Bytecode, EvmStorageSlot},
};
use serde::{Deserialize, Deserializer, Serialize, de::Error as _};
use skribe_cheatcodes_spec::Vm::*;
use skribe_config::DEFAULT_SENDER;
use std::{collections::BTreeMap, path::Path};

/// With the configured sender and the caller, these belong to the test and not to the state under test.
const NEVER_DUMPED: [Address; 4] = [
    CHEATCODE_ADDRESS,
    CONSOLE_ADDRESS,
    DEFAULT_SENDER,
    address!("0x7FA9385bE102ac3EAc297483Dd6233D62b3e1496"),
];

pub(crate) fn register(table: &mut Table) {
    table.external(|cx, c: dumpStateCall| dump(cx, c.pathToStateJson.as_ref()));
    table.add(|cx, c: loadAllocsCall| load(cx, &c.pathToAllocsJson));
    table.add(|cx, c: cloneAccountCall| {
        let source = Alloc::of(cx.account(c.source)?);
        source.install(cx, c.target)?;
        crate::fork::persist(cx, &[c.target])
    });
}

type Allocs = BTreeMap<Address, Alloc>;

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
struct Alloc {
    nonce: Option<U64>,
    balance: U256,
    code: Option<Bytes>,
    storage: Option<BTreeMap<Word, Word>>,
}

/// Hexadecimal, with or without its prefix and leading zeros.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
struct Word(B256);

impl<'de> Deserialize<'de> for Word {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        let number = U256::from_str_radix(text.strip_prefix("0x").unwrap_or(&text), 16);
        number.map(|number| Self(number.into())).map_err(D::Error::custom)
    }
}

impl Alloc {
    /// As under Forge, the storage is that which the transaction has loaded.
    fn of(Account { info, storage, .. }: &Account) -> Self {
        let slots = storage.iter().map(|(key, slot)| (Word((*key).into()), Word(slot.present_value.into())));
        Self {
            nonce: Some(U64::from(info.nonce)),
            balance: info.balance,
            code: Some(info.code.as_ref().map(Bytecode::original_bytes).unwrap_or_default()),
            storage: Some(slots.collect()),
        }
    }

    /// Leaves the code and the slots that it does not name as they are.
    fn install(self, cx: &mut Cx<'_>, address: Address) -> Result<()> {
        let code = self.code.map(Bytecode::new_raw_checked).transpose();
        let code = code.map_err(|cause| error!("invalid code for {address}: {cause}"))?;
        cx.budget().keep(self.storage.as_ref().map_or(0, BTreeMap::len) * RECORD_BYTES);
        let journal = &mut cx.evm.ctx_mut().journaled_state;
        journal.load_account_mut(address)?.set_balance(self.balance);
        if let Some(code) = code {
            journal.set_code(address, code);
        }
        let transaction = journal.transaction_id;
        let account = cx.account_mut(address)?;
        account.info.nonce = self.nonce.unwrap_or_default().to();
        for (Word(key), Word(value)) in self.storage.into_iter().flatten() {
            let slot = account.storage.entry(key.into()).or_default();
            *slot = EvmStorageSlot::new_changed(slot.present_value, value.into(), transaction);
        }
        Ok(())
    }
}

fn dump(cx: &Cx<'_>, path: &Path) -> Result<()> {
    let is_own =
        |address| NEVER_DUMPED.contains(address) || [cx.caller, cx.config().evm.sender].contains(address);
    let accounts =
        cx.evm.journal().state.iter().filter(|(address, account)| !is_own(*address) && !account.is_empty());
    let allocs: Allocs = accounts.map(|(address, account)| (*address, Alloc::of(account))).collect();
    files::write_in_project(cx.config(), path, &serde_json::to_vec(&allocs)?)
}

/// As under Forge, this needs no permission to read.
fn load(cx: &mut Cx<'_>, path: &str) -> Result<()> {
    let contents = cx.once(|cx| {
        let file = cx.config().root.join(path);
        ensure!(file.exists(), "allocs file does not exist: {path}");
        Ok(files::read(&file)?.into())
    })?;
    let allocs = parse(&contents).map_err(|cause| error!("failed to parse json file: {path:?}: {cause}"))?;
    allocs.into_iter().try_for_each(|(address, alloc)| alloc.install(cx, address))
}

/// Reads a whole genesis file, or its `alloc` alone.
fn parse(contents: &[u8]) -> serde_json::Result<Allocs> {
    #[derive(Deserialize)]
    struct Genesis {
        alloc: Option<Allocs>,
    }

    let text = String::from_utf8_lossy(contents);
    let text = files::without_bom(&text);
    serde_json::from_str::<Genesis>(text)?.alloc.map_or_else(|| serde_json::from_str(text), Ok)
}
