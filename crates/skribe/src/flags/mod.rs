//! The command line. Flags have Forge's names, and most of them only override a setting.

mod compiler;
mod coverage;
mod evm;
mod filter;
mod fork;
mod inert;
mod probed;
mod project;
mod refused;
mod repeat;
mod trace;
mod watch;

use std::path::PathBuf;

use clap::{ArgAction, Args, ColorChoice, Parser, Subcommand};
use clap_complete::Shell;
pub(crate) use coverage::CoverageFlags;
pub(crate) use evm::EvmFlags;
pub(crate) use filter::{FilterFlags, PatternFlags};
pub(crate) use fork::ForkFlags;
pub(crate) use probed::ProbedFlags;
pub(crate) use project::ProjectFlags;
pub(crate) use refused::RefusedFlags;
pub(crate) use repeat::repeated_command;
pub(crate) use trace::TraceFlags;

use crate::commands::{
    BuildCommand, CoverageCommand, FuzzCommand, MutateCommand, RunCommand, SnapshotCommand, TestCommand,
};

const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), " (", env!("SKRIBE_COMMIT"), ")");
const EXAMPLES: &str = "\
Start in a Foundry project. It needs no change, and Forge's flags and settings apply.

  skribe test                       run every test
  skribe test --mt deposit -vvv     some tests, with traces of those that fail
  skribe test --watch               run again on every save
  skribe fuzz --max-time 600        search for ten minutes
  skribe coverage --report html     see what the tests reach
  skribe mutate src/Vault.sol       see what they would miss

`skribe <command> --help` lists a command's flags.";

/// Runs a Foundry project's tests, with Forge's verdicts and gas, sooner.
#[derive(Parser)]
#[command(name = "skribe", version = VERSION, after_help = EXAMPLES, max_term_width = 110)]
pub(crate) struct Cli {
    /// Start in this folder
    #[arg(short = 'C', long, value_name = "PATH")]
    pub(crate) directory: Option<PathBuf>,

    #[command(subcommand)]
    pub(crate) command: Command,

    #[command(flatten)]
    pub(crate) global: GlobalFlags,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    #[command(flatten)]
    OnProject(Box<ProjectCommand>),
    /// Print a script that completes skribe's commands and flags in a shell
    Completions { shell: Shell },
}

#[derive(Subcommand)]
pub(crate) enum ProjectCommand {
    /// Run the project's tests
    #[command(visible_alias = "t")]
    Test(TestCommand),
    /// Record each test's gas, or compare it with the record
    #[command(visible_alias = "s")]
    Snapshot(SnapshotCommand),
    /// Search for failures of fuzz tests, invariants, or an Echidna or Medusa harness, until stopped
    Fuzz(FuzzCommand),
    /// Show which lines, statements, branches and functions the tests reach
    Coverage(CoverageCommand),
    /// Write small faults into the sources, and show those that no test notices
    Mutate(MutateCommand),
    /// Compile the project
    #[command(visible_aliases = ["b", "compile"])]
    Build(BuildCommand),
    /// Run the project's tests, or the one with a given name
    Run(RunCommand),
}

impl ProjectCommand {
    pub(crate) fn project(&self) -> &ProjectFlags {
        match self {
            Self::Test(command) => &command.project,
            Self::Snapshot(command) => &command.test.project,
            Self::Fuzz(command) => &command.project,
            Self::Coverage(command) => &command.probed.project,
            Self::Mutate(command) => &command.probed.project,
            Self::Build(command) => &command.project,
            Self::Run(command) => &command.project,
        }
    }
}

/// The flags of every command.
#[derive(Args)]
#[command(next_help_heading = "Display options")]
pub(crate) struct GlobalFlags {
    /// Show more: -vv adds logs, -vvv and above add traces
    #[arg(short, long, global = true, action = ArgAction::Count, conflicts_with = "quiet")]
    pub(crate) verbosity: u8,

    /// Print nothing but errors
    #[arg(short, long, global = true, alias = "silent")]
    pub(crate) quiet: bool,

    /// Print results as JSON
    #[arg(long, global = true, alias = "format-json", conflicts_with = "quiet")]
    pub(crate) json: bool,

    /// Print tables as Markdown
    #[arg(long, global = true, alias = "markdown", conflicts_with = "json")]
    pub(crate) md: bool,

    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    pub(crate) color: ColorChoice,

    /// Number of threads; 0 means one per core
    #[arg(short = 'j', long, global = true, visible_alias = "jobs", help_heading = None)]
    pub(crate) threads: Option<usize>,

    /// This is one of the runs of `--watch`
    #[arg(long, global = true, hide = true)]
    pub(crate) watched: bool,

    /// A file that has changed since the run before
    #[arg(long, global = true, hide = true)]
    pub(crate) changed: Vec<PathBuf>,
}
