//! Keys, wallets and signatures.

mod ecdsa;
mod ed25519;
mod mnemonic;

use alloy_primitives::{Address, B256, Signature, U256, keccak256, map::IndexMap};
use skribe_cheatcodes_spec::Vm::*;

pub(crate) use self::ecdsa::{address, sign};
use self::mnemonic::{DEFAULT_LANGUAGE, DEFAULT_PATH, Keychain};
use crate::{Cx, Result, Table, prices::SLOW};

/// Derivation is slow enough that a wild count would look like a hang.
const MAX_REMEMBERED_AT_ONCE: u32 = 100_000;

/// The private keys that a test has remembered.
#[derive(Clone, Debug, Default)]
pub(crate) struct Wallets(IndexMap<Address, U256>);

impl Wallets {
    pub(crate) fn remember(&mut self, key: U256) -> Result<Address> {
        let address = address(key)?;
        self.0.insert(address, key);
        Ok(address)
    }

    /// The address of the one wallet, if there is exactly one.
    pub(crate) fn only(&self) -> Option<Address> {
        self.0.keys().next().copied().filter(|_| self.0.len() == 1)
    }

    /// Signs as `signer`, or else as the only wallet there is.
    fn sign(&self, signer: Option<Address>, digest: B256) -> Result<Signature> {
        let Some((_, first)) = self.0.first() else { bail!("no wallets available") };
        let key = match signer {
            Some(signer) => {
                self.0.get(&signer).ok_or_else(|| error!("signer with address {signer} is not available"))?
            }
            None if self.0.len() == 1 => first,
            None => bail!(
                "could not determine signer, there are multiple signers available \
                 use vm.sign(signer, digest) to specify one"
            ),
        };
        sign(*key, digest)
    }
}

pub(crate) fn register(table: &mut Table) {
    register_wallets(table);
    register_signatures(table);
    ed25519::register(table);
}

fn register_wallets(table: &mut Table) {
    table.pure(|call: addrCall| address(call.privateKey));
    table.add(|cx, call: createWallet_0Call| {
        labelled_wallet(cx, keccak256(&call.walletLabel).into(), call.walletLabel)
    });
    table.pure(|call: createWallet_1Call| ecdsa::wallet(call.privateKey));
    table.add(|cx, call: createWallet_2Call| labelled_wallet(cx, call.privateKey, call.walletLabel));

    table.pure(|call: deriveKey_0Call| {
        Keychain::new(&call.mnemonic, DEFAULT_PATH, DEFAULT_LANGUAGE)?.key(call.index)
    });
    table.pure(|call: deriveKey_1Call| {
        Keychain::new(&call.mnemonic, &call.derivationPath, DEFAULT_LANGUAGE)?.key(call.index)
    });
    table.pure(|call: deriveKey_2Call| {
        Keychain::new(&call.mnemonic, DEFAULT_PATH, &call.language)?.key(call.index)
    });
    table.pure(|call: deriveKey_3Call| {
        Keychain::new(&call.mnemonic, &call.derivationPath, &call.language)?.key(call.index)
    });

    table.add(|cx, call: rememberKeyCall| cx.state_mut().wallets.remember(call.privateKey));
    table.add(|cx, call: rememberKeys_0Call| {
        remember_first(
            cx,
            &Keychain::new(&call.mnemonic, &call.derivationPath, DEFAULT_LANGUAGE)?,
            call.count,
        )
    });
    table.add(|cx, call: rememberKeys_1Call| {
        remember_first(cx, &Keychain::new(&call.mnemonic, &call.derivationPath, &call.language)?, call.count)
    });
    table.add(|cx, _: getWalletsCall| Ok(Vec::from_iter(cx.state().wallets.0.keys().copied())));
}

fn register_signatures(table: &mut Table) {
    table.pure(|call: sign_0Call| sign(call.wallet.privateKey, call.digest).map(full));
    table.pure(|call: sign_1Call| sign(call.privateKey, call.digest).map(full));
    table.add(|cx, call: sign_2Call| cx.state().wallets.sign(None, call.digest).map(full));
    table.add(|cx, call: sign_3Call| cx.state().wallets.sign(Some(call.signer), call.digest).map(full));
    table.pure(|call: signCompact_0Call| sign(call.wallet.privateKey, call.digest).map(compact));
    table.pure(|call: signCompact_1Call| sign(call.privateKey, call.digest).map(compact));
    table.add(|cx, call: signCompact_2Call| cx.state().wallets.sign(None, call.digest).map(compact));
    table.add(|cx, call: signCompact_3Call| {
        cx.state().wallets.sign(Some(call.signer), call.digest).map(compact)
    });
    table.pure(|call: signWithNonceUnsafeCall| {
        ecdsa::sign_with_nonce(call.privateKey, call.digest, call.nonce).map(full)
    });
    table.pure(|call: publicKeyP256Call| ecdsa::public_key_p256(call.privateKey));
    table.pure(|call: signP256Call| ecdsa::sign_p256(call.privateKey, call.digest));
}

fn labelled_wallet(cx: &mut Cx, key: U256, label: String) -> Result<Wallet> {
    let wallet = ecdsa::wallet(key)?;
    cx.label(wallet.addr, label);
    Ok(wallet)
}

fn remember_first(cx: &mut Cx, keychain: &Keychain, count: u32) -> Result<Vec<Address>> {
    ensure!(count <= MAX_REMEMBERED_AT_ONCE, "cannot derive more than {MAX_REMEMBERED_AT_ONCE} keys at once");
    cx.afford(u64::from(count) * SLOW)?;
    (0..count).map(|index| cx.state_mut().wallets.remember(keychain.key(index)?)).collect()
}

/// `(v, r, s)`, as `ecrecover` takes them.
fn full(signature: Signature) -> (u8, B256, B256) {
    (27 + u8::from(signature.v()), signature.r().into(), signature.s().into())
}

/// `(r, vs)`, as in EIP-2098.
fn compact(signature: Signature) -> (B256, B256) {
    let bytes = signature.as_erc2098();
    (B256::from_slice(&bytes[..32]), B256::from_slice(&bytes[32..]))
}
