//! Finds the folder that a project starts in.

use std::path::Path;

use walkdir::WalkDir;

use crate::{
    ConfigError, PathsConfig,
    sources::{CONFIG_FILE, read_text},
};

/// The nearest folder at or above `start` with a `foundry.toml`, without leaving the Git repository.
/// Failing that, the top of the repository, or `start`.
pub(crate) fn find(start: &Path) -> &Path {
    let is_root = |folder: &&Path| folder.join(CONFIG_FILE).is_file() || folder.join(".git").exists();
    start.ancestors().find(is_root).unwrap_or(start)
}

/// Refuses a Stylus crate that lies between `start` and `root`.
pub(crate) fn refuse_stylus(start: &Path, root: &Path) -> Result<(), ConfigError> {
    let folders = start.ancestors().take_while(|folder| folder.starts_with(root));
    let mut manifests = folders
        .take_while(|folder| !folder.join(CONFIG_FILE).is_file())
        .map(|folder| folder.join("Cargo.toml"));
    manifests
        .find(|manifest| depends_on_stylus(manifest))
        .map_or(Ok(()), |manifest| Err(ConfigError::Stylus(manifest)))
}

fn depends_on_stylus(manifest: &Path) -> bool {
    let Some(manifest) = read_text(manifest).ok().and_then(|text| text.parse::<toml::Value>().ok()) else {
        return false;
    };
    let tables = [Some(&manifest), manifest.get("workspace")];
    tables
        .into_iter()
        .flatten()
        .any(|table| table.get("dependencies").and_then(|d| d.get("stylus-sdk")).is_some())
}

/// Whether there is anything to compile.
pub(crate) fn has_sources(paths: &PathsConfig) -> bool {
    let mut entries = [&paths.src, &paths.test, &paths.script].into_iter().flat_map(WalkDir::new).flatten();
    entries.any(|entry| entry.path().extension().is_some_and(|kind| kind == "sol" || kind == "vy"))
}
