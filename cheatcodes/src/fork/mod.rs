//! Tests on the state of other chains.
//!
//! Each fork has a world, a journal and a block of its own. Those of the active fork are in the
//! machine; the others wait in [`Forks`].

mod access;
mod diagnosis;
mod endpoint;
mod open;
mod origin;
mod queries;
mod replay;
mod switch;

pub(crate) use access::{check_access, grant_on_create};
pub(crate) use diagnosis::{Missing, diagnose};
pub use origin::Origin;
pub(crate) use switch::{ActiveFork, restore_world};

use crate::{Cx, Result, Table};
use alloy_primitives::{Address, U256, map::AddressSet};
use open::Position;
use revm::{context::BlockEnv, primitives::hardfork::SpecId};
use skribe_cheatcodes_spec::Vm::*;
use skribe_evm::{
    Journal, World,
    remote::{Node, Nodes},
};
use std::sync::Arc;

/// Under Forge, entering a fork puts these rules in force until the transaction ends, whatever
/// `evm_version` says. Tests built for an old version rely on that to call today's contracts.
const RULES_ON_ENTRY: SpecId = SpecId::OSAKA;

pub(crate) fn register(table: &mut Table) {
    table.add(|cx, c: createFork_0Call| create(cx, &c.urlOrAlias, Position::Latest));
    table.add(|cx, c: createFork_1Call| create(cx, &c.urlOrAlias, c.blockNumber.into()));
    table.add(|cx, c: createFork_2Call| create(cx, &c.urlOrAlias, Position::Before(c.txHash)));
    table.add(|cx, c: createSelectFork_0Call| create_select(cx, &c.urlOrAlias, Position::Latest));
    table.add(|cx, c: createSelectFork_1Call| create_select(cx, &c.urlOrAlias, c.blockNumber.into()));
    table.add(|cx, c: createSelectFork_2Call| create_select(cx, &c.urlOrAlias, Position::Before(c.txHash)));
    table.add(|cx, c: selectForkCall| select(cx, c.forkId));
    table.add(|cx, _: activeForkCall| cx.forks().active_id().ok_or_else(|| error!("no active fork")));

    table.add(|cx, c: rollFork_0Call| roll(cx, None, c.blockNumber.into()));
    table.add(|cx, c: rollFork_1Call| roll(cx, None, Position::Before(c.txHash)));
    table.add(|cx, c: rollFork_2Call| roll(cx, Some(c.forkId), c.blockNumber.into()));
    table.add(|cx, c: rollFork_3Call| roll(cx, Some(c.forkId), Position::Before(c.txHash)));
    table.add(|cx, c: transact_0Call| replay::transact(cx, cx.forks().find(None)?, c.txHash));
    table.add(|cx, c: transact_1Call| replay::transact(cx, cx.forks().find(Some(c.forkId))?, c.txHash));

    table.add(|cx, c: makePersistent_0Call| persist(cx, &[c.account]));
    table.add(|cx, c: makePersistent_1Call| persist(cx, &[c.account0, c.account1]));
    table.add(|cx, c: makePersistent_2Call| persist(cx, &[c.account0, c.account1, c.account2]));
    table.add(|cx, c: makePersistent_3Call| persist(cx, &c.accounts));
    table.add(|cx, c: revokePersistent_0Call| revoke(cx, &[c.account]));
    table.add(|cx, c: revokePersistent_1Call| revoke(cx, &c.accounts));
    table.add(|cx, c: isPersistentCall| Ok(cx.forks().persistent.contains(&c.account)));

    access::register(table);
    endpoint::register(table);
    queries::register(table);
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Forks {
    nodes: Arc<Nodes>,
    /// A fork's id is its position.
    all: Vec<Arc<Fork>>,
    active: Option<usize>,
    /// What was loaded when the first fork was selected. Every fork's journal starts as a copy.
    first_journal: Arc<Journal>,
    /// The accounts that come along from fork to fork.
    persistent: AddressSet,
    /// The accounts that may call cheatcodes on a fork.
    trusted: AddressSet,
}

#[derive(Clone, Debug)]
struct Fork {
    chain: Chain,
    /// What its transactions had loaded and changed when it was last left.
    journal: Arc<Journal>,
    entry: Entry,
}

/// A chain at one point of its history.
#[derive(Clone, Debug)]
struct Chain {
    node: Arc<Node>,
    id: u64,
    block: BlockEnv,
    world: World,
}

/// What remains to be done when a fork is selected.
#[derive(Clone, Debug)]
enum Entry {
    /// It is new, and the sender's balance and nonce are to be read from it.
    ReadSender,
    /// These accounts were loaded before any fork was active, and are to be read from it.
    Read(Vec<Address>),
    Nothing,
}

impl Forks {
    fn active_id(&self) -> Option<U256> {
        self.active.map(U256::from)
    }

    fn active_node(&self) -> Option<&Arc<Node>> {
        Some(&self.all[self.active?].chain.node)
    }

    /// The fork with this id, or else the active one.
    fn find(&self, id: Option<U256>) -> Result<usize> {
        let Some(id) = id else { return self.active.ok_or_else(|| error!("No fork active")) };
        ensure!(id < U256::from(self.all.len()), "Requested fork `{id}` does not exist");
        Ok(id.to())
    }

    fn add(&mut self, mut chain: Chain) -> usize {
        chain.world.fork_id = self.all.len();
        let journal = self.first_journal.clone();
        self.all.push(Arc::new(Fork { chain, journal, entry: Entry::ReadSender }));
        self.all.len() - 1
    }

    fn edit(&mut self, id: usize) -> &mut Fork {
        Arc::make_mut(&mut self.all[id])
    }
}

impl Cx<'_> {
    pub(crate) fn forks(&self) -> &Arc<Forks> {
        &self.state().forks
    }

    fn forks_mut(&mut self) -> &mut Forks {
        self.cheats.state.forks_mut()
    }
}

