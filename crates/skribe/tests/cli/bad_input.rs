//! Bad input gets one clear message and a non-zero exit.

use crate::project::{Project, Run};

#[track_caller]
fn refused(run: Run, message: &str) {
    let run = run.exits(1).says(message);
    assert!(run.stderr.starts_with("Error: ") && !run.stderr.contains("panicked"), "{run:?}");
    assert_eq!(run.stdout, "");
}

#[test]
fn no_project() {
    let folder = Project::empty();
    for command in ["test", "build", "snapshot", "run"] {
        refused(folder.run(command), "no Foundry project in ");
    }
    refused(folder.run("test --root nowhere"), "cannot read nowhere: ");
    assert_eq!(folder.path("").read_dir().unwrap().count(), 0);
}

#[test]
fn a_stylus_crate() {
    let stylus = Project::empty().file("Cargo.toml", "[dependencies]\nstylus-sdk = \"0.9\"");
    refused(stylus.run("build"), "Cargo.toml is a Stylus crate");
}

#[test]
fn broken_settings() {
    refused(Project::new().settings("src = ").run("test"), "foundry.toml:3:7: ");
    refused(Project::new().settings("fuzz.runs = true").run("test"), "invalid `fuzz.runs` in ");
    refused(Project::new().run("test --evm-version rome"), "invalid `evm_version` in the command line: ");
}

#[test]
fn broken_inline_config() {
    let project = Project::new().solidity(
        "test/A.t.sol",
        "/// forge-config: ci.fuzz.runs = 1\ncontract A { function test() public {} }",
    );
    refused(project.run("test"), "Inline config error at test/A.t.sol:3:1: invalid profile");
    project.solidity("test/B.t.sol", "contract B { function test() public {} }").run("test --mc B").exits(0);
}

#[test]
fn a_bad_pattern() {
    Project::new().run("test --mt (").exits(2).says("--match-test").says("unclosed group");
    Project::new().run("test --mp [").exits(2).says("--match-path").says("unclosed character class");
    refused(
        Project::new().file("cache/test-failures", "(").run("test --rerun"),
        "test-failures: regex parse error",
    );
}

#[test]
fn a_compile_error() {
    let project =
        Project::new().solidity("src/A.sol", "contract A { uint x = y; }").file(".gas-snapshot", "kept");
    for command in ["test", "test --json", "build", "snapshot"] {
        refused(project.run(command), "src/A.sol:3:23");
    }
    assert_eq!(project.read(".gas-snapshot"), "kept");
}

#[test]
fn no_usable_solc() {
    let project = Project::new().solidity("src/A.sol", "contract A {}");
    refused(project.run("test --offline --use 0.8.1"), "0.8.1");
    refused(project.run("test --use ./no-such-solc"), "no-such-solc");
}

#[test]
fn what_skribe_does_not_offer() {
    for flag in ["--debug", "--celo", "--network optimism"] {
        let name = flag.split(' ').next().unwrap();
        refused(Project::new().run(&format!("test {flag}")), &format!("{name} is not supported: "));
    }
}
