//! Compiling: which compiler and which files, linking, and never running stale code.

use std::{fs, net::TcpListener, process::Stdio, thread};

use serde_json::Value;

use crate::project::{Project, Run};

const UNCHANGED: &str = "No files changed";

/// A library whose `get()` returns `value`.
fn value(value: u8) -> String {
    format!("library Value {{ function get() internal pure returns (uint) {{ return {value}; }} }}")
}

/// A test that passes while the `Value` in `import` gives 1.
fn expects_one(import: &str) -> String {
    format!(
        "import '{import}'; contract T {{ function test_one() public pure {{ require(Value.get() == 1); }} }}"
    )
}

/// A project with one passing test, which has been run once.
fn warm() -> Project {
    let project = Project::new()
        .solidity("src/Value.sol", &value(1))
        .solidity("test/T.t.sol", &expects_one("../src/Value.sol"));
    project.run("test").exits(0).prints("[PASS] test_one()");
    project
}

/// Runs with no compiler within reach, so that only a run with nothing to compile can succeed.
fn without_compiler(project: &Project, args: &str) -> Run {
    Run::of(project.command(args).env("PATH", "").env("FOUNDRY_OFFLINE", "true"))
}

fn metadata(project: &Project, artifact: &str) -> Value {
    serde_json::from_str::<Value>(&project.read(artifact)).unwrap()["metadata"].take()
}

#[test]
fn a_warm_run_starts_no_compiler() {
    let project = warm().solidity("script/S.s.sol", "contract S {}");
    project.run("test --mt one").exits(0);
    for args in ["test", "test --mt one", "test --mc T", "test --mp test/T.t.sol"] {
        without_compiler(&project, args).exits(0).prints("[PASS] test_one()");
    }
    without_compiler(&project, "build").exits(1).says("solc 0.8.30 is not installed");
}

#[test]
fn an_edit_counts_even_with_the_same_size_and_time() {
    let project = warm();
    let path = project.path("src/Value.sol");
    let modified = fs::metadata(&path).unwrap().modified().unwrap();
    let project = project.solidity("src/Value.sol", &value(2));
    fs::File::options().write(true).open(&path).unwrap().set_modified(modified).unwrap();
    project.run("test").exits(1).prints("[FAIL");
}

#[test]
fn an_edit_reaches_tests_that_a_filter_left_out_meanwhile() {
    let project = warm()
        .solidity("src/Value.sol", &value(2))
        .solidity("test/U.t.sol", "contract U { function test_other() public {} }");
    project.run("test --mt other").exits(0).prints("[PASS] test_other()");
    project.run("test --mt one").exits(1).prints("[FAIL");
}

#[test]
fn renamed_and_deleted_files_are_noticed() {
    let project = warm();
    fs::rename(project.path("test/T.t.sol"), project.path("test/Moved.t.sol")).unwrap();
    project.run("test").exits(0).prints("test/Moved.t.sol:T").prints("(1 total tests)");
    fs::remove_file(project.path("src/Value.sol")).unwrap();
    project.run("test").exits(1).says("src/Value.sol\" not found");
}

#[test]
fn a_change_of_settings_recompiles() {
    let project = warm().settings("optimizer_runs = 77");
    project.run("test").exits(0);
    assert_eq!(metadata(&project, "out/T.t.sol/T.json")["settings"]["optimizer"]["runs"], 77);
}

#[test]
fn a_remapping_that_leads_to_another_compiled_file_recompiles() {
    let project = Project::new()
        .solidity("src/one/Value.sol", &value(1))
        .solidity("src/two/Value.sol", &value(2))
        .solidity("test/T.t.sol", &expects_one("values/Value.sol"));
    project.write("remappings.txt", "values/=src/one/");
    project.run("test").exits(0);
    project.write("remappings.txt", "values/=src/two/");
    project.run("test").exits(1).prints("[FAIL");
}

