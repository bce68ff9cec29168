//! Judges a run for one property. The run itself only generates and executes.

use super::{
    chain::{Chain, Outcome},
    fault::Fault,
    property::Property,
    reads::Reads,
};
use alloy_primitives::I256;

/// A property during one run.
pub(super) struct Check {
    property: Property,
    /// What its last answer rests on.
    reads: Reads,
    /// The highest score so far, and the number of calls that led to it.
    pub best: Option<(I256, usize)>,
}

impl Check {
    pub(super) fn new(property: Property) -> Self {
        Self { property, reads: Reads::default(), best: None }
    }

    /// Judges the run's call number `calls`, which was not discarded, and the state after it.
    /// `is_due` says whether `check_interval` asks for it; scores are taken regardless.
    pub(super) fn after_call(
        &mut self,
        chain: &mut Chain<'_>,
        outcome: Outcome,
        calls: usize,
        is_due: bool,
    ) -> Result<(), Fault> {
        let is_asked = match self.property {
            Property::Avoids(_) | Property::Explore => return self.property.judge_step(chain),
            Property::Maximise(_) => true,
            _ => is_due,
        };
        // Time passes even if the call reverts, but Forge does not look.
        let may_have_changed = outcome == Outcome::Succeeded || chain.targets.harness.is_some();
        if !is_asked || !may_have_changed || self.reads.are_unchanged(chain)? {
            return Ok(());
        }
        if let Property::Maximise(_) = self.property {
            let Some(score) = self.property.score(chain)? else { return Ok(()) };
            if self.best.is_none_or(|(best, _)| score > best) {
                self.best = Some((score, calls));
            }
        } else {
            self.property.judge_state(chain)?;
        }
        Ok(self.reads.remember(chain)?)
    }
}
