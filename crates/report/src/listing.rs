use std::collections::BTreeMap;

use skribe_runner::{Plan, PlannedTest};

use crate::results::path_and_name;

/// The names of the selected tests, by file and contract.
pub struct Listing<'a>(BTreeMap<&'a str, BTreeMap<&'a str, Vec<&'a str>>>);

impl<'a> Listing<'a> {
    pub fn of(plan: &'a Plan) -> Self {
        let mut files = BTreeMap::<_, BTreeMap<_, _>>::new();
        for suite in &plan.suites {
            let (path, contract) = path_and_name(&suite.id);
            files
                .entry(path)
                .or_default()
                .insert(contract, suite.tests.iter().map(PlannedTest::name).collect());
        }
        Self(files)
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        for (path, contracts) in &self.0 {
            text += &format!("{path}\n");
            for (contract, tests) in contracts {
                text += &format!("  {contract}\n    {}\n\n", tests.join("\n    "));
            }
        }
        text
    }

    pub fn json(&self) -> String {
        format!("{}\n", serde_json::json!(self.0))
    }
}
