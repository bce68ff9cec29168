//! `skribe fuzz`: a campaign, or the replay of what one has found.

mod coverage;
mod subject;

use std::{
    path::PathBuf,
    process::ExitCode,
    sync::{Arc, atomic::AtomicBool},
    time::{Duration, Instant},
};

use alloy_primitives::U256;
use clap::Args;
use signal_hook::{
    consts::{SIGINT, SIGTERM},
    flag,
};
use skribe_config::{HarnessFile, TestMode};
use skribe_report::{Invocation, Repeat, Results, StatusLine, Terminal, shell_word};
use skribe_runner::{CampaignEvent, Limits, Options, Plan, SuiteResult, TraceOptions, TracePurpose};

use crate::{
    console::Console,
    error::Error,
    flags::{CoverageFlags, EvmFlags, FilterFlags, ForkFlags, GlobalFlags, ProjectFlags, repeated_command},
};

#[derive(Args)]
#[command(next_help_heading = "Campaign options")]
pub(crate) struct FuzzCommand {
    /// Stop this long after the build
    #[arg(long, value_name = "SECONDS", value_parser = seconds, alias = "timeout")]
    max_time: Option<Duration>,

    /// Stop after this many cases of each fuzz test, and sequences of each suite or harness
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    runs: Option<u64>,

    /// Stop after the first failure
    #[arg(long)]
    fail_fast: bool,

    /// The seed of all random inputs
    #[arg(long, alias = "fuzz-seed")]
    seed: Option<U256>,

    /// The number of calls in a sequence
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    seq_len: Option<u32>,

    /// Where inputs are kept between campaigns [default: cache/corpus]
    #[arg(long, value_name = "PATH")]
    corpus_dir: Option<PathBuf>,

    /// Only replay the saved failures, with traces
    #[arg(long, conflicts_with_all = ["max_time", "runs"])]
    replay: bool,

    /// Only write each saved failure that still fails as a Solidity test
    #[arg(long, conflicts_with_all = ["max_time", "runs", "replay", "json", "report"])]
    write_test: bool,

    /// Fuzz this Echidna or Medusa harness
    #[arg(long, value_name = "NAME", help_heading = HARNESS)]
    contract: Option<String>,

    /// What fails a harness: property, assertion, optimization, overflow or exploration
    #[arg(long, value_name = "MODE", help_heading = HARNESS)]
    test_mode: Option<TestMode>,

    /// An echidna.yaml or a medusa.json
    #[arg(long, value_name = "FILE", help_heading = HARNESS)]
    config: Option<PathBuf>,

    #[command(flatten)]
    coverage: CoverageFlags,

    #[command(flatten)]
    filter: FilterFlags,

    #[command(flatten)]
    evm: EvmFlags,

    #[command(flatten)]
    fork: ForkFlags,

    #[command(flatten)]
    pub(crate) project: ProjectFlags,
}

const HARNESS: &str = "Harness options";

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("expected a number of seconds above zero")
}

