//! Blocks and transactions as nodes send them. Only what execution needs is read, and whatever
//! some network leaves out is optional.

use crate::MAX_EXCESS_BLOB_GAS;
use alloy_chains::{Chain, NamedChain};
use alloy_eips::{eip7702::SignedAuthorization, eip7840::BlobParams};
use alloy_hardforks::EthereumHardfork;
use alloy_primitives::{Address, B256, Bytes, U64, U128, U256, address};
use revm::context::{BlockEnv, TransactionType, TxEnv, transaction::AccessList};
use serde::{Deserialize, Deserializer, Serialize, de::Error};
use std::str::FromStr;

/// The deposits of the OP Stack.
const DEPOSIT_TYPE: u64 = 0x7e;

/// The senders of the bookkeeping of Arbitrum, the OP Stack, Monad, MegaETH and Polygon.
const SYSTEM_SENDERS: [Address; 5] = [
    address!("0x00000000000000000000000000000000000a4b05"),
    address!("0xdeaddeaddeaddeaddeaddeaddeaddeaddead0001"),
    address!("0x6f49a8f621353f12378d0046e7d7e4b9b249dc9e"),
    address!("0xa887dcb9d5f39ef79272801d05abdf707cfbbd1d"),
    Address::ZERO,
];

/// A value of the state. alloy alone would take an empty reply for zero.
pub(super) struct Hex<T>(pub T);

/// What a node can send as hexadecimal text.
pub(super) trait Digits: FromStr {
    const FEWEST: usize = 1;
}

impl Digits for U64 {}
impl Digits for U256 {}
impl Digits for Bytes {
    const FEWEST: usize = 0;
}

impl<'de, T: Digits> Deserialize<'de> for Hex<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        let has_digits = text.strip_prefix("0x").is_some_and(|digits| digits.len() >= T::FEWEST);
        text.parse().ok().filter(|_| has_digits).map(Self).ok_or_else(|| D::Error::custom("not hexadecimal"))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Header {
    number: U64,
    pub(super) hash: Option<B256>,
    timestamp: U256,
    miner: Option<Address>,
    gas_limit: Option<U256>,
    base_fee_per_gas: Option<U256>,
    difficulty: Option<U256>,
    mix_hash: Option<U256>,
    excess_blob_gas: Option<U64>,
    l1_block_number: Option<U256>,
}

impl Header {
    pub fn number(&self) -> u64 {
        self.number.to()
    }

    /// What a test sees on a fork at this block.
    pub fn for_tests(&self, chain_id: u64) -> BlockEnv {
        let mut block = self.plain();
        match Chain::from_id(chain_id).named() {
            // These answer PREVRANDAO with the difficulty.
            Some(NamedChain::BinanceSmartChain | NamedChain::BinanceSmartChainTestnet) => {
                block.prevrandao = Some(block.difficulty.into());
            }
            Some(chain) if chain.is_arbitrum() => block.number = self.l1_block_number.unwrap_or(block.number),
            _ => {}
        }
        if block.difficulty.is_zero() {
            block.difficulty = block.prevrandao.unwrap_or_default().into();
        }
        block
    }

    /// What this block's own transactions see.
    pub fn for_transactions(&self, chain_id: u64) -> BlockEnv {
        let mut block = self.plain();
        if let Some(excess) = self.excess_blob_gas {
            let fraction = blob_params(chain_id, self.timestamp.saturating_to()).update_fraction;
            block.set_blob_excess_gas_and_price(MAX_EXCESS_BLOB_GAS.min(excess.to()), fraction as u64);
        }
        block
    }

    fn plain(&self) -> BlockEnv {
        BlockEnv {
            number: U256::from(self.number),
            timestamp: self.timestamp,
            beneficiary: self.miner.unwrap_or_default(),
            gas_limit: self.gas_limit.unwrap_or(U256::MAX).saturating_to(),
            basefee: self.base_fee_per_gas.unwrap_or_default().saturating_to(),
            difficulty: self.difficulty.unwrap_or_default(),
            prevrandao: Some(self.mix_hash.unwrap_or_default().into()),
            ..BlockEnv::default()
        }
    }
}

fn blob_params(chain_id: u64, timestamp: u64) -> BlobParams {
    match EthereumHardfork::from_chain_and_timestamp(chain_id.into(), timestamp).unwrap_or_default() {
        fork if fork >= EthereumHardfork::Bpo2 => BlobParams::bpo2(),
        EthereumHardfork::Bpo1 => BlobParams::bpo1(),
        fork if fork >= EthereumHardfork::Prague => BlobParams::prague(),
        _ => BlobParams::cancun(),
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct MinedTransaction {
    pub hash: B256,
    block_number: Option<U64>,
    #[serde(rename = "type")]
    kind: Option<U64>,
    from: Option<Address>,
    /// Read only for a known type: the others give these names other shapes.
    #[serde(flatten)]
    fields: serde_json::Map<String, serde_json::Value>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Fields {
    to: Option<Address>,
    gas: U64,
    nonce: U64,
    value: U256,
    input: Bytes,
    gas_price: Option<U128>,
    max_fee_per_gas: Option<U128>,
    max_priority_fee_per_gas: Option<U128>,
    max_fee_per_blob_gas: Option<U128>,
    access_list: Option<AccessList>,
    blob_versioned_hashes: Option<Vec<B256>>,
    authorization_list: Option<Vec<SignedAuthorization>>,
}

impl MinedTransaction {
    /// `None` while it is pending.
    pub fn block(&self) -> Option<u64> {
        self.block_number.map(|number| number.to())
    }

    /// Whether the network itself sent it, by rules that Ethereum does not have.
    pub fn is_system(&self) -> bool {
        self.kind() == DEPOSIT_TYPE || SYSTEM_SENDERS.contains(&self.from.unwrap_or_default())
    }

    fn kind(&self) -> u64 {
        self.kind.unwrap_or_default().to()
    }

    /// Fails for a type that Ethereum does not have.
    pub fn to_env(&self, chain_id: u64) -> Result<TxEnv, String> {
        let (hash, kind) = (self.hash, self.kind());
        if kind > TransactionType::Eip7702 as u64 {
            return Err(format!(
                "cannot run transaction {hash}: its type {kind:#x} is not one of Ethereum's"
            ));
        }
        let fields = Fields::deserialize(&self.fields)
            .map_err(|cause| format!("cannot read transaction {hash}: {cause}"))?;
        let has_fee_cap = kind >= TransactionType::Eip1559 as u64;
        let gas_price = if has_fee_cap { fields.max_fee_per_gas } else { fields.gas_price };
        let mut tx = TxEnv {
            tx_type: kind as u8,
            caller: self.from.unwrap_or_default(),
            kind: fields.to.into(),
            gas_limit: fields.gas.to(),
            nonce: fields.nonce.to(),
            value: fields.value,
            data: fields.input,
            chain_id: Some(chain_id),
            gas_price: gas_price.unwrap_or_default().to(),
            gas_priority_fee: fields.max_priority_fee_per_gas.filter(|_| has_fee_cap).map(|fee| fee.to()),
            max_fee_per_blob_gas: fields.max_fee_per_blob_gas.unwrap_or_default().to(),
            access_list: fields.access_list.unwrap_or_default(),
            blob_hashes: fields.blob_versioned_hashes.unwrap_or_default(),
            authorization_list: Vec::new(),
        };
        tx.set_signed_authorization(fields.authorization_list.unwrap_or_default());
        Ok(tx)
    }
}
