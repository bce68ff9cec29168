//! Forge's record of what is in `out/`, which foundry-compilers keeps up to date.

use std::{collections::BTreeSet, fs, path::Path};

use foundry_compilers::{
    cache::{CacheEntry, CompilerCache},
    multi::MultiCompilerSettings,
    utils::strip_prefix,
};

use crate::{
    BuildError,
    artifact::Artifact,
    files::{Digest, allow_missing, digest, write_atomically},
    graph::SourceGraph,
    settings::Paths,
};

pub(crate) struct ForgeCache(CompilerCache<MultiCompilerSettings>);

impl ForgeCache {
    pub(crate) fn read(paths: &Paths) -> Option<Self> {
        CompilerCache::read(&paths.cache).ok().map(Self)
    }

    /// Forge saves the file on every run, so its modification time says nothing.
    pub(crate) fn digest(paths: &Paths) -> Option<Digest> {
        fs::read(&paths.cache).ok().map(|bytes| digest(&bytes))
    }

    /// Whether the root-relative `source` is on record, and with all of `artifacts`.
    pub(crate) fn lists(&self, source: &Path, artifacts: &[Artifact]) -> bool {
        self.0.entry(source).is_some_and(|entry| {
            artifacts.iter().all(|Artifact { id, .. }| {
                let listed = entry.find_artifact(&id.name, &id.version, &id.profile);
                listed.is_some_and(|listed| listed.build_id == id.build_id)
            })
        })
    }

    /// Forgets each file whose imports now lead to other files, as after a change of remappings.
    /// foundry-compilers overlooks that when the other files have been compiled before.
    pub(crate) fn forget_redirected(paths: &Paths, graph: &SourceGraph) -> Result<(), BuildError> {
        let Some(Self(mut cache)) = Self::read(paths) else { return Ok(()) };
        let before = cache.len();
        cache.files.retain(|source, entry| !is_redirected(source, entry, paths, graph));
        if cache.len() == before {
            return Ok(());
        }
        let json = serde_json::to_vec(&cache).map_err(std::io::Error::from);
        json.and_then(|json| write_atomically(&paths.cache, &json)).map_err(BuildError::io(&paths.cache))
    }

    /// Removes the record and the artifacts.
    pub(crate) fn clear(paths: &Paths) -> Result<(), BuildError> {
        allow_missing(fs::remove_file(&paths.cache)).map_err(BuildError::io(&paths.cache))?;
        let precious = [&paths.root, &paths.sources, &paths.tests, &paths.scripts, &paths.cache];
        for folder in [&paths.artifacts, &paths.build_infos] {
            if !precious.into_iter().chain(&paths.libraries).any(|path| path.starts_with(folder)) {
                allow_missing(fs::remove_dir_all(folder)).map_err(BuildError::io(folder))?;
            }
        }
        Ok(())
    }
}

fn is_redirected(source: &Path, entry: &CacheEntry, paths: &Paths, graph: &SourceGraph) -> bool {
    let Some(file) = graph.find(source) else { return false };
    let closure = graph.closure([file]).into_iter();
    let now: BTreeSet<_> = closure.map(|file| strip_prefix(&graph[file].path, &paths.root)).collect();
    now != entry.imports.iter().map(AsRef::as_ref).chain([source]).collect()
}
