//! Finding a point in a chain's history, and the state there.

use super::Chain;
use crate::{Cx, Result};
use alloy_primitives::{B256, U256};
use skribe_config::Config;
use skribe_evm::{
    World,
    remote::{Header, MinedTransaction, Node, Nodes},
};
use std::{path::PathBuf, sync::Arc};

/// Names a folder for the state of pinned blocks, instead of the one in the user's cache.
const CACHE_VARIABLE: &str = "SKRIBE_FORK_CACHE";

#[derive(Clone, Copy)]
pub(super) enum Position {
    Latest,
    Block(u64),
    /// Just before the transaction with this hash.
    Before(B256),
}

impl From<U256> for Position {
    fn from(number: U256) -> Self {
        Self::Block(number.saturating_to())
    }
}

/// The chain at the last end of a block, and the transactions from there to `position`.
pub(super) fn at(
    cx: &mut Cx<'_>,
    node: &Arc<Node>,
    position: Position,
) -> Result<(Chain, Vec<MinedTransaction>)> {
    let (config, nodes) = (cx.cheats.suite.config.clone(), cx.forks().nodes.clone());
    let opener = Opener { config: &config, nodes: &nodes, node };
    let hash = match position {
        Position::Latest => return Ok((opener.unpinned(&latest_header(cx, node)?)?, Vec::new())),
        Position::Block(number) => return Ok((opener.pinned(number)?, Vec::new())),
        Position::Before(hash) => hash,
    };
    let Some(number) = transaction(node, hash)?.block() else { return at(cx, node, Position::Latest) };
    let mut chain = opener.pinned(number.saturating_sub(1))?;
    chain.block = header(node, number)?.for_transactions(chain.id);
    let earlier = node.transactions_of(number)?.into_iter().take_while(|tx| tx.hash != hash);
    Ok((chain, earlier.filter(|tx| !tx.is_system()).collect()))
}

pub(super) fn transaction(node: &Node, hash: B256) -> Result<MinedTransaction> {
    node.transaction(hash)?
        .ok_or_else(|| error!("failed to get transaction {hash}: could not get transaction {hash}"))
}

pub(super) fn header(node: &Node, number: u64) -> Result<Header> {
    match node.header(number)? {
        Some(header) => Ok(header),
        None => bail!(
            "failed to get block number: {number}; latest block number: {}",
            node.latest_header()?.number()
        ),
    }
}

/// A second run of the transaction gets the block that the first one got.
pub(super) fn latest_header(cx: &mut Cx<'_>, node: &Node) -> Result<Header> {
    let answer = cx.once(|_| Ok(serde_json::to_vec(&node.latest_header()?)?.into()))?;
    Ok(serde_json::from_slice(&answer)?)
}

pub(super) struct Opener<'a> {
    pub config: &'a Config,
    pub nodes: &'a Nodes,
    pub node: &'a Arc<Node>,
}

impl Opener<'_> {
    /// The chain at a block that the next run will ask for again.
    pub(super) fn pinned(&self, number: u64) -> Result<Chain> {
        let header = header(self.node, number)?;
        if let Some(folder) = self.cache_folder(self.node.chain_id()?) {
            self.nodes.state(self.node, &header).keep_in(&folder);
        }
        self.unpinned(&header)
    }

    pub(super) fn unpinned(&self, header: &Header) -> Result<Chain> {
        let id = self.config.evm.chain_id.map_or_else(|| self.node.chain_id(), Ok)?;
        let world = World::on(self.nodes.state(self.node, header));
        Ok(Chain { node: self.node.clone(), id, block: header.for_tests(id), world })
    }

    fn cache_folder(&self, chain_id: u64) -> Option<PathBuf> {
        let rpc = &self.config.rpc;
        let allowed = &rpc.rpc_storage_caching;
        if rpc.no_storage_caching
            || !allowed.chains.contains(chain_id)
            || !allowed.endpoints.contains(self.node.url())
        {
            return None;
        }
        let chosen = std::env::var_os(CACHE_VARIABLE).filter(|path| !path.is_empty()).map(PathBuf::from);
        let root = chosen.or_else(|| Some(dirs::cache_dir()?.join("skribe").join("forks")))?;
        Some(root.join(chain_id.to_string()))
    }
}
