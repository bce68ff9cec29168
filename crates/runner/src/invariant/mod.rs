//! Invariant tests. All those of a suite that have the same settings share one campaign.

mod campaign;
mod case;
mod chain;
mod check;
mod corpus;
mod explorer;
mod fault;
mod figures;
mod guide;
mod harvest;
mod intercept;
mod ledger;
mod mishap;
mod novelty;
mod property;
mod reads;
mod run;
mod saved;
mod selection;
mod shrink;
mod step;
mod study;
mod tactics;
mod targets;

pub use figures::{CallCounts, InvariantFigures};
pub use mishap::{Watch, assertion_events};
pub use property::Property;

use crate::{PlannedTest, Status, TestResult, suite::Suite, test::Test};
use case::Case;
use rayon::prelude::*;
use std::{ops::ControlFlow, time::Instant};
use targets::Targets;

type Rows<'a> = Vec<(&'a PlannedTest, TestResult)>;

/// Leaves out the tests that were cut short because another one failed.
pub(crate) fn run<'a>(suite: &'a Suite<'a>, planned: &[&'a PlannedTest]) -> Rows<'a> {
    let (mut rows, mut groups) = (Rows::new(), Vec::<Vec<Test<'a>>>::new());
    for &planned in planned {
        match Test::prepare(suite, planned) {
            Err(result) => rows.push((planned, *result)),
            Ok(test) if let Some(result) = case::skipped(&test) => rows.push((planned, result)),
            Ok(test) => match groups.iter_mut().find(|group| have_same_settings(&group[0], &test)) {
                Some(group) => group.push(test),
                None => groups.push(vec![test]),
            },
        }
    }
    rows.par_extend(groups.par_iter().with_max_len(1).flat_map_iter(|group| run_together(group)));
    rows
}

/// Compares all that inline settings can change of an invariant test.
fn have_same_settings(a: &Test<'_>, b: &Test<'_>) -> bool {
    let (x, y) = (a.config(), b.config());
    (&x.invariant, &x.evm, &x.cheatcodes) == (&y.invariant, &y.evm, &y.cheatcodes)
        && (a.seed(), a.start.env.spec) == (b.seed(), b.start.env.spec)
}

fn run_together<'a>(tests: &[Test<'a>]) -> Rows<'a> {
    let start = Instant::now();
    let targets = match Targets::new(&tests[0]) {
        Ok(targets) => targets,
        Err(error) => {
            return tests.iter().map(|test| (test.planned, case::cannot_start(test, &error))).collect();
        }
    };
    let (mut rows, mut open) = (Rows::new(), Vec::new());
    for test in tests {
        match Case::open(test, &targets) {
            ControlFlow::Break(result) => {
                rows.push((test.planned, TestResult { duration: start.elapsed(), ..*result }))
            }
            ControlFlow::Continue(case) => open.push((test.planned, case)),
        }
    }
    if open.is_empty() {
        return rows;
    }
    let properties: Vec<_> = open.iter().map(|(_, case)| case.property).collect();
    let opening = start.elapsed();
    let ledger = campaign::run(&tests[0], &targets, &properties);
    let share = (opening + ledger.busy) / open.len() as u32;
    let was_stopped = tests[0].suite.run.is_stopped();
    let concluded =
        open.into_par_iter().zip(ledger.accounts).with_max_len(1).map(|((planned, case), account)| {
            let start = Instant::now();
            let result = case.conclude(account, &ledger.last_run);
            (planned, TestResult { duration: share + start.elapsed(), ..result })
        });
    rows.par_extend(concluded.filter(|(_, result)| !was_stopped || result.status == Status::Failure));
    rows
}
