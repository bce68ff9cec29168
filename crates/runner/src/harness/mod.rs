//! Contracts that are written for Echidna or Medusa: which they are, their tests, and where they are deployed.

mod placement;
mod tests_of;

pub use placement::Placement;
pub(crate) use placement::placements;
pub(crate) use tests_of::{called_functions, idle_call};

use crate::{Plan, PlannedSuite, discovery::is_selected};
use itertools::Itertools;
use skribe_build::{Build, Contract};
use skribe_config::{Config, HarnessConfig};
use std::{ptr, sync::Arc};

/// Why a harness cannot be fuzzed.
#[derive(Debug, thiserror::Error)]
pub enum HarnessError {
    #[error("no contract is named `{0}`")]
    Unknown(String),
    #[error("`{name}` could be any of {candidates}")]
    Ambiguous { name: String, candidates: String },
    #[error("{0} cannot be deployed: it is abstract or an interface")]
    NoCode(String),
    #[error(
        "the constructor of {contract} needs a value for `{parameter}`, which only a medusa.json can give"
    )]
    MissingArgument { contract: String, parameter: String },
    #[error("`{parameter}` in the constructor arguments of {contract} is no `{ty}`")]
    InvalidArgument { contract: String, parameter: String, ty: String },
    #[error("{contract}.{signature} must take no arguments and return `{returns}`")]
    Misshapen { contract: String, signature: String, returns: &'static str },
    #[error("none of the functions to call exists: [{0}]; each is written as `Contract.name(types)`")]
    NoFunctions(String),
    #[error("{0} has no tests for this mode; a harness that uses `assert` needs `--test-mode assertion`")]
    NoTests(String),
}

impl Plan {
    /// Plans the harnesses with these `names`. Without names, it takes every selected contract that has tests.
    pub fn of_harnesses(
        mut config: Config,
        build: Arc<Build>,
        harness: HarnessConfig,
        names: &[String],
    ) -> Result<Self, HarnessError> {
        let named: Vec<_> = names.iter().map(|name| contract_named(&config, &build, name)).try_collect()?;
        let selected = build.contracts().iter().filter(|it| names.is_empty() && is_selected(&config, it));
        let mut suites = Vec::new();
        // The filters choose among several, but do not overrule the one name.
        let named =
            named.into_iter().filter(|it| names.len() == 1 || config.filter.matches_contract(&it.id().name));
        for contract in named.chain(selected) {
            let tests = tests_of::tests(&harness, contract)?;
            if !tests.is_empty() {
                placements(&harness, &config, &build, contract)?;
                let position = build.contracts().iter().take_while(|it| !ptr::eq(*it, contract)).count();
                suites.push(PlannedSuite { id: contract.id().to_string(), contract: position, tests });
            }
        }
        if suites.is_empty() && !names.is_empty() {
            return Err(HarnessError::NoTests(names.join(", ")));
        }
        tests_of::check_filter(&harness, &build, &suites)?;
        for suite in &mut suites {
            suite.tests.retain(|test| config.filter.matches_test(&test.signature));
        }
        suites.retain(|suite| !suite.tests.is_empty());
        suites.sort_by(|a, b| a.id.cmp(&b.id));
        config.harness = Some(Arc::new(harness));
        Ok(Self { suites, ..Self::new(Arc::new(config), build) })
    }
}

/// Finds `Name` or `path:Name`. Among namesakes, one that the filters select wins.
fn contract_named<'a>(config: &Config, build: &'a Build, name: &str) -> Result<&'a Contract, HarnessError> {
    let (path, bare) = name.rsplit_once(':').unwrap_or(("", name));
    let namesakes = build.contracts().iter().filter(|contract| {
        let id = contract.id();
        (id.name == bare || id.display_name() == bare) && id.source.ends_with(path.trim_start_matches("./"))
    });
    match namesakes.max_set_by_key(|it| (it.has_code(), is_selected(config, it)))[..] {
        [] => Err(HarnessError::Unknown(name.to_owned())),
        [first, ..] if !first.has_code() => Err(HarnessError::NoCode(name.to_owned())),
        [only] => Ok(only),
        ref several => Err(HarnessError::Ambiguous {
            name: name.to_owned(),
            candidates: several.iter().map(|contract| contract.id()).join(", "),
        }),
    }
}
