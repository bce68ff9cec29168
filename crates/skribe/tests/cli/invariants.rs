//! Invariant campaigns, on the project in `testdata/invariants`.

use serde_json::{Value, json};

use crate::{
    project::{Project, Run, without_durations},
    suites::{check_results, copy_of},
};

const ROOT: &str = "testdata/invariants";

fn test(project: &Project, flags: &str) -> Run {
    project.run(&format!("test --root {ROOT} --fuzz-seed 1 {flags}"))
}

/// The results of a run that finds no saved failures.
fn afresh(project: &Project, flags: &str) -> Value {
    _ = std::fs::remove_dir_all(project.path(&format!("{ROOT}/cache/invariant")));
    test(project, &format!("--json {flags}")).json()
}

fn suite<'a>(output: &'a Value, name: &str) -> &'a Value {
    let mut suites = output.as_object().unwrap().iter();
    suites.find(|(id, _)| id.ends_with(&format!(":{name}"))).unwrap().1
}

fn row<'a>(output: &'a Value, contract: &str, function: &str) -> &'a Value {
    &suite(output, contract)["test_results"][format!("{function}()")]
}

fn figures(row: &Value) -> [u64; 3] {
    ["runs", "calls", "reverts"].map(|key| row["kind"]["Invariant"][key].as_u64().unwrap())
}

fn calls(row: &Value) -> &[Value] {
    row["counterexample"]["Sequence"][1].as_array().unwrap()
}

fn sequence(row: &Value) -> Vec<String> {
    let text = |call: &Value, key: &str| call[key].as_str().unwrap().to_owned();
    calls(row).iter().map(|call| format!("{}({})", text(call, "func_name"), text(call, "raw_args"))).collect()
}

#[test]
fn every_invariant_gets_its_stated_result_on_any_number_of_threads() {
    let project = copy_of("invariants");
    let output = afresh(&project, "-vv -j 1");
    check_results(&project.path(ROOT), &output);
    assert_eq!(without_durations(afresh(&project, "-vv -j 5")), without_durations(output));
}

#[test]
fn invariants_share_a_campaign_but_not_their_fate() {
    let project = copy_of("invariants");
    let output = afresh(&project, "--mp test/Verdicts.t.sol");
    assert_eq!(figures(row(&output, "Counting", "invariant_Broken")), [0, 0, 0]);
    assert_eq!(figures(row(&output, "Counting", "invariant_GoesOnAfterAnotherBreaks")), [8, 320, 0]);
    assert_eq!(figures(row(&output, "AfterInvariant", "invariant_Holds")), [1, 40, 0]);
    assert_eq!(figures(row(&output, "Reverts", "invariant_Tolerated")), [8, 320, 320]);
    assert_eq!(
        row(&output, "EverythingRejected", "invariant_Any")["kind"]["Invariant"]["metrics"],
        json!({ "test/Verdicts.t.sol:Asserter.rejected": { "calls": 21, "reverts": 0, "discards": 21 } })
    );

    let together = afresh(&project, "--mc EverythingByDefault");
    let alone = afresh(&project, "--mc EverythingByDefault --mt invariant_Lamp");
    let lamp = |output| without_durations(row(output, "EverythingByDefault", "invariant_Lamp").clone());
    assert_eq!(lamp(&alone), lamp(&together));
}

#[test]
fn calls_arguments_senders_and_delays_are_shrunk() {
    let output = afresh(&copy_of("invariants"), "--mp test/Shrinking.t.sol");
    let safe = row(&output, "CallsAndArguments", "invariant_Shut");
    assert_eq!(sequence(safe), ["arm(1001, 0x)", "force(-21)"]);
    assert!(calls(safe).iter().all(|call| call["sender"] == "0x0000000000000000000000000000000000010000"));

    for (contract, roll) in [("Delays", json!("0x0")), ("TimeThatRevertedCallsLetPass", Value::Null)] {
        let lock = row(&output, contract, "invariant_Locked");
        assert_eq!(sequence(lock), ["release()"]);
        assert_eq!((&calls(lock)[0]["warp"], &calls(lock)[0]["roll"]), (&json!("0x3e8"), &roll));
    }
}

