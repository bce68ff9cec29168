//! Guided inputs, on the project in `testdata/guided`.

use serde_json::Value;

use crate::{
    project::{Project, Run, without_durations},
    suites::{check_results, copy_of},
};

const ROOT: &str = "testdata/guided";

/// A run that finds no saved failures.
fn afresh(project: &Project, command: &str, variables: &[(&str, &str)]) -> Run {
    for saved in ["fuzz", "invariant"] {
        _ = std::fs::remove_dir_all(project.path(&format!("{ROOT}/cache/{saved}")));
    }
    Run::of(project.command(&format!("{command} --root {ROOT}")).envs(variables.iter().copied()))
}

fn rows(output: &Value) -> impl Iterator<Item = &Value> {
    output.as_object().unwrap().values().flat_map(|suite| suite["test_results"].as_object().unwrap().values())
}

#[test]
fn guidance_finds_what_chance_does_not_and_passes_only_what_forge_could() {
    let project = copy_of("guided");
    for seed in 1..=3 {
        let output = afresh(&project, &format!("test --json -vv --fuzz-seed {seed}"), &[]).json();
        check_results(&project.path(ROOT), &output);
        for row in rows(&output).filter(|row| row["status"] == "Success") {
            let (fuzz, invariant) = (&row["kind"]["Fuzz"], &row["kind"]["Invariant"]);
            assert!(fuzz["runs"] == 256 || (invariant["runs"] == 32 && invariant["calls"] == 3200), "{row}");
            assert!(row["guided_executions"].as_u64().unwrap() > 0, "{row}");
        }
    }

    let results = |flags: &str, engine: &str| {
        let run =
            afresh(&project, &format!("test --json --fuzz-seed 1 {flags}"), &[("SKRIBE_ENGINE", engine)]);
        without_durations(run.json())
    };
    let alone = results("-j 1", "translated");
    assert_eq!(alone, results("-j 5", "translated"));
    assert_eq!(alone, results("-j 2", "interpreted"));

    let blind = afresh(&project, "test --json --fuzz-seed 1", &[("SKRIBE_GUIDED", "false")]).exits(0).json();
    assert!(rows(&blind).all(|row| row["guided_executions"] == 0));
    afresh(&project, "snapshot --fuzz-seed 1", &[]).exits(0);
    afresh(&project, "test --gas-report --fuzz-seed 1", &[]).exits(0);
}

fn suite(settings: &str, code: &str) -> Project {
    Project::new().settings(settings).solidity("test/Suite.t.sol", code)
}

#[test]
fn a_call_that_was_prepared_but_not_made_leaves_no_trace() {
    let project = suite(
        "optimizer = true\n[invariant]\nruns = 24\ndepth = 30",
        "contract Child {
            uint256 v;
            function set(uint256 a, uint256 b) external { v = a == b + 77777 ? 1 : a; }
            function poke() external { v = 2; }
        }
        contract Factory {
            uint256 x;
            function make(uint256 k) external { if (k % 4 != 1) new Child(); }
            function poke() external { x = 1; }
        }
        contract Suite { Factory factory = new Factory(); function setUp() public {} function invariant_holds() public {} }",
    );
    for seed in 1..=8 {
        project.run(&format!("test --fuzz-seed {seed}")).exits(0);
    }
}

#[test]
fn a_dead_end_that_only_guidance_reaches_fails_no_test_and_hides_no_failure() {
    let project = suite(
        "[invariant]\nruns = 24\ndepth = 30\nmax_assume_rejects = 2000",
        r#"interface Vm { function assume(bool) external; }
        contract Shop {
            bool public isShut;
            modifier open() { Vm(0x7109709ECfa91a80626fF3989D68f67F5b1DD12D).assume(!isShut); _; }
            function work() external open {}
            function shut(uint64 key) external open { if (uint256(key) * 7 + 3 == 864197523087) isShut = true; }
        }
        contract Suite {
            Shop shop;
            function setUp() public { shop = new Shop(); }
            function invariant_holds() public {}
            function invariant_open() public view { require(!shop.isShut(), "shut"); }
        }"#,
    );
    let run = project.run("test --fuzz-seed 1").exits(1).prints("[FAIL: shut]");
    run.prints("[PASS] invariant_holds() (runs: 24, calls: 720,");
}

#[test]
fn gas_that_is_burnt_does_not_count_as_work() {
    let project = suite(
        "gas_limit = 9223372036854775807\n[invariant]\nruns = 24\ndepth = 30",
        "contract Burner { function burn(bool all) external pure { if (all) assembly { invalid() } } function rest() external {} }
        contract Handler { Burner burner = new Burner(); function burn(bool all) external { burner.burn(all); } }
        contract Suite { function setUp() public { new Handler(); } function invariant_holds() public {} }",
    );
    project.run("test --fuzz-seed 1").exits(0);
    project.run("fuzz --seed 1 --runs 40").exits(0);
}
