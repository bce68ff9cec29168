//! Reads what a run of either tool reports about its tests.
//!
//! Both readers stream. A child's peak memory starts from its parent's, so this process must stay small.

use std::{collections::BTreeMap, io::BufRead, sync::LazyLock, time::Duration};

use anyhow::{Result, ensure};
use regex::Regex;
use serde::Deserialize;

/// By `path:Contract::signature`.
pub(super) type Results = BTreeMap<String, TestResult>;

#[derive(Debug, PartialEq)]
pub(super) struct TestResult {
    pub verdict: Verdict,
    pub figures: Figures,
    /// Only JSON has it.
    pub duration: Option<Duration>,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
pub(super) enum Verdict {
    Success,
    Failure,
    Skipped,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq)]
pub(super) struct Figures {
    pub runs: Option<u64>,
    pub calls: Option<u64>,
    pub reverts: Option<u64>,
    pub mean_gas: Option<u64>,
}

pub(super) fn from_json(output: impl BufRead) -> Result<Results> {
    #[derive(Deserialize)]
    struct Suite {
        test_results: BTreeMap<String, Test>,
    }
    #[derive(Deserialize)]
    struct Test {
        status: Verdict,
        kind: BTreeMap<String, Figures>,
        duration: String,
    }

    let mut results = Results::new();
    for (suite, Suite { test_results }) in serde_json::from_reader::<_, BTreeMap<String, Suite>>(output)? {
        for (signature, test) in test_results {
            let result = TestResult {
                verdict: test.status,
                figures: test.kind.into_values().next().unwrap_or_default(),
                duration: Some(humantime::parse_duration(&test.duration)?),
            };
            results.insert(format!("{suite}::{signature}"), result);
        }
    }
    Ok(results)
}

pub(super) fn from_text(output: impl BufRead) -> Result<Results> {
    static SUITE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^Ran \d+ tests? for (.+)").unwrap());
    static ROW_END: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r" (\S+\)) \(((?:gas|runs): [^()]*)\)$").unwrap());
    const ROW_STARTS: [(&str, Verdict); 3] =
        [("[PASS", Verdict::Success), ("[FAIL", Verdict::Failure), ("[SKIP", Verdict::Skipped)];

    let mut results = Results::new();
    let mut suite = String::new();
    // A row spans lines if it holds a call sequence.
    let mut open_row = None;
    for line in output.lines() {
        let line = line?;
        ensure!(!line.starts_with("Compiling "), "its build was not warm");
        if line == "Failing tests:" {
            break;
        }
        if let Some(heading) = SUITE.captures(&line) {
            suite = heading[1].to_owned();
        }
        open_row = ROW_STARTS.iter().find(|(start, _)| line.starts_with(start)).or(open_row);
        if let Some(&(_, verdict)) = open_row
            && let Some(row) = ROW_END.captures(&line)
        {
            let result = TestResult { verdict, figures: figures(&row[2]), duration: None };
            results.insert(format!("{suite}::{}", &row[1]), result);
            open_row = None;
        }
    }
    Ok(results)
}

/// Reads a list such as `runs: 256, μ: 9, ~: 8`.
fn figures(list: &str) -> Figures {
    let figure = |label| list.split(", ").find_map(|item| item.strip_prefix(label)?.parse().ok());
    Figures {
        runs: figure("runs: "),
        calls: figure("calls: "),
        reverts: figure("reverts: "),
        mean_gas: figure("μ: "),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_gives_each_row_once_and_no_logs() {
        let text = "\
Ran 3 tests for test/A.t.sol:A
[PASS] test_fuzz((uint8,bool),bytes) (runs: 256, μ: 900, ~: 800)
Logs:
  [PASS] test_logged() (gas: 1)
[FAIL: broken]
\t[Sequence] (original: 9, shrunk: 1)
 invariant_sum() (runs: 2, calls: 9, reverts: 1)
[SKIP: not (yet)] test_later() (gas: 0)

Ran 1 test for test/B.t.sol:B
[PASS] test_unit() (gas: 21)

Failing tests:
[FAIL: broken] invariant_sum() (runs: 2, calls: 9, reverts: 1)
";
        let results = from_text(text.as_bytes()).unwrap();
        let rows: Vec<_> =
            results.iter().map(|(id, test)| (id.as_str(), test.verdict, test.figures)).collect();
        let none = Figures::default();
        let campaign = Figures { runs: Some(2), calls: Some(9), reverts: Some(1), ..none };
        let fuzzed = Figures { runs: Some(256), mean_gas: Some(900), ..none };
        let expected = [
            ("test/A.t.sol:A::invariant_sum()", Verdict::Failure, campaign),
            ("test/A.t.sol:A::test_fuzz((uint8,bool),bytes)", Verdict::Success, fuzzed),
            ("test/A.t.sol:A::test_later()", Verdict::Skipped, none),
            ("test/B.t.sol:B::test_unit()", Verdict::Success, none),
        ];
        assert_eq!(rows, expected);
    }

    #[test]
    fn a_run_that_compiled_is_refused() {
        assert!(from_text("Compiling 2 files with Solc 0.8.30\n".as_bytes()).is_err());
    }

    #[test]
    fn json_gives_durations_too() {
        let json = r#"{"A.sol:A": {"test_results": {"test(uint8)":
            {"status": "Success", "duration": "1ms 500µs", "kind": {"Fuzz": {"runs": 7, "median_gas": 1}}}}}}"#;
        let expected = TestResult {
            verdict: Verdict::Success,
            figures: Figures { runs: Some(7), ..Figures::default() },
            duration: Some(Duration::from_micros(1500)),
        };
        assert_eq!(from_json(json.as_bytes()).unwrap()["A.sol:A::test(uint8)"], expected);
    }
}
