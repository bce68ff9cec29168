//! What an invariant test reports besides its verdict.

use alloy_primitives::I256;
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default)]
pub struct InvariantFigures {
    /// The runs that were complete when the test ended.
    pub runs: u64,
    /// The calls in those runs, without the discarded ones.
    pub calls: u64,
    pub reverts: u64,
    /// By `path:Contract.function`. Empty unless `show_metrics` is on.
    pub metrics: BTreeMap<String, CallCounts>,
    /// The highest value of an optimisation target.
    pub best: Option<I256>,
    /// Whether the last call of the sequence failed, and not a check after it.
    pub fails_in_call: bool,
    /// Whether the sequence is to be shown as Solidity statements.
    pub show_solidity: bool,
}

impl InvariantFigures {
    /// What Forge reports for a test that was skipped, or failed on replay.
    pub(super) fn single() -> Self {
        Self { runs: 1, calls: 1, reverts: 1, ..Self::default() }
    }
}

/// How the calls of one function ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct CallCounts {
    /// All of them, the reverted and discarded ones included.
    pub calls: u64,
    pub reverts: u64,
    pub discards: u64,
}
