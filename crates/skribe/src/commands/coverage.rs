use std::{
    cell::Cell,
    process::ExitCode,
    time::{Duration, Instant},
};

use clap::{Args, builder::FalseyValueParser};
use skribe_build::Scope;
use skribe_config::{Config, Overrides, Purpose};
use skribe_probe::{
    Project,
    coverage::{Instrumented, Tested},
};
use skribe_report::{BuildProgress, CoverageReport, Invocation, Repeat, Results, RunProgress, Terminal};
use skribe_runner::{Event, Options, Plan, TraceOptions, TracePurpose};

use super::session::explain_empty_run;
use crate::{
    console::Console,
    error::Error,
    flags::{CoverageFlags, FilterFlags, GlobalFlags, ProbedFlags, repeated_command},
};

#[derive(Args)]
pub(crate) struct CoverageCommand {
    #[command(flatten)]
    coverage: CoverageFlags,

    /// Exit with 0 even if a test fails
    #[arg(long, env = "FORGE_ALLOW_FAILURE", value_parser = FalseyValueParser::new())]
    allow_failure: bool,

    /// Stop each fuzz test after this much time, even if cases remain
    #[arg(long, value_name = "SECONDS")]
    fuzz_timeout: Option<u32>,

    /// Draw a progress bar
    #[arg(long, conflicts_with_all = ["quiet", "json"])]
    show_progress: bool,

    /// Has no effect: the project's own compiler settings always serve
    #[arg(long, hide = true)]
    ir_minimum: bool,

    /// Has no effect: a test that probes disturb must not end the run
    #[arg(long, hide = true)]
    fail_fast: bool,

    /// Has no effect: gas under probes is never compared
    #[arg(long, hide = true)]
    gas_snapshot_check: Option<bool>,

    /// Has no effect: gas under probes is never written down
    #[arg(long, hide = true)]
    gas_snapshot_emit: Option<bool>,

    #[command(flatten)]
    filter: FilterFlags,

    #[command(flatten)]
    pub(crate) probed: ProbedFlags,
}

impl CoverageCommand {
    pub(crate) fn run(&self, global: &GlobalFlags, console: &Console) -> Result<ExitCode, Error> {
        let (selection, mut overrides) = (self.coverage.selection()?, Overrides::default());
        overrides.set_some("fuzz.timeout", self.fuzz_timeout);
        self.filter.apply(overrides.switch_on("show_progress", self.show_progress));
        let (config, seed) = self.probed.load(global, overrides, console)?;
        let config = Config { purpose: Purpose::Coverage, ..config };

        let building = BuildProgress::new(console.is_quiet());
        let progress = |step| building.observe(step);
        let project = Project { config: &config, scope: Scope::Everything, progress: &progress };
        let instrumented = Instrumented::new(project, selection)?;

        let elapsed = Cell::new(Duration::ZERO);
        let traces = TraceOptions { purpose: TracePurpose::Reading, ..TraceOptions::default() };
        let options = Options { seed, fail_fast: false, replay_saved_failures: true, traces };
        let Tested { coverage, suites, disturbed } = instrumented.test(options, |plan: &Plan| {
            building.pause();
            let (elapsed, earlier, start) = (&elapsed, elapsed.get(), Instant::now());
            let mut bar = RunProgress::new(plan, !config.reports.show_progress || console.is_quiet());
            move |event: &Event| {
                bar.observe(event);
                elapsed.set(earlier + start.elapsed());
            }
        })?;

        let verbosity = config.reports.verbosity;
        let terminal =
            Terminal { verbosity, tables: console.tables, only_failures: false, explains_early: None };
        let mut results = Results::default();
        for suite in suites {
            suite.warnings.iter().for_each(|warning| console.warn(warning));
            if !global.json {
                console.print(terminal.suite(&suite));
            }
            results.add(suite);
        }
        if results.is_empty() {
            explain_empty_run(&config, !global.json, console);
        } else if !global.json {
            console.print(terminal.totals(&results, elapsed.get()));
        }
        let consequence = "What they would have reached after that point is not counted.";
        skribe_report::disturbed_tests(&disturbed, consequence).inspect(|warning| console.warn(warning));

        self.coverage.report(&coverage, &config.root, global.json, console)?;
        if global.json {
            console.print(CoverageReport(&coverage).json());
        }
        if !results.has_failures() || self.allow_failure {
            return Ok(ExitCode::SUCCESS);
        }
        let recap = terminal
            .recap(&results, &Invocation { command: repeated_command(), seed, repeat: Repeat::Test })
            .to_string();
        if global.json {
            console.note(recap)
        } else {
            console.print(recap)
        }
        Ok(ExitCode::FAILURE)
    }
}
