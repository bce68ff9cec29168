//! Which tests run.

use crate::project::{Project, Run};

fn project() -> Project {
    Project::new()
        .solidity(
            "test/A.t.sol",
            "contract A { function test_one() public {} function test_one_more(uint8) public {} }",
        )
        .solidity(
            "test/deep/B.t.sol",
            "contract B { function test_two() public {} function test_$bad() public pure { revert(); } }",
        )
}

/// The names of the tests that ran, in order.
fn ran(run: &Run) -> String {
    let report = run.json();
    let suites = report.as_object().unwrap().values();
    let signatures = suites.flat_map(|suite| suite["test_results"].as_object().unwrap().keys());
    signatures.map(|signature| signature.split('(').next().unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn filters_select_by_test_contract_and_path() {
    let project = project();
    let absolute = dunce::canonicalize(project.path("test/A.t.sol")).unwrap();
    for (flags, expected) in [
        ("", "test_one test_one_more test_$bad test_two"),
        ("--match-test one", "test_one test_one_more"),
        ("--mt uint8", "test_one_more"),
        ("--mc ^B$ --nmt bad", "test_two"),
        ("--nmc B", "test_one test_one_more"),
        ("--mp test/deep/*", "test_$bad test_two"),
        ("--nmp */deep/*", "test_one test_one_more"),
        ("./test/A.t.sol", "test_one test_one_more"),
        ("B.t.sol", "test_$bad test_two"),
        (absolute.to_str().unwrap(), "test_one test_one_more"),
    ] {
        assert_eq!(ran(&project.run(&format!("test --json {flags}"))), expected, "{flags}");
    }
}

#[test]
fn a_filter_that_matches_nothing_says_so() {
    project()
        .run("test --mt nothing --nmc B")
        .exits(0)
        .says("no tests match the provided pattern:\n\tmatch-test: `nothing`");
    Project::new().run("test").exits(0).prints("No tests found in project!");
}

#[test]
fn list_names_tests_without_running_them() {
    assert_eq!(
        project().run("test --list").exits(0).stdout,
        "test/A.t.sol\n  A\n    test_one\n    test_one_more\n\ntest/deep/B.t.sol\n  B\n    test_$bad\n    test_two\n\n"
    );
}

#[test]
fn rerun_takes_the_last_failures() {
    let project = project();
    assert_eq!(ran(&project.run("test --json --rerun --mc A")), "test_one test_one_more");
    project.run("test").exits(1);
    assert_eq!(project.read("cache/test-failures"), r"test_\$bad");
    assert_eq!(ran(&project.run("test --json --rerun").exits(1)), "test_$bad");
}

#[test]
fn rerun_does_not_lose_a_suite_whose_set_up_failed() {
    let project = project().solidity(
        "test/C.t.sol",
        "contract C { function setUp() public pure { revert(); } function test_c() public {} }",
    );
    project.run("test").exits(1);
    project.run("test --rerun").exits(1).prints("setUp()");
}

#[test]
fn fail_fast_leaves_later_tests_out() {
    let suites: String = (0..9)
        .map(|n| format!("contract C{n} {{ function test_c() public pure {{ revert(); }} }}"))
        .collect();
    let run = Project::new().solidity("test/C.t.sol", &suites).run("test --json --fail-fast -j1").exits(1);
    assert_eq!(ran(&run), "test_c");
}

#[test]
fn run_takes_an_exact_name() {
    let project = project();
    assert_eq!(ran(&project.run("run --json --id test_one").exits(0)), "test_one");
    project.run("run --id test_$bad").exits(1).prints("[FAIL");
    project.run("run --id test_one_more --max-examples 3").exits(0).prints("(runs: 3,");
    project.run("run --id test_on").exits(1).says("no test is named `test_on`");
    project.run("-C test/deep run --id test_two").exits(0).prints("[PASS] test_two()");
}
