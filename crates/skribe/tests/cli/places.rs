//! Files as people save them, in the places where people keep them. Each gives the clean project's results.

use std::fs;

use serde_json::Value;

use crate::project::{Project, Run, skribe, without_durations};

const SETTINGS: &str = "[profile.default]\nsolc = \"0.8.30\"\nbytecode_hash = \"none\"\n\n[fuzz]\nruns = 9\n";
const LIBRARY: &str = "pragma solidity ^0.8.0;\nlibrary Half {\n  function of_(uint256 x) internal pure returns (uint256) { return x / 2; }\n}\n";
const SUITE: &str = r#"pragma solidity ^0.8.0;
import "maths/Half.sol";
interface Vm { function envUint(string calldata) external view returns (uint256); }
contract Suite {
    function testVariable() public view {
        require(Half.of_(Vm(0x7109709ECfa91a80626fF3989D68f67F5b1DD12D).envUint("AMOUNT")) == 21);
    }
    /// forge-config: default.fuzz.runs = 5
    function testHalf(uint256 x) public pure { require(Half.of_(x) <= x); }
}
"#;

/// The project in the folder `root`, with its dependency in `home`, and each file saved by `save`.
fn laid_out(root: &str, home: &str, save: impl Fn(&str, &str) -> String) -> Project {
    let files = [
        ("foundry.toml", SETTINGS),
        ("remappings.txt", &format!("maths/={home}/\n")),
        (".env", "AMOUNT=42\n"),
        (&format!("{home}/Half.sol"), LIBRARY),
        ("test/Suite.t.sol", SUITE),
    ];
    files.iter().fold(Project::empty(), |project, (path, text)| {
        project.file(&format!("{root}/{path}"), &save(path, text))
    })
}

fn as_it_is(_: &str, text: &str) -> String {
    text.to_owned()
}

fn run_in(project: &Project, folder: &str, arguments: &str) -> Run {
    Run::of(&mut skribe(&project.path(folder), arguments.split_whitespace()))
}

fn results(project: &Project, folder: &str) -> Value {
    without_durations(run_in(project, folder, "test --json --fuzz-seed 1").exits(0).json())
}

fn clean_results() -> Value {
    let results = results(&laid_out(".", "lib/maths/src", as_it_is), ".");
    assert_eq!(
        results["test/Suite.t.sol:Suite"]["test_results"]["testHalf(uint256)"]["kind"]["Fuzz"]["runs"],
        5
    );
    results
}

#[test]
fn line_ends_marks_and_blanks_change_nothing() {
    let clean = laid_out(".", "lib/maths/src", as_it_is);
    clean.run("snapshot").exits(0);
    let save = |path: &str, text: &str| {
        // solc itself refuses a byte-order mark.
        let mark = if path.ends_with(".sol") { "" } else { "\u{feff}" };
        format!("{mark}{}", text.replace('\n', " \t\r\n").replacen("\r\n", "\r\n  \r\n", 1) + "\r\n")
    };
    let untidy =
        laid_out(".", "lib/maths/src", save).file(".gas-snapshot", &save("", &clean.read(".gas-snapshot")));
    assert_eq!(results(&untidy, "."), clean_results());
    untidy.run("snapshot --check").exits(0);
    assert_eq!(untidy.file(".env", "AMOUNT=42 ").run("test").exits(0).stderr, "");
}

#[test]
fn the_folders_of_a_project_and_its_dependencies_change_nothing() {
    let expected = clean_results();
    for (root, home) in [
        ("Mes Projets/café d'été", "lib/maths à moi/src"),
        (".", "node_modules/@acme/maths/contracts"),
        (".", "dependencies/maths-1.2.0/src"),
        ("packages/contracts", "../../node_modules/maths"),
    ] {
        let project = laid_out(root, home, as_it_is);
        fs::create_dir(project.path(".git")).unwrap();
        assert_eq!(results(&project, root), expected, "{root}, {home}");
        assert_eq!(results(&project, &format!("{root}/test")), expected, "below {root}, {home}");
    }
}

#[test]
fn a_file_in_another_encoding_is_named_with_its_line() {
    for file in ["foundry.toml", "remappings.txt", ".env", ".gas-snapshot"] {
        let project = laid_out(".", "lib/maths/src", as_it_is).file(".gas-snapshot", "");
        fs::write(project.path(file), b"\n# caf\xe9\n").unwrap();
        project.run("snapshot --check --use ./none").exits(1).says(&format!("{file}: line 2 is not UTF-8"));
    }
}

#[cfg(unix)]
#[test]
fn a_linked_lib_is_followed_and_its_edits_are_noticed() {
    let project = laid_out("project", "lib/maths/src", as_it_is);
    fs::rename(project.path("project/lib"), project.path("shared")).unwrap();
    std::os::unix::fs::symlink("../shared", project.path("project/lib")).unwrap();
    assert_eq!(results(&project, "project"), clean_results());
    project.write("shared/maths/src/Half.sol", &LIBRARY.replace("x / 2", "x / 3"));
    run_in(&project, "project", "test").exits(1).prints("[FAIL: EvmError: Revert] testVariable()");
}
