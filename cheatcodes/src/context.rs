//! What a cheatcode's handler can reach.

use crate::{
    Cheats, Error, Result,
    budget::{Budget, RECORD_BYTES},
    state::{Active, Stored},
};
use alloy_primitives::{Address, Bytes, U256};
use alloy_sol_types::SolCall;
use rand_chacha::ChaCha20Rng;
use revm::{context::JournalTr, state::Account};
use skribe_build::{Build, ContractId};
use skribe_config::Config;
use skribe_evm::{Evm, World};

pub(crate) struct Cx<'a> {
    pub cheats: &'a mut Cheats,
    pub evm: &'a mut Evm,
    /// The contract that called the cheatcode.
    pub caller: Address,
    /// The gas that it sent along.
    pub gas_limit: u64,
}

impl Cx<'_> {
    pub(crate) fn config(&self) -> &Config {
        &self.cheats.suite.config
    }

    pub(crate) fn build(&self) -> &Build {
        &self.cheats.suite.build
    }

    /// The test contract that is running.
    pub(crate) fn suite(&self) -> &ContractId {
        self.cheats.suite.contract().id()
    }

    pub(crate) fn active(&mut self) -> &mut Active {
        &mut self.cheats.state.active
    }

    pub(crate) fn state(&self) -> &Stored {
        &self.cheats.state.stored
    }

    pub(crate) fn state_mut(&mut self) -> &mut Stored {
        self.cheats.state.stored_mut()
    }

    pub(crate) fn budget(&mut self) -> &mut Budget {
        &mut self.cheats.record.budget
    }

    /// Counts work before it is done, and fails if there is no budget for it.
    pub(crate) fn afford(&mut self, work: u64) -> Result<()> {
        self.budget().work(work);
        self.cheats.check_budget()
    }

    pub(crate) fn rng(&mut self) -> &mut ChaCha20Rng {
        self.cheats.rng()
    }

    pub(crate) fn label(&mut self, address: Address, name: impl Into<String>) {
        self.cheats.record.labels.push((address, name.into()));
    }

    /// Notes the use of a cheatcode that has a newer name, for a warning after the run.
    pub(crate) fn deprecated<C: SolCall>(&mut self, _: &C, replacement: &'static str) -> &mut Self {
        self.state_mut().deprecated.insert(C::SIGNATURE, replacement);
        self
    }

    /// Acts outside the EVM, unless the transaction is being run again: see [`crate::Tape`].
    pub(crate) fn once(&mut self, act: impl FnOnce(&mut Self) -> Result<Bytes>) -> Result<Bytes> {
        // It may read `out/`, and must not act in a run that a compile error ends or that is repeated.
        self.build().whole();
        let result = self.cheats.record.tape.replay().unwrap_or_else(|| act(self));
        self.cheats.record.tape.record(&result);
        self.budget().keep(RECORD_BYTES + result.as_ref().map_or_else(Error::len, |bytes| bytes.len()));
        self.cheats.suite.probes.as_ref().inspect(|probes| probes.go_outside());
        result
    }

    pub(crate) fn chain_id(&self) -> u64 {
        self.evm.ctx().cfg.chain_id
    }

    /// The committed state. Changes made through this are undone if the transaction is not kept.
    pub(crate) fn world_mut(&mut self) -> &mut World {
        self.cheats.record.world_before.get_or_insert_with(|| self.evm.world().clone());
        self.evm.world_mut()
    }

    /// Loads an account, which warms it.
    pub(crate) fn account(&mut self, address: Address) -> Result<&Account> {
        Ok(self.evm.ctx_mut().journaled_state.load_account_with_code(address)?.data)
    }

    pub(crate) fn account_mut(&mut self, address: Address) -> Result<&mut Account> {
        account_mut(self.evm, address)
    }

    /// Reads a storage slot, which warms it and its account.
    pub(crate) fn load(&mut self, address: Address, slot: U256) -> Result<U256> {
        self.account(address)?;
        Ok(self.evm.ctx_mut().journaled_state.sload(address, slot)?.data)
    }

    pub(crate) fn store(&mut self, address: Address, slot: U256, value: U256) -> Result<()> {
        self.account_mut(address)?;
        self.evm.ctx_mut().journaled_state.sstore(address, slot, value)?;
        Ok(())
    }
}

/// Loads and touches an account, for changes that the journal does not see and a revert does not undo.
pub(crate) fn account_mut(evm: &mut Evm, address: Address) -> Result<&mut Account> {
    let journal = &mut evm.ctx_mut().journaled_state;
    journal.load_account_with_code(address)?;
    journal.touch_account(address);
    Ok(journal.inner.state.entry(address).or_default())
}