impl FuzzCommand {
    pub(crate) fn run(&self, global: &GlobalFlags, console: &Console) -> Result<ExitCode, Error> {
        let mut file = self.config.as_deref().map(HarnessFile::read).transpose()?.unwrap_or_default();
        file.warning.iter().for_each(|warning| console.warn(warning));
        self.test_mode.inspect(|mode| file.set_mode(*mode));
        let plan = self.plan(&file, global, console)?;

        let purpose = if global.json { TracePurpose::Export } else { TracePurpose::Reading };
        let options = Options {
            seed: plan.config().fuzz.seed.unwrap_or_else(|| U256::from_limbs(rand::random())),
            fail_fast: self.searches() && (self.fail_fast || file.stops_at_failure),
            replay_saved_failures: true,
            traces: TraceOptions { purpose, ..TraceOptions::default() },
        };
        let start = Instant::now();
        let (suites, coverage) = match self.coverage.names_reports() {
            true => self
                .cover(&plan, options, &file, console)
                .map(|(suites, coverage)| (suites, Some(coverage)))?,
            false => (self.campaign(&plan, options, &self.limits(&file)?, console)?, None),
        };
        let mut results = Results::default();
        suites.into_iter().for_each(|suite| results.add(suite));
        if !self.searches() {
            results.keep_failures();
        }
        if self.write_test {
            return write_tests(&plan, &results, console);
        }
        let verbosity = plan.config().reports.verbosity;
        if global.json {
            console.print(skribe_report::json(&results, verbosity));
        } else if results.is_empty() {
            console.print("No saved failure still fails.\n");
        } else {
            let repeat = Repeat::Fuzz { names_file: self.filter.path().is_some() };
            let explains_early = Some(Invocation { command: repeated_command(), seed: options.seed, repeat });
            let terminal =
                Terminal { verbosity, tables: console.tables, only_failures: false, explains_early };
            results.suites().for_each(|suite| console.print(terminal.suite(suite)));
            console.print(terminal.totals(&results, start.elapsed()));
        }
        if let Some(coverage) = coverage {
            self.coverage.report(&coverage, &plan.config().root, global.json, console)?;
        }
        Ok(if results.has_failures() { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }

    fn searches(&self) -> bool {
        !self.replay && !self.write_test
    }

    /// A limit on the command line takes the place of all those in `file`.
    fn limits(&self, file: &HarnessFile) -> Result<Limits, Error> {
        if !self.searches() {
            return Ok(Limits { runs: Some(0), ..Limits::default() });
        }
        let interrupted = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM] {
            // In this order, only a second signal ends the process.
            flag::register_conditional_default(signal, interrupted.clone())
                .and_then(|_| flag::register(signal, interrupted.clone()))
                .map_err(Error::Signals)?;
        }
        Ok(match (self.max_time, self.runs) {
            (None, None) => Limits {
                time: file.max_seconds.map(Duration::from_secs),
                runs: None,
                calls: file.max_calls,
                interrupted,
            },
            (time, runs) => Limits { time, runs, calls: None, interrupted },
        })
    }

    fn campaign(
        &self,
        plan: &Plan,
        options: Options,
        limits: &Limits,
        console: &Console,
    ) -> Result<Vec<SuiteResult>, Error> {
        if self.searches() {
            let is_endless = limits.time.is_none() && limits.runs.is_none() && limits.calls.is_none();
            let end = if is_endless { "; Ctrl-C ends the campaign" } else { "" };
            console.note(format_args!("Fuzzing with seed {:#x}{end}\n", options.seed));
        }
        let (mut results, mut status) = (Vec::new(), StatusLine::new(console.is_quiet()));
        plan.fuzz(options, limits, |event| match event {
            CampaignEvent::Status(_) | CampaignEvent::Falsified { .. } if !self.searches() => {}
            CampaignEvent::Status(figures) => {
                status.observe(figures).inspect(|line| console.note(format_args!("{line}\n")));
            }
            CampaignEvent::Falsified { suite, signature } => {
                status.suspend(|| console.note(format_args!("Falsified: {signature} in {suite}\n")));
            }
            CampaignEvent::SuiteFinished(suite) => {
                status.suspend(|| suite.warnings.iter().for_each(|warning| console.warn(warning)));
                results.push(suite);
            }
        })?;
        let totals = status.finish();
        if self.searches() {
            console.note(format_args!("{totals}\n"));
        }
        Ok(results)
    }
}

fn write_tests(plan: &Plan, results: &Results, console: &Console) -> Result<ExitCode, Error> {
    let outcomes = skribe_report::write_regressions(plan, results);
    if outcomes.is_empty() {
        return Err(Error::NothingToWrite);
    }
    for written in outcomes.iter().flatten() {
        let path = written.path.to_string_lossy();
        let command = format!("skribe test --mp {} --mt {}", shell_word(&path), written.function);
        console.print(format_args!("Wrote {path}\n  run: {command}\n"));
    }
    let mut errors = outcomes.into_iter().filter_map(Result::err);
    let first = errors.next();
    errors.for_each(|error| console.warn(error));
    first.map_or(Ok(ExitCode::SUCCESS), |error| Err(error.into()))
}
