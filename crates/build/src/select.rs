//! Picks the files to compile for a filtered run.

use std::{collections::BTreeSet, path::PathBuf};

use alloy_json_abi::JsonAbi;
use serde::{Deserialize, Serialize};
use skribe_config::FilterConfig;

use crate::{ContractId, settings::Paths};

const TEST_PREFIXES: [&str; 4] = ["test", "invariant", "statefulFuzz", "table"];

/// What a filter needs to know of a contract.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Listed {
    source: PathBuf,
    name: String,
    tests: Vec<String>,
}

impl Listed {
    pub(crate) fn new(id: &ContractId, abi: &JsonAbi) -> Self {
        let is_test = |name: &str| TEST_PREFIXES.iter().any(|prefix| name.starts_with(prefix));
        let tests = abi.functions().filter(|function| is_test(&function.name));
        Self {
            source: id.source.clone(),
            name: id.display_name().to_owned(),
            tests: tests.map(|function| function.signature()).collect(),
        }
    }

    fn matches(&self, filter: &FilterConfig, paths: &Paths) -> bool {
        self.tests.iter().any(|test| filter.matches_test(test))
            && filter.matches_contract(&self.name)
            && filter.matches_path(&self.source)
            && !paths.has_library_ancestor(&self.source)
    }
}

/// The files with a contract that is in `src` or has a matching test, be it in a script.
pub(crate) fn select(listing: &[Listed], filter: &FilterConfig, paths: &Paths) -> BTreeSet<PathBuf> {
    let located = listing.iter().map(|contract| (paths.root.join(&contract.source), contract));
    located
        .filter(|(file, contract)| file.starts_with(&paths.sources) || contract.matches(filter, paths))
        .map(|(file, _)| file)
        .collect()
}
