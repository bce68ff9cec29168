//! Spreading suites over the cores.

use crate::{
    Event, Plan, suite,
    trace::{TraceOptions, Tracing},
};
use alloy_primitives::U256;
use rayon::prelude::*;
use skribe_cheatcodes::Origin;
use skribe_config::{ConfigError, InlineConfig};
use std::sync::{
    atomic::{AtomicBool, Ordering},
    mpsc,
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
        events: mpsc::Sender<Event>,
    ) -> Result<Self, RunError> {
        let sources = plan.suites.iter().map(|suite| &plan.contract(suite).id().source);
        Ok(Self {
            plan,
            options,
            inline: InlineConfig::parse(&plan.config, sources)?,
            origin: Origin::new(&plan.config)?,
            constants: Default::default(),
            tracing: Tracing::new(plan, options.traces),
            events,
            stopped: false.into(),
        })
    }

    pub(crate) fn emit(&self, event: Event) {
        // The receiver goes away only if a reporter panicked, which ends the run anyway.
        _ = self.events.send(event);
    }

    pub(crate) fn note_failure(&self) {
        self.stopped.fetch_or(self.options.fail_fast, Ordering::Relaxed);
    }

    pub(crate) fn stop(&self) {
        self.stopped.store(true, Ordering::Relaxed);
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.stopped.load(Ordering::Relaxed)
    }
}

impl Plan {
    /// Runs every test. `report` is called on this thread, as things happen.
    pub fn run(&self, options: Options, report: impl FnMut(Event)) -> Result<(), RunError> {
        let (events, received) = mpsc::channel();
        let (run, workers) = (Run::new(self, options, events)?, self.workers()?);
        workers.in_place_scope(|scope| {
            scope.spawn(move |_| {
                self.suites.par_iter().with_max_len(1).for_each(|planned| suite::run(&run, planned))
            });
            received.into_iter().for_each(report);
        });
        Ok(())
    }

    pub(crate) fn workers(&self) -> Result<rayon::ThreadPool, RunError> {
        workers(self.config.threads.unwrap_or_default())
    }
}

pub(crate) fn workers(threads: usize) -> Result<rayon::ThreadPool, RunError> {
    Ok(rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(WORKER_STACK_BYTES).build()?)
}
