//! The files that skribe keeps for itself cannot change a verdict, whatever has happened to them.

use std::fs;

use crate::project::Project;

/// So many failure files are read in each run.
const COPIES: usize = 24;

#[test]
fn failure_files_and_corpus_entries() {
    let tests = (0..COPIES).map(|number| {
        format!(
            "function testCase{number}(uint8 x, string[] memory) public {{ require(x < 9 || !strict()); }}
             function invariant_{number}() public {{ require(lock.turns() < 2 || !strict()); }}"
        )
    });
    let suite = format!(
        r#"interface Vm {{ function envExists(string calldata) external returns (bool); }}
        contract Lock {{ uint256 public turns; function turn(int16 x, bytes2[2] memory, address) public {{ if (x > 0) turns++; }} }}
        contract Suite {{
            Lock lock = new Lock();
            function strict() internal returns (bool) {{ return Vm(0x7109709ECfa91a80626fF3989D68f67F5b1DD12D).envExists("STRICT"); }}
            {}
        }}"#,
        tests.collect::<String>()
    );
    let project = Project::new()
        .settings("fuzz.runs = 1\ninvariant = { runs = 1, depth = 9, max_time_delay = 9 }")
        .solidity("test/Suite.t.sol", &suite);
    let campaign = "fuzz --seed 1 --runs 30 --mt ^(testCase|invariant_)0";
    project.run(campaign).exits(0);
    assert!(!project.command(campaign).env("STRICT", "1").output().unwrap().status.success());

    for target in fs::read_dir(project.path("cache/corpus/Suite")).unwrap().map(|entry| entry.unwrap().path())
    {
        let failure = fs::read_dir(target.join("failures")).unwrap().next().unwrap().unwrap().path();
        for (number, text) in mangle::texts(&[&fs::read_to_string(failure).unwrap()], 200).enumerate() {
            fs::write(target.join(format!("{number}.json")), text).unwrap();
        }
    }
    let stems = ["cache/fuzz/failures/Suite/testCase", "cache/invariant/failures/Suite/invariant_"];
    let [case, sequence] = stems.map(|stem| project.read(&format!("{stem}0")));
    let mut texts = mangle::texts(&[&case, &sequence], 8 * COPIES).peekable();
    while texts.peek().is_some() {
        let paths = (0..COPIES).flat_map(|number| stems.map(|stem| format!("{stem}{number}")));
        paths.zip(&mut texts).for_each(|(path, text)| project.write(&path, &text));
        project.run("test --fuzz-seed 1").exits(0).says("skipped the saved failure in ");
    }
    project.run(campaign).exits(0).says("skipped the corpus entry ");
}
