//! Explains a revert that follows a call to a contract which the active fork does not have.

use super::Fork;
use crate::{Cheats, Error};
use alloy_primitives::Address;
use itertools::Itertools;
use revm::interpreter::{InstructionResult, InterpreterResult};
use skribe_evm::{Evm, Journal};

/// The target of the last call, which had no code on this fork.
#[derive(Debug)]
pub(crate) struct Missing {
    contract: Address,
    fork: usize,
}

/// Sees each call that ends on a fork.
pub(crate) fn diagnose(cheats: &mut Cheats, evm: &Evm, target: Address, result: &mut InterpreterResult) {
    let forks = &cheats.state.stored.forks;
    match cheats.record.missing.take() {
        Some(missing) if result.is_revert() => {
            result.output = Error::Message(explain(cheats, &missing)).into_revert_data();
        }
        _ if result.result == InstructionResult::Stop
            && forks.all.len() > 1
            && evm.ctx().tx.kind.to().is_some_and(|test| *test != target)
            && !has_code(evm.journal(), target) =>
        {
            cheats.record.missing = forks.active.map(|fork| Missing { contract: target, fork });
        }
        _ => {}
    }
}

fn explain(cheats: &Cheats, &Missing { contract, fork }: &Missing) -> String {
    let forks = &cheats.state.stored.forks;
    let name = cheats.label_of(contract).map_or_else(|| contract.to_string(), String::clone);
    let others = (0..forks.all.len()).filter(|&id| id != fork && holds(&forks.all[id], contract)).join(", ");
    if !others.is_empty() {
        format!(
            "Contract {name} does not exist on active fork with id `{fork}`\n        \
             But exists on non active forks: `[{others}]`"
        )
    } else if forks.persistent.contains(&contract) {
        format!("Contract {name} does not exist")
    } else {
        format!("Contract {name} does not exist and is not marked as persistent, see `vm.makePersistent()`")
    }
}

fn holds(fork: &Fork, contract: Address) -> bool {
    has_code(&fork.journal, contract)
        || fork.chain.world.info(contract).is_ok_and(|info| !info.is_empty_code_hash())
}

fn has_code(journal: &Journal, address: Address) -> bool {
    journal.state.get(&address).is_some_and(|account| !account.info.is_empty_code_hash())
}
