//! Brings a contract's code up to date without compiling it.
//!
//! When only bodies of functions have changed, and none that can be compiled into a contract, its
//! instructions stay as they are. What changes is the code that it embeds, the hash of its
//! metadata, and the offsets and file indexes in its source maps. Those are replaced here. Whatever
//! cannot be shown to come out as solc would have it is left to solc.

mod assembly;
mod code;
mod history;
mod metadata;
mod source_map;
mod text;
mod widths;

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::RangeInclusive,
    path::{Path, PathBuf},
};

use foundry_compilers::{
    artifacts::{Bytecode, Contract, DeployedBytecode, Evm},
    solc::SolcVersionedInput,
};
pub(crate) use history::History;
use rayon::prelude::*;
use semver::Version;

use self::{
    assembly::{Assembly, Embedded},
    code::Code,
    history::{Key, Past},
    metadata::Metadata,
    text::{Edit, Text},
};
use crate::{
    reach::{Program, UnitId},
    settings::BuildSettings,
    solc::{SolcOutput, release},
    units::{Part, UnitKind},
};

/// The releases whose assembler this module is known to model.
const VERSIONS: RangeInclusive<Version> = Version::new(0, 8, 13)..=Version::new(0, 8, 39);

/// The outputs that splicing gives.
pub(crate) const CODE_OUTPUTS: [&str; 7] = [
    "evm.bytecode.object",
    "evm.bytecode.sourceMap",
    "evm.bytecode.linkReferences",
    "evm.deployedBytecode.object",
    "evm.deployedBytecode.sourceMap",
    "evm.deployedBytecode.linkReferences",
    "evm.deployedBytecode.immutableReferences",
];

/// The outputs that solc gives without generating code.
const ANALYSIS_OUTPUTS: [&str; 8] = [
    "abi",
    "ast",
    "devdoc",
    "evm.methodIdentifiers",
    "metadata",
    "storageLayout",
    "transientStorageLayout",
    "userdoc",
];

/// The sizes above which solc warns of a code, and the number of that warning.
const SIZE_WARNINGS: [(Part, usize, u64); 2] =
    [(Part::Runtime, 24_576, 5574), (Part::Creation, 49_152, 3860)];

/// The contracts of one compiler run that can do without code generation.
pub(crate) struct Splicer<'a> {
    sources: Sources<'a>,
    candidates: BTreeMap<UnitId, Candidate<'a>>,
}

/// A compiler run's input, and the means to compare it with earlier ones.
struct Sources<'a> {
    program: &'a Program<'a>,
    input: &'a SolcVersionedInput,
    settings: &'a BuildSettings<'a>,
    history: &'a History,
    profile: &'a str,
    /// For each file of the program.
    texts: Vec<Text>,
}

/// A contract whose own instructions no edit has reached.
struct Candidate<'a> {
    past: Past<'a>,
    /// For its file and all that it imports, by position in the program.
    edits: BTreeMap<usize, Edit>,
    /// What its creation code may embed, and what its runtime code may.
    embeds: BTreeMap<Part, BTreeSet<(UnitId, Part)>>,
}

/// Up-to-date codes of embedded contracts.
type Codes = BTreeMap<(UnitId, Part), Code>;

impl<'a> Splicer<'a> {
    /// Returns `None` if none of `contracts` has code that can be spliced.
    pub(crate) fn new(
        program: &'a Program<'a>,
        input: &'a SolcVersionedInput,
        settings: &'a BuildSettings<'a>,
        history: &'a History,
        contracts: &[UnitId],
    ) -> Option<Self> {
        let asked = &input.input.settings;
        let mut outputs = asked.output_selection.0.values().flat_map(BTreeMap::values).flatten();
        let is_known = |output: &str| CODE_OUTPUTS.contains(&output) || ANALYSIS_OUTPUTS.contains(&output);
        // The IR pipeline optimises a contract together with what it embeds.
        if asked.via_ir == Some(true)
            || !VERSIONS.contains(&release(&input.version))
            || !outputs.all(|output| is_known(output))
        {
            return None;
        }
        let files = program.files.par_iter();
        let texts =
            files.map(|(path, parsed)| Text::new(&input.input.sources[*path].content, parsed)).collect();
        let sources =
            Sources { program, input, settings, history, profile: settings.profile_of(input)?, texts };
        let candidates = contracts.par_iter().filter_map(|&id| Some((id, sources.candidate(id)?)));
        let candidates: BTreeMap<_, _> = candidates.collect();
        let has_code = candidates.values().any(|candidate| !candidate.embeds.is_empty());
        has_code.then_some(Self { sources, candidates })
    }

