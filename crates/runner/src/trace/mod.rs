//! Traces, gas profiles, and the statements that failures come from.
//!
//! An executor [captures](Capture) raw [`Evidence`] in a test's result, on a second run where the first
//! could not know that it was needed. When the test is over, [`Tracing::present`] turns it into [`Findings`].

mod backtrace;
mod blame;
mod capture;
mod decode;
mod findings;
mod gas;
mod internal;
mod marks;
mod merges;
mod mismatch;
mod precompiles;
mod prune;
mod redact;
mod source;
mod symbols;

pub(crate) use capture::{Capture, Evidence, Rerun};
pub use findings::{BacktraceFrame, Findings, Phase, Place, Statement, Trace};
pub use gas::{ContractGas, GasProfile, GasTally};

use crate::{Plan, Status, TestResult};
use decode::Decoder;
use skribe_config::Config;
use skribe_evm::trace::{CallTree, Detail, JumpDetail};
use std::sync::Arc;
use symbols::Symbols;

/// The verbosity from which failing tests, all tests, and also `setUp` and storage writes are traced.
const FAILURES: u8 = 3;
const ALL_TESTS: u8 = 4;
const EVERYTHING: u8 = 5;

#[derive(Clone, Copy, Debug, Default)]
pub struct TraceOptions {
    pub purpose: TracePurpose,
    pub gas_report: bool,
    /// Shows calls of internal functions too.
    pub decode_internal: bool,
    /// Hides what calls at this depth do.
    pub depth: Option<usize>,
    pub only_failures: bool,
    pub disable_labels: bool,
}

/// What the traces of a run are for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TracePurpose {
    #[default]
    Nothing,
    /// Decoded, and chosen by verbosity.
    Reading,
    /// Like `Reading`, with each test's own trace kept even if it is not to be shown.
    Drawing,
    /// All of them, undecoded.
    Export,
}

/// What one run captures, and how it presents it.
pub(crate) struct Tracing<'a> {
    options: TraceOptions,
    config: &'a Config,
    detail: Detail,
    symbols: Symbols<'a>,
}

impl<'a> Tracing<'a> {
    pub(crate) fn new(plan: &'a Plan, options: TraceOptions) -> Self {
        let storage_writes = plan.config.reports.verbosity >= EVERYTHING;
        let jumps = match (&plan.suites[..], storage_writes) {
            _ if !options.decode_internal || options.purpose == TracePurpose::Export => JumpDetail::None,
            (_, true) => JumpDetail::Places,
            ([only], _) if only.tests.len() == 1 => JumpDetail::WithMemory,
            _ => JumpDetail::WithStack,
        };
        let storage_writes = storage_writes && options.purpose != TracePurpose::Export;
        let symbols = Symbols::new(&plan.config, &plan.build);
        Self { options, config: &plan.config, detail: Detail { storage_writes, jumps }, symbols }
    }

    /// For the deployment and `setUp`, whose traces tell which contract is where. Forge gives them no detail.
    pub(crate) fn setting_up(&self, phase: Phase) -> Capture {
        Capture { phase, calls: self.traces().then(Detail::default), costs: self.options.gas_report }
    }

    /// For the call that stands for a test if it passes.
    pub(crate) fn passing(&self) -> Capture {
        let calls = self.failing().calls.filter(|_| self.keeps(Phase::Execution, Status::Success));
        Capture { calls, ..self.sample() }
    }

    /// For a call that is known to fail.
    pub(crate) fn failing(&self) -> Capture {
        Capture { calls: self.traces().then_some(self.detail), ..self.sample() }
    }

    /// For a call that counts only in the gas report.
    pub(crate) fn sample(&self) -> Capture {
        Capture { phase: Phase::Execution, calls: None, costs: self.options.gas_report }
    }

    fn verbosity(&self) -> u8 {
        self.config.reports.verbosity
    }

    fn traces(&self) -> bool {
        self.verbosity() >= FAILURES && self.options.purpose != TracePurpose::Nothing
    }

    fn shows(&self, phase: Phase, status: Status) -> bool {
        let needed = match (phase, status == Status::Failure) {
            (Phase::Deployment, _) => return false,
            (_, false) if self.options.only_failures => return false,
            (Phase::Execution, true) => FAILURES,
            (Phase::Execution, false) | (Phase::Setup, true) => ALL_TESTS,
            (Phase::Setup, false) => EVERYTHING,
        };
        self.verbosity() >= needed
    }

    fn keeps(&self, phase: Phase, status: Status) -> bool {
        match self.options.purpose {
            TracePurpose::Nothing => false,
            TracePurpose::Reading => self.shows(phase, status),
            TracePurpose::Drawing => phase == Phase::Execution || self.shows(phase, status),
            TracePurpose::Export => true,
        }
    }

    /// Turns the evidence of a finished test into its findings.
    pub(crate) fn present(&self, result: &mut TestResult) {
        let evidence = std::mem::take(&mut result.evidence);
        let mut findings = Findings { uses_seed: result.findings.uses_seed, ..Findings::default() };
        if evidence.trees.iter().any(|(phase, _)| self.keeps(*phase, result.status)) {
            self.present_traces(evidence.trees, result, &mut findings);
        }
        findings.gas = gas::profile(&self.symbols, &self.config.reports, &evidence.costs);
        if let Some(failure) = evidence.failure.filter(|_| result.status == Status::Failure) {
            findings.statements = blame::statements(&self.symbols, &failure);
            findings.note =
                failure.unmet_emit.as_ref().and_then(|emit| mismatch::describe(&self.symbols, emit));
        }
        result.findings = findings;
    }

    fn present_traces(
        &self,
        trees: Vec<(Phase, Arc<CallTree>)>,
        result: &TestResult,
        findings: &mut Findings,
    ) {
        let mut decoder =
            Decoder::new(&self.symbols, &result.labels, self.options, self.verbosity() >= EVERYTHING);
        let mut wants_backtrace = result.status == Status::Failure;
        for (phase, tree) in trees {
            decoder.identify(&tree.arena);
            if !self.keeps(phase, result.status) {
                continue;
            }
            let mut tree = Arc::unwrap_or_clone(tree);
            if self.options.purpose == TracePurpose::Export {
                tree.arena.nodes_mut().iter_mut().for_each(|node| redact::raw(&mut node.trace));
            } else {
                decoder.decode(&mut tree);
                if phase == Phase::Execution && std::mem::take(&mut wants_backtrace) {
                    let has_places = self.verbosity() >= EVERYTHING && !self.config.compiler.via_ir;
                    findings.backtrace = backtrace::of(&self.symbols, &tree, has_places);
                }
                prune::paused(&mut tree.arena);
                self.options.depth.inspect(|depth| prune::below(&mut tree.arena, *depth));
            }
            let is_shown = self.shows(phase, result.status);
            findings.traces.push(Trace { phase, arena: tree.arena, is_shown, is_cut: tree.is_cut });
        }
    }
}
