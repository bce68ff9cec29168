//! Traces, the places of failures, and the commands that reproduce them.
//!
//! The files in `testdata/traces/expected` are what Forge 1.7.1 prints for the same flags.

use std::{env, path::Path, process::Command};

use regex::Regex;

use crate::{
    project::{Project, Run},
    suites::copy_of,
};

const ROOT: &str = "testdata/traces";

/// `testdata/traces`, in a folder of its own.
pub(crate) struct Traced(Project);

impl Traced {
    pub(crate) fn new() -> Self {
        Self(copy_of("traces"))
    }

    /// Adds a test file that imports the test base and the vault.
    pub(crate) fn with(self, file: &str, code: &str) -> Self {
        let imports = r#"import "skribe/Test.sol"; import "../src/Vault.sol";"#;
        Self(self.0.solidity(&format!("{ROOT}/test/{file}"), &format!("{imports}\n{code}")))
    }

    pub(crate) fn command(&self, flags: &str) -> Command {
        let mut command = self.0.command(&format!("test {flags}"));
        command.current_dir(self.0.path(ROOT));
        command
    }

    pub(crate) fn run(&self, flags: &str) -> Run {
        Run::of(&mut self.command(flags))
    }

    pub(crate) fn read(&self, path: &str) -> String {
        self.0.read(&format!("{ROOT}/{path}"))
    }

    /// Compares all from the first suite to the totals, but for durations.
    #[track_caller]
    pub(crate) fn matches(&self, flags: &str, expected: &str) {
        let run = self.run(flags);
        let report = Regex::new(r"(?s)Ran \d+ tests? for .*\n(?:Ran 1 test suite)").unwrap();
        let report = report.find(&run.stdout).unwrap_or_else(|| panic!("{run:?}")).as_str();
        let report = Regex::new(r"; finished in .*|\nRan 1 test suite").unwrap().replace_all(report, "");
        assert_eq!(report.trim_end(), self.read(&format!("expected/{expected}.txt")).trim_end(), "{flags}");
    }

    /// Runs shell text, with the binary on the path.
    #[cfg(unix)]
    fn shell(&self, text: &str) -> Run {
        let folder = Path::new(env!("CARGO_BIN_EXE_skribe")).parent().unwrap();
        let path = format!("{}:{}", folder.display(), env::var("PATH").unwrap());
        let mut shell = Command::new("sh");
        for (name, value) in self.command("").get_envs() {
            match value {
                Some(value) => shell.env(name, value),
                None => shell.env_remove(name),
            };
        }
        Run::of(shell.args(["-c", text]).current_dir(self.0.path(ROOT)).env("PATH", path))
    }
}

/// The lines between the recap's row for `test` and its command.
#[track_caller]
fn explanation(run: &Run, test: &str) -> Vec<String> {
    let recap = run.stdout.split_once("Failing tests:").unwrap().1;
    let lines = recap.lines().skip_while(|line| !line.contains(&format!(" {test}("))).skip(1);
    lines.take_while(|line| !line.contains("rerun: ")).map(|line| line.trim().to_owned()).collect()
}

fn rerun_command(run: &Run) -> &str {
    run.stdout.lines().find_map(|line| line.strip_prefix("  rerun: ")).unwrap()
}

#[test]
fn traces_are_forges() {
    let project = Traced::new();
    project.matches("-vvvv --mc PassingTest", "passing");
    project.matches("-vvv --mc ^FailingTest --nmt Constructor|Differs", "failing");
    project.matches("-vvvv --mc FailingSetUpTest", "set-up");
    project.matches("-vvvvv --mt testCalls", "storage");
    project.matches("-vvvvv --mc PlacesTest", "places");
    project.matches("-vvvv --decode-internal --mt testCalls", "internal");
    project.matches("-vvvv --trace-depth 1 --disable-labels --mt testCalls", "shallow");
    project.matches("-vvvv -s --mt testCalls", "suppressed");
    project.matches("-vvv --mc StepsTest", "steps");
    project.run("--mc StepsTest").exits(1).prints("no tracer initiated, consider adding -vvv flag");
    project.run("-vvv --mt testConstructorReverts").prints("→ new <unknown>@");
}

#[test]
fn a_skipped_set_up_is_traced() {
    let code = "contract SkippedTest is Test {
        function setUp() public { vm.skip(true); }
        function testNothing() public {}
    }";
    let run = Traced::new().with("Skipped.t.sol", code).run("-vvvvv --mc SkippedTest").exits(0);
    run.prints("[SKIP: skipped] setUp()").prints("] SkippedTest::setUp()").prints("VM::skip(true)");
}

