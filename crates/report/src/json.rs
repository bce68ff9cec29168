//! Results in the shape of `forge test --json`.

use std::time::Duration;

use serde_json::{Map, Value, json};
use skribe_runner::{SuiteResult, TestKind, TestResult};

use crate::{Results, invariant};

/// The whole run as one line. From verbosity 2 it has the tests' logs.
pub fn json(results: &Results, verbosity: u8) -> String {
    let suites = results.suites().map(|result| (result.id.clone(), suite(result, verbosity)));
    format!("{}\n", Value::Object(suites.collect()))
}

fn suite(suite: &SuiteResult, verbosity: u8) -> Value {
    let tests = suite.tests.iter().map(|(signature, result)| (signature.clone(), test(result, verbosity)));
    json!({
        "duration": duration(suite.duration),
        "test_results": tests.collect::<Map<_, _>>(),
        "warnings": suite.warnings,
    })
}

fn test(test: &TestResult, verbosity: u8) -> Value {
    let (logs, decoded_logs) =
        if verbosity >= 2 { (&test.logs[..], test.decoded_logs()) } else { Default::default() };
    json!({
        "status": test.status,
        "reason": test.reason,
        "counterexample": test.counterexample,
        "logs": logs,
        "decoded_logs": decoded_logs,
        "kind": kind(&test.kind),
        "guided_executions": test.guided_executions,
        "traces": crate::trace::json(&test.findings.traces),
        "labeled_addresses": test.labels,
        "duration": duration(test.duration),
        "breakpoints": {},
        "gas_snapshots": test.gas_snapshots,
    })
}

fn kind(kind: &TestKind) -> Value {
    match kind {
        TestKind::Unit { gas } => json!({ "Unit": { "gas": gas } }),
        TestKind::Fuzz { spread, first_case: (gas, stipend) } => json!({ "Fuzz": {
            "first_case": { "gas": gas, "stipend": stipend },
            "runs": spread.runs,
            "mean_gas": spread.mean,
            "median_gas": spread.median,
            "failed_corpus_replays": 0,
        }}),
        TestKind::Invariant(figures) => json!({ "Invariant": invariant::json(figures) }),
        TestKind::Table { spread } => json!({ "Table": {
            "runs": spread.runs,
            "mean_gas": spread.mean,
            "median_gas": spread.median,
        }}),
    }
}

fn duration(duration: Duration) -> String {
    humantime::format_duration(duration).to_string().replace("us", "µs")
}
