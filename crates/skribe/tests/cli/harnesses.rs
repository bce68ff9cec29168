//! `skribe fuzz` on harnesses that are written for Echidna and Medusa.

use serde_json::Value;

use crate::project::{Project, Run};

const HARNESSES: &str = r#"
contract Faucet {
    mapping(address => uint256) credit;
    function refill() public { credit[msg.sender] = 100; }
    function spend() public { credit[msg.sender] -= 1; }
    function bonus() public { credit[msg.sender] += 1; }
    function echidna_capped() public view returns (bool) { return credit[msg.sender] <= 100; }
    function echidna_none_for_zero() public view returns (bool) { return credit[address(0)] == 0; }
    function echidna_revert_without_credit() public view returns (bool) { require(credit[msg.sender] > 0); return true; }
    function echidna_revert_always() public pure returns (bool) { revert(); }
    function echidna_broken_from_the_start() public pure returns (bool) { return false; }
}
contract Vesting {
    uint256 immutable start = block.timestamp;
    uint256 held;
    bool drained;
    receive() external payable { held += msg.value; }
    function drain() public { if (held > 1e9 && block.timestamp > start + 30 days) drained = true; }
    function property_never_drained() public view returns (bool) { return !drained; }
    function property_holds_what_was_sent() public view returns (bool) { return address(this).balance == held; }
}
contract Endless {
    uint256 turns;
    function set(uint256 to) public { turns = to; }
    function echidna_ends() public view returns (bool) { for (uint256 i; i < turns; i++) {} return true; }
}
contract Asserts {
    event AssertionFailed(string what);
    uint8 level;
    function raise(uint8 by) public { level += by; }
    function byPanic() public view { assert(level < 200); }
    function byEvent(uint256 key) public { if (key > 7) { emit AssertionFailed("key"); revert(); } }
    function refuses() public pure { revert("no"); }
    function property_with_an_assert() public view { assert(level != 1); }
    function optimize_level() public view returns (int256) { return int256(uint256(level)); }
}
interface Vm { function startPrank(address) external; }
contract Echo { function sender() public view returns (address) { return msg.sender; } }
contract Setting {
    address immutable deployer = msg.sender;
    uint256 immutable endowment = msg.value;
    uint256 immutable start = block.timestamp;
    Echo echo = new Echo();
    mapping(address => bool) called;
    constructor() payable {}
    function prank() public { Vm(0x7109709ECfa91a80626fF3989D68f67F5b1DD12D).startPrank(address(1)); }
    function note() public { called[msg.sender] = true; }
    function property_pranks_end() public view returns (bool) { return echo.sender() == address(this); }
    function property_as_echidna() public view returns (bool) {
        return deployer == address(0x30000) && msg.sender == address(0x10000) && start == 1524785992
            && address(this) == 0x00a329c0648769A73afAc7F9381E08FB43dBEA72;
    }
    function property_as_configured() public view returns (bool) {
        return deployer == address(0x42) && msg.sender == address(0x43) && endowment == 100 ether
            && !called[address(0x10000)] && block.timestamp == start;
    }
}
contract Doomed { function end() public { selfdestruct(payable(msg.sender)); } }
contract Built {
    Asserts immutable other;
    uint256 immutable limit;
    constructor(Asserts other_, uint256 limit_) { (other, limit) = (other_, limit_); }
    function property_built() public view returns (bool) { return address(other).code.length > 0 && limit == 5; }
    function property_other_is_idle() public view returns (bool) { return other.optimize_level() == 0; }
}
"#;

fn project() -> Project {
    Project::new().solidity("src/Harnesses.sol", HARNESSES)
}

fn fuzz(project: &Project, args: &str) -> Run {
    project.run(&format!("fuzz --json --seed 1 --runs 40 {args}"))
}

fn row<'a>(report: &'a Value, contract: &str, signature: &str) -> &'a Value {
    &report[format!("src/Harnesses.sol:{contract}")]["test_results"][signature]
}

/// The rows that failed, and the number of those that did not.
fn verdicts(report: &Value) -> (Vec<&str>, usize) {
    let rows =
        report.as_object().unwrap().values().flat_map(|suite| suite["test_results"].as_object().unwrap());
    let (failed, passed): (Vec<_>, Vec<_>) = rows.partition(|(_, row)| row["status"] == "Failure");
    (failed.into_iter().map(|(signature, _)| signature.as_str()).collect(), passed.len())
}

