use clap::{Args, builder::FalseyValueParser};
use skribe_config::Config;
use skribe_report::Flame;
use skribe_runner::TraceOptions;

/// As under Forge, a gas report or a picture also shows the traces of failures.
const VERBOSITY_OF_TRACES: u8 = 3;

#[derive(Args)]
#[command(next_help_heading = "Trace and gas options")]
pub(crate) struct TraceFlags {
    /// Show the logs and traces of failing tests only
    #[arg(short, long, env = "FORGE_SUPPRESS_SUCCESSFUL_TRACES", value_parser = FalseyValueParser::new())]
    suppress_successful_traces: bool,

    /// Leave out what calls at this depth do
    #[arg(long, value_name = "DEPTH")]
    trace_depth: Option<usize>,

    /// Show calls of internal functions in traces
    #[arg(long, conflicts_with = "list")]
    decode_internal: bool,

    /// Show called contracts by address in traces
    #[arg(long)]
    disable_labels: bool,

    /// End with the gas of each contract's functions; implies --isolate
    #[arg(long, env = "FORGE_GAS_REPORT", value_parser = FalseyValueParser::new())]
    gas_report: bool,

    /// Draw where the gas of a single test goes
    #[arg(long)]
    flamegraph: bool,

    /// Draw the gas of a single test's calls, in their order
    #[arg(long, conflicts_with = "flamegraph")]
    flamechart: bool,
}

impl TraceFlags {
    pub(crate) fn wants_gas_report(&self) -> bool {
        self.gas_report
    }

    pub(crate) fn flame(&self) -> Option<Flame> {
        self.flamegraph.then_some(Flame::Graph).or(self.flamechart.then_some(Flame::Chart))
    }

    pub(crate) fn apply(&self, config: &mut Config) {
        config.evm.isolate_is_implied = self.gas_report && !config.evm.isolate;
        config.evm.isolate |= self.gas_report;
        if self.gas_report || self.flame().is_some() {
            config.reports.verbosity = config.reports.verbosity.max(VERBOSITY_OF_TRACES);
        }
    }

    pub(crate) fn options(&self) -> TraceOptions {
        TraceOptions {
            gas_report: self.gas_report,
            decode_internal: self.decode_internal || self.flame().is_some(),
            depth: self.trace_depth,
            only_failures: self.suppress_successful_traces,
            disable_labels: self.disable_labels,
            ..TraceOptions::default()
        }
    }
}