#[test]
fn recording_steps_leaves_the_trace_whole() {
    Traced::new().run("-vvvv --mt testShowsOperands").exits(0).prints("] Hasher::hash() [staticcall]");
}

#[test]
fn json_has_every_trace_undecoded() {
    let json = Traced::new().run("--json -vvvvv --mt testPanic|testPause").json();
    let traces =
        json["test/Failing.t.sol:FailingTest"]["test_results"]["testPanic()"]["traces"].as_array().unwrap();
    let phases: Vec<_> = traces.iter().map(|trace| &trace[0]).collect();
    assert_eq!(phases, ["Deployment", "Deployment", "Setup", "Execution"]);
    assert_eq!(traces[3][1]["arena"][0]["trace"]["steps"], serde_json::json!([]));
    let call = &traces[3][1]["arena"][1];
    assert_eq!((&call["parent"], &call["trace"]["kind"]), (&0.into(), &"STATICCALL".into()));
    assert_eq!((&call["trace"]["status"], &call["trace"]["decoded"]), (&"Revert".into(), &().into()));
}

#[test]
fn each_failure_names_the_statement_behind_it() {
    let run = Traced::new().run("--mc Failing").exits(1);
    let division = "at src/Vault.sol:55: return total / parts;";
    let cases: [(&str, &[&str]); 14] = [
        ("testAssertion", &["at test/Failing.t.sol:16: assertEq(vault.total(), 2);"]),
        (
            "testAssertionInHelper",
            &[
                "at test/Failing.t.sol:76: assertEq(vault.total(), expected);",
                "from test/Failing.t.sol:22: checkTotal(2);",
            ],
        ),
        ("testAssertionThatIsQuiet", &["at test/Failing.t.sol:27: assertEq(vault.total(), 4);"]),
        (
            "testCallNotMade",
            &["at test/Failing.t.sol:32: vm.expectCall(address(vault), abi.encodeCall(vault.share, 2));"],
        ),
        (
            "testConstructorReverts",
            &[
                r#"at src/Vault.sol:26: require(start < 1000, "start too high");"#,
                "from test/Failing.t.sol:38: new Vault(1000);",
            ],
        ),
        (
            "testCustomError",
            &[
                "at src/Vault.sol:47: revert TooMuch(amount, held[msg.sender]);",
                "from test/Failing.t.sol:42: vault.withdraw(9);",
            ],
        ),
        (
            "testEventDiffers",
            &[
                "Deposited.amount: expected 7, got 8",
                r#"at test/Failing.t.sol:48: vault.deposit(8, "rent");"#,
            ],
        ),
        (
            "testEventMissing",
            &[
                r#"Deposited(0x7FA9385bE102ac3EAc297483Dd6233D62b3e1496, 7, "") was not emitted"#,
                "at test/Failing.t.sol:52: vm.expectEmit();",
            ],
        ),
        ("testPanic", &[division, "from test/Failing.t.sol:58: vault.share(0);"]),
        ("testRevertMissing", &["at test/Failing.t.sol:63: vault.deposit(1);"]),
        ("testRevertNeverAwaited", &["at test/Failing.t.sol:68: vm.expectRevert();"]),
        (
            "testSecondRequire",
            &[
                r#"at src/Vault.sol:38: require(amount != 13, "unlucky");"#,
                "from test/Failing.t.sol:72: vault.deposit(13);",
            ],
        ),
        (
            "setUp",
            &[
                r#"at src/Vault.sol:37: require(amount != 0, "nothing to deposit");"#,
                "from test/Failing.t.sol:82: new Vault(1).deposit(0);",
            ],
        ),
        ("constructor", &[division, "from test/Failing.t.sol:90: new Vault(1).share(0);"]),
    ];
    for (test, lines) in cases {
        assert_eq!(explanation(&run, test), lines, "{test}");
    }
}

#[test]
fn merged_code_is_blamed_on_the_copy_that_was_meant() {
    let project = Traced::new();
    let run = project.run("--mc MergedTest").exits(1);
    for (line, number) in project.read("test/Merged.t.sol").lines().zip(1..) {
        for test in line.split("// blamed by ").skip(1).flat_map(str::split_whitespace) {
            let lines = explanation(&run, test);
            assert_eq!(lines[0], format!("at test/Merged.t.sol:{number}: {}", line.trim()));
            assert!(lines.len() == 1 || !line.contains("assertEq(sum"), "{lines:?}");
        }
    }
    let mut spelt = ["testSpeltOneWay", "testSpeltAnotherWay"].map(|test| explanation(&run, test).concat());
    spelt.sort();
    assert!(spelt[0].starts_with("at ") && spelt[0].contains("till.debt()"), "{spelt:?}");
    assert!(spelt[1].starts_with("near ") && !spelt[1].contains("till.debt()"), "{spelt:?}");
}

