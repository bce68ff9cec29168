//! Who made recent signatures. Tests mostly recover what they have just signed, often several times.

use alloy_primitives::{Address, B256, B512, Signature, map::HashMap};
use revm::precompile::{Crypto, DefaultCrypto, PrecompileHalt, install_crypto};
use std::cell::RefCell;

const MAX_SIGNATURES: usize = 1024;

/// `r` and `s`, the parity, and the digest.
type Signed = (B512, u8, B256);

thread_local! {
    static SIGNERS: RefCell<HashMap<Signed, Address>> = RefCell::default();
}

/// Tells `ecrecover` on this thread what it would work out.
pub fn note_signer(signature: &Signature, digest: B256, signer: Address) {
    note((B512::from_slice(&signature.as_bytes()[..64]), signature.v().into(), digest), signer);
}

fn note(signed: Signed, signer: Address) {
    SIGNERS.with_borrow_mut(|signers| {
        if signers.len() == MAX_SIGNATURES {
            signers.clear();
        }
        signers.insert(signed, signer);
    });
}

/// Has revm's precompile, in the whole process, ask here first.
pub(crate) fn install() {
    install_crypto(Remembering);
}

#[derive(Debug)]
struct Remembering;

impl Crypto for Remembering {
    fn secp256k1_ecrecover(
        &self,
        pair: &[u8; 64],
        parity: u8,
        digest: &[u8; 32],
    ) -> Result<[u8; 32], PrecompileHalt> {
        let signed = (pair.into(), parity, digest.into());
        if let Some(signer) = SIGNERS.with_borrow(|signers| signers.get(&signed).copied()) {
            return Ok(signer.into_word().0);
        }
        let word = DefaultCrypto.secp256k1_ecrecover(pair, parity, digest)?;
        note(signed, Address::from_word(word.into()));
        Ok(word)
    }
}
