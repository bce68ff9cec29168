//! Changing the fork, or its block, under the open frames.
//!
//! Whatever can fail comes first, so that a cheatcode that fails has changed nothing.

use super::{
    Chain, Entry, Fork, Forks, RULES_ON_ENTRY,
    open::{self, Position},
    replay,
};
use crate::{Cx, Result, running::load_running};
use alloy_primitives::Address;
use revm::state::Account;
use skribe_evm::{Env, Evm, Journal, World};
use std::sync::Arc;

/// The frames of the test contract and of the cheatcode's caller, both of which are persistent.
const PERSISTENT_FRAMES: usize = 2;

pub(super) fn select(cx: &mut Cx<'_>, id: usize) -> Result<()> {
    if cx.forks().active == Some(id) {
        return Ok(());
    }
    let mut forks = Forks::clone(cx.forks());
    match forks.active {
        Some(active) => leave(forks.edit(active), cx.evm),
        None => share_first_journal(&mut forks, cx.evm.journal()),
    }
    let Fork { mut chain, journal, entry } = Fork::clone(&forks.all[id]);
    let mut journal = Arc::unwrap_or_clone(journal);
    enter(&entry, &mut journal, &chain.world, cx.evm)?;
    for &address in &forks.persistent {
        carry(address, cx.evm, &mut chain.world, &mut journal)?;
    }
    if cx.evm.depth() > PERSISTENT_FRAMES {
        // Each account costs a request, so those that cannot run are left out.
        let may_run = |address, it: &Account| {
            it.is_created() || !it.info.is_empty_code_hash() || cx.evm.is_running(address)
        };
        load_running(cx.evm.journal(), &mut journal, &chain.world, may_run)?;
    }
    forks.edit(id).entry = Entry::Nothing;
    forks.active = Some(id);
    cx.state_mut().forks = Arc::new(forks);
    install(cx, chain, journal);
    Ok(())
}

/// Of what cheatcodes did to the block, a fork keeps the number and the time.
fn leave(fork: &mut Fork, evm: &Evm) {
    let block = &evm.ctx().block;
    (fork.chain.block.number, fork.chain.block.timestamp) = (block.number, block.timestamp);
    fork.chain.world = evm.world().clone();
    fork.journal = Arc::new(evm.journal().clone());
    fork.entry = Entry::Nothing;
}

/// Contracts created so far in this transaction exist on every fork.
fn share_first_journal(forks: &mut Forks, journal: &Journal) {
    let is_local = |address: &Address, account: &Account| {
        account.is_created()
            || forks.persistent.contains(address)
            || journal.warm_addresses.precompiles().contains(address)
    };
    let remote = journal.state.iter().filter(|(address, account)| !is_local(address, account));
    let entry = Entry::Read(remote.map(|(address, _)| *address).collect());
    forks.first_journal = Arc::new(journal.clone());
    for fork in forks.all.iter_mut().map(Arc::make_mut) {
        (fork.journal, fork.entry) = (forks.first_journal.clone(), entry.clone());
    }
}

fn enter(entry: &Entry, journal: &mut Journal, world: &World, evm: &Evm) -> Result<()> {
    let sender = evm.ctx().tx.caller;
    let account = evm.journal().state.get(&sender).cloned().unwrap_or_default();
    let to_read = match entry {
        Entry::ReadSender => {
            journal.state.insert(sender, account.clone());
            &[sender][..]
        }
        Entry::Read(addresses) => addresses,
        Entry::Nothing => &[],
    };
    for address in to_read {
        journal.state.entry(*address).or_default().info = world.info(*address)?;
    }
    // The fork may last have been active in `setUp`, which has another sender.
    journal.state.entry(sender).or_insert_with(|| account.info.into());
    Ok(())
}

