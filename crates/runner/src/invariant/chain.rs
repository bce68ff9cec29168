//! The state of one run, and what can be done to it: a step changes it, a question does not.

use super::{
    fault::{self, Cause, Fault},
    intercept::{Guide, Interceptor, Overrides},
    mishap::{Mishap, Watch},
    step::{Delay, Step},
    targets::Targets,
};
use crate::{
    TestResult,
    discovery::Hook,
    executor::{Checkpoint, Executor},
    test::Test,
    verdict::Verdict,
};
use alloy_primitives::{Bytes, Selector, U256};
use alloy_sol_types::SolCall;
use revm::interpreter::InstructionResult;
use skribe_cheatcodes::ASSUME_MARKER;
use skribe_config::DEFAULT_SENDER;
use skribe_evm::{EvmError, Message, Receipt};

alloy_sol_types::sol! {
    function afterInvariant() external;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outcome {
    Succeeded,
    /// Holds the time that its cheatcodes let pass, which stays passed.
    Reverted(Delay),
    /// `vm.assume` refused it, or it could not start.
    Discarded,
}

pub(super) struct Chain<'a> {
    test: &'a Test<'a>,
    pub targets: &'a Targets<'a>,
    pub executor: Executor,
    /// Whether the last step was discarded because its gas did not pay for its data.
    pub is_starved: bool,
    /// Goes up whenever a transaction may find anything changed besides accounts and their storage.
    pub epoch: u64,
    /// What went wrong in the last step, if it called a harness.
    pub mishaps: Vec<Mishap>,
    /// Makes one kind of mishap the step's own fault, for a replay that is about one test.
    pub watch: Option<Watch>,
    pub gas_used: u64,
    /// What the last step's code used.
    pub step_gas: u64,
    pub drew_random_values: bool,
    /// While it is set, it collects what every transaction logs.
    pub report: Option<TestResult>,
    /// Keeps the traces and gas of steps that revert out of the report, as Forge does for a run that passed.
    pub hides_reverts: bool,
}

impl<'a> Chain<'a> {
    pub(super) fn new(test: &'a Test<'a>, targets: &'a Targets<'a>, start: &Checkpoint) -> Self {
        let executor = Executor::new(start);
        Self {
            test,
            targets,
            mishaps: Vec::new(),
            watch: None,
            executor,
            is_starved: false,
            epoch: 0,
            gas_used: 0,
            step_gas: 0,
            drew_random_values: false,
            report: None,
            hides_reverts: false,
        }
    }

    /// Makes a call and keeps its effects. As under Forge, those of a call that reverts include what its
    /// cheatcodes did to the block and to later calls.
    pub(super) fn perform(&mut self, step: &Step, guide: &mut impl Guide) -> (Outcome, Result<(), Fault>) {
        if step.delay != Delay::default() {
            step.delay.pass(self.executor.env_mut());
            self.epoch += 1;
        }
        self.mishaps.clear();
        let sent = self.send_step(step, guide);
        self.is_starved = matches!(sent, Ok(None));
        self.step_gas = sent.iter().flatten().map(|receipt| receipt.code_gas).sum();
        let receipt = match sent {
            Ok(Some(receipt)) if receipt.output[..] != *ASSUME_MARKER => receipt,
            unfinished => {
                return (Outcome::Discarded, unfinished.and(self.change_balance(step, U256::saturating_sub)));
            }
        };
        let mut verdict = self.judge_step(step, &receipt);
        let outcome = if receipt.status.is_ok() {
            guide.see_success(step, &self.executor, &receipt);
            Outcome::Succeeded
        } else {
            if self.hides_reverts {
                self.executor.take_tracer();
            }
            let after = self.executor.evm().env();
            Outcome::Reverted(Delay::between(self.executor.env_mut(), &after))
        };
        self.account_for(&receipt);
        // Reentries come from hooks that a second run would not have.
        if step.reentries.iter().all(Option::is_none) {
            verdict = verdict.map_err(|fault| self.explain(fault));
        }
        // Forge keeps only the journal, so what cheatcodes wrote past it, such as a block hash, is put back.
        self.executor.world_mut();
        self.epoch += u64::from(self.executor.changed_surroundings());
        self.executor.commit();
        if outcome != Outcome::Succeeded {
            verdict = verdict.and(self.change_balance(step, U256::saturating_sub));
        }
        (outcome, verdict)
    }

    /// Makes a recorded step again.
    pub(super) fn replay(&mut self, step: &Step) -> Result<(), Fault> {
        self.perform(step, &mut step.reentries.iter()).1
    }

