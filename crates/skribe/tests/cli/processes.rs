//! The compiler's processes: a build shared among several, and none left behind.

use std::{
    io::{BufRead, BufReader, Read},
    process::{Command, Stdio},
};

use crate::{
    project::Project,
    solc_log::{Logged, artifacts, replace_node},
};

/// Four tests that deploy one contract. Work is estimated from the number of words, so comments
/// make it seem large while it stays quick to compile.
fn large(settings: &str) -> Project {
    let padding = format!("/* {} */", "word ".repeat(25_000));
    let vault = "library Fee { function of_(uint a) public pure returns (uint) { return a / 100; } }
        contract Vault { uint immutable rate = 3; function fee() public view returns (uint) {
            uint unused; return Fee.of_(rate);
        } }";
    let project = Project::new().settings(settings).solidity("src/Vault.sol", vault);
    let project = project.solidity("src/Free.sol", "function one() pure returns (uint) { return 1; }");
    (0..4).fold(project, |project, n| {
        let test = format!(
            "import '../src/Vault.sol';
             contract T{n} {{ function test_fee() public {{ {padding} require(new Vault().fee() == 0); }} }}"
        );
        project.solidity(&format!("test/T{n}.t.sol"), &test)
    })
}

#[test]
fn a_split_build_equals_a_single_one() {
    for settings in ["optimizer = true", "optimizer = true\nvia_ir = true", "ast = true"] {
        let project = large(settings);
        let single = Logged::of(project.command("build --threads 1"));
        assert_eq!(single.inputs.len(), 1);
        let expected = artifacts(&project.path("out"));

        let split = Logged::of(project.command("build --threads 2 --force"));
        assert!(split.inputs.len() >= 2, "{settings}");
        assert_eq!(split.compiled(), ["Fee", "T0", "T1", "T2", "T3", "Vault"]);
        assert!(artifacts(&project.path("out")) == expected, "{settings}");
        assert_eq!(split.run.exits(0).says("Unused local variable").stderr, single.run.stderr);
    }
}

#[test]
fn a_split_build_reports_an_error_once() {
    let project = large("").solidity("src/Free.sol", "function one() pure returns (uint) { return true; }");
    let run = project.run("build --threads 2").exits(1);
    assert_eq!(run.stderr.matches("src/Free.sol:3").count(), 1, "{}", run.stderr);
}

#[test]
fn a_small_build_takes_one_process_even_with_a_filter() {
    let project = Project::new()
        .solidity(
            "test/Base.sol",
            "abstract contract Base { struct P { uint a; Base b; } function test_p(P memory) public {} }",
        )
        .solidity("test/A.t.sol", "import './Base.sol'; contract A is Base {}")
        .solidity("test/B.t.sol", "contract B { function test_p(uint) public {} }");
    let logged = Logged::of(project.command(r"test --threads 4 --mt test_p\(\(uint256,address"));
    assert_eq!(logged.inputs.len(), 1);
    assert_eq!(logged.compiled(), ["A", "Base"]);
    logged.run.exits(0).prints("1 tests passed");
}

#[test]
fn a_killed_build_leaves_no_compiler_running() {
    let project = Project::new().solidity("src/A.sol", "contract A {}");
    project.run("build").exits(0);
    let pipe = project.path("pipe");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());

    // This compiler holds the pipe open for as long as it lives.
    let script = "cat >/dev/null; exec 3>\"$PIPE\"; echo started >&3; exec node -e \"$LINGER\"";
    let linger = "setTimeout(() => require('fs').writeSync(3, 'still here'), 20000)";
    let mut command = project.command("build --force");
    let _node = replace_node(command.env("PIPE", &pipe).env("LINGER", linger), script);
    let mut skribe = command.stderr(Stdio::null()).spawn().unwrap();
    let mut pipe = BufReader::new(std::fs::File::open(pipe).unwrap());
    let mut said = String::new();
    pipe.read_line(&mut said).unwrap();
    skribe.kill().unwrap();
    skribe.wait().unwrap();

    pipe.read_to_string(&mut said).unwrap();
    assert_eq!(said, "started\n");
    project.run("build").exits(0);
}