/// Copies a persistent account from the machine: what is committed, then what is not yet.
fn carry(address: Address, evm: &Evm, world: &mut World, journal: &mut Journal) -> Result<()> {
    if evm.world().is_fork() {
        let info = evm.world().info(address)?;
        world.set_info(address, info);
    }
    if let Some(stored) = evm.world().account(address) {
        if let Some(loaded) = journal.state.get_mut(&address) {
            loaded.info = stored.info.clone();
            for (key, slot) in &mut loaded.storage {
                slot.present_value = stored.storage.get(key).copied().unwrap_or(slot.present_value);
            }
        }
        world.overlay(address, stored);
    }
    carry_loaded(address, evm.journal(), journal);
    Ok(())
}

fn carry_loaded(address: Address, from: &Journal, to: &mut Journal) {
    let Some(mut account) = from.state.get(&address).cloned() else { return };
    for (key, slot) in to.state.remove(&address).into_iter().flat_map(|older| older.storage) {
        account.storage.entry(key).or_insert(slot);
    }
    to.state.insert(address, account);
}

pub(super) fn roll(cx: &mut Cx<'_>, id: usize, position: Position) -> Result<()> {
    let (forks, before) = (cx.forks().clone(), current(cx, id));
    let is_active = forks.active == Some(id);
    let (mut chain, earlier) = open::at(cx, &before.node, position)?;
    chain.world.fork_id = id;
    for &address in &forks.persistent {
        if let Some(stored) = before.world.account(address) {
            chain.world.overlay(address, stored);
        }
    }
    let mut journal = match is_active {
        true => rolled_journal(&forks, cx.evm, &mut chain.world)?,
        false => Journal::clone(&forks.all[id].journal),
    };
    if !earlier.is_empty() {
        replay::catch_up(cx, &mut chain, &earlier)?;
        replay::reload(&mut journal.state, &chain.world, &forks.persistent)?;
    }
    let fork = cx.forks_mut().edit(id);
    fork.chain = chain.clone();
    if is_active {
        install(cx, chain, journal);
    } else {
        fork.journal = Arc::new(journal);
    }
    Ok(())
}

/// Persistent accounts, the sender and new contracts stay. The other accounts are loaded afresh.
fn rolled_journal(forks: &Forks, evm: &Evm, world: &mut World) -> Result<Journal> {
    let mut journal = Journal::clone(&forks.first_journal);
    for (&address, account) in &evm.journal().state {
        if forks.persistent.contains(&address)
            || address == evm.ctx().tx.caller
            || (account.is_created() && account.is_touched())
        {
            carry_loaded(address, evm.journal(), &mut journal);
        } else if !account.is_created() {
            journal.load_account(world, address)?;
        }
    }
    Ok(journal)
}

/// A fork's chain, with what it has committed so far.
pub(super) fn current(cx: &Cx<'_>, id: usize) -> Chain {
    let mut chain = cx.forks().all[id].chain.clone();
    if cx.forks().active == Some(id) {
        chain.world = cx.evm.world().clone();
    }
    chain
}

fn install(cx: &mut Cx<'_>, chain: Chain, journal: Journal) {
    *cx.world_mut() = chain.world;
    cx.evm.set_env(&Env { block: chain.block, chain_id: chain.id, spec: RULES_ON_ENTRY, ..cx.evm.env() });
    cx.evm.replace_journal(Journal { cfg: cx.evm.journal().cfg.clone(), ..journal });
}

/// The fork that was active when a state snapshot was taken.
#[derive(Debug)]
pub(crate) struct ActiveFork(usize, Arc<Fork>);

impl Forks {
    pub(crate) fn snapshot(&self) -> Option<ActiveFork> {
        self.active.map(|id| ActiveFork(id, self.all[id].clone()))
    }
}

/// Goes back to a snapshot's world, and to its fork. A test that is on a fork never leaves forks.
pub(crate) fn restore_world(cx: &mut Cx<'_>, world: &World, fork: Option<&ActiveFork>) {
    match (fork, cx.forks().active) {
        (Some(ActiveFork(id, fork)), Some(active)) => {
            let left = cx.evm.world().clone();
            let forks = cx.forks_mut();
            forks.edit(active).chain.world = left;
            (forks.all[*id], forks.active) = (fork.clone(), Some(*id));
        }
        (None, Some(_)) => return,
        (_, None) => {}
    }
    *cx.world_mut() = world.clone();
}
