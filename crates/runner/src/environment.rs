//! A project's settings in the engine's terms.

use alloy_primitives::U256;
use revm::{context::BlockEnv, primitives::hardfork::SpecId};
use skribe_config::Config;
use skribe_evm::{Env, Limits};

const DEFAULT_CHAIN_ID: u64 = 31337;

pub(crate) fn env(config: &Config) -> Env {
    let evm = &config.evm;
    let block = BlockEnv {
        number: evm.block_number,
        timestamp: evm.block_timestamp,
        beneficiary: evm.block_coinbase,
        gas_limit: limits(config).gas,
        basefee: evm.block_base_fee_per_gas,
        difficulty: U256::from(evm.block_difficulty),
        prevrandao: Some(evm.block_prevrandao),
        ..BlockEnv::default()
    };
    let gas_price = evm.gas_price.unwrap_or_default().into();
    Env { block, chain_id: evm.chain_id.unwrap_or(DEFAULT_CHAIN_ID), spec: spec(config), gas_price }
}

pub(crate) fn limits(config: &Config) -> Limits {
    let evm = &config.evm;
    Limits {
        gas: evm.block_gas_limit.unwrap_or(evm.gas_limit),
        memory: evm.memory_limit,
        code_size: evm.code_size_limit,
        enforce_block_gas_limit: !evm.disable_block_gas_limit,
        enforce_tx_gas_cap: evm.enable_tx_gas_limit,
    }
}

pub(crate) fn spec(config: &Config) -> SpecId {
    skribe_cheatcodes::hard_fork_of(config.execution_version())
}