#[test]
fn a_place_in_code_of_an_ir_profile_is_marked_as_approximate() {
    let fees = "contract Fees {
        uint256 constant LIMIT = 30;
        error Over(uint256 limit);
        function add(uint256 amount) external pure {
            if (amount > LIMIT) revert Over(LIMIT);
        }
    }";
    let test = r#"contract FeesTest {
        function testAdd() public {
            address fees = Vm(address(uint160(uint256(keccak256("hevm cheat code"))))).deployCode("Fees");
            IFees(fees).add(type(uint256).max);
        }
    }
    interface IFees { function add(uint256) external; }
    interface Vm { function deployCode(string calldata) external returns (address); }"#;
    let project = Project::new()
        .settings("optimizer = true")
        .settings("additional_compiler_profiles = [{ name = 'ir', via_ir = true }]")
        .settings("compilation_restrictions = [{ paths = 'src/Fees.sol', via_ir = true }]")
        .solidity("src/Fees.sol", fees)
        .solidity("test/Fees.t.sol", test);
    assert_eq!(
        explanation(&project.run("test").exits(1), "testAdd"),
        [
            "near src/Fees.sol:7: if (amount > LIMIT) revert Over(LIMIT);",
            "from test/Fees.t.sol:6: IFees(fees).add(type(uint256).max);"
        ]
    );
}

#[test]
fn fuzz_table_and_invariant_failures_are_traced_and_located() {
    let code = "contract KindsTest is Test {\r
        Vault vault = new Vault(0);\r
        uint256[] public fixtureRow = [1, 0, 2];\r
        function testFuzz(uint256 x) public pure { assertTrue(x < 77); }\r
        function tableRows(uint256 row) public view { vault.share(row); }\r
        function invariantEmpty() public view { assertEq(vault.total(), 0); }\r
    }";
    let project = Traced::new().with("Kinds.t.sol", code);
    let run = project.run("-vvv --mc KindsTest").exits(1);
    for (test, line) in [("testFuzz", 7), ("tableRows", 8), ("invariantEmpty", 9)] {
        let lines = explanation(&run, test);
        assert!(
            lines.last().unwrap().contains(&format!(" test/Kinds.t.sol:{line}: function {test}")),
            "{lines:?}"
        );
    }
    run.prints("] KindsTest::testFuzz(77)\n")
        .prints("] KindsTest::tableRows(0)\n")
        .prints("] KindsTest::invariantEmpty()\n");
    project.run("--allow-failure --mt testFuzz").exits(0).prints("  at test/Kinds.t.sol:7: ");
}

#[cfg(unix)]
#[test]
fn the_printed_command_replays_the_saved_case() {
    let code = "contract A$Test is Test {
        function test$(uint256 x) public pure { assertTrue(x % 1000 != 777); }
        function test$Other() public pure { assertTrue(false); }
    }";
    let project = Traced::new().with("it's [odd].t.sol", code);
    let first = project.run(r"--mt ^test\$\( --isolate --fuzz-runs 100000").exits(1);
    let command = rerun_command(&first);
    assert!(command.contains(" --isolate ") && !command.contains("seed"), "{command}");
    let again = project.shell(command).exits(1).prints("(runs: 0,").prints("(1 total tests)");
    assert_eq!(rerun_command(&again), command);
}

#[cfg(unix)]
#[test]
fn the_printed_command_has_the_seed_of_a_test_that_draws_random_values() {
    let code = "contract RandomTest is Test { function testDraw() public { assertEq(vm.randomUint(), 0); } }";
    let project = Traced::new().with("Random.t.sol", code);
    let first = project.run("--mc RandomTest").exits(1);
    let row = first.stdout.lines().find(|line| line.starts_with("[FAIL")).unwrap();
    project.shell(rerun_command(&first)).exits(1).prints(row);
}

