use std::{
    io,
    path::{Path, PathBuf},
};

use foundry_compilers::error::SolcError;

/// Why a project could not be built.
#[derive(Debug, thiserror::Error)]
pub enum BuildError {
    /// The compiler rejected the sources; this holds its diagnostics.
    #[error("{0}")]
    Diagnostics(String),
    /// No compiler could be found or run, or the sources could not be handed to one.
    #[error(transparent)]
    Compiler(#[from] SolcError),
    #[error("the given paths hold no source files to build")]
    NoSources,
    #[error("invalid `{key}` setting: {reason}")]
    Setting { key: &'static str, reason: String },
    #[error("cannot link {contract}: library {library} was not compiled")]
    MissingLibrary { contract: String, library: String },
    #[error("{}: {reason}", path.display())]
    Artifact { path: PathBuf, reason: String },
    #[error("{}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
}

impl BuildError {
    pub(crate) fn io(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io { path: path.to_owned(), cause }
    }
}
