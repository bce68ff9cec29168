//! What a node knows of its chain: blocks, transactions and events.

use super::{
    Endpoint, Header, MinedTransaction, Remote, RequestError, client::Client, failure, memo::Memo,
    reply::malformed,
};
use crate::WorldError;
use alloy_primitives::{B256, U64, U128};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};
use std::{
    convert::Infallible,
    fmt,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

/// The namespaces whose methods leave a node as it is, `eth_send*` aside.
const READING_NAMESPACES: [&str; 6] = ["eth_", "net_", "web3_", "debug_trace", "debug_get", "trace_"];

/// The nodes of a run, and the state that has been read from them.
#[derive(Default)]
pub struct Nodes {
    /// By URL and headers.
    nodes: Memo<(String, Vec<String>), Arc<Node>>,
    states: Memo<StateKey, Arc<Remote>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct StateKey {
    url: String,
    block: (u64, Option<B256>),
    revision: usize,
}

impl Nodes {
    /// Fails if the endpoint is not valid. Whether it can be reached shows at the first request.
    pub fn connect(&self, endpoint: Endpoint) -> Result<Arc<Node>, WorldError> {
        self.nodes.get((endpoint.url.clone(), endpoint.headers.clone()), || {
            let client = Client::new(endpoint).map_err(WorldError)?;
            Ok(Arc::new(Node { client, answers: Memo::default(), revision: AtomicUsize::new(0) }))
        })
    }

    /// The state after the block with this header.
    pub fn state(&self, node: &Arc<Node>, header: &Header) -> Arc<Remote> {
        let block = (header.number(), header.hash);
        let key = StateKey { url: node.url().to_owned(), block, revision: node.revision() };
        let new = || Ok::<_, Infallible>(Arc::new(Remote::new(node.clone(), header)));
        let Ok(state) = self.states.get(key, new);
        state
    }

    /// Writes what is new in the states that are kept on disk.
    pub fn save(&self) {
        self.states.entries().iter().for_each(|(_, state)| state.save());
    }
}

impl fmt::Debug for Nodes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Nodes").finish_non_exhaustive()
    }
}

/// One node. A [`WorldError`] from it also ends the running transaction.
pub struct Node {
    pub(super) client: Client,
    /// By method and parameters.
    answers: Memo<String, Arc<Value>>,
    /// How often a test may have changed the node.
    revision: AtomicUsize,
}

impl fmt::Debug for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Node").finish_non_exhaustive()
    }
}

impl Node {
    /// It may hold a key.
    pub fn url(&self) -> &str {
        &self.client.endpoint.url
    }

    pub fn chain_id(&self) -> Result<u64, WorldError> {
        self.ask::<U64>("the chain id", "eth_chainId", json!([])).map(|id| id.to())
    }

    pub fn gas_price(&self) -> Result<u128, WorldError> {
        self.ask::<U128>("the gas price", "eth_gasPrice", json!([])).map(|price| price.to())
    }

    /// The one question that is asked anew each time.
    pub fn latest_header(&self) -> Result<Header, WorldError> {
        let header = self.client.wait(self.client.read("eth_getBlockByNumber", json!(["latest", false])));
        header.map_err(|cause| failure::raise("the latest block", cause))
    }

    /// A block without its transactions' bodies, as much of it as `T` reads.
    pub fn header<T: DeserializeOwned>(&self, number: u64) -> Result<Option<T>, WorldError> {
        self.ask(format_args!("block {number}"), "eth_getBlockByNumber", json!([U64::from(number), false]))
    }

    pub fn transaction(&self, hash: B256) -> Result<Option<MinedTransaction>, WorldError> {
        self.ask(format_args!("transaction {hash}"), "eth_getTransactionByHash", json!([hash]))
    }

    pub fn transactions_of(&self, block: u64) -> Result<Vec<MinedTransaction>, WorldError> {
        #[derive(Deserialize)]
        struct Body {
            transactions: Vec<MinedTransaction>,
        }
        let params = json!([U64::from(block), true]);
        Ok(self.ask::<Body>(format_args!("block {block}"), "eth_getBlockByNumber", params)?.transactions)
    }

    pub fn logs<T: DeserializeOwned>(&self, filter: Value) -> Result<Vec<T>, WorldError> {
        self.ask("logs", "eth_getLogs", json!([filter]))
    }

    /// Sends a test's own request. A refusal is an answer that the test may expect.
    pub fn request(&self, method: &str, params: Value) -> Result<Value, RequestError> {
        let only_reads = !method.starts_with("eth_send")
            && READING_NAMESPACES.iter().any(|namespace| method.starts_with(namespace));
        let result = self.client.wait(self.client.send(method, params, only_reads));
        if !only_reads {
            self.revision.fetch_add(1, Relaxed);
            self.answers.clear();
        }
        if let Err(RequestError::Unanswered(cause)) = &result {
            failure::raise("an answer for vm.rpc", cause);
        }
        result
    }

    pub(super) fn revision(&self) -> usize {
        self.revision.load(Relaxed)
    }

    /// What tells this start of a development node from any other. Block hashes do not: such a
    /// node has those of the chain that it forks, or of its last start, over state of its own.
    pub(super) fn instance(&self) -> Result<Option<String>, RequestError> {
        if !self.client.is_local() {
            return Ok(None);
        }
        match self.answer("hardhat_metadata", json!([])) {
            Ok(metadata) => Ok(metadata.get("instanceId").map(Value::to_string)),
            Err(RequestError::Refused(_)) => Ok(None),
            Err(error) => Err(error),
        }
    }

    fn ask<T: DeserializeOwned>(
        &self,
        what: impl fmt::Display,
        method: &str,
        params: Value,
    ) -> Result<T, WorldError> {
        let answer = self.answer(method, params).map_err(|cause| failure::raise(&what, cause))?;
        T::deserialize(&*answer).map_err(|_| failure::raise(&what, malformed(method)))
    }

    fn answer(&self, method: &str, params: Value) -> Result<Arc<Value>, RequestError> {
        self.answers.get(format!("{method}{params}"), || self.client.wait(self.client.read(method, params)))
    }
}