#[test]
fn damaged_files_are_rebuilt() {
    let project = warm();
    for file in ["cache/skribe/index", "cache/solidity-files-cache.json", "out/T.t.sol/T.json"] {
        let intact = fs::read(project.path(file)).unwrap();
        fs::write(project.path(file), &intact[..intact.len() / 2]).unwrap();
        project.run("test").exits(0).prints("[PASS] test_one()");
        assert_eq!(fs::read(project.path(file)).unwrap().len(), intact.len(), "{file}");
    }
    fs::remove_dir_all(project.path("out")).unwrap();
    project.run("build").exits(0);
    assert!(project.path("out/T.t.sol/T.json").exists());
}

#[test]
fn a_compile_error_keeps_the_last_build() {
    let project = warm().solidity("src/Value.sol", "library Value {");
    project.run("test").exits(1).says("src/Value.sol:3");
    let project = project.solidity("src/Value.sol", &value(1));
    without_compiler(&project, "test").exits(0).prints("[PASS] test_one()");
}

#[test]
fn parallel_runs_compile_once() {
    let project = Project::new().solidity("src/Value.sol", &value(1));
    let runs = [(); 3].map(|()| project.command("build").stdout(Stdio::piped()).spawn().unwrap());
    let outputs = runs.map(|run| run.wait_with_output().unwrap());
    assert!(outputs.iter().all(|output| output.status.success()));
    let idle = outputs.iter().filter(|output| String::from_utf8_lossy(&output.stdout).contains(UNCHANGED));
    assert_eq!(idle.count(), 2);
}

#[test]
fn force_never_deletes_sources_or_saved_failures() {
    let project = Project::new()
        .settings("src = 'contracts/src'\nout = 'contracts'")
        .solidity("contracts/src/Value.sol", &value(1))
        .file("cache/fuzz/failures/T/test_x", "{}");
    project.run("build --force").exits(0);
    assert!(project.path("contracts/src/Value.sol").is_file());
    assert_eq!(project.read("cache/fuzz/failures/T/test_x"), "{}");
}

#[test]
fn each_file_gets_a_compiler_that_its_pragma_allows() {
    let project = Project::empty()
        .file("foundry.toml", "[profile.default]")
        .solidity("lib/Value.sol", &value(1))
        .file("test/Old.t.sol", &format!("pragma solidity 0.8.15; {}", expects_one("../lib/Value.sol")))
        .file("test/New.t.sol", &format!("pragma solidity 0.8.30; {}", expects_one("../lib/Value.sol")));
    project.run("test").exits(0).prints("2 tests passed");
    for (artifact, version) in [("out/Old.t.sol/T.json", "0.8.15+"), ("out/New.t.sol/T.json", "0.8.30+")] {
        assert!(metadata(&project, artifact)["compiler"]["version"].as_str().unwrap().starts_with(version));
    }
    project.run("build").exits(0).prints(UNCHANGED);
}

#[test]
fn a_restriction_picks_a_profile_for_a_file_and_its_importers() {
    let project = Project::new()
        .settings("additional_compiler_profiles = [{ name = 'fast', optimizer_runs = 999 }]")
        .settings("compilation_restrictions = [{ paths = 'src/Value.sol', min_optimizer_runs = 500 }]")
        .solidity("src/Value.sol", &value(1))
        .solidity("src/Plain.sol", "contract Plain {}")
        .solidity("test/T.t.sol", &expects_one("../src/Value.sol"));
    project.run("test").exits(0);
    let runs = |artifact| metadata(&project, artifact)["settings"]["optimizer"]["runs"].take();
    assert_eq!(runs("out/T.t.sol/T.json"), 999);
    assert_eq!(runs("out/Plain.sol/Plain.json"), 200);
    without_compiler(&project, "test").exits(0).prints("[PASS] test_one()");
}

/// Three libraries, whose artifacts sort as `Zed`, `Dep`, `Alpha`. Only `test_dep` needs `Dep`.
fn linked(alpha: &str) -> Project {
    let test = format!(
        "import '../src/Z.sol';
         contract T {{ function test_alpha() public pure {{
             require(address(Alpha) == {alpha});
             require(Alpha.get() == 5);
         }} }}"
    );
    Project::new()
        .solidity("src/A.sol", "library Zed { function get() public pure returns (uint) { return 5; } }")
        .solidity(
            "src/Z.sol",
            "import './A.sol'; library Alpha { function get() public pure returns (uint) { return Zed.get(); } }",
        )
        .solidity("lib/Dep.sol", "library Dep { function run() public pure {} }")
        .solidity("test/U.t.sol", "import '../lib/Dep.sol'; contract U { function test_dep() public pure { Dep.run(); } }")
        .solidity("test/T.t.sol", &test)
}

