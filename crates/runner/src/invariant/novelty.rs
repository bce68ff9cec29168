//! What the steps of a run reach that is not known yet.

use super::step::Step;
use crate::executor::Executor;

use skribe_evm::Receipt;
use skribe_guide::{Coverage, Feature};
use std::sync::Arc;

/// What a run's first `calls` calls reached, the last of them.
pub(super) struct Gain {
    pub calls: usize,
    pub features: Vec<Feature>,
}

pub(super) struct Novelty {
    known: Arc<Coverage>,
    /// What this run has added to that.
    seen: Coverage,
    /// Known features that the run is to reach again, until it has.
    pub missing: Vec<Feature>,
    /// Of the running step.
    fresh: Vec<Feature>,
    pub gains: Vec<Gain>,
}

impl Novelty {
    pub(super) fn new(known: Arc<Coverage>) -> Self {
        Self { known, seen: Coverage::default(), missing: Vec::new(), fresh: Vec::new(), gains: Vec::new() }
    }

    #[inline]
    fn see(&mut self, feature: Feature) {
        if !self.known.has(feature) && self.seen.add(feature) {
            self.fresh.push(feature);
        } else if !self.missing.is_empty() {
            self.missing.retain(|it| *it != feature);
        }
    }

    /// The step has succeeded, and its changes are still in the journal.
    pub(super) fn see_success(&mut self, step: &Step, executor: &Executor, receipt: &Receipt) {
        let (_, function) = step.function();
        self.see(Feature::work(function, receipt.code_gas));
        for (address, account) in &executor.evm().journal().state {
            let mut has_changed = false;
            for (key, slot) in account.changed_storage_slots() {
                has_changed = true;
                let [whole, part] =
                    Feature::states(*address, *key, function, slot.original_value, slot.present_value);
                self.see(whole);
                let amount = Feature::amount(*address, *key, slot.present_value);
                (part != whole)
                    .then_some(part)
                    .into_iter()
                    .chain(amount)
                    .for_each(|feature| self.see(feature));
            }
            let slots = account.storage.iter().map(|(key, slot)| (*key, slot.present_value));
            let is_known = |feature| self.known.has(feature) || self.seen.has(feature);
            if let Some(mode) = has_changed.then(|| Feature::mode(*address, slots, is_known)).flatten() {
                self.see(mode);
            }
        }
    }

    /// The step is over, and is the run's call number `calls`.
    #[inline]
    pub(super) fn end_step(&mut self, executor: &mut Executor, calls: usize) {
        executor.evm_mut().edges.drain().for_each(|edge| self.see(edge.into()));
        if !self.fresh.is_empty() {
            self.gains.push(Gain { calls, features: std::mem::take(&mut self.fresh) });
        }
    }
}
