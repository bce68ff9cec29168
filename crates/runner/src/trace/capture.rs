//! Recording transactions, and running a failed one again.

use super::{Phase, marks};
use crate::{Status, TestResult, executor::Executor};
use skribe_cheatcodes::{Tape, UnmetEmit};
use skribe_evm::{
    EvmError, Message,
    trace::{CallRecorder, CallTree, Costs, Detail, Path, Tracer, Trail},
};
use std::sync::Arc;

/// What to record of each transaction. By default, nothing.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Capture {
    pub(super) phase: Phase,
    pub(super) calls: Option<Detail>,
    pub(super) costs: bool,
}

impl Capture {
    #[inline]
    pub(crate) fn is_on(self) -> bool {
        self.calls.is_some() || self.costs
    }

    #[inline]
    pub(crate) fn tracer(self) -> Option<Box<Tracer>> {
        self.is_on().then(|| self.tracer_with(None))
    }

    fn tracer_with(self, trail: Option<Trail>) -> Box<Tracer> {
        Box::new(Tracer {
            calls: self.calls.map(CallRecorder::new),
            costs: self.costs.then(Costs::default),
            trail,
        })
    }
}

/// What was recorded of a test's transactions, in order. Each test starts with a clone of its suite's.
#[derive(Clone, Debug, Default)]
pub(crate) struct Evidence {
    pub(super) trees: Vec<(Phase, Arc<CallTree>)>,
    pub(super) costs: Vec<Arc<Costs>>,
    pub(super) failure: Option<Arc<Failure>>,
}

impl Evidence {
    pub(crate) fn absorb(&mut self, later: Self) {
        self.trees.extend(later.trees);
        self.costs.extend(later.costs);
        self.failure = later.failure.or(self.failure.take());
    }

    pub(crate) fn only_costs(&self) -> Self {
        Self { costs: self.costs.clone(), ..Self::default() }
    }

    fn add(&mut self, phase: Phase, calls: Option<CallRecorder>, costs: Option<Costs>) {
        self.trees.extend(calls.map(|calls| (phase, Arc::new(calls.finish()))));
        self.costs.extend(costs.map(Arc::new));
    }
}

#[derive(Debug)]
pub(super) struct Failure {
    /// The innermost frame comes first.
    pub paths: Vec<Path>,
    pub unmet_emit: Option<UnmetEmit>,
}

/// A transaction with the answers that it got from outside, so that running it again touches nothing there.
pub(crate) struct Rerun {
    message: Message,
    tape: Tape,
}

impl Executor {
    /// Adds what [`Self::capture`] recorded of the last transaction to `evidence`.
    pub(crate) fn collect(&mut self, evidence: &mut Evidence) {
        if let Some(tracer) = self.take_tracer() {
            evidence.add(self.capture.phase, tracer.calls, tracer.costs);
        }
    }

    /// Keeps the last transaction for [`Self::explain`], in place of what was recorded of it.
    pub(crate) fn save_for_rerun(&mut self) -> Rerun {
        self.take_tracer();
        let tx = &self.evm().ctx().tx;
        let message = Message { from: tx.caller, to: tx.kind, data: tx.data.clone(), value: tx.value };
        Rerun { message, tape: self.cheats.record.tape.rewound() }
    }

    /// If `result` is a failure, [explains](Self::explain) it by the last transaction, which must not be
    /// committed yet. The second run records only what the first did not.
    pub(crate) fn explain_last(&mut self, wanted: Capture, result: &mut TestResult) -> Result<(), EvmError> {
        if result.status != Status::Failure {
            return Ok(());
        }
        let Capture { calls, costs, .. } = self.capture;
        let missing = Capture {
            calls: wanted.calls.filter(|_| calls.is_none()),
            costs: wanted.costs && !costs,
            ..wanted
        };
        let rerun = self.save_for_rerun();
        self.explain(rerun, missing, result)
    }

    /// Runs a transaction that failed for `result.reason` again, to find out where.
    pub(crate) fn explain(
        &mut self,
        rerun: Rerun,
        capture: Capture,
        result: &mut TestResult,
    ) -> Result<(), EvmError> {
        let Rerun { message, tape } = rerun;
        let reason = result.reason.as_deref().unwrap_or_default();
        self.send_again(message, capture.tracer_with(Some(marks::trail(reason))), tape)?;

        let Tracer { calls, costs, trail } = *self.take_tracer().unwrap_or_default();
        let paths = trail.map(Trail::finish).unwrap_or_default();
        let unmet_emit = self.cheats.state.unmet_emit().filter(|_| marks::is_about_emit(reason));
        result.evidence.failure = Some(Arc::new(Failure { paths, unmet_emit }));
        result.evidence.add(capture.phase, calls, costs);
        Ok(())
    }
}
