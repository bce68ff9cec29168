//! Names for the addresses that move when a suite's set-up changes.

use crate::test::Test;
use alloy_primitives::Address;
use skribe_build::Likeness;
use std::collections::BTreeMap;

/// The contracts that the set-up created: `Token`, then `Token#2` and so on in the order of their creation.
#[derive(Default)]
pub(crate) struct Names {
    by_address: BTreeMap<Address, String>,
    by_name: BTreeMap<String, Address>,
}

impl Names {
    pub(crate) fn of(test: &Test<'_>) -> Self {
        let (mut names, mut counts) = (Self::default(), BTreeMap::new());
        for (address, code) in &test.suite.deployment.created {
            let Some(contract) = test.start.suite.build.find_by_similar_code(code, Likeness::Close) else {
                continue;
            };
            let name = &contract.id().name;
            let count = *counts.entry(name).and_modify(|count| *count += 1).or_insert(1);
            names.insert(*address, if count == 1 { name.clone() } else { format!("{name}#{count}") });
        }
        names
    }

    pub(super) fn insert(&mut self, address: Address, name: String) {
        self.by_name.insert(name.clone(), address);
        self.by_address.insert(address, name);
    }

    pub(crate) fn name(&self, address: Address) -> Option<&String> {
        self.by_address.get(&address)
    }

    /// Its name, or else its digits.
    pub(crate) fn spell(&self, address: Address) -> String {
        self.name(address).cloned().unwrap_or_else(|| address.to_string())
    }

    /// Reads what [`Self::spell`] wrote.
    pub(crate) fn address(&self, text: &str) -> Option<Address> {
        self.by_name.get(text).copied().or_else(|| text.parse().ok())
    }
}
