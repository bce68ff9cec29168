//! One run of the tests, from compiling to the verdict.

use std::{process::ExitCode, sync::Arc, time::Instant};

use alloy_primitives::U256;
use skribe_build::Scope;
use skribe_config::Config;
use skribe_report::{Results, RunProgress, SnapshotGroups, Summary, Terminal};
use skribe_runner::{Event, Options, Plan};

use super::build::compile;
use crate::{console::Console, error::Error};

/// What a run prints.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    Text,
    Json,
    Junit,
    TextWithSummary { detailed: bool },
    JsonSummary { detailed: bool },
}

impl Format {
    pub(super) fn is_text(self) -> bool {
        matches!(self, Self::Text | Self::TextWithSummary { .. })
    }
}

/// A project that is compiled and ready to run.
pub(super) struct Session<'a> {
    pub(super) console: &'a Console,
    pub(super) plan: Plan,
    pub(super) options: Options,
    config: Arc<Config>,
    terminal: Terminal,
}

impl<'a> Session<'a> {
    pub(super) fn start(mut config: Config, console: &'a Console) -> Result<Self, Error> {
        if config.reports.live_logs {
            config.reports.verbosity = config.reports.verbosity.max(2);
        }
        let (build, _) = compile(&config, Scope::Tests(&config.filter), console)?;
        let seed = config.fuzz.seed.unwrap_or_else(|| U256::from_limbs(rand::random()));
        let config = Arc::new(config);
        Ok(Self {
            console,
            plan: Plan::new(config.clone(), Arc::new(build)),
            options: Options { seed, fail_fast: false, replay_saved_failures: true },
            terminal: Terminal { verbosity: config.reports.verbosity, tables: console.tables },
            config,
        })
    }

    /// Runs the tests, prints their results and updates the files that record them.
    pub(super) fn run(&self, format: Format) -> Result<Results, Error> {
        let start = Instant::now();
        let results = self.collect(format)?;
        let (console, verbosity) = (self.console, self.config.reports.verbosity);
        if results.is_empty() {
            self.explain_empty_run(format);
        }
        match format {
            _ if results.is_empty() && format.is_text() => {}
            Format::Text => console.print(self.terminal.totals(&results, start.elapsed())),
            Format::Json => console.print(skribe_report::json(&results, verbosity)),
            Format::Junit => console.print(skribe_report::junit(&results, verbosity)),
            Format::TextWithSummary { detailed } => {
                console.print(Summary { results: &results, detailed }.text(console.tables));
            }
            Format::JsonSummary { detailed } => console.print(Summary { results: &results, detailed }.json()),
        }

        // Only `--rerun` reads this file, so a project that cannot be written to still gets its verdict.
        if let Err(error) = skribe_report::record_failures(&results, &self.config.reports.test_failures_file)
        {
            console.warn(error);
        }
        if !matches!(format, Format::Json | Format::Junit) {
            self.keep_snapshot_groups(&results)?;
        }
        Ok(results)
    }

    /// The exit code. Unless `silent`, failures are listed once more.
    pub(super) fn verdict(&self, results: &Results, silent: bool) -> ExitCode {
        if !results.has_failures() {
            return ExitCode::SUCCESS;
        }
        if !silent {
            self.console.print(self.terminal.recap(results, self.options.seed));
        }
        ExitCode::FAILURE
    }

    fn collect(&self, format: Format) -> Result<Results, Error> {
        let mut results = Results::default();
        let mut progress =
            RunProgress::new(&self.plan, !self.config.reports.show_progress || self.console.is_quiet());
        self.plan.run(self.options, |event| {
            progress.observe(&event);
            if let Event::SuiteFinished(suite) = event
                && !suite.tests.is_empty()
            {
                if format.is_text() {
                    progress.suspend(|| {
                        suite.warnings.iter().for_each(|warning| self.console.warn(warning));
                        self.console.print(self.terminal.suite(&suite));
                    });
                }
                results.add(suite);
            }
        })?;
        Ok(results)
    }

    fn explain_empty_run(&self, format: Format) {
        const NO_TESTS: &str = "No tests found in project! skribe looks for functions that start with `test`";
        let patterns: String =
            self.config.filter.patterns().map(|(flag, text)| format!("\n\t{flag}: `{text}`")).collect();
        if !patterns.is_empty() {
            self.console.warn(format_args!("no tests match the provided pattern:{patterns}"));
        } else if format.is_text() {
            self.console.print(format_args!("{NO_TESTS}\n"));
        } else {
            self.console.warn(NO_TESTS);
        }
    }

    fn keep_snapshot_groups(&self, results: &Results) -> Result<(), Error> {
        let settings = &self.config.reports;
        let groups = SnapshotGroups::of(results, &settings.snapshots);
        if settings.gas_snapshot_check {
            let changes = groups.changes()?;
            if !changes.is_empty() {
                changes.iter().for_each(|group| self.console.note(group));
                return Err(Error::SnapshotsDiffer);
            }
        }
        if settings.gas_snapshot_emit {
            groups.write()?;
        }
        Ok(())
    }
}