#[test]
fn libraries_get_the_addresses_that_forge_gives_them() {
    let (second, third) =
        ("0x57fDDB5Bf9b1660898bEf442fC60ee4924CF6226", "0x4d343D3b8C3c5765746BcfF748AB3E32C6cc37BC");
    linked(third).run("test").exits(0).prints("2 tests passed");
    linked(second).run("test --mt alpha").exits(0).prints("1 tests passed");

    let given = "libraries = ['lib/Dep.sol:Dep:0x1111111111111111111111111111111111111111']";
    linked(second).settings(given).run("test").exits(1).prints("[PASS] test_alpha()").prints("1 failed");
}

#[test]
fn npm_solc_resolves_an_import_relative_to_a_library() {
    Project::new()
        .settings("remappings = ['dep/=lib/dep/contracts/']")
        .solidity("lib/dep/contracts/values/Value.sol", &value(1))
        .solidity("lib/dep/contracts/api/All.sol", "import 'values/Value.sol';")
        .solidity("test/T.t.sol", &expects_one("dep/api/All.sol"))
        .run("test")
        .exits(0)
        .prints("[PASS] test_one()");
}

#[test]
fn a_failed_svm_download_falls_through_to_npm() {
    // Every request ends at this proxy, which hangs up.
    let proxy = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", proxy.local_addr().unwrap());
    thread::spawn(move || proxy.incoming().for_each(drop));

    let project = Project::new().solidity("src/Value.sol", &value(1));
    fs::create_dir_all(project.path("home/.svm")).unwrap();
    let mut command = project.command("build");
    command.env_clear().env("HOME", project.path("home")).env("HTTPS_PROXY", &url).env("ALL_PROXY", &url);
    Run::of(&mut command)
        .exits(1)
        .says("solc 0.8.30 is not installed, and downloading it failed")
        .says("svm: ")
        .says("npm: `node` is not on PATH");
}

#[cfg(unix)]
#[test]
fn an_installed_solc_is_found_and_its_failure_reported() {
    use std::os::unix::fs::PermissionsExt;

    const BROKEN_SOLC: &str = "#!/bin/sh
        if [ \"$1\" = --version ]; then echo 'Version: 0.8.30+commit.73712a01'; exit; fi
        while read -r _; do :; done; echo \"$0 has crashed\" >&2; exit 1";
    let project = Project::new().solidity("src/Value.sol", &value(1));
    // Each place is preferred to the one before.
    for (place, args) in [
        ("bin/solc", "build"),
        ("home/.svm/0.8.30/solc-0.8.30", "build"),
        ("tools/mine", "build --use tools/mine"),
    ] {
        project.write(place, BROKEN_SOLC);
        fs::set_permissions(project.path(place), fs::Permissions::from_mode(0o755)).unwrap();
        let mut command = project.command(args);
        command.env_clear().env("HOME", project.path("home")).env("PATH", project.path("bin"));
        Run::of(command.env("FOUNDRY_OFFLINE", "true")).exits(1).says(&format!("{place} has crashed"));
    }
}

#[test]
fn remappings_that_trade_places_recompile() {
    let test = "import {Value} from 'a/Value.sol'; import {Value as Other} from 'b/Value.sol';
        contract T { function test_one() public pure { require(Value.get() == 1); } }";
    let project = Project::new()
        .solidity("src/one/Value.sol", &value(1))
        .solidity("src/two/Value.sol", &value(2))
        .solidity("test/T.t.sol", test);
    project.write("remappings.txt", "a/=src/one/\nb/=src/two/");
    project.run("test").exits(0);
    fs::remove_file(project.path("cache/skribe/index")).unwrap();
    without_compiler(&project, "test").exits(0);
    project.write("remappings.txt", "a/=src/two/\nb/=src/one/");
    project.run("test").exits(1).prints("[FAIL");
}
