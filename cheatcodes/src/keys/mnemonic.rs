//! Keys derived from a BIP-39 phrase.

use alloy_primitives::U256;
use alloy_signer_local::coins_bip39::{
    ChineseSimplified, ChineseTraditional, Czech, English, French, Italian, Japanese, Korean, Mnemonic,
    Portuguese, Spanish, Wordlist,
};
use coins_bip32::xkeys::{Parent, XPriv};
use k256::ecdsa::SigningKey;

use crate::Result;

pub(super) const DEFAULT_PATH: &str = "m/44'/60'/0'/0/";
pub(super) const DEFAULT_LANGUAGE: &str = "english";

/// BIP-32 keeps a key's depth in one byte.
const MAX_DEPTH: usize = u8::MAX as usize;

/// The numbered keys under one derivation path. The phrase is stretched once for all of them.
pub(super) struct Keychain(XPriv);

impl Keychain {
    pub(super) fn new(phrase: &str, path: &str, language: &str) -> Result<Self> {
        let derive = match language {
            "chinese_simplified" => derive::<ChineseSimplified>,
            "chinese_traditional" => derive::<ChineseTraditional>,
            "czech" => derive::<Czech>,
            "english" => derive::<English>,
            "french" => derive::<French>,
            "italian" => derive::<Italian>,
            "japanese" => derive::<Japanese>,
            "korean" => derive::<Korean>,
            "portuguese" => derive::<Portuguese>,
            "spanish" => derive::<Spanish>,
            _ => bail!("unsupported mnemonic language: {language:?}"),
        };
        ensure!(path.matches('/').count() < MAX_DEPTH - 1, "the derivation path is too deep");
        derive(phrase, path.strip_suffix('/').unwrap_or(path)).map(Self)
    }

    pub(super) fn key(&self, index: u32) -> Result<U256> {
        let child = self.0.derive_child(index)?;
        let key: &SigningKey = child.as_ref();
        Ok(U256::from_be_slice(&key.to_bytes()))
    }
}

fn derive<W: Wordlist>(phrase: &str, path: &str) -> Result<XPriv> {
    Ok(Mnemonic::<W>::new_from_phrase(phrase)?.derive_key(path, None)?)
}
