//! `skribe build`.

use serde_json::json;

use crate::project::Project;

fn project() -> Project {
    Project::new()
        .solidity(
            "src/Counter.sol",
            "contract Counter { uint public n; function inc(uint8 x) public { n++; } }",
        )
        .solidity("test/A.t.sol", "contract A { function test() public {} }")
}

#[test]
fn a_second_build_has_nothing_to_do() {
    let project = project();
    project.run("build").exits(0).prints("Compiler run successful").says("Unused function parameter");
    assert!(project.path("out/Counter.sol/Counter.json").exists());
    project.run("build").exits(0).prints("No files changed, compilation skipped");
    project.run("build --force -D warnings").exits(1).says("Unused function parameter");
}

#[test]
fn json_has_what_solc_answered() {
    let project = project();
    let answer = project.run("build --json").exits(0).json();
    assert_eq!(answer["errors"][0]["errorCode"], "5667");
    let file = dunce::canonicalize(project.path("src/Counter.sol")).unwrap();
    let counter = &answer["contracts"][file.to_str().unwrap()]["Counter"][0];
    assert_eq!(counter["contract"]["evm"]["methodIdentifiers"]["n()"], "2e52d606");

    let nothing = json!({ "errors": [], "sources": {}, "contracts": {}, "build_infos": [] });
    assert_eq!(project.run("build --json").exits(0).json(), nothing);
    let broken = project.solidity("src/B.sol", "contract B { uint x = true; }");
    assert_eq!(broken.run("build --json").exits(1).json()["errors"][0]["type"], "TypeError");
}

#[test]
fn paths_and_skip_narrow_the_build() {
    for args in ["build src", "build src/Counter.sol", "build --skip test"] {
        let project = project();
        project.run(args).exits(0);
        assert!(project.path("out/Counter.sol").exists() && !project.path("out/A.t.sol").exists(), "{args}");
    }
}

#[test]
fn names_and_sizes_describe_the_contracts() {
    let project = project();
    assert_eq!(project.run("build --names --json").exits(0).json(), json!({ "0.8.30": ["Counter", "A"] }));
    assert_eq!(
        project.run("build --sizes --json").exits(0).json(),
        json!({ "Counter": { "runtime_size": 464, "init_size": 492, "runtime_margin": 24112, "init_margin": 48660 } })
    );
    project.run("build --sizes").prints(
        "| Counter  | 464              | 492               | 24,112             | 48,660              |",
    );
}

#[test]
fn sizes_fails_on_a_contract_too_large_to_deploy() {
    let code = format!("contract Big {{ string public constant S = '{}'; }}", "x".repeat(25_000));
    let project = Project::new().settings("names = true\nsizes = true").solidity("src/Big.sol", &code);
    project.run("build --sizes").exits(1).prints("| Big ").says("EIP-170: 24576 bytes");
    // Forge heeds only the flags.
    let plain = project.run("build").exits(0);
    assert!(!plain.stdout.contains("Big") && plain.stderr.is_empty(), "{plain:?}");
}
