//! Running chosen tests again and again, each time under other probes. Nothing is shrunk, traced or saved.

use crate::{
    Options, Plan, PlannedSuite, PlannedTest, RunError, Status, TestResult,
    schedule::{Run, workers},
    suite::{self, Suite},
};
use alloy_primitives::U256;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use skribe_config::Config;
use skribe_evm::Probes;
use std::{
    collections::BTreeMap,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
        mpsc,
    },
    thread,
};

/// Whatever a project allows, a transaction that needs more gas than this is taken to be endless.
pub const MOST_GAS_IN_TRIAL: u64 = 1 << 32;

/// A plan that is ready for any number of trials.
pub struct Bench<'a>(Run<'a>);

/// A suite that is set up.
pub struct Stage<'a>(Suite<'a>);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Failure {
    /// `path:Name`.
    pub suite: String,
    /// A signature, or `setUp()` or `constructor()` for the whole suite.
    pub test: String,
    pub reason: Option<String>,
    /// The case or sequence that failed, as its failure file would have it.
    pub input: Option<Value>,
}

/// Stands in for the failure files of a suite.
#[derive(Default)]
pub(crate) struct Trial {
    /// If set, no other input is tried.
    pub replayed: Option<Value>,
    /// By signature.
    pub failed: Mutex<BTreeMap<String, Value>>,
}

impl Trial {
    /// Has the last word, after a test's inline settings.
    pub(crate) fn adjust(&self, config: &Config) -> Config {
        let mut config = config.clone();
        let Config { fuzz, invariant, evm, skribe, .. } = &mut config;
        // With a limit of time, a seed would not decide the result.
        (fuzz.timeout, invariant.timeout, invariant.shrink_run_limit) = (None, None, 0);
        (fuzz.corpus_dir, invariant.corpus_dir) = (None, None);
        evm.gas_limit = evm.gas_limit.min(MOST_GAS_IN_TRIAL);
        evm.block_gas_limit = evm.block_gas_limit.map(|limit| limit.min(MOST_GAS_IN_TRIAL));
        if self.replayed.is_some() {
            (fuzz.runs, invariant.runs, skribe.guided) = (0, 0, false);
        }
        config
    }
}

impl<'a> Bench<'a> {
    pub fn new(plan: &'a Plan, seed: U256) -> Result<Self, RunError> {
        let options =
            Options { seed, fail_fast: false, replay_saved_failures: false, traces: Default::default() };
        Run::new(plan, options, Default::default(), mpsc::channel().0).map(Self)
    }

    pub fn plan(&self) -> &'a Plan {
        self.0.plan
    }

    /// Runs `work`, whose trials may each use every core.
    pub fn together<T: Send>(&self, work: impl FnOnce() -> T + Send) -> Result<T, RunError> {
        let outcome = self.plan().workers()?.install(work);
        self.0.origin.save();
        Ok(outcome)
    }

    /// Runs the jobs side by side, each on one core. Unlike rayon's tasks, they may wait for each other's locks.
    pub fn apart<J: Sync>(&self, jobs: &[J], work: impl Fn(&J) + Sync) -> Result<(), RunError> {
        let threads = self.plan().config.threads.filter(|&threads| threads > 0);
        let cores = threads.unwrap_or_else(rayon::current_num_threads).min(jobs.len());
        let pools = (0..cores).map(|_| workers(1)).collect::<Result<Vec<_>, _>>()?;
        let next = AtomicUsize::new(0);
        let drain = || std::iter::from_fn(|| jobs.get(next.fetch_add(1, Ordering::Relaxed))).for_each(&work);
        thread::scope(|scope| pools.iter().for_each(|pool| _ = scope.spawn(|| pool.install(drain))));
        Ok(())
    }

    /// Fails with nothing if the suite skips itself.
    pub fn set_up(
        &'a self,
        suite: &'a PlannedSuite,
        probes: Arc<Probes>,
    ) -> Result<Stage<'a>, Option<Box<Failure>>> {
        let trial = Arc::new(Trial::default());
        let deployed = suite::set_up(&self.0, suite, Some(probes), Some(trial));
        deployed.map(Stage).map_err(|failure| {
            Failure::of(&suite.id, failure.row.to_owned(), *failure.result, None).map(Box::new)
        })
    }
}

impl Stage<'_> {
    /// Runs `tests`, on their usual inputs or only on that of an earlier failure.
    pub fn run(&mut self, tests: &[PlannedTest], probes: Arc<Probes>, input: Option<Value>) -> Vec<Failure> {
        let (suite, trial) = (&mut self.0, Arc::new(Trial { replayed: input, ..Trial::default() }));
        (suite.deployment.checkpoint.suite.probes, suite.trial) = (Some(probes), Some(trial.clone()));
        let failure = |(test, result)| {
            let input = trial.failed.lock().remove(&test).or_else(|| trial.replayed.clone());
            Failure::of(suite.id, test, result, input)
        };
        suite.run_tests(tests).into_iter().filter_map(failure).collect()
    }
}

impl Failure {
    fn of(suite: &str, test: String, result: TestResult, input: Option<Value>) -> Option<Self> {
        (result.status == Status::Failure).then(|| Self {
            suite: suite.to_owned(),
            test,
            reason: result.reason,
            input,
        })
    }
}
