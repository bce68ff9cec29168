//! Reads the settings of Echidna and Medusa.

mod echidna;
mod keys;
mod medusa;

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::{ConfigError, HarnessConfig, HarnessTests, Overrides, Warning, sources::read_settings};
use keys::Keys;

/// What an `echidna.yaml` or a `medusa.json` asks for. The default is what Echidna does without one.
pub struct HarnessFile {
    pub harness: HarnessConfig,
    /// Whether the contracts hold Forge's tests after all.
    pub follows_forge: bool,
    /// The harnesses, if the file names them.
    pub contracts: Vec<String>,
    /// What `foundry.toml` has keys for too. The project's own values are meant for other tests.
    pub overrides: Overrides,
    pub corpus_dir: Option<PathBuf>,
    pub max_seconds: Option<u64>,
    pub max_calls: Option<u64>,
    pub stops_at_failure: bool,
    pub warning: Option<Warning>,
}

/// Echidna's kinds of test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TestMode {
    Property,
    Assertion,
    Optimization,
    Overflow,
    Exploration,
    #[serde(alias = "dapptest")]
    Foundry,
}

impl std::str::FromStr for TestMode {
    type Err = serde_json::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        serde_json::from_value(name.into())
    }
}

impl HarnessFile {
    /// A file with a `fuzzing` section is Medusa's, and any other Echidna's.
    pub fn read(path: &Path) -> Result<Self, ConfigError> {
        let text = read_settings(path)?;
        let parsed = match path.extension().is_some_and(|kind| kind == "json") {
            true => serde_json::from_str::<Value>(&text).map_err(|error| error.to_string()),
            false => serde_norway::from_str(&text).map_err(|error| error.to_string()),
        };
        let malformed = |cause| ConfigError::Malformed { place: path.display().to_string(), cause };
        let table = match parsed.map_err(malformed)? {
            Value::Object(table) => table,
            Value::Null => Default::default(),
            _ => return Err(malformed("expected keys with values".into())),
        };
        let is_medusas = table.contains_key("fuzzing");
        let (mut keys, mut file) = (Keys::new(path, &text, table), Self::default());
        if is_medusas {
            medusa::read(&mut keys, &mut file)?
        } else {
            echidna::read(&mut keys, &mut file)?
        }
        let keys = keys.left();
        file.warning = (!keys.is_empty()).then(|| Warning::Unhonoured { file: path.to_owned(), keys });
        Ok(file)
    }

    /// Tests for that one kind of failure.
    pub fn set_mode(&mut self, mode: TestMode) {
        let HarnessTests { properties, optimizations, assertions, overflows, .. } = &mut self.harness.tests;
        (*properties, *optimizations) = (mode == TestMode::Property, mode == TestMode::Optimization);
        (*assertions, *overflows) = (mode == TestMode::Assertion, mode == TestMode::Overflow);
        self.follows_forge = mode == TestMode::Foundry;
    }
}

impl Default for HarnessFile {
    fn default() -> Self {
        let mut overrides = Overrides::default();
        overrides
            .set("block_number", 4_370_000)
            .set("block_timestamp", 1_524_785_992)
            .set("block_gas_limit", u32::MAX)
            .set("isolate", false)
            .set("invariant.depth", 100)
            .set("invariant.check_interval", 1)
            .set("invariant.call_override", false)
            .set("invariant.show_metrics", false);
        Self {
            harness: HarnessConfig::default(),
            follows_forge: false,
            contracts: Vec::new(),
            overrides,
            corpus_dir: None,
            max_seconds: None,
            max_calls: None,
            stops_at_failure: false,
            warning: None,
        }
    }
}
