//! The reports that people and CI services read.

use std::{io::pipe, process::Stdio};

use crate::project::{Project, Run};

pub(crate) fn verdicts() -> Project {
    Project::new().solidity(
        "test/A.t.sol",
        r#"interface Vm { function skip(bool, string calldata) external; }
        contract A {
            event log(string);
            function testOk() public { emit log("hello"); }
            function testBad() public pure { revert("no"); }
            function testSkip() public { Vm(0x7109709ECfa91a80626fF3989D68f67F5b1DD12D).skip(true, "why"); }
            function testFuzz(uint8 a) public pure { require(a < 7, "big"); }
        }"#,
    )
}

/// `text` with each duration, such as `1.25ms`, replaced by `T`.
fn timeless(text: &str) -> String {
    regex::Regex::new(r"\d+\.\d\d[nµm]?s").unwrap().replace_all(text, "T").into_owned()
}

#[test]
fn the_report_has_forges_words() {
    let run = verdicts().run("test -vv --nmt Fuzz").exits(1);
    assert_eq!(
        timeless(&run.stdout),
        r#"
Ran 3 tests for test/A.t.sol:A
[FAIL: no] testBad() (gas: 406)
[PASS] testOk() (gas: 1962)
Logs:
  hello

[SKIP: why] testSkip() (gas: 0)
Suite result: FAILED. 1 passed; 1 failed; 1 skipped; finished in T (T CPU time)

Ran 1 test suite in T (T CPU time): 1 tests passed, 1 failed, 1 skipped (3 total tests)

Failing tests:
Encountered 1 failing test in test/A.t.sol:A
[FAIL: no] testBad() (gas: 406)
  at test/A.t.sol:7: function testBad() public pure { revert("no"); }
  rerun: skribe test --mp test/A.t.sol --mc '^A$' --mt '^testBad\(\)$'

Encountered a total of 1 failing tests, 1 tests succeeded

Tip: Run `skribe test --rerun` to retry only the 1 failed test
"#
    );
    assert_eq!(run.stderr, "", "progress is only for terminals");
}

#[test]
fn a_fuzz_failure_shows_its_case_and_seed() {
    verdicts()
        .run("test --mt Fuzz --fuzz-seed 42")
        .exits(1)
        .prints("[FAIL: big; counterexample: calldata=0x")
        .prints("07 args=[7]] testFuzz(uint8) (runs: ")
        .prints("Fuzz seed: 0x2a (use `--fuzz-seed` to reproduce)");
}

#[test]
fn display_flags_leave_the_verdict_alone() {
    let project = verdicts();
    assert_eq!(project.run("test -q").exits(1).stdout, "");
    assert!(!project.run("test").exits(1).stdout.contains("Logs:"));
    project.run("test --color always").exits(1).prints("\x1b[32m[PASS]\x1b[0m testOk()");
    project.run("test --live-logs").exits(1).prints("testOk() (gas: 1962)\nLogs:\n  hello\n");
    let [plain, piped] =
        ["", "--show-progress"].map(|flag| project.run(&format!("test --nmt Fuzz {flag}")).exits(1));
    assert_eq!((timeless(&piped.stdout), piped.stderr), (timeless(&plain.stdout), plain.stderr));
    assert!(
        !project.run("test --allow-failure").exits(0).prints("[FAIL: no]").stdout.contains("Failing tests")
    );
}

#[test]
fn a_closed_pipe_keeps_the_exit_code() {
    let project = verdicts();
    for (args, code) in [("test", 1), ("test --mt Ok --json", 0)] {
        let (reader, writer) = pipe().unwrap();
        drop(reader);
        let run = Run::of(project.command(args).stdout(Stdio::from(writer))).exits(code);
        assert_eq!(run.stderr, "");
    }
}

#[test]
fn a_contract_cannot_forge_or_erase_a_row() {
    let project = Project::new().solidity(
        "test/A.t.sol",
        r#"contract A {
            event log(string);
            function testLoud() public {
                emit log("a\n[PASS] fake()\x1b[2A\r\x1b[8mhidden");
                revert("b\n[PASS] fake()\r\x1b[2K");
            }
        }"#,
    );
    let plain = project.run("test -vv").exits(1);
    plain
        .prints(r"[FAIL: b\n[PASS] fake()\r\u{1b}[2K] testLoud()")
        .prints("  a\n  [PASS] fake()\\u{1b}[2A\\rhidden\n");
    project.run("test -vv --color always").prints("\\r\x1b[8mhidden\x1b[0m\n");
}

#[test]
fn the_summary_is_a_table_per_suite() {
    let project = verdicts();
    let run = project.run("test --summary --detailed").exits(1);
    assert!(
        timeless(&run.stdout).contains("| A          | 1      | 2      | 1       | test/A.t.sol | T"),
        "{run:?}"
    );
    project.run("test --summary --md").prints("| Test Suite | Passed | Failed | Skipped |\n|------------|");
}

#[test]
fn junit_has_a_case_per_test() {
    let run = verdicts().run("test --junit -vv").exits(1);
    assert!(run.stdout.starts_with("<?xml") && run.stdout.ends_with("</testsuites>\n"), "{run:?}");
    run.prints(r#"<testsuite name="test/A.t.sol:A" tests="4" disabled="1" errors="0" failures="2""#)
        .prints(r#" skipped="1">"#)
        .prints(r#" classname="test/A.t.sol:A" "#)
        .prints(r#"<failure message="no"/>"#)
        .prints(r#"<skipped message="why"/>"#)
        .prints("Logs:\n  hello");
}
