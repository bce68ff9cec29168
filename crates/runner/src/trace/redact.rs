//! What traces leave out of cheatcode calls: keys, node URLs, the environment, and whole documents.

use crate::discovery::name_in;
use alloy_dyn_abi::DynSolValue;
use alloy_json_abi::Function;
use alloy_primitives::{Bytes, Selector, map::SelectorMap};
use revm_inspectors::tracing::types::CallTrace;
use skribe_cheatcodes::CHEATCODE_ADDRESS;
use std::sync::LazyLock;

const KEY: &str = "<pk>";
const URL: &str = "<rpc url>";

/// Where a cheatcode takes a secret.
enum Secret {
    /// Any argument may be one, or lead to one.
    All,
    Key {
        position: usize,
    },
    /// An argument that may be a URL, or else an alias or another harmless value.
    Url {
        position: usize,
    },
}

fn secret(signature: &str) -> Option<Secret> {
    let name = name_in(signature);
    let takes_key =
        signature[name.len()..].starts_with("(uint256") || signature[name.len()..].starts_with("((");
    match name {
        "addr" | "createWallet" | "deriveKey" | "rememberKey" | "rememberKeys" | "createEd25519Key" => {
            Some(Secret::All)
        }
        // With the nonce, a signature gives the key away.
        "publicKeyP256" | "publicKeyEd25519" | "signWithNonceUnsafe" => Some(Secret::All),
        "broadcast" | "startBroadcast" | "getNonce" if takes_key => Some(Secret::All),
        "sign" | "signCompact" | "signP256" if takes_key => Some(Secret::Key { position: 0 }),
        "signDelegation" | "signAndAttachDelegation" => Some(Secret::Key { position: 1 }),
        "signEd25519" => Some(Secret::Key { position: 2 }),
        "createFork" | "createSelectFork" | "rpc" => Some(Secret::Url { position: 0 }),
        "envOr" | "setEnv" => Some(Secret::Url { position: 1 }),
        _ => None,
    }
}

/// What stands for a cheatcode's first argument, below the highest verbosity.
fn document(name: &str) -> Option<&'static str> {
    match name {
        "parseJson" | "keyExists" | "keyExistsJson" => Some("<JSON file>"),
        "parseToml" | "keyExistsToml" => Some("<TOML file>"),
        _ if name.contains("Toml") => Some("<stringified TOML>"),
        _ if ["Json", "JsonType", "JsonTypeArray", "JsonKeys"].iter().any(|end| name.ends_with(end))
            && name != "writeJson" =>
        {
            None
        }
        _ if name == "writeJson" || name.starts_with("parseJson") || name.starts_with("serialize") => {
            Some("<stringified JSON>")
        }
        _ => None,
    }
}

/// The arguments of a cheatcode, if they are not to be shown as they are.
pub(super) fn arguments(
    function: &Function,
    values: &[DynSolValue],
    shows_documents: bool,
) -> Option<Vec<String>> {
    let is_url = |text: &str| text.contains(['/', ':']);
    let (position, placeholder) = match secret(&function.signature()) {
        Some(Secret::All) => return Some(vec![KEY.into()]),
        Some(Secret::Key { position }) => (position, KEY),
        Some(Secret::Url { position }) => {
            values.get(position)?.as_str().filter(|text| is_url(text)).map(|_| (position, URL))?
        }
        None => (0, document(&function.name).filter(|_| !shows_documents)?),
    };
    let mut texts: Vec<_> = values.iter().map(skribe_abi::pretty).collect();
    *texts.get_mut(position)? = format!("{placeholder:?}");
    Some(texts)
}

/// What stands for the results of the cheatcode `name`.
pub(super) fn results(name: &str, shows_documents: bool) -> Option<&'static str> {
    match name {
        "createWallet" | "deriveKey" | "createEd25519Key" => Some(KEY),
        "promptSecret" | "promptSecretUint" => Some("<secret>"),
        "rpcUrl" | "rpcUrls" | "rpcUrlStructs" | "getChain" => Some(URL),
        "parseJson" if !shows_documents => Some("<encoded JSON value>"),
        "readFile" if !shows_documents => Some("<file>"),
        _ => (name.starts_with("env") || name == "resolveEnv").then_some("<env var value>"),
    }
}

/// What stands for a parameter of an internal function, such as those of forge-std's `makeAddrAndKey`.
pub(super) fn parameter(name: &str) -> Option<&'static str> {
    match name {
        "privateKey" | "mnemonic" => Some(KEY),
        "rpcUrl" | "urlOrAlias" => Some(URL),
        _ => None,
    }
}

/// Drops the raw arguments and results that may hold a secret.
pub(super) fn raw(trace: &mut CallTrace) {
    static SIGNATURES: LazyLock<SelectorMap<&str>> = LazyLock::new(|| {
        skribe_cheatcodes_spec::declared().map(|(selector, signature)| (selector.into(), signature)).collect()
    });

    let selector =
        trace.data.first_chunk().map(Selector::from).filter(|_| trace.address == CHEATCODE_ADDRESS);
    let Some(signature) = selector.and_then(|selector| SIGNATURES.get(&selector)) else { return };
    if secret(signature).is_some() {
        trace.data.truncate(Selector::len_bytes());
    }
    if trace.success && results(name_in(signature), true).is_some() {
        trace.output = Bytes::new();
    }
}
