//! Saving the whole state and going back to it.

use crate::{Cx, Result, Table, budget, cheats::failure_is_pending, fork, running::load_running};
use alloy_primitives::{U256, map::U256Map};
use skribe_cheatcodes_spec::Vm::*;
use skribe_evm::{Env, Journal, World};
use std::sync::Arc;

pub(crate) fn register(table: &mut Table) {
    table.add(|cx, _: snapshotStateCall| Ok(take(cx)));
    table.add(|cx, c: revertToStateCall| restore(cx, c.snapshotId));
    table.add(|cx, c: revertToStateAndDeleteCall| Ok(restore(cx, c.snapshotId)? && delete(cx, c.snapshotId)));
    table.add(|cx, c: deleteStateSnapshotCall| Ok(delete(cx, c.snapshotId)));
    table.add(|cx, _: deleteStateSnapshotsCall| delete_all(cx));

    table.add(|cx, c: snapshotCall| Ok(take(cx.deprecated(&c, "snapshotState"))));
    table.add(|cx, c: revertToCall| restore(cx.deprecated(&c, "revertToState"), c.snapshotId));
    table.add(|cx, c: revertToAndDeleteCall| {
        Ok(restore(cx.deprecated(&c, "revertToStateAndDelete"), c.snapshotId)? && delete(cx, c.snapshotId))
    });
    table.add(|cx, c: deleteSnapshotCall| Ok(delete(cx.deprecated(&c, "deleteStateSnapshot"), c.snapshotId)));
    table.add(|cx, c: deleteSnapshotsCall| delete_all(cx.deprecated(&c, "deleteStateSnapshots")));
}

#[derive(Clone, Debug, Default)]
pub(crate) struct StateSnapshots {
    saved: U256Map<Arc<Snapshot>>,
    next_id: U256,
    /// A snapshot was restored over a failed assertion, which must still fail the test.
    pub hid_a_failure: bool,
}

#[derive(Debug)]
struct Snapshot {
    world: World,
    fork: Option<fork::ActiveFork>,
    journal: Journal,
    env: Env,
    bytes: usize,
}

fn take(cx: &mut Cx<'_>) -> U256 {
    let snapshot = Snapshot {
        fork: cx.forks().snapshot(),
        world: cx.evm.world().clone(),
        journal: cx.evm.journal().clone(),
        env: cx.evm.env(),
        bytes: size_of::<Snapshot>() + budget::bytes_of(cx.evm.journal()),
    };
    cx.budget().handle(snapshot.bytes);
    cx.budget().keep(snapshot.bytes);
    let snapshots = &mut cx.state_mut().snapshots;
    let id = snapshots.next_id;
    snapshots.next_id += U256::ONE;
    snapshots.saved.insert(id, Arc::new(snapshot));
    id
}

fn restore(cx: &mut Cx<'_>, id: U256) -> Result<bool> {
    let Some(snapshot) = cx.state().snapshots.saved.get(&id).cloned() else { return Ok(false) };
    let mut journal = snapshot.journal.clone();
    // The test contract is in every journal, but a contract that it has called may be younger than this one.
    if cx.evm.depth() > 1 {
        load_running(cx.evm.journal(), &mut journal, &snapshot.world, |_, _| true)?;
    }
    cx.budget().handle(snapshot.bytes);
    if failure_is_pending(cx.evm.journal()) {
        cx.state_mut().snapshots.hid_a_failure = true;
    }
    fork::restore_world(cx, &snapshot.world, snapshot.fork.as_ref());
    cx.evm.set_env(&Env { gas_price: cx.evm.ctx().tx.gas_price, ..snapshot.env.clone() });
    cx.evm.replace_journal(journal);
    Ok(true)
}

fn delete(cx: &mut Cx<'_>, id: U256) -> bool {
    let deleted = cx.state_mut().snapshots.saved.remove(&id);
    deleted.map(|snapshot| cx.budget().release(snapshot.bytes)).is_some()
}

fn delete_all(cx: &mut Cx<'_>) -> Result<()> {
    let deleted = std::mem::take(&mut cx.state_mut().snapshots.saved);
    cx.budget().release(deleted.values().map(|snapshot| snapshot.bytes).sum());
    Ok(())
}
