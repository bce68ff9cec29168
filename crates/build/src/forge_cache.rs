//! Forge's record of what is in `out/`, which foundry-compilers keeps up to date.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use foundry_compilers::{
    artifacts::{ConfigurableContractArtifact, Remapping},
    cache::{CacheEntry, CompilerCache},
    multi::MultiCompilerSettings,
    utils::{read_json_file, strip_prefix},
};

use crate::{
    BuildError,
    artifact::Artifact,
    files::{Digest, allow_missing, digest, write_atomically},
    graph::SourceGraph,
    settings::{BuildSettings, Paths},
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

    /// Forgets each file that was compiled with other remappings, or whose imports now lead to
    /// other files. foundry-compilers overlooks both as long as no new file comes into play.
    /// It also overlooks edits, as it compares its record with the files on disk.
    pub(crate) fn forget_outdated(
        settings: &BuildSettings<'_>,
        graph: &SourceGraph,
    ) -> Result<(), BuildError> {
        let paths = &settings.paths;
        let Some(Self(mut cache)) = Self::read(paths) else { return Ok(()) };
        let before = cache.len();
        let mut is_remapped = BTreeMap::new();
        cache.files.retain(|source, entry| {
            let is_outdated = entry.artifacts().any(|artifact| {
                let ask = || has_other_remappings(&paths.artifacts.join(&artifact.path), paths);
                *is_remapped.entry(artifact.build_id.clone()).or_insert_with(ask)
            });
            let is_edited = entry.imports.iter().chain([source]).any(|file| settings.edit_of(file).is_some());
            !is_outdated && !is_edited && !is_redirected(source, entry, paths, graph)
        });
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

fn has_other_remappings(artifact: &Path, paths: &Paths) -> bool {
    let json = read_json_file::<ConfigurableContractArtifact>(artifact).ok();
    let Some(metadata) = json.and_then(|json| json.metadata) else { return false };
    let spell = |remappings: &[Remapping]| -> BTreeSet<_> {
        remappings.iter().map(|remapping| remapping.clone().strip_prefix(&paths.root).to_string()).collect()
    };
    spell(&metadata.settings.remappings) != spell(&paths.remappings)
}

fn is_redirected(source: &Path, entry: &CacheEntry, paths: &Paths, graph: &SourceGraph) -> bool {
    let Some(file) = graph.find(source) else { return false };
    let closure = graph.closure([file]).into_iter();
    let now: BTreeSet<_> = closure.map(|file| strip_prefix(&graph[file].path, &paths.root)).collect();
    now != entry.imports.iter().map(AsRef::as_ref).chain([source]).collect()
}
