//! `skribe coverage`.

use regex::Regex;

use crate::{
    project::{Project, Run},
    suites::copy_of,
};

/// Holds `--report debug` to the `// never …` comments of `testdata/coverage`.
fn check_gaps(profile: &str, files: &[&str], prepare: impl Fn(String) -> String) {
    let (project, mut stated) = (copy_of("coverage"), Vec::new());
    for file in files {
        let path = format!("testdata/coverage/{file}");
        for (line, text) in (1..).zip(project.read(&path).lines()) {
            let gaps = text.split_once("// never ").into_iter().flat_map(|(_, gaps)| gaps.split(", never "));
            stated.extend(gaps.map(|gap| format!("{file}:{line}: never {gap}")));
        }
        project.write(&path, &prepare(project.read(&path)));
    }
    let mut command = project.command("coverage --root testdata/coverage --report debug --report lcov");
    let run = Run::of(command.env("FOUNDRY_PROFILE", profile)).exits(0);
    assert_eq!(run.stderr, "");
    let gap = Regex::new(r"(?m)^\S+: never [^:]+").unwrap();
    let mut reported: Vec<_> = gap.find_iter(&run.stdout).map(|found| found.as_str()).collect();
    stated.sort();
    reported.sort();
    assert_eq!(reported, stated);

    // genhtml wants a count for the line of each function and branch.
    let place = Regex::new(r"(?m)^(?:FN|BRDA):(\d+),").unwrap();
    for record in project.read("testdata/coverage/lcov.info").split("end_of_record") {
        for found in place.captures_iter(record) {
            assert!(record.contains(&format!("\nDA:{},", &found[1])), "{} in {record}", &found[0]);
        }
    }
}

const ALL_FILES: [&str; 2] = ["src/Common.sol", "src/Recent.sol"];

#[test]
fn every_construct_is_counted_in_files_with_crlf() {
    check_gaps("default", &ALL_FILES, |text| text.replace('\n', "\r\n"));
}

#[test]
fn via_ir_neither_hoists_nor_merges_probes() {
    check_gaps("ir", &ALL_FILES, |text| text);
}

#[test]
fn solidity_0_6_is_covered() {
    check_gaps("old", &ALL_FILES[..1], |text| text);
}

const COUNTER: &str = "contract Counter {
    uint256 public count;
    function add(uint256 times) external {
        for (uint256 i; i < times; i++)
            count += i > 1000 ? 2 : 1;
    }
    function reset() external {
        if (count > 0) count = 0;
    }
}";

/// Ends a suite with a `setUp` that needs a contract which nothing imports.
pub(crate) const DEPLOYS_FAR: &str = "
    function setUp() public { Vm(0x7109709ECfa91a80626fF3989D68f67F5b1DD12D).deployCode('Far.sol:Far'); }
} interface Vm { function deployCode(string memory) external returns (address);";

fn counter(tests: &str) -> Project {
    let suite = format!(
        "import '../src/Counter.sol';
        contract Helper {{ function help() external {{}} }}
        contract CounterTest {{ Counter counter = new Counter(); {tests} }}"
    );
    Project::new().solidity("src/Counter.sol", COUNTER).solidity("test/Counter.t.sol", &suite)
}

#[test]
fn reports_hold_exact_counts_and_the_project_stays_as_it_is() {
    let project = counter("function testAdd() public { counter.add(500); }");
    let source = project.read("src/Counter.sol");
    let run = project.run("coverage --report lcov --report summary --exclude-tests").exits(0);
    run.prints("| src/Counter.sol | 66.67% (2/3) | 50.00% (2/4) | 25.00% (1/4) | 50.00% (1/2) |");
    let lcov = "TN: SF:src/Counter.sol FN:6,Counter.add FNDA:1,Counter.add FN:10,Counter.reset FNDA:0,Counter.reset \
        DA:6,1 DA:7,500 DA:10,0 BRDA:7,0,0,0 BRDA:7,0,1,500 BRDA:10,1,0,- BRDA:10,1,1,- \
        FNF:2 FNH:1 LF:3 LH:2 BRF:4 BRH:1 end_of_record ";
    assert_eq!(project.read("lcov.info"), lcov.replace(' ', "\n"));
    assert_eq!(project.read("src/Counter.sol"), source);
    assert!(!project.path("out").exists());

    // The loop is hot, so that was the translated tier.
    let mut interpreted = project.command("coverage --report lcov --exclude-tests --report-file slow.info");
    Run::of(interpreted.env("SKRIBE_ENGINE", "interpreted")).exits(0);
    assert_eq!(project.read("slow.info"), project.read("lcov.info"));

    let files =
        |args: &str| Vec::from_iter(project.run(args).json()["files"].as_object().unwrap().keys().cloned());
    assert_eq!(files("coverage --json"), ["src/Counter.sol", "test/Counter.t.sol"]);
    assert_eq!(files("coverage --json --nmco ^src"), ["test/Counter.t.sol"]);
}

#[test]
fn a_test_that_only_probes_fail_is_no_failure() {
    let tests = "function testGas() public { uint256 gas = gasleft(); counter.add(1000); require(gas - gasleft() < 420000, 'dear'); }
        function testBroken() public { counter.reset(); revert('broken'); }";
    let project = counter(&[tests, DEPLOYS_FAR].concat())
        .solidity("test/Far.sol", "contract Far {}")
        .settings("optimizer = true\ncode_size_limit = 4000");
    let run =
        project.run("coverage").exits(1).prints("[PASS] testGas()").prints("[FAIL: broken] testBroken()");
    run.says("1 test passed plainly but failed under probes").says("CounterTest testGas(): dear");
    project.run("coverage --nmt Broken").exits(0);
}

#[test]
fn code_from_an_artifact_path_has_probes_too() {
    let project = counter(
        "function testAdd() public {
            Vm vm = Vm(0x7109709ECfa91a80626fF3989D68f67F5b1DD12D);
            Counter(vm.deployCode('./out/Counter.sol/Counter.json')).add(1);
        }
    } interface Vm { function deployCode(string memory) external returns (address);",
    );
    project.run("coverage").exits(0).prints("66.67% (2/3)");
}

