//! Running signed transactions, and giving calls an access list.

use crate::{Cx, Result, Table, budget::bytes_of};
use alloy_consensus::{Transaction, TxEnvelope, transaction::SignerRecoverable};
use alloy_eips::eip2930::{self, AccessList};
use alloy_primitives::Bytes;
use alloy_rlp::Decodable;
use revm::{
    context::{TransactionType, TxEnv, either::Either, result::HaltReason},
    interpreter::SuccessOrHalt,
    primitives::eip3860::MAX_INITCODE_SIZE,
    state::EvmState,
};
use skribe_cheatcodes_spec::Vm::*;
use skribe_evm::{Evm, Receipt, Root};

pub(crate) fn register(table: &mut Table) {
    table.add(|cx, c: executeTransactionCall| execute(cx, decode(&c.rawTx)?));
    table.add(|cx, c: broadcastRawTransactionCall| include(cx, decode(&c.data)?));
    table.add(|cx, c: accessListCall| {
        let item = |item: AccessListItem| eip2930::AccessListItem {
            address: item.target,
            storage_keys: item.storageKeys,
        };
        cx.occasional_mut().access_list = Some(AccessList(c.access.into_iter().map(item).collect()));
        Ok(())
    });
    table.add(|cx, _: noAccessListCall| {
        cx.occasional_mut().access_list.iter_mut().for_each(|list| list.0.clear());
        Ok(())
    });
}

/// Puts an access list on the running transaction, from which isolated calls inherit it.
pub(crate) fn attach(access_list: Option<&AccessList>, evm: &mut Evm) {
    let Some(access_list) = access_list else { return };
    let tx = &mut evm.ctx_mut().tx;
    tx.access_list.clone_from(access_list);
    tx.tx_type = tx.tx_type.max(TransactionType::Eip2930 as u8);
}

fn decode(mut encoded: &[u8]) -> Result<TxEnv> {
    let tx = TxEnvelope::decode(&mut encoded)
        .map_err(|cause| error!("failed to decode RLP-encoded transaction: {cause}"))?;
    Ok(TxEnv {
        tx_type: tx.tx_type().into(),
        caller: tx.recover_signer().map_err(|cause| error!("failed to recover signer: {cause}"))?,
        gas_limit: tx.gas_limit(),
        gas_price: tx.max_fee_per_gas(),
        kind: tx.kind(),
        value: tx.value(),
        data: tx.input().clone(),
        nonce: tx.nonce(),
        chain_id: tx.chain_id(),
        access_list: tx.access_list().cloned().unwrap_or_default(),
        gas_priority_fee: tx.max_priority_fee_per_gas(),
        blob_hashes: tx.blob_versioned_hashes().unwrap_or_default().to_vec(),
        max_fee_per_blob_gas: tx.max_fee_per_blob_gas().unwrap_or_default(),
        authorization_list: tx
            .authorization_list()
            .into_iter()
            .flatten()
            .cloned()
            .map(Either::Left)
            .collect(),
    })
}

/// Runs `tx` free of fees, but with the chain's checks of its nonce and size, and returns its output.
fn execute(cx: &mut Cx<'_>, tx: TxEnv) -> Result<Bytes> {
    let (sender, lenient) = (tx.caller, cx.evm.ctx().cfg.clone());
    let cfg = &mut cx.evm.ctx_mut().cfg;
    (cfg.disable_nonce_check, cfg.tx_gas_limit_cap) = (false, None);
    cfg.limit_contract_initcode_size = Some(MAX_INITCODE_SIZE);
    let outcome =
        cx.evm.run_isolated(cx.cheats, TxEnv { gas_price: 0, gas_priority_fee: None, ..tx }, sender);
    let cfg = &mut cx.evm.ctx_mut().cfg;
    (cfg.disable_nonce_check, cfg.tx_gas_limit_cap) = (lenient.disable_nonce_check, lenient.tx_gas_limit_cap);
    cfg.limit_contract_initcode_size = lenient.limit_contract_initcode_size;

    let receipt = outcome.map_err(|cause| error!("transaction execution failed: {cause}"))?;
    count(cx, &receipt);
    match SuccessOrHalt::<HaltReason>::from(receipt.status) {
        SuccessOrHalt::Success(_) => Ok(receipt.output),
        SuccessOrHalt::Halt(reason) => bail!("transaction halted: {reason:?}"),
        _ => bail!("transaction reverted: {}", receipt.output),
    }
}

/// Runs `tx` as if a block included it after what the test has done so far: it pays fees, and may revert.
fn include(cx: &mut Cx<'_>, tx: TxEnv) -> Result<()> {
    commit(cx, cx.evm.journal().state.clone());
    let start = (EvmState::default(), cx.evm.depth() + 1);
    let (receipt, changes) = cx.evm.run_transaction(cx.cheats, tx, start, Root::Hooked)?;
    count(cx, &receipt);
    commit(cx, changes);

    let journal = &mut cx.evm.ctx_mut().journaled_state;
    for (address, account) in &mut journal.inner.state {
        account.info = journal.database.info(*address)?;
        for (key, slot) in &mut account.storage {
            slot.present_value = journal.database.slot(*address, *key)?;
        }
    }
    Ok(())
}

/// The test pays neither the transaction's gas nor for the copy of the state that it ran on.
fn count(cx: &mut Cx<'_>, receipt: &Receipt) {
    let budget = &mut cx.cheats.record.budget;
    budget.forgive(receipt.gas_used);
    budget.handle(bytes_of(cx.evm.journal()));
}

fn commit(cx: &mut Cx<'_>, state: EvmState) {
    let world = cx.world_mut();
    state.into_iter().for_each(|(address, account)| world.commit(address, &account));
}
