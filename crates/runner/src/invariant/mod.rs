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
mod parts;
mod property;
mod pursuit;
mod reads;
mod relate;
mod run;
mod saved;
mod selection;
mod shrink;
mod step;
mod stored;
mod study;
mod tactics;
mod targets;

pub use figures::{CallCounts, InvariantFigures};
pub use mishap::{Watch, assertion_events};
pub use property::Property;
pub(crate) use pursuit::Pursuit;

use crate::{PlannedTest, Status, TestResult, suite::Suite, test::Test};
use rayon::prelude::*;
use targets::Targets;

type Rows<'a> = Vec<(&'a PlannedTest, TestResult)>;

/// Leaves out the tests that were cut short because another one failed.
pub(crate) fn run<'a>(suite: &'a Suite<'a>, planned: &[&'a PlannedTest]) -> Rows<'a> {
    let (mut rows, groups) = group(suite, planned);
    rows.par_extend(groups.par_iter().with_max_len(1).flat_map_iter(|group| run_together(group)));
    rows
}

/// Returns the results of the tests that cannot run or skip themselves, and the others by their settings.
pub(crate) fn group<'a>(suite: &'a Suite<'a>, planned: &[&'a PlannedTest]) -> (Rows<'a>, Vec<Vec<Test<'a>>>) {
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
    (rows, groups)
}

/// Compares all that inline settings can change of an invariant test.
fn have_same_settings(a: &Test<'_>, b: &Test<'_>) -> bool {
    let (x, y) = (a.config(), b.config());
    (&x.invariant, &x.evm, &x.cheatcodes) == (&y.invariant, &y.evm, &y.cheatcodes)
        && (a.seed(), a.start.env.spec) == (b.seed(), b.start.env.spec)
}

/// What a group's sequences may call, or else its results.
pub(crate) fn targets<'a, 'p>(tests: &'a [Test<'p>]) -> Result<Targets<'a>, Rows<'p>> {
    let fail_all =
        |error| tests.iter().map(|test| (test.planned, case::cannot_start(test, &error))).collect();
    Targets::new(&tests[0]).map_err(fail_all)
}

fn run_together<'a>(tests: &[Test<'a>]) -> Rows<'a> {
    let targets = match targets(tests) {
        Ok(targets) => targets,
        Err(rows) => return rows,
    };
    let (mut results, pursuit) = Pursuit::open(tests, &targets);
    if let Some(mut pursuit) = pursuit {
        pursuit.run_configured();
        let was_stopped = tests[0].suite.run.is_stopped();
        results.extend(
            pursuit.conclude().into_iter().filter(|(_, it)| !was_stopped || it.status == Status::Failure),
        );
    }
    results
}
