//! `skribe mutate`.

use std::{
    collections::BTreeMap,
    fs,
    io::{BufRead, BufReader},
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use serde_json::{Value, json};

use crate::{
    coverage::DEPLOYS_FAR,
    project::{Project, Run},
    suites::copy_of,
};

const VAULT: &str = "testdata/mutants/src/Vault.sol";
const MUTATE_VAULT: &str = "mutate --root testdata/mutants";

fn mutants(report: &Value) -> Vec<&Value> {
    let files = report["files"].as_object().unwrap().values();
    files.flat_map(|file| file["mutants"].as_array().unwrap()).collect()
}

fn line(mutant: &Value) -> usize {
    mutant["location"]["start"]["line"].as_u64().unwrap() as usize
}

/// The status of each mutant of `operator`, by its replacement.
fn statuses<'a>(report: &'a Value, operator: &str) -> Vec<(&'a str, &'a str)> {
    let chosen = mutants(report).into_iter().filter(|mutant| mutant["mutatorName"] == operator);
    chosen.map(|it| (it["replacement"].as_str().unwrap(), it["status"].as_str().unwrap())).collect()
}

/// `source`, which is ASCII, with the mutant in it.
fn applied(source: &str, mutant: &Value) -> String {
    let offset = |end: &str| {
        let [line, column] =
            ["line", "column"].map(|it| mutant["location"][end][it].as_u64().unwrap() as usize - 1);
        source.split_inclusive('\n').take(line).map(str::len).sum::<usize>() + column
    };
    [&source[..offset("start")], mutant["replacement"].as_str().unwrap(), &source[offset("end")..]].concat()
}

#[test]
fn the_stated_mutants_are_missed_and_real_edits_agree() {
    let project = copy_of("mutants");
    let (source, args) = (project.read(VAULT), format!("{MUTATE_VAULT} --comprehensive --json"));
    let report = project.run(&args).exits(0).json();
    assert_eq!(project.run(&format!("{args} -j 1")).json(), report);
    assert_eq!(project.read(VAULT), source);
    assert!(
        !project.path("testdata/mutants/out").exists()
            && !project.path("testdata/mutants/cache/fuzz").exists()
    );

    let mut missed = BTreeMap::<_, Vec<_>>::new();
    for mutant in mutants(&report).into_iter().filter(|mutant| mutant["status"] != "Killed") {
        let mark = if mutant["status"] == "NoCoverage" { "?" } else { "" };
        missed
            .entry(line(mutant))
            .or_default()
            .push(format!("{mark}{}", mutant["mutatorName"].as_str().unwrap()));
    }
    let stated =
        (1..).zip(source.lines()).filter_map(|(line, text)| Some((line, text.split_once("// missed: ")?.1)));
    assert_eq!(
        missed,
        stated.map(|(line, codes)| (line, codes.split(' ').map(String::from).collect())).collect()
    );

    // Modifiers are switched in a way of their own, so all of theirs are among these.
    let sample =
        mutants(&report).into_iter().enumerate().filter(|(at, it)| at % 30 == 0 || it["mutatorName"] == "MD");
    for (_, mutant) in sample {
        project.write(VAULT, &applied(&source, mutant));
        project
            .run("test --root testdata/mutants --fuzz-seed 1")
            .exits((mutant["status"] == "Killed").into());
    }
}

