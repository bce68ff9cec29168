use super::Project;
use crate::root;

fn error(keys: &str) -> String {
    Project::new(&format!("[profile.default]\n{keys}")).error()
}

#[test]
fn broken_toml_is_placed_but_not_quoted() {
    assert_eq!(error("eth_rpc_url = \"http://node/KEY"), "foundry.toml:2:31: invalid basic string");
    assert_eq!(
        Project::new("src = 'a'").error(),
        "foundry.toml: `src` must be inside a table such as [profile.default]"
    );
}

#[test]
fn a_wrong_value_names_key_origin_and_cause() {
    assert_eq!(
        error("via_ir = 1"),
        "invalid `via_ir` in foundry.toml:2: expected a boolean, found signed int `1`"
    );
    assert_eq!(
        error("fuzz.runs = 'many'"),
        "invalid `fuzz.runs` in foundry.toml:2: expected u32, found string \"many\""
    );
    assert_eq!(
        error("invariant.dictionary_weight = 101"),
        "invalid `invariant.dictionary_weight` in foundry.toml:2: 101 is more than 100 percent"
    );
    assert_eq!(
        error("eth_rpc_headers = 'KEY'"),
        "invalid `eth_rpc_headers` in foundry.toml:2: expected a sequence"
    );
    assert!(
        error("match_test = '('").starts_with("invalid `match_test` in foundry.toml:2: regex parse error")
    );
    assert!(error("skip = ['[']").starts_with("invalid `skip.0` in foundry.toml:2: error parsing glob"));
    assert!(
        error("compilation_restrictions = [{ paths = 'a', optimizer_runs = 1, max_optimizer_runs = 2 }]")
            .ends_with("`a` has both an exact `optimizer_runs` and a bound on it")
    );
}

#[test]
fn a_wrong_value_has_the_line_that_is_in_force() {
    let settings =
        "[profile.default]\nfuzz.runs = -1\n[fuzz]\nruns = -2\n[profile.ci.fuzz]\nruns = -3\n[profile.other]";
    for (profile, line) in [("default", 2), ("other", 4), ("ci", 6)] {
        let error = Project::new(settings).variable("FOUNDRY_PROFILE", profile).error();
        assert!(error.starts_with(&format!("invalid `fuzz.runs` in foundry.toml:{line}: ")), "{error}");
    }
}

#[test]
fn a_variable_that_nests_without_end_is_only_text() {
    let project = Project::new("").variable(&format!("FOUNDRY_{}", "A.".repeat(50_000)), "1");
    let error = project.variable("FOUNDRY_FUZZ_RUNS", &"[".repeat(100_000)).error();
    assert!(error.starts_with("invalid `fuzz.runs` in FOUNDRY_FUZZ_RUNS: expected u32"));
}

#[test]
fn a_wrong_variable_is_named() {
    let project = Project::new("[fuzz]\nruns = 1")
        .variable("FOUNDRY_FUZZ_RUNS", "-1")
        .variable("FOUNDRY_FUZZ_SEED", "1");
    assert!(project.error().starts_with("invalid `fuzz.runs` in FOUNDRY_FUZZ_RUNS: "), "{}", project.error());
}

#[test]
fn a_wrong_remapping_is_placed() {
    assert_eq!(
        Project::new("").file("remappings.txt", "a/=b/\n\noops").error(),
        "remappings.txt:3: invalid remapping format, found `oops`, expected `<key>=<value>`"
    );
}

#[test]
fn other_networks_are_refused() {
    assert!(error("celo = true").starts_with("`celo` in foundry.toml selects another network's rules"));
    assert!(error("network = 'optimism'").starts_with("`network` in foundry.toml"));
    assert!(error("hardfork = 'tempo:T1'").contains("`tempo:T1` is not one of Ethereum's hard forks"));
    assert!(Project::new("[profile.default]\ncelo = false\nnetwork = 'ethereum'").warnings().is_empty());
}

#[test]
fn unknown_names_get_the_nearest_known_one() {
    let project = Project::new(
        "[profile.default]\noptimiser = true\nfmt.anything = 1\n[profile.ci.fuzz]\nrun = 1\n\
         [invariants]\n[old]\n[external.skribe]\nsolc_sauce = 1\n[external.other]\nx = 1",
    );
    assert_eq!(
        project.variable("FOUNDRY_PROFILE", "nope").warnings(),
        [
            "foundry.toml: unknown key `solc_sauce` in [external.skribe]; did you mean `solc_source`?",
            "foundry.toml: unknown section [invariants]; did you mean [invariant]?",
            "foundry.toml: unknown section [old]; did you mean [profile.old]?",
            "foundry.toml: unknown key `run` in [profile.ci.fuzz]; did you mean `runs`?",
            "foundry.toml: unknown key `optimiser` in [profile.default]; did you mean `optimizer`?",
            "Selected profile `nope` does not exist; falling back to the default profile.",
        ]
    );
}

#[test]
fn dynamic_test_linking_gets_a_note() {
    assert_eq!(
        Project::new("[profile.default]\ndynamic_test_linking = true").warnings(),
        ["`dynamic_test_linking` has no effect: gas is that of a normal build"]
    );
}

#[test]
fn an_absurd_number_of_threads_is_capped() {
    assert_eq!(Project::new("[profile.default]\nthreads = 99999999").config().threads, Some(1024));
}

#[test]
fn a_folder_without_settings_or_sources_is_no_project() {
    assert!(Project::empty().file("src/main.rs", "").error().starts_with("no Foundry project in "));
}

#[test]
fn a_stylus_crate_is_refused_unless_it_is_a_foundry_project_too() {
    let project =
        Project::empty().file("Cargo.toml", "[dependencies]\nstylus-sdk = '0.9'").file("src/lib.rs", "");
    let refusal = root::refuse_stylus(&project.root.join("src"), &project.root).unwrap_err();
    assert!(project.shortened(refusal).starts_with("Cargo.toml is a Stylus crate"));
    let project = project.file("foundry.toml", "");
    assert!(root::refuse_stylus(&project.root, &project.root).is_ok());
}
