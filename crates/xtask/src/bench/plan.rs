//! Turns the options into the rows of the tables.

use std::fmt;

use anyhow::{Result, ensure};

use super::{
    Options,
    catalog::{Catalog, Scenario, Tuning},
};

/// One scenario on one project, at one thread count.
pub(super) struct Case<'a> {
    pub scenario: &'a Scenario,
    /// A name from the catalog, or a path.
    pub project: &'a str,
    pub tuning: Tuning,
    pub threads: Option<usize>,
}

impl fmt::Display for Case<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.scenario.about)?;
        match self.threads {
            None | Some(0) => Ok(()),
            Some(1) => write!(out, ", 1 thread"),
            Some(count) => write!(out, ", {count} threads"),
        }
    }
}

pub(super) fn cases<'a>(catalog: &'a Catalog, options: &'a Options) -> Result<Vec<Case<'a>>> {
    let mut cases = Vec::new();
    for scenario in catalog.select(&options.scenarios)? {
        let mut threads: Vec<_> = scenario.threads.iter().copied().map(Some).collect();
        if threads.is_empty() {
            threads.push(None);
        }
        for (project, mut tuning) in projects(catalog, scenario, options) {
            tuning.flags.extend_from_slice(&options.flags);
            cases.extend(threads.iter().map(|&threads| Case {
                scenario,
                project,
                tuning: tuning.clone(),
                threads,
            }));
        }
    }
    ensure!(!cases.is_empty(), "none of these scenarios runs on this project");
    Ok(cases)
}

fn projects<'a>(catalog: &Catalog, scenario: &'a Scenario, options: &'a Options) -> Vec<(&'a str, Tuning)> {
    let listed = scenario.on.iter().map(|(name, tuning)| (name.as_str(), tuning.clone()));
    match &options.project {
        None => listed.collect(),
        Some(name) if catalog.projects.contains_key(name) => listed.filter(|(it, _)| it == name).collect(),
        // Only the user can say which test of their project to run.
        Some(_) if scenario.single_test && options.scenarios.is_empty() => Vec::new(),
        Some(path) => vec![(path, Tuning::default())],
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;
    use crate::Task;

    fn planned(arguments: &str) -> Vec<String> {
        let Task::Bench(options) = Task::parse_from(format!("xtask bench {arguments}").split_whitespace());
        let catalog = Catalog::load().unwrap();
        let cases = cases(&catalog, &options).unwrap();
        cases.iter().map(|case| format!("{case} | {} {:?}", case.project, case.tuning.flags)).collect()
    }

    #[test]
    fn names_select_scenarios_and_projects() {
        assert_eq!(planned("unit"), ["Unit tests | v4-core []", "Unit tests, 1 thread | v4-core []"]);
        assert_eq!(planned("suite unit --project solmate"), ["Whole suite | solmate []"]);
    }

    #[test]
    fn a_project_by_path_runs_single_tests_only_on_request() {
        assert!(planned("--project ./mine").iter().all(|case| !case.starts_with("One ")));
        assert_eq!(planned("one-test --project ./mine -- --mt a"), [r#"One test | ./mine ["--mt", "a"]"#]);
    }
}
