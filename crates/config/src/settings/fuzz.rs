use std::path::PathBuf;

use alloy_primitives::U256;
use serde::{Deserialize, Serialize};

use crate::values::{number, percent, some_number};

/// The `[fuzz]` table.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(default)]
pub struct FuzzConfig {
    pub runs: u32,
    pub fail_on_revert: bool,
    pub max_test_rejects: u32,
    /// Seeds invariant campaigns and `vm.random*` too.
    #[serde(deserialize_with = "some_number", skip_serializing_if = "Option::is_none")]
    pub seed: Option<U256>,
    /// The share of values, in percent, that comes from the dictionary.
    #[serde(deserialize_with = "percent")]
    pub dictionary_weight: u32,
    #[serde(skip)]
    pub dictionary: DictionaryConfig,
    pub gas_report_samples: u32,
    pub failure_persist_dir: PathBuf,
    /// Where inputs that reached new code are kept between runs.
    pub corpus_dir: Option<PathBuf>,
    pub show_logs: bool,
    /// In seconds.
    pub timeout: Option<u32>,
}

impl Default for FuzzConfig {
    fn default() -> Self {
        Self {
            runs: 256,
            fail_on_revert: true,
            max_test_rejects: 65536,
            seed: None,
            dictionary_weight: 40,
            dictionary: DictionaryConfig::default(),
            gas_report_samples: 256,
            failure_persist_dir: "cache/fuzz".into(),
            corpus_dir: None,
            show_logs: false,
            timeout: None,
        }
    }
}

/// The `[invariant]` table.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(default)]
pub struct InvariantConfig {
    pub runs: u32,
    pub depth: u32,
    pub fail_on_revert: bool,
    pub call_override: bool,
    /// The share of values, in percent, that comes from the dictionary.
    #[serde(deserialize_with = "percent")]
    pub dictionary_weight: u32,
    #[serde(skip)]
    pub dictionary: DictionaryConfig,
    pub shrink_run_limit: u32,
    pub max_assume_rejects: u32,
    pub gas_report_samples: u32,
    pub failure_persist_dir: PathBuf,
    /// Where inputs that reached new code are kept between runs.
    pub corpus_dir: Option<PathBuf>,
    pub show_metrics: bool,
    pub show_solidity: bool,
    /// In seconds.
    pub timeout: Option<u32>,
    pub max_time_delay: Option<u32>,
    pub max_block_delay: Option<u32>,
    pub check_interval: u32,
}

impl Default for InvariantConfig {
    fn default() -> Self {
        Self {
            runs: 256,
            depth: 500,
            fail_on_revert: false,
            call_override: false,
            dictionary_weight: 80,
            dictionary: DictionaryConfig::default(),
            shrink_run_limit: 5000,
            max_assume_rejects: 65536,
            gas_report_samples: 256,
            failure_persist_dir: "cache/invariant".into(),
            corpus_dir: None,
            show_metrics: true,
            show_solidity: false,
            timeout: None,
            max_time_delay: None,
            max_block_delay: None,
            check_interval: 1,
        }
    }
}

/// What goes into the dictionary. Its keys sit in `[fuzz]` and in `[invariant]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(default)]
pub struct DictionaryConfig {
    pub include_storage: bool,
    pub include_push_bytes: bool,
    #[serde(deserialize_with = "number")]
    pub max_fuzz_dictionary_addresses: usize,
    #[serde(deserialize_with = "number")]
    pub max_fuzz_dictionary_values: usize,
    #[serde(deserialize_with = "number")]
    pub max_fuzz_dictionary_literals: usize,
}

impl Default for DictionaryConfig {
    fn default() -> Self {
        Self {
            include_storage: true,
            include_push_bytes: true,
            max_fuzz_dictionary_addresses: 15_728_640,
            max_fuzz_dictionary_values: 9_830_400,
            max_fuzz_dictionary_literals: 6_553_600,
        }
    }
}
