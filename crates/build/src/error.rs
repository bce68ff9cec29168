use std::{
    io,
    path::{Path, PathBuf},
};

use foundry_compilers::{artifacts::Error, error::SolcError};
use serde::{Deserialize, Serialize};

/// Why a project could not be built.
#[derive(Debug, thiserror::Error)]
pub enum BuildError {
    /// The compiler rejected the sources.
    #[error("{}", .0.text)]
    Diagnostics(Diagnostics),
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

/// What a compiler has against some sources.
#[derive(Debug, Serialize, Deserialize)]
pub struct Diagnostics {
    /// As the compiler wrote it.
    pub text: String,
    /// Those of solc.
    pub errors: Vec<Diagnostic>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Diagnostic {
    pub message: String,
    /// The root-relative file, and the byte of it at which the fault starts.
    pub place: Option<(PathBuf, usize)>,
}

impl Diagnostics {
    /// Returns `None` if there are only warnings.
    pub(crate) fn of<'a>(diagnostics: impl IntoIterator<Item = &'a Error>) -> Option<Self> {
        let errors: Vec<_> = diagnostics.into_iter().filter(|it| it.severity.is_error()).collect();
        let text = errors.iter().fold("Compiler run failed:".to_owned(), |text, it| format!("{text}\n{it}"));
        let errors = errors.into_iter().map(|error| Diagnostic {
            message: error.message.clone(),
            place: (error.source_location.as_ref())
                .and_then(|place| Some((PathBuf::from(&place.file), place.start.try_into().ok()?))),
        });
        Some(Self { text, errors: errors.collect() }).filter(|it| !it.errors.is_empty())
    }
}
