//! One run of the tests, from compiling to the verdict.

use std::{process::ExitCode, sync::Arc, time::Instant};

use alloy_primitives::U256;
use skribe_config::Config;
use skribe_report::{
    Flame, GasReport, Invocation, Repeat, Results, RunProgress, SnapshotGroups, Summary, Terminal,
};
use skribe_runner::{Event, Options, Plan, Runner, TraceOptions, TracePurpose};

use super::planning::{Pace, Planned, Planning};
use crate::{console::Console, error::Error, flags::repeated_command};

/// What a run prints.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    Text,
    Json,
    JsonGasReport,
    Junit,
    TextWithSummary { detailed: bool },
    JsonSummary { detailed: bool },
}

impl Format {
    pub(super) fn is_text(self) -> bool {
        matches!(self, Self::Text | Self::TextWithSummary { .. })
    }
}

/// From this verbosity on, passing tests are traced too.
const VERBOSITY_OF_ALL_TRACES: u8 = 4;

/// The settings of a run.
pub(super) struct Session<'a> {
    pub(super) console: &'a Console,
    pub(super) options: Options,
    pub(super) planning: Planning,
    config: Arc<Config>,
    terminal: Terminal,
    flame: Option<Flame>,
}

/// A run whose project is compiled. Some of its suites may be running.
pub(super) struct Started {
    pub(super) planned: Planned,
    runner: Runner,
    format: Format,
}

impl<'a> Session<'a> {
    pub(super) fn new(mut config: Config, console: &'a Console) -> Self {
        if config.reports.live_logs {
            config.reports.verbosity = config.reports.verbosity.max(2);
        }
        Self {
            console,
            options: Options {
                seed: config.fuzz.seed.unwrap_or_else(|| U256::from_limbs(rand::random())),
                fail_fast: false,
                replay_saved_failures: true,
                traces: TraceOptions::default(),
            },
            planning: Planning::default(),
            terminal: Terminal {
                verbosity: config.reports.verbosity,
                tables: console.tables,
                only_failures: false,
                explains_early: None,
            },
            flame: None,
            config: Arc::new(config),
        }
    }

    /// Chooses what to trace.
    pub(super) fn trace(&mut self, options: TraceOptions, flame: Option<Flame>) {
        (self.options.traces, self.terminal.only_failures, self.flame) =
            (options, options.only_failures, flame);
    }

    /// Compiles the project, and runs nothing.
    pub(super) fn plan(&self) -> Result<Plan, Error> {
        Ok(self.planning.plan(&self.config, Pace::AfterItsImports, self.console)?.plan)
    }

    /// Compiles the project, and meanwhile starts the suites that can start.
    pub(super) fn start(&self, format: Format) -> Result<Started, Error> {
        let mut options = self.options;
        options.traces.purpose = match format {
            _ if self.flame.is_some() => TracePurpose::Drawing,
            _ if format.is_text() => TracePurpose::Reading,
            Format::Json => TracePurpose::Export,
            _ => TracePurpose::Nothing,
        };
        let runner = Runner::new(&self.config, options)?;
        let planned = self.planning.plan(&self.config, self.pace(&runner), self.console)?;
        let count = planned.plan.suites.iter().map(|suite| suite.tests.len()).sum();
        if let Some(flame) = self.flame.filter(|_| count > 1) {
            return Err(Error::NotOneTest { count, picture: flame.name() });
        }
        Ok(Started { planned, runner, format })
    }

    fn pace<'r>(&self, runner: &'r Runner) -> Pace<'r> {
        let (config, traces) = (&self.config, self.options.traces);
        let traces_all = config.reports.verbosity >= VERBOSITY_OF_ALL_TRACES
            || traces.gas_report
            || traces.decode_internal
            || self.flame.is_some();
        let is_ordered = self.options.fail_fast || self.planning.changed.is_some();
        let is_capped = config.threads.is_some_and(|threads| threads > 0);
        // All suites fork at one block, which is settled when the run starts.
        let forks = config.rpc.eth_rpc_url.is_some();
        match (traces_all, is_ordered || is_capped || forks) {
            (true, _) => Pace::AfterEverything,
            (false, true) => Pace::AfterItsImports,
            (false, false) => Pace::SuiteBySuite(runner),
        }
    }

    /// Runs the tests, prints their results and updates the files that record them.
    pub(super) fn run(&self, started: &Started) -> Result<Results, Error> {
        let (start, format) = (Instant::now(), started.format);
        let results = self.collect(started)?;
        let (console, verbosity) = (self.console, self.config.reports.verbosity);
        if results.is_empty() && !started.planned.is_idle {
            explain_empty_run(&self.config, format.is_text(), console);
        }
        if self.options.traces.gas_report && !results.is_empty() {
            let report = GasReport::of(&results);
            console.print(if format.is_text() { report.text(console.tables) } else { report.json() });
        }
        match format {
            _ if results.is_empty() && format.is_text() => {}
            Format::JsonGasReport => {}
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
        self.draw(&results, format)?;
        Ok(results)
    }

    /// The exit code. Unless `silent`, failures are listed once more.
    pub(super) fn verdict(&self, results: &Results, silent: bool) -> ExitCode {
        if !results.has_failures() {
            return ExitCode::SUCCESS;
        }
        if !silent {
            self.console.print(self.terminal.recap(results, &self.invocation()));
        }
        ExitCode::FAILURE
    }

    /// For a run that ends without [`Self::verdict`].
    pub(super) fn explain_failures_early(&mut self) {
        self.terminal.explains_early = Some(self.invocation());
    }

    fn invocation(&self) -> Invocation {
        Invocation { command: repeated_command(), seed: self.options.seed, repeat: Repeat::Test }
    }

    fn collect(&self, Started { planned, runner, format }: &Started) -> Result<Results, Error> {
        let mut results = Results::default();
        let mut progress =
            RunProgress::new(&planned.plan, !self.config.reports.show_progress || self.console.is_quiet());
        runner.finish(&planned.plan, &mut |event| {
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

    fn draw(&self, results: &Results, format: Format) -> Result<(), Error> {
        let Some(flame) = self.flame else { return Ok(()) };
        let Config { root, paths, evm, .. } = &*self.config;
        match flame.save(results, &paths.cache_path, evm.isolate)? {
            Some(path) if format.is_text() => {
                self.console
                    .print(format_args!("Saved to {}\n", path.strip_prefix(root).unwrap_or(&path).display()));
            }
            Some(_) => {}
            None => self.console.warn(format_args!("no {} was drawn, because no test ran", flame.name())),
        }
        Ok(())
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

pub(super) fn explain_empty_run(config: &Config, is_text: bool, console: &Console) {
    const NO_TESTS: &str = "No tests found in project! skribe looks for functions that start with `test`";
    let patterns: String =
        config.filter.patterns().map(|(flag, text)| format!("\n\t{flag}: `{text}`")).collect();
    if !patterns.is_empty() {
        console.warn(format_args!("no tests match the provided pattern:{patterns}"));
    } else if is_text {
        console.print(format_args!("{NO_TESTS}\n"));
    } else {
        console.warn(NO_TESTS);
    }
}
