//! Running the tests under probes, and telling their own failures from those that probes cause.

use std::{cmp::Reverse, collections::BTreeMap, sync::Arc};

use skribe_build::Scope;
use skribe_runner::{Event, Options, Plan, Status, SuiteResult};

use super::{Counting, Coverage, Instrumented};
use crate::{Disturbed, ProbeError, Project};

pub struct Tested {
    pub coverage: Coverage,
    /// A test that failed under probes has the result that it gets without them.
    pub suites: Vec<SuiteResult>,
    pub disturbed: Vec<Disturbed>,
}

/// The rows that stand for a suite whose tests never ran.
const SET_UP_ROWS: [&str; 2] = ["constructor()", "setUp()"];

type Suites = BTreeMap<String, SuiteResult>;

impl Instrumented<'_> {
    /// Runs the selected tests. `follow` gives an observer for each run of a plan.
    pub fn test<F: FnMut(&Event)>(
        &self,
        options: Options,
        follow: impl Fn(&Plan) -> F,
    ) -> Result<Tested, ProbeError> {
        let drafted = self.draft()?.map(|draft| self.test_on(&draft, options, &follow)).transpose()?;
        // A disturbed test may only have missed the optimizer.
        match drafted.filter(|tested| tested.disturbed.is_empty()) {
            Some(tested) => Ok(tested),
            None => self.test_on(&self.build()?, options, &follow),
        }
    }

    /// Runs a campaign under probes. `search` is given `plan` on an instrumented build, and `replay` the tests
    /// that failed there on the plain one.
    pub fn fuzz<E: From<ProbeError>>(
        &self,
        plan: &Plan,
        search: impl FnOnce(&Plan) -> Result<Vec<SuiteResult>, E>,
        replay: impl FnOnce(&Plan) -> Result<Vec<SuiteResult>, E>,
    ) -> Result<Tested, E> {
        let mut counting = self.build()?;
        // A campaign cannot be run over again for other builds.
        counting.passes.sort_by_key(|pass| Reverse(pass.parts.len()));
        counting.passes.truncate(1);
        let mut probed =
            plan.moved_to(Arc::new(self.project.roomy_config()), counting.passes[0].build.clone());
        probed.probes = Some(counting.probes.clone());
        let mut suites: Suites =
            search(&probed)?.into_iter().map(|suite| (suite.id.clone(), suite)).collect();

        let mut plan = plan.clone();
        keep_failed(&mut plan, &suites);
        for suite in &mut plan.suites {
            // A failure without an input, such as that of too many rejects, cannot be replayed.
            let results = &suites[&suite.id].tests;
            suite
                .tests
                .retain(|test| results.get(&test.signature).is_none_or(|it| it.counterexample.is_some()));
        }
        plan.suites.retain(|suite| !suite.tests.is_empty());
        let disturbed =
            correct_all(&mut suites, if plan.suites.is_empty() { Vec::new() } else { replay(&plan)? });
        Ok(Tested { coverage: self.coverage(&counting), suites: suites.into_values().collect(), disturbed })
    }

    fn test_on<F: FnMut(&Event)>(
        &self,
        counting: &Counting,
        options: Options,
        follow: impl Fn(&Plan) -> F,
    ) -> Result<Tested, ProbeError> {
        let run = |plan: &Plan, options| {
            let (mut suites, mut observe) = (Suites::new(), follow(plan));
            let outcome = plan.run(options, |event| {
                observe(&event);
                if let Event::SuiteFinished(suite) = event {
                    suites.insert(suite.id.clone(), suite);
                }
            });
            outcome.map(|()| suites)
        };
        let (config, mut suites) = (Arc::new(self.project.roomy_config()), Suites::new());
        for pass in &counting.passes {
            let mut plan = Plan::new(config.clone(), pass.build.clone());
            plan.probes = Some(counting.probes.clone());
            let mut results = run(&plan, Options { traces: Default::default(), ..options })?;
            results.retain(|id, _| !suites.get(id).is_some_and(has_failures));
            suites.extend(results);
        }

        let mut disturbed = Vec::new();
        if suites.values().any(has_failures) {
            let paths =
                self.project.paths_of(suites.values().filter(|it| has_failures(it)).map(|it| it.id.as_str()));
            let run_plainly = |scope| -> Result<_, ProbeError> {
                let build = Project { scope, ..self.project }.build_plain()?;
                let mut plan = Plan::new(Arc::new(self.project.config.clone()), build);
                keep_failed(&mut plan, &suites);
                Ok(run(&plan, options)?)
            };
            let mut plain = run_plainly(Scope::Paths(&paths))?;
            if plain.values().any(|suite| fails_anew(suite, &suites[&suite.id])) {
                plain = run_plainly(self.project.scope)?;
            }
            disturbed = correct_all(&mut suites, plain.into_values());
        }
        Ok(Tested { coverage: self.coverage(counting), suites: suites.into_values().collect(), disturbed })
    }
}

fn has_failures(suite: &SuiteResult) -> bool {
    suite.tests.values().any(|test| test.status == Status::Failure)
}

/// Whether a test fails as it did not `before`.
fn fails_anew(suite: &SuiteResult, before: &SuiteResult) -> bool {
    let mut failed = suite.tests.iter().filter(|(_, result)| result.status == Status::Failure);
    failed.any(|(test, result)| before.tests.get(test).is_none_or(|it| it.reason != result.reason))
}

/// A test without a result is one whose suite could not be set up.
fn keep_failed(plan: &mut Plan, results: &Suites) {
    plan.suites.retain_mut(|suite| {
        let Some(result) = results.get(&suite.id).filter(|result| has_failures(result)) else { return false };
        suite
            .tests
            .retain(|test| result.tests.get(&test.signature).is_none_or(|it| it.status == Status::Failure));
        true
    });
}

/// Puts the `plain` results in the place of those under probes, and returns the failures that are none there.
fn correct_all(probed: &mut Suites, plain: impl IntoIterator<Item = SuiteResult>) -> Vec<Disturbed> {
    let mut disturbed = Vec::new();
    for SuiteResult { id, tests: plain, .. } in plain {
        let Some(SuiteResult { tests, .. }) = probed.get_mut(&id) else { continue };
        let is_replaced =
            |test: &String, _: &mut _| plain.contains_key(test) || SET_UP_ROWS.contains(&test.as_str());
        for (test, result) in tests.extract_if(.., is_replaced) {
            if result.status == Status::Failure
                && plain.get(&test).is_none_or(|it| it.status != Status::Failure)
            {
                disturbed.push(Disturbed { suite: id.clone(), test, reason: result.reason });
            }
        }
        tests.extend(plain);
    }
    disturbed
}
