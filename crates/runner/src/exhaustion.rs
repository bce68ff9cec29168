//! Failures by an endless loop. Each attempt to shrink one would take seconds, so a first pass gives up sooner,
//! and its result counts if it fails under the real limits too.

use crate::executor::{Checkpoint, Executor};
use skribe_config::Config;
use skribe_evm::Receipt;
use std::sync::Arc;

/// In gas, and in opcodes while the meter is paused.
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
            _ => reason.contains("with gas metering paused"),
        };
        (config.evm.block_gas_limit, config.evm.unmetered_opcodes) =
            (Some(gas.min(SHORT_LIMIT)), SHORT_LIMIT);
        let mut impatient = (is_slow && config.harness.is_none()).then(|| self.clone())?;
        impatient.suite.config = Arc::new(config);
        Some(impatient)
    }
}

impl Executor {
    /// What the last transaction did, in gas, with one for each opcode that ran unmetered.
    pub(crate) fn work(&self, receipt: &Receipt) -> u64 {
        receipt.gas_used.saturating_add(self.cheats.record.unmetered.opcodes())
    }
}
