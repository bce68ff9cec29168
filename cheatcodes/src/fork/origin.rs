//! The chain that a run's suites are deployed on.

use super::{Chain, Forks, endpoint, open::Opener};
use crate::{Result, State, env::reveal};
use alloy_primitives::Address;
use skribe_config::{Config, Secret};
use skribe_evm::{Env, World, WorldError, remote::Nodes};
use std::sync::Arc;

/// Where suites start: on an empty chain, or on a fork of `eth_rpc_url`.
pub struct Origin {
    nodes: Arc<Nodes>,
    /// With its gas price.
    fork: Option<(Chain, u128)>,
}

impl Origin {
    /// Settles the block once, so that every suite gets the same one.
    pub fn new(config: &Config, nodes: Arc<Nodes>) -> Result<Self, WorldError> {
        let fork = config.rpc.eth_rpc_url.as_ref().map(|url| launch(config, &nodes, url)).transpose();
        Ok(Self { nodes, fork: fork.map_err(|error| WorldError(error.into_message()))? })
    }

    /// Readies `state` and `env` for one suite, and returns its world. The `persistent` accounts
    /// come along from fork to fork, and `senders` may call cheatcodes on one.
    pub fn start(
        &self,
        state: &mut State,
        env: &mut Env,
        senders: [Address; 2],
        persistent: impl IntoIterator<Item = Address>,
    ) -> World {
        let forks = state.forks_mut();
        *forks = Forks {
            nodes: self.nodes.clone(),
            persistent: persistent.into_iter().collect(),
            trusted: senders.into_iter().collect(),
            ..Forks::default()
        };
        let Some((chain, gas_price)) = &self.fork else { return World::default() };
        forks.active = Some(forks.add(chain.clone()));
        *env = Env { block: chain.block.clone(), chain_id: chain.id, gas_price: *gas_price, spec: env.spec };
        chain.world.clone()
    }

    /// Keeps what has been read of pinned blocks for the next run.
    pub fn save(&self) {
        self.nodes.save();
    }
}

fn launch(config: &Config, nodes: &Nodes, url_or_alias: &Secret) -> Result<(Chain, u128)> {
    let node = &nodes.connect(endpoint::resolve(&config.rpc, &reveal(url_or_alias)?)?)?;
    let opener = Opener { config, nodes, node };
    let chain = match config.rpc.fork_block_number {
        Some(number) => opener.pinned(number)?,
        None => opener.unpinned(&node.latest_header()?)?,
    };
    let gas_price = config.evm.gas_price.map_or_else(|| node.gas_price(), |price| Ok(price.into()))?;
    Ok((chain, gas_price))
}
