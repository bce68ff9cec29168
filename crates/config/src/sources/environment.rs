//! `FOUNDRY_*`, `DAPP_*` and `SKRIBE_*` variables.

use std::{collections::BTreeMap, env};

use figment::value::Value;

use super::{DEFAULT_PROFILE, Layer};
use crate::known_keys::SKRIBE_TABLE;

/// Not read as plain keys. The first two grant powers that only the project's owner may grant.
const NOT_KEYS: [&str; 4] = ["ffi", "fs_permissions", "remappings", "libraries"];

/// Keys and values are read recursively. No setting has this many parts or brackets.
const MAX_DEPTH: usize = 32;

/// Tables whose keys a variable can name: `FOUNDRY_FUZZ_RUNS` is `fuzz.runs`.
const TABLES: [&str; 3] = ["fuzz", "invariant", "vyper"];

/// dapptools' own names, each with the key it sets. Later rows win.
const DAPPTOOLS: [(&str, &str); 8] = [
    ("DAPP_TEST_NUMBER", "block_number"),
    ("DAPP_TEST_NUMBER", "fork_block_number"),
    ("DAPP_FORK_BLOCK", "fork_block_number"),
    ("DAPP_TEST_ADDRESS", "sender"),
    ("DAPP_TEST_TIMESTAMP", "block_timestamp"),
    ("DAPP_BUILD_OPTIMIZE_RUNS", "optimizer_runs"),
    ("DAPP_TEST_FUZZ_RUNS", "fuzz.runs"),
    ("DAPP_TEST_DEPTH", "invariant.depth"),
];

/// The variables of a process, by upper-case name.
pub(crate) struct Environment(BTreeMap<String, String>);

impl Environment {
    pub(crate) fn of_process() -> Self {
        Self::of(
            env::vars_os().filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok())),
        )
    }

    pub(crate) fn of(variables: impl IntoIterator<Item = (String, String)>) -> Self {
        Self(variables.into_iter().map(|(name, value)| (name.to_uppercase(), value)).collect())
    }

    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(|value| value.trim())
    }

    /// The first of `names` that is set, with its value.
    pub(crate) fn first_of<'a>(&self, names: [&'a str; 2]) -> Option<(&'a str, &str)> {
        names.into_iter().find_map(|name| Some((name, self.get(name)?)))
    }

    pub(crate) fn profile(&self) -> &str {
        self.get("FOUNDRY_PROFILE").filter(|name| !name.is_empty()).unwrap_or(DEFAULT_PROFILE)
    }

    /// One layer per variable that sets a key, weakest first.
    pub(crate) fn layers(&self) -> Vec<Layer> {
        let mut layers = Vec::new();
        let mut set = |name: &str, key: &str, value: Value| layers.push(Layer::new(name).with(key, value));

        for (name, key, value) in self.prefixed("DAPP_") {
            set(name, &key, value);
        }
        for (name, key, value) in self.prefixed("DAPP_TEST_").filter(|(_, key, _)| key != "cache") {
            set(name, &key, value);
        }
        for (name, key) in DAPPTOOLS {
            if let Some(text) = self.get(name) {
                set(name, key, loosely_typed(text));
            }
        }
        if let Some(text) = self.get("DAPP_BUILD_OPTIMIZE") {
            let on = [("0", false), ("1", true)].into_iter().find(|&(digit, _)| digit == text);
            set("DAPP_BUILD_OPTIMIZE", "optimizer", on.map_or_else(|| text.into(), |(_, on)| on.into()));
        }
        if let Some((name, list)) = self.first_of(["DAPP_LIBRARIES", "FOUNDRY_LIBRARIES"]) {
            let entries = list.trim_matches(['[', ']']).split(',').map(str::trim);
            set(name, "libraries", entries.filter(|entry| !entry.is_empty()).collect::<Vec<_>>().into());
        }
        // In reverse, so that FOUNDRY_SOLC beats FOUNDRY_SOLC_VERSION.
        for (name, key, value) in self.prefixed("FOUNDRY_").rev() {
            set(name, &dotted(key), value);
        }
        for (name, key, value) in self.prefixed("SKRIBE_") {
            set(name, &format!("{SKRIBE_TABLE}.{key}"), value);
        }
        layers
    }

    fn prefixed(&self, prefix: &str) -> impl DoubleEndedIterator<Item = (&str, String, Value)> {
        self.0.iter().filter_map(move |(name, text)| {
            let key = name.strip_prefix(prefix)?.to_lowercase();
            let is_key = !NOT_KEYS.contains(&key.as_str()) && key.matches('.').count() < MAX_DEPTH;
            is_key.then(|| (name.as_str(), key, loosely_typed(text)))
        })
    }
}

fn dotted(key: String) -> String {
    match key.split_once('_') {
        Some((table, rest)) if TABLES.contains(&table) => format!("{table}.{rest}"),
        _ => key,
    }
}

/// A number, boolean, `[list]` or `{table}` where the text reads as one, else the text.
fn loosely_typed(text: &str) -> Value {
    if text.matches(['[', '{']).count() > MAX_DEPTH {
        return text.into();
    }
    let Ok(value) = text.parse();
    value
}
