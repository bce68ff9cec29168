use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, de::Error};

use crate::{Pattern, Secret, values::chain_id};

/// The nodes that forks read from.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct RpcConfig {
    pub rpc_endpoints: BTreeMap<String, RpcEndpoint>,
    /// The URL, or the alias in `rpc_endpoints`, that every test forks (`--fork-url`).
    pub eth_rpc_url: Option<Secret>,
    pub fork_block_number: Option<u64>,
    pub eth_rpc_jwt: Option<Secret>,
    /// In seconds.
    pub eth_rpc_timeout: Option<u64>,
    /// Each as `Name: value`.
    pub eth_rpc_headers: Vec<Secret>,
    pub eth_rpc_accept_invalid_certs: bool,
    pub eth_rpc_no_proxy: bool,
    pub rpc_storage_caching: StorageCaching,
    pub no_storage_caching: bool,
    pub fork_retries: Option<u32>,
    /// In milliseconds.
    pub fork_retry_backoff: Option<u64>,
}

/// One entry of `[rpc_endpoints]`.
#[derive(Clone, Debug)]
pub struct RpcEndpoint {
    pub url: Secret,
    /// The value of the `Authorization` header.
    pub auth: Option<Secret>,
    pub retries: Option<u32>,
    /// In milliseconds.
    pub retry_backoff: Option<u64>,
}

impl<'de> Deserialize<'de> for RpcEndpoint {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct Table {
            #[serde(alias = "url")]
            endpoint: Option<Secret>,
            endpoints: Vec<Secret>,
            auth: Option<Secret>,
            retries: Option<u32>,
            retry_backoff: Option<u64>,
        }

        #[derive(Deserialize)]
        #[serde(untagged, expecting = "expected a URL, or a table with an `endpoint`")]
        enum Written {
            Url(Secret),
            Table(Table),
        }

        let Table { endpoint, endpoints, auth, retries, retry_backoff } =
            match Written::deserialize(deserializer)? {
                Written::Url(url) => Table { endpoint: Some(url), ..Table::default() },
                Written::Table(table) => table,
            };
        match (endpoint, endpoints.into_iter().next()) {
            (Some(url), None) | (None, Some(url)) => Ok(Self { url, auth, retries, retry_backoff }),
            _ => Err(D::Error::custom("expected exactly one of `endpoint` and `endpoints`")),
        }
    }
}

/// Which forks may keep their state on disk.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct StorageCaching {
    pub chains: CachedChains,
    pub endpoints: CachedEndpoints,
}

#[derive(Clone, Debug, Default)]
pub enum CachedChains {
    #[default]
    All,
    Only(Vec<u64>),
}

impl CachedChains {
    pub fn contains(&self, chain_id: u64) -> bool {
        match self {
            Self::All => true,
            Self::Only(ids) => ids.contains(&chain_id),
        }
    }
}

impl<'de> Deserialize<'de> for CachedChains {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        struct Chain(#[serde(deserialize_with = "chain_id")] u64);

        #[derive(Deserialize)]
        #[serde(untagged, expecting = "expected `all`, `none` or a list of chains")]
        enum Written {
            Word(String),
            List(Vec<Chain>),
        }

        match Written::deserialize(deserializer)? {
            Written::Word(word) if word == "all" => Ok(Self::All),
            Written::Word(word) if word == "none" => Ok(Self::Only(Vec::new())),
            Written::Word(word) => Err(D::Error::unknown_variant(&word, &["all", "none"])),
            Written::List(chains) => Ok(Self::Only(chains.into_iter().map(|Chain(id)| id).collect())),
        }
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "String")]
pub enum CachedEndpoints {
    #[default]
    All,
    Remote,
    Matching(Pattern),
}

impl CachedEndpoints {
    pub fn contains(&self, url: &str) -> bool {
        match self {
            Self::All => true,
            Self::Remote => !["localhost:", "127.0.0.1:"].iter().any(|local| url.contains(local)),
            Self::Matching(pattern) => pattern.is_match(url),
        }
    }
}

impl TryFrom<String> for CachedEndpoints {
    type Error = regex::Error;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        match text.as_str() {
            "all" => Ok(Self::All),
            "remote" => Ok(Self::Remote),
            pattern => pattern.parse().map(Self::Matching),
        }
    }
}
