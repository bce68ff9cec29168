use serde::Deserialize;

use crate::values::{number, some_number};

/// The `[external.skribe]` table: settings that Forge does not have.
#[derive(Clone, Debug, Deserialize)]
#[serde(default)]
pub struct SkribeConfig {
    pub solc_source: SolcSource,
    pub engine: Engine,
    /// Whether feedback from the engine steers fuzz and invariant tests.
    pub guided: bool,
    /// The work that a transaction may do without paying gas, in simple opcodes. `None` goes by `gas_limit`.
    #[serde(deserialize_with = "some_number")]
    pub work_limit: Option<u64>,
    /// The bytes that a transaction may keep outside the EVM's memory.
    #[serde(deserialize_with = "number")]
    pub kept_memory_limit: u64,
}

impl Default for SkribeConfig {
    fn default() -> Self {
        Self {
            solc_source: SolcSource::default(),
            engine: Engine::default(),
            guided: true,
            work_limit: None,
            kept_memory_limit: 1 << 31,
        }
    }
}

/// How bytecode is run. Every choice gives the same results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Engine {
    /// Code that runs often is translated into a faster form.
    #[default]
    Translated,
    /// revm's interpreter alone.
    Interpreted,
    /// Each transaction runs both ways, and any difference fails its test.
    Compared,
}

/// Where solc comes from, unless `solc` names an executable.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SolcSource {
    /// What is installed, then svm's download, then npm.
    #[default]
    Auto,
    /// svm's folder and `PATH` only.
    Installed,
    /// svm's folder and svm's download.
    Svm,
    /// The `solc` npm package, run by Node.
    Npm,
}
