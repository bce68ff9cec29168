use alloy_primitives::{Address, B256, U256};
use clap::Args;
use skribe_config::Overrides;

#[derive(Args)]
#[command(next_help_heading = "EVM options")]
pub(crate) struct EvmFlags {
    /// Let tests start other programs
    #[arg(long)]
    ffi: bool,

    /// Run each call that a test makes as a transaction of its own
    #[arg(long)]
    isolate: bool,

    /// The account that deploys and calls the test contracts
    #[arg(long, value_name = "ADDRESS")]
    sender: Option<Address>,

    /// The balance that a test contract starts with
    #[arg(long, value_name = "WEI")]
    initial_balance: Option<U256>,

    /// The chain's name or id
    #[arg(long, visible_alias = "chain-id")]
    chain: Option<String>,

    /// The gas price
    #[arg(long, value_name = "WEI")]
    gas_price: Option<u64>,

    /// The block's base fee
    #[arg(long, visible_alias = "base-fee", value_name = "WEI")]
    block_base_fee_per_gas: Option<u64>,

    /// The block's coinbase
    #[arg(long, value_name = "ADDRESS")]
    block_coinbase: Option<Address>,

    /// The block's timestamp
    #[arg(long, value_name = "SECONDS")]
    block_timestamp: Option<u64>,

    /// The block's number
    #[arg(long, value_name = "NUMBER")]
    block_number: Option<u64>,

    /// The block's difficulty
    #[arg(long, value_name = "NUMBER")]
    block_difficulty: Option<u64>,

    /// The block's prevrandao
    #[arg(long, value_name = "HASH")]
    block_prevrandao: Option<B256>,

    /// The gas limit of the block and of each test
    #[arg(long, visible_alias = "gas-limit", value_name = "GAS")]
    block_gas_limit: Option<u64>,

    /// Let a transaction use more gas than its block has
    #[arg(long, visible_aliases = ["no-block-gas-limit", "no-gas-limit"])]
    disable_block_gas_limit: bool,

    /// Enforce the cap on a transaction's gas (EIP-7825)
    #[arg(long, visible_alias = "tx-gas-limit")]
    enable_tx_gas_limit: bool,

    /// The largest size of a contract's code
    #[arg(long, value_name = "BYTES")]
    code_size_limit: Option<usize>,

    /// The most memory that one transaction may use
    #[arg(long, value_name = "BYTES")]
    memory_limit: Option<u64>,

    /// Send every CREATE2 through the factory
    #[arg(long = "always-use-create-2-factory")]
    always_use_create_2_factory: bool,

    /// The address of the CREATE2 factory
    #[arg(long, value_name = "ADDRESS")]
    create2_deployer: Option<Address>,
}

impl EvmFlags {
    pub(crate) fn apply(&self, overrides: &mut Overrides) {
        overrides
            .switch_on("ffi", self.ffi)
            .switch_on("isolate", self.isolate)
            .set_text("sender", self.sender)
            .set_text("initial_balance", self.initial_balance)
            .set_text("chain_id", self.chain.as_ref())
            .set_some("gas_price", self.gas_price)
            .set_some("block_base_fee_per_gas", self.block_base_fee_per_gas)
            .set_text("block_coinbase", self.block_coinbase)
            .set_some("block_timestamp", self.block_timestamp)
            .set_some("block_number", self.block_number)
            .set_some("block_difficulty", self.block_difficulty)
            .set_text("block_prevrandao", self.block_prevrandao)
            .set_some("block_gas_limit", self.block_gas_limit)
            .switch_on("disable_block_gas_limit", self.disable_block_gas_limit)
            .switch_on("enable_tx_gas_limit", self.enable_tx_gas_limit)
            .set_some("code_size_limit", self.code_size_limit)
            .set_some("memory_limit", self.memory_limit)
            .switch_on("always_use_create_2_factory", self.always_use_create_2_factory)
            .set_text("create2_deployer", self.create2_deployer);
    }
}
