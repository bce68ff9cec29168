//! Running the tests under probes, and telling their own failures from those that probes cause.

use std::{collections::BTreeMap, sync::Arc};

use skribe_runner::{Event, Options, Plan, Status, SuiteResult};

use super::{Counting, Coverage, Instrumented};
use crate::{Disturbed, ProbeError};

pub struct Tested {
    pub coverage: Coverage,
    /// A test that failed under probes has the result that it gets without them.
    pub suites: Vec<SuiteResult>,
    pub disturbed: Vec<Disturbed>,
}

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
        for build in counting.builds() {
            let mut plan = Plan::new(config.clone(), build);
            plan.probes = Some(counting.probes.clone());
            let mut results = run(&plan, Options { traces: Default::default(), ..options })?;
            results.retain(|id, _| !suites.get(id).is_some_and(has_failures));
            suites.extend(results);
        }

        let mut disturbed = Vec::new();
        if suites.values().any(has_failures) {
            let mut plan = Plan::new(Arc::new(self.project.config.clone()), self.project.build_plain()?);
            keep_failed(&mut plan, &suites);
            for (id, plain) in run(&plan, options)? {
                suites.entry(id).and_modify(|probed| disturbed.extend(correct(probed, plain)));
            }
        }
        Ok(Tested { coverage: self.coverage(counting), suites: suites.into_values().collect(), disturbed })
    }
}

fn has_failures(suite: &SuiteResult) -> bool {
    suite.tests.values().any(|test| test.status == Status::Failure)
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

/// Replaces the failures of `probed` with the results of `plain`, and returns those that are none there.
fn correct(probed: &mut SuiteResult, plain: SuiteResult) -> Vec<Disturbed> {
    let failed = probed.tests.extract_if(.., |_, test| test.status == Status::Failure);
    let disturbed = failed
        .filter(|(test, _)| plain.tests.get(test).is_none_or(|plain| plain.status != Status::Failure))
        .map(|(test, result)| Disturbed { suite: plain.id.clone(), test, reason: result.reason })
        .collect();
    probed.tests.extend(plain.tests);
    disturbed
}
