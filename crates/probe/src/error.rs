use std::path::PathBuf;

/// Why coverage or a mutation score could not be measured.
#[derive(Debug, thiserror::Error)]
pub enum ProbeError {
    #[error(transparent)]
    Build(#[from] skribe_build::BuildError),
    #[error(transparent)]
    Run(#[from] skribe_runner::RunError),
    #[error("cannot read solc's syntax tree of {}: {cause}", path.display())]
    Tree { path: PathBuf, cause: serde_json::Error },
}