#[test]
fn survivors_are_shown_by_severity_and_spare_milder_mutants() {
    let project = copy_of("mutants");
    let run =
        project.run(&format!("{MUTATE_VAULT} --min-score 70")).exits(0).says("Trying 117 mutants on 7 tests");
    let first = "src/Vault.sol:35: survived: modifier dropped [MD, high]
  - function pause(uint256) external onlyRole(PAUSER) { // missed: MD
  + function pause(uint256) external  { // missed: MD\n";
    assert!(run.stdout.starts_with(first), "{}", run.stdout);
    run.prints("src/Vault.sol: no test reaches 15 mutants, at 52, 64, 68");
    project.run(&format!("{MUTATE_VAULT} --min-score 90")).exits(1).says("71.79% is below 90%");

    // The invariant overlooks reverts, but kills with a sequence.
    let of_balance = |flags: &str, operator: &str| {
        let report = project.run(&format!("{MUTATE_VAULT} --mc Invariants --json {flags}")).json();
        mutants(&report)
            .into_iter()
            .find(|it| line(it) == 45 && it["mutatorName"] == operator)
            .unwrap()
            .clone()
    };
    assert_eq!(of_balance("", "ER")["status"], "Survived");
    assert_eq!(of_balance("", "SWD")["status"], "Ignored");
    assert!(of_balance("--comprehensive", "SWD")["killingInput"]["call_sequence"].is_array());
}

fn project_with(code: &str, tests: &str) -> Project {
    let suite = format!("import '../src/A.sol'; contract ATest {{ A a = new A(); {tests} }}");
    Project::new()
        .solidity("src/A.sol", &format!("contract A {{\n{code}\n}}"))
        .solidity("test/A.t.sol", &suite)
}

#[test]
fn a_test_that_notices_probes_kills_only_what_it_would_without_them() {
    let code = "function f(uint256 x) external pure { uint256 y = x & x; }
        function g(uint256 x) external pure { uint256 y = x & x; }";
    let tests = "function testSize() public view { require(address(a).code.length < 270, 'large'); a.f(1); }
        function cost(function(uint256) external pure it) private view returns (uint256 gas) {
            gas = gasleft(); it(1); gas -= gasleft();
        }
        function testAlike() public view { a.f(0); require(cost(a.f) < cost(a.g) + 60); }";
    // Choosing among the mutants of `f` takes more than that margin, though they themselves cost no more.
    let project =
        project_with(code, &[tests, DEPLOYS_FAR].concat()).solidity("test/Far.sol", "contract Far {}");
    let run = project.run("mutate --json").exits(0).says("They kill no mutant").says("testSize(): large");
    assert_eq!(statuses(&run.json(), "BOS"), [("|", "Survived"), ("^", "Survived")].repeat(2));
    assert!(project.path("cache/skribe/mutant").exists());
}

#[test]
fn guidance_kills_only_if_it_is_asked_for() {
    let code = "function f(uint256 x) external pure returns (bool) { unchecked { if (x * 0x10001 == 0xfeedbeef) return false; } return true; }";
    let tests = "function testF(uint256 x) public view { unchecked { require(a.f(x) == (x * 0x10001 != 0xfeedbeef)); } }";
    let project = project_with(code, tests);
    let of_condition = |flags: &str| {
        statuses(&project.run(&format!("mutate --comprehensive --json {flags}")).json(), "IF")[0].1.to_owned()
    };
    assert_eq!([of_condition(""), of_condition("--guided")], ["Survived", "Killed"]);
}

#[test]
fn a_failing_test_stops_the_run() {
    let project = project_with(
        "function f() external pure returns (bool) { return true; }",
        "function testF() public view { require(!a.f(), 'no'); }",
    );
    project.run("mutate").exits(1).says("tests fail without any mutant").says("ATest testF(): \"no\"");
    project.run("mutate --mt nothing").exits(1).says("no test is selected");
    project.run("mutate test --mt nothing").exits(1).says("no Solidity file to mutate");
}

#[test]
fn invalid_mutants_do_not_count_and_constants_get_builds_of_their_own() {
    let code = "uint8 constant MASK = 3 & 1; uint8 constant WIDE = 128 >> 1;
        function f() external pure returns (uint8) { uint8 sum = 200 + 50; return sum; }
        function mask() external pure returns (uint8 value) { assembly { value := MASK } }";
    let project =
        project_with(code, "function testF() public view { require(a.f() == 250 && a.mask() != 2); }");
    let report = project.run("mutate --json").exits(0).json();
    assert_eq!(statuses(&report, "BOS"), [("|", "Survived"), ("^", "Killed")]);
    assert_eq!(statuses(&report, "SOS"), [("<<", "CompileError")]);
    assert_eq!(
        statuses(&report, "AOS"),
        [("-", "Killed"), ("*", "CompileError"), ("/", "Killed"), ("%", "Killed")]
    );
}

#[test]
fn endless_loops_end_by_gas_and_kill_only_if_a_test_fails() {
    let code = "function spin(bool done) external pure { while (!done) {} }";
    let tests = "function testLoud() public view { a.spin(true); }
        function testQuiet(uint256) public view { try a.spin(true) {} catch {} }";
    let project = project_with(code, tests).settings("gas_limit = 1_000_000");
    assert_eq!(statuses(&project.run("mutate --json --mt Loud").json(), "NR"), [("", "Killed")]);
    let run = project.run("mutate --comprehensive --mt Quiet --fuzz-runs 1000").exits(0);
    run.prints("survived: negation dropped").prints("far more gas than usual");
}

#[test]
fn tests_that_share_a_file_do_not_kill_each_others_mutants() {
    let code = format!(
        "function f(uint256 x) external pure returns (uint256 y) {{ {} }}",
        "y = x & x | x;".repeat(12)
    );
    let tests = "Vm vm = Vm(0x7109709ECfa91a80626fF3989D68f67F5b1DD12D);
        function testFile() public {
            vm.writeFile('shared', 'a');
            for (uint256 i; i < 200; i++) try a.f(0) {} catch {}
            vm.removeFile('shared');
        }
    } interface Vm { function writeFile(string memory, string memory) external; function removeFile(string memory) external;";
    let project =
        project_with(&code, tests).settings("fs_permissions = [{ access = 'read-write', path = '.' }]");
    project.run("mutate --comprehensive -j 4").exits(0).prints("0.00% (0/72)");
}

#[test]
fn since_takes_the_changed_lines_and_untracked_files() {
    let function =
        |name: &str| format!("function {name}() external pure returns (bool) {{ return true; }}\n");
    let project = project_with(&(function("f") + &function("g")), "function testF() public view { a.f(); }");
    let git = |args: &str| {
        Run::of(Command::new("git").current_dir(project.path("")).args(args.split(' '))).exits(0)
    };
    git("init");
    git("add src");
    git("-c user.name=test -c user.email=test@localhost -c commit.gpgsign=false commit -m first");
    project.run("mutate --since HEAD --min-score 100").exits(0).prints("no mutants");

    project.write("src/A.sol", &project.read("src/A.sol").replace("g()", "h()").replace('\n', "\r\n"));
    let project = project.solidity("src/B.sol", &format!("\n\n\n\n\ncontract B {{ {} }}", function("f")));
    let mut lines: Vec<_> =
        mutants(&project.run("mutate --since HEAD --json").json()).into_iter().map(line).collect();
    lines.dedup();
    assert_eq!(lines, [5, 8]);
    project.run("mutate --since=--output=x").exits(1).says("cannot find `--output=x`");
}

#[test]
fn an_interrupted_run_resumes() {
    // The constant's mutants come last, and each needs a build.
    let code = "uint256 constant ONE = 1 << 0; function f() external pure returns (uint256) { return ONE; }";
    let project = project_with(code, "function testF() public view { require(a.f() == 1); }");
    let mut child = project.command("mutate").stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let started = BufReader::new(child.stderr.take().unwrap())
        .lines()
        .map(Result::unwrap)
        .any(|it| it.starts_with("Trying"));
    assert!(started);
    let journals =
        || fs::read_dir(project.path("cache/skribe/journals")).unwrap().map(|entry| entry.unwrap().path());
    while journals().all(|journal| fs::read_to_string(journal).unwrap().matches("Killed").count() < 3) {
        assert!(child.try_wait().unwrap().is_none());
        thread::sleep(Duration::from_millis(5));
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    project.run("mutate").exits(0).says("3 were decided before an interruption").prints("75.00% (3/4)");
    assert_eq!(journals().count(), 0);
}

#[test]
fn a_constructor_that_always_reverts_kills_only_if_it_compiles() {
    let code = "uint256 public immutable cap;
        constructor() { cap = block.number; require(cap > 0); }";
    let project =
        project_with(code, "function testCap() public view { a.cap(); }").settings("optimizer = true");
    let report = project.run("mutate --comprehensive --json").exits(0).json();
    let expected =
        [("==", "Killed"), ("!=", "Survived"), ("<", "CompileError"), ("<=", "Killed"), (">=", "Survived")];
    assert_eq!(statuses(&report, "COS"), expected);
}

#[test]
fn reports_count_columns_in_utf_16_whatever_the_line_endings() {
    let code = "function f() external pure returns (bool) {\r\n/* é📏 */ return true; }";
    let project = project_with(code, "function testF() public view { a.f(); }");
    let report = project.run("mutate --comprehensive --json --report sarif").exits(0).json();
    let mutant = mutants(&report).into_iter().find(|it| it["mutatorName"] == "RDV").unwrap();
    let (start, end) = (json!({ "line": 5, "column": 18 }), json!({ "line": 5, "column": 22 }));
    assert_eq!(mutant["location"], json!({ "start": start, "end": end }));

    let log: Value = serde_json::from_str(&project.read("mutants.sarif")).unwrap();
    let result =
        log["runs"][0]["results"].as_array().unwrap().iter().find(|it| it["ruleId"] == "RDV").unwrap();
    let region = json!({ "startLine": 5, "startColumn": 18, "endLine": 5, "endColumn": 22, "snippet": { "text": "true" } });
    assert_eq!(result["locations"][0]["physicalLocation"]["region"], region);
}
