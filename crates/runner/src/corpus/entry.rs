//! The format of a file in a corpus.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::{fmt, path::Path};

/// Raise this when a release would misread the files of another.
const VERSION: u64 = 1;

/// One input: a case of a fuzz test, or a sequence.
#[derive(Deserialize)]
pub(crate) struct Entry {
    pub calls: Vec<StoredCall>,
}

/// A fuzz test's case has only a function and arguments. Numbers are text, as many tools round large ones.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct StoredCall {
    /// As [`super::Names`] has it, or else the name of its code.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub contract: Option<String>,
    /// Only of a contract that the set-up did not create.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub address: Option<alloy_primitives::Address>,
    /// Its signature.
    pub function: String,
    pub arguments: Vec<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sender: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seconds: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blocks: Option<String>,
    /// Decides what `vm.random*` returns.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<String>,
}

impl Entry {
    pub(super) fn read(path: &Path) -> Result<Self, String> {
        let text = skribe_config::read_text(path).map_err(|error| error.to_string())?;
        let json: Value = serde_json::from_str(&text).map_err(|error| error.to_string())?;
        match json["version"].as_u64() {
            Some(VERSION) => serde_json::from_value(json).map_err(|error| error.to_string()),
            Some(other) => Err(format!("it has version {other}, and this release reads version {VERSION}")),
            None => Err("it has no version".into()),
        }
    }
}

/// JSON with a call on each line.
impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let calls: Vec<_> =
            self.calls.iter().map(serde_json::to_string).try_collect().map_err(|_| fmt::Error)?;
        writeln!(f, "{{\"version\":{VERSION},\"calls\":[\n{}\n]}}", calls.join(",\n"))
    }
}