fn calls(row: &Value) -> &[Value] {
    row["counterexample"]["Sequence"][1].as_array().unwrap()
}

#[test]
fn each_mode_has_its_rows_and_verdicts() {
    let project = project();
    let report = fuzz(&project, "--contract Faucet").exits(1).json();
    let failed = ["echidna_broken_from_the_start()", "echidna_capped()", "echidna_revert_without_credit()"];
    assert_eq!(verdicts(&report), (failed.into(), 2));
    let names: Vec<_> =
        calls(row(&report, "Faucet", failed[1])).iter().map(|call| &call["func_name"]).collect();
    assert_eq!(names, ["refill", "bonus"]);
    assert!(calls(row(&report, "Faucet", failed[0])).is_empty());

    let report = fuzz(&project, "--contract Vesting").exits(1).json();
    assert_eq!(verdicts(&report), (vec!["property_never_drained()"], 1));
    let [paid, _] = calls(row(&report, "Vesting", "property_never_drained()")) else { panic!("{report}") };
    assert_eq!((&paid["calldata"], &paid["value"]), (&"0x".into(), &"0x3b9aca01".into()));

    let report = fuzz(&project, "--contract Asserts --test-mode assertion").exits(1).json();
    assert_eq!(verdicts(&report), (vec!["byEvent(uint256)", "byPanic()", "property_with_an_assert()"], 3));
    assert_eq!(row(&report, "Asserts", "byEvent(uint256)")["reason"], "AssertionFailed(\"key\")");
    assert_eq!(calls(row(&report, "Asserts", "byPanic()"))[0]["args"], "200");

    let report = fuzz(&project, "--contract Asserts --test-mode overflow").exits(1).json();
    assert_eq!(verdicts(&report), (vec!["Integer (over/under)flow"], 0));
    let report = fuzz(&project, "--contract Asserts --test-mode optimization").exits(0).json();
    assert_eq!(
        row(&report, "Asserts", "optimize_level()")["kind"]["Invariant"]["optimization_best_value"],
        "255"
    );
    let report = fuzz(&project, "--contract Asserts --test-mode exploration").exits(0).json();
    assert_eq!(row(&report, "Asserts", "exploration")["kind"]["Invariant"]["runs"], 40);

    project.write("doom.yaml", "testDestruction: true");
    fuzz(&project, "--contract Doomed --config doom.yaml").exits(0);
    let report = fuzz(&project, "--contract Doomed --config doom.yaml --evm-version london").exits(1).json();
    assert_eq!(
        verdicts(&report).0,
        ["No contract can be self-destructed", "Target contract is not self-destructed"]
    );

    fuzz(&project, "--contract Asserts").exits(1).says("needs `--test-mode assertion`");
    fuzz(&project, "--contract Built").exits(1).says("needs a value for `other_`");
    fuzz(&project, "--contract Nobody").exits(1).says("no contract is named `Nobody`");
    fuzz(&project, "--test-mode assertion").exits(1).says("name it with --contract");
}

