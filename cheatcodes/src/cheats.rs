//! The cheatcodes as the engine sees them: the order in which the families act on each frame.

use crate::{
    CHEATCODE_ADDRESS, CONSOLE_ADDRESS, Cx, Error, FAILURE_SLOT, Record, Result, State, budget::RECORD_BYTES,
    console, deploy, expect, mock, occasional, prices, table,
};
use alloy_primitives::{Address, Bytes, Log, U256, keccak256};
use alloy_sol_types::{Revert, SolError, SolValue};
use rand_chacha::ChaCha20Rng;
use revm::{
    handler::FrameResult,
    interpreter::{
        CallInputs, CreateInputs, CreateOutcome, Gas, InstructionResult, Interpreter, InterpreterResult,
    },
};
use skribe_build::{Build, Contract};
use skribe_config::Config;
use skribe_evm::{Context, Evm, EvmError, FrameKind, FrameSummary, Hooks, Journal, OpcodeSet, WorldError};
use std::sync::Arc;

/// What a transaction that went past a limit keeps of its logs.
const LOGS_OF_A_RUNAWAY: usize = 100;

/// The test contract that is running, and its project.
#[derive(Clone)]
pub struct Suite {
    /// The settings in force, inline ones included.
    pub config: Arc<Config>,
    pub build: Arc<Build>,
    /// The position of the test contract in [`Build::contracts_at_hand`].
    pub contract: usize,
    /// Those of an instrumented build.
    pub probes: Option<Arc<skribe_evm::Probes>>,
}

impl Suite {
    pub fn contract(&self) -> &Contract {
        &self.build.contracts_at_hand()[self.contract]
    }
}

/// Gives a transaction its cheatcodes and its console.
pub struct Cheats {
    pub suite: Suite,
    pub state: State,
    pub record: Record,
    pub collects_logs: bool,
    /// Whether a bare revert after a call to an address without code says so.
    pub explains_reverts: bool,
    /// While set, it gains the address and code of each contract that is created.
    pub created: Option<Vec<(Address, Bytes)>>,
    /// Where the next contract is created, whatever its creator's nonce.
    pub next_address: Option<Address>,
}

impl Cheats {
    pub fn new(suite: Suite, state: State) -> Self {
        Self {
            suite,
            state,
            record: Record::default(),
            collects_logs: false,
            explains_reverts: false,
            created: None,
            next_address: None,
        }
    }

    /// Starts the record of a new transaction.
    #[inline]
    pub fn begin(&mut self) {
        let mut logs = std::mem::take(&mut self.record.logs);
        logs.clear();
        self.record = Record { logs, ..Record::default() };
        if !self.state.stored.files.is_empty() {
            self.state.stored_mut().files = Default::default();
        }
    }

    /// Whether an assertion has failed without reverting, in the last transaction or before it.
    pub fn has_failed_quietly(&self, evm: &Evm) -> Result<bool, WorldError> {
        Ok(self.state.stored.snapshots.hid_a_failure
            || failure_is_pending(evm.journal())
            || !evm.world().slot(CHEATCODE_ADDRESS, FAILURE_SLOT)?.is_zero())
    }

    pub(crate) fn label_of(&self, account: Address) -> Option<&String> {
        let recent = self.record.labels.iter().rev().find(|(labelled, _)| *labelled == account);
        recent.map(|(_, label)| label).or_else(|| self.state.labels().get(&account))
    }

    pub(crate) fn rng(&mut self) -> &mut ChaCha20Rng {
        self.record.drew_random_values = true;
        self.state.active.random.stream()
    }

    #[inline]
    pub(crate) fn check_budget(&mut self) -> Result<()> {
        self.record.budget.check(&self.suite.config)
    }

    fn run_cheatcode(&mut self, evm: &mut Evm, call: &CallInputs) -> Result<Bytes> {
        crate::fork::check_access(self, evm, call.caller)?;
        let memory = evm.ctx().local.clone();
        let mut cx = Cx { cheats: self, evm, caller: call.caller, gas_limit: call.gas_limit };
        match table::dispatch(&mut cx, &call.input.as_bytes_local(&memory)) {
            Err(Error::Assertion(message)) if !cx.config().cheatcodes.assertions_revert => {
                cx.budget().keep(RECORD_BYTES + message.len());
                cx.cheats.print(&message);
                cx.store(CHEATCODE_ADDRESS, FAILURE_SLOT, U256::ONE).map(|()| Bytes::new())
            }
            result => result,
        }
    }

    fn run_console(&mut self, calldata: &[u8]) -> Result<()> {
        let size = console::size(calldata);
        // Counted even where nothing is collected, so that no verdict depends on the verbosity.
        self.record.budget.keep(size.unwrap_or_default());
        self.record.budget.work(prices::QUICK);
        self.record.budget.handle(calldata.len());
        self.check_budget()?;
        if size.is_none() {
            return Err(Error::Data(Revert::from("not a call of the console").abi_encode().into()));
        }
        if self.collects_logs {
            console::decode(calldata).iter().flat_map(|text| text.lines()).for_each(|line| self.print(line));
        }
        Ok(())
    }

