//! The projects and scenarios of `catalog.toml`.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use serde::Deserialize;

use super::tool::Tool;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Catalog {
    pub projects: BTreeMap<String, NpmProject>,
    pub scenarios: Vec<Scenario>,
}

impl Catalog {
    pub(super) fn load() -> Result<Self> {
        Ok(toml::from_str(include_str!("catalog.toml"))?)
    }

    /// The scenarios with these names, or all of them if there are no names.
    pub(super) fn select(&self, names: &[String]) -> Result<Vec<&Scenario>> {
        let known: Vec<_> = self.scenarios.iter().map(|scenario| scenario.name.as_str()).collect();
        for name in names {
            ensure!(
                known.contains(&name.as_str()),
                "no scenario is named `{name}`: try {}",
                known.join(", ")
            );
        }
        Ok(self.scenarios.iter().filter(|it| names.is_empty() || names.contains(&it.name)).collect())
    }
}

/// A Foundry project inside an npm package.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct NpmProject {
    pub package: String,
    #[serde(default)]
    pub folder: String,
    pub solc: String,
    /// Forced into the project's default profile.
    pub settings: toml::Table,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Scenario {
    pub name: String,
    pub about: String,
    pub compare: Comparison,
    pub interface: Interface,
    /// The flags that make sense in any project.
    pub flags: Vec<String>,
    /// Each count gives a row; 0 is one thread per core. Without any, there is one row.
    pub threads: Vec<usize>,
    /// Whether it makes sense only with flags that pick one test.
    pub single_test: bool,
    /// The projects that it runs on, by name.
    pub on: BTreeMap<String, Tuning>,
}

/// What fits a scenario to one project.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Tuning {
    /// Tells the reader of the table what the flags and variables change.
    pub note: Option<String>,
    pub flags: Vec<String>,
    pub env: BTreeMap<String, String>,
}

/// The ways of running tests that need more than a flag.
#[derive(Clone, Copy, Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub(super) enum Interface {
    #[default]
    Text,
    Json,
    Snapshot,
    Fork,
}

/// What differs between the two sides of a scenario.
#[derive(Clone, Copy, Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub(super) enum Comparison {
    #[default]
    Tools,
    Threads,
    Runs,
}

pub(super) struct Side {
    pub label: &'static str,
    pub tool: Tool,
    pub flags: &'static [&'static str],
}

impl Comparison {
    pub(super) const ALL: [Self; 3] = [Self::Tools, Self::Threads, Self::Runs];

    pub(super) fn sides(self) -> [Side; 2] {
        let skribe = |label, flags| Side { label, tool: Tool::Skribe, flags };
        match self {
            Self::Tools => [Side { label: "Forge", tool: Tool::Forge, flags: &[] }, skribe("skribe", &[])],
            Self::Threads => {
                [skribe("1 thread", &["--threads", "1"]), skribe("2 threads", &["--threads", "2"])]
            }
            Self::Runs => [
                skribe("256 runs", &["--fuzz-runs", "256"]),
                skribe("100,000 runs", &["--fuzz-runs", "100000"]),
            ],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_scenario_has_a_name_of_its_own_and_known_projects() {
        let catalog = Catalog::load().unwrap();
        for scenario in &catalog.scenarios {
            let name = &scenario.name;
            assert_eq!(catalog.select(std::slice::from_ref(name)).unwrap().len(), 1, "{name}");
            assert!(!scenario.about.is_empty() && !scenario.on.is_empty(), "{name}");
            assert!(scenario.on.keys().all(|project| catalog.projects.contains_key(project)), "{name}");
        }
    }

    #[test]
    fn an_unknown_name_is_refused_with_the_known_ones() {
        let error = Catalog::load().unwrap().select(&["fuzz".into()]).err().unwrap().to_string();
        assert!(error.starts_with("no scenario is named `fuzz`: try suite, unit,"), "{error}");
    }
}
