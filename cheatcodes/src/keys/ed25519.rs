//! Ed25519. What is signed is the namespace followed by the message.

use alloy_primitives::B256;
use ed25519_consensus::{Error, Signature, SigningKey, VerificationKey};
use skribe_cheatcodes_spec::Vm::*;

use crate::Table;

pub(super) fn register(table: &mut Table) {
    table.pure(|call: createEd25519KeyCall| Ok((public_key(call.salt), call.salt)));
    table.pure(|call: publicKeyEd25519Call| Ok(public_key(call.privateKey)));
    table.pure(|call: signEd25519Call| {
        let signature = SigningKey::from(call.privateKey.0).sign(&[call.namespace, call.message].concat());
        Ok(signature.to_bytes())
    });
    table.pure(|call: verifyEd25519Call| Ok(verify(call).is_ok()));
}

fn public_key(private_key: B256) -> B256 {
    SigningKey::from(private_key.0).verification_key().to_bytes().into()
}

fn verify(call: verifyEd25519Call) -> Result<(), Error> {
    let signature = Signature::try_from(&call.signature[..])?;
    VerificationKey::try_from(call.publicKey.0)?.verify(&signature, &[call.namespace, call.message].concat())
}
