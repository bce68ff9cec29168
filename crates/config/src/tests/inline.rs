use std::path::Path;

use super::Project;
use crate::{Config, EvmVersion, InlineConfig};

const SOURCE: &str = r#"
/// forge-config: default.fuzz.runs = 1
/// forge-config: ci.invariant.depth = 2
abstract contract A {
    string text = "} /// forge-config: no.such = 1";
    /**
     * forge-config: default.fuzz.max-test-rejects = 3
     * forge-config: default.invariant.depth = 4 */
    // An ordinary comment: forge-config: no.such = 1
    function testOne() public { assembly { function inner() {} } }
    /// forge-config: default.fuzz.runs = 5
    function(uint256) external variable;
    function testPlain() public {}
    /// forge-config: default.evm_version = "paris"
    /// forge-config: default.isolate = true
    /// forge-config: default.ffi = true
    function testRules() public {}
    /// forge-config: default.fuzz.runs = "x"
    function testWrong() public {}
}
contract B { function testOne() public {} }
"#;

fn path() -> &'static Path {
    Path::new("test/A.t.sol")
}

fn parsed(profile: &str) -> (Config, InlineConfig) {
    let project = Project::new("[profile.ci]\n[fuzz]\nseed = 7\ninclude_storage = false")
        .variable("FOUNDRY_PROFILE", profile)
        .file("test/A.t.sol", SOURCE);
    let config = project.config();
    let inline = InlineConfig::parse(&config, [path()]).unwrap();
    (config, inline)
}

#[test]
fn a_function_adds_to_its_contract_and_keeps_the_rest() {
    let (base, inline) = parsed("default");
    assert_eq!(inline.for_contract(&base, path(), "A").unwrap().unwrap().fuzz.runs, 1);
    let config = inline.for_function(&base, path(), "A", "testOne").unwrap().unwrap();
    assert_eq!((config.fuzz.runs, config.fuzz.max_test_rejects, config.invariant.depth), (1, 3, 4));
    assert_eq!((config.fuzz.seed, config.fuzz.dictionary), (base.fuzz.seed, base.fuzz.dictionary));
    assert_eq!(config.fuzz.failure_persist_dir, base.fuzz.failure_persist_dir);
}

#[test]
fn the_active_profile_beats_the_default_one() {
    let (base, inline) = parsed("ci");
    let config = inline.for_function(&base, path(), "A", "testOne").unwrap().unwrap();
    assert_eq!((config.fuzz.runs, config.invariant.depth), (1, 2));
}

#[test]
fn annotations_stay_with_their_item() {
    let (base, inline) = parsed("default");
    assert!(inline.for_function(&base, path(), "A", "testPlain").unwrap().is_none());
    assert!(inline.for_contract(&base, path(), "B").unwrap().is_none());
    assert!(inline.for_function(&base, path(), "B", "testOne").unwrap().is_none());
}

#[test]
fn execution_rules_can_change_but_ffi_cannot() {
    let (base, inline) = parsed("default");
    let config = inline.for_function(&base, path(), "A", "testRules").unwrap().unwrap();
    assert_eq!(config.execution_version(), EvmVersion::Paris);
    assert!(config.evm.isolate && !config.cheatcodes.ffi);
}

#[test]
fn a_wrong_value_is_placed() {
    let (base, inline) = parsed("default");
    assert_eq!(
        inline.for_function(&base, path(), "A", "testWrong").unwrap_err().to_string(),
        "invalid `fuzz.runs` in the inline config at test/A.t.sol:18:5: expected u32, found string \"x\""
    );
}

#[test]
fn an_unknown_profile_or_broken_toml_stops_the_run() {
    let error = |line: &str| {
        let project =
            Project::new("").file("test/A.t.sol", &format!("\n /// forge-config: {line}\ncontract A {{}}"));
        InlineConfig::parse(&project.config(), [path()]).err().unwrap().to_string()
    };
    assert_eq!(
        error("ci.fuzz.runs = 1"),
        "Inline config error at test/A.t.sol:2:2: invalid profile `ci.fuzz.runs = 1`; valid profiles: default"
    );
    assert!(
        error("default.fuzz.runs = ").starts_with(
            "Inline config error at test/A.t.sol:2:2: TOML parse error in `default.fuzz.runs =`: "
        )
    );
}
