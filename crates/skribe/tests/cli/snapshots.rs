//! `skribe snapshot`, and the files of the snapshot cheatcodes.

use crate::project::Project;

fn project() -> Project {
    Project::new().solidity(
        "test/A.t.sol",
        "interface Vm { function skip(bool) external; }
        contract A {
            uint256 total;
            function test_store() public { total = 1; }
            function test_skip() public { Vm(0x7109709ECfa91a80626fF3989D68f67F5b1DD12D).skip(true); }
            function testFuzz(bytes calldata data) public { total = data.length; }
        }",
    )
}

const UNIT_LINES: &str = "A:test_skip() (gas: 0)\nA:test_store() (gas: 22278)";

#[test]
fn the_file_has_forges_format_and_passes_its_own_check() {
    let project = project();
    project.run("snapshot --mt ^test_").exits(0);
    assert_eq!(project.read(".gas-snapshot"), UNIT_LINES);
    project.run("snapshot --mt ^test_ --check").exits(0);
    project.run("snapshot --mt ^test_ --check --tolerance 0").exits(0);
    project
        .run("snapshot --check")
        .exits(1)
        .prints("No matching snapshot entry found for \"A::testFuzz(bytes)\" in snapshot file");
    project.run("snapshot --mt ^test_ --min 1 --snap other").exits(0);
    assert_eq!(project.read("other"), "A:test_store() (gas: 22278)");
}

#[test]
fn a_changed_figure_fails_the_check_unless_it_is_tolerated() {
    let project = project()
        .file(".gas-snapshot", "\u{feff}A:test_store() (gas: 22000)  \r\n\r\nGone:test() (gas: 1)\r\n");
    let run = project.run("snapshot --mt store --check").exits(1);
    assert!(run.stdout.ends_with(
        "Diff in \"A::test_store()\": consumed \"(gas: 22278)\" gas, expected \"(gas: 22000)\" gas \n"
    ));
    project.run("snapshot --mt store --check --tolerance 1").exits(1);
    project.run("snapshot --mt store --check --tolerance 2").exits(0);
}

#[test]
fn diff_lists_changes_and_writes_nothing() {
    let recorded = "A:test_store() (gas: 20000)\nA:test_skip() (gas: 0)";
    let project = project().file(".gas-snapshot", recorded);
    project.run("snapshot --diff").exits(0).prints(&format!(
        "━ A::test_skip() (gas: 0 → 0 | 0 0.000%)
↑ A::test_store() (gas: 20000 → 22278 | 2278 11.390%)

New tests:
  + A::testFuzz(bytes)

{}
Total tests: 2, ↑ 1, ↓ 0, ━ 1
Overall gas change: 2278 (11.390%)
",
        "-".repeat(80)
    ));
    project.run("snapshot --diff --diff-sort absolute-desc").prints("%)\n━ A::test_skip()");
    assert_eq!(project.read(".gas-snapshot"), recorded);
}

#[test]
fn fuzz_lines_are_the_same_on_any_thread_count() {
    let project = project();
    project.run("snapshot -j1 --snap one").exits(0);
    project.run("snapshot -j3 --snap three").exits(0);
    assert_eq!(project.read("one"), project.read("three"));
}

#[test]
fn saved_failures_do_not_count() {
    let code = "contract A { function testFuzz(uint256 a) public pure { require(a % 251 != 17); } }";
    let project = Project::new().solidity("test/A.t.sol", code);
    project.run("test --fuzz-seed 1 --fuzz-runs 20000").exits(1);
    project.run("test --fuzz-seed 1 --fuzz-runs 1").exits(1);
    project.run("snapshot --fuzz-seed 1 --fuzz-runs 1").exits(0);
}

#[test]
fn a_filter_that_matches_nothing_keeps_the_file() {
    let project = project().file(".gas-snapshot", UNIT_LINES);
    project.run("snapshot --mt nothing").exits(0).says("no tests match");
    assert_eq!(project.read(".gas-snapshot"), UNIT_LINES);
}

#[test]
fn when_only_fuzz_lines_differ_the_check_says_so() {
    let project =
        project().file(".gas-snapshot", &format!("A:testFuzz(bytes) (runs: 256, μ: 1, ~: 1)\n{UNIT_LINES}"));
    project.run("snapshot --check").exits(1).prints("Only fuzz tests differ").prints("Regenerate it once");
}

#[test]
fn contracts_of_one_name_both_pass_the_check() {
    let project = project().solidity("test/Other.t.sol", "contract A { function test_store() public {} }");
    project.run("snapshot").exits(0);
    project.run("snapshot --check").exits(0);
}

#[test]
fn a_bad_file_or_a_failing_test_changes_nothing() {
    let project = project();
    project.run("snapshot --check").exits(1).says("cannot read .gas-snapshot");
    let project = project.file(".gas-snapshot", "A:test() (gas: 1)\n<<<<<<< HEAD");
    project.run("snapshot --diff").exits(1).says(".gas-snapshot:2: expected a line such as");
    let project =
        project.solidity("test/B.t.sol", "contract B { function test() public pure { revert(); } }");
    project.run("snapshot").exits(1).prints("Failing tests:");
    assert_eq!(project.read(".gas-snapshot"), "A:test() (gas: 1)\n<<<<<<< HEAD");
}

#[test]
fn a_test_can_tell_that_it_runs_for_a_snapshot() {
    let code = "interface Vm { function isContext(uint8) external view returns (bool); }
        contract A {
            Vm constant vm = Vm(0x7109709ECfa91a80626fF3989D68f67F5b1DD12D);
            function test() public view { require(vm.isContext(0) && !vm.isContext(1) && vm.isContext(3)); }
        }";
    let project = Project::new().solidity("test/A.t.sol", code);
    project.run("snapshot").exits(0);
    project.run("test").exits(1);
}

fn recording(group: &str) -> Project {
    let code = format!(
        "interface Vm {{ function snapshotValue(string calldata, string calldata, uint256) external; }}
        contract A {{
            Vm constant vm = Vm(0x7109709ECfa91a80626fF3989D68f67F5b1DD12D);
            function test_b() public {{ vm.snapshotValue('{group}', 'b', 2); }}
            function test_a() public {{ vm.snapshotValue('{group}', 'a', 1); }}
        }}"
    );
    Project::new().solidity("test/A.t.sol", &code)
}

#[test]
fn recorded_values_are_written_and_checked() {
    let project = recording("G");
    project.run("test --json").exits(0);
    project.run("test --gas-snapshot-emit false").exits(0);
    assert!(!project.path("snapshots").exists());
    project.run("test").exits(0);
    assert_eq!(project.read("snapshots/G.json"), "{\n  \"a\": \"1\",\n  \"b\": \"2\"\n}");

    project.write("snapshots/G.json", r#"{ "a": "5" }"#);
    project
        .run("test --gas-snapshot-check true")
        .exits(1)
        .prints("2 tests passed, 0 failed, 0 skipped (2 total tests)")
        .says("[G] Failed to match snapshots:\n- [a] 5 → 1\n")
        .says("Snapshots differ from previous run");
    assert_eq!(project.read("snapshots/G.json"), r#"{ "a": "5" }"#);
}

#[test]
fn a_group_cannot_name_a_file_elsewhere() {
    let project = recording("../package");
    project.run("test").exits(1).says("outside the snapshots folder");
    assert!(!project.path("package.json").exists());
}
