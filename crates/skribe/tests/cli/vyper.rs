//! Vyper sources, with the real compiler from PyPI.
#![cfg(unix)]

use std::{
    env,
    path::{Path, PathBuf},
    process::Command,
};

use crate::project::{Project, Run};

const VERSION: &str = "0.4.3";

/// The folder of the `vyper` program, which is installed on first use.
fn install() -> PathBuf {
    let environment = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("vyper-{VERSION}"));
    let programs = environment.join("bin");
    if !programs.join("vyper").exists() {
        Run::of(Command::new("python3").args(["-m", "venv"]).arg(&environment)).exits(0);
        Run::of(Command::new(programs.join("pip")).arg("install").arg(format!("vyper=={VERSION}"))).exits(0);
    }
    programs
}

fn doubler(factor: u8) -> String {
    format!("@external\n@pure\ndef double(x: uint256) -> uint256:\n    return x * {factor}\n")
}

#[test]
#[ignore = "needs Python; .ci/run includes it"]
fn a_vyper_contract_is_built_tested_and_rebuilt() {
    let test = r#"interface Vm { function deployCode(string calldata) external returns (address); }
    interface IDoubler { function double(uint256) external pure returns (uint256); }
    contract A {
        function testDouble() public {
            address doubler = Vm(address(uint160(uint256(keccak256("hevm cheat code"))))).deployCode("Doubler");
            require(IDoubler(doubler).double(21) == 42, "not double");
        }
    }"#;
    let project = Project::new().file("src/Doubler.vy", &doubler(2)).solidity("test/A.t.sol", test);
    let path = format!("{}:{}", install().display(), env::var("PATH").unwrap());
    let run = |args| Run::of(project.command(args).env("PATH", &path));
    run("test").exits(0).prints("[PASS] testDouble()");

    project.write("src/Doubler.vy", &doubler(3));
    run("test --mt testDouble").exits(1).prints("[FAIL: not double]");
    project.write("src/Doubler.vy", "def broken(");
    run("test").exits(1).says("Doubler.vy");
}
