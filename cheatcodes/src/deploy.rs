//! Deploying artifacts, intercepting init code, and CREATE2 by way of the factory.

use crate::{Cheats, Cx, Error, Result, Table, artifacts, broadcast};
use alloy_primitives::{Address, B256, Bytes, U256, b256};
use revm::{
    context::{JournalTr, TxEnv},
    handler::FrameResult,
    interpreter::{
        CallInput, CallInputs, CallScheme, CallValue, CreateInputs, CreateOutcome, CreateScheme, FrameInput,
        Gas, InstructionResult, InterpreterResult,
    },
    state::AccountInfo,
};
use skribe_cheatcodes_spec::Vm::*;
use skribe_evm::{Evm, EvmError, WorldError};

/// That of the factory that public chains share, which takes a salt followed by init code.
const FACTORY_CODE_HASH: B256 = b256!("0x2fa86add0aed31f33a762c9d88e807c475bd51d0f52bd0955754b2608f7e4989");

pub(crate) fn register(table: &mut Table) {
    const FREE: U256 = U256::ZERO;

    table.add(|cx, c: deployCode_0Call| deploy(cx, &c.artifactPath, &[], FREE, None));
    table.add(|cx, c: deployCode_1Call| deploy(cx, &c.artifactPath, &c.constructorArgs, FREE, None));
    table.add(|cx, c: deployCode_2Call| deploy(cx, &c.artifactPath, &[], c.value, None));
    table.add(|cx, c: deployCode_3Call| deploy(cx, &c.artifactPath, &c.constructorArgs, c.value, None));
    table.add(|cx, c: deployCode_4Call| deploy(cx, &c.artifactPath, &[], FREE, Some(c.salt)));
    table.add(|cx, c: deployCode_5Call| deploy(cx, &c.artifactPath, &c.constructorArgs, FREE, Some(c.salt)));
    table.add(|cx, c: deployCode_6Call| deploy(cx, &c.artifactPath, &[], c.value, Some(c.salt)));
    table.add(|cx, c: deployCode_7Call| {
        deploy(cx, &c.artifactPath, &c.constructorArgs, c.value, Some(c.salt))
    });
    table.add(|cx, _: interceptInitcodeCall| {
        let was_armed = std::mem::replace(&mut cx.occasional_mut().intercepts_init_code, true);
        ensure!(!was_armed, "vm.interceptInitcode() has already been called");
        Ok(())
    });
}

fn deploy(
    cx: &mut Cx<'_>,
    artifact: &str,
    arguments: &[u8],
    value: U256,
    salt: Option<B256>,
) -> Result<Address> {
    let init_code = [&artifacts::creation_code(cx, artifact)?, arguments].concat();
    let scheme = salt.map_or(CreateScheme::Create, |salt| CreateScheme::Create2 { salt: salt.into() });

    // As under Forge, the constructor sees a blank transaction, with a zero origin and gas price.
    let blank = TxEnv { gas_limit: cx.evm.ctx().tx.gas_limit, ..TxEnv::default() };
    let tx = std::mem::replace(&mut cx.evm.ctx_mut().tx, blank);
    let result = deployer(cx).and_then(|deployer| {
        run_below(cx, CreateInputs::new(deployer, scheme, value, init_code.into(), cx.gas_limit, 0))
    });
    cx.evm.ctx_mut().tx = tx;
    match result? {
        FrameResult::Create(CreateOutcome { result, address: Some(address), .. }) if result.is_ok() => {
            Ok(address)
        }
        failed => Err(Error::Data(failed.into_interpreter_result().output)),
    }
}

/// Runs `create` one level below the cheatcode's call, where it uses up no prank, broadcast or expectation.
fn run_below(cx: &mut Cx<'_>, create: CreateInputs) -> Result<FrameResult> {
    cx.evm.journal_mut().depth += 1;
    let result = cx.evm.run_frame(cx.cheats, FrameInput::Create(Box::new(create)));
    cx.evm.journal_mut().depth -= 1;
    Ok(result.inspect(|result| cx.budget().forgive(result.gas().total_gas_spent()))?)
}

