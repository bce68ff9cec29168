//! One run of the tests, from compiling to the verdict.

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
    sync::Arc,
    time::Instant,
};

use alloy_primitives::U256;
use skribe_build::{Build, Scope};
use skribe_config::Config;
use skribe_report::{
    Flame, GasReport, Invocation, Repeat, Results, RunProgress, SnapshotGroups, Summary, Terminal,
};
use skribe_runner::{Event, Options, Plan, Shard, TraceOptions, TracePurpose};

use super::build::compile;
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

/// A project that is compiled and ready to run.
pub(super) struct Session<'a> {
    pub(super) console: &'a Console,
    pub(super) plan: Plan,
    pub(super) options: Options,
    config: Arc<Config>,
    build: Arc<Build>,
    terminal: Terminal,
    flame: Option<Flame>,
    /// Whether tests were selected, but all fell to other shards.
    is_idle: bool,
}

impl<'a> Session<'a> {
    pub(super) fn start(mut config: Config, console: &'a Console) -> Result<Self, Error> {
        if config.reports.live_logs {
            config.reports.verbosity = config.reports.verbosity.max(2);
        }
        let (build, _) = compile(&config, Scope::Tests(&config.filter), console)?;
        let seed = config.fuzz.seed.unwrap_or_else(|| U256::from_limbs(rand::random()));
        let (config, build) = (Arc::new(config), Arc::new(build));
        Ok(Self {
            console,
            plan: Plan::new(config.clone(), build.clone()),
            options: Options {
                seed,
                fail_fast: false,
                replay_saved_failures: true,
                traces: TraceOptions::default(),
            },
            terminal: Terminal {
                verbosity: config.reports.verbosity,
                tables: console.tables,
                only_failures: false,
                explains_early: None,
            },
            flame: None,
            is_idle: false,
            config,
            build,
        })
    }

    pub(super) fn keep_shard(&mut self, shard: Shard) {
        let count = self.plan.suites.len();
        self.plan.keep_shard(shard);
        self.is_idle = count > 0 && self.plan.suites.is_empty();
        if self.is_idle {
            self.console.warn(format_args!("shard {shard} has none of the {count} suites"));
        }
    }

    /// Moves the suites that failed last time to the front, and next those that import a changed file.
    pub(super) fn prioritise(&mut self, changed: &[PathBuf]) -> Result<(), Error> {
        let failures = skribe_report::recorded_failures(&self.config.reports.test_failures_file)?;
        self.plan.suites.sort_by_cached_key(|suite| {
            let mut tests = suite.tests.iter();
            let has_failed =
                failures.as_ref().is_some_and(|names| tests.any(|test| names.is_match(test.name())));
            let source = suite.id.rsplit_once(':').map(|(source, _)| Path::new(source));
            let is_reached =
                source.is_some_and(|source| self.build.source_facts().imports_any(source, changed));
            (!has_failed, !is_reached)
        });
        Ok(())
    }

    /// Chooses what to trace. A picture is of one test only.
    pub(super) fn trace(&mut self, options: TraceOptions, flame: Option<Flame>) -> Result<(), Error> {
        let count = self.plan.suites.iter().map(|suite| suite.tests.len()).sum();
        if let Some(flame) = flame.filter(|_| count > 1) {
            return Err(Error::NotOneTest { count, picture: flame.name() });
        }
        (self.options.traces, self.terminal.only_failures, self.flame) =
            (options, options.only_failures, flame);
        Ok(())
    }

    /// Runs the tests, prints their results and updates the files that record them.
    pub(super) fn run(&self, format: Format) -> Result<Results, Error> {
        let start = Instant::now();
        let results = self.collect(format)?;
        let (console, verbosity) = (self.console, self.config.reports.verbosity);
        if results.is_empty() && !self.is_idle {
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

    fn collect(&self, format: Format) -> Result<Results, Error> {
        let mut results = Results::default();
        let mut progress =
            RunProgress::new(&self.plan, !self.config.reports.show_progress || self.console.is_quiet());
        let mut options = self.options;
        options.traces.purpose = match format {
            _ if self.flame.is_some() => TracePurpose::Drawing,
            _ if format.is_text() => TracePurpose::Reading,
            Format::Json => TracePurpose::Export,
            _ => TracePurpose::Nothing,
        };
        self.plan.run(options, |event| {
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