    pub(crate) fn covers(&self, contract: UnitId) -> bool {
        self.candidates.contains_key(&contract)
    }

    /// Adds their code to `output`, which has the code of all other contracts and the metadata of
    /// these. Returns those that have to be compiled after all.
    pub(crate) fn complete(self, output: &mut SolcOutput) -> Vec<UnitId> {
        let Self { sources, candidates: mut waiting } = self;
        let (mut codes, mut refused) = (Codes::new(), Vec::new());
        loop {
            let unfinished: BTreeSet<_> = waiting.keys().chain(&refused).copied().collect();
            let is_ready = |_: &UnitId, candidate: &mut Candidate<'_>| {
                candidate.embedded().all(|(contract, _)| !unfinished.contains(&contract))
            };
            let ready: Vec<_> = waiting.extract_if(.., is_ready).collect();
            if ready.is_empty() {
                return unfinished.into_iter().collect();
            }

            let needed = ready.iter().flat_map(|(_, candidate)| candidate.embedded());
            let needed: BTreeSet<_> = needed.filter(|code| !codes.contains_key(code)).collect();
            codes.par_extend(needed.into_par_iter().filter_map(|id| Some((id, sources.code(id, output)?))));
            let spliced =
                ready.into_par_iter().map(|(id, past)| (id, sources.splice(id, past, &codes, output)));
            for (id, codes) in spliced.collect::<Vec<_>>() {
                let contracts = output.contracts.get_mut(sources.program.path(id));
                let contract = contracts.and_then(|file| file.get_mut(&sources.program.unit(id).name));
                match contract.and_then(|contract| contract.evm.as_mut()).zip(codes) {
                    Some((evm, (creation, runtime))) => {
                        (evm.bytecode, evm.deployed_bytecode) = (Some(creation), Some(runtime));
                    }
                    None => refused.push(id),
                }
            }
        }
    }
}

impl Candidate<'_> {
    fn embedded(&self) -> impl Iterator<Item = (UnitId, Part)> {
        self.embeds.values().flatten().copied()
    }
}

impl<'a> Sources<'a> {
    fn key(&self, contract: UnitId) -> Key {
        Key {
            source: self.program.path(contract).to_owned(),
            name: self.program.unit(contract).name.clone(),
            version: release(&self.input.version),
            profile: self.profile.to_owned(),
        }
    }

    fn position(&self, file: &Path) -> Option<usize> {
        self.program.files.binary_search_by_key(&file, |(path, _)| path).ok()
    }

