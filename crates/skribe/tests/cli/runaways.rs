//! Whatever a test does, it alone fails, and the run ends.

use std::env;

use regex::Regex;

use crate::{
    project::{Project, Run},
    suites::{check_results, copy_of},
};

#[test]
fn a_test_that_knows_no_bounds_fails_alone() {
    let project = Project::new()
        .settings("gas_limit = 30000000\nfuzz.runs = 2\ninvariant = { runs = 2, depth = 2 }")
        .solidity(
            "test/Wild.t.sol",
            "contract Wild {
            function testCalm() public pure {}
            function testLoop() public pure { while (true) {} }
            function testFuzzedLoop(uint256 x) public pure { unchecked { while (true) x = x * 3 + 1; } }
            function testRecursion() public { this.testRecursion(); }
            function testStack() public pure { testStack(); }
            function testMemory(uint8 x) public pure { assembly { mstore(shl(40, add(x, 1)), x) } }
            function testReturnData() public pure { assembly { revert(0, 2000000) } }
            function testLogs() public { while (true) { assembly { log0(0, 100000) } } }
            function testCopy(uint256 x) public pure { assembly { calldatacopy(0, x, not(0)) } }
            function testDeployments() public { while (true) new Tame(); }
        }
        contract Tame { function idle() external {} }
        contract Endless {
            Tame tame = new Tame();
            function invariant_loop() public pure { while (true) {} }
            function invariant_calm() public pure {}
        }",
        );
    for flags in ["", "-vvvv", "--junit"] {
        let run = project.run(&format!("test {flags}")).exits(1);
        assert!(!run.stderr.contains("panicked"), "{}", run.stderr);
    }
    let output = project.run("test --json").json();
    let rows =
        output.as_object().unwrap().values().flat_map(|suite| suite["test_results"].as_object().unwrap());
    let passed: Vec<_> = rows.filter(|(_, row)| row["status"] == "Success").map(|(name, _)| name).collect();
    assert_eq!(passed, ["invariant_calm()", "testCalm()"]);
}

#[test]
fn what_gas_does_not_bound_ends_at_a_limit() {
    let (project, root) = (copy_of("runaways"), "testdata/runaways");
    for flags in ["-vv", "-vvvv"] {
        let run = project.run(&format!("test --root {root} --fuzz-seed 1 --json {flags}")).exits(1);
        check_results(&project.path(root), &run.json());
    }
    let mut command = project.command(&format!("test --root {root} --mt test_(paused|console)Loop -vv"));
    let run = Run::of(command.env("SKRIBE_WORK_LIMIT", "30000000")).exits(1);
    assert_eq!(run.stdout.matches("  again\n").count(), 100);
    run.prints(": while (true) turns++;");
}

/// `CHAOS_RUNS` lengthens it.
#[test]
fn any_sequence_of_cheatcodes_with_any_arguments_ends() {
    // A campaign calls no views. What is left out waits, or would take a random string for a host.
    let unfit =
        Regex::new(r" (view|pure)\b|function (sleep|prompt|create(Select)?Fork|rpc\()[^;]*;").unwrap();
    let calls = unfit.replace_all(include_str!("../../../../cheatcodes/spec/Vm.sol"), "");
    let suite = r#"
        contract Relay {
            fallback() external {
                bytes memory data = msg.data;
                uint256 dice = uint256(keccak256(abi.encode(data, gasleft())));
                uint256 place = 36 + 32 * ((dice >> 8) % (data.length / 32 + 1));
                assembly {
                    if eq(mod(dice, 8), 0) { mstore(add(data, place), shr(byte(0, dice), dice)) }
                    if eq(mod(dice, 32), 1) { mstore(data, sub(place, 17)) }
                    pop(call(gas(), 0x7109709ECfa91a80626fF3989D68f67F5b1DD12D, 0, add(data, 32), mload(data), 0, 0))
                    // Whatever the cheatcode has set up for the next call gets one.
                    pop(call(gas(), 0xbeef, 0, 0, 0, 0, 0))
                }
            }
        }
        contract Chaos {
            struct Interfaces { address account; string[] artifacts; }
            Relay relay = new Relay();
            function targetInterfaces() external view returns (Interfaces[] memory targets) {
                targets = new Interfaces[](1);
                targets[0] = Interfaces(address(relay), new string[](1));
                targets[0].artifacts[0] = "Vm";
            }
            function invariant_nothing() public pure {}
        }"#;
    let runs = env::var("CHAOS_RUNS").unwrap_or("400".into());
    let project = Project::new()
        .settings(&format!("invariant = {{ runs = {runs}, depth = 30 }}"))
        .file("src/Vm.sol", &calls)
        .solidity("test/Chaos.t.sol", &format!("import '../src/Vm.sol';{suite}"));
    let run = project.run("test --fuzz-seed 1").exits(0).prints(&format!("(runs: {runs}, "));
    for declared in Regex::new(r"(?m)^ *function (\w+)").unwrap().captures_iter(&calls) {
        assert!(run.stdout.contains(&format!("| {} ", &declared[1])), "{} was never called", &declared[1]);
    }
}

