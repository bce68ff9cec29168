//! A test without parameters.

use crate::{TestKind, TestResult, executor::Executor, test::Test, verdict::Verdict};
use skribe_evm::EvmError;

pub(crate) fn run(test: &Test<'_>) -> Result<TestResult, EvmError> {
    let mut executor = Executor::new(&test.start);
    executor.capture = test.tracing().passing();
    let receipt = executor.send(test.call(test.selector()))?;
    if let Some(failure) = test.misfit_result(&receipt) {
        return Ok(failure);
    }
    let verdict = executor.judge(test.address(), &receipt)?;
    let mut result = test.report.clone();
    (result.status, result.reason) = executor.conclude(verdict, &receipt);
    if verdict != Verdict::Skipped {
        executor.observe(&mut result);
        result.kind = TestKind::Unit { gas: receipt.execution_gas() };
        result.gas_snapshots = executor.cheats.state.gas_snapshots().clone();
    }
    executor.explain_last(test.tracing().failing(), &mut result)?;
    Ok(result)
}
