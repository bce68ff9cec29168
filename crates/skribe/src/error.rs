use std::{io, path::PathBuf};

/// Why a command could not do its work. A failing test is not one of these.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error(transparent)]
    Config(#[from] skribe_config::ConfigError),
    #[error(transparent)]
    Build(#[from] skribe_build::BuildError),
    #[error(transparent)]
    Run(#[from] skribe_runner::RunError),
    #[error(transparent)]
    Probe(#[from] skribe_probe::ProbeError),
    #[error(transparent)]
    Report(#[from] skribe_report::ReportError),
    #[error(transparent)]
    Harness(#[from] skribe_runner::HarnessError),
    #[error(transparent)]
    Regression(#[from] skribe_report::RegressionError),
    #[error(
        "nothing to fuzz: no fuzz test, invariant or property is selected; \
         a harness that uses `assert` needs `--contract NAME --test-mode assertion`"
    )]
    NothingToFuzz,
    #[error("in this mode any contract could be the harness; name it with --contract")]
    WhichContract,
    #[error("there is no test to write: no saved failure still fails")]
    NothingToWrite,
    #[error("cannot listen for Ctrl-C: {0}")]
    Signals(io::Error),
    #[error("{flag} is not supported: {reason}")]
    Refused { flag: &'static str, reason: &'static str },
    #[error("cannot open {}: {cause}", path.display())]
    Path { path: PathBuf, cause: io::Error },
    #[error("cannot print the results: {0}")]
    Output(io::Error),
    #[error("cannot watch the project: {0}")]
    Watch(#[from] notify::Error),
    #[error("cannot start a run: {0}")]
    Rerun(io::Error),
    #[error("no test is named `{0}`")]
    NoSuchTest(String),
    #[error(
        "{count} tests matched your criteria, but exactly 1 test must match in order to generate a {picture}.\n\n\
         Use --match-contract and --match-path to further limit the search."
    )]
    NotOneTest { count: usize, picture: &'static str },
    #[error("the mutation score of {score:.2}% is below {least}%")]
    LowScore { score: f64, least: f64 },
    #[error("a snapshot of one shard would drop the other shards' lines; use --shard with --check or --diff")]
    ShardedSnapshot,
    #[error("Snapshots differ from previous run")]
    SnapshotsDiffer,
    #[error("{0}")]
    TooLarge(String),
}
