//! `skribe fuzz` on Forge's tests: its limits, its corpus, and the tests that it writes.

use std::{fs, path::PathBuf};

use serde_json::Value;

use crate::project::{Project, without_durations};

const SUITE: &str = r#"
contract Lock {
    uint256 public stage;
    function turn(uint256 key, address holder) public {
        if (key == stage * 7919 + 104729 && holder == address(this) && stage < 3) stage++;
    }
}
contract Suite {
    Lock lock;
    struct Pair { uint8 a; string b; }
    function setUp() public { lock = new Lock(); }
    function testUnit() public pure {}
    function testBranches(uint256 x, string memory text) public pure { if (x % 3 == 1 && bytes(text).length > 2) x = 0; }
    function invariant_bounded() public view { require(lock.stage() <= 3, "open"); }
}
"#;
const SEQUENCES: &str = "cache/corpus/Suite/sequences";

fn project(suite: &str) -> Project {
    Project::new().settings("[invariant]\ndepth = 20").solidity("test/Suite.t.sol", suite)
}

fn rows(report: &Value) -> &Value {
    &report["test/Suite.t.sol:Suite"]["test_results"]
}

fn entries(project: &Project, folder: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(project.path(folder)).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.is_file()).collect()
}

#[test]
fn a_campaign_ends_at_its_limit_with_one_result_on_any_number_of_threads() {
    let project = project(SUITE);
    let [one, many] = [1, 4].map(|threads| {
        let args = format!("fuzz --json --seed 5 --runs 700 -j {threads} --corpus-dir corpus{threads}");
        without_durations(project.run(&args).exits(0).json())
    });
    assert_eq!(one, many);
    assert_eq!(rows(&one).as_object().unwrap().len(), 2);
    assert_eq!(rows(&one)["testBranches(uint256,string)"]["kind"]["Fuzz"]["runs"], 700);
    assert_eq!(rows(&one)["invariant_bounded()"]["kind"]["Invariant"]["runs"], 700);

    let run = project.run("fuzz --max-time 2.2").exits(0).prints("2 tests passed");
    assert_eq!(
        run.stderr.lines().filter(|line| line.starts_with("time: 2s, calls/s: ")).count(),
        2,
        "{run:?}"
    );
    project.run("fuzz --mt testUnit").exits(1).says("nothing to fuzz");
}

#[cfg(unix)]
#[test]
fn an_interrupted_campaign_reports_and_saves() {
    use std::{
        io::{BufRead, BufReader},
        process::{Command, Stdio},
    };
    let project = project(SUITE);
    let mut child = project.command("fuzz").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut status = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(status.any(|line| line.unwrap().starts_with("time: ")));
    Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && String::from_utf8_lossy(&output.stdout).contains("2 tests passed"));
    assert!(!entries(&project, SEQUENCES).is_empty());
}

