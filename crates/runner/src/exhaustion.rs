//! Failures by an endless loop. Each attempt to shrink one would take seconds, so a first pass gives up sooner,
//! and its result counts if it fails under the real limits too.

use crate::executor::{Checkpoint, Executor};
use skribe_cheatcodes::is_past_a_limit;
use skribe_config::Config;
use skribe_evm::Receipt;
use std::sync::Arc;

/// In gas, and in work that is not metered.
const SHORT_LIMIT: u64 = 1 << 22;
/// Under a lower gas limit, attempts are quick anyway.
const LIMIT_WORTH_SHORTENING: u64 = 1 << 25;

impl Checkpoint {
    /// The same state with less patience, if a failure for `reason` is one of running out of it.
    pub(crate) fn impatient(&self, reason: &str) -> Option<Self> {
        let mut config = Config::clone(self.config());
        let gas = config.evm.block_gas_limit.unwrap_or(config.evm.gas_limit);
        let is_slow = match reason {
            "EvmError: OutOfGas" => gas > LIMIT_WORTH_SHORTENING,
            _ => is_past_a_limit(reason),
        };
        config.evm.block_gas_limit = Some(gas.min(SHORT_LIMIT));
        config.skribe.work_limit = Some(config.skribe.work_limit.unwrap_or(SHORT_LIMIT).min(SHORT_LIMIT));
        let mut impatient = (is_slow && config.harness.is_none()).then(|| self.clone())?;
        impatient.suite.config = Arc::new(config);
        Some(impatient)
    }
}

impl Executor {
    /// What the last transaction did, in gas, with one for each opcode that ran unmetered.
    pub(crate) fn work(&self, receipt: &Receipt) -> u64 {
        receipt.gas_used.saturating_add(self.cheats.record.budget.effort())
    }
}
