//! A test with parameters: the saved failure first, then random cases, then guided ones, then shrinking.

mod batches;
mod case;
mod guide;
mod search;
mod shrink;
mod stored;

pub(crate) use search::Search;

use crate::{
    Counterexample, ReportedCall, Status, TestResult, executor::Executor, failure_file::FailureFile,
    test::Test,
};
use alloy_primitives::U256;
use case::Ending;
use serde::{Deserialize, Serialize};
use skribe_evm::EvmError;
use skribe_fuzz::{Dictionary, Inputs, Seed, UnsupportedType};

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
    seed: Seed,
}

/// Returns nothing if the run was stopped before this test had a result.
pub(crate) fn run(test: &Test<'_>) -> Result<Option<TestResult>, EvmError> {
    let mut search = match Search::open(test) {
        Ok(search) => search,
        Err(result) => return Ok(Some(*result)),
    };
    search.run_configured();
    (!search.was_cancelled()).then(|| search.conclude()).transpose()
}

impl<'a> Fuzzer<'a> {
    fn new(test: &'a Test<'a>) -> Result<Self, UnsupportedType> {
        let facts = test.start.suite.build.source_facts();
        let enums = |name: &str| facts.enum_variants(test.suite.contract.id(), name);
        let (fixtures, weight) = (&test.suite.deployment.fixtures, test.config().fuzz.dictionary_weight);
        let inputs = Inputs::new(test.function(), &enums, fixtures, weight)?;
        let seed = Seed::new(test.seed(), &test.planned.signature);
        Ok(Self { test, inputs, dictionary: test.fuzz_dictionary(), seed })
    }

    /// Reports the case that ended the test. A failing one is shrunk and saved.
    fn conclude(
        &self,
        mut ending: Ending,
        file: &FailureFile,
        result: &mut TestResult,
    ) -> Result<(), EvmError> {
        if ending.report.status == Status::Failure {
            if self.test.suite.trial.is_none() {
                ending = self.shrink(ending);
            }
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
