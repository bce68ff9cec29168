//! Spreading suites over the cores.

use crate::{
    Event, Plan, PlannedSuite, TestType, suite,
    trace::{TraceOptions, Tracing},
};
use alloy_primitives::U256;
use parking_lot::Mutex;
use rayon::prelude::*;
use skribe_build::BuildError;
use skribe_cheatcodes::Origin;
use skribe_config::{Config, ConfigError, InlineConfig};
use skribe_evm::remote::Nodes;
use std::{
    collections::HashSet,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
};

/// Workers nest: a cheatcode runs frames, and a worker that waits for others takes on more work.
/// Only the pages that are used take up memory.
const WORKER_STACK_BYTES: usize = 256 << 20;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Decides every fuzz input and random value, unless a test's inline settings name another.
    pub seed: U256,
    /// Starts no further test after one has failed.
    pub fail_fast: bool,
    pub replay_saved_failures: bool,
    pub traces: TraceOptions,
}

#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error(transparent)]
    InlineConfig(#[from] ConfigError),
    #[error(transparent)]
    Build(#[from] Arc<BuildError>),
    #[error("could not instantiate forked environment: {0}")]
    Fork(#[from] skribe_evm::WorldError),
    #[error("could not start the worker threads: {0}")]
    Workers(#[from] rayon::ThreadPoolBuildError),
}

/// What all suites of one run share.
pub(crate) struct Run<'a> {
    pub plan: &'a Plan,
    pub options: Options,
    pub inline: InlineConfig,
    pub origin: Origin,
    /// Has no literals. Those of each suite are made from it, so that code is scanned once.
    pub constants: skribe_fuzz::Constants,
    pub tracing: Tracing<'a>,
    events: mpsc::Sender<Event>,
    stopped: AtomicBool,
}

impl<'a> Run<'a> {
    pub(crate) fn new(
        plan: &'a Plan,
        options: Options,
        nodes: Arc<Nodes>,
        events: mpsc::Sender<Event>,
    ) -> Result<Self, RunError> {
        let sources = plan.suites.iter().map(|suite| &plan.contract(suite).id().source);
        Ok(Self {
            plan,
            options,
            inline: InlineConfig::parse(&plan.config, sources)?,
            origin: Origin::new(&plan.config, nodes)?,
            constants: Default::default(),
            tracing: Tracing::new(plan, options.traces),
            events,
            stopped: false.into(),
        })
    }

    fn suites(&self, except: &HashSet<String>) {
        // Jobs start in any order, so each takes the suite whose turn it is.
        let queue = Mutex::new(self.plan.suites.iter().filter(|it| !except.contains(&it.id)));
        self.plan.suites.par_iter().with_max_len(1).for_each(|_| {
            let next = queue.lock().next();
            next.inspect(|planned| suite::run(self, planned));
        });
    }

    pub(crate) fn emit(&self, event: Event) {
        // The receiver goes away only if the events no longer count.
        _ = self.events.send(event);
    }

    pub(crate) fn note_failure(&self) {
        self.stopped.fetch_or(self.options.fail_fast, Ordering::Relaxed);
    }

    pub(crate) fn stop(&self) {
        self.stopped.store(true, Ordering::Relaxed);
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.stopped.load(Ordering::Relaxed) || self.plan.build.is_void()
    }
}

/// One run of tests, which can begin while the project is still being compiled.
pub struct Runner {
    options: Options,
    workers: rayon::ThreadPool,
    nodes: Arc<Nodes>,
    head_starts: Mutex<Vec<HeadStart>>,
}

/// Suites that run on a part of the build. Their events wait until it is known whether they count.
struct HeadStart {
    plan: Arc<Plan>,
    events: mpsc::Receiver<Event>,
}

impl Runner {
    pub fn new(config: &Config, options: Options) -> Result<Self, RunError> {
        let workers = workers(config.threads.unwrap_or_default())?;
        Ok(Self { options, workers, nodes: Arc::default(), head_starts: Mutex::default() })
    }

    /// Starts those suites of `plan` that are not running yet, and returns at once. Its build is a part.
    pub fn start(&self, mut plan: Plan) {
        let mut head_starts = self.head_starts.lock();
        head_starts.retain(|it| !it.plan.build.is_void());
        let started = ids(&head_starts);
        // A campaign would only hold up a worker, as it waits for the whole build.
        let has_campaign = |suite: &PlannedSuite| suite.tests.iter().any(|it| it.kind == TestType::Invariant);
        plan.suites.retain(|suite| !started.contains(&suite.id) && !has_campaign(suite));

        let (plan, options, (sender, events)) = (Arc::new(plan), self.options, mpsc::channel());
        head_starts.push(HeadStart { plan: plan.clone(), events });
        let nodes = self.nodes.clone();
        // If they cannot start, `finish` misses their results and runs them.
        self.workers.spawn(move || {
            _ = Run::new(&plan, options, nodes, sender).map(|run| run.suites(&HashSet::new()))
        });
    }

    /// Runs the suites of `plan` that have not started. `report` is called on this thread, as things happen.
    pub fn finish(&self, plan: &Plan, report: &mut dyn FnMut(Event)) -> Result<(), RunError> {
        let mut head_starts = std::mem::take(&mut *self.head_starts.lock());
        head_starts.retain(|it| !it.plan.build.is_void());
        let (started, (sender, events)) = (ids(&head_starts), mpsc::channel());
        let run = Run::new(plan, self.options, self.nodes.clone(), sender)?;
        let mut finished = HashSet::new();
        self.workers.in_place_scope(|scope| {
            let started = &started;
            scope.spawn(move |_| run.suites(started));
            for event in head_starts.into_iter().flat_map(|it| it.events).chain(events) {
                if let Event::SuiteFinished(suite) = &event {
                    finished.insert(suite.id.clone());
                }
                report(event);
            }
        });

        let build = match plan.build.replacement().transpose()? {
            Some(build) => build,
            None if started.is_subset(&finished) => return Ok(()),
            None => plan.build.clone(),
        };
        let mut rest = Plan::new(plan.config.clone(), build);
        rest.suites.retain(|it| !finished.contains(&it.id) && plan.suites.iter().any(|old| old.id == it.id));
        self.finish(&rest, report)
    }
}

fn ids(head_starts: &[HeadStart]) -> HashSet<String> {
    head_starts.iter().flat_map(|it| &it.plan.suites).map(|suite| suite.id.clone()).collect()
}

impl Plan {
    /// Runs every test. `report` is called on this thread, as things happen.
    pub fn run(&self, options: Options, mut report: impl FnMut(Event)) -> Result<(), RunError> {
        Runner::new(&self.config, options)?.finish(self, &mut report)
    }

    pub(crate) fn workers(&self) -> Result<rayon::ThreadPool, RunError> {
        workers(self.config.threads.unwrap_or_default())
    }
}

pub(crate) fn workers(threads: usize) -> Result<rayon::ThreadPool, RunError> {
    Ok(rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(WORKER_STACK_BYTES).build()?)
}
