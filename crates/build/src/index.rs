//! skribe's own digest of `out/`, from which a run with nothing to compile starts.
//!
//! It is one file: a checksum, the encoded [`Index`], then the payload of each artifact. Every
//! entry carries a digest of what it was derived from, and is used only while that still holds.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs, io,
    path::PathBuf,
};

use alloy_primitives::Bytes;
use foundry_compilers::utils::strip_prefix;
use serde::{Deserialize, Serialize};

use crate::{
    BuildError,
    artifact::Artifact,
    build::SourceTables,
    files::{Digest, seal, unseal, write_atomically},
    forge_cache::ForgeCache,
    graph::{FileId, Outlines, SourceGraph},
    plan::Plan,
    select::Listing,
    settings::{BuildSettings, Paths},
    toolchain::Probes,
};

/// Artifacts with the tables that explain their source maps.
#[derive(Default)]
pub(crate) struct Compiled {
    pub artifacts: Vec<Artifact>,
    pub source_tables: SourceTables,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Index {
    pub outlines: Outlines,
    pub probes: Probes,
    /// Every contract in the project, after a digest of the sources and the plan for them.
    pub listing: Option<(Digest, Listing)>,
    /// Marks each state of a file that was left uncompiled, in which it has no error and links to no library.
    pub checked: BTreeSet<Digest>,
    /// The digest of Forge's cache file when it last agreed with `files`.
    forge_cache: Option<Digest>,
    /// By root-relative path.
    files: BTreeMap<PathBuf, CompiledFile>,
    source_tables: SourceTables,
}

#[derive(Serialize, Deserialize)]
struct CompiledFile {
    /// The digest of the file and all that it imports.
    sources: Digest,
    /// For each compiler version and profile, either all of the file's contracts or none.
    artifacts: Vec<Artifact>,
}

impl Index {
    /// An index that is missing, damaged or made for other settings counts as empty.
    pub(crate) fn load(settings: &BuildSettings<'_>) -> Self {
        Self::read(settings).unwrap_or_default()
    }

    fn path(settings: &BuildSettings<'_>) -> PathBuf {
        settings.own_folder().join("index")
    }

    fn read(settings: &BuildSettings<'_>) -> Option<Self> {
        let bytes = Bytes::from(fs::read(Self::path(settings)).ok()?);
        let body = unseal(&bytes, settings.digest())?;
        let ((mut index, sizes), mut payloads): ((Self, Vec<usize>), _) =
            postcard::take_from_bytes(body).ok()?;
        let artifacts = index.files.values_mut().flat_map(|file| &mut file.artifacts);
        for (artifact, size) in artifacts.zip(sizes) {
            artifact.payload = bytes.slice_ref(payloads.split_off(..size)?);
        }
        Some(index)
    }

    pub(crate) fn save(&self, settings: &BuildSettings<'_>) -> Result<(), BuildError> {
        let path = Self::path(settings);
        let written = self.encode().and_then(|body| write_atomically(&path, &seal(&body, settings.digest())));
        match written.as_ref().map_err(io::Error::kind) {
            // It only saves time, and a project that is built may be read-only.
            Err(io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem) => Ok(()),
            _ => written.map_err(BuildError::io(&path)),
        }
    }

    fn encode(&self) -> io::Result<Vec<u8>> {
        let payloads = || self.artifacts().map(|artifact| &artifact.payload);
        let sizes: Vec<_> = payloads().map(|payload| payload.len()).collect();
        let mut body = postcard::to_allocvec(&(self, sizes)).map_err(io::Error::other)?;
        payloads().for_each(|payload| body.extend_from_slice(payload));
        Ok(body)
    }

    fn artifacts(&self) -> impl Iterator<Item = &Artifact> {
        self.files.values().flat_map(|file| &file.artifacts)
    }

    /// What compiling `plan` would give, if all of it is in the index and in `out/`.
    pub(crate) fn lookup(&self, plan: &Plan<'_>, graph: &SourceGraph, paths: &Paths) -> Option<Compiled> {
        if self.forge_cache? != ForgeCache::digest(paths)? {
            return None;
        }
        let mut found = Compiled::default();
        for ((version, profile), inputs) in plan {
            for file in graph.closure(inputs.iter().copied()) {
                let entry = self.files.get(strip_prefix(&graph[file].path, &paths.root))?;
                let mut wanted = entry.artifacts.iter().peekable();
                let has_contracts = wanted.peek().is_some();
                let before = found.artifacts.len();
                found
                    .artifacts
                    .extend(wanted.filter(|a| a.id.version == *version && a.id.profile == *profile).cloned());
                let is_missing = has_contracts && found.artifacts.len() == before;
                if is_missing || entry.sources != graph.digest([file])? {
                    return None;
                }
            }
        }
        found.source_tables = tables_of(&found.artifacts, &self.source_tables);
        let has_build_info = |id: &String| paths.build_infos.join(format!("{id}.json")).exists();
        let is_in_out = found.artifacts.iter().all(Artifact::is_on_disk)
            && found.source_tables.keys().all(has_build_info);
        is_in_out.then_some(found)
    }

    /// The recorded artifacts of `file`, unless they or their sources have changed since.
    pub(crate) fn unchanged(
        &self,
        file: FileId,
        graph: &SourceGraph,
        paths: &Paths,
    ) -> impl Iterator<Item = &Artifact> {
        let entry = self.files.get(strip_prefix(&graph[file].path, &paths.root));
        let entry = entry.filter(|entry| Some(entry.sources) == graph.digest([file]));
        entry.into_iter().flat_map(|entry| &entry.artifacts).filter(|it| it.is_on_disk())
    }

    /// Takes in the result of compiling `inputs`, and drops what that has made obsolete.
    pub(crate) fn record(
        &mut self,
        inputs: &[FileId],
        compiled: &Compiled,
        graph: &SourceGraph,
        paths: &Paths,
    ) {
        let cache = ForgeCache::read(paths);
        self.forge_cache = ForgeCache::digest(paths);
        self.files.retain(|source, entry| {
            graph.find(source).and_then(|file| graph.digest([file])) == Some(entry.sources)
                && cache.as_ref().is_some_and(|cache| cache.lists(source, &entry.artifacts))
                && entry.artifacts.iter().all(Artifact::is_on_disk)
        });

        for file in graph.closure(inputs.iter().copied()) {
            let Some(sources) = graph.digest([file]) else { continue };
            let source = strip_prefix(&graph[file].path, &paths.root);
            let new: Vec<_> = compiled.artifacts.iter().filter(|a| a.id.source == source).collect();
            let blank = CompiledFile { sources, artifacts: Vec::new() };
            let artifacts = &mut self.files.entry(source.to_owned()).or_insert(blank).artifacts;
            artifacts.retain(|old| !new.iter().any(|new| new.id.artifact == old.id.artifact));
            artifacts.extend(new.into_iter().cloned());
        }
        self.source_tables.extend(compiled.source_tables.clone());
        self.source_tables = tables_of(self.artifacts(), &self.source_tables);
    }
}

fn tables_of<'a>(artifacts: impl IntoIterator<Item = &'a Artifact>, tables: &SourceTables) -> SourceTables {
    let used: BTreeMap<_, _> =
        artifacts.into_iter().filter_map(|artifact| tables.get_key_value(&artifact.id.build_id)).collect();
    used.into_iter().map(|(id, table)| (id.clone(), table.clone())).collect()
}
