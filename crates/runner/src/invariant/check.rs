//! Judges the states of a run for one invariant. The run itself only generates and executes.

use super::{
    chain::Chain,
    fault::{Cause, Fault},
    reads::Reads,
};
use crate::test::Test;
use alloy_primitives::{I256, Selector};

/// A function of the test contract that is asked after calls.
#[derive(Clone, Copy, Debug)]
pub(super) struct Property {
    pub selector: Selector,
    pub aim: Aim,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Aim {
    /// It must not fail.
    Hold,
    /// It returns an `int256`, and the largest is sought.
    Maximise,
}

impl Property {
    pub(super) fn of(test: &Test<'_>) -> Self {
        let returns_a_score = matches!(&test.function().outputs[..], [only] if only.ty == "int256");
        Self { selector: test.selector(), aim: if returns_a_score { Aim::Maximise } else { Aim::Hold } }
    }

    /// The value of an optimisation target. Where it fails it has none.
    pub(super) fn score(&self, chain: &mut Chain<'_>) -> Result<Option<I256>, Fault> {
        match chain.ask(self.selector) {
            Ok(output) => Ok(output.first_chunk().map(|word| I256::from_be_bytes::<32>(*word))),
            Err(fault) if fault.cause == Cause::Stuck => Err(fault),
            Err(_) => Ok(None),
        }
    }

    /// Judges the state at the end of a replayed sequence.
    pub(super) fn judge_end(&self, chain: &mut Chain<'_>) -> Result<(), Fault> {
        match self.aim {
            Aim::Hold => _ = chain.ask(self.selector)?,
            Aim::Maximise => _ = self.score(chain)?,
        }
        chain.finish()
    }
}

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

    /// Judges the state after the run's call number `calls`, which succeeded.
    /// `is_due` says whether `check_interval` asks for it; scores are taken regardless.
    pub(super) fn after_call(
        &mut self,
        chain: &mut Chain<'_>,
        calls: usize,
        is_due: bool,
    ) -> Result<(), Fault> {
        if (self.property.aim == Aim::Hold && !is_due) || self.reads.are_unchanged(chain)? {
            return Ok(());
        }
        match self.property.aim {
            Aim::Hold => _ = chain.ask(self.property.selector)?,
            Aim::Maximise => {
                let Some(score) = self.property.score(chain)? else { return Ok(()) };
                if self.best.is_none_or(|(best, _)| score > best) {
                    self.best = Some((score, calls));
                }
            }
        }
        Ok(self.reads.remember(chain)?)
    }
}
