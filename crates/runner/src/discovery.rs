//! Which contracts are suites and which of their functions run. Only names count.

use crate::Property;
use skribe_build::{Build, Contract, TestPrefix};
use skribe_config::Config;
use skribe_evm::Probes;
use std::sync::Arc;

/// The tests that a project's filters select.
#[derive(Clone)]
pub struct Plan {
    pub(crate) config: Arc<Config>,
    pub(crate) build: Arc<Build>,
    /// Where hits are counted, if the build is instrumented.
    pub probes: Option<Arc<Probes>>,
    /// Ordered by id.
    pub suites: Vec<PlannedSuite>,
}

#[derive(Clone)]
pub struct PlannedSuite {
    /// `path:Name`.
    pub id: String,
    /// The position of the contract in [`Build::contracts_at_hand`].
    pub(crate) contract: usize,
    pub tests: Vec<PlannedTest>,
}

#[derive(Clone)]
pub struct PlannedTest {
    pub signature: String,
    pub kind: TestType,
    /// What it asks, if it is a harness's test. It then need not be a function.
    pub property: Option<Property>,
}

impl PlannedTest {
    pub fn name(&self) -> &str {
        name_in(&self.signature)
    }

    /// Its name, in a form that a file or a Solidity function can have.
    pub fn identifier(&self) -> String {
        self.name().trim().replace(|c: char| !c.is_ascii_alphanumeric(), "_")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TestType {
    Unit,
    Fuzz,
    Table,
    Invariant,
}

impl TestType {
    pub(crate) fn of(signature: &str) -> Option<Self> {
        Some(match TestPrefix::of(signature)? {
            TestPrefix::Test if signature.len() == name_in(signature).len() + "()".len() => Self::Unit,
            TestPrefix::Test => Self::Fuzz,
            TestPrefix::Invariant => Self::Invariant,
            TestPrefix::Table => Self::Table,
        })
    }
}

impl Plan {
    pub fn new(config: Arc<Config>, build: Arc<Build>) -> Self {
        let contracts = build.contracts_at_hand().iter().enumerate();
        let mut suites: Vec<_> = contracts
            .filter(|(_, contract)| is_selected(&config, contract))
            .map(|(index, contract)| PlannedSuite {
                id: contract.id().to_string(),
                contract: index,
                tests: selected_tests(&config, contract),
            })
            .filter(|suite| !suite.tests.is_empty())
            .collect();
        suites.sort_by(|a, b| a.id.cmp(&b.id));
        Self { config, build, probes: None, suites }
    }

    /// The same tests in another build of the same sources.
    pub fn moved_to(&self, config: Arc<Config>, build: Arc<Build>) -> Self {
        let moved = self.suites.iter().filter_map(|PlannedSuite { id, tests, .. }| {
            let contract =
                build.contracts_at_hand().iter().position(|contract| contract.id().to_string() == *id)?;
            Some(PlannedSuite { id: id.clone(), contract, tests: tests.clone() })
        });
        Self { suites: moved.collect(), config, build, probes: None }
    }

    pub fn config(&self) -> &Config {
        &self.config
    }

    pub fn build(&self) -> &Build {
        &self.build
    }

    pub fn contract(&self, suite: &PlannedSuite) -> &Contract {
        &self.build.contracts_at_hand()[suite.contract]
    }
}

pub(crate) fn is_selected(config: &Config, contract: &Contract) -> bool {
    let id = contract.id();
    let path = config.root.join(&id.source);
    contract.has_code()
        && contract.constructor_arity() == 0
        && config.filter.matches_path(&id.source)
        && config.filter.matches_contract(id.display_name())
        && !config.paths.libs.iter().any(|library| path.starts_with(library))
}

fn selected_tests(config: &Config, contract: &Contract) -> Vec<PlannedTest> {
    let select = |signature: &String| {
        let kind = TestType::of(signature).filter(|_| config.filter.matches_test(signature))?;
        Some(PlannedTest { signature: signature.clone(), kind, property: None })
    };
    contract.signatures().iter().filter_map(select).collect()
}

pub(crate) fn name_in(signature: &str) -> &str {
    signature.split_once('(').map_or(signature, |(name, _)| name)
}

/// A function that the runner calls by name, such as `setUp`.
pub(crate) struct Hook<'a> {
    name: &'static str,
    /// The signatures of the functions of that name, in any case.
    candidates: Vec<&'a str>,
}

impl<'a> Hook<'a> {
    pub(crate) fn find(contract: &'a Contract, name: &'static str) -> Self {
        let signatures = contract.signatures().iter().map(String::as_str);
        Self {
            name,
            candidates: signatures.filter(|found| name_in(found).eq_ignore_ascii_case(name)).collect(),
        }
    }

    pub(crate) fn exists(&self) -> bool {
        matches!(self.candidates[..], [only] if name_in(only) == self.name)
    }

    pub(crate) fn exists_in_any_case(&self) -> bool {
        !self.candidates.is_empty()
    }

    /// The row and reason that stand for the whole suite if it is unclear which function is meant.
    pub(crate) fn ambiguity(&self) -> Option<(String, String)> {
        (self.candidates.len() > 1)
            .then(|| (format!("{}()", self.name), format!("multiple {} functions", self.name)))
    }

    /// A warning for each candidate in the wrong case, which calls it a `role` function.
    pub(crate) fn misspellings(&self, role: &str) -> impl Iterator<Item = String> {
        let misspelt = self.candidates.iter().filter(|found| name_in(found) != self.name);
        misspelt.map(move |found| {
            format!("Found invalid {role} function \"{found}\" did you mean \"{}()\"?", self.name)
        })
    }
}