/// Cheatcodes that change the state under open frames, from contracts that come and go.
#[test]
fn any_nesting_of_calls_and_cheatcodes_ends() {
    let suite = r#"import '../src/Vm.sol';
        Vm constant vm = Vm(0x7109709ECfa91a80626fF3989D68f67F5b1DD12D);
        contract Actor {
            function act(uint256 dice, uint8 depth) external payable {
                for (uint256 turn = 0; turn < 6; turn++) {
                    dice = uint256(keccak256(abi.encode(dice)));
                    address other = dice & 256 == 0 ? msg.sender : address(uint160(0xa0 + (dice >> 9) % 3));
                    if (dice % 4 == 0 && depth < 4) descend(dice, depth + 1, other);
                    else step((dice >> 16) % 28, (dice >> 32) % 3, other);
                }
            }
            function descend(uint256 dice, uint8 depth, address other) private {
                bytes memory data = abi.encodeCall(this.act, (dice, depth));
                bytes memory code = abi.encodePacked(hex"600b380380600b5f395ff3", address(this).code);
                uint256 way = (dice >> 64) % 6;
                if (way < 2) assembly { other := create(0, add(code, 32), mload(code)) }
                if (way == 2) vm.etch(other, address(this).code);
                bool ok;
                if (way == 3) (ok,) = address(this).delegatecall(data);
                else if (way == 4) (ok,) = other.staticcall{gas: 1e6}(data);
                else (ok,) = other.call{value: dice >> 255}(data);
            }
            function step(uint256 kind, uint256 n, address other) private {
                if (kind < 3) vm.snapshotState();
                else if (kind < 6) vm.revertToState(vm.snapshotState() * n / 3);
                else if (kind < 9) assembly { sstore(n, add(sload(n), selfbalance())) tstore(n, 1) log0(0, 0) }
                else if (kind == 9) revert();
                else if (kind == 10) selfdestruct(payable(other));
                else if (kind == 11) vm.deal(address(this), n == 0 ? type(uint256).max : n);
                else if (kind == 12) vm.copyStorage(other, address(this));
                else if (kind == 13) vm.cloneAccount(other, address(this));
                else if (kind == 14) vm.cool(address(this));
                else if (kind == 15) vm.prank(other, n == 0);
                else if (kind == 16) vm.mockCall(other, n, bytes(""), "");
                else if (kind == 17) vm.mockFunction(other, address(this), abi.encodePacked(this.act.selector));
                else if (kind == 18) n == 0 ? vm.pauseGasMetering() : vm.resetGasMetering();
                else if (kind == 19) vm.resumeGasMetering();
                else if (kind == 20) vm.setNonceUnsafe(address(this), n == 0 ? type(uint64).max : 0);
                else if (kind == 21) vm.expectRevert();
                else if (kind == 22) vm.startStateDiffRecording();
                else if (kind == 23) vm.getStateDiff();
                else if (kind == 24) vm.setArbitraryStorage(other);
                else if (kind == 25) vm.broadcast(other);
                else if (kind == 26) vm.setEvmVersion(n == 0 ? "cancun" : "prague");
                else vm.store(other, bytes32(n), bytes32(kind));
            }
        }
        contract Stage {
            function play(uint256 dice) external { new Actor().act(dice, 0); }
        }
        contract Nesting {
            Stage stage = new Stage();
            function targetContracts() external view returns (address[] memory targets) {
                targets = new address[](1);
                targets[0] = address(stage);
            }
            function invariant_nothing() public pure {}
        }"#;
    let runs = env::var("CHAOS_RUNS").unwrap_or("200".into());
    let project = Project::new()
        .settings(&format!("evm_version = 'prague'\ninvariant = {{ runs = {runs}, depth = 5 }}"))
        .file("src/Vm.sol", include_str!("../../../../cheatcodes/spec/Vm.sol"))
        .solidity("test/Nesting.t.sol", suite);
    for flags in ["", "--isolate"] {
        project.run(&format!("test --fuzz-seed 1 {flags}")).exits(0).prints(&format!("(runs: {runs}, "));
    }
}
