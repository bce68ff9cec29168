//! The `mutation-testing-report-schema` of Stryker.

use itertools::Itertools;
use serde_json::{Value, json};
use skribe_probe::mutation::{Fate, Mutant};
use skribe_runner::Failure;

use super::{MutationReport, explanation, severity};
use crate::results::path_and_name;

pub(super) fn report(report: &MutationReport<'_>) -> Value {
    let mut ids = 0..;
    let files = report.files().map(|(source, mutants)| {
        let mutants: Value =
            mutants.iter().zip(&mut ids).map(|((mutant, fate), id)| entry(id, mutant, fate)).collect();
        (source.name(), json!({ "language": "solidity", "source": source.text, "mutants": mutants }))
    });
    let killers = report
        .mutants
        .iter()
        .filter_map(|(_, fate)| if let Fate::Killed(it) = fate { Some(it) } else { None });
    let killers = killers.sorted_by_key(|it| (&it.suite, &it.test)).dedup_by(|a, b| test_id(a) == test_id(b));
    let by_file = killers.chunk_by(|killer| path_and_name(&killer.suite).0);
    let test_files = by_file.into_iter().map(|(path, killers)| {
        let name = |killer: &Failure| format!("{}.{}", path_and_name(&killer.suite).1, killer.test);
        (path, json!({ "tests": killers.map(|it| json!({ "id": test_id(it), "name": name(it) })).collect::<Value>() }))
    });
    json!({
        "schemaVersion": "2",
        "thresholds": { "high": 80, "low": 60 },
        "framework": { "name": "skribe", "version": env!("CARGO_PKG_VERSION") },
        "config": { "seed": report.seed },
        "files": files.collect::<Value>(),
        "testFiles": test_files.collect::<Value>(),
    })
}

fn test_id(failure: &Failure) -> String {
    format!("{}:{}", failure.suite, failure.test)
}

fn entry(id: usize, mutant: &Mutant, fate: &Fate) -> Value {
    let position = |offset| {
        let position = mutant.source.position(offset);
        json!({ "line": position.line, "column": position.column })
    };
    let status = match fate {
        Fate::Killed(_) => "Killed",
        Fate::Survived { .. } => "Survived",
        Fate::Uncovered => "NoCoverage",
        Fate::Skipped => "Ignored",
        Fate::Invalid(_) => "CompileError",
    };
    let mut entry = json!({
        "id": id.to_string(),
        "mutatorName": mutant.operator.code(),
        "description": mutant.operator.description(),
        "severity": severity(mutant),
        "location": { "start": position(mutant.range.start), "end": position(mutant.range.end) },
        "replacement": mutant.replacement,
        "status": status,
    });
    explanation(fate).inspect(|reason| entry["statusReason"] = json!(reason));
    if let Fate::Killed(failure) = fate {
        entry["killedBy"] = json!([test_id(failure)]);
        failure.input.as_ref().inspect(|input| entry["killingInput"] = json!(input));
    }
    entry
}
