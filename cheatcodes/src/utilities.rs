//! Sorting, and what a test can ask about the tool that runs it.

use std::cmp::Ordering;

use alloy_primitives::I256;
use semver::Version;
use skribe_cheatcodes_spec::Vm::*;
use skribe_config::Purpose;

use crate::{Result, Table};

/// The release of Forge that skribe stands in for.
const FORGE_VERSION: Version = Version::new(1, 7, 1);

/// That release's commit, build time and profile, which tests that parse the version expect.
const FORGE_BUILD: &str = "4072e48705.1778226655.dist";

pub(crate) fn register(table: &mut Table) {
    table.pure(|mut call: sortCall| {
        call.array.sort_unstable();
        Ok(call.array)
    });
    table.add(|cx, call: isContextCall| {
        Ok(matches!(
            (call.context, cx.config().purpose),
            (ForgeContext::TestGroup, _)
                | (ForgeContext::Test, Purpose::Test | Purpose::Campaign)
                | (ForgeContext::Snapshot, Purpose::Snapshot)
                | (ForgeContext::Coverage, Purpose::Coverage)
        ))
    });
    table.pure(|_: getFoundryVersionCall| Ok(format!("{FORGE_VERSION}+{FORGE_BUILD}")));
    table.pure(|call: foundryVersionAtLeastCall| Ok(compare_with(&call.version)?.is_ge()));
    table.pure(|call: foundryVersionCmpCall| Ok(I256::unchecked_from(compare_with(&call.version)? as i8)));
}

fn compare_with(text: &str) -> Result<Ordering> {
    let version = Version::parse(text).map_err(|cause| error!("invalid version `{text}`: {cause}"))?;
    ensure!(version.pre.is_empty(), "invalid version `{version}`: pre-release versions are not supported");
    ensure!(version.build.is_empty(), "invalid version `{version}`: build metadata is not supported");
    Ok(FORGE_VERSION.cmp(&version))
}
