//! SARIF 2.1.0, with a result for each mutant that the tests missed.

use itertools::Itertools;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use skribe_probe::mutation::{Fate, Mutant, Severity};

use super::MutationReport;
use crate::text::excerpt;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub(super) fn log(report: &MutationReport<'_>) -> Value {
    let operators = report.missed().map(|(mutant, _)| mutant.operator).sorted().dedup();
    let rules = operators.map(|it| {
        let full = format!("No test fails with this fault in the source: {}.", it.description());
        json!({
            "id": it.code(),
            "shortDescription": { "text": it.description() },
            "fullDescription": { "text": full },
            "help": { "text": "Add a test that fails with this change, unless it changes nothing." },
        })
    });
    let driver =
        json!({ "name": "skribe", "version": env!("CARGO_PKG_VERSION"), "rules": rules.collect::<Value>() });
    let results: Value = report.missed().map(|(mutant, fate)| result(mutant, fate)).collect();
    json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{ "tool": { "driver": driver }, "columnKind": "utf16CodeUnits", "results": results }],
    })
}

fn result(mutant: &Mutant, fate: &Fate) -> Value {
    let Mutant { source, range, replacement, operator, .. } = mutant;
    let (start, end) = (source.position(range.start), source.position(range.end));
    let region = json!({
        "startLine": start.line,
        "startColumn": start.column,
        "endLine": end.line,
        "endColumn": end.column,
        "snippet": { "text": source.get(range.clone()) },
    });
    let uri = utf8_percent_encode(&source.name(), ESCAPED_IN_PATHS).to_string();
    let (level, verdict) = match (fate, operator.severity()) {
        (Fate::Uncovered, _) => ("note", "No test reaches this mutant"),
        (_, Severity::High) => ("error", "This mutant survived"),
        (_, Severity::Medium) => ("warning", "This mutant survived"),
        (_, Severity::Low) => ("note", "This mutant survived"),
    };
    let change = if replacement.trim().is_empty() {
        String::new()
    } else {
        format!(": {}", literal(&excerpt(replacement)))
    };
    json!({
        "ruleId": operator.code(),
        "level": level,
        "message": { "text": format!("{verdict}: {}{change}", operator.description()) },
        "locations": [{ "physicalLocation": { "artifactLocation": { "uri": uri }, "region": region } }],
    })
}

/// In a message, brackets would make a link and braces a placeholder.
fn literal(code: &str) -> String {
    code.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]").replace('{', "{{").replace('}', "}}")
}
