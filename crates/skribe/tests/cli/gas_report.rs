//! `--gas-report`, `--flamegraph` and `--flamechart`. Every figure here is Forge 1.7.1's.

use serde_json::{Value, json};

use crate::{project::Run, traces::Traced};

#[test]
fn tables_are_forges() {
    let project = Traced::new();
    project.matches("--gas-report --mc PassingTest", "gas-report");
    project.matches("--gas-report --md --mt testAssertionThatIsQuiet", "gas-report-inline");
}

#[test]
fn json_holds_only_the_report() {
    let report = Traced::new().run("--gas-report --json --mt testPanic").exits(1).json();
    let share = json!({ "calls": 1, "min": 2451, "mean": 2451, "median": 2451, "max": 2451 });
    let vault = json!({
        "contract": "src/Vault.sol:Vault",
        "deployment": { "gas": 417146, "size": 1756 },
        "functions": { "share(uint256)": share },
    });
    assert_eq!(report, json!([vault]));
}

#[test]
fn settings_choose_the_contracts() {
    let project = Traced::new();
    let reported = |settings: &[(&str, &str)]| {
        let mut command = project.command("--gas-report --json --mt testDefaultFunctions");
        let report = Run::of(command.envs(settings.iter().copied())).json();
        let name = |entry: &Value| entry["contract"].as_str().unwrap().rsplit(':').next().unwrap().to_owned();
        report.as_array().unwrap().iter().map(name).collect::<Vec<_>>()
    };
    let (only, ignore) =
        (("FOUNDRY_GAS_REPORTS", r#"["Vault"]"#), ("FOUNDRY_GAS_REPORTS_IGNORE", r#"["Vault"]"#));
    assert_eq!(reported(&[]), ["Fees", "Proxy", "Vault"]);
    assert_eq!(reported(&[only]), ["Vault"]);
    assert_eq!(reported(&[ignore]), ["Fees", "Proxy"]);
    assert_eq!(reported(&[only, ignore]), ["Vault"]);
    assert_eq!(
        reported(&[("FOUNDRY_GAS_REPORTS_INCLUDE_TESTS", "true")]),
        ["Fees", "Proxy", "Vault", "PassingTest"]
    );
}

#[test]
fn samples_are_the_same_on_any_number_of_threads() {
    let project = Traced::new();
    let report = |flags: &str, samples: &str| {
        let mut command = project.command(&format!("--gas-report --json --fuzz-seed 1 {flags}"));
        command.env("FOUNDRY_INVARIANT_RUNS", "24").env("FOUNDRY_INVARIANT_DEPTH", "10");
        command
            .env("FOUNDRY_FUZZ_GAS_REPORT_SAMPLES", samples)
            .env("FOUNDRY_INVARIANT_GAS_REPORT_SAMPLES", samples);
        Run::of(&mut command).exits(0).json()
    };
    let deposits = |report: Value| report[1]["functions"]["deposit(uint256)"]["calls"].as_u64().unwrap();
    assert_eq!(report("--mc GasTest -j1", "20"), report("--mc GasTest -j4", "20"));
    assert_eq!(deposits(report("--mc FuzzedGasTest", "20")), 21);
    assert_eq!(deposits(report("--mc FuzzedGasTest", "256")), 257);
    assert!(deposits(report("--mc InvariantGasTest", "20")) > deposits(report("--mc InvariantGasTest", "2")));
}

#[test]
fn pictures_show_calls_and_internal_functions() {
    let project = Traced::new();
    for picture in ["flamegraph", "flamechart"] {
        let file = format!("cache/{picture}_PassingTest_testCalls.svg");
        project.run(&format!("--{picture} --mt testCalls")).exits(0).prints(&format!("Saved to {file}\n"));
        let svg = project.read(&file);
        for title in ["Vault.deposit(uint256,string) (35,776 gas", "Vault::credit (27,434 gas"] {
            assert!(svg.contains(title), "{title}");
        }
    }
    project.run("--flamegraph --mc PassingTest").exits(1).says("6 tests matched your criteria");
}
