//! What a test asks of the calls of a run, or of the states between them.

use super::{
    chain::Chain,
    fault::{Cause, Fault},
    mishap::Watch,
    step::Step,
};
use alloy_primitives::{B256, I256, Selector};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    /// This function must not fail.
    Holds(Selector),
    /// This function must return `true`.
    IsTrue(Selector),
    /// This function must revert.
    Reverts(Selector),
    /// This function returns an `int256`, and the largest is sought.
    Maximise(Selector),
    /// No call may run into this.
    Avoids(Watch),
    /// Nothing breaks it, so the campaign goes on for coverage alone.
    Explore,
}

impl Property {
    /// Judges the step that `chain` made last.
    pub(super) fn judge_step(self, chain: &Chain<'_>) -> Result<(), Fault> {
        match self {
            Self::Avoids(watch) => watch.judge(&chain.mishaps),
            _ => Ok(()),
        }
    }

    /// Makes a recorded step again, and judges it.
    pub(super) fn replay(self, chain: &mut Chain<'_>, step: &Step) -> Result<(), Fault> {
        if let Self::Avoids(watch) = self {
            chain.watch = Some(watch);
        }
        chain.replay(step)
    }

    /// Judges the state that `chain` is in.
    pub(super) fn judge_state(self, chain: &mut Chain<'_>) -> Result<(), Fault> {
        match self {
            Self::Holds(function) => chain.ask(function).map(drop),
            Self::IsTrue(function) => match chain.ask(function)? {
                output if output[..] == B256::with_last_byte(1)[..] => Ok(()),
                _ => Err(Fault::broken("returned false")),
            },
            Self::Reverts(function) => match chain.is_refused(function)? {
                true => Ok(()),
                false => Err(Fault::broken("did not revert")),
            },
            Self::Maximise(_) => self.score(chain).map(drop),
            Self::Avoids(_) | Self::Explore => Ok(()),
        }
    }

    /// The value of an optimisation target. Where it fails it has none.
    pub(super) fn score(self, chain: &mut Chain<'_>) -> Result<Option<I256>, Fault> {
        let Self::Maximise(function) = self else { return Ok(None) };
        match chain.ask(function) {
            Ok(output) => Ok(output.first_chunk().map(|word| I256::from_be_bytes::<32>(*word))),
            Err(fault) if fault.cause == Cause::Stuck => Err(fault),
            Err(_) => Ok(None),
        }
    }
}
