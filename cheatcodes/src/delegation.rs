//! EIP-7702: letting a key's account run a contract's code.

use crate::{Cx, Result, Table, broadcast, keys};
use alloy_eips::eip7702::{Authorization, SignedAuthorization};
use alloy_primitives::{Address, U256};
use revm::state::Bytecode;
use skribe_cheatcodes_spec::Vm::*;

pub(crate) fn register(table: &mut Table) {
    table.add(|cx, c: signDelegation_0Call| Ok(sign(cx, c.privateKey, c.implementation, None, false)?.1));
    table.add(|cx, c: signDelegation_1Call| {
        Ok(sign(cx, c.privateKey, c.implementation, Some(c.nonce), false)?.1)
    });
    table.add(|cx, c: signDelegation_2Call| {
        Ok(sign(cx, c.privateKey, c.implementation, None, c.crossChain)?.1)
    });
    table.add(|cx, c: attachDelegation_0Call| recover_and_attach(cx, &c.signedDelegation, false));
    table.add(|cx, c: attachDelegation_1Call| recover_and_attach(cx, &c.signedDelegation, c.crossChain));
    table.add(|cx, c: signAndAttachDelegation_0Call| {
        sign_and_attach(cx, c.privateKey, c.implementation, None, false)
    });
    table.add(|cx, c: signAndAttachDelegation_1Call| {
        sign_and_attach(cx, c.privateKey, c.implementation, Some(c.nonce), false)
    });
    table.add(|cx, c: signAndAttachDelegation_2Call| {
        sign_and_attach(cx, c.privateKey, c.implementation, None, c.crossChain)
    });
}

/// A delegation that is in force, but whose nonce no broadcast call has used up yet.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Attached {
    pub authority: Address,
    nonce: u64,
}

fn authorization(cx: &Cx<'_>, implementation: Address, nonce: u64, cross_chain: bool) -> Authorization {
    let chain_id = if cross_chain { U256::ZERO } else { U256::from(cx.chain_id()) };
    Authorization { chain_id, address: implementation, nonce }
}

/// Returns the key's address too.
fn sign(
    cx: &mut Cx<'_>,
    key: U256,
    implementation: Address,
    nonce: Option<u64>,
    cross_chain: bool,
) -> Result<(Address, SignedDelegation)> {
    let authority = keys::address(key).map_err(|_| error!("signature error"))?;
    let nonce = nonce.map_or_else(|| next_nonce(cx, authority), Ok)?;
    let signature = keys::sign(key, authorization(cx, implementation, nonce, cross_chain).signature_hash())?;
    let (v, r, s) = (signature.v().into(), signature.r().into(), signature.s().into());
    Ok((authority, SignedDelegation { v, r, s, nonce, implementation }))
}

fn sign_and_attach(
    cx: &mut Cx<'_>,
    key: U256,
    implementation: Address,
    nonce: Option<u64>,
    cross_chain: bool,
) -> Result<SignedDelegation> {
    let (authority, signed) = sign(cx, key, implementation, nonce, cross_chain)?;
    attach(cx, authority, &signed).map(|()| signed)
}

fn recover_and_attach(cx: &mut Cx<'_>, signed: &SignedDelegation, cross_chain: bool) -> Result<()> {
    let content = authorization(cx, signed.implementation, signed.nonce, cross_chain);
    let authority = SignedAuthorization::new_unchecked(content, signed.v, signed.r.into(), signed.s.into())
        .recover_authority()?;
    attach(cx, authority, signed)
}

fn attach(cx: &mut Cx<'_>, authority: Address, signed: &SignedDelegation) -> Result<()> {
    let (expected, nonce) = (next_nonce(cx, authority)?, signed.nonce);
    ensure!(nonce == expected, "invalid nonce for {authority:?}: expected {expected}, got {nonce}");
    let code = match signed.implementation {
        Address::ZERO => Bytecode::default(),
        implementation => Bytecode::new_eip7702(implementation),
    };
    cx.evm.journal_mut().set_code(authority, code);
    cx.occasional_mut().broadcasts.delegations.push(Attached { authority, nonce });
    Ok(())
}

/// A transaction's own nonce comes before those of the delegations that it carries.
fn next_nonce(cx: &mut Cx<'_>, authority: Address) -> Result<u64> {
    let of_account = cx.account(authority)?.info.nonce;
    let attached = cx.occasional().map_or(&[][..], |state| &state.broadcasts.delegations);
    let is_sender = broadcast::current(cx).is_some_and(|broadcast| broadcast.signer == authority);
    Ok(match attached.iter().rfind(|attached| attached.authority == authority) {
        Some(latest) => latest.nonce.saturating_add(1),
        None => of_account.saturating_add(is_sender.into()),
    })
}
