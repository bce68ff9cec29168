//! `medusa.json`.

use std::{collections::BTreeMap, path::PathBuf};

use alloy_primitives::U256;
use serde_json::{Map, Value};

use super::{
    HarnessFile,
    keys::{Account, Amount, Keys, Result},
};
use crate::{
    ASSERT_PANIC, Deployed, DeployedCode, FunctionFilter, HarnessConfig, HarnessTests, Overrides,
    values::update,
};

const PANICS: [(&str, u8); 10] = [
    ("CompilerInsertedPanic", 0x00),
    ("Assertion", ASSERT_PANIC),
    ("ArithmeticUnderflow", 0x11),
    ("DivideByZero", 0x12),
    ("EnumTypeConversionOutOfBounds", 0x21),
    ("IncorrectStorageAccess", 0x22),
    ("PopEmptyArray", 0x31),
    ("OutOfBoundsArrayAccess", 0x32),
    ("AllocateTooMuchMemory", 0x41),
    ("CallUninitializedVariable", 0x51),
];
const CODE_SIZE_LIMIT: u32 = 24_576;

pub(super) fn read(keys: &mut Keys<'_>, file: &mut HarnessFile) -> Result<()> {
    file.contracts = keys.take("fuzzing.targetContracts")?.unwrap_or_default();
    calls(keys, &mut file.harness)?;
    deployment(keys, &file.contracts, &mut file.harness)?;
    file.harness.tests = tests(keys)?;
    project(keys, &mut file.overrides)?;

    file.corpus_dir = keys.take("fuzzing.corpusDirectory")?.filter(|it: &PathBuf| *it != PathBuf::new());
    file.max_seconds = keys.number("fuzzing.timeout")?.filter(|&seconds| seconds > 0);
    file.max_calls = keys.number("fuzzing.testLimit")?.filter(|&calls| calls > 0);
    file.stops_at_failure = keys.take("fuzzing.testing.stopOnFailedTest")?.unwrap_or(true);
    keys.expect("fuzzing.coverageEnabled", true)?;
    keys.expect("fuzzing.revertReporterEnabled", false)?;
    keys.expect("fuzzing.testing.stopOnNoTests", true)?;
    keys.expect("fuzzing.testing.stopOnFailedContractMatching", false)?;
    keys.expect("fuzzing.chainConfig.skipAccountChecks", true)?;
    keys.expect("fuzzing.chainConfig.cheatCodes.cheatCodesEnabled", true)?;
    keys.expect("compilation.platform", "crytic-compile")?;
    keys.expect("compilation.platformConfig.target", ".")
}

fn deployment(keys: &mut Keys<'_>, targets: &[String], harness: &mut HarnessConfig) -> Result<()> {
    (harness.address, harness.calls_set_up, harness.sender_balance) = (None, false, U256::MAX >> 2);
    update(&mut harness.deployer, keys.address("fuzzing.deployerAddress")?);
    let placed: BTreeMap<String, Account> = keys.take("fuzzing.predeployedContracts")?.unwrap_or_default();
    let balances: Vec<Amount> = keys.take("fuzzing.targetContractsBalances")?.unwrap_or_default();
    let arguments: BTreeMap<String, Map<String, Value>> =
        keys.take("fuzzing.constructorArgs")?.unwrap_or_default();

    let deployed = |name: &String, address, balance| Deployed {
        code: DeployedCode::Contract(name.clone()),
        address,
        balance,
        arguments: arguments.get(name).cloned().unwrap_or_default(),
        is_target: targets.contains(name),
    };
    let placed = placed.iter().map(|(name, Account(address))| deployed(name, Some(*address), U256::ZERO));
    let balances = balances.iter().map(|Amount(wei)| *wei).chain(std::iter::repeat(U256::ZERO));
    let targets = targets.iter().zip(balances).map(|(name, balance)| deployed(name, None, balance));
    harness.deployments = placed.chain(targets).collect();
    Ok(())
}

