use std::path::Path;

use serde::Deserialize;

use crate::{Glob, Pattern};

/// Which tests run.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct FilterConfig {
    pub match_test: Option<Pattern>,
    pub no_match_test: Option<Pattern>,
    pub match_contract: Option<Pattern>,
    pub no_match_contract: Option<Pattern>,
    pub match_path: Option<Glob>,
    pub no_match_path: Option<Glob>,
}

impl FilterConfig {
    /// Whether no pattern is set, so that every test runs.
    pub fn is_empty(&self) -> bool {
        self.patterns().next().is_none()
    }

    /// Whether it names tests to run, and not only tests to leave out.
    pub fn is_focused(&self) -> bool {
        self.match_test.is_some() || self.match_contract.is_some() || self.match_path.is_some()
    }

    /// The patterns that are set, each with the name of its flag.
    pub fn patterns(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let all = [
            ("match-test", self.match_test.as_ref().map(Pattern::as_str)),
            ("no-match-test", self.no_match_test.as_ref().map(Pattern::as_str)),
            ("match-contract", self.match_contract.as_ref().map(Pattern::as_str)),
            ("no-match-contract", self.no_match_contract.as_ref().map(Pattern::as_str)),
            ("match-path", self.match_path.as_ref().map(Glob::as_str)),
            ("no-match-path", self.no_match_path.as_ref().map(Glob::as_str)),
        ];
        all.into_iter().filter_map(|(flag, pattern)| Some((flag, pattern?)))
    }

    /// Whether the test with this signature, such as `test_add(uint256)`, is selected.
    pub fn matches_test(&self, signature: &str) -> bool {
        selects(&self.match_test, &self.no_match_test, |pattern| pattern.is_match(signature))
    }

    /// Whether the contract with this name is selected.
    pub fn matches_contract(&self, name: &str) -> bool {
        selects(&self.match_contract, &self.no_match_contract, |pattern| pattern.is_match(name))
    }

    /// Whether the file at `path`, relative to the root, is selected.
    pub fn matches_path(&self, path: &Path) -> bool {
        selects(&self.match_path, &self.no_match_path, |glob| glob.is_match(path))
    }
}

fn selects<P>(wanted: &Option<P>, unwanted: &Option<P>, matches: impl Fn(&P) -> bool) -> bool {
    wanted.as_ref().is_none_or(&matches) && !unwanted.as_ref().is_some_and(&matches)
}
