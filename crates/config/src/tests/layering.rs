use alloy_primitives::U256;
use foundry_compilers::artifacts::{BytecodeHash, RevertStrings};

use super::Project;
use crate::{Deny, EvmVersion, FsAccess, SolcRequest, SolcSource, UnsetVariable, root};

const PROFILES: &str = "
[fuzz]
runs = 1
max_test_rejects = 7
[profile.default]
optimizer_runs = 9
fuzz.runs = 2
[profile.ci]
via-ir = true
[profile.deep.fuzz]
runs = 3
";

#[test]
fn a_top_level_section_lies_just_under_the_active_profile() {
    let runs = |profile| Project::new(PROFILES).variable("FOUNDRY_PROFILE", profile).config().fuzz.runs;
    assert_eq!([runs("default"), runs("ci"), runs("deep")], [2, 1, 3]);
}

#[test]
fn a_profile_inherits_from_the_default_one() {
    let config = Project::new(PROFILES).variable("FOUNDRY_PROFILE", "ci").config();
    assert_eq!(config.profile, "ci");
    assert!(config.compiler.via_ir && config.compiler.optimizer);
    assert_eq!((config.compiler.optimizer_runs, config.fuzz.max_test_rejects), (9, 7));
}

#[test]
fn invariant_takes_missing_keys_from_a_top_level_fuzz_only() {
    assert_eq!(Project::new("[fuzz]\nruns = 5").config().invariant.runs, 5);
    assert_eq!(Project::new("[fuzz]\nruns = 5\n[invariant]\nruns = 6").config().invariant.runs, 6);
    assert_eq!(Project::new("[profile.default.fuzz]\nruns = 5").config().invariant.runs, 256);
}

#[test]
fn each_source_beats_the_one_before() {
    let project = Project::new("").file("home/.foundry/foundry.toml", "[profile.default.fuzz]\nruns = 1");
    let home = project.root.join("home");
    let project = project.variable("HOME", home.to_str().unwrap());
    assert_eq!(project.config().fuzz.runs, 1);
    let project = project.file("foundry.toml", "[fuzz]\nruns = 2");
    assert_eq!(project.config().fuzz.runs, 2);
    let project = project.variable("DAPP_TEST_FUZZ_RUNS", "3");
    assert_eq!(project.config().fuzz.runs, 3);
    assert_eq!(project.variable("FOUNDRY_FUZZ_RUNS", "4").config().fuzz.runs, 4);
}

#[test]
fn a_flag_beats_a_variable() {
    let project = Project::new("").variable("FOUNDRY_FUZZ_RUNS", "4").flag("fuzz.runs", 5);
    assert_eq!(project.config().fuzz.runs, 5);
}

#[test]
fn the_environment_grants_no_powers() {
    let project = Project::new("")
        .variable("FOUNDRY_FFI", "true")
        .variable("DAPP_TEST_FFI", "true")
        .variable("FOUNDRY_FS_PERMISSIONS", "[{access=true,path=\"/\"}]");
    let cheatcodes = project.config().cheatcodes;
    assert!(!cheatcodes.ffi);
    let granted: Vec<_> = cheatcodes.fs_permissions.into_iter().map(|p| (p.access, p.path)).collect();
    assert_eq!(granted, [(FsAccess::READ, project.root.join("out"))]);
}

#[test]
fn values_may_be_written_in_several_ways() {
    let config = Project::new(
        "[profile.default]
         solc_version = '0.8.15'
         deny_warnings = true
         chain = 'mainnet'
         gas_limit = 'max'
         bytecode_hash = 'none'
         revert_strings = 'verboseDebug'
         block_number = '0x10'
         initial_balance = 5
         ignored_error_codes = ['license', 5667]
         fuzz = { seed = '0x2a', dictionary_weight = '15', include_storage = false }
         [external.skribe]
         solc_source = 'npm'",
    )
    .config();
    assert_eq!(config.compiler.solc, Some(SolcRequest::Version("0.8.15".parse().unwrap())));
    assert_eq!(config.compiler.deny, Deny::Warnings);
    assert_eq!(config.compiler.bytecode_hash, BytecodeHash::None);
    assert_eq!(config.compiler.revert_strings, Some(RevertStrings::VerboseDebug));
    assert_eq!(config.compiler.ignored_error_codes.iter().map(|c| c.0).collect::<Vec<_>>(), [1878, 5667]);
    assert_eq!((config.evm.chain_id, config.evm.gas_limit), (Some(1), u64::MAX));
    assert_eq!((config.evm.block_number, config.evm.initial_balance), (U256::from(16), U256::from(5)));
    assert_eq!((config.fuzz.seed, config.fuzz.dictionary_weight), (Some(U256::from(42)), 15));
    assert!(!config.fuzz.dictionary.include_storage);
    assert_eq!(config.skribe.solc_source, SolcSource::Npm);
}