#[test]
fn an_error_in_the_source_is_reported_as_the_user_wrote_it() {
    let project =
        Project::new().solidity("src/A.sol", "contract A { function f() external { uint8 a = 256; } }");
    let run = project.run("coverage").exits(1).says("src/A.sol:3:38").says("{ uint8 a = 256; }");
    assert!(!run.stderr.contains("hit__"), "{}", run.stderr);
    project.run("coverage --evm-version homestead").exits(1).says("byzantium or later, not homestead");
}

#[test]
fn a_very_long_chain_of_branches_is_covered() {
    let chain: String = (0..140).map(|case| format!("if (a == {case}) return {case}; else ")).collect();
    let code = format!(
        "contract A {{ function f(uint256 a) public pure returns (uint256) {{ {chain} return 0; }} }}"
    );
    let suite = "import '../src/A.sol'; contract ATest is A { function testF() public pure { f(9); } }";
    let project = Project::new().solidity("src/A.sol", &code).solidity("test/A.t.sol", suite);
    assert_eq!(
        project.run("coverage --json").json()["total"]["branches"],
        serde_json::json!({"hit": 10, "total": 280})
    );
}

#[test]
fn a_function_that_probes_make_too_deep_is_still_covered() {
    // The assembly is not memory-safe, so solc cannot move any of these values off the stack.
    let values: String = (0..16).map(|at| format!("let v{at} := mload({})\n", 128 + 32 * at)).collect();
    let sum = (0..16).fold("0".to_owned(), |sum, at| format!("xor(v{at}, {sum})"));
    let code = format!(
        "contract A {{ function f() external pure returns (uint256 r) {{ assembly {{ {values} r := {sum} }} }} }}"
    );
    let suite = "import '../src/A.sol'; contract ATest { function testF() public { new A().f(); } }";
    let project = Project::new()
        .settings("optimizer = true\nvia_ir = true")
        .solidity("src/A.sol", &code)
        .solidity("test/A.t.sol", suite);
    project.run("coverage").exits(0).prints("| src/A.sol | 100.00% (17/17)");
    assert!(project.path("cache/skribe/coverage-0/skribe/refusal").exists());
}

#[test]
fn a_campaign_reports_its_coverage_and_only_its_own_failures() {
    let project = counter(
        "function testAdd(uint8 times) public { counter.add(times); }
        function testSize(uint8) public view { require(address(counter).code.length < 520, 'large'); }
        function testBroken(uint8 x) public pure { require(x < 9, 'broken'); }",
    );
    let run = project.run("fuzz --runs 50 --seed 1 --report summary --report lcov").exits(1);
    let run =
        run.prints("| src/Counter.sol    | 66.67% (2/3)").prints("[PASS] testSize").prints("[FAIL: broken");
    run.says("1 test passed plainly but failed under probes").says("testSize(uint8): large");
    assert!(project.read("lcov.info").contains("FNDA:0,Counter.reset"));
}

#[test]
fn probes_that_do_not_compile_together_are_shared_out_or_given_up() {
    // This `require` has no condition to put a probe around.
    let code = "contract A {
        function require(uint256) private pure {}
        function f() external pure { require(1); }
    }";
    let suite = "import '../src/A.sol'; contract ATest { function testF() public { new A().f(); } }";
    let project = Project::new().solidity("src/A.sol", code).solidity("test/A.t.sol", suite);
    let run = project.run("coverage").exits(0).says("cannot compile a probe at src/A.sol:5");
    run.prints("| src/A.sol | 100.00% (2/2) | 100.00% (1/1) | 100.00% (0/0) | 100.00% (2/2) |");
    assert!(project.path("cache/skribe/coverage-1/out").exists());
}

#[test]
fn helpers_among_the_tests_are_covered_whatever_their_names() {
    let tests = "contract Helper {
        function testable() internal pure returns (uint256) { return 1; }
        function help() external pure { testable(); }
    }
    contract ATest { function testHelp() public { /* 📏 */ new Helper().help(); testFree(); } }
    function testFree() pure { return; }";
    let run = Project::new().solidity("test/A.t.sol", tests).run("coverage").exits(0);
    run.prints("| test/A.t.sol | 100.00% (3/3) | 100.00% (3/3) | 100.00% (0/0) | 100.00% (3/3) |");
}
