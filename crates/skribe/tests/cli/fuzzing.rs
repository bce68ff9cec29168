//! Seeds and saved failures of fuzz tests.

use std::fs;

use serde_json::{Value, json};

use crate::project::{Project, Run, without_durations};

const SUITE: &str = "test/A.t.sol:A";

fn project(functions: &str) -> Project {
    let code = format!(
        r#"interface Vm {{
            function assume(bool) external pure;
            function randomUint() external returns (uint256);
            function skip(bool) external;
        }}
        contract A {{
            Vm constant vm = Vm(address(uint160(uint256(keccak256("hevm cheat code")))));
            enum Side {{ Buy, Sell }}
            {functions}
        }}"#
    );
    Project::new().solidity("test/A.t.sol", &code)
}

fn only_row(run: &Run) -> Value {
    run.json()[SUITE]["test_results"].as_object().unwrap().values().next().unwrap().clone()
}

/// A failure file as Forge writes it.
fn saved_by_forge(selector: &str, argument: u64) -> String {
    let calldata = format!("{selector}{argument:064x}");
    let arguments = argument.to_string();
    json!({
        "warp": null, "roll": null, "sender": null, "addr": null, "calldata": calldata,
        "contract_name": null, "func_name": null, "signature": null, "args": arguments, "raw_args": arguments,
    })
    .to_string()
}

fn selector(signature: &str) -> String {
    alloy_primitives::hex::encode_prefixed(&alloy_primitives::keccak256(signature)[..4])
}

#[test]
fn one_seed_gives_one_result() {
    let project = project(
        "function testLoops(uint8 count, bytes memory data) public { vm.assume(count % 3 != 0);
            for (uint256 i = vm.randomUint() % 8; i < count; i++) keccak256(data); }
        function testRare(uint256 a, uint64 b) public pure { require(uint256(keccak256(abi.encode(a, b))) % 400 != 0); }",
    ).solidity("test/B.t.sol", "contract B { uint256 public literal = 98765; }");
    let run = |flags: &str| {
        let report = project.run(&format!("test --json --fuzz-runs 5000 {flags}")).exits(1).json();
        fs::remove_dir_all(project.path("cache/fuzz")).unwrap();
        without_durations(report)
    };
    let alone = run("--fuzz-seed 1 -j 1");
    assert_eq!(alone, run("--fuzz-seed 1 -j 4"));
    assert_eq!(alone, run("--fuzz-seed 1 --match-path test/A.t.sol"));
    assert_ne!(alone, run("--fuzz-seed 2 -j 1"));
}

#[test]
fn a_suite_draws_on_what_it_imports_and_deploys() {
    // The tests know each number only by its hash, so it can only come from the file that holds it.
    let avoids = |name: &str, number: u64| {
        let hash = alloy_primitives::keccak256(alloy_primitives::U256::from(number).to_be_bytes::<32>());
        format!(
            "function test{name}(uint256 x) public pure {{ require(keccak256(abi.encode(x)) != {hash}); }}"
        )
    };
    let tests = [
        avoids("Imported", 111_222_333_444),
        avoids("Deployed", 555_666_777_888),
        avoids("Unrelated", 999_888_777_666),
    ]
    .concat();
    let suite = format!(
        "import '../src/Near.sol';
        interface Vm {{ function deployCode(string calldata) external returns (address); }}
        contract A {{
            function setUp() public {{ Vm(0x7109709ECfa91a80626fF3989D68f67F5b1DD12D).deployCode('Apart.sol:Apart'); }}
            {tests}
        }}"
    );
    let project = Project::new()
        .solidity("src/Far.sol", "uint256 constant FAR = 111222333444;")
        .solidity("src/Near.sol", "import './Far.sol';")
        .solidity("src/Apart.sol", "contract Apart { uint256 public constant APART = 555666777888; }")
        .solidity("test/A.t.sol", &suite)
        .solidity(
            "test/B.t.sol",
            &format!(
                "uint256 constant OWN = 999888777666; contract B {{ {} }}",
                avoids("Own", 999_888_777_666)
            ),
        );
    project
        .run("test --fuzz-seed 1 --fuzz-runs 10000")
        .exits(1)
        .prints("]] testImported(uint256)")
        .prints("]] testDeployed(uint256)")
        .prints("]] testOwn(uint256)")
        .prints("[PASS] testUnrelated(uint256)");
}

#[test]
fn a_failure_is_saved_where_the_settings_say_and_runs_first() {
    let project = project("function testSmall(uint256 x) public pure { require(x < 1000); }")
        .settings("fuzz.failure_persist_dir = 'saved'");
    project.run("test").exits(1).prints("args=[1000]");
    let saved: Value = serde_json::from_str(&project.read("saved/failures/A/testSmall")).unwrap();
    let forges: Value = serde_json::from_str(&saved_by_forge(&selector("testSmall(uint256)"), 1000)).unwrap();
    assert_eq!(saved, forges);
    project.run("test --fuzz-runs 1").exits(1).prints("args=[1000]] testSmall(uint256) (runs: 0,");
}

#[test]
fn a_case_that_forge_saved_is_replayed() {
    let project = project("function testNeedle(uint256 x) public pure { require(x * 7 != 86415); }")
        .file("cache/fuzz/failures/A/testNeedle", &saved_by_forge(&selector("testNeedle(uint256)"), 12345));
    project.run("test").exits(1).prints("args=[12345 [1.234e4]]] testNeedle(uint256) (runs: 0,");
}

#[test]
fn an_unusable_saved_case_is_skipped_with_a_note() {
    let project = project("function testSide(Side) public {}");
    for (content, why) in [
        (
            saved_by_forge(&selector("testSide(uint8)"), 2),
            "its arguments are not valid values of their types",
        ),
        ("{\"calldata\":".to_owned(), "EOF while parsing"),
    ] {
        project.write("cache/fuzz/failures/A/testSide", &content);
        project.run("test").exits(0).prints("(runs: 256,").says("skipped the saved failure in ").says(why);
    }
}

#[test]
fn a_failure_that_rests_on_random_values_is_replayed_under_any_seed() {
    let project = project(
        "error Drew(uint256);
        function testDraw(bool) public { uint256 value = vm.randomUint(); if (value % 200 == 0) revert Drew(value); }",
    );
    let first = only_row(&project.run("test --json --fuzz-seed 1 --fuzz-runs 10000").exits(1));
    let again = only_row(&project.run("test --json --fuzz-seed 2 --fuzz-runs 1").exits(1));
    assert_eq!(again["reason"], first["reason"]);
}

#[test]
fn a_skipped_test_has_no_counterexample() {
    let row = only_row(
        &project("function testLater(uint256) public { vm.skip(true); }").run("test --json").exits(0),
    );
    assert_eq!((&row["status"], &row["counterexample"]), (&json!("Skipped"), &Value::Null));
}
