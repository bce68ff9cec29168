//! Text that a contract chooses stays text in every report.

use regex::Regex;

use crate::project::Project;

/// What `NASTY` below holds.
const NASTY: &str = "</a>]]>&\"'\n[PASS] fake()\r\x1b[2K\x1b]0;x\x07\u{9b}1A\u{85}\x08\x0c\0\u{202e}\u{2066}\u{2028}\u{ffff}<script>";

const SOURCE: &str = r#"
string constant NASTY = "</a>]]>&\"'\n[PASS] fake()\r\x1b[2K\x1b]0;x\x07\u009b1A\u0085\x08\x0c\x00\u202e\u2066\u2028\uffff\x3cscript>";
contract Loud {
    event Said(string text);
    error Refused(string text);
    bool public broken;
    function echo(string memory text) public returns (string memory) { emit Said(text); return text; }
    function refuse() public pure { revert Refused(NASTY); }
    function halt(uint256 x) public pure { require(x < 9, NASTY); }
    function breakIt(string memory) public { broken = true; }
}"#;

const SUITE: &str = r#"import "../src/Loud.sol";
interface Vm {
    function label(address, string calldata) external;
    function skip(bool, string calldata) external;
    function assertEq(string calldata, string calldata, string calldata) external;
    function expectEmit() external;
    function snapshotValue(string calldata, uint256) external;
    function envUint(string calldata) external;
}
Vm constant vm = Vm(0x7109709ECfa91a80626fF3989D68f67F5b1DD12D);
contract Base {
    event log(string);
    event Said(string text);
    Loud loud = new Loud();
    function setUp() public { vm.label(address(loud), NASTY); vm.label(address(this), NASTY); emit log(NASTY); }
}
contract Passing is Base {
    function testEcho() public { loud.echo(NASTY); loud.halt(8); vm.snapshotValue(NASTY, 1); }
    function testSkip() public { vm.skip(true, NASTY); }
}
contract Failing is Base {
    string[] public fixtureText = [NASTY];
    function testReason() public view { loud.halt(9); }
    function testError() public view { loud.refuse(); }
    function testRaw() public pure { bytes memory data = bytes(NASTY); assembly { revert(add(data, 32), 28) } }
    function testSelector() public pure { bytes memory data = bytes(NASTY); assembly { revert(add(data, 32), mload(data)) } }
    function testAssertion() public { vm.assertEq(NASTY, "", NASTY); }
    function testCheatcode() public { vm.envUint(NASTY); }
    function testEvent() public { vm.expectEmit(); emit Said(NASTY); loud.echo(string.concat(NASTY, "!")); }
    function testFuzz(string memory text) public pure { require(keccak256(bytes(text)) != keccak256(bytes(NASTY)), text); }
    function tableText(string memory text) public pure { revert(text); }
    function invariant_whole() public view { require(!loud.broken(), NASTY); }
}
contract Unborn { constructor() { revert(NASTY); } function testNothing() public {} }
contract Harness {
    event AssertionFailed(string);
    function shout(string memory) public { emit AssertionFailed(NASTY); }
}"#;

fn project() -> Project {
    Project::new()
        .settings("invariant = { runs = 4, depth = 9, show_solidity = true }\nfuzz.seed = '1'")
        .solidity("src/Loud.sol", SOURCE)
        .solidity("test/Suite.t.sol", SUITE)
}

/// Neither a terminal nor XML 1.0 takes any of its characters for something else, and no line of it is forged.
#[track_caller]
fn assert_inert(output: &str, origin: &str) {
    let active =
        Regex::new(r"[[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}\x{ffff}]--[\n\t]]|(?m)^\[PASS\] fake").unwrap();
    assert_eq!(active.find(output), None, "{origin}:\n{output}");
    assert!(output.contains("] fake()"), "{origin}:\n{output}");
}

#[test]
fn no_command_lets_a_contract_steer_the_terminal() {
    let project = project();
    project.run("test --mc Passing").exits(0);
    project.write("snapshots/Passing.json", &serde_json::json!({ NASTY: NASTY }).to_string());
    for args in [
        "test --mc Passing --gas-snapshot-check true",
        "test -vvvvv --gas-report --summary",
        "test -vvvv --mt testEcho --decode-internal",
        "test --live-logs --allow-failure",
        "snapshot",
        "run -vvv",
        "fuzz --runs 300 -vvv",
        "fuzz --write-test",
        "fuzz --contract Harness --test-mode assertion --runs 9 -vvv",
        "coverage",
        "mutate",
    ] {
        let run = project.run(args);
        if args != "fuzz --write-test" {
            assert_inert(&(run.stdout + &run.stderr), args);
        }
    }
}

#[test]
fn text_stays_text_in_json_xml_and_html() {
    let project = project();
    let report = project.run("test --json -vvvv").exits(1).json();
    let row = &report["test/Suite.t.sol:Failing"]["test_results"]["testReason()"];
    assert_eq!((&row["reason"], &row["decoded_logs"][0]), (&NASTY.into(), &NASTY.into()));
    assert!(row["labeled_addresses"].as_object().unwrap().values().all(|label| label == NASTY));

    project.run("test --mt testEcho --flamegraph").exits(0);
    project.run("mutate --mc Passing --report html").exits(0);
    let junit = project.run("test --junit -vv --color always").exits(1).stdout;
    let (picture, page) =
        (project.read("cache/flamegraph_Passing_testEcho.svg"), project.read("mutants.html"));
    for (kind, document) in [("JUnit", &junit), ("SVG", &picture), ("HTML", &page)] {
        assert_inert(document, kind);
        assert!(document.contains("&lt;/a&gt;]]&gt;&amp;") && !document.contains("</a>]]>"), "{kind}");
    }
}
