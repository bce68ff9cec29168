use std::{io, path::PathBuf};

use skribe_config::EvmVersion;
use skribe_runner::Failure;

/// Why coverage or a mutation score could not be measured.
#[derive(Debug, thiserror::Error)]
pub enum ProbeError {
    #[error(transparent)]
    Build(#[from] skribe_build::BuildError),
    #[error(transparent)]
    Run(#[from] skribe_runner::RunError),
    #[error("probes need an `evm_version` of byzantium or later, not {0}")]
    EvmTooOld(EvmVersion),
    #[error("cannot read solc's syntax tree of {}: {cause}", path.display())]
    Tree { path: PathBuf, cause: serde_json::Error },
    #[error("cannot keep the run's progress in {}: {cause}", path.display())]
    Journal { path: PathBuf, cause: io::Error },
    #[error("--since: {0}")]
    Git(String),
    #[error("there is no Solidity file to mutate there, among those that the selected tests are built with")]
    NothingToMutate,
    #[error("no test is selected, so no mutant could be killed")]
    NoTests,
    #[error("tests fail without any mutant, so a score would mean nothing:{}", list(.0))]
    Baseline(Vec<Failure>),
}

fn list(failures: &[Failure]) -> String {
    let rows = failures.iter().map(|Failure { suite, test, reason, .. }| match reason {
        Some(reason) => format!("\n  {suite} {test}: {reason:?}"),
        None => format!("\n  {suite} {test}"),
    });
    rows.collect()
}
