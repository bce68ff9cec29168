//! `echidna.yaml`.

use alloy_primitives::{Bytes, U256};
use serde_json::Value;

use super::{
    HarnessFile,
    keys::{Account, Keys, Result},
};
use crate::{Deployed, DeployedCode, FunctionFilter, HarnessConfig, Overrides, values::update};

/// Flags of crytic-compile for what skribe always does: it builds test files too, and links libraries.
const NEEDLESS_FLAGS: [&str; 4] =
    ["--foundry-compile-all", "--ignore-compile", "--foundry-ignore-compile", "--compile-libraries"];

pub(super) fn read(keys: &mut Keys<'_>, file: &mut HarnessFile) -> Result<()> {
    if let Some(mode) = keys.take("testMode")? {
        file.set_mode(mode);
    }
    let tests = &mut file.harness.tests;
    update(&mut tests.destruction, keys.take("testDestruction")?);
    if let Some(prefix) = keys.take("prefix")? {
        tests.reserved_prefix = Some(prefix);
        (tests.property_prefixes, tests.optimization_prefixes) = Default::default();
    }
    if !file.follows_forge {
        deployment(keys, &mut file.harness)?;
        calls(keys, &mut file.harness)?;
    }
    project(keys, &mut file.overrides)?;

    file.corpus_dir = keys.take("corpusDir")?;
    file.max_seconds = keys.number("timeout")?;
    file.max_calls = keys.number("testLimit")?;
    update(&mut file.stops_at_failure, keys.take("stopOnFail")?);
    keys.expect("coverage", true)?;
    keys.expect("symExec", false)?;
    keys.expect("disableSlither", true)?;
    keys.take::<Vec<String>>("solcLibs").map(drop)
}

fn deployment(keys: &mut Keys<'_>, harness: &mut HarnessConfig) -> Result<()> {
    update(&mut harness.deployer, keys.address("deployer")?);
    update(&mut harness.address, keys.address("contractAddr")?.map(Some));
    update(&mut harness.balance, keys.number("balanceContract")?);
    update(&mut harness.sender_balance, keys.number("balanceAddr")?);

    let named = keys.take::<Vec<(Account, String)>>("deployContracts")?.into_iter().flatten();
    let raw = keys.take::<Vec<(Account, Bytes)>>("deployBytecodes")?.into_iter().flatten();
    let codes = named
        .map(|(at, name)| (at, DeployedCode::Contract(name)))
        .chain(raw.map(|(at, code)| (at, DeployedCode::Creation(code))));
    harness.deployments.extend(codes.map(|(Account(address), code)| Deployed {
        code,
        address: Some(address),
        balance: U256::ZERO,
        arguments: Default::default(),
        is_target: false,
    }));
    Ok(())
}

fn calls(keys: &mut Keys<'_>, harness: &mut HarnessConfig) -> Result<()> {
    update(&mut harness.senders, keys.senders("sender")?);
    update(&mut harness.property_sender, keys.address("psender")?);
    update(&mut harness.max_value, keys.number("maxValue")?);
    update(&mut harness.max_time_delay, keys.number("maxTimeDelay")?);
    update(&mut harness.max_block_delay, keys.number("maxBlockDelay")?);
    update(&mut harness.call_gas, keys.gas("testMaxGas")?);
    update(&mut harness.property_gas, keys.gas("propMaxGas")?);
    update(&mut harness.calls_all_contracts, keys.take("allContracts")?.or(keys.take("multi-abi")?));
    update(&mut harness.calls_views, keys.take("excludeViewPure")?.map(|excluded: bool| !excluded));
    let listed = keys.take("filterFunctions")?.unwrap_or_default();
    harness.filter = match keys.take("filterBlacklist")? {
        Some(false) => FunctionFilter::Only(listed),
        _ => FunctionFilter::Except(listed),
    };
    Ok(())
}

fn project(keys: &mut Keys<'_>, overrides: &mut Overrides) -> Result<()> {
    overrides
        .set_some("invariant.depth", keys.length("seqLen")?)
        .set_some("invariant.shrink_run_limit", keys.number::<u32>("shrinkLimit")?)
        .set_text("fuzz.seed", keys.take::<i64>("seed")?.map(i64::cast_unsigned))
        .set_some("threads", keys.number::<u32>("workers")?)
        .set_some("ffi", keys.take::<bool>("allowFFI")?)
        .set_some("gas_price", keys.number::<u64>("maxGasprice")?)
        .set_some("code_size_limit", keys.number::<u32>("codeSize")?)
        .set_some("eth_rpc_url", keys.take::<String>("rpcUrl")?)
        .set_some("fork_block_number", keys.number::<u64>("rpcBlock")?);
    let arguments: Vec<String> = keys.take("cryticArgs")?.unwrap_or_default();
    let mut words = arguments.iter().flat_map(|argument| argument.split_whitespace()).peekable();
    while let Some(word) = words.next() {
        let (flag, first) = word.split_once('=').map_or((word, None), |(flag, value)| (flag, Some(value)));
        let values: Vec<_> = first
            .into_iter()
            .chain(std::iter::from_fn(|| words.next_if(|it| !it.starts_with('-'))))
            .collect();
        if flag == "--solc-remaps" {
            overrides.set_list("remappings", &values);
        } else if !NEEDLESS_FLAGS.contains(&flag) {
            keys.decline(&format!("cryticArgs {flag}"), Value::Bool(true));
        }
    }
    Ok(())
}
