//! What the artifacts in `out/` were compiled from, kept for when their sources change.
//!
//! After a filtered run, the artifacts stem from several states of the project. So there is a
//! snapshot for each build that still has an artifact of its own.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs, io,
    path::{Path, PathBuf},
};

use alloy_primitives::keccak256;
use foundry_compilers::artifacts::{
    Bytecode, CompactBytecode, CompactDeployedBytecode, ConfigurableContractArtifact, DeployedBytecode,
};
use rayon::prelude::*;
use semver::Version;
use serde::{Deserialize, Serialize};

use super::{
    code::{Code, Footprint},
    metadata::Metadata,
    text::Text,
};
use crate::{
    BuildError, ContractId,
    build::SourceTables,
    files::{Stamp, seal, unseal, write_atomically},
    settings::BuildSettings,
    units::{ParsedFile, Part},
};

const MOST_SNAPSHOTS: usize = 16;

/// The newest snapshot comes first.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct History(Vec<Snapshot>);

#[derive(Serialize, Deserialize)]
pub(super) struct Snapshot {
    /// By root-relative path.
    pub texts: BTreeMap<PathBuf, Text>,
    pub source_tables: SourceTables,
    contracts: BTreeMap<Key, Entry>,
}

/// Names a contract as one compiler and profile build it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Key {
    pub source: PathBuf,
    pub name: String,
    pub version: Version,
    pub profile: String,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    artifact: PathBuf,
    stamp: Stamp,
    build_id: String,
    creation: Footprint,
    runtime: Footprint,
}

/// A contract's last artifact, and the state of the project that it belongs to.
pub(super) struct Past<'a> {
    pub snapshot: &'a Snapshot,
    pub build_id: &'a str,
    pub metadata: Metadata,
    pub creation: Bytecode,
    pub runtime: DeployedBytecode,
}

impl History {
    /// A history that is missing, damaged or made for other settings counts as empty.
    pub(crate) fn load(settings: &BuildSettings<'_>) -> Self {
        let read = || fs::read(Self::path(settings)).ok();
        let load = || postcard::from_bytes(unseal(&read()?, settings.digest())?).ok();
        load().unwrap_or_default()
    }

    pub(crate) fn save(&self, settings: &BuildSettings<'_>) -> Result<(), BuildError> {
        let (path, body) = (Self::path(settings), postcard::to_allocvec(self).map_err(io::Error::other));
        body.and_then(|body| write_atomically(&path, &seal(&body, settings.digest())))
            .map_err(BuildError::io(&path))
    }

    fn path(settings: &BuildSettings<'_>) -> PathBuf {
        settings.own_folder().join("history")
    }

    /// Falls back on `other` for the contracts that this one does not have.
    pub(crate) fn or(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    /// Adds a snapshot of a finished build.
    pub(crate) fn record(
        &mut self,
        settings: &BuildSettings<'_>,
        artifacts: &[(ContractId, &ConfigurableContractArtifact)],
        source_tables: &SourceTables,
    ) {
        let described = artifacts.iter().filter_map(|(_, json)| json.metadata.as_ref());
        let files: BTreeSet<_> = described.flat_map(|metadata| metadata.sources.inner.keys()).collect();
        let texts =
            files.into_par_iter().filter_map(|file| Some((file.into(), self.text(settings, file.as_ref())?)));
        let contracts =
            artifacts.par_iter().filter_map(|(id, json)| Some((Key::of(id), Entry::new(id, json)?)));
        let snapshot = Snapshot {
            texts: texts.collect(),
            contracts: contracts.collect(),
            source_tables: source_tables.clone(),
        };
        self.0.insert(0, snapshot);

        let mut covered = BTreeSet::new();
        self.0.retain(|snapshot| {
            let before = covered.len();
            let live = snapshot.contracts.values().filter(|entry| entry.is_on_disk());
            covered.extend(live.map(|entry| entry.artifact.clone()));
            covered.len() > before
        });
        self.0.truncate(MOST_SNAPSHOTS);
    }

    fn text(&self, settings: &BuildSettings<'_>, file: &Path) -> Option<Text> {
        let source = settings.read(file).ok()?;
        let hash = keccak256(source.content.as_bytes());
        let mut known = self.0.iter().filter_map(|snapshot| snapshot.texts.get(file));
        match known.find(|text| text.hash == hash) {
            Some(text) => Some(text.clone()),
            None => Some(Text::new(&source.content, &ParsedFile::parse(file, &source.content)?)),
        }
    }

    pub(super) fn past(&self, contract: &Key) -> Option<Past<'_>> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Json {
            bytecode: CompactBytecode,
            deployed_bytecode: CompactDeployedBytecode,
            raw_metadata: String,
        }

        let (snapshot, entry) =
            self.0.iter().find_map(|snapshot| Some((snapshot, snapshot.contracts.get(contract)?)))?;
        let bytes = fs::read(&entry.artifact).ok().filter(|_| entry.is_on_disk())?;
        let json: Json = serde_json::from_slice(&bytes).ok()?;
        Some(Past {
            snapshot,
            build_id: &entry.build_id,
            metadata: Metadata::parse(&json.raw_metadata)?,
            creation: json.bytecode.into(),
            runtime: json.deployed_bytecode.into(),
        })
    }
}

impl Snapshot {
    pub(super) fn footprint(&self, contract: &Key, part: Part) -> Option<Footprint> {
        let entry = self.contracts.get(contract)?;
        Some(if part == Part::Creation { entry.creation } else { entry.runtime })
    }
}

impl Key {
    fn of(id: &ContractId) -> Self {
        let ContractId { source, name, version, profile, .. } = id.clone();
        Self { source, name, version: crate::solc::release(&version), profile }
    }
}

impl Entry {
    fn new(id: &ContractId, json: &ConfigurableContractArtifact) -> Option<Self> {
        let footprint = |code: &CompactBytecode| Some(Code::new(&code.clone().into())?.footprint());
        Some(Self {
            artifact: id.artifact.clone(),
            stamp: Stamp::of(&id.artifact)?,
            build_id: id.build_id.clone(),
            creation: footprint(json.bytecode.as_ref()?)?,
            runtime: footprint(json.deployed_bytecode.as_ref()?.bytecode.as_ref()?)?,
        })
    }

    fn is_on_disk(&self) -> bool {
        Stamp::of(&self.artifact) == Some(self.stamp)
    }
}
