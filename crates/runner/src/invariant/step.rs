//! One call of a sequence, with all that it takes to make it again.

use alloy_primitives::{Address, Bytes, Selector, U256};
use serde::{Deserialize, Serialize};
use skribe_evm::Env;
use std::ops::AddAssign;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Step {
    /// Passes before the call.
    pub delay: Delay,
    pub sender: Address,
    pub target: Address,
    pub calldata: Bytes,
    /// In wei. The sender is given it for the call.
    pub value: U256,
    /// Decides what `vm.random*` returns during the call.
    pub random_seed: u64,
    /// Under `call_override`, what took the place of each inner call that could be replaced.
    pub reentries: Vec<Option<Reentry>>,
}

impl Step {
    /// The contract and the selector that it calls.
    pub(super) fn function(&self) -> (Address, Selector) {
        (self.target, self.calldata.first_chunk().map(Selector::from).unwrap_or_default())
    }
}

/// A call that the receiver of another call makes instead of answering.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Reentry {
    pub target: Address,
    pub calldata: Bytes,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Delay {
    pub seconds: U256,
    pub blocks: U256,
}

impl Delay {
    /// How far the clock and the chain have moved on.
    pub(super) fn between(earlier: &Env, later: &Env) -> Self {
        Self {
            seconds: later.block.timestamp.saturating_sub(earlier.block.timestamp),
            blocks: later.block.number.saturating_sub(earlier.block.number),
        }
    }

    pub(super) fn pass(self, env: &mut Env) {
        env.block.timestamp = env.block.timestamp.saturating_add(self.seconds);
        env.block.number = env.block.number.saturating_add(self.blocks);
    }
}

impl AddAssign for Delay {
    fn add_assign(&mut self, other: Self) {
        self.seconds = self.seconds.saturating_add(other.seconds);
        self.blocks = self.blocks.saturating_add(other.blocks);
    }
}
