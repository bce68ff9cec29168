//! Picks the files to compile for a filtered run.

use std::{collections::BTreeSet, path::PathBuf};

use alloy_json_abi::JsonAbi;
use serde::{Deserialize, Serialize};
use skribe_config::FilterConfig;

use crate::{ContractId, settings::Paths};

/// What the start of its name makes of a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TestPrefix {
    Test,
    Invariant,
    Table,
}

impl TestPrefix {
    /// Takes a name or a signature, and returns `None` if it is not that of a test.
    pub fn of(function: &str) -> Option<Self> {
        let prefixes = [
            ("test", Self::Test),
            ("invariant", Self::Invariant),
            ("statefulFuzz", Self::Invariant),
            ("table", Self::Table),
        ];
        prefixes.into_iter().find_map(|(text, prefix)| function.starts_with(text).then_some(prefix))
    }
}

/// Every contract of a project.
#[derive(Serialize, Deserialize)]
pub(crate) enum Listing {
    Parsed(Vec<Listed>),
    /// The parser cannot tell, and solc has not been asked.
    Unparsed,
    Compiled(Vec<Listed>),
}

/// What a filter needs to know of a contract.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Listed {
    /// Relative to the root.
    pub source: PathBuf,
    pub name: String,
    /// Their signatures.
    pub tests: Vec<String>,
    /// Whether it has code and takes no constructor arguments. Only [`Listing::Parsed`] tells.
    pub(crate) can_run: bool,
}

impl Listed {
    pub(crate) fn new(id: &ContractId, abi: &JsonAbi) -> Self {
        let tests = abi.functions().filter(|function| TestPrefix::of(&function.name).is_some());
        Self {
            source: id.source.clone(),
            name: id.display_name().to_owned(),
            tests: tests.map(|function| function.signature()).collect(),
            can_run: true,
        }
    }

    /// The same with only the tests that `filter` selects, if there are any.
    pub(crate) fn selected(&self, filter: &FilterConfig, paths: &Paths) -> Option<Self> {
        let mut selected = self.matches(filter, paths).then(|| self.clone())?;
        selected.tests.retain(|test| filter.matches_test(test));
        Some(selected)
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
