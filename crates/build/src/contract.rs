//! One compiled contract.

use std::{
    ops::Range,
    sync::{Arc, OnceLock},
};

use alloy_json_abi::JsonAbi;
use alloy_primitives::Bytes;
use foundry_compilers::artifacts::{
    CompactBytecode, ConfigurableContractArtifact, StorageLayout, sourcemap::SourceMap,
};

use crate::{BuildError, ContractId, artifact::Artifact, link::Linker};

/// A library's runtime code starts with `PUSH20` of its own address, which is zero in the artifact.
const LIBRARY_GUARD: [u8; 21] = {
    let mut guard = [0; 21];
    guard[0] = 0x73;
    guard
};

/// A compiled contract, library or interface. Its ABI is parsed and its code linked on first use.
#[derive(Debug)]
pub struct Contract {
    pub(crate) artifact: Artifact,
    linker: Arc<Linker>,
    abi: OnceLock<JsonAbi>,
    creation_code: OnceLock<Bytes>,
    runtime_code: OnceLock<Bytes>,
}

/// What only traces and a few cheatcodes need of a contract.
#[derive(Clone, Debug, Default)]
pub struct DebugInfo {
    pub creation_source_map: Option<SourceMap>,
    pub runtime_source_map: Option<SourceMap>,
    /// Present if the project asks for `storageLayout` in `extra_output`.
    pub storage_layout: Option<StorageLayout>,
}

impl Contract {
    pub(crate) fn new(artifact: Artifact, linker: Arc<Linker>) -> Self {
        Self {
            artifact,
            linker,
            abi: OnceLock::new(),
            creation_code: OnceLock::new(),
            runtime_code: OnceLock::new(),
        }
    }

    pub fn id(&self) -> &ContractId {
        &self.artifact.id
    }

    /// The signatures of its functions, such as `testA(uint256)`, without parsing the ABI.
    pub fn signatures(&self) -> &[String] {
        &self.artifact.signatures
    }

    /// Whether the test with this signature declares a result, without parsing the ABI.
    pub fn test_returns_values(&self, signature: &str) -> bool {
        self.artifact.returning_tests.iter().any(|test| test == signature)
    }

    /// The number of constructor parameters, without parsing the ABI.
    pub fn constructor_arity(&self) -> usize {
        self.artifact.constructor_arity
    }

    /// Whether it can be deployed, which an interface or an abstract contract cannot.
    pub fn has_code(&self) -> bool {
        !self.artifact.creation.span.is_empty()
    }

    pub fn abi(&self) -> &JsonAbi {
        self.abi.get_or_init(|| {
            serde_json::from_slice(self.abi_json())
                .expect("the payload holds an ABI that was serialised from this type")
        })
    }

    pub(crate) fn abi_json(&self) -> &[u8] {
        &self.artifact.payload[self.artifact.abi.clone()]
    }

    /// The linked creation code; empty unless [`Self::has_code`].
    pub fn creation_code(&self) -> &Bytes {
        self.creation_code.get_or_init(|| self.linker.link(&self.artifact, &self.artifact.creation))
    }

    /// The linked runtime code, with zeros in place of immutables.
    pub fn runtime_code(&self) -> &Bytes {
        self.runtime_code.get_or_init(|| self.linker.link(&self.artifact, &self.artifact.runtime))
    }

    /// Whether its runtime code holds the address of a library.
    pub fn is_linked(&self) -> bool {
        !self.artifact.runtime.links.is_empty()
    }

    /// The places in the runtime code that the constructor fills in.
    pub fn immutable_references(&self) -> &[Range<usize>] {
        &self.artifact.immutables
    }

    /// Reads source maps and storage layout from the JSON artifact. The result is not kept.
    pub fn debug_info(&self) -> Result<DebugInfo, BuildError> {
        let path = &self.id().artifact;
        let invalid = |reason: String| BuildError::Artifact { path: path.clone(), reason };
        let text = std::fs::read(path).map_err(BuildError::io(path))?;
        if !self.artifact.is_on_disk() {
            return Err(invalid("another build replaced it during this run".into()));
        }
        let json: ConfigurableContractArtifact =
            serde_json::from_slice(&text).map_err(|error| invalid(error.to_string()))?;
        let source_map = |code: Option<CompactBytecode>| {
            let map = code.and_then(|code| code.source_map());
            map.transpose().map_err(|error| invalid(error.to_string()))
        };
        Ok(DebugInfo {
            creation_source_map: source_map(json.bytecode)?,
            runtime_source_map: source_map(json.deployed_bytecode.and_then(|code| code.bytecode))?,
            storage_layout: json.storage_layout,
        })
    }

    /// The share of positions at which `code` and the runtime code differ, if their sizes are alike.
    pub(crate) fn differing_share(&self, code: &[u8]) -> Option<f64> {
        let size = self.artifact.runtime.span.len();
        let (longer, surplus) = (size.max(code.len()), size.abs_diff(code.len()));
        (size > 0 && surplus <= (longer / 10).max(32)).then(|| {
            let changed = self.runtime_code().iter().zip(code).filter(|(a, b)| a != b).count();
            (changed + surplus) as f64 / longer as f64
        })
    }

    /// Whether `code` equals the runtime code before offset `end`, wherever deployment has no say.
    pub(crate) fn is_deployed_as(&self, code: &[u8], end: usize) -> bool {
        let Artifact { payload, runtime, immutables, .. } = &self.artifact;
        let own = &payload[runtime.span.clone()];
        if own.is_empty() || own.len() != code.len() {
            return false;
        }
        let guard = own.starts_with(&LIBRARY_GUARD).then_some(1..LIBRARY_GUARD.len());
        let links = runtime.links.iter().flat_map(|(_, places)| places);
        let variable: Vec<_> = links.chain(immutables).chain(&guard).collect();
        let mut pairs = own.iter().zip(code).take(end).enumerate();
        pairs.all(|(at, (a, b))| a == b || variable.iter().any(|place| place.contains(&at)))
    }
}
