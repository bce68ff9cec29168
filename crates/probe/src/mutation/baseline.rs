//! The run with no mutant switched on, which tells which tests can reach which mutant.
//!
//! A seed decides all that a test does, guidance included. So until it reaches the switch that is on, a test
//! does exactly what it did here, and one that never came by a mutant cannot kill it.

use std::sync::Arc;

use rayon::prelude::*;
use skribe_evm::Probes;
use skribe_runner::{Bench, Failure, PlannedSuite, PlannedTest, TestType};

use crate::{ProbeError, helpers::Probe};

/// What runs as one: a test, or all the invariants of a suite, which share their sequences.
pub(super) struct Unit {
    /// `path:Name`.
    pub suite: String,
    pub tests: Vec<PlannedTest>,
    /// Those of its tests that failed here. They kill nothing.
    pub failures: Vec<Failure>,
    pub gas: u64,
    /// Whether it or its `setUp` touched files, processes, variables, the clock or a node.
    pub is_impure: bool,
    /// Sorted. Those of `setUp` are among them.
    reached: Vec<Probe>,
}

impl Unit {
    pub(super) fn reaches(&self, probe: Probe) -> bool {
        self.reached.binary_search(&probe).is_ok()
    }

    pub(super) fn is_trusted(&self, test: &str) -> bool {
        self.failures.iter().all(|failure| failure.test != test)
    }

    pub(super) fn can_kill(&self) -> bool {
        self.tests.iter().any(|test| self.is_trusted(&test.signature))
    }

    /// Kinds of tests, from the cheapest on.
    pub(super) fn rank(&self) -> usize {
        let kinds = [TestType::Unit, TestType::Table, TestType::Fuzz];
        kinds.into_iter().take_while(|&kind| self.tests.iter().all(|test| test.kind != kind)).count()
    }
}

/// A suite that cannot be set up is one unit without tests.
pub(super) fn run(bench: &Bench<'_>, probe_count: usize) -> Result<Vec<Unit>, ProbeError> {
    let suites = bench.plan().suites.par_iter().with_max_len(1);
    Ok(bench.together(|| suites.flat_map_iter(|suite| run_suite(bench, suite, probe_count)).collect())?)
}

fn run_suite(bench: &Bench<'_>, suite: &PlannedSuite, probe_count: usize) -> Vec<Unit> {
    let set_up = Arc::new(Probes::new(probe_count));
    let stage = bench.set_up(suite, set_up.clone());
    let unit = |tests, failures, probes: &Probes| {
        let hits = set_up.hits().into_iter().zip(probes.hits()).enumerate();
        let reached = hits.filter(|(_, hits)| *hits != (0, 0)).map(|(probe, _)| probe).collect();
        let is_impure = set_up.went_outside() || probes.went_outside();
        Unit {
            suite: suite.id.clone(),
            tests,
            failures,
            gas: probes.gas_used() + set_up.gas_used(),
            is_impure,
            reached,
        }
    };
    let mut stage = match stage {
        Ok(stage) => stage,
        Err(None) => return Vec::new(),
        Err(Some(failure)) => return vec![unit(Vec::new(), vec![*failure], &set_up)],
    };
    let units = groups(suite).map(|tests| {
        let probes = Arc::new(Probes::new(probe_count));
        let failures = stage.run(&tests, probes.clone(), None);
        unit(tests, failures, &probes)
    });
    units.collect()
}

fn groups(suite: &PlannedSuite) -> impl Iterator<Item = Vec<PlannedTest>> {
    let tests = suite.tests.iter().cloned();
    let (invariants, others): (Vec<_>, Vec<_>) = tests.partition(|test| test.kind == TestType::Invariant);
    others.into_iter().map(|test| vec![test]).chain([invariants]).filter(|tests| !tests.is_empty())
}