impl crate::State {
    fn forks_mut(&mut self) -> &mut Forks {
        Arc::make_mut(&mut self.stored_mut().forks)
    }
}

fn create(cx: &mut Cx<'_>, url_or_alias: &str, position: Position) -> Result<U256> {
    persist(cx, &[cx.caller])?;
    let node = endpoint::connect(cx, url_or_alias)?;
    let (mut chain, earlier) = open::at(cx, &node, position)?;
    replay::catch_up(cx, &mut chain, &earlier)?;
    Ok(U256::from(cx.forks_mut().add(chain)))
}

fn create_select(cx: &mut Cx<'_>, url_or_alias: &str, position: Position) -> Result<U256> {
    ensure_no_broadcast(cx)?;
    let id = create(cx, url_or_alias, position)?;
    select(cx, id).map(|()| id)
}

fn select(cx: &mut Cx<'_>, id: U256) -> Result<()> {
    persist(cx, &[cx.caller])?;
    ensure_no_broadcast(cx)?;
    let id = cx.forks().find(Some(id)).map_err(|_| error!("No matching fork found for {id}"))?;
    switch::select(cx, id)
}

fn ensure_no_broadcast(cx: &Cx<'_>) -> Result<()> {
    ensure!(crate::broadcast::current(cx).is_none(), "cannot select forks during a broadcast");
    Ok(())
}

fn roll(cx: &mut Cx<'_>, id: Option<U256>, position: Position) -> Result<()> {
    persist(cx, &[cx.caller])?;
    switch::roll(cx, cx.forks().find(id)?, position)
}

pub(crate) fn persist(cx: &mut Cx<'_>, accounts: &[Address]) -> Result<()> {
    if !accounts.iter().all(|account| cx.forks().persistent.contains(account)) {
        cx.forks_mut().persistent.extend(accounts);
    }
    Ok(())
}

fn revoke(cx: &mut Cx<'_>, accounts: &[Address]) -> Result<()> {
    cx.forks_mut().persistent.retain(|account| !accounts.contains(account));
    Ok(())
}
