//! The output that scripts read.

use serde_json::{Value, json};

use crate::text::verdicts;

fn keys(object: &Value) -> String {
    object.as_object().unwrap().keys().map(String::as_str).collect::<Vec<_>>().join(" ")
}

#[test]
fn results_have_forges_shape() {
    let report = verdicts().run("test --json -vv").exits(1).json();
    let suite = &report["test/A.t.sol:A"];
    assert_eq!(keys(suite), "duration test_results warnings");
    let tests = &suite["test_results"];
    assert_eq!(keys(tests), "testBad() testFuzz(uint8) testOk() testSkip()");

    let ok = &tests["testOk()"];
    assert_eq!(
        keys(ok),
        "status reason counterexample logs decoded_logs kind guided_executions traces labeled_addresses duration breakpoints gas_snapshots"
    );
    assert_eq!((&ok["status"], &ok["kind"]), (&json!("Success"), &json!({ "Unit": { "gas": 1962 } })));
    assert_eq!(
        (keys(&ok["logs"][0]).as_str(), &ok["decoded_logs"]),
        ("address topics data", &json!(["hello"]))
    );
    assert_eq!(tests["testSkip()"]["status"], "Skipped");

    let fuzz = &tests["testFuzz(uint8)"];
    assert_eq!((&fuzz["status"], &fuzz["reason"]), (&json!("Failure"), &json!("big")));
    assert_eq!(fuzz["counterexample"]["Single"]["args"], "7");
    assert_eq!(keys(&fuzz["kind"]["Fuzz"]), "first_case runs mean_gas median_gas failed_corpus_replays");
}

#[test]
fn logs_need_verbosity() {
    let report = verdicts().run("test --json --mt Ok").exits(0).json();
    let test = &report["test/A.t.sol:A"]["test_results"]["testOk()"];
    assert_eq!((&test["logs"], &test["decoded_logs"]), (&json!([]), &json!([])));
}

#[test]
fn every_mode_prints_one_document() {
    let project = verdicts();
    assert_eq!(project.run("test --json --mt nothing").exits(0).json(), json!({}));
    assert_eq!(
        project.run("test --json --summary").exits(1).json(),
        json!({ "results": [{ "suite": "A", "passed": 1, "failed": 2, "skipped": 1 }] })
    );
    assert_eq!(
        project.run("test --json --list --nmt Bad").exits(0).json(),
        json!({ "test/A.t.sol": { "A": ["testFuzz", "testOk", "testSkip"] } })
    );
}
