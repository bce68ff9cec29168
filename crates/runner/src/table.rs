//! A test that runs once for each row of its parameters' fixtures.

use crate::{
    Counterexample, GasSpread, ReportedCall, Status, TestKind, TestResult, executor::Executor, test::Test,
    verdict::Verdict,
};
use alloy_dyn_abi::JsonAbiExt;
use alloy_json_abi::Function;
use alloy_primitives::Bytes;
use skribe_evm::EvmError;
use skribe_fuzz::Fixtures;

pub(crate) fn run(test: &Test<'_>) -> Result<TestResult, EvmError> {
    let function = test.function();
    let rows = match rows(function, &test.suite.deployment.fixtures) {
        Ok(rows) => rows,
        Err(reason) => return Ok(test.failed(reason)),
    };
    let mut executor = Executor::new(&test.start);
    let mut result = test.report.clone();
    let mut gas = Vec::new();
    let last = rows.len() - 1;
    for (row, calldata) in rows.into_iter().enumerate() {
        if row == last {
            executor.capture = test.tracing().passing();
        }
        let receipt = executor.send(test.call(calldata.clone()))?;
        if let Some(failure) = test.misfit_result(&receipt) {
            return Ok(failure);
        }
        let verdict = executor.judge(test.address(), &receipt)?;
        let (status, reason) = executor.conclude(verdict, &receipt);
        if verdict == Verdict::Skipped {
            return Ok(TestResult { status, reason, ..test.report.clone() });
        }
        (result.status, result.reason) = (status, reason);
        executor.observe(&mut result);
        gas.push(receipt.execution_gas());
        if status == Status::Failure {
            executor.explain_last(test.tracing().failing(), &mut result)?;
            result.counterexample =
                Some(Counterexample::Single(ReportedCall::new(function, calldata).into()));
            break;
        }
    }
    Ok(TestResult { kind: TestKind::Table { spread: GasSpread::of(gas) }, ..result })
}

/// The calldata of each row.
fn rows(function: &Function, fixtures: &Fixtures) -> Result<Vec<Bytes>, String> {
    let first = function.inputs.first().ok_or("Table test should have at least one parameter")?;
    let height = fixtures.get(&first.name).ok_or("Table test should have fixtures defined")?.len();
    if height == 0 {
        return Err("Table test should have at least one fixture".into());
    }
    let mut columns = Vec::new();
    for name in function.inputs.iter().map(|parameter| &parameter.name) {
        let column = fixtures.get(name).ok_or_else(|| format!("No fixture defined for param {name}"))?;
        if column.len() != height {
            return Err(format!("{} fixtures defined for {name} (expected {height})", column.len()));
        }
        columns.push(column);
    }
    let encode = |row: usize| {
        let values: Vec<_> = columns.iter().map(|column| column[row].clone()).collect();
        function.abi_encode_input(&values).map(Bytes::from).map_err(|error| error.to_string())
    };
    (0..height).map(encode).collect()
}
