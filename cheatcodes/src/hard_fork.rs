//! Changing the hard fork in the middle of a test.

use crate::Table;
use revm::primitives::hardfork::SpecId;
use skribe_cheatcodes_spec::Vm::*;
use skribe_config::EvmVersion;

pub(crate) fn register(table: &mut Table) {
    table.add(|cx, setEvmVersionCall { evm }| {
        let version = evm.parse().map_err(|_| error!("invalid evm version {evm}"))?;
        cx.occasional_mut().hard_fork = Some(version);
        Ok(())
    });
    table.add(|cx, _: getEvmVersionCall| {
        let chosen = cx.occasional().and_then(|it| it.hard_fork).unwrap_or(cx.config().execution_version());
        Ok(match (cx.evm.ctx().cfg.spec, chosen) {
            // The engine has one name for both.
            (SpecId::PETERSBURG, EvmVersion::Constantinople) => chosen.to_string(),
            (spec, _) => spec.to_string().to_lowercase(),
        })
    });
}

/// The engine's name for the hard fork that the compiler calls `version`.
pub fn hard_fork_of(version: EvmVersion) -> SpecId {
    match version {
        EvmVersion::Homestead => SpecId::HOMESTEAD,
        EvmVersion::TangerineWhistle => SpecId::TANGERINE,
        EvmVersion::SpuriousDragon => SpecId::SPURIOUS_DRAGON,
        EvmVersion::Byzantium => SpecId::BYZANTIUM,
        EvmVersion::Constantinople | EvmVersion::Petersburg => SpecId::PETERSBURG,
        EvmVersion::Istanbul => SpecId::ISTANBUL,
        EvmVersion::Berlin => SpecId::BERLIN,
        EvmVersion::London => SpecId::LONDON,
        EvmVersion::Paris => SpecId::MERGE,
        EvmVersion::Shanghai => SpecId::SHANGHAI,
        EvmVersion::Cancun => SpecId::CANCUN,
        EvmVersion::Prague => SpecId::PRAGUE,
        EvmVersion::Osaka => SpecId::OSAKA,
        EvmVersion::Amsterdam => SpecId::AMSTERDAM,
    }
}
