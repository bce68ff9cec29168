//! One sequence of calls, each judged by the checks of all properties.

use super::{
    chain::{Chain, Outcome},
    check::Check,
    explorer::{Call, Explorer},
    fault::{Cause, Fault},
    ledger::{Evidence, Finding, Tally},
    novelty::Novelty,
    property::Property,
    step::Delay,
    targets::Targets,
};
use crate::{executor::Checkpoint, test::Test};
use skribe_fuzz::Rng;
use skribe_guide::Effort;
use std::{
    mem,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

/// What the runs of a campaign are to test.
pub(super) struct Charge<'a> {
    /// Any of the invariants: they have the same settings and start from the same state.
    pub test: &'a Test<'a>,
    pub targets: &'a Targets<'a>,
    /// Each property, with the earliest run that is known to break it. Later runs need not check it.
    properties: Vec<(Property, AtomicU64)>,
}

impl<'a> Charge<'a> {
    pub(super) fn new(test: &'a Test<'a>, targets: &'a Targets<'a>, properties: &[Property]) -> Self {
        Self { test, targets, properties: properties.iter().map(|&it| (it, u64::MAX.into())).collect() }
    }

    /// A copy that what happens to this one from now on does not affect.
    pub(super) fn detached(&self) -> Self {
        let properties = self.properties.iter().map(|(it, broken_in)| (*it, broken_in.load(Relaxed).into()));
        Self { properties: properties.collect(), ..*self }
    }

    pub(super) fn note_broken(&self, property: usize, run: u64) {
        self.properties[property].1.fetch_min(run, Relaxed);
    }

    /// Whether there is reason to go on with a run.
    pub(super) fn needs(&self, run: u64) -> bool {
        self.properties.iter().any(|(_, broken_in)| run < broken_in.load(Relaxed))
            && !self.test.suite.run.is_stopped()
    }
}

pub(super) struct Run<'c, 'a> {
    charge: &'c Charge<'a>,
    number: u64,
    pub chain: Chain<'a>,
    /// All but the discarded ones.
    pub calls: Vec<Call<'a>>,
    pub tally: Tally<'a>,
    /// Set if anyone asks what the run reaches.
    pub novelty: Option<Novelty>,
    /// Of the calls.
    pub effort: Effort,
    /// The time that passed before discarded calls.
    waited: Delay,
    checks: Vec<Check>,
    findings: Vec<Option<Arc<Finding<'a>>>>,
}

impl<'c, 'a> Run<'c, 'a> {
    pub(super) fn new(
        charge: &'c Charge<'a>,
        number: u64,
        start: &Checkpoint,
        novelty: Option<Novelty>,
    ) -> Self {
        let mut chain = Chain::new(charge.test, charge.targets, start);
        chain.executor.evm_mut().edges.forget();
        Self {
            charge,
            number,
            chain,
            calls: Vec::new(),
            tally: Tally::default(),
            novelty,
            effort: Effort::default(),
            waited: Delay::default(),
            checks: charge.properties.iter().map(|(property, _)| Check::new(*property)).collect(),
            findings: vec![None; charge.properties.len()],
        }
    }

    /// Whether `check_interval` has the state judged after the next call.
    pub(super) fn is_check_due(&self) -> bool {
        let (settings, calls) = (&self.charge.test.config().invariant, self.calls.len() + 1);
        calls == settings.depth as usize || calls.is_multiple_of(settings.check_interval as usize)
    }

    /// Makes `planned`, and has it judged. The state is judged only if `is_due`.
    /// Returns nothing after a fault that ends the run for every property.
    pub(super) fn make(
        &mut self,
        planned: Call<'a>,
        is_due: bool,
        explorer: &mut Explorer<'a>,
        rng: &mut Rng,
    ) -> Option<Outcome> {
        // Which checks run depends on other workers, so they must not show in the feedback.
        self.chain.executor.evm_mut().edges.is_on = self.novelty.is_some();
        let mut attempt = explorer.attempt(&planned, self.novelty.as_mut(), rng);
        let (outcome, verdict) = self.chain.perform(&planned.step, &mut attempt);
        let reentries = attempt.into_reentries();
        self.chain.executor.evm_mut().edges.is_on = false;
        self.effort += self.chain.executor.effort(self.chain.step_gas);

        let mut call = Call { outcome, ..planned };
        call.step.reentries = reentries;
        call.step.delay += mem::take(&mut self.waited);
        self.tally.count(&call);
        if outcome == Outcome::Discarded {
            self.waited = call.step.delay;
        } else {
            self.calls.push(call);
        }
        if let Some(novelty) = &mut self.novelty {
            novelty.end_step(&mut self.chain.executor, self.calls.len());
        }
        verdict.map_err(|fault| self.fail_all(fault)).ok()?;
        if outcome == Outcome::Succeeded {
            self.chain.executor.collect(&mut self.tally.samples);
        }
        if outcome != Outcome::Discarded {
            self.check(outcome, is_due);
        }
        Some(outcome)
    }

    fn check(&mut self, outcome: Outcome, is_due: bool) {
        for (index, (_, broken_in)) in self.charge.properties.iter().enumerate() {
            if self.number < broken_in.load(Relaxed)
                && let Err(fault) =
                    self.checks[index].after_call(&mut self.chain, outcome, self.calls.len(), is_due)
            {
                self.fail(index..index + 1, fault);
            }
        }
    }

    pub(super) fn fail_all(&mut self, fault: Fault) {
        self.fail(0..self.checks.len(), fault);
    }

    /// Ends those of `properties` that this run has not broken yet.
    fn fail(&mut self, properties: std::ops::Range<usize>, fault: Fault) {
        let is_at_end = fault.cause == Cause::AfterInvariant;
        let (calls, tally) = (self.calls.clone(), self.tally.clone());
        let finding = Arc::new(Finding { fault, calls, tally, is_at_end, shrunk: OnceLock::new() });
        for index in properties {
            self.findings[index].get_or_insert_with(|| Arc::clone(&finding));
            self.charge.note_broken(index, self.number);
        }
    }

    /// What it has shown about each property.
    pub(super) fn evidence(&self) -> Vec<Evidence<'a>> {
        let evidence = self.checks.iter().zip(&self.findings).map(|(check, finding)| Evidence {
            finding: finding.clone(),
            best: check.best.map(|(score, calls)| (score, self.calls[..calls].to_vec())),
        });
        evidence.collect()
    }
}
