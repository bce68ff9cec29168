//! One call of a fuzz test.

use super::Fuzzer;
use crate::{TestResult, executor::Executor, trace::Rerun, verdict::Verdict};
use alloy_primitives::{Bytes, U256};
use skribe_cheatcodes::CHEATCODE_ADDRESS;
use skribe_evm::{EvmError, Receipt};
use skribe_fuzz::Rng;
use skribe_guide::Feature;

#[derive(Clone)]
pub(super) struct Case {
    pub calldata: Bytes,
    pub random_seed: U256,
}

/// A case that failed or skipped its test.
pub(super) struct Ending {
    pub case: Case,
    /// Its status, reason, logs and labels.
    pub report: TestResult,
    pub drew_random_values: bool,
    pub rerun: Rerun,
}

impl Fuzzer<'_> {
    #[inline]
    pub(super) fn try_case(
        &self,
        executor: &mut Executor,
        case: &Case,
    ) -> Result<(Verdict, Receipt), EvmError> {
        let test = self.test.address();
        executor.reseed(case.random_seed);
        let receipt = executor.send(self.test.call(case.calldata.clone()))?;
        let verdict = executor.judge(test, &receipt)?;
        let is_excused = verdict == Verdict::Reverted
            && !self.test.config().fuzz.fail_on_revert
            && executor
                .cheats
                .record
                .reverter
                .is_some_and(|first| first != test && first != CHEATCODE_ADDRESS);
        Ok((if is_excused { Verdict::Passed } else { verdict }, receipt))
    }

    /// What the last case reached, without the edges that `executor` has reported before.
    pub(super) fn features(
        &self,
        executor: &mut Executor,
        receipt: &Receipt,
    ) -> impl Iterator<Item = Feature> {
        let work = Feature::work(Default::default(), receipt.code_gas);
        executor.evm_mut().edges.drain().map(Feature::from).chain([work])
    }

    pub(super) fn vary(&self, case: &Case, rng: &mut Rng) -> Case {
        let mut calldata = case.calldata.to_vec();
        self.inputs.mutate(&mut calldata, &self.dictionary, rng);
        Case { calldata: calldata.into(), ..*case }
    }
}

impl Ending {
    /// Describes the case that `executor` ran last.
    pub(super) fn new(executor: &mut Executor, case: Case, verdict: Verdict, receipt: &Receipt) -> Self {
        let (status, reason) = executor.conclude(verdict, receipt);
        let mut report = TestResult { status, reason, ..TestResult::default() };
        let rerun = executor.save_for_rerun();
        executor.observe(&mut report);
        Self { case, report, rerun, drew_random_values: executor.cheats.record.drew_random_values }
    }
}
