use std::process::ExitCode;

use alloy_primitives::{U256, uint};
use clap::{Args, builder::FalseyValueParser};
use skribe_config::{Overrides, Purpose};
use skribe_report::{Listing, Results};
use skribe_runner::Shard;

use super::session::{Format, Session};
use crate::{
    console::Console,
    error::Error,
    flags::{EvmFlags, FilterFlags, ForkFlags, GlobalFlags, ProjectFlags, TraceFlags},
};

/// The seed of `forge snapshot`. Unit tests that call `vm.random*` draw the same values from it in both tools.
const SNAPSHOT_SEED: U256 = uint!(0x0100fa69a5f1710a95cdef94889b02845d640b19adf0e357b8d4be7d49ee70e6_U256);

#[derive(Args)]
#[command(next_help_heading = "Test options")]
pub(crate) struct TestCommand {
    /// Run only the tests that failed last time, if there is a record of them
    #[arg(long)]
    rerun: bool,

    /// Run only share I of the suites, out of N shares for as many machines
    #[arg(long, value_name = "I/N")]
    pub(super) shard: Option<Shard>,

    /// Stop after the first failure
    #[arg(long)]
    fail_fast: bool,

    /// Exit with 0 even if a test fails
    #[arg(long, env = "FORGE_ALLOW_FAILURE", value_parser = FalseyValueParser::new())]
    allow_failure: bool,

    /// The number of cases for each fuzz test
    #[arg(long, value_name = "RUNS")]
    fuzz_runs: Option<u32>,

    /// Stop each fuzz test after this much time, even if cases remain
    #[arg(long, value_name = "SECONDS")]
    fuzz_timeout: Option<u32>,

    /// The seed of all random inputs
    #[arg(long, env = "FOUNDRY_FUZZ_SEED", value_name = "SEED")]
    fuzz_seed: Option<U256>,

    /// Fail if a value of the snapshot cheatcodes differs from its file
    #[arg(long, env = "FORGE_SNAPSHOT_CHECK", value_name = "BOOL")]
    gas_snapshot_check: Option<bool>,

    /// Write the values of the snapshot cheatcodes to their files
    #[arg(long, env = "FORGE_SNAPSHOT_EMIT", value_name = "BOOL")]
    gas_snapshot_emit: Option<bool>,

    #[command(flatten)]
    filter: FilterFlags,

    #[command(flatten)]
    report: ReportFlags,

    #[command(flatten)]
    trace: TraceFlags,

    #[command(flatten)]
    evm: EvmFlags,

    #[command(flatten)]
    fork: ForkFlags,

    #[command(flatten)]
    pub(crate) project: ProjectFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Display options")]
struct ReportFlags {
    /// Name the tests instead of running them
    #[arg(short, long, conflicts_with_all = ["show_progress", "summary"])]
    list: bool,

    /// Print results as JUnit XML
    #[arg(long, conflicts_with_all = ["quiet", "json", "gas_report", "summary", "list", "show_progress"])]
    junit: bool,

    /// End with a table of the suites
    #[arg(long)]
    summary: bool,

    /// With --summary: add files and durations
    #[arg(long, requires = "summary")]
    detailed: bool,

    /// Draw a progress bar
    #[arg(long, conflicts_with_all = ["quiet", "json"])]
    show_progress: bool,

    /// Show logs, as -vv does
    #[arg(long)]
    live_logs: bool,
}

impl TestCommand {
    pub(crate) fn run(&self, global: &GlobalFlags, console: &Console) -> Result<ExitCode, Error> {
        let session = self.session(Purpose::Test, global, console)?;
        self.finish(&session, global).map(|(_, verdict)| verdict)
    }

    /// Loads the project. A snapshot's figures rest on neither chance nor earlier runs.
    pub(super) fn session<'a>(
        &self,
        purpose: Purpose,
        global: &GlobalFlags,
        console: &'a Console,
    ) -> Result<Session<'a>, Error> {
        let is_snapshot = purpose == Purpose::Snapshot;
        let mut overrides = Overrides::default();
        overrides
            .set_some("fuzz.runs", self.fuzz_runs)
            .set_some("fuzz.timeout", self.fuzz_timeout)
            .set_text("fuzz.seed", self.fuzz_seed.or(is_snapshot.then_some(SNAPSHOT_SEED)))
            .set_some("gas_snapshot_check", self.gas_snapshot_check)
            .set_some("gas_snapshot_emit", self.gas_snapshot_emit)
            .switch_on("show_progress", self.report.show_progress)
            .switch_on("live_logs", self.report.live_logs);
        self.filter.apply(&mut overrides);
        self.evm.apply(&mut overrides);
        self.fork.apply(&mut overrides);
        let mut config = self.project.load(global, overrides, console)?;
        config.purpose = purpose;
        self.trace.apply(&mut config);
        // Gas figures must not move whenever guidance improves.
        config.skribe.guided &= purpose != Purpose::Snapshot && !self.trace.wants_gas_report();
        if self.rerun
            && let Some(failures) = skribe_report::recorded_failures(&config.reports.test_failures_file)?
        {
            config.filter.match_test = Some(failures);
        }

        let mut session = Session::new(config, console);
        session.planning.shard = self.shard;
        session.planning.changed = global.watched.then(|| global.changed.clone());
        session.options.fail_fast = self.fail_fast;
        session.options.replay_saved_failures = !is_snapshot;
        if self.allow_failure {
            session.explain_failures_early();
        }
        session.trace(self.trace.options(), self.trace.flame());
        Ok(session)
    }

    /// Runs or lists the tests.
    pub(super) fn finish(
        &self,
        session: &Session<'_>,
        global: &GlobalFlags,
    ) -> Result<(Results, ExitCode), Error> {
        if self.report.list {
            let plan = session.plan()?;
            let listing = Listing::of(&plan);
            session.console.print(if global.json { listing.json() } else { listing.text() });
            return Ok((Results::default(), ExitCode::SUCCESS));
        }
        let format = self.report.format(global.json, self.trace.wants_gas_report());
        let results = session.run(&session.start(format)?)?;
        let verdict =
            if self.allow_failure { ExitCode::SUCCESS } else { session.verdict(&results, !format.is_text()) };
        Ok((results, verdict))
    }
}

impl ReportFlags {
    fn format(&self, json: bool, gas_report: bool) -> Format {
        match (json, self.summary) {
            _ if self.junit => Format::Junit,
            (false, false) => Format::Text,
            (true, false) if gas_report => Format::JsonGasReport,
            (true, false) => Format::Json,
            (false, true) => Format::TextWithSummary { detailed: self.detailed },
            (true, true) => Format::JsonSummary { detailed: self.detailed },
        }
    }
}
