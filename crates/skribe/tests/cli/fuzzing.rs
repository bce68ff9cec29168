//! Fuzz tests over several runs: seeds and saved failures.

use serde_json::Value;

use crate::project::Project;

const SAVED: &str = "cache/fuzz/failures/A/testSmall";

fn project() -> Project {
    Project::new().solidity(
        "test/A.t.sol",
        r#"contract A {
            function testSmall(uint8 a) public pure { require(a < 7, "big"); }
            function testWork(uint256 a) public pure { for (uint256 i; i < a % 100; i++) {} }
        }"#,
    )
}

fn row(project: &Project, flags: &str, signature: &str) -> Value {
    project.run(&format!("test --json {flags}")).json()["test/A.t.sol:A"]["test_results"][signature].take()
}

#[test]
fn one_seed_gives_one_result() {
    let project = project().solidity(
        "test/B.t.sol",
        "contract B { function testOther() public pure returns (uint256) { return 98765; } }",
    );
    let figures =
        |flags: &str| row(&project, &format!("--fuzz-runs 2000 {flags}"), "testWork(uint256)")["kind"].take();
    let first = figures("--fuzz-seed 1 --threads 1");
    assert_eq!(first["Fuzz"]["runs"], 2000);
    assert_eq!(figures("--fuzz-seed 1 --threads 4"), first);
    assert_eq!(figures("--fuzz-seed 1 --match-path test/A.t.sol"), first);
    assert_ne!(figures("--fuzz-seed 2"), first);
}

#[test]
fn a_saved_case_that_is_out_of_range_is_skipped() {
    let project = project();
    project.run("test").exits(1);
    let saved = project.read(SAVED);
    assert!(saved.contains("0007\""), "{saved}");
    project.write(SAVED, &saved.replace("0007\"", "0107\""));
    let run = project.run("test").exits(1).prints("[FAIL: big;");
    assert!((run.stdout + &run.stderr).contains("not valid values"));
}
