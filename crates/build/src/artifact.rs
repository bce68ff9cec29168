//! The part of a compiler artifact that running tests needs, in a form that is quick to load.

use std::{
    collections::BTreeMap,
    fmt,
    ops::Range,
    path::{Path, PathBuf},
};

use alloy_primitives::{B256, Bytes, Selector, hex};
use foundry_compilers::{
    ArtifactId,
    artifacts::{BytecodeObject, CompactBytecode, ConfigurableContractArtifact, Offsets},
};
use semver::Version;
use serde::{Deserialize, Serialize};

use crate::{BuildError, TestPrefix, files::Stamp};

/// Names one compiled contract. Ids sort in Forge's order and display as `path:Name`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ContractId {
    /// The absolute path of the JSON artifact.
    pub artifact: PathBuf,
    /// The name in the source.
    pub name: String,
    /// The source file, relative to the project root.
    pub source: PathBuf,
    /// The compiler's version.
    pub version: Version,
    /// The compiler run, which gives the file indexes of source maps their meaning.
    pub build_id: String,
    /// The compiler profile.
    pub profile: String,
}

impl ContractId {
    /// The name that Forge shows and filters on. It is `Name.0.8.26` or `Name.profile` for a
    /// contract that was compiled in several ways, and otherwise the plain name.
    pub fn display_name(&self) -> &str {
        self.artifact.file_stem().and_then(|stem| stem.to_str()).unwrap_or(&self.name)
    }

    pub(crate) fn new(id: ArtifactId, root: &Path) -> Self {
        let ArtifactId { path, mut name, source, version, build_id, profile } =
            id.with_stripped_file_prefixes(root);
        name.truncate(name.find('.').unwrap_or(name.len()));
        Self { artifact: path, name, source, version, build_id, profile }
    }
}

impl fmt::Display for ContractId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.source.display(), self.display_name())
    }
}

/// A library as link references name it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct LibraryName {
    pub source: PathBuf,
    pub name: String,
}

type Links = Vec<(LibraryName, Vec<Range<usize>>)>;
type LinkReferences = BTreeMap<String, BTreeMap<String, Vec<Offsets>>>;

/// Unlinked code.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Code {
    /// Its place in the artifact's payload.
    pub span: Range<usize>,
    /// The zeroed places that take the address of each library.
    pub links: Links,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Artifact {
    pub id: ContractId,
    /// The state of the JSON file that this was taken from.
    pub stamp: Option<Stamp>,
    pub signatures: Vec<String>,
    /// The signatures of the tests that declare a result.
    pub returning_tests: Vec<String>,
    pub constructor_arity: usize,
    pub errors: Vec<Selector>,
    pub events: Vec<B256>,
    pub immutables: Vec<Range<usize>>,
    /// The place of the JSON ABI in the payload.
    pub abi: Range<usize>,
    pub creation: Code,
    pub runtime: Code,
    /// The bulky parts, which the index stores apart so that loading does not copy them.
    #[serde(skip)]
    pub payload: Bytes,
}

impl Artifact {
    pub(crate) fn new(id: ContractId, json: &ConfigurableContractArtifact) -> Result<Self, BuildError> {
        let invalid = |reason| BuildError::Artifact { path: id.artifact.clone(), reason };
        let abi = json.abi.clone().unwrap_or_default();
        let deployed = json.deployed_bytecode.as_ref();

        let mut payload = serde_json::to_vec(&abi).map_err(|error| invalid(error.to_string()))?;
        let abi_span = 0..payload.len();
        let creation = append_code(&mut payload, json.bytecode.as_ref()).map_err(invalid)?;
        let runtime = deployed.and_then(|deployed| deployed.bytecode.as_ref());
        let runtime = append_code(&mut payload, runtime).map_err(invalid)?;
        let immutables = deployed.iter().flat_map(|code| code.immutable_references.values());
        let returning = abi.functions().filter(|it| !it.outputs.is_empty()).map(|it| it.signature());

        Ok(Self {
            stamp: Stamp::of(&id.artifact),
            id,
            signatures: abi.functions().map(|function| function.signature()).collect(),
            returning_tests: returning.filter(|signature| TestPrefix::of(signature).is_some()).collect(),
            constructor_arity: abi.constructor().map_or(0, |constructor| constructor.inputs.len()),
            errors: abi.errors().map(|error| error.selector()).collect(),
            events: abi.events().map(|event| event.selector()).collect(),
            immutables: immutables.flatten().map(span).collect(),
            abi: abi_span,
            creation,
            runtime,
            payload: payload.into(),
        })
    }

    /// The libraries that either code refers to.
    pub(crate) fn libraries(&self) -> impl Iterator<Item = &LibraryName> {
        self.creation.links.iter().chain(&self.runtime.links).map(|(library, _)| library)
    }

    /// Whether the JSON file is still the one that this was taken from.
    pub(crate) fn is_on_disk(&self) -> bool {
        self.stamp.is_some() && self.stamp == Stamp::of(&self.id.artifact)
    }
}

fn span(offsets: &Offsets) -> Range<usize> {
    let start = offsets.start as usize;
    start..start + offsets.length as usize
}

fn append_code(payload: &mut Vec<u8>, code: Option<&CompactBytecode>) -> Result<Code, String> {
    let Some(code) = code else { return Ok(Code::default()) };
    let (bytes, links) = decode(&code.object, &code.link_references).ok_or("the bytecode is malformed")?;
    // Runtime code is nearly always a part of the creation code, and is then stored once.
    let shared = payload.windows(bytes.len().max(1)).position(|window| window == bytes);
    let start = shared.unwrap_or(payload.len());
    if shared.is_none() {
        payload.extend_from_slice(&bytes);
    }
    Ok(Code { span: start..start + bytes.len(), links })
}

/// The bytes of a code, with zeros for the addresses of libraries, and the places of those.
pub(crate) fn decode(object: &BytecodeObject, references: &LinkReferences) -> Option<(Vec<u8>, Links)> {
    match object {
        BytecodeObject::Bytecode(bytes) => Some((bytes.to_vec(), Vec::new())),
        BytecodeObject::Unlinked(text) => {
            let links = links(references);
            Some((decode_unlinked(text, &links)?, links))
        }
    }
}

fn links(references: &LinkReferences) -> Links {
    let mut links = Vec::new();
    for (source, libraries) in references {
        for (name, places) in libraries {
            let library = LibraryName { source: source.into(), name: name.clone() };
            links.push((library, places.iter().map(span).collect()));
        }
    }
    links
}

/// Decodes hex that has a placeholder for each library address.
fn decode_unlinked(text: &str, links: &Links) -> Option<Vec<u8>> {
    let mut digits = text.trim_start_matches("0x").as_bytes().to_vec();
    for place in links.iter().flat_map(|(_, places)| places) {
        let placeholder = digits.get_mut(place.start * 2..place.end * 2)?;
        *<&mut [u8; 40]>::try_from(placeholder).ok()? = [b'0'; 40];
    }
    hex::decode(digits).ok()
}
