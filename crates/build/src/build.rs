//! The result of building a project.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use alloy_json_abi::{Error, Event};
use alloy_primitives::{Address, B256, Bytes, Selector};

use crate::{BuildError, Contract, SourceFacts, artifact::Artifact, link::Linker, sequel::Sequel};

/// For each compiler run, the root-relative file behind each index that its source maps use.
pub(crate) type SourceTables = BTreeMap<String, BTreeMap<u32, PathBuf>>;

/// The compiled and linked contracts of a project. Later builds do not affect it.
///
/// It may be a part. Then whatever searches the contracts [waits for the whole](Self::whole).
#[derive(Debug)]
pub struct Build {
    contracts: Vec<Contract>,
    linker: Arc<Linker>,
    source_tables: SourceTables,
    source_facts: Arc<SourceFacts>,
    /// Present in a part.
    pub(crate) sequel: Option<Sequel>,
}

/// A library to deploy from [`crate::LIBRARY_DEPLOYER`] before any test contract.
#[derive(Clone, Copy, Debug)]
pub struct Library<'a> {
    pub address: Address,
    pub contract: &'a Contract,
}

impl<'a> Library<'a> {
    pub fn creation_code(&self) -> &'a Bytes {
        self.contract.creation_code()
    }
}

/// How much of a contract's runtime code other code must share to pass for it. The shares are Forge's.
#[derive(Clone, Copy, Debug)]
pub enum Likeness {
    Close,
    /// Enough for what `setUp` deployed to become the target of an invariant campaign.
    Faint,
}

impl Likeness {
    fn admits(self, differing_share: f64) -> bool {
        match self {
            Self::Close => differing_share <= 0.15,
            Self::Faint => differing_share < 0.85,
        }
    }
}

impl Build {
    pub(crate) fn link(
        mut artifacts: Vec<Artifact>,
        source_tables: SourceTables,
        source_facts: Arc<SourceFacts>,
    ) -> Result<Self, BuildError> {
        artifacts.sort_by(|a, b| a.id.cmp(&b.id));
        let linker = Arc::new(Linker::new(&artifacts)?);
        let contracts =
            artifacts.into_iter().map(|artifact| Contract::new(artifact, linker.clone())).collect();
        Ok(Self { contracts, linker, source_tables, source_facts, sequel: None })
    }

    pub(crate) fn followed_by(self, sequel: Sequel) -> Self {
        Self { sequel: Some(sequel), ..self }
    }

    /// Every contract, those of dependencies included, in the order of their ids.
    pub fn contracts(&self) -> &[Contract] {
        &self.whole().contracts
    }

    /// Those of [`Self::contracts`] that need no waiting.
    pub fn contracts_at_hand(&self) -> &[Contract] {
        &self.contracts
    }

    /// The libraries that any contract links to, in deployment order.
    pub fn libraries(&self) -> impl ExactSizeIterator<Item = Library<'_>> {
        let deployments = self.linker.deployments.iter();
        deployments.map(|&(at, address)| Library { address, contract: &self.contracts[at] })
    }

    /// The contract whose deployment gives `code`, whatever its immutables and library addresses.
    /// Failing that, one that differs from it only in the trailing metadata.
    pub fn find_by_runtime_code(&self, code: &[u8]) -> Option<&Contract> {
        let find = |end| self.contracts().iter().find(|contract| contract.is_deployed_as(code, end));
        find(code.len()).or_else(|| find(metadata_start(code)?))
    }

    /// Like [`Self::find_by_runtime_code`], or else the contract whose runtime code is nearest to `code`,
    /// which may have been patched or have data appended.
    pub fn find_by_similar_code(&self, code: &[u8], likeness: Likeness) -> Option<&Contract> {
        self.find_by_runtime_code(code).or_else(|| {
            let scored = self.contracts().iter().filter_map(|it| Some((it.differing_share(code)?, it)));
            let (share, nearest) = scored.min_by(|(a, _), (b, _)| a.total_cmp(b))?;
            likeness.admits(share).then_some(nearest)
        })
    }

    /// The contract whose creation code `init_code` starts with; the rest is its arguments.
    pub fn find_by_creation_code(&self, init_code: &[u8]) -> Option<&Contract> {
        self.contracts()
            .iter()
            .filter(|contract| contract.has_code())
            .filter(|contract| init_code.starts_with(contract.creation_code()))
            .min_by_key(|contract| init_code.len() - contract.creation_code().len())
    }

    /// The custom errors with this selector, once for each contract that declares one.
    pub fn errors(&self, selector: Selector) -> impl Iterator<Item = &Error> {
        self.contracts()
            .iter()
            .filter(move |contract| contract.artifact.errors.contains(&selector))
            .flat_map(|contract| contract.abi().errors())
            .filter(move |error| error.selector() == selector)
    }

    /// The events with this signature hash, once for each contract that declares one.
    /// They may differ in which parameters are indexed.
    pub fn events(&self, topic: B256) -> impl Iterator<Item = &Event> {
        self.contracts()
            .iter()
            .filter(move |contract| contract.artifact.events.contains(&topic))
            .flat_map(|contract| contract.abi().events())
            .filter(move |event| event.selector() == topic)
    }

    /// The root-relative file that `index` means in the source maps of compiler run `build_id`.
    pub fn source_file(&self, build_id: &str, index: u32) -> Option<&Path> {
        self.whole().source_tables.get(build_id)?.get(&index).map(PathBuf::as_path)
    }

    pub fn source_facts(&self) -> &SourceFacts {
        &self.source_facts
    }
}

/// Where the metadata starts: it is a CBOR map followed by its length in two bytes.
fn metadata_start(code: &[u8]) -> Option<usize> {
    let (rest, length) = code.split_last_chunk()?;
    let start = rest.len().checked_sub(u16::from_be_bytes(*length).into())?;
    matches!(rest.get(start)?, 0xa1..=0xa7).then_some(start)
}