    /// Adds a line of console output, as the event that DSTest would have emitted.
    fn print(&mut self, line: &str) {
        if self.collects_logs {
            let topics = vec![keccak256("log(string)")];
            self.record.logs.push(Log::new_unchecked(CONSOLE_ADDRESS, topics, line.abi_encode().into()));
        }
    }

    /// Returns how the call ends, if it is not to run.
    fn start_call(
        &mut self,
        evm: &mut Evm,
        call: &mut CallInputs,
    ) -> Result<Option<(InstructionResult, Bytes)>> {
        if let Some(occasional) = &self.state.active.occasional {
            occasional.switch_hard_fork(evm);
        }
        match call.target_address {
            CHEATCODE_ADDRESS => {
                return Ok(Some((InstructionResult::Return, self.run_cheatcode(evm, call)?)));
            }
            CONSOLE_ADDRESS => return self.run_console(&call.input.as_bytes(evm.ctx())).map(|()| None),
            _ => {}
        }
        if self.explains_reverts {
            self.record.diagnosis.see_call(evm.ctx(), call);
        }
        self.state.stored.mocks.swap_code(evm, call)?;
        self.state.active.expectations.see_call(evm, call);
        self.state.active.pranks.apply_to_call(evm, call)?;
        let answer = mock::answer(&mut self.state, evm, call);
        if let (Some(occasional), None) = (&mut self.state.active.occasional, &answer) {
            occasional.start_call(evm, call, &mut self.record.budget)?;
        }
        Ok(answer)
    }

    fn start_create(&mut self, evm: &mut Evm, create: &mut CreateInputs) -> Result<()> {
        let active = &mut self.state.active;
        if let Some(occasional) = &mut active.occasional {
            occasional.announce_create(evm, create)?;
        }
        active.pranks.apply_to_create(evm, create)?;
        if let Some(occasional) = &mut active.occasional {
            occasional.start_create(evm, create, &mut self.record.budget)?;
        }
        deploy::ensure_needs_no_factory(self, evm, create)?;
        crate::fork::grant_on_create(self, evm, create)
    }

    /// Returns whether an expectation replaced the result.
    fn end_call(
        &mut self,
        evm: &mut Evm,
        target: Address,
        is_static: bool,
        result: &mut InterpreterResult,
    ) -> bool {
        let active = &mut self.state.active;
        let ending = expect::Ending { suite: &self.suite, depth: evm.depth(), target };
        if ending.is_cheatcode() {
            return active.expectations.settle_revert(&ending, result);
        }
        active.pranks.end_call(evm);
        let settled = active.expectations.settle_revert(&ending, result);
        if let Some(occasional) = &mut active.occasional {
            occasional.end_call(evm, target, result, settled);
            active.occasional.take_if(|occasional| occasional.is_idle());
        }
        if settled {
            return true;
        }
        active.metering.last_call = Some(result.gas);
        let replaced = !result.is_revert() && active.expectations.check(&ending, is_static, result);
        if evm.world().is_fork() && !replaced {
            crate::fork::diagnose(self, evm, target, result);
        }
        replaced
    }

    /// Counts what a frame that ended with the meter paused has not paid for.
    #[cold]
    fn count_unmetered_frame(&mut self, evm: &Evm, kind: FrameKind, result: &InterpreterResult) {
        let budget = &mut self.record.budget;
        budget.work(prices::QUICK);
        budget.handle(result.gas.memory().words_num * U256::BYTES);
        match kind {
            _ if !result.is_ok() => {}
            FrameKind::Create { .. } => budget.keep(result.output.len()),
            FrameKind::Call { target, .. }
                if evm.journal().warm_addresses.precompiles().contains(&target) =>
            {
                budget.work(result.gas.total_gas_spent());
            }
            FrameKind::Call { .. } => {}
        }
    }

    /// No expectation can make a transaction pass that went past a limit.
    #[cold]
    fn fail_runaway(&mut self, result: &mut InterpreterResult) {
        if let Err(error) = self.record.budget.verdict() {
            (result.result, result.output) = reverted(error);
            self.record.logs.truncate(LOGS_OF_A_RUNAWAY);
        }
    }

    /// A transaction that reverts takes its deals with it.
    fn undo_deals(&mut self, evm: &mut Evm) {
        for (address, balance) in self.record.balances_before_deals.drain(..).rev() {
            if let Some(account) = evm.journal_mut().state.get_mut(&address) {
                account.info.balance = balance;
            }
        }
    }
}

impl Hooks for Cheats {
    fn call(&mut self, evm: &mut Evm, call: &mut CallInputs) -> Option<InterpreterResult> {
        let (status, output) = self.start_call(evm, call).unwrap_or_else(|error| Some(reverted(error)))?;
        Some(InterpreterResult::new(status, output, Gas::new(call.gas_limit)))
    }

    fn is_idle_call(&self, ctx: &Context, target: Address, calldata: &[u8]) -> bool {
        let active = &self.state.active;
        target == CHEATCODE_ADDRESS
            && active.occasional.is_none()
            && active.expectations.is_empty()
            && !ctx.journaled_state.database.is_fork()
            && table::is_passing_check(calldata)
    }

