//! A test with parameters: the saved failure first, then generated cases, then shrinking.

mod batches;
mod case;
mod shrink;

use crate::{
    Counterexample, GasSpread, ReportedCall, Status, TestKind, TestResult, executor::Executor,
    failure_file::FailureFile, test::Test,
};
use alloy_primitives::U256;
use batches::{Stop, Tally};
use case::{Case, Ending};
use serde::{Deserialize, Serialize};
use skribe_evm::EvmError;
use skribe_fuzz::{Dictionary, Inputs};
use std::time::Instant;

/// Forge's failure file, with one more field, which Forge ignores.
#[derive(Serialize, Deserialize)]
struct SavedCase {
    #[serde(flatten)]
    call: ReportedCall,
    /// The seed of `vm.random*`, if the case used them.
    #[serde(skip_serializing_if = "Option::is_none")]
    random_seed: Option<U256>,
}

struct Fuzzer<'a> {
    test: &'a Test<'a>,
    inputs: Inputs,
    dictionary: Dictionary,
}

/// Returns nothing if the run was stopped before this test had a result.
pub(crate) fn run(test: &Test<'_>) -> Result<Option<TestResult>, EvmError> {
    let start = Instant::now();
    let (settings, facts) = (&test.config().fuzz, test.start.suite.build.source_facts());
    let enums = |name: &str| facts.enum_variants(test.suite.contract.id(), name);
    let inputs = match Inputs::new(
        test.function(),
        &enums,
        &test.suite.deployment.fixtures,
        settings.dictionary_weight,
    ) {
        Ok(inputs) => inputs,
        Err(error) => {
            let reason = format!("failed to set up fuzz testing environment: {error}");
            return Ok(Some(TestResult { kind: Tally::default().kind(), ..test.failed(reason) }));
        }
    };
    let fuzzer = Fuzzer { test, inputs, dictionary: test.fuzz_dictionary() };
    let file = FailureFile::of(test, &settings.failure_persist_dir);
    let mut result = test.report.clone();

    let mut tally = Tally::default();
    match fuzzer.saved_case(&file) {
        Ok(Some(case)) => tally.add(&fuzzer, &mut Executor::new(&test.start), case, 0),
        Ok(None) => {}
        Err(warning) => result.warnings.push(warning),
    }
    tally.busy = start.elapsed();
    fuzzer.run_batches(&mut tally);

    let concluding = Instant::now();
    result.evidence.absorb(std::mem::take(&mut tally.samples));
    match tally.stop.take() {
        None => {
            result.status = Status::Success;
            result.absorb(std::mem::take(&mut tally.report));
        }
        Some(Stop::Cancelled) => return Ok(None),
        Some(Stop::Broken(error)) => return Err(*error),
        Some(Stop::TooManyRejects) => {
            let allowed = settings.max_test_rejects;
            result.reason = Some(format!("`vm.assume` rejected too many inputs ({allowed} allowed)"));
        }
        Some(Stop::Ended(ending)) => fuzzer.conclude(*ending, &file, &mut result)?,
    }
    Ok(Some(TestResult { duration: tally.busy + concluding.elapsed(), kind: tally.kind(), ..result }))
}

impl Tally {
    fn kind(self) -> TestKind {
        TestKind::Fuzz { spread: GasSpread::of(self.gas), first_case: self.first_case.unwrap_or_default() }
    }
}

impl Fuzzer<'_> {
    fn saved_case(&self, file: &FailureFile) -> Result<Option<Case>, String> {
        // Overloads share the file.
        let is_ours = |saved: &SavedCase| saved.call.calldata.starts_with(self.test.selector().as_slice());
        let Some(SavedCase { call, random_seed }) = file.read()?.filter(is_ours) else { return Ok(None) };
        if !self.inputs.is_valid(&call.calldata) {
            return Err(file.skipped("its arguments are not valid values of their types"));
        }
        Ok(Some(Case { calldata: call.calldata, random_seed: random_seed.unwrap_or(self.test.seed()) }))
    }

    /// Reports the case that ended the test. A failing one is shrunk and saved.
    fn conclude(
        &self,
        mut ending: Ending,
        file: &FailureFile,
        result: &mut TestResult,
    ) -> Result<(), EvmError> {
        if ending.report.status == Status::Failure {
            ending = self.shrink(ending);
            let mut executor = Executor::new(&self.test.start);
            executor.reseed(ending.case.random_seed);
            executor.explain(ending.rerun, self.test.tracing().failing(), &mut ending.report)?;
            let call = ReportedCall::new(self.test.function(), ending.case.calldata);
            let saved =
                SavedCase { call, random_seed: ending.drew_random_values.then_some(ending.case.random_seed) };
            result.warnings.extend(file.write(&saved).err());
            result.counterexample = Some(Counterexample::Single(saved.call.into()));
        }
        (result.status, result.reason) = (ending.report.status, ending.report.reason.take());
        result.absorb(ending.report);
        Ok(())
    }
}
