//! The files that reports are kept in.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

/// Why a report's file could not be read or written.
#[derive(Debug, thiserror::Error)]
pub enum ReportError {
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error("cannot write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: io::Error },
    /// `place` is a file, with its line where that is known.
    #[error("{place}: {cause}")]
    Malformed { place: String, cause: String },
    #[error("the snapshot group {0:?} names a file outside the snapshots folder")]
    GroupName(String),
}

pub(crate) fn read(path: &Path) -> Result<String, ReportError> {
    skribe_config::read_text(path).map_err(|cause| ReportError::Read { path: path.to_owned(), cause })
}

/// `None` if there is no such file.
pub(crate) fn read_if_present(path: &Path) -> Result<Option<String>, ReportError> {
    path.exists().then(|| read(path)).transpose()
}

/// Replaces a file in one step, behind any link to it. A device is written to instead.
pub(crate) fn write(path: &Path, text: &str) -> Result<(), ReportError> {
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let written = match target.symlink_metadata() {
        Ok(metadata) if !metadata.is_file() => fs::write(path, text),
        _ => skribe_build::write_atomically(&target, text.as_bytes()),
    };
    written.map_err(|cause| ReportError::Write { path: path.to_owned(), cause })
}
