//! Long campaigns: all selected fuzz tests, invariants and harnesses are searched in turns until a limit is met.

mod quarry;
mod turns;

use crate::{
    Options, Plan, RunError, SuiteResult, TestType,
    schedule::Run,
    suite::{self, Opened},
};
use rayon::prelude::*;
use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc::{self, RecvTimeoutError, Sender},
    },
    time::{Duration, Instant},
};

/// How often the clock and the user's interruption are looked at.
const TICK: Duration = Duration::from_millis(50);

/// When a campaign ends, if not all of its tests have failed by then.
#[derive(Clone, Debug, Default)]
pub struct Limits {
    pub time: Option<Duration>,
    /// For each fuzz test, and each suite's sequences.
    pub runs: Option<u64>,
    /// For the whole campaign.
    pub calls: Option<u64>,
    /// Ends it early, with the results so far.
    pub interrupted: Arc<AtomicBool>,
}

/// What a campaign tells its reporters.
#[derive(Debug)]
pub enum CampaignEvent {
    /// Comes many times a second.
    Status(CampaignStatus),
    /// A failure has been shrunk and saved. Its result comes with its suite's.
    Falsified {
        suite: String,
        signature: String,
    },
    SuiteFinished(SuiteResult),
}

/// Figures for all targets together.
#[derive(Clone, Copy, Debug, Default)]
pub struct CampaignStatus {
    pub elapsed: Duration,
    pub calls: u64,
    /// The edges that each target has reached, added up.
    pub coverage: usize,
    pub corpus: usize,
    pub failures: usize,
    /// When coverage last grew.
    pub gained_at: Duration,
}

impl Plan {
    /// Leaves out the tests that take no generated inputs.
    pub fn keep_fuzzed(&mut self) {
        for suite in &mut self.suites {
            suite.tests.retain(|test| matches!(test.kind, TestType::Fuzz | TestType::Invariant));
        }
        self.suites.retain(|suite| !suite.tests.is_empty());
    }

    /// Searches for failures until one of `limits` is met. `report` is called on this thread.
    pub fn fuzz(
        &self,
        options: Options,
        limits: &Limits,
        mut report: impl FnMut(CampaignEvent),
    ) -> Result<(), RunError> {
        let start = Instant::now();
        let (run, workers) =
            (&Run::new(self, options, Default::default(), mpsc::channel().0)?, self.workers()?);
        let (events, received) = mpsc::channel();
        workers.in_place_scope(|scope| {
            scope.spawn(move |_| conduct(run, limits, start, &events));
            let mut status = CampaignStatus::default();
            loop {
                match received.recv_timeout(TICK) {
                    Ok(CampaignEvent::Status(newer)) => status = newer,
                    Ok(event) => report(event),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => return,
                }
                status.elapsed = start.elapsed();
                if limits.interrupted.load(Relaxed) || limits.time.is_some_and(|time| status.elapsed >= time)
                {
                    run.stop();
                }
                report(CampaignEvent::Status(status));
            }
        });
        Ok(())
    }
}

fn conduct(run: &Run<'_>, limits: &Limits, start: Instant, events: &Sender<CampaignEvent>) {
    // The receiver goes away only if a reporter panicked, which ends the campaign anyway.
    let emit = |event| _ = events.send(event);
    let opened: Vec<_> = run.plan.suites.par_iter().with_max_len(1).map(|it| Opened::new(run, it)).collect();
    let mut rows = vec![suite::Rows::new(); opened.len()];
    quarry::with_all(&opened, |quarries, settled| {
        let mut board = turns::Board::new(run, &mut rows, &emit);
        board.enter(settled);
        turns::take(quarries, &mut board, limits, start);
    });
    for (suite, rows) in opened.into_iter().zip(rows) {
        emit(CampaignEvent::SuiteFinished(suite.close(rows)));
    }
}
