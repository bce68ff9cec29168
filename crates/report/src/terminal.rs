//! The report that people read, in Forge's words.

use std::{
    fmt::{self, Display, Formatter},
    time::Duration,
};

use skribe_runner::{Status, SuiteResult, TestKind, TestResult};
use yansi::Paint;

use crate::{
    Invocation, Results, TableStyle,
    failure::Explanation,
    invariant,
    results::Tally,
    row::Row,
    text::{LogLines, counted},
    trace::Traces,
};

/// Writes the parts of the text report.
pub struct Terminal {
    pub verbosity: u8,
    pub tables: TableStyle,
    /// Leaves out the logs of tests that did not fail.
    pub only_failures: bool,
    /// Set if no recap will follow, so that failures are explained where they first appear.
    pub explains_early: Option<Invocation>,
}

impl Terminal {
    /// A finished suite's rows, with their logs.
    pub fn suite(&self, suite: &SuiteResult) -> impl Display {
        fmt::from_fn(move |f| {
            writeln!(f, "\nRan {} for {}", counted(suite.tests.len(), "test"), suite.id)?;
            suite.tests.iter().try_for_each(|(signature, test)| self.test(f, &suite.id, signature, test))?;
            writeln!(f, "{}", suite_line(suite))
        })
    }

    fn test(&self, f: &mut Formatter<'_>, suite: &str, signature: &str, test: &TestResult) -> fmt::Result {
        writeln!(f, "{}", Row { signature, test })?;
        if let Some(invocation) = self.explains_early.as_ref().filter(|_| test.status == Status::Failure) {
            Explanation { invocation, suite, signature, test }.fmt(f)?;
        }
        if let TestKind::Invariant(figures) = &test.kind
            && let Some(table) = invariant::metrics(figures, self.tables)
        {
            writeln!(f, "\n{table}\n")?;
        }
        let logs = test.decoded_logs();
        if self.verbosity >= 2 && !logs.is_empty() && (!self.only_failures || test.status == Status::Failure)
        {
            writeln!(f, "Logs:")?;
            logs.iter().try_for_each(|log| LogLines(log).fmt(f))?;
            writeln!(f)?;
        }
        Traces(&test.findings).fmt(f)
    }

    /// The line that sums up a run which took `elapsed`.
    pub fn totals(&self, results: &Results, elapsed: Duration) -> String {
        let Tally { passed, failed, skipped, time } = Tally::of(results.suites());
        format!(
            "\nRan {} in {elapsed:.2?} ({time:.2?} CPU time): {} tests passed, {} failed, {} skipped ({} total tests)\n",
            counted(results.suites().len(), "test suite"),
            passed.green(),
            failed.red(),
            skipped.yellow(),
            passed + failed + skipped,
        )
    }

    /// The failing rows once more, and how to run them again.
    pub fn recap(&self, results: &Results, invocation: &Invocation) -> impl Display {
        let seed = invocation.seed;
        fmt::from_fn(move |f| {
            writeln!(f, "\nFailing tests:")?;
            for suite in results.suites() {
                let failures: Vec<_> =
                    suite.tests.iter().filter(|(_, test)| test.status == Status::Failure).collect();
                if !failures.is_empty() {
                    writeln!(f, "Encountered {} in {}", counted(failures.len(), "failing test"), suite.id)?;
                    for (signature, test) in failures {
                        writeln!(f, "{}", Row { signature, test })?;
                        Explanation { invocation, suite: &suite.id, signature, test }.fmt(f)?;
                    }
                    writeln!(f)?;
                }
            }

            let Tally { passed, failed, .. } = Tally::of(results.suites());
            writeln!(
                f,
                "Encountered a total of {} failing tests, {} tests succeeded",
                failed.red(),
                passed.green()
            )?;
            let command = "`skribe test --rerun`".cyan();
            writeln!(f, "\nTip: Run {command} to retry only the {}", counted(failed, "failed test"))?;
            let is_seeded = |kind: &TestKind| matches!(kind, TestKind::Fuzz { .. } | TestKind::Invariant(_));
            if results.failures().any(|(.., test)| is_seeded(&test.kind)) {
                writeln!(f, "\nFuzz seed: {:#x} (use {} to reproduce)", seed.cyan(), "`--fuzz-seed`".cyan())?;
            }
            Ok(())
        })
    }
}

pub(crate) fn suite_line(suite: &SuiteResult) -> String {
    let Tally { passed, failed, skipped, time } = Tally::of([suite]);
    format!(
        "Suite result: {}. {} passed; {} failed; {} skipped; finished in {:.2?} ({time:.2?} CPU time)",
        if failed == 0 { "ok".green() } else { "FAILED".red() },
        passed.green(),
        failed.red(),
        skipped.yellow(),
        suite.duration,
    )
}