#[test]
fn settings_come_from_echidnas_or_medusas_file() {
    let echidna = "\u{feff}deployer: 0x42\r\npsender: \"0x43\"\r\nsender: [\"0x44\"]\r\nmaxTimeDelay: 0\r\n\
        balanceContract: 100000000000000000000\r\nsymExec: true\r\nmutConsts: [1, 1, 1, 1]\r\ntestLimit: 2000\r\n";
    let medusa = r#"{"fuzzing": {"targetContracts": ["Asserts", "Built"], "pruneFrequency": 5,
        "constructorArgs": {"Built": {"other_": "DeployedContract:Asserts", "limit_": "5"}},
        "testing": {"stopOnFailedTest": false, "excludeFunctionSignatures": ["Asserts.byEvent(uint256)"],
            "assertionTesting": {"panicCodeConfig": {"failOnAssertion": false, "failOnArithmeticUnderflow": true}}}}}"#;
    let project = project().file("echidna.yaml", echidna).file("medusa.json", medusa);

    let report = fuzz(&project, "--contract Setting").exits(1).json();
    assert_eq!(verdicts(&report), (vec!["property_as_configured()"], 2));
    let run = project.run("fuzz --json --contract Setting --config echidna.yaml").exits(1);
    assert_eq!(verdicts(&run.json()), (vec!["property_as_echidna()"], 2));
    run.says("echidna.yaml: these keys have no effect: mutConsts, symExec\n");

    let run = fuzz(&project, "--config medusa.json").exits(1).says("no effect: fuzzing.pruneFrequency\n");
    assert_eq!(verdicts(&run.json()), (vec!["raise(uint8)", "property_other_is_idle()"], 5));

    for (text, complaint) in [
        ("seed: 1\nseqLen: many", "invalid `seqLen` in bad.yaml:2: `many` is not an unsigned integer"),
        ("testMaxGas: 20000", "invalid `testMaxGas` in bad.yaml:1: 20000 gas pays for no call"),
        ("sender: []", "there must be a sender"),
        ("testMode: guess", "invalid `testMode` in bad.yaml"),
        ("- a list", "bad.yaml: expected keys with values"),
        (
            "filterBlacklist: false\nfilterFunctions: [refill]",
            "none of the functions to call exists: [refill]",
        ),
    ] {
        project.write("bad.yaml", text);
        fuzz(&project, "--contract Faucet --config bad.yaml").exits(1).says(complaint);
    }
    project.write("poor.yaml", "testMaxGas: 21001");
    fuzz(&project, "--contract Faucet --config poor.yaml")
        .exits(1)
        .prints("too low to pay for a call's data");
}

#[test]
fn a_failure_is_replayed_and_written_as_a_test_that_fails_until_the_fix() {
    let project = project().file("short.yaml", "propMaxGas: 60000");
    let subjects = [
        "--contract Faucet",
        "--contract Vesting",
        "--contract Endless --config short.yaml",
        "--contract Asserts --test-mode assertion",
        "--contract Asserts --test-mode overflow",
    ];
    for subject in subjects {
        fuzz(&project, subject).exits(1);
        project.run(&format!("fuzz {subject} --write-test")).exits(0).prints("Wrote test/regressions/");
    }
    project
        .run("fuzz --contract Faucet --mt capped --replay")
        .exits(1)
        .prints("Faucet::bonus()")
        .prints(r"write as a test: skribe fuzz --contract=Faucet --mp src/Harnesses.sol --mc '^Faucet$' --mt '^echidna_capped\(\)$' --write-test");
    project
        .run("fuzz --contract Endless --config short.yaml --replay")
        .exits(1)
        .prints("[FAIL: EvmError: OutOfGas]");
    let report = project.run("test --json").exits(1).json();
    let (failed, passed) = verdicts(&report);
    assert!(
        failed.len() == 9 && failed.iter().all(|it| it.starts_with("test_regression_")) && passed == 0,
        "{failed:?}"
    );

    let fixes = [
        ("+= 1;", "+= 0;"),
        ("> 0); return true;", "> 1000); return true;"),
        ("{ return false; }", "{ return true; }"),
        ("drained = true", "drained = false"),
        ("turns = to", "turns = to % 3"),
        ("level += by;", "require(by == 0); level = by;"),
        ("key > 7", "false"),
    ];
    let fixed = fixes.iter().fold(HARNESSES.to_owned(), |code, (bug, fix)| code.replace(bug, fix));
    let project = project.solidity("src/Harnesses.sol", &fixed);
    project.run("test").exits(0).prints("9 tests passed");
    project.run("fuzz --contract Faucet --replay").exits(0).prints("No saved failure still fails.");
}

#[test]
fn a_lone_file_needs_no_project_and_a_misshapen_property_is_refused() {
    let lone = "contract Lone { bool on; function flip() public { on = true; }
        function echidna_off() public view returns (bool) { return !on; } }
        contract Odd { function echidna_odd(uint256) public pure returns (bool) { return true; } }";
    let project = Project::empty().solidity("Lone.sol", lone);
    project
        .run("fuzz Lone.sol --use 0.8.30 --contract Lone")
        .exits(1)
        .prints("replay: skribe fuzz --contract=Lone Lone.sol --use=0.8.30 --mc");
    assert!(!project.path("out").exists());
    project
        .run("fuzz Lone.sol --use 0.8.30")
        .exits(1)
        .says("Odd.echidna_odd(uint256) must take no arguments");
}
