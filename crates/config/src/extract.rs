//! Reads typed settings out of merged layers.

use std::path::Path;

use figment::{Figment, value::Value};
use serde::{Deserialize, de::DeserializeOwned};

use crate::{CompilerConfig, Config, ConfigError, FuzzConfig, InvariantConfig, known_keys::SKRIBE_TABLE};

/// Keys that select the rules of a network other than Ethereum.
pub(crate) const NETWORK_SWITCHES: [&str; 4] = ["network", "celo", "optimism", "tempo"];

/// Results do not depend on the number of threads, and starting many more would stall the machine.
const MAX_THREADS: usize = 1024;

/// The keys that belong to no group.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct General {
    pub(crate) threads: Option<usize>,
    pub(crate) dynamic_test_linking: bool,
}

/// The settings in `merged`, with absolute paths, under the default profile's name.
pub(crate) fn config(root: &Path, merged: &Figment) -> Result<Config, ConfigError> {
    let mut config = Config {
        paths: merged.extract()?,
        compiler: compiler(merged)?,
        evm: merged.extract()?,
        cheatcodes: merged.extract()?,
        rpc: merged.extract()?,
        filter: merged.extract()?,
        fuzz: fuzz(merged)?,
        invariant: invariant(merged)?,
        reports: merged.extract()?,
        threads: merged.extract::<General>()?.threads.map(|threads| threads.min(MAX_THREADS)),
        skribe: or_default(merged, SKRIBE_TABLE)?,
        ..Config::unanchored(root)
    };
    config.anchor_paths();
    Ok(config)
}

fn compiler(merged: &Figment) -> Result<CompilerConfig, ConfigError> {
    let mut compiler: CompilerConfig = merged.extract()?;
    if merged.contains("optimizer_runs") && !merged.contains("optimizer") {
        compiler.optimizer = compiler.optimizer_runs > 0;
    }
    for restriction in &compiler.compilation_restrictions {
        if let Some(setting) = restriction.contradiction() {
            let key = "compilation_restrictions".to_owned();
            let cause = format!("`{}` has both an exact `{setting}` and a bound on it", restriction.paths);
            return Err(ConfigError::Value { origin: origin(merged, &key), key, cause });
        }
    }
    Ok(compiler)
}

pub(crate) fn fuzz(merged: &Figment) -> Result<FuzzConfig, ConfigError> {
    let key = "fuzz";
    Ok(FuzzConfig { dictionary: or_default(merged, key)?, ..or_default(merged, key)? })
}

pub(crate) fn invariant(merged: &Figment) -> Result<InvariantConfig, ConfigError> {
    let key = "invariant";
    Ok(InvariantConfig { dictionary: or_default(merged, key)?, ..or_default(merged, key)? })
}

/// The value at a dotted key, or the default where nothing sets it.
pub(crate) fn or_default<T: DeserializeOwned + Default>(
    merged: &Figment,
    key: &str,
) -> Result<T, ConfigError> {
    let Ok(value) = merged.find_value(key) else { return Ok(T::default()) };
    value.deserialize().map_err(|mut error: figment::Error| {
        let inner = error.path.join(".");
        error.metadata =
            merged.find_metadata(&format!("{key}.{inner}")).or(merged.find_metadata(key)).cloned();
        error.path.insert(0, key.to_owned());
        error.into()
    })
}

pub(crate) fn refuse_other_networks(merged: &Figment) -> Result<(), ConfigError> {
    let is_ethereum = |value: Value| {
        value.to_bool() == Some(false)
            || value.as_str().is_some_and(|name| name.eq_ignore_ascii_case("ethereum"))
    };
    match NETWORK_SWITCHES
        .into_iter()
        .find(|key| merged.find_value(key).is_ok_and(|value| !is_ethereum(value)))
    {
        Some(key) => Err(ConfigError::OtherNetwork { origin: origin(merged, key), key: key.to_owned() }),
        None => Ok(()),
    }
}

fn origin(merged: &Figment, key: &str) -> String {
    merged.find_metadata(key).map(|metadata| metadata.name.to_string()).unwrap_or_default()
}
