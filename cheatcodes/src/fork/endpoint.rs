//! From an alias or a URL to a node.

use crate::{Cx, Result, Table, env::reveal};
use alloy_primitives::U256;
use skribe_cheatcodes_spec::Vm::*;
use skribe_config::{RpcConfig, Secret};
use skribe_evm::remote::{Endpoint, Node};
use std::{sync::Arc, time::Duration};

pub(super) fn register(table: &mut Table) {
    table.external(|cx, c: rpcUrlCall| url(&cx.config().rpc, &c.rpcAlias));
    table.external(|cx, _: rpcUrlsCall| each_alias(&cx.config().rpc, |key, url| [key, url]));
    table.external(|cx, _: rpcUrlStructsCall| each_alias(&cx.config().rpc, |key, url| Rpc { key, url }));
    table.external(|cx, c: getChain_0Call| known_chain(&cx.config().rpc, c.chainAlias));
    table.external(|cx, c: getChain_1Call| known_chain(&cx.config().rpc, c.chainId.to_string()));
}

pub(super) fn connect(cx: &Cx<'_>, url_or_alias: &str) -> Result<Arc<Node>> {
    Ok(cx.forks().nodes.connect(resolve(&cx.config().rpc, url_or_alias)?)?)
}

pub(super) fn resolve(rpc: &RpcConfig, url_or_alias: &str) -> Result<Endpoint> {
    let mut endpoint = Endpoint {
        url: with_scheme(url(rpc, url_or_alias)?),
        timeout: rpc.eth_rpc_timeout.map(Duration::from_secs),
        retries: rpc.fork_retries,
        first_backoff: rpc.fork_retry_backoff.map(Duration::from_millis),
        accepts_invalid_certificates: rpc.eth_rpc_accept_invalid_certs,
        ignores_proxy: rpc.eth_rpc_no_proxy,
        ..Endpoint::default()
    };
    // These keys belong to `eth_rpc_url`, and no other node that a test names may see them.
    let own_url = rpc.eth_rpc_url.as_ref().and_then(|own| url(rpc, &reveal(own).ok()?).ok());
    if own_url.is_some_and(|own| with_scheme(own) == endpoint.url) {
        endpoint.headers = rpc.eth_rpc_headers.iter().map(reveal).collect::<Result<_, _>>()?;
        endpoint.jwt_secret = rpc.eth_rpc_jwt.as_ref().map(reveal).transpose()?;
    }
    if let Some(named) = rpc.rpc_endpoints.get(url_or_alias) {
        endpoint.retries = named.retries.or(endpoint.retries);
        endpoint.first_backoff = named.retry_backoff.map(Duration::from_millis).or(endpoint.first_backoff);
        if let Some(auth) = &named.auth {
            endpoint.headers.push(format!("Authorization: {}", reveal(auth)?));
        }
    }
    Ok(endpoint)
}

fn url(rpc: &RpcConfig, url_or_alias: &str) -> Result<String> {
    if let Some(named) = rpc.rpc_endpoints.get(url_or_alias) {
        return Ok(reveal(&named.url)?);
    }
    if ["http", "ws", "localhost:", "127.0.0.1:"].iter().any(|start| url_or_alias.starts_with(start)) {
        return Ok(reveal(&Secret::new(url_or_alias))?);
    }
    // A mistyped URL holds its key all the same.
    let is_alias = !url_or_alias.contains(['/', ':', '?']);
    bail!("invalid rpc url: {}", if is_alias { url_or_alias } else { "<hidden>" })
}

fn with_scheme(url: String) -> String {
    if url.contains("://") || !url.contains(':') { url } else { format!("http://{url}") }
}

fn each_alias<T>(rpc: &RpcConfig, entry: fn(String, String) -> T) -> Result<Vec<T>> {
    rpc.rpc_endpoints.keys().map(|alias| Ok(entry(alias.clone(), url(rpc, alias)?))).collect()
}

fn known_chain(rpc: &RpcConfig, alias_or_id: String) -> Result<Chain> {
    let named = alias_or_id.parse().ok().and_then(alloy_chains::Chain::named);
    let chain = named.ok_or_else(|| error!("invalid chain alias: {alias_or_id}"))?;
    let name = chain.to_string();
    let (alias, url) = url(rpc, &name).map_or((alias_or_id, String::new()), |url| (name.clone(), url));
    Ok(Chain { name, chainId: U256::from(chain as u64), chainAlias: alias, rpcUrl: url })
}
