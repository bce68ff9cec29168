//! Whatever a file or a variable holds, it gives settings or an error that says where it is.

use std::{fs, path::Path};

use super::Project;
use crate::{ConfigError, Glob, HarnessFile, InlineConfig, Pattern, Secret};

const SETTINGS: [&str; 3] = [
    r#"[profile.default]
gas_limit = "max"
block_number = "0x10"
chain_id = "mainnet"
hardfork = "eth:cancun"
evm_version = "Paris"
deny = "warnings"
threads = 2
ignored_error_codes = ["license", 2018]
fs_permissions = [{ access = "read", path = "./out" }]
"#,
    r#"[profile.default]
match_test = "^test(A|B)+$"
match_path = "test/**/{a,b}*.sol"
remappings = ["ctx:a/=lib/a/src/"]
rpc_storage_caching = { chains = ["mainnet", 5], endpoints = "remote" }
compilation_restrictions = [{ paths = "src/*", version = ">=0.8.1", min_optimizer_runs = 1 }]
"#,
    r#"[fuzz]
runs = 9
seed = "0x1"
dictionary_weight = 40
[rpc_endpoints]
a = { endpoint = "${A}", retries = 2 }
[external.skribe]
work_limit = "max"
"#,
];

/// Whether `result` is a success. If not, its error must name `place`.
fn is_accepted<T>(result: Result<T, ConfigError>, place: &str) -> bool {
    result.inspect_err(|error| assert!(error.to_string().contains(place), "{error}")).is_ok()
}

#[test]
fn settings() {
    let project = Project::empty();
    mangle::check(&SETTINGS, 300, |text| {
        fs::write(project.root.join("foundry.toml"), text).unwrap();
        is_accepted(project.load(), "foundry.toml")
    });
}

#[test]
fn variables() {
    let samples =
        ["FUZZ_RUNS=9", "GAS_REPORTS=[a, \"b\"]", "LIBRARIES=[a:B:0x1]", "FUZZ={runs=1}", "GAS_LIMIT=max"];
    mangle::check(&samples, 200, |text| {
        let (name, value) = text.split_once('=').unwrap_or((text, ""));
        is_accepted(Project::new("").variable(&format!("FOUNDRY_{name}"), value).load(), "FOUNDRY_")
    });
}

#[test]
fn remappings() {
    let project = Project::new("");
    mangle::check(&["a/=lib/a/src/\r\n\nlib/b:a/=../a\n@x/y.sol=/abs/y.sol\n"], 200, |text| {
        fs::write(project.root.join("remappings.txt"), text).unwrap();
        let loaded = project.load().inspect(|loaded| {
            let remappings = &loaded.config.paths.remappings;
            assert!(remappings.iter().all(|it| Path::new(&it.path).is_absolute()), "{remappings:?}");
        });
        is_accepted(loaded, "remappings.txt:")
    });
}

#[test]
fn inline_config() {
    let source = r#"/// forge-config: default.fuzz.runs = 5
abstract contract A {
    /** forge-config: default.invariant.fail-on-revert = true
     *  forge-config: default.evm_version = "paris" */
    function f() public { unicode"é{"; }
}"#;
    let project = Project::new("");
    let (config, path) = (project.config(), Path::new("A.sol"));
    mangle::check(&[source], 500, |text| {
        fs::write(project.root.join(path), text).unwrap();
        let inline = InlineConfig::parse(&config, [path]);
        is_accepted(inline.and_then(|inline| inline.for_function(&config, path, "A", "f")), "A.sol:")
    });
}

#[test]
fn patterns() {
    mangle::check(&["test/**/{a,b}?[c-d].sol", r"^test(A|\w{2})+$"], 300, |text| {
        let path = Path::new(text);
        assert!(Glob::exactly(path).is_some_and(|glob| glob.is_match(path)) || text.contains('\\'));
        let glob = text.parse::<Glob>().inspect(|glob| assert_eq!(glob.as_str(), text));
        let pattern = text.parse::<Pattern>().inspect(|pattern| assert_eq!(pattern.as_str(), text));
        glob.is_ok() || pattern.is_ok()
    });
}

#[test]
fn placeholders() {
    mangle::check(&["http://${HOST}/${ KEY }?a=${}"], 500, |text| {
        let revealed = Secret::new(text).reveal(|_| Some(String::new())).unwrap();
        assert_eq!(revealed == text, text.split_once("${").is_none_or(|(_, rest)| !rest.contains('}')));
        true
    });
}

#[test]
fn harness_files() {
    let echidna = r#"testMode: assertion
seqLen: 10
seed: -1
testMaxGas: 1.5e6
sender: ["0x10000", 0x20000]
deployContracts: [["0x1f", "A"]]
deployBytecodes: [["0x2f", "6000"]]
cryticArgs: ["--solc-remaps a=b", "--other=1"]
filterFunctions: &all ["A.f()"]
unknown: { key: *all }
"#;
    let medusa = r#"{"fuzzing": {"targetContracts": ["A"], "targetContractsBalances": ["1e18"], "timeout": 0,
"senderAddresses": ["0x10000"], "predeployedContracts": {"B": "0x1"}, "constructorArgs": {"A": {"x": 1}},
"testing": {"propertyTesting": {"enabled": true, "testPrefixes": ["p_"]}},
"chainConfig": {"forkConfig": {"forkModeEnabled": true, "rpcBlock": 1}}}}"#;
    let project = Project::empty();
    for (name, sample) in [("echidna.yaml", echidna), ("medusa.json", medusa)] {
        mangle::check(&[sample], 500, |text| {
            fs::write(project.root.join(name), text).unwrap();
            let file = HarnessFile::read(&project.root.join(name));
            is_accepted(file.inspect(|file| assert!(!file.harness.senders.is_empty())), name)
        });
    }
    let project = project.file("echidna.yaml", echidna);
    assert_eq!(HarnessFile::read(&project.root.join("echidna.yaml")).unwrap().harness.call_gas, 1_500_000);
}
