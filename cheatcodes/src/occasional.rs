//! The families that few tests use. They share one box, so that other tests pay one check for all.

use crate::{
    Cheats, Cx, Error, Result,
    arbitrary::{self, ArbitraryStorage},
    broadcast::Broadcasts,
    budget::Budget,
    hard_fork_of,
    mapping::{self, Mappings},
    safe_memory::SafeMemory,
    state_diff::{self, AccessLog},
    transaction,
};
use alloy_eips::eip2930::AccessList;
use alloy_primitives::Address;
use revm::interpreter::{CallInputs, CreateInputs, CreateOutcome, Interpreter, InterpreterResult};
use skribe_config::EvmVersion;
use skribe_evm::{Context, Evm, OpcodeSet};

#[derive(Clone, Debug, Default)]
pub(crate) struct Occasional {
    pub access_list: Option<AccessList>,
    pub access_log: Option<AccessLog>,
    pub arbitrary_storage: ArbitraryStorage,
    pub broadcasts: Broadcasts,
    pub hard_fork: Option<EvmVersion>,
    pub intercepts_init_code: bool,
    pub mappings: Option<Mappings>,
    pub safe_memory: SafeMemory,
}

impl Cx<'_> {
    pub(crate) fn occasional(&self) -> Option<&Occasional> {
        self.cheats.state.active.occasional.as_deref()
    }

    pub(crate) fn occasional_mut(&mut self) -> &mut Occasional {
        self.active().occasional.get_or_insert_default()
    }
}

impl Occasional {
    /// Whether dropping this would change nothing, as after a `setUp` that ran a deployment script.
    pub(crate) fn is_idle(&self) -> bool {
        self.watched() == OpcodeSet::NONE
            && self.access_list.is_none()
            && self.broadcasts.is_idle()
            && self.hard_fork.is_none()
            && !self.intercepts_init_code
    }

    /// Comes first for every frame, those of cheatcodes included.
    #[cold]
    pub(crate) fn switch_hard_fork(&self, evm: &mut Evm) {
        if let Some(version) = self.hard_fork {
            evm.set_spec(hard_fork_of(version));
        }
    }

    /// Comes before pranks. An `Err` stands in for the create.
    #[cold]
    pub(crate) fn announce_create(&mut self, evm: &mut Evm, create: &CreateInputs) -> Result<()> {
        self.switch_hard_fork(evm);
        if std::mem::take(&mut self.intercepts_init_code) {
            return Err(Error::Data(create.init_code().clone()));
        }
        Ok(())
    }

    /// Comes after pranks, for a call that no mock has answered.
    #[cold]
    pub(crate) fn start_call(
        &mut self,
        evm: &mut Evm,
        call: &mut CallInputs,
        budget: &mut Budget,
    ) -> Result<()> {
        transaction::attach(self.access_list.as_ref(), evm);
        self.broadcasts.apply_to_call(evm, call)?;
        self.access_log.as_mut().map_or(Ok(()), |log| log.start_call(evm.ctx_mut(), call, budget))
    }

    /// Comes after pranks.
    #[cold]
    pub(crate) fn start_create(
        &mut self,
        evm: &mut Evm,
        create: &mut CreateInputs,
        budget: &mut Budget,
    ) -> Result<()> {
        transaction::attach(self.access_list.as_ref(), evm);
        self.broadcasts.apply_to_create(evm, create)?;
        if let Some(log) = &mut self.access_log {
            log.start_create(evm.ctx(), create, budget);
        }
        Ok(())
    }

    /// As under Forge, the access log never learns the end of a frame that an expectation `settled`.
    #[cold]
    pub(crate) fn end_call(
        &mut self,
        evm: &mut Evm,
        target: Address,
        result: &InterpreterResult,
        settled: bool,
    ) {
        self.broadcasts.end_frame(evm);
        if let Some(log) = self.access_log.as_mut().filter(|_| !settled) {
            log.end_call(evm, target, result);
        }
    }

    #[cold]
    pub(crate) fn end_create(&mut self, evm: &mut Evm, outcome: &CreateOutcome, settled: bool) {
        self.broadcasts.end_frame(evm);
        if let Some(log) = self.access_log.as_mut().filter(|_| !settled) {
            log.end_create(evm, outcome);
        }
    }

    #[cold]
    pub(crate) fn watched(&self) -> OpcodeSet {
        self.arbitrary_storage.watched()
            | self.safe_memory.watched()
            | state_diff::WATCHED.when(self.access_log.is_some())
            | mapping::WATCHED.when(self.mappings.is_some())
    }
}

#[cold]
pub(crate) fn before_opcode(cheats: &mut Cheats, ctx: &mut Context, interpreter: &Interpreter) -> Result<()> {
    arbitrary::before_opcode(cheats, ctx, interpreter);
    let Some(state) = &mut cheats.state.active.occasional else { return Ok(()) };
    if let Some(log) = &mut state.access_log {
        log.before_opcode(ctx, interpreter, &mut cheats.record.budget);
    }
    if let Some(mappings) = &mut state.mappings {
        mappings.before_opcode(interpreter, &mut cheats.record.budget);
    }
    state.safe_memory.before_opcode(ctx.journaled_state.depth, interpreter)
}
