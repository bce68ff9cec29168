//! Balances, nonces, code, storage and their warmth.

use crate::{Cx, Result, Table, arbitrary};
use alloy_primitives::{Address, B256, U256};
use skribe_cheatcodes_spec::Vm::*;
use skribe_evm::{cool_slot, warm_slot};

pub(crate) fn register(table: &mut Table) {
    table.add(|cx, c: dealCall| {
        let before = std::mem::replace(&mut cx.account_mut(c.account)?.info.balance, c.newBalance);
        cx.cheats.record.balances_before_deals.push((c.account, before));
        Ok(())
    });
    table.add(|cx, c: etchCall| {
        ensure_ordinary(cx, c.target)?;
        cx.account(c.target)?;
        let code = skribe_evm::account_code(c.newRuntimeBytecode);
        cx.evm
            .journal_mut()
            .set_code(c.target, code.map_err(|cause| error!("failed to create bytecode: {cause}"))?);
        Ok(())
    });
    table.add(|cx, c: loadCall| {
        ensure_ordinary(cx, c.target)?;
        if cx.evm.world().is_fork() {
            // Only a touched account is committed, and a persistent one takes its committed slots along.
            cx.account_mut(c.target)?;
        }
        Ok(B256::from(arbitrary::load(cx, c.target, c.slot.into())?))
    });
    table.add(|cx, c: storeCall| {
        ensure_ordinary(cx, c.target)?;
        cx.store(c.target, c.slot.into(), c.value.into())
    });

    table.add(|cx, c: getNonce_0Call| Ok(cx.account(c.account)?.info.nonce));
    table.add(|cx, c: getNonce_1Call| Ok(cx.account(c.wallet.addr)?.info.nonce));
    table.add(|cx, setNonceCall { account, newNonce: new }| {
        let current = cx.account_mut(account)?.info.nonce;
        ensure!(
            new >= current,
            "new nonce ({new}) must be strictly equal to or higher than the account's current nonce ({current})"
        );
        set_nonce(cx, account, new)
    });
    table.add(|cx, c: setNonceUnsafeCall| set_nonce(cx, c.account, c.newNonce));
    table.add(|cx, c: resetNonceCall| {
        let is_contract = !cx.account(c.account)?.info.is_empty_code_hash();
        set_nonce(cx, c.account, is_contract.into())
    });

    table.add(|cx, c: coolCall| {
        if let Some(account) = cx.evm.journal_mut().state.get_mut(&c.target) {
            account.unmark_touch();
            account.storage.values_mut().for_each(cool_slot);
        }
        Ok(())
    });
    table.add(|cx, c: coolSlotCall| set_cold(cx, c.target, c.slot, true));
    table.add(|cx, c: warmSlotCall| set_cold(cx, c.target, c.slot, false));
}

fn ensure_ordinary(cx: &Cx<'_>, address: Address) -> Result<()> {
    let is_precompile = cx.evm.journal().warm_addresses.precompiles().contains(&address);
    ensure!(!is_precompile, "cannot use precompile {address} as an argument");
    Ok(())
}

fn set_nonce(cx: &mut Cx<'_>, address: Address, nonce: u64) -> Result<()> {
    cx.account_mut(address)?.info.nonce = nonce;
    Ok(())
}

/// A slot that this transaction has not loaded stays as it is.
fn set_cold(cx: &mut Cx<'_>, address: Address, slot: B256, is_cold: bool) -> Result<()> {
    let transaction = cx.evm.journal().transaction_id;
    let account = cx.evm.journal_mut().state.get_mut(&address);
    if let Some(slot) = account.and_then(|account| account.storage.get_mut(&U256::from_be_bytes(slot.0))) {
        if is_cold { cool_slot(slot) } else { warm_slot(slot, transaction) }
    }
    Ok(())
}
