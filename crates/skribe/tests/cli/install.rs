//! What a team meets when it installs skribe and spreads it over CI machines.

use regex::Regex;
use serde_json::{Map, Value};

use crate::project::{Project, without_durations};

#[test]
fn the_version_names_a_commit() {
    let run = Project::empty().run("--version").exits(0);
    let form = Regex::new(r"^skribe \d+\.\d+\.\d+ \(([0-9a-f]{12}|no commit)\)\n$").unwrap();
    assert!(form.is_match(&run.stdout), "{}", run.stdout);
}

#[test]
fn completions_need_no_project() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        Project::empty().run(&format!("completions {shell}")).exits(0).prints("match-test");
    }
}

#[test]
fn shards_add_up_to_the_whole_run() {
    let mut project = Project::new().settings("invariant = { runs = 4, depth = 8 }").solidity(
        "src/Outer.sol",
        "library Outer { function at() public view returns (address) { return address(this); } }",
    );
    for number in 0..7 {
        let suite = format!(
            "import '../src/Outer.sol';
            library Own{number} {{ function id() public pure returns (uint256) {{ return {number}; }} }}
            contract Suite{number} {{
                event log_address(address);
                function testLinked() public {{ Own{number}.id(); emit log_address(address(Own{number})); Outer.at(); }}
                function testLoop({}) public pure {{ for (uint256 i; i < x; i++) {{}} }}
            }}",
            if number < 2 { "uint8 x, bool" } else { "uint8 x" },
        );
        project = project.solidity(&format!("test/Suite{number}.t.sol"), &suite);
    }
    let run = |flags: &str| {
        without_durations(project.run(&format!("test --json -vv --fuzz-seed 1 {flags}")).exits(0).json())
    };

    let mut together = Map::new();
    for index in 1..=3 {
        let Value::Object(suites) = run(&format!("--force --shard {index}/3")) else {
            panic!("not an object")
        };
        assert!((2..=3).contains(&suites.len()));
        suites.into_iter().for_each(|(id, suite)| assert_eq!(together.insert(id, suite), None));
    }
    assert_eq!(Value::Object(together), run(""));

    project.run("test --shard 9/9").exits(0).says("shard 9/9 has none of the 7 suites");
    for wrong in ["0/3", "4/3", "3", "a/b"] {
        project.run(&format!("test --shard {wrong}")).exits(2).says("expected I/N");
    }
    project.run("snapshot --shard 1/3").exits(1).says("would drop the other shards' lines");
    project.run("snapshot").exits(0);
    project.run("snapshot --check --shard 1/3").exits(0);
}
