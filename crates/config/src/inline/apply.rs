use figment::{Figment, providers::Serialized};
use serde::Deserialize;

use crate::{
    Config, ConfigError, EvmVersion, FsPermission, extract,
    values::{some_hardfork, some_word, update},
};

/// The keys besides `fuzz.*` and `invariant.*` that can differ from test to test.
#[derive(Deserialize)]
struct PerTest {
    isolate: Option<bool>,
    #[serde(default, deserialize_with = "some_word")]
    evm_version: Option<EvmVersion>,
    #[serde(default, deserialize_with = "some_hardfork")]
    hardfork: Option<EvmVersion>,
    sender: Option<alloy_primitives::Address>,
    always_use_create_2_factory: Option<bool>,
    legacy_assertions: Option<bool>,
    assertions_revert: Option<bool>,
    allow_internal_expect_revert: Option<bool>,
    fs_permissions: Option<Vec<FsPermission>>,
}

/// `base` with the per-test settings in `inline`. Its other keys have no effect, as in Forge.
pub(super) fn apply(base: &Config, inline: &Figment) -> Result<Config, ConfigError> {
    extract::refuse_other_networks(inline)?;
    let campaigns = Figment::from(Serialized::default("fuzz", &base.fuzz))
        .merge(Serialized::default("fuzz", base.fuzz.dictionary))
        .merge(Serialized::default("invariant", &base.invariant))
        .merge(Serialized::default("invariant", base.invariant.dictionary))
        .merge(inline);
    let mut config = Config {
        fuzz: extract::fuzz(&campaigns)?,
        invariant: extract::invariant(&campaigns)?,
        ..base.clone()
    };

    let written: PerTest = inline.extract()?;
    let Config { compiler, evm, cheatcodes, .. } = &mut config;
    update(&mut compiler.evm_version, written.evm_version);
    update(&mut evm.hardfork, written.hardfork.map(Some));
    evm.isolate &= !std::mem::take(&mut evm.isolate_is_implied);
    update(&mut evm.isolate, written.isolate);
    update(&mut evm.sender, written.sender);
    update(&mut evm.always_use_create_2_factory, written.always_use_create_2_factory);
    update(&mut cheatcodes.legacy_assertions, written.legacy_assertions);
    update(&mut cheatcodes.assertions_revert, written.assertions_revert);
    update(&mut cheatcodes.allow_internal_expect_revert, written.allow_internal_expect_revert);
    update(&mut cheatcodes.fs_permissions, written.fs_permissions);
    config.anchor_test_paths();
    Ok(config)
}
