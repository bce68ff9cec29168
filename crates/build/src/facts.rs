//! What the fuzzer and the cheatcodes learn from the sources.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, OnceLock, PoisonError},
    thread,
};

use alloy_primitives::{Address, Bytes, I256, U256};
use serde::{Deserialize, Serialize};

use crate::{
    ContractId,
    graph::SourceGraph,
    semantics::{self, EnumSizes},
    settings::{Paths, is_in_src_or_test},
};

/// The distinct literals of some Solidity sources.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Literals {
    pub numbers: BTreeSet<U256>,
    /// The values of expressions such as `-5`. Their magnitudes are also in `numbers`.
    pub negated_numbers: BTreeSet<I256>,
    pub addresses: BTreeSet<Address>,
    pub strings: BTreeSet<String>,
    pub hex_strings: BTreeSet<Bytes>,
}

impl Literals {
    fn union(parts: &[&Self]) -> Self {
        Self {
            numbers: parts.iter().flat_map(|part| &part.numbers).copied().collect(),
            negated_numbers: parts.iter().flat_map(|part| &part.negated_numbers).copied().collect(),
            addresses: parts.iter().flat_map(|part| &part.addresses).copied().collect(),
            strings: parts.iter().flat_map(|part| &part.strings).cloned().collect(),
            hex_strings: parts.iter().flat_map(|part| &part.hex_strings).cloned().collect(),
        }
    }
}

/// Facts about a project that its artifacts do not hold.
#[derive(Debug)]
pub struct SourceFacts {
    graph: Arc<SourceGraph>,
    paths: Paths,
    resolved_enums: Mutex<HashMap<ContractId, Option<EnumSizes>>>,
    structs: OnceLock<BTreeMap<String, Vec<String>>>,
}

impl SourceFacts {
    pub(crate) fn new(graph: Arc<SourceGraph>, paths: Paths) -> Self {
        Self { graph, paths, resolved_enums: Mutex::default(), structs: OnceLock::new() }
    }

    /// The literals in the file of `contract`, and in the files of `src` and `test` that it imports,
    /// directly or not. A filter does not change them, so a seed gives a test the same inputs whether
    /// it runs alone or with others.
    pub fn literals(&self, contract: &ContractId) -> Literals {
        let own = self.graph.find(&contract.source);
        let parts: Vec<_> = (self.graph.closure(own).into_iter())
            .filter(|&file| Some(file) == own || is_in_src_or_test(&self.graph[file].path, &self.paths))
            .filter_map(|file| Some(&self.graph[file].outline.declarations.as_ref()?.literals))
            .collect();
        Literals::union(&parts)
    }

    /// Whether `source` is one of the absolute `files`, or imports one, directly or not.
    pub fn imports_any(&self, source: &Path, files: &[PathBuf]) -> bool {
        self.graph.closure(self.graph.find(source)).iter().any(|&file| files.contains(&self.graph[file].path))
    }

    /// The field names of every struct, by `Contract.Name`, or by `Name` outside a contract.
    pub fn structs(&self) -> &BTreeMap<String, Vec<String>> {
        self.structs.get_or_init(|| {
            let files = self.graph.files().iter().filter_map(|file| file.outline.declarations.as_ref());
            files.flat_map(|declarations| declarations.structs.iter().cloned()).collect()
        })
    }

    /// The number of variants of the enum that a parameter of `contract` has as its `internalType`,
    /// such as `enum Book.Side` or `enum Side[2][]`. It is `None` unless the number is certain.
    pub fn enum_variants(&self, contract: &ContractId, internal_type: &str) -> Option<usize> {
        let name = internal_type.strip_prefix("enum ")?.split('[').next()?;
        let mut counts = BTreeSet::new();
        for file in self.graph.closure([self.graph.find(&contract.source)?]) {
            let enums = &self.graph[file].outline.declarations.as_ref()?.enums;
            counts.extend(enums.iter().filter(|(other, _)| other == name).map(|(_, count)| *count));
        }
        if counts.len() > 1 {
            counts = self.parameter_enums(contract, name)?;
        }
        counts.pop_first().filter(|_| counts.is_empty())
    }

    /// The sizes of the enums called `name` that the parameters of `contract` really use.
    fn parameter_enums(&self, contract: &ContractId, name: &str) -> Option<BTreeSet<usize>> {
        let mut resolved = self.resolved_enums.lock().unwrap_or_else(PoisonError::into_inner);
        let sizes = resolved.entry(contract.clone()).or_insert_with(|| {
            let file = self.paths.root.join(&contract.source);
            let resolve = || semantics::parameter_enums(&self.paths, &file, &contract.name);
            // On a thread of rayon's, waiting for the parser could start a task that needs the lock.
            thread::scope(|scope| scope.spawn(resolve).join().ok()?)
        });
        sizes.as_ref()?.get(name).cloned()
    }
}