    fn create(&mut self, evm: &mut Evm, create: &mut CreateInputs) -> Option<InterpreterResult> {
        if let Some(address) = self.next_address.take() {
            create.set_scheme(revm::context::CreateScheme::Custom { address });
        }
        let (status, output) = reverted(self.start_create(evm, create).err()?);
        Some(InterpreterResult::new(status, output, Gas::new(create.gas_limit())))
    }

    fn replace_create(
        &mut self,
        evm: &mut Evm,
        create: &CreateInputs,
    ) -> Result<Option<CreateOutcome>, EvmError> {
        deploy::through_factory(self, evm, create)
    }

    fn stays_warm(&self, account: Address) -> bool {
        self.state.active.occasional.as_ref().is_some_and(|state| state.arbitrary_storage.covers(account))
    }

    fn explain_empty_revert(&mut self, ctx: &Context) -> Option<Bytes> {
        self.record.diagnosis.explain(ctx)
    }

    fn frame_end(&mut self, evm: &mut Evm, frame: &FrameSummary, result: &mut FrameResult) {
        self.record.debug_steps.end_frame(evm.depth(), result.instruction_result());
        match (frame.kind, &mut *result) {
            (FrameKind::Call { target, is_static }, FrameResult::Call(outcome)) => {
                if !self.end_call(evm, target, is_static, &mut outcome.result) && outcome.result.is_revert() {
                    self.record.reverter.get_or_insert(target);
                }
            }
            (FrameKind::Create { scheme }, FrameResult::Create(outcome)) => {
                if let Some(created) = self.created.as_mut().filter(|_| outcome.result.is_ok()) {
                    created.extend(outcome.address.map(|address| (address, outcome.output().clone())));
                }
                let active = &mut self.state.active;
                active.pranks.end_create(evm);
                let settled =
                    active.expectations.end_create(&self.suite, evm, (frame.caller, scheme), outcome);
                if let Some(occasional) = &mut active.occasional {
                    occasional.end_create(evm, outcome, settled);
                }
            }
            _ => unreachable!("a frame ends as it began"),
        }
        if self.state.active.metering.is_paused() {
            self.count_unmetered_frame(evm, frame.kind, result.interpreter_result());
        }
        self.state.active.metering.end_frame(evm.depth());
        if evm.depth() == 0 && self.record.budget.is_exceeded() {
            self.fail_runaway(result.interpreter_result_mut());
        }
        if evm.depth() == 0 && result.instruction_result().is_revert() {
            self.undo_deals(evm);
        }
    }

    fn log(&mut self, log: Log) -> Result<(), Bytes> {
        self.record.budget.keep(RECORD_BYTES + log.data.data.len());
        let active = &mut self.state.active;
        active.recorders.see_log(&log);
        let verdict = active.expectations.emits.see_log(&log);
        if self.collects_logs {
            self.record.logs.push(log);
        }
        verdict.map_err(Error::into_revert_data)
    }

    fn watched(&self) -> OpcodeSet {
        let active = &self.state.active;
        active.metering.watched()
            | active.recorders.watched()
            | active.occasional.as_ref().map_or(OpcodeSet::NONE, |occasional| occasional.watched())
            | active.expectations.emits.watched()
            | self.record.debug_steps.watched()
            | self.record.budget.watched()
            | crate::diagnosis::WATCHED.when(self.explains_reverts)
    }

    fn held_gas(&mut self, depth: usize, gas: &Gas) -> Option<Gas> {
        self.state.active.metering.held_gas(depth, gas)
    }

    fn ran_unmetered(&mut self, ctx: &Context, opcodes: u64) -> Result<(), Bytes> {
        let verdict = self.record.budget.check_unmetered(&self.suite.config, opcodes, &ctx.journaled_state);
        verdict.map_err(Error::into_revert_data)
    }

    fn before_opcode(&mut self, ctx: &mut Context, interpreter: &mut Interpreter) -> Result<(), Bytes> {
        self.check_budget().map_err(Error::into_revert_data)?;
        let (active, budget) = (&mut self.state.active, &mut self.record.budget);
        active.metering.before_opcode(ctx.journaled_state.depth, &mut interpreter.gas, budget);
        self.record.debug_steps.before_opcode(ctx.journaled_state.depth, interpreter, budget);
        active.recorders.before_opcode(interpreter, budget);
        if self.explains_reverts {
            self.record.diagnosis.before_opcode(ctx, interpreter);
        }
        if self.state.active.occasional.is_some() {
            occasional::before_opcode(self, ctx, interpreter).map_err(Error::into_revert_data)?;
        }
        Ok(())
    }
}

fn reverted(error: Error) -> (InstructionResult, Bytes) {
    (InstructionResult::Revert, error.into_revert_data())
}

/// Whether the running transaction has set the failure slot.
pub fn failure_is_pending(journal: &Journal) -> bool {
    let slot = journal.state.get(&CHEATCODE_ADDRESS).and_then(|account| account.storage.get(&FAILURE_SLOT));
    slot.is_some_and(|slot| !slot.present_value.is_zero())
}
