//! The block and transaction that a test runs in.

use crate::{Cx, Result, Table};
use alloy_primitives::{B256, U256};
use revm::{context::TransactionType, primitives::hardfork::SpecId};
use skribe_cheatcodes_spec::Vm::*;
use skribe_evm::{Context, MAX_EXCESS_BLOB_GAS};

pub(crate) fn register(table: &mut Table) {
    table.add(|cx, c: warpCall| set(cx, |ctx| ctx.block.timestamp = c.newTimestamp));
    table.add(|cx, c: rollCall| set(cx, |ctx| ctx.block.number = c.newHeight));
    table.add(|cx, c: coinbaseCall| set(cx, |ctx| ctx.block.beneficiary = c.newCoinbase));
    table.add(|cx, c: chainIdCall| {
        let id = narrow(c.newChainId, "chain ID")?;
        set(cx, |ctx| ctx.cfg.chain_id = id)
    });
    table.add(|cx, c: feeCall| {
        let fee = narrow(c.newBasefee, "base fee")?;
        set(cx, |ctx| ctx.block.basefee = fee)
    });
    table.add(|cx, c: txGasPriceCall| {
        let price = narrow(c.newGasPrice, "gas price")?;
        set(cx, |ctx| ctx.tx.gas_price = price.into())
    });
    table.add(|cx, c: difficultyCall| {
        ensure!(!is_on(cx, SpecId::MERGE), "{}", wrong_side_of_paris("difficulty", "after", "prevrandao"));
        set(cx, |ctx| ctx.block.difficulty = c.newDifficulty)
    });
    table.add(|cx, c: prevrandao_0Call| set_prevrandao(cx, c.newPrevrandao));
    table.add(|cx, c: prevrandao_1Call| set_prevrandao(cx, c.newPrevrandao.into()));
    table.add(|cx, c: setBlockhashCall| {
        let number = narrow(c.blockNumber, "blockNumber")?;
        ensure!(
            c.blockNumber <= cx.evm.ctx().block.number,
            "block number must be less than or equal to the current block number"
        );
        cx.world_mut().set_block_hash(number, c.blockHash);
        Ok(())
    });
    table.add(|cx, _: getBlockTimestampCall| Ok(cx.evm.ctx().block.timestamp));
    table.add(|cx, _: getBlockNumberCall| Ok(cx.evm.ctx().block.number));
    table.add(|cx, _: getChainIdCall| Ok(U256::from(cx.chain_id())));
    register_blobs(table);
}

fn register_blobs(table: &mut Table) {
    table.add(|cx, c: blobhashesCall| {
        ensure_blobs(cx, "blobhashes")?;
        set(cx, |ctx| (ctx.tx.blob_hashes, ctx.tx.tx_type) = (c.hashes, TransactionType::Eip4844 as u8))
    });
    table.add(|cx, _: getBlobhashesCall| {
        ensure_blobs(cx, "getBlobhashes")?;
        Ok(cx.evm.ctx().tx.blob_hashes.clone())
    });
    // Despite their names, these two set and get the excess blob gas, from which the fee follows.
    table.add(|cx, c: blobBaseFeeCall| {
        ensure_blobs(cx, "blobBaseFee")?;
        let excess = c.newBlobBaseFee.saturating_to();
        ensure!(excess <= MAX_EXCESS_BLOB_GAS, "the excess blob gas must be at most {MAX_EXCESS_BLOB_GAS}");
        set(cx, |ctx| {
            ctx.block.set_blob_excess_gas_and_price(excess, ctx.cfg.blob_base_fee_update_fraction())
        })
    });
    table.add(|cx, _: getBlobBaseFeeCall| {
        Ok(U256::from(cx.evm.ctx().block.blob_excess_gas_and_price.map_or(0, |blobs| blobs.excess_blob_gas)))
    });
}

fn set(cx: &mut Cx<'_>, change: impl FnOnce(&mut Context)) -> Result<()> {
    change(cx.evm.ctx_mut());
    Ok(())
}

fn narrow(value: U256, what: &str) -> Result<u64> {
    value.try_into().map_err(|_| error!("{what} must be less than 2^64"))
}

fn is_on(cx: &Cx<'_>, fork: SpecId) -> bool {
    cx.evm.ctx().cfg.spec.is_enabled_in(fork)
}

fn set_prevrandao(cx: &mut Cx<'_>, value: B256) -> Result<()> {
    ensure!(is_on(cx, SpecId::MERGE), "{}", wrong_side_of_paris("prevrandao", "before", "difficulty"));
    set(cx, |ctx| ctx.block.prevrandao = Some(value))
}

fn wrong_side_of_paris(cheatcode: &str, side: &str, instead: &str) -> String {
    format!(
        "`{cheatcode}` is not supported {side} the Paris hard fork, use `{instead}` instead; \
         see EIP-4399: https://eips.ethereum.org/EIPS/eip-4399"
    )
}

pub(crate) fn ensure_blobs(cx: &Cx<'_>, cheatcode: &str) -> Result<()> {
    ensure!(
        is_on(cx, SpecId::CANCUN),
        "`{cheatcode}` is not supported before the Cancun hard fork; \
         see EIP-4844: https://eips.ethereum.org/EIPS/eip-4844"
    );
    Ok(())
}
