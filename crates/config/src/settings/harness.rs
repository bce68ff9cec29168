use alloy_primitives::{Address, Bytes, U160, U256, address};

/// The code of the panic that a failed `assert` raises.
pub const ASSERT_PANIC: u8 = 0x01;

/// How a contract in the style of Echidna or Medusa is deployed, called and judged. Defaults are Echidna's.
#[derive(Clone, Debug)]
pub struct HarnessConfig {
    pub tests: HarnessTests,
    pub deployer: Address,
    /// Where the harness goes. `None` leaves that to the deployer's nonce.
    pub address: Option<Address>,
    /// What the harness's constructor is sent.
    pub balance: U256,
    /// What is deployed, in order. The harness comes last unless it is listed.
    pub deployments: Vec<Deployed>,
    /// See [`Self::sets_up`].
    pub calls_set_up: bool,
    /// There is at least one.
    pub senders: Vec<Address>,
    pub property_sender: Address,
    /// What the senders and the deployer start with.
    pub sender_balance: U256,
    pub max_value: U256,
    pub max_time_delay: u64,
    pub max_block_delay: u64,
    pub call_gas: u64,
    pub property_gas: u64,
    /// Whether every known contract is called, and not only the harness.
    pub calls_all_contracts: bool,
    pub calls_views: bool,
    pub filter: FunctionFilter,
}

/// What counts as a test of a harness. With nothing switched on, a campaign only explores.
#[derive(Clone, Debug)]
pub struct HarnessTests {
    pub properties: bool,
    pub optimizations: bool,
    pub assertions: bool,
    pub overflows: bool,
    pub destruction: bool,
    /// Functions with this prefix are tests in the modes that ask functions, and are never called in a sequence.
    pub reserved_prefix: Option<String>,
    /// Functions with these prefixes are tests if they have a test's types, and else are called like any other.
    pub property_prefixes: Vec<String>,
    pub optimization_prefixes: Vec<String>,
    /// The panic codes that count as failed assertions.
    pub panics: Vec<u8>,
    /// Whether any failed assertion counts in a call to another contract, or only `AssertionFailed` events.
    pub asserts_in_all_contracts: bool,
}

/// A contract that is deployed before the campaign.
#[derive(Clone, Debug)]
pub struct Deployed {
    pub code: DeployedCode,
    /// `None` leaves it to the deployer's nonce.
    pub address: Option<Address>,
    pub balance: U256,
    /// The constructor's arguments by name.
    pub arguments: serde_json::Map<String, serde_json::Value>,
    /// Whether it is called even if not all contracts are.
    pub is_target: bool,
}

#[derive(Clone, Debug)]
pub enum DeployedCode {
    /// `Name` or `path:Name`.
    Contract(String),
    Creation(Bytes),
}

/// Functions by `Contract.name(types)`.
#[derive(Clone, Debug)]
pub enum FunctionFilter {
    Only(Vec<String>),
    Except(Vec<String>),
}

impl HarnessConfig {
    /// Whether `setUp` is called of a harness that has these functions.
    pub fn sets_up(&self, signatures: &[String]) -> bool {
        self.calls_set_up
            && ["setUp()", "IS_TEST()"].iter().all(|needed| signatures.iter().any(|it| it == needed))
    }
}

impl FunctionFilter {
    pub fn admits(&self, contract: &str, signature: &str) -> bool {
        let (Self::Only(names) | Self::Except(names)) = self;
        let is_listed = names.iter().any(|name| name.split_once('.') == Some((contract, signature)));
        is_listed == matches!(self, Self::Only(_))
    }
}

impl Default for HarnessTests {
    fn default() -> Self {
        Self {
            properties: true,
            optimizations: false,
            assertions: false,
            overflows: false,
            destruction: false,
            reserved_prefix: Some("echidna_".into()),
            property_prefixes: vec!["property_".into()],
            optimization_prefixes: vec!["optimize_".into()],
            panics: vec![ASSERT_PANIC],
            asserts_in_all_contracts: false,
        }
    }
}

impl Default for HarnessConfig {
    fn default() -> Self {
        let senders = [0x10000, 0x20000, 0x30000].map(|number| Address::from(U160::from(number)));
        Self {
            tests: HarnessTests::default(),
            deployer: senders[2],
            address: Some(address!("0x00a329c0648769a73afac7f9381e08fb43dbea72")),
            balance: U256::ZERO,
            deployments: Vec::new(),
            calls_set_up: true,
            senders: senders.into(),
            property_sender: senders[0],
            sender_balance: U256::from(u32::MAX),
            max_value: U256::from(100 * 10_u128.pow(18)),
            max_time_delay: 604_800,
            max_block_delay: 60_480,
            call_gas: 12_500_000,
            property_gas: 12_500_000,
            calls_all_contracts: false,
            calls_views: true,
            filter: FunctionFilter::Except(Vec::new()),
        }
    }
}
