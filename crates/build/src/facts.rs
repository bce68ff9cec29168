//! What the fuzzer learns from the sources.

use std::{collections::BTreeSet, path::PathBuf, sync::OnceLock};

use alloy_primitives::{Address, Bytes, I256, U256};
use serde::{Deserialize, Serialize};

use crate::{ContractId, graph::SourceGraph};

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
    fn include(&mut self, other: &Self) {
        self.numbers.extend(&other.numbers);
        self.negated_numbers.extend(&other.negated_numbers);
        self.addresses.extend(&other.addresses);
        self.strings.extend(other.strings.iter().cloned());
        self.hex_strings.extend(other.hex_strings.iter().cloned());
    }
}

/// Facts about a project that its artifacts do not hold.
#[derive(Debug)]
pub struct SourceFacts {
    graph: SourceGraph,
    literal_folders: [PathBuf; 2],
    literals: OnceLock<Literals>,
}

impl SourceFacts {
    pub(crate) fn new(graph: SourceGraph, literal_folders: [PathBuf; 2]) -> Self {
        Self { graph, literal_folders, literals: OnceLock::new() }
    }

    /// The literals in all of `src` and `test`. A filter does not change them, so a seed gives a
    /// test the same inputs whether it runs alone or with others.
    pub fn literals(&self) -> &Literals {
        self.literals.get_or_init(|| {
            let mut literals = Literals::default();
            for file in self.graph.files() {
                if self.literal_folders.iter().any(|folder| file.path.starts_with(folder))
                    && let Some(declarations) = &file.outline.declarations
                {
                    literals.include(&declarations.literals);
                }
            }
            literals
        })
    }

    /// The number of variants of the enum that an `internalType` in the ABI of `contract` names,
    /// such as `enum Book.Side` or `enum Side[2][]`. It is `None` unless the number is certain.
    pub fn enum_variants(&self, contract: &ContractId, internal_type: &str) -> Option<usize> {
        let name = internal_type.strip_prefix("enum ")?.split('[').next()?;
        let mut counts = BTreeSet::new();
        for file in self.graph.closure([self.graph.find(&contract.source)?]) {
            let enums = &self.graph[file].outline.declarations.as_ref()?.enums;
            counts.extend(enums.iter().filter(|(other, _)| other == name).map(|(_, count)| *count));
        }
        counts.pop_first().filter(|_| counts.is_empty())
    }
}
