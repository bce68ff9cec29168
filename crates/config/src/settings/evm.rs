use alloy_primitives::{Address, B256, U256, address};
use serde::Deserialize;

use crate::{
    EvmVersion,
    values::{number, some_chain_id, some_hardfork, some_number},
};

/// The account that calls `setUp` and the getters, whatever `sender` is set to.
pub const DEFAULT_SENDER: Address = address!("0x1804c8AB1F12E6bbf3894d4083f33e07309d1f38");
/// Where public chains have the CREATE2 factory that they share.
pub const CREATE2_FACTORY: Address = address!("0x4e59b44847b379578588920cA78FbF26c0B4956C");

/// The chain, block and transaction that tests run in.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default)]
pub struct EvmConfig {
    pub sender: Address,
    #[serde(deserialize_with = "number")]
    pub initial_balance: U256,
    /// `None` means 31337, or a fork's own.
    #[serde(deserialize_with = "some_chain_id")]
    pub chain_id: Option<u64>,
    /// Read it through [`Config::execution_version`](crate::Config::execution_version).
    #[serde(deserialize_with = "some_hardfork")]
    pub hardfork: Option<EvmVersion>,
    #[serde(deserialize_with = "number")]
    pub gas_limit: u64,
    pub gas_price: Option<u64>,
    #[serde(deserialize_with = "number")]
    pub block_number: U256,
    #[serde(deserialize_with = "number")]
    pub block_timestamp: U256,
    pub block_base_fee_per_gas: u64,
    pub block_coinbase: Address,
    pub block_difficulty: u64,
    pub block_prevrandao: B256,
    /// `None` means `gas_limit`.
    #[serde(deserialize_with = "some_number")]
    pub block_gas_limit: Option<u64>,
    pub disable_block_gas_limit: bool,
    pub enable_tx_gas_limit: bool,
    pub memory_limit: u64,
    /// `None` means no limit.
    pub code_size_limit: Option<usize>,
    pub isolate: bool,
    /// Only a gas report has switched `isolate` on. As in Forge, any inline setting switches it off again.
    #[serde(skip)]
    pub isolate_is_implied: bool,
    pub create2_deployer: Address,
    pub always_use_create_2_factory: bool,
}

impl Default for EvmConfig {
    fn default() -> Self {
        Self {
            sender: DEFAULT_SENDER,
            initial_balance: U256::from((1u128 << 96) - 1),
            chain_id: None,
            hardfork: None,
            gas_limit: 1 << 30,
            gas_price: None,
            block_number: U256::ONE,
            block_timestamp: U256::ONE,
            block_base_fee_per_gas: 0,
            block_coinbase: Address::ZERO,
            block_difficulty: 0,
            block_prevrandao: B256::ZERO,
            block_gas_limit: None,
            disable_block_gas_limit: false,
            enable_tx_gas_limit: false,
            memory_limit: 1 << 27,
            code_size_limit: None,
            isolate: false,
            isolate_is_implied: false,
            create2_deployer: CREATE2_FACTORY,
            always_use_create_2_factory: false,
        }
    }
}
