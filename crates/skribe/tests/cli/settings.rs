//! Settings reach the tests, from wherever they were given.

use crate::project::{Project, Run};

fn project() -> Project {
    Project::new().solidity(
        "test/A.t.sol",
        "contract A {
            event log_named_uint(string, uint256);
            function testFuzz(uint256) public {}
            /// forge-config: default.fuzz.runs = 2
            function testInline(uint256) public {}
            function testBlock() public {
                emit log_named_uint('number', block.number);
                emit log_named_uint('chain', block.chainid);
                emit log_named_uint('sender', uint160(msg.sender));
            }
        }",
    )
}

#[test]
fn each_source_beats_the_one_before() {
    let project = project().settings("fuzz.runs = 3\n[profile.ci]\nfuzz.runs = 4");
    project.run("test").prints("testFuzz(uint256) (runs: 3,");
    project.write(".env", "\u{feff}FOUNDRY_PROFILE=ci  \r\n\r\n");
    project.run("test").prints("testFuzz(uint256) (runs: 4,");
    let run = |args| Run::of(project.command(args).env("FOUNDRY_FUZZ_RUNS", "5"));
    run("test").prints("testFuzz(uint256) (runs: 5,");
    run("test --fuzz-runs 6").prints("testFuzz(uint256) (runs: 6,").prints("testInline(uint256) (runs: 2,");
}

#[test]
fn flags_set_the_chain() {
    project()
        .run("test -vv --mt Block --block-number 7 --chain mainnet --sender 0x0000000000000000000000000000000000001000")
        .exits(0)
        .prints("number: 7\n  chain: 1\n  sender: 4096\n");
}

#[test]
fn a_gas_limit_over_the_enabled_cap_fails_the_suite() {
    let run = project().run("test --enable-tx-gas-limit").exits(1);
    run.prints("[FAIL: EVM error; transaction validation error: transaction gas limit (1073741824)");
}

#[test]
fn flags_that_change_nothing_are_accepted_and_not_repeated() {
    let project =
        Project::new().solidity("test/A.t.sol", "contract A { function test() public pure { revert(); } }");
    project
        .run("test --etherscan-api-key KEY --fuzz-input-file x --no-auto-detect")
        .exits(1)
        .prints("rerun: skribe test --mp ");
}

#[test]
fn the_root_is_found_from_below_or_given() {
    let project = project();
    Run::of(project.command("test").current_dir(project.path("test"))).exits(0).prints("test/A.t.sol:A");
    Run::of(Project::empty().command("test --root").arg(project.path("")).current_dir("/"))
        .exits(0)
        .prints("3 tests passed");
}

#[test]
fn a_misspelt_key_gets_a_warning() {
    project()
        .settings("via_it = true")
        .run("test")
        .exits(0)
        .says("unknown key `via_it` in [profile.default]; did you mean `via_ir`?");
}

#[test]
fn a_broken_dotenv_is_named_but_not_quoted() {
    let run = Project::new()
        .file(".env", "B='two\nlines'\n\nA KEY\nC=1")
        .run("test")
        .exits(0)
        .says(".env:4: this line is not NAME=value");
    assert!(!run.stderr.contains("A KEY"));
}

/// The figures are Forge's.
#[test]
fn a_frame_from_before_berlin_pays_for_no_cold_account() {
    let code = r#"interface Vm { function setEvmVersion(string calldata) external; }
        contract Target {
            function upgrade() public { Vm(0x7109709ECfa91a80626fF3989D68f67F5b1DD12D).setEvmVersion("cancun"); }
            function rest() public {}
        }
        contract A {
            Target first;
            Target second;
            function setUp() public { first = new Target(); second = new Target(); }
            function up() internal { first.upgrade(); first.rest(); }
            function testSwitch() public { up(); second.rest(); }
            function testBalance() public { up(); require(address(0x1234).balance == 0); }
            function testSize() public { up(); require(address(0x1234).code.length == 0); }
            function testHash() public { up(); require(address(0x1234).codehash == 0); }
            function testCopy() public { up(); assembly { extcodecopy(0x1234, 0, 0, 32) } }
            function testCall() public { up(); (bool ok,) = address(0x1234).call(""); require(ok); }
            function testStore() public { up(); assembly { sstore(7, add(sload(8), 1)) } }
            function testLoop() public {
                up();
                for (uint160 i = 0x1000; i < 0x1100; i++) require(address(i).balance + address(i + 0x1000).code.length == 0);
            }
            function testDestruct() public { up(); selfdestruct(payable(address(0x1234))); }
        }"#;
    let project = Project::new().settings("evm_version = 'istanbul'").solidity("test/A.t.sol", code);
    let [plain, isolated] = ["test --json", "test --json --isolate"].map(|args| project.run(args).json());
    for (name, expected) in [
        ("testBalance()", [7782, 49910]),
        ("testCall()", [7994, 71122]),
        ("testCopy()", [7746, 49874]),
        ("testDestruct()", [39610, 81738]),
        ("testHash()", [7767, 49895]),
        ("testLoop()", [489594, 531722]),
        ("testSize()", [7783, 49911]),
        ("testStore()", [29877, 72005]),
        ("testSwitch()", [9500, 72692]),
    ] {
        let results = [&plain, &isolated].map(|run| &run["test/A.t.sol:A"]["test_results"][name]);
        assert_eq!(results.map(|it| it["kind"]["Unit"]["gas"].as_u64().unwrap()), expected, "{name}");
    }
}
