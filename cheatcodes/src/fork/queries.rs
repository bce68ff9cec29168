//! A test's own questions to a node.

use super::endpoint;
use crate::{Cx, Result, Table, documents};
use alloy_dyn_abi::DynSolValue;
use alloy_primitives::{Bytes, U64, U256};
use alloy_rpc_types_eth::Log;
use serde_json::json;
use skribe_cheatcodes_spec::Vm::*;
use skribe_evm::remote::Node;
use std::sync::Arc;

const MAX_TOPICS: usize = 4;

pub(super) fn register(table: &mut Table) {
    table.external(|cx, c: rpc_0Call| request(active_node(cx)?, &c.method, &c.params));
    table.external(|cx, c: rpc_1Call| request(&*endpoint::connect(cx, &c.urlOrAlias)?, &c.method, &c.params));
    table.external(|cx, c: eth_getLogsCall| logs(cx, &c));
    table.external(|cx, c: getRawBlockHeaderCall| raw_header(cx, c.blockNumber));
}

fn active_node<'a>(cx: &'a Cx<'_>) -> Result<&'a Arc<Node>> {
    cx.forks().active_node().ok_or_else(|| error!("no active fork URL found"))
}

/// A result that is hexadecimal text comes as its bytes, and any other ABI-encoded.
fn request(node: &Node, method: &str, params: &str) -> Result<Bytes> {
    let result = node.request(method, serde_json::from_str(params)?);
    let result = result.map_err(|cause| error!("{method:?}: {cause}"))?;
    let value = documents::infer_plain(&result);
    Ok(match value.map_err(|cause| error!("failed to parse result: {}", cause.into_message()))? {
        DynSolValue::Bytes(bytes) => bytes.into(),
        DynSolValue::FixedBytes(word, size) => Bytes::copy_from_slice(&word[..size]),
        DynSolValue::Address(address) => address.to_vec().into(),
        other => other.abi_encode().into(),
    })
}

fn logs(cx: &Cx<'_>, call: &eth_getLogsCall) -> Result<Vec<EthGetLogs>> {
    let [Ok(from), Ok(to)] = [call.fromBlock, call.toBlock].map(|block| u64::try_from(block).map(U64::from))
    else {
        bail!("blocks in block range must be less than 2^64")
    };
    ensure!(call.topics.len() <= MAX_TOPICS, "topics array must contain at most {MAX_TOPICS} elements");
    let filter = json!({ "fromBlock": from, "toBlock": to, "address": call.target, "topics": call.topics });
    let event = |log: Log| EthGetLogs {
        emitter: log.address(),
        topics: log.topics().to_vec(),
        data: log.inner.data.data,
        blockHash: log.block_hash.unwrap_or_default(),
        blockNumber: log.block_number.unwrap_or_default(),
        transactionHash: log.transaction_hash.unwrap_or_default(),
        transactionIndex: log.transaction_index.unwrap_or_default(),
        logIndex: U256::from(log.log_index.unwrap_or_default()),
        removed: log.removed,
    };
    Ok(active_node(cx)?.logs(filter)?.into_iter().map(event).collect())
}

fn raw_header(cx: &Cx<'_>, number: U256) -> Result<Vec<u8>> {
    let node = cx.forks().active_node().ok_or_else(|| error!("no active fork"))?;
    let number = number.try_into().map_err(|_| error!("block number must be less than 2^64"))?;
    let header: Option<alloy_consensus::Header> = node.header(number)?;
    header.map(alloy_rlp::encode).ok_or_else(|| error!("block {number} not found"))
}