#[test]
fn a_saved_sequence_is_replayed_with_its_random_values_and_reentries() {
    let project = copy_of("invariants");
    let filter = "--mc ^(CallsAndArguments|Delays|RandomValues|Reentrancy)$ --nmt Honest";
    let (first, second) = (afresh(&project, filter), test(&project, &format!("--json {filter}")).json());
    for (contract, function) in [
        ("CallsAndArguments", "invariant_Shut"),
        ("Delays", "invariant_Locked"),
        ("RandomValues", "invariant_Unlucky"),
        ("Reentrancy", "invariant_HostileCustomer"),
    ] {
        let (found, replayed) = (row(&first, contract, function), row(&second, contract, function));
        assert_eq!(figures(replayed), [1, 1, 1], "{contract}");
        assert_eq!((calls(replayed), &replayed["reason"]), (calls(found), &found["reason"]));
    }
}

#[test]
fn a_saved_sequence_that_no_longer_fits_is_skipped_with_a_note() {
    let project = copy_of("invariants");
    let path = format!("{ROOT}/cache/invariant/failures/CallsAndArguments/invariant_Shut");
    afresh(&project, "--mc CallsAndArguments");
    let saved = project.read(&path);
    let file: Value = serde_json::from_str(&saved).unwrap();
    let target = file["call_sequence"][0]["addr"].as_str().unwrap();
    assert_eq!(file["settings"]["target_contracts"], json!({ target: "test/Shrinking.t.sol:Safe" }));
    assert_eq!(file["settings"]["excluded_senders"].as_array().unwrap().len(), 22);

    for (text, note) in [
        (saved.replace("\"fail_on_revert\":false", "\"fail_on_revert\":true"), "have changed"),
        (saved.replace("ffffeb", "ff00eb"), "not valid values"),
        (saved[..40].to_owned(), "EOF"),
    ] {
        project.write(&path, &text);
        let output = test(&project, "--json --mc CallsAndArguments").json();
        let warning = suite(&output, "CallsAndArguments")["warnings"][0].as_str().unwrap();
        assert!(warning.starts_with("skipped the saved failure") && warning.contains(note), "{warning}");
        assert_eq!(project.read(&path), saved);
    }
}

#[test]
fn the_text_report_has_sequences_scores_and_metrics() {
    let project = copy_of("invariants");
    test(&project, "--mc Counting --mt Optimised")
        .exits(0)
        .prints("[PASS]\n\t[Best sequence] (original: 4, shrunk: 4)\n\t\tsender=0x")
        .prints("addr=[test/Verdicts.t.sol:Counter]0x5615dEB798BB3E4dFa0139dFa1b3D433Cc23b72f calldata=increment()")
        .prints(" invariant_Optimised() (best: -1, runs: 8, calls: 320)\n\n╭")
        .prints("| Counter  | increment | 320   | 0       | 0        |");

    let mut command = project.command(&format!("test --root {ROOT} --fuzz-seed 1 --mc ^Delays$"));
    command.env("FOUNDRY_INVARIANT_SHOW_SOLIDITY", "true").env("FOUNDRY_INVARIANT_SHOW_METRICS", "false");
    Run::of(&mut command).exits(1).prints(concat!(
        "\t\tvm.warp(block.timestamp + 1000);\n",
        "\t\tvm.roll(block.number + 0);\n",
        "\t\tvm.prank(0x0000000000000000000000000000000000010000);\n",
        "\t\tTimelock(0x5615dEB798BB3E4dFa0139dFa1b3D433Cc23b72f).release();\n",
        " invariant_Locked() (runs: 0, calls: 0, reverts: 0)\nSuite result",
    ));
}

#[test]
fn a_timeout_replaces_the_number_of_runs() {
    let project = copy_of("invariants");
    let mut command = project.command(&format!("test --root {ROOT} --json --mt invariant_Tolerated"));
    command.env("FOUNDRY_INVARIANT_TIMEOUT", "1").env("FOUNDRY_INVARIANT_RUNS", "1");
    let [runs, calls, _] =
        figures(row(&Run::of(&mut command).exits(0).json(), "Reverts", "invariant_Tolerated"));
    assert!(runs > 1 && calls == 40 * runs, "{runs} runs, {calls} calls");
}