fn deployer(cx: &mut Cx<'_>) -> Result<Address> {
    let depth = cx.evm.depth();
    let creator = cx.active().pranks.sender_and_depth(depth).map_or(cx.caller, |(sender, _)| sender);
    Ok(match broadcast::current(cx) {
        Some(broadcast) if broadcast.claims_create(cx.evm, creator)? => broadcast.signer,
        _ => creator,
    })
}

/// The salt of a create that is to become a call of the factory, as a key's account cannot run CREATE2.
fn salt_for_factory(cheats: &Cheats, depth: usize, create: &CreateInputs) -> Option<U256> {
    let CreateScheme::Create2 { salt } = create.scheme() else { return None };
    let active = &cheats.state.active;
    let broadcast = active.occasional.as_ref().and_then(|state| state.broadcasts.current);
    let prank_depth = active.pranks.sender_and_depth(depth).map(|(_, depth)| depth);
    let covered_depth = prank_depth.or(broadcast.map(|broadcast| broadcast.depth)).unwrap_or(1);
    let is_wanted = broadcast.is_some() || cheats.suite.config.evm.always_use_create_2_factory;
    (is_wanted && depth == covered_depth).then_some(salt)
}

fn factory<'a>(cheats: &Cheats, evm: &'a mut Evm) -> Result<&'a AccountInfo, WorldError> {
    let address = cheats.suite.config.evm.create2_deployer;
    Ok(&evm.ctx_mut().journaled_state.load_account_with_code(address)?.data.info)
}

/// Runs `create` as a call of the factory, if it is to be one and the factory is there.
pub(crate) fn through_factory(
    cheats: &mut Cheats,
    evm: &mut Evm,
    create: &CreateInputs,
) -> Result<Option<CreateOutcome>, EvmError> {
    let Some(salt) = salt_for_factory(cheats, evm.depth(), create) else { return Ok(None) };
    let AccountInfo { code_hash: FACTORY_CODE_HASH, code: Some(code), .. } = factory(cheats, evm)? else {
        return Ok(None);
    };
    let address = cheats.suite.config.evm.create2_deployer;
    let call = CallInputs {
        input: CallInput::Bytes([&salt.to_be_bytes::<32>()[..], create.init_code()].concat().into()),
        return_memory_offset: 0..0,
        gas_limit: create.gas_limit(),
        reservoir: create.reservoir(),
        bytecode_address: address,
        known_bytecode: (FACTORY_CODE_HASH, code.clone()),
        target_address: address,
        caller: create.caller(),
        value: CallValue::Transfer(create.value()),
        scheme: CallScheme::Call,
        is_static: false,
        charged_new_account_state_gas: false,
    };
    let result = evm.run_frame(cheats, FrameInput::Call(Box::new(call)))?.into_interpreter_result();
    Ok(Some(match Address::try_from(result.output.as_ref()) {
        _ if !result.is_ok() => CreateOutcome::new(result, None),
        Ok(created) => CreateOutcome::new(result, Some(created)),
        Err(_) => {
            let (output, gas) = (Bytes::from("invalid CREATE2 factory output"), Gas::new(create.gas_limit()));
            CreateOutcome::new(InterpreterResult::new(InstructionResult::Revert, output, gas), None)
        }
    }))
}

/// Fails a create that [`through_factory`] had to leave alone.
pub(crate) fn ensure_needs_no_factory(cheats: &Cheats, evm: &mut Evm, create: &CreateInputs) -> Result<()> {
    if salt_for_factory(cheats, evm.depth(), create).is_none() {
        return Ok(());
    }
    Err(Error::Data(if factory(cheats, evm)?.is_empty_code_hash() {
        format!("missing CREATE2 deployer: {}", cheats.suite.config.evm.create2_deployer).into_bytes().into()
    } else {
        "invalid CREATE2 deployer bytecode".into()
    }))
}
