//! ECDSA on secp256k1 and P-256.

use std::cell::RefCell;

use alloy_primitives::{Address, B256, Signature, U256, map::HashMap};
use k256::{
    ecdsa::hazmat::SignPrimitive,
    elliptic_curve::{Curve, PrimeField, bigint::ArrayEncoding, sec1::ToEncodedPoint},
};
use secp256k1::{Message, SECP256K1, SecretKey};
use skribe_cheatcodes_spec::Vm::Wallet;

use crate::Result;

const MAX_CACHED_ADDRESSES: usize = 4096;

thread_local! {
    /// Tests ask for the addresses of the same few keys in every case, and each costs a curve multiplication.
    static ADDRESSES: RefCell<HashMap<U256, Address>> = RefCell::default();
}

/// The account that a private key controls.
pub(crate) fn address(key: U256) -> Result<Address> {
    ADDRESSES.with_borrow_mut(|known| {
        if let Some(address) = known.get(&key) {
            return Ok(*address);
        }
        let address = wallet(key)?.addr;
        if known.len() == MAX_CACHED_ADDRESSES {
            known.clear();
        }
        known.insert(key, address);
        Ok(address)
    })
}

pub(super) fn wallet(key: U256) -> Result<Wallet> {
    let [_tag, point @ ..] = secret_key(key)?.public_key(SECP256K1).serialize_uncompressed();
    let (x, y) = halves(&point);
    Ok(Wallet { addr: Address::from_raw_public_key(&point), publicKeyX: x, publicKeyY: y, privateKey: key })
}

/// Signs a digest on secp256k1, with the nonce of RFC 6979 and a low `s`.
pub(crate) fn sign(key: U256, digest: B256) -> Result<Signature> {
    if U256::from_be_bytes(digest.0) >= order::<k256::Secp256k1>() {
        // Only here do the two libraries choose different nonces, and Forge signs with the slower one.
        let key = k256::ecdsa::SigningKey::from_slice(&key_bytes::<k256::Secp256k1>(key)?)?;
        return Ok(key.sign_prehash_recoverable(digest.as_slice())?.into());
    }
    let signature = SECP256K1.sign_ecdsa_recoverable(Message::from_digest(digest.0), &secret_key(key)?);
    let (recovery, bytes) = signature.serialize_compact();
    let signature = Signature::from_bytes_and_parity(&bytes, i32::from(recovery) & 1 == 1);
    // Only these two recovery ids fit in `v`.
    if let (0 | 1, Some(signer)) =
        (i32::from(recovery), ADDRESSES.with_borrow(|known| known.get(&key).copied()))
    {
        skribe_evm::note_signer(&signature, digest, signer);
    }
    Ok(signature)
}

pub(super) fn sign_with_nonce(key: U256, digest: B256, nonce: U256) -> Result<Signature> {
    let (key, nonce) = (scalar(key, "private key")?, scalar(nonce, "nonce")?);
    let (signature, recovery) = key.try_sign_prehashed(nonce, &digest.0.into())?;
    Ok(Signature::from_signature_and_parity(signature, recovery.is_some_and(|id| id.is_y_odd())))
}

pub(super) fn public_key_p256(key: U256) -> Result<(U256, U256)> {
    let point = p256_key(key)?.public_key().to_encoded_point(false);
    Ok(halves(&point.as_bytes()[1..]))
}

pub(super) fn sign_p256(key: U256, digest: B256) -> Result<(B256, B256)> {
    // A signing key would work out the public one first, which takes as long as signing.
    let key = p256_key(key)?.to_nonzero_scalar();
    let (signature, _) = key.try_sign_prehashed_rfc6979::<sha2::Sha256>(&digest.0.into(), &[])?;
    let (r, s) = halves(&signature.normalize_s().unwrap_or(signature).to_bytes());
    Ok((r.into(), s.into()))
}

fn halves(pair: &[u8]) -> (U256, U256) {
    (U256::from_be_slice(&pair[..32]), U256::from_be_slice(&pair[32..]))
}

fn secret_key(key: U256) -> Result<SecretKey> {
    Ok(SecretKey::from_byte_array(key_bytes::<k256::Secp256k1>(key)?)?)
}

fn p256_key(key: U256) -> Result<p256::SecretKey> {
    Ok(p256::SecretKey::from_slice(&key_bytes::<p256::NistP256>(key)?)?)
}

fn order<C: Curve>() -> U256 {
    U256::from_be_slice(&C::ORDER.to_be_byte_array())
}

fn key_bytes<C: Curve>(key: U256) -> Result<[u8; 32]> {
    let order = order::<C>();
    ensure!(!key.is_zero(), "private key cannot be 0");
    ensure!(key < order, "private key must be less than the {:?} curve order ({order})", C::default());
    Ok(key.to_be_bytes())
}

fn scalar(number: U256, role: &str) -> Result<k256::Scalar> {
    ensure!(!number.is_zero(), "{role} cannot be 0");
    k256::Scalar::from_repr(number.to_be_bytes().into())
        .into_option()
        .ok_or_else(|| error!("invalid {role} scalar"))
}
