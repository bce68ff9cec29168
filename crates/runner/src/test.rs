//! One test function, ready to be called.

use crate::{
    PlannedTest, TestResult, TestType,
    discovery::Hook,
    executor::{Checkpoint, Executor},
    suite::Suite,
    trace::Tracing,
};
use alloy_dyn_abi::FunctionExt;
use alloy_json_abi::Function;
use alloy_primitives::{Address, Bytes, Selector, U256, keccak256};
use skribe_config::Config;
use skribe_evm::{EvmError, Message, Receipt};
use std::borrow::Cow;

alloy_sol_types::sol! {
    function beforeTestSetup(bytes4 testSelector) external view returns (bytes[] calldatas);
}

pub(crate) struct Test<'a> {
    pub suite: &'a Suite<'a>,
    pub planned: &'a PlannedTest,
    /// The suite's, unless the test has inline settings or set-up calls of its own.
    pub start: Cow<'a, Checkpoint>,
    /// The logs and labels so far.
    pub report: TestResult,
}

impl<'a> Test<'a> {
    /// Applies inline settings and `beforeTestSetup`. If either fails, so does the test.
    pub(crate) fn prepare(suite: &'a Suite<'a>, planned: &'a PlannedTest) -> Result<Self, Box<TestResult>> {
        let deployment = &suite.deployment;
        let mut test = Self {
            suite,
            planned,
            start: Cow::Borrowed(&deployment.checkpoint),
            report: deployment.report.clone(),
        };
        let id = suite.contract.id();
        let inline = suite.run.inline.for_function(test.config(), &id.source, &id.name, planned.name());
        if let Some(config) = inline.map_err(|error| test.failed(error))? {
            test.start.to_mut().reconfigure(config);
        }
        if let Some(trial) = &suite.trial {
            let config = trial.adjust(test.config());
            test.start.to_mut().reconfigure(config);
        }
        if planned.kind != TestType::Invariant
            && Hook::find(suite.contract, "beforeTestSetup").exists_in_any_case()
            && !test.run_own_set_up().map_err(|error| test.failed(error))?
        {
            return Err(Box::new(test.report));
        }
        Ok(test)
    }

    /// Returns whether every call succeeded.
    fn run_own_set_up(&mut self) -> Result<bool, EvmError> {
        let mut executor = Executor::new(&self.start);
        let calls = executor.ask(self.address(), &beforeTestSetupCall { testSelector: self.selector() })?;
        executor.capture = self.tracing().failing();
        for calldata in calls.unwrap_or_default() {
            let receipt = executor.send(self.call(calldata))?;
            executor.observe(&mut self.report);
            if !receipt.status.is_ok() {
                executor.explain_last(executor.capture, &mut self.report)?;
                return Ok(false);
            }
            executor.commit();
            self.start = Cow::Owned(executor.checkpoint());
        }
        Ok(true)
    }

    pub(crate) fn config(&self) -> &Config {
        self.start.config()
    }

    pub(crate) fn tracing(&self) -> &'a Tracing<'a> {
        &self.suite.run.tracing
    }

    pub(crate) fn address(&self) -> Address {
        self.suite.deployment.address
    }

    pub(crate) fn seed(&self) -> U256 {
        self.config().fuzz.seed.unwrap_or(self.suite.run.options.seed)
    }

    pub(crate) fn selector(&self) -> Selector {
        Selector::from_slice(&keccak256(&self.planned.signature)[..4])
    }

    /// Its entry in the ABI, which is parsed only for tests that ask.
    pub(crate) fn function(&self) -> &'a Function {
        let overloads = self.suite.contract.abi().function(self.planned.name()).into_iter().flatten();
        let mut matching = overloads.filter(|function| function.signature() == self.planned.signature);
        matching.next().expect("a contract's signatures come from its ABI")
    }

    /// A call of the test contract from the configured sender.
    pub(crate) fn call(&self, calldata: impl Into<Bytes>) -> Message {
        Message::call(self.config().evm.sender, self.address(), calldata)
    }

    /// The failure of a call that returned something else than the test declares.
    pub(crate) fn misfit_result(&self, receipt: &Receipt) -> Option<TestResult> {
        if !receipt.status.is_ok() || !self.suite.contract.test_returns_values(&self.planned.signature) {
            return None;
        }
        self.function().abi_decode_output(&receipt.output).err().map(|error| self.failed(error))
    }

    pub(crate) fn failed(&self, reason: impl ToString) -> TestResult {
        TestResult { reason: Some(reason.to_string()), ..self.report.clone() }
    }
}
