//! Releases of solc other than the one that the rest of the tests use.

use std::fs;

use crate::project::{Project, Run};

fn project(solc: &str) -> Project {
    let source = "pragma solidity >=0.6.0;
        library Double { function of_(uint256 x) public pure returns (uint256) { return x * 2; } }
        contract Box {
            uint256 public held;
            function put(uint256 amount) public {
                require(amount < 100, 'too much');
                held = Double.of_(amount);
            }
        }";
    let test = "pragma solidity >=0.6.0; import '../src/Box.sol';
        contract T {
            Box box = new Box();
            function testPut() public { box.put(6); require(box.held() == 12); }
            function testTooMuch() public { box.put(100); }
            function testWraps(uint8 x) public pure { (x | 128) + 128; }
        }";
    Project::empty()
        .file("foundry.toml", &format!("[profile.default]\nsolc = '{solc}'"))
        .file("src/Box.sol", source)
        .file("test/T.t.sol", test)
}

/// npm's first package of 0.8.7 holds 0.7.5, whose sums wrap.
#[test]
fn old_and_new_releases_give_verdicts_places_and_coverage() {
    for (solc, wrapping) in [("0.6.0", "[PASS] testWraps"), ("0.8.7", "overflow"), ("0.8.39", "overflow")] {
        let project = project(solc);
        let run = project.run("test").exits(1).prints("[PASS] testPut()").prints(wrapping);
        run.prints("at src/Box.sol:6: require(amount < 100, 'too much');");
        project.run("coverage --mt testPut").exits(0).prints("100.00% (2/2)");
    }
}

#[test]
fn a_pragma_can_ask_for_a_release_that_skribe_does_not_know() {
    let project = Project::empty().file("src/A.sol", "pragma solidity >0.8.38 <0.8.40; contract A {}");
    project.run("build --names").exits(0).prints("0.8.39");
}

#[test]
fn a_package_that_holds_another_release_is_refused() {
    let project = project("0.8.29");
    let module = "exports._solidity_compile = 1; exports.cwrap = () => () => '0.8.2+commit.661d1103';";
    for cache in ["home/.cache", "home/Library/Caches"] {
        project.write(&format!("{cache}/skribe/solc/0.8.29/soljson.js"), module);
    }
    let mut command = project.command("test");
    command.env("HOME", project.path("home")).env_remove("XDG_CACHE_HOME");
    Run::of(&mut command)
        .exits(1)
        .says("soljson.js failed")
        .says("holds solc 0.8.2+commit.661d1103, not 0.8.29");
    assert!(!fs::exists(project.path("out/Box.sol")).unwrap());
}