#[cfg(unix)]
#[test]
fn a_second_run_touches_nothing_outside() {
    let code = r#"abstract contract Acting is Test {
        function act(string memory file) internal {
            string[] memory command = new string[](3);
            (command[0], command[1], command[2]) = ("sh", "-c", string.concat("echo ffi >> ", file, "; echo answer"));
            bytes memory answer = vm.ffi(command);
            vm.writeLine(file, "write");
            revert(string(answer));
        }
    }
    contract OnceTest is Acting {
        function testUnit() public { act("unit"); }
        function testFuzz(bool) public { act("fuzz"); }
    }
    contract OnceSetUpTest is Acting {
        function setUp() public { act("set-up"); }
        function testNothing() public {}
    }"#;
    let project = Traced::new().with("Once.t.sol", code);
    project.0.write(
        &format!("{ROOT}/foundry.toml"),
        &(project.read("foundry.toml") + r#"fs_permissions = [{ access = "write", path = "." }]"#),
    );
    // The saved case is as small as can be, so shrinking has nothing to try.
    project.run("--ffi --mc OnceTest --mt testFuzz").exits(1);
    for verbosity in ["", "-vvv", "-vvvvv", "--gas-report"] {
        let files = ["unit", "fuzz", "set-up"];
        files.iter().for_each(|file| project.0.write(&format!("{ROOT}/{file}"), ""));
        let run = project.run(&format!("--ffi --mc Once {verbosity}")).exits(1);
        assert_eq!(explanation(&run, "testUnit")[0], "at test/Once.t.sol:10: revert(string(answer));");
        assert_eq!(files.map(|file| project.read(file)), ["ffi\nwrite\n"; 3], "{verbosity}");
    }
}

#[test]
fn keys_and_urls_stay_out_of_traces() {
    let code = r#"contract SecretTest is Test {
        function keyOf(uint256 privateKey) public pure returns (address) { return vm.addr(privateKey); }
        function testSecrets() public {
            keyOf(0x5ec2e75ec2e7);
            vm.signCompact(0x5ec2e75ec2e7, 0);
            vm.signCompact(vm.createWallet(0x5ec2e75ec2e7), 0);
            vm.publicKeyP256(0x5ec2e75ec2e7);
            vm.envOr("NO_SUCH_VARIABLE", string("http://127.0.0.1/5ec2e75ec2e7"));
        }
    }"#;
    let project = Traced::new().with("Secret.t.sol", code);
    let forms =
        ["5ec2e75ec2e7".into(), 0x5ec2_e75e_c2e7_u64.to_string(), alloy_primitives::hex::encode("5ec2e7")];
    for (flags, proof) in [
        ("-vvvv --decode-internal", "::keyOf(<pk>)"),
        ("-vvvvv", r#"signCompact("<pk>", "#),
        ("--json -vvvvv", r#""Execution""#),
    ] {
        let run = project.run(&format!("--mc SecretTest {flags}")).exits(0).prints(proof);
        // A deployment's code holds the literals, and is no call of a cheatcode.
        let calls = run.stdout.rsplit(r#""Execution""#).next().unwrap();
        assert!(forms.iter().all(|form| !calls.contains(form)), "{calls}");
    }
}

#[test]
fn text_from_contracts_stays_on_its_line() {
    let code = r#"contract ForgerTest is Test {
        function testForge() public {
            vm.label(address(this), "a\n[PASS] label\x1b[2K");
            new Vault(1).deposit(1, "b\r[PASS] memo");
            revert("c\n[PASS] reason");
        }
    }"#;
    let run = Traced::new().with("Forger.t.sol", code).run("-vvvvv --mc ForgerTest").exits(1);
    assert!(!run.stdout.contains(['\r', '\x1b']) && !run.stdout.contains("\n[PASS]"), "{}", run.stdout);
    run.prints(r"← [Revert] c\n[PASS] reason").prints(r"  at a\n[PASS] label\u{1b}[2K.testForge");
}

#[test]
fn an_endless_loop_is_blamed_and_one_that_ends_is_not() {
    let code = "contract LoopTest is Test {
        function spin(uint256 rounds) public pure { unchecked { while (rounds != 1) rounds--; } }
        function testEndless() public view { this.spin(0); }
        function testLong() public view {
            spin(300_000);
            require(address(this).balance == 0);
        }
    }";
    let run = Traced::new().with("Loop.t.sol", code).run("--mc LoopTest --gas-limit 20000000").exits(1);
    let places = |test| {
        explanation(&run, test)
            .iter()
            .map(|line| line.split(": ").next().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(places("testEndless"), ["at test/Loop.t.sol:5", "from test/Loop.t.sol:6"]);
    assert_eq!(places("testLong"), ["at test/Loop.t.sol:9"]);
}

#[test]
fn the_trace_of_an_endless_loop_is_cut() {
    let code = "contract EndlessTest is Test {
        function testLoop() public {
            bytes memory data = new bytes(1 << 20);
            for (uint256 i;; i++) {
                assembly { pop(call(gas(), 0xdead, 0, data, mul(gt(i, 3), 0x100000), 0, 0)) }
            }
        }
    }";
    let project = Traced::new().with("Endless.t.sol", code);
    let run = project.run("--mc EndlessTest -vvv --trace-depth 0 --gas-limit 4000000").exits(1);
    assert!(explanation(&run, "testLoop")[0].starts_with("at test/Endless.t.sol:"));
    run.prints("The trace grew too large");
}
