//! Compiles what a run of tests needs, and decides which suites it executes and in what order.

use std::{
    collections::HashSet,
    path::PathBuf,
    sync::{Arc, OnceLock},
};

use skribe_build::{Build, Completion, Listed, Needs, OnPart, Scope, Share};
use skribe_config::Config;
use skribe_report::BuildProgress;
use skribe_runner::{Plan, Runner, Shard};

use super::build::with_progress;
use crate::{console::Console, error::Error};

/// How a run narrows and orders the suites that its filter selects.
#[derive(Default)]
pub(super) struct Planning {
    pub(super) shard: Option<Shard>,
    /// Under `--watch`, the files that have changed since the last run.
    pub(super) changed: Option<Vec<PathBuf>>,
}

pub(super) struct Planned {
    pub(super) plan: Plan,
    /// Whether tests were selected, but all fell to other shards.
    pub(super) is_idle: bool,
}

/// How much of the build a run waits for.
#[derive(Clone, Copy)]
pub(super) enum Pace<'a> {
    AfterEverything,
    AfterItsImports,
    /// Each suite starts on this runner once it has its code.
    SuiteBySuite(&'a Runner),
}

impl Planning {
    pub(super) fn plan(
        &self,
        config: &Arc<Config>,
        pace: Pace<'_>,
        console: &Console,
    ) -> Result<Planned, Error> {
        // The suites of other shards.
        let others = OnceLock::<HashSet<String>>::new();
        let share = self.shard.map(|shard| {
            let others = &others;
            move |mut suites: Vec<Listed>| {
                let id = |suite: &Listed| format!("{}:{}", suite.source.display(), suite.name);
                let tests = suites.iter().map(|suite| (id(suite), suite.tests.iter()));
                let others = others.get_or_init(|| shard.others(config, tests));
                suites.retain(|suite| !others.contains(&id(suite)));
                suites
            }
        });
        let start = |part: Arc<Build>| {
            if let Pace::SuiteBySuite(runner) = pace
                && (self.shard.is_none() || others.get().is_some())
            {
                let mut plan = Plan::new(config.clone(), part);
                plan.suites.retain(|suite| others.get().is_none_or(|others| !others.contains(&suite.id)));
                runner.start(plan);
            }
        };
        let needs = Needs {
            share: share.as_ref().map(|share| share as Share<'_>),
            completion: (!matches!(pace, Pace::AfterEverything)).then(|| completion(config.clone(), console)),
            on_part: matches!(pace, Pace::SuiteBySuite(_)).then_some(&start as OnPart<'_>),
        };
        let (build, _) =
            with_progress(console, |progress| skribe_build::compile_for_run(config, needs, progress))?;

        let mut planned = Planned { plan: Plan::new(config.clone(), build), is_idle: false };
        if let Some(shard) = self.shard {
            let suites = &mut planned.plan.suites;
            let tests = suites.iter().map(|it| (it.id.clone(), it.tests.iter().map(|test| &test.signature)));
            let others = others.get_or_init(|| shard.others(config, tests));
            suites.retain(|suite| !others.contains(&suite.id));
            planned.is_idle = suites.is_empty() && !others.is_empty();
            if planned.is_idle {
                console.warn(format_args!("shard {shard} has none of the {} suites", others.len()));
            }
        }
        if let Some(changed) = &self.changed {
            prioritise(&mut planned.plan, changed)?;
        }
        Ok(planned)
    }
}

/// The warnings of the files that it compiles were shown when those were checked.
fn completion(config: Arc<Config>, console: &Console) -> Completion {
    let is_quiet = console.is_quiet();
    Box::new(move || {
        let progress = BuildProgress::new(is_quiet);
        skribe_build::compile(&config, Scope::Tests(&config.filter), &|step| progress.observe(step))
    })
}

/// Moves the suites that failed last time to the front, and next those that import a changed file.
fn prioritise(plan: &mut Plan, changed: &[PathBuf]) -> Result<(), Error> {
    let failures = skribe_report::recorded_failures(&plan.config().reports.test_failures_file)?;
    let mut suites = std::mem::take(&mut plan.suites);
    suites.sort_by_cached_key(|suite| {
        let mut tests = suite.tests.iter();
        let has_failed = failures.as_ref().is_some_and(|names| tests.any(|test| names.is_match(test.name())));
        let is_reached = plan.build().source_facts().imports_any(&plan.contract(suite).id().source, changed);
        (!has_failed, !is_reached)
    });
    plan.suites = suites;
    Ok(())
}