    fn answered<'o>(&self, contract: UnitId, output: &'o SolcOutput) -> Option<&'o Contract> {
        output.contracts.get(self.program.path(contract))?.get(&self.program.unit(contract).name)
    }

    fn candidate(&self, contract: UnitId) -> Option<Candidate<'a>> {
        let past = self.history.past(&self.key(contract))?;
        // Immutables are listed by the numbers of their syntax nodes, which an edit shifts.
        if self.input.input.settings.output_selection.contains_ast()
            && !past.runtime.immutable_references.is_empty()
        {
            return None;
        }
        let mut edits = BTreeMap::new();
        for (file, source) in &past.metadata.sources {
            let old = past.snapshot.texts.get(file).filter(|text| text.hash == source.keccak256)?;
            let file = self.position(file)?;
            edits.insert(file, old.edit_to(&self.texts[file])?);
        }

        let is_visible: Vec<_> = (0..self.texts.len()).map(|file| edits.contains_key(&file)).collect();
        let mut embeds = BTreeMap::new();
        if self.program.unit(contract).kind != UnitKind::Abstract {
            for part in [Part::Runtime, Part::Creation] {
                let reach = self.program.reach(contract, part, &is_visible);
                let mut bodies =
                    reach.members.iter().filter_map(|(unit, at)| Some((&unit.file, at.body.as_ref()?)));
                if bodies.any(|(file, body)| edits.get(file).is_none_or(|edit| edit.rewrote(body))) {
                    return None;
                }
                embeds.insert(part, reach.embeds);
            }
        }
        Some(Candidate { past, edits, embeds })
    }

    /// A code from this run, or else from an artifact of these very sources.
    fn code(&self, (contract, part): (UnitId, Part), output: &SolcOutput) -> Option<Code> {
        let pick = |creation: &Bytecode, runtime: &DeployedBytecode| {
            Code::new(if part == Part::Creation { creation } else { runtime.bytecode.as_ref()? })
        };
        if let Some(Evm { bytecode: Some(creation), deployed_bytecode: Some(runtime), .. }) =
            self.answered(contract, output).and_then(|contract| contract.evm.as_ref())
        {
            return pick(creation, runtime);
        }
        let past = self.history.past(&self.key(contract))?;
        let is_current = past.metadata.sources.iter().all(|(file, source)| {
            self.position(file).is_some_and(|file| self.texts[file].hash == source.keccak256)
        });
        is_current.then(|| pick(&past.creation, &past.runtime))?
    }

    fn splice(
        &self,
        contract: UnitId,
        candidate: Candidate<'_>,
        codes: &Codes,
        output: &SolcOutput,
    ) -> Option<(Bytecode, DeployedBytecode)> {
        let Candidate { past, edits, embeds } = candidate;
        let metadata = Metadata::parse(&self.answered(contract, output)?.metadata.as_ref()?.raw_metadata)?;
        if !metadata.is_built_like(&past.metadata) {
            return None;
        }
        if embeds.is_empty() {
            return Some((past.creation, past.runtime));
        }
        let embedded = |part| -> Option<Vec<_>> {
            let pair = |&(contract, part)| {
                let old = past.snapshot.footprint(&self.key(contract), part)?;
                Some(Embedded { old, new: codes.get(&(contract, part))?, is_own: false })
            };
            embeds.get(&part)?.iter().map(pair).collect()
        };
        let version = release(&self.input.version);

        let old_runtime = Code::new(past.runtime.bytecode.as_ref()?)?;
        let assembly = Assembly::new(&old_runtime, Part::Runtime)?;
        let mut runtime = assembly.splice(&embedded(Part::Runtime)?, &version)?;
        let trailer = runtime.blob.bytes.len() - assembly.trailer_size();
        past.metadata.replace_hash(&mut runtime.blob.bytes[trailer..], &metadata)?;

        let mut embedded = embedded(Part::Creation)?;
        embedded.push(Embedded { old: old_runtime.footprint(), new: &runtime, is_own: true });
        let creation =
            Assembly::new(&Code::new(&past.creation)?, Part::Creation)?.splice(&embedded, &version)?;

        let generated = Edit::default();
        let files = self.files(&past, &edits, &generated, output)?;
        let Past { creation: mut creation_json, runtime: mut runtime_json, .. } = past;
        for (part, code, json) in [
            (Part::Creation, &creation, &mut creation_json),
            (Part::Runtime, &runtime, runtime_json.bytecode.as_mut()?),
        ] {
            if self.draws_warning(part, code) {
                return None;
            }
            code.blob.store(json);
            json.source_map = Some(source_map::translate(json.source_map.as_ref()?, &files)?);
        }
        Some((creation_json, runtime_json))
    }

    /// The files that a contract's old source maps can refer to.
    fn files<'e>(
        &self,
        past: &Past<'_>,
        edits: &'e BTreeMap<usize, Edit>,
        generated: &'e Edit,
        output: &SolcOutput,
    ) -> Option<source_map::Files<'e>> {
        let table = past.snapshot.source_tables.get(past.build_id)?;
        let follow = |(&index, file): (&u32, &PathBuf)| {
            Some((index, (output.sources.get(file)?.id, edits.get(&self.position(file)?)?)))
        };
        let mut files: source_map::Files<'_> = table.iter().filter_map(follow).collect();
        // The helpers that solc writes itself count as one more file.
        let next = output.sources.values().map(|source| source.id).max()? + 1;
        files.insert(table.keys().last()? + 1, (next, generated));
        Some(files)
    }

    /// Whether solc would have a word to say about this code that the project wants to hear.
    fn draws_warning(&self, part: Part, code: &Code) -> bool {
        let ignored = &self.settings.config.compiler.ignored_error_codes;
        SIZE_WARNINGS.iter().any(|&(about, limit, warning)| {
            about == part && code.blob.bytes.len() > limit && !ignored.iter().any(|code| code.0 == warning)
        })
    }
}
