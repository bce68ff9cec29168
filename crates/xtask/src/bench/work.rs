//! Checks that two runs did equal work.

use std::collections::BTreeSet;

use super::results::{Figures, Results, TestResult, Verdict};

/// A line for each test that differs in presence or verdict, or, if `same_size`, in runs or calls.
pub(super) fn differences([first, second]: [&Results; 2], same_size: bool) -> Vec<String> {
    let describe = |test: Option<&TestResult>| match test {
        None => "not run".to_owned(),
        // A failure stops at whichever case finds it.
        Some(TestResult { verdict: Verdict::Success, figures, .. }) if same_size => {
            let counts = [(figures.runs, "runs"), (figures.calls, "calls")].into_iter();
            let counts = counts.filter_map(|(count, unit)| Some(format!(", {} {unit}", count?)));
            format!("Success{}", counts.collect::<String>())
        }
        Some(test) => format!("{:?}", test.verdict),
    };
    let ids: BTreeSet<_> = first.keys().chain(second.keys()).collect();
    ids.into_iter()
        .filter(|id| !failed_after_every_run(first.get(*id), second.get(*id)))
        .map(|id| (id, describe(first.get(id)), describe(second.get(id))))
        .filter(|(_, first, second)| first != second)
        .map(|(id, first, second)| format!("`{id}`: {first} against {second}"))
        .collect()
}

/// Guidance comes after a fuzz test's runs, so a failure that only it finds saves no work.
fn failed_after_every_run(first: Option<&TestResult>, second: Option<&TestResult>) -> bool {
    first.zip(second).is_some_and(|(first, second)| {
        (first.verdict, second.verdict) == (Verdict::Success, Verdict::Failure)
            && first.figures.mean_gas.is_some()
            && second.figures.runs >= first.figures.runs
    })
}

/// How heavy the second run's random cases were, if the first's count as 1: a geometric mean over
/// the fuzz and invariant tests that pass in both. Equal counts of cheaper cases are not equal work.
pub(super) fn case_weight([first, second]: [&Results; 2]) -> Option<f64> {
    let logarithms: Vec<_> =
        first.iter().filter_map(|(id, test)| Some((weight(second.get(id)?)? / weight(test)?).ln())).collect();
    (!logarithms.is_empty()).then(|| (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp())
}

/// A fuzz test's mean gas, or an invariant test's calls that did not revert. Never zero.
fn weight(test: &TestResult) -> Option<f64> {
    let Figures { mean_gas, calls, reverts, .. } = test.figures;
    let weight = mean_gas.or_else(|| calls?.checked_sub(reverts?))?;
    (test.verdict == Verdict::Success).then_some(weight.max(1) as f64)
}

#[cfg(test)]
mod tests {
    use super::{super::results::from_text, *};

    fn run(rows: &[&str]) -> Results {
        from_text(format!("Ran 1 test for A\n{}", rows.join("\n")).as_bytes()).unwrap()
    }

    #[test]
    fn tests_verdicts_and_counts_must_agree() {
        let first = run(&[
            "[PASS] a() (gas: 1)",
            "[PASS] b() (gas: 1)",
            "[PASS] c() (runs: 2, calls: 8, reverts: 0)",
            "[FAIL] d(bool) (runs: 3, μ: 1, ~: 1)",
            "[PASS] e(bool) (runs: 9, μ: 1, ~: 1)",
            "[PASS] f(bool) (runs: 9, μ: 1, ~: 1)",
        ]);
        let second = run(&[
            "[FAIL] b() (gas: 1)",
            "[PASS] c() (runs: 2, calls: 7, reverts: 0)",
            "[FAIL] d(bool) (runs: 9, μ: 1, ~: 1)",
            "[FAIL] e(bool) (runs: 8, μ: 1, ~: 1)",
            "[FAIL] f(bool) (runs: 9, μ: 1, ~: 1)",
        ]);
        let expected = [
            "`A::a()`: Success against not run",
            "`A::b()`: Success against Failure",
            "`A::c()`: Success, 2 runs, 8 calls against Success, 2 runs, 7 calls",
            "`A::e(bool)`: Success, 9 runs against Failure",
        ];
        assert_eq!(differences([&first, &second], true), expected);
        assert_eq!(
            differences([&first, &second], false),
            [expected[0], expected[1], "`A::e(bool)`: Success against Failure"]
        );
    }

    #[test]
    fn cheaper_cases_weigh_less() {
        let first =
            run(&["[PASS] a(bool) (runs: 1, μ: 800, ~: 1)", "[PASS] b() (runs: 1, calls: 9, reverts: 1)"]);
        let second =
            run(&["[PASS] a(bool) (runs: 1, μ: 200, ~: 1)", "[PASS] b() (runs: 1, calls: 9, reverts: 1)"]);
        assert!((case_weight([&first, &second]).unwrap() - 0.5).abs() < 1e-9);
        let unit = run(&["[PASS] a() (gas: 1)"]);
        assert_eq!(case_weight([&unit, &unit]), None);
    }
}