#[test]
fn skribe_variables_set_the_skribe_table() {
    let project =
        Project::new("[external.skribe]\nsolc_source = 'npm'").variable("SKRIBE_SOLC_SOURCE", "svm");
    assert_eq!(project.config().skribe.solc_source, SolcSource::Svm);
}

#[test]
fn a_pinned_compiler_lowers_an_unset_evm_version() {
    let version = |keys| Project::new(&format!("[profile.default]\n{keys}")).config().execution_version();
    assert_eq!(version(""), EvmVersion::Osaka);
    assert_eq!(version("solc = '0.8.15'"), EvmVersion::London);
    assert_eq!(version("solc = '0.8.26'"), EvmVersion::Cancun);
    assert_eq!(version("solc = '0.8.30'"), EvmVersion::Osaka);
    assert_eq!(version("solc = '0.8.15'\nevm_version = 'Cancun'"), EvmVersion::Cancun);
    assert_eq!(version("solc = '0.8.15'\nhardfork = 'prague'"), EvmVersion::Prague);
}

#[test]
fn extends_joins_or_replaces_arrays() {
    let project = |extends| {
        Project::new(&format!("[profile.default]\nextends = {extends}\nlibs = ['b']"))
            .file("base.toml", "[profile.default]\nlibs = ['a']\nvia_ir = true")
    };
    let joined = project("'base.toml'");
    assert!(joined.config().compiler.via_ir);
    assert_eq!(joined.config().paths.libs, [joined.root.join("a"), joined.root.join("b")]);
    let replaced = project("{ path = 'base.toml', strategy = 'replace-arrays' }");
    assert_eq!(replaced.config().paths.libs, [replaced.root.join("b")]);
    assert_eq!(
        project("{ path = 'base.toml', strategy = 'no-collision' }").error(),
        "foundry.toml: `libs` is also set in base.toml, which no-collision forbids"
    );
    assert!(project("'foundry.toml'").error().contains("may not have an `extends` itself"));
}

#[test]
fn a_hardhat_layout_needs_no_settings() {
    let project = Project::empty().file("contracts/A.sol", "").file("node_modules/x/B.sol", "");
    let paths = project.config().paths;
    assert_eq!(
        (paths.src, paths.libs),
        (project.root.join("contracts"), vec![project.root.join("node_modules")])
    );
}

#[test]
fn the_root_is_found_from_below_but_not_from_another_repository() {
    let project =
        Project::new("").file("src/deep/A.sol", "").file("other/.git", "").file("other/src/B.sol", "");
    assert_eq!(root::find(&project.root.join("src/deep")), project.root);
    assert_eq!(root::find(&project.root.join("other/src")), project.root.join("other"));
}

#[test]
fn urls_stay_hidden_and_resolve_when_used() {
    let config =
        Project::new("[rpc_endpoints]\na = 'http://node/KEY/${ TOKEN }'\nb = { url = 'KEY', retries = 2 }")
            .config();
    assert!(!format!("{config:?}").contains("KEY"));
    let url = &config.rpc.rpc_endpoints["a"].url;
    assert_eq!(url.reveal(|name| Some(name.to_lowercase())).unwrap(), "http://node/KEY/token");
    assert_eq!(url.reveal(|_| None), Err(UnsetVariable("TOKEN".to_owned())));
    assert_eq!(config.rpc.rpc_endpoints["b"].retries, Some(2));
}

#[test]
fn files_saved_on_windows_read_like_clean_ones() {
    let project = Project::new("\u{feff}[fuzz]  \r\n\r\nruns = 3 \r\n")
        .file("remappings.txt", "\u{feff}a/=b/  \r\n\r\n");
    assert_eq!(project.config().fuzz.runs, 3);
    assert_eq!(project.shortened(&project.config().paths.remappings[0]), "a/=b/");
}
