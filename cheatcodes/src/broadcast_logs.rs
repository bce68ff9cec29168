//! Reads the logs that `forge script --broadcast` left in the project.

use std::{cmp::Reverse, path::Path};

use alloy_primitives::{Address, B256, U64};
use serde::{Deserialize, de::DeserializeOwned};
use skribe_cheatcodes_spec::Vm::*;
use skribe_config::{Config, read_text};
use walkdir::WalkDir;

use crate::{Result, Table};

const CREATIONS: &[Kind] = &[Kind::Create, Kind::Create2];
const ANY: &[Kind] = &[Kind::Call, Kind::Create, Kind::Create2];

pub(crate) fn register(table: &mut Table) {
    table.external(|cx, call: getBroadcastCall| {
        latest(cx.config(), &call.contractName, call.chainId, &[call.txType.try_into()?])
    });
    table.external(|cx, call: getBroadcasts_0Call| {
        Ok(runs(cx.config(), &call.contractName, call.chainId, &[call.txType.try_into()?])?.concat())
    });
    table.external(|cx, call: getBroadcasts_1Call| {
        Ok(runs(cx.config(), &call.contractName, call.chainId, ANY)?.concat())
    });
    table.external(|cx, call: getDeployment_0Call| {
        Ok(latest(cx.config(), &call.contractName, cx.chain_id(), CREATIONS)?.contractAddress)
    });
    table.external(|cx, call: getDeployment_1Call| {
        Ok(latest(cx.config(), &call.contractName, call.chainId, CREATIONS)?.contractAddress)
    });
    table.external(|cx, call: getDeploymentsCall| {
        let runs = runs(cx.config(), &call.contractName, call.chainId, CREATIONS)?;
        Ok(Vec::from_iter(runs.iter().flatten().map(|creation| creation.contractAddress)))
    });
}

/// What one script sent to one chain.
#[derive(Deserialize)]
struct Run {
    chain: u64,
    timestamp: u64,
    transactions: Vec<Transaction>,
    receipts: Vec<Receipt>,
}

#[derive(Deserialize)]
struct MultichainRun {
    #[serde(default)]
    deployments: Vec<Run>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Transaction {
    hash: Option<B256>,
    transaction_type: Kind,
    contract_name: Option<String>,
    contract_address: Option<Address>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Receipt {
    transaction_hash: B256,
    block_number: Option<U64>,
    /// Receipts from before Byzantium have none, and count as successes.
    status: Option<U64>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Kind {
    Call,
    Create,
    Create2,
}

impl TryFrom<BroadcastTxType> for Kind {
    type Error = crate::Error;

    fn try_from(kind: BroadcastTxType) -> Result<Self> {
        ANY.get(kind as usize).copied().ok_or_else(|| error!("invalid transaction type"))
    }
}

impl Run {
    /// The mined transactions of that contract and those kinds, newest first. `None` if it sent no such thing.
    fn summaries(&self, contract: &str, kinds: &[Kind]) -> Option<Vec<BroadcastTxSummary>> {
        let wanted = |sent: &&Transaction| {
            sent.contract_name.as_deref() == Some(contract) && kinds.contains(&sent.transaction_type)
        };
        let mut transactions = self.transactions.iter().filter(wanted).peekable();
        transactions.peek()?;
        let mut summaries: Vec<_> = transactions.filter_map(|sent| self.summary(sent)).collect();
        summaries.sort_by_key(|summary| Reverse(summary.blockNumber));
        Some(summaries)
    }

    fn summary(&self, sent: &Transaction) -> Option<BroadcastTxSummary> {
        let receipt = self.receipts.iter().find(|receipt| Some(receipt.transaction_hash) == sent.hash)?;
        Some(BroadcastTxSummary {
            txHash: receipt.transaction_hash,
            txType: match sent.transaction_type {
                Kind::Call => BroadcastTxType::Call,
                Kind::Create => BroadcastTxType::Create,
                Kind::Create2 => BroadcastTxType::Create2,
            },
            contractAddress: sent.contract_address.unwrap_or_default(),
            blockNumber: receipt.block_number.unwrap_or_default().to(),
            success: receipt.status != Some(U64::ZERO),
        })
    }
}

fn latest(config: &Config, contract: &str, chain: u64, kinds: &[Kind]) -> Result<BroadcastTxSummary> {
    let run = runs(config, contract, chain, kinds)?
        .into_iter()
        .next()
        .ok_or_else(|| error!("No broadcasts found"))?;
    run.into_iter().next().ok_or_else(|| error!("no deployment found for {contract} on chain {chain}"))
}

/// The matching transactions of each run that has any, newest run first.
fn runs(config: &Config, contract: &str, chain: u64, kinds: &[Kind]) -> Result<Vec<Vec<BroadcastTxSummary>>> {
    let mut runs = read_runs(&config.root.join(&config.paths.broadcast))?;
    runs.sort_by_key(|run| Reverse(run.timestamp));
    Ok(runs
        .iter()
        .filter(|run| run.chain == chain)
        .filter_map(|run| run.summaries(contract, kinds))
        .collect())
}

fn read_runs(directory: &Path) -> Result<Vec<Run>> {
    ensure!(directory.is_dir(), "broadcast dir does not exist or is not a directory");
    // What is named `-latest` is a copy of a run that is also there under its timestamp.
    let is_original = |entry: &walkdir::DirEntry| !entry.file_name().to_string_lossy().contains("-latest");
    let mut runs = Vec::new();
    for entry in
        WalkDir::new(directory).min_depth(1).sort_by_file_name().into_iter().filter_entry(is_original)
    {
        let entry = entry?;
        let path = entry.path();
        if !entry.file_type().is_file() || path.extension().is_none_or(|extension| extension != "json") {
            continue;
        }
        if path.starts_with(directory.join("multi")) {
            runs.extend(read_json::<MultichainRun>(path)?.deployments);
        } else {
            runs.push(read_json(path)?);
        }
    }
    Ok(runs)
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let text = read_text(path).map_err(|cause| error!("failed to read from {path:?}: {cause}"))?;
    serde_json::from_str(&text).map_err(|cause| error!("failed to parse json file: {path:?}: {cause}"))
}