    /// Returns nothing if a harness's gas limit does not even pay for the call's data.
    fn send_step(&mut self, step: &Step, guide: &mut impl Guide) -> Result<Option<Receipt>, Fault> {
        let settings = &self.test.config().invariant;
        let overrides =
            settings.call_override.then(|| Overrides::new(&self.targets.selection, self.test.address()));
        self.executor.reseed(U256::from(step.random_seed));
        self.executor.cheats.collects_logs = true;
        self.change_balance(step, U256::saturating_add)?;
        if let Some((harness, _)) = &self.targets.harness {
            self.executor.limit_gas(harness.call_gas);
        }
        let (evm, cheats) = self.executor.begin();
        let message =
            Message { value: step.value, ..Message::call(step.sender, step.target, step.calldata.clone()) };
        match evm.send(&mut Interceptor { cheats, guide, overrides }, message) {
            Err(EvmError::Transaction(_)) if self.targets.harness.is_some() => Ok(None),
            sent => Ok(Some(sent?)),
        }
    }

    /// A sender is given what it sends, and does not keep it if the call fails.
    fn change_balance(&mut self, step: &Step, change: fn(U256, U256) -> U256) -> Result<(), Fault> {
        if !step.value.is_zero() {
            self.executor.world_mut().edit(step.sender, |it| it.balance = change(it.balance, step.value))?;
        }
        Ok(())
    }

    fn judge_step(&mut self, step: &Step, receipt: &Receipt) -> Result<(), Fault> {
        if self.executor.cheats.record.budget.is_exceeded() {
            return Err(Fault::of(Cause::Revert, &self.executor, receipt));
        }
        if let Some((_, lookout)) = &self.targets.harness {
            self.mishaps = lookout.inspect(step, &self.executor, receipt)?;
            return self.watch.map_or(Ok(()), |watch| watch.judge(&self.mishaps));
        }
        let (executor, settings) = (&self.executor, &self.test.config().invariant);
        let reverted = !receipt.status.is_ok();
        // Forge does not read the logs of a successful call that a check follows.
        let reads_logs = reverted || settings.check_interval != 1;
        if (reverted && fault::reverted_by_assertion(executor, receipt))
            || executor.cheats.has_failed_quietly(executor.evm())?
            || (reads_logs && fault::logged_an_assertion(executor))
        {
            Err(Fault::of(Cause::Assertion, executor, receipt))
        } else if reverted && settings.fail_on_revert {
            Err(Fault::of(Cause::Revert, executor, receipt))
        } else {
            Ok(())
        }
    }

    /// Calls an invariant and drops its effects. Returns its output if it holds.
    pub(super) fn ask(&mut self, invariant: Selector) -> Result<Bytes, Fault> {
        self.call_test_contract(invariant, Cause::Invariant)
    }

    /// Calls a function that has to revert, and returns whether it does. Running out of gas is no revert.
    pub(super) fn is_refused(&mut self, function: Selector) -> Result<bool, Fault> {
        let receipt = self.send_question(function)?;
        self.account_for(&receipt);
        Ok(receipt.status == InstructionResult::Revert)
    }

    fn send_question(&mut self, function: Selector) -> Result<Receipt, Fault> {
        let mut sender = DEFAULT_SENDER;
        if let Some((harness, _)) = &self.targets.harness {
            sender = harness.property_sender;
            self.executor.limit_gas(harness.property_gas);
        }
        self.executor.cheats.collects_logs = self.report.is_some();
        Ok(self.executor.send(Message::call(sender, self.test.address(), function))?)
    }

    /// Calls `afterInvariant`, if the suite has one.
    pub(super) fn finish(&mut self) -> Result<(), Fault> {
        if self.targets.harness.is_none() && Hook::find(self.test.suite.contract, "afterInvariant").exists() {
            self.call_test_contract(afterInvariantCall::SELECTOR.into(), Cause::AfterInvariant)?;
        }
        Ok(())
    }

    fn call_test_contract(&mut self, selector: Selector, cause: Cause) -> Result<Bytes, Fault> {
        let receipt = self.send_question(selector)?;
        let verdict = self.executor.judge(self.test.address(), &receipt)?;
        self.account_for(&receipt);
        match verdict {
            Verdict::Passed => Ok(receipt.output),
            _ => Err(self.explain(Fault::of(cause, &self.executor, &receipt))),
        }
    }

    /// Adds to the report, if there is one, where the last transaction ran into `fault`.
    fn explain(&mut self, fault: Fault) -> Fault {
        let Some(report) = &mut self.report else { return fault };
        report.reason = Some(fault.reason.clone());
        self.executor.explain_last(self.executor.capture, report).map_or_else(Fault::from, |()| fault)
    }

    fn account_for(&mut self, receipt: &Receipt) {
        self.gas_used = self.gas_used.saturating_add(self.executor.work(receipt));
        self.drew_random_values |= self.executor.cheats.record.drew_random_values;
        if let Some(report) = &mut self.report {
            self.executor.observe(report);
        }
    }
}