#[test]
fn a_corpus_outlives_changes_and_loses_nothing_that_it_cannot_read() {
    let project = project(SUITE);
    project.run("fuzz --seed 1 --runs 1000").exits(0);
    let kept = entries(&project, SEQUENCES);
    let texts: String = kept.iter().map(|path| fs::read_to_string(path).unwrap()).collect();
    assert!(
        texts.contains(
            r#"{"contract":"Lock","function":"turn(uint256,address)","arguments":["104729","Lock"]"#
        )
    );

    let strangers = [
        ("torn.json", r#"{"version":1,"cal"#),
        ("newer.json", r#"{"version":2}"#),
        ("gone.json", r#"{"version":1,"calls":[{"contract":"Lock","function":"gone()","arguments":[]}]}"#),
    ];
    strangers.iter().for_each(|(name, text)| project.write(&format!("{SEQUENCES}/{name}"), text));
    let copy = project.path(SEQUENCES).join("copy.json");
    fs::copy(&kept[0], &copy).unwrap();
    project
        .run("fuzz --seed 2 --runs 10")
        .exits(0)
        .says("torn.json: EOF")
        .says("newer.json: it has version 2");
    assert!(!copy.exists());
    strangers.iter().for_each(|(name, text)| assert_eq!(project.read(&format!("{SEQUENCES}/{name}")), *text));

    // The lock moves to another address, and its first stage becomes a bug.
    let changed =
        SUITE.replace("lock = new", "new Suite2(); lock = new").replace("<= 3", "< 1") + "contract Suite2 {}";
    let project = project.solidity("test/Suite.t.sol", &changed).settings("runs = 0");
    project.run("test --mt invariant").exits(0);
    let project = project.settings("corpus_dir = 'cache/corpus'");
    project.run("test --mt invariant").exits(1).prints("[FAIL: open]");
}

#[test]
fn failures_of_forges_tests_become_regression_tests() {
    let tests = r#"
        function testPlain(int8 x, bytes memory data) public pure { require(x > -5 || data.length == 0, "plain"); }
        function testNested(Pair[] calldata pairs) external pure { require(pairs.length < 2, "nested"); }
        function testUnit"#;
    let broken = SUITE.replace("<= 3", "< 1").replace("function testUnit", tests);
    let project = project(&broken);
    project.run("fuzz --seed 1 --runs 1000").exits(1).says("Falsified: invariant_bounded()");
    assert_eq!(entries(&project, &format!("{SEQUENCES}/failures")).len(), 1);
    project.run("fuzz --mt testPlain --replay").exits(1).prints("Suite::testPlain(-5, 0x00)");
    project.run("fuzz --write-test").exits(0);
    let run = project.run("test --mt test_regression").exits(1).prints("0 tests passed, 3 failed");
    run.prints("[FAIL: plain] test_regression_testPlain()").prints("[FAIL: nested]").prints("[FAIL: open]");
    project.run("fuzz --replay").exits(1).prints("Ran 1 test suite");

    let fixed = broken.replace("< 1", "<= 3").replace("x > -5", "x > -9").replace("< 2", "< 3");
    project
        .solidity("test/Suite.t.sol", &fixed)
        .run("test --mt test_regression")
        .exits(0)
        .prints("3 tests passed");
}

#[test]
fn an_endless_loop_is_shrunk() {
    let suite = "contract Dial { uint256 public at; function set(uint256 to) public { at = to; } }
        contract Suite {
            Dial dial = new Dial();
            function testLoop(uint256 x) public pure { while (x > 1000) {} }
            function invariant_ends() public view { uint256 at = dial.at(); while (at > 2000) {} }
        }";
    let report = project(suite).run("fuzz --json --seed 1 --gas-limit 40000000").exits(1).json();
    assert_eq!(rows(&report)["testLoop(uint256)"]["counterexample"]["Single"]["args"], "1001");
    assert_eq!(rows(&report)["invariant_ends()"]["counterexample"]["Sequence"][1][0]["args"], "2001");
}

#[test]
fn endless_new_states_do_not_make_an_endless_corpus() {
    let project = project(
        "contract Child { uint256 v = 1; }
        contract Factory { function make(bytes32 salt) external { new Child{salt: salt}(); } }
        contract Suite { function setUp() public { new Factory(); } function invariant_holds() public {} }",
    );
    let run = project.run("fuzz --seed 1 --runs 600").exits(0);
    let size = run.stderr.rsplit("corpus: ").next().unwrap().split(',').next().unwrap();
    assert!((512..1600).contains(&size.parse::<usize>().unwrap()), "{run:?}");
}

#[test]
fn an_input_that_skips_a_test_does_not_end_its_campaign() {
    let project = project(
        "interface Vm { function skip(bool) external; }
        contract Suite {
            function testRare(uint64 x, uint256) public {
                if (uint256(x) * 7 + 3 == 864197523087) Vm(0x7109709ECfa91a80626fF3989D68f67F5b1DD12D).skip(true);
            }
        }",
    );
    let entry =
        r#"{"version":1,"calls":[{"function":"testRare(uint64,uint256)","arguments":["123456789012","0"]}]}"#;
    project.run("fuzz --seed 1 --runs 40000").exits(0).prints("[PASS] testRare");
    project.write("cache/corpus/Suite/testRare/skips.json", entry);
    project.run("fuzz --seed 1 --runs 300").exits(0).prints("[PASS] testRare");
}

#[test]
fn suites_with_one_name_keep_each_others_entries() {
    let suite = |key: u32| {
        format!(
            "contract Suite {{ uint256 v; function testKey(uint64 x) public {{ if (uint256(x) * 3 == {key}) v = 1; }} }}"
        )
    };
    let project = project(&suite(370_371)).solidity("test/Other.t.sol", &suite(962_961));
    for _ in 0..2 {
        project.run("fuzz --seed 1 --runs 1000").exits(0);
        let texts = entries(&project, "cache/corpus/Suite/testKey").into_iter().map(fs::read_to_string);
        let all: String = texts.map(Result::unwrap).collect();
        assert!(all.contains("123457") && all.contains("320987"), "{all}");
    }
}