fn calls(keys: &mut Keys<'_>, harness: &mut HarnessConfig) -> Result<()> {
    update(&mut harness.senders, keys.senders("fuzzing.senderAddresses")?);
    update(&mut harness.max_time_delay, keys.number("fuzzing.blockTimestampDelayMax")?);
    update(&mut harness.max_block_delay, keys.number("fuzzing.blockNumberDelayMax")?);
    update(&mut harness.call_gas, keys.gas("fuzzing.transactionGasLimit")?);
    (harness.property_sender, harness.property_gas) = (harness.senders[0], harness.call_gas);
    update(&mut harness.calls_all_contracts, keys.take("fuzzing.testing.testAllContracts")?);
    let older = keys.take("fuzzing.testing.assertionTesting.testViewMethods")?;
    update(&mut harness.calls_views, keys.take("fuzzing.testing.testViewMethods")?.or(older));

    let mut list = |key| keys.take(key).map(Option::<Vec<String>>::unwrap_or_default);
    let (only, except) = (
        list("fuzzing.testing.targetFunctionSignatures")?,
        list("fuzzing.testing.excludeFunctionSignatures")?,
    );
    harness.filter = match (only.is_empty(), except.is_empty()) {
        (true, _) => FunctionFilter::Except(except),
        (false, true) => FunctionFilter::Only(only),
        (false, false) => {
            let cause = "it cannot be set together with `targetFunctionSignatures`";
            return Err(keys.invalid("fuzzing.testing.excludeFunctionSignatures", cause));
        }
    };
    Ok(())
}

fn tests(keys: &mut Keys<'_>) -> Result<HarnessTests> {
    let mut panics = Vec::new();
    for (name, code) in PANICS {
        let key = format!("fuzzing.testing.assertionTesting.panicCodeConfig.failOn{name}");
        panics.extend(keys.take(&key)?.unwrap_or(code == ASSERT_PANIC).then_some(code));
    }
    let mut is_on =
        |kind| keys.take(&format!("fuzzing.testing.{kind}Testing.enabled")).map(|on| on != Some(false));
    let (properties, optimizations, assertions) =
        (is_on("property")?, is_on("optimization")?, is_on("assertion")?);
    let mut prefixes = |kind, usual: &str| {
        let listed = keys.take(&format!("fuzzing.testing.{kind}Testing.testPrefixes"));
        listed.map(|listed| listed.unwrap_or_else(|| vec![usual.to_owned()]))
    };
    Ok(HarnessTests {
        properties,
        optimizations,
        assertions,
        reserved_prefix: None,
        property_prefixes: prefixes("property", "property_")?,
        optimization_prefixes: prefixes("optimization", "optimize_")?,
        panics,
        asserts_in_all_contracts: true,
        ..HarnessTests::default()
    })
}

fn project(keys: &mut Keys<'_>, overrides: &mut Overrides) -> Result<()> {
    let checks_size = keys.take("fuzzing.chainConfig.codeSizeCheckDisabled")? == Some(false);
    overrides
        .set("block_number", 1)
        .set("block_timestamp", 1)
        .set_some("invariant.depth", keys.length("fuzzing.callSequenceLength")?)
        .set_some("invariant.shrink_run_limit", keys.number::<u32>("fuzzing.shrinkLimit")?)
        .set_some("threads", keys.number::<u32>("fuzzing.workers")?)
        .set_some("ffi", keys.take::<bool>("fuzzing.chainConfig.cheatCodes.enableFFI")?)
        .set_some("code_size_limit", checks_size.then_some(CODE_SIZE_LIMIT));
    if keys.take("fuzzing.chainConfig.forkConfig.forkModeEnabled")? == Some(true) {
        overrides
            .set_some("eth_rpc_url", keys.take::<String>("fuzzing.chainConfig.forkConfig.rpcUrl")?)
            .set_some("fork_block_number", keys.number::<u64>("fuzzing.chainConfig.forkConfig.rpcBlock")?);
    } else {
        keys.take::<Value>("fuzzing.chainConfig.forkConfig")?;
    }
    Ok(())
}
