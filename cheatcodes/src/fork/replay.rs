//! Running a chain's own transactions on a fork.

use super::{Chain, RULES_ON_ENTRY, open, switch};
use crate::{Cheats, Cx, Result, State};
use alloy_primitives::{B256, map::AddressSet};
use revm::state::EvmState;
use skribe_evm::{Env, Evm, Root, World, remote::MinedTransaction};
use std::{mem, slice, sync::Arc};

/// Runs `transactions` unseen by the test's expectations and by the trace.
pub(super) fn catch_up(cx: &mut Cx<'_>, chain: &mut Chain, transactions: &[MinedTransaction]) -> Result<()> {
    let mut bystander = Cheats::new(cx.cheats.suite.clone(), State::default());
    let (tracer, spec) = (cx.evm.tracer.take(), cx.evm.env().spec);
    cx.evm.set_spec(RULES_ON_ENTRY);
    let outcome = run(cx.evm, &mut bystander, chain, transactions);
    cx.evm.set_spec(spec);
    cx.evm.tracer = tracer;
    outcome
}

/// Runs a transaction in its own block, on what the fork has committed.
pub(super) fn transact(cx: &mut Cx<'_>, id: usize, hash: B256) -> Result<()> {
    let mut chain = switch::current(cx, id);
    let transaction = open::transaction(&chain.node, hash)?;
    let header = match transaction.block() {
        Some(number) => open::header(&chain.node, number)?,
        None => open::latest_header(cx, &chain.node)?,
    };
    chain.block = header.for_transactions(chain.id);
    run(cx.evm, cx.cheats, &mut chain, slice::from_ref(&transaction))?;

    let persistent = &cx.forks().clone().persistent;
    if cx.forks().active == Some(id) {
        reload(&mut cx.evm.journal_mut().state, &chain.world, persistent)?;
        *cx.world_mut() = chain.world;
    } else {
        let fork = cx.forks_mut().edit(id);
        reload(&mut Arc::make_mut(&mut fork.journal).state, &chain.world, persistent)?;
        fork.chain.world = chain.world;
    }
    Ok(())
}

/// Lends the machine to `chain`, which keeps what the transactions did.
fn run(
    evm: &mut Evm,
    cheats: &mut Cheats,
    chain: &mut Chain,
    transactions: &[MinedTransaction],
) -> Result<()> {
    let env = evm.env();
    evm.set_env(&Env { block: chain.block.clone(), chain_id: chain.id, ..env });
    mem::swap(evm.world_mut(), &mut chain.world);
    let outcome = transactions.iter().try_for_each(|transaction| {
        let tx = transaction.to_env(chain.id).map_err(crate::Error::Message)?;
        let (_, changes) = evm
            .run_transaction(cheats, tx, (EvmState::default(), evm.depth() + 1), Root::Hooked)
            .map_err(|cause| error!("backend: failed committing transaction; {cause}"))?;
        changes.into_iter().for_each(|(address, account)| evm.world_mut().commit(address, &account));
        Ok(())
    });
    mem::swap(evm.world_mut(), &mut chain.world);
    evm.set_env(&env);
    chain.world.share();
    outcome
}

/// Gives the loaded accounts the values that `world` now has, unless they are persistent.
pub(super) fn reload(loaded: &mut EvmState, world: &World, persistent: &AddressSet) -> Result<()> {
    for (address, account) in loaded.iter_mut().filter(|(address, _)| !persistent.contains(*address)) {
        account.info = world.info(*address)?;
        for (key, slot) in &mut account.storage {
            slot.present_value = world.slot(*address, *key)?;
        }
    }
    Ok(())
}
