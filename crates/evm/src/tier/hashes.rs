//! Recent Keccak hashes. Most are of the few mapping keys that a test keeps using.

use alloy_primitives::{U256, keccak256};

/// Two words: a mapping key and its slot.
const MAX_INPUT: usize = 64;
/// Few enough to stay in a core's own cache.
const ENTRIES: usize = 2048;

#[derive(Clone, Copy)]
struct Entry {
    /// Padded with zeros.
    input: [u8; MAX_INPUT],
    length: usize,
    hash: U256,
}

/// Each input has one place, and replaces what was there.
pub(super) struct Hashes {
    recent: Vec<Entry>,
    of_long_input: U256,
}

impl Default for Hashes {
    fn default() -> Self {
        let vacant = Entry { input: [0; MAX_INPUT], length: usize::MAX, hash: U256::ZERO };
        Self { recent: vec![vacant; ENTRIES], of_long_input: U256::ZERO }
    }
}

impl Hashes {
    #[inline(never)]
    pub(super) fn keccak(&mut self, bytes: &[u8]) -> &U256 {
        // The usual lengths get copies of a fixed size.
        match bytes.len() {
            MAX_INPUT => self.recall(&bytes[..MAX_INPUT]),
            32 => self.recall(&bytes[..32]),
            ..MAX_INPUT => self.recall(bytes),
            _ => {
                self.of_long_input = keccak256(bytes).into();
                &self.of_long_input
            }
        }
    }

    #[inline(always)]
    fn recall(&mut self, bytes: &[u8]) -> &U256 {
        let mut input = [0; MAX_INPUT];
        input[..bytes.len()].copy_from_slice(bytes);
        let limbs = input.as_chunks().0.iter().map(|limb| u64::from_be_bytes(*limb));
        let folded = limbs.fold(0_u64, |folded, limb| folded.rotate_left(11) ^ limb);
        let entry =
            &mut self.recent[(folded.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - ENTRIES.ilog2())) as usize];
        if entry.length != bytes.len() || entry.input != input {
            *entry = Entry { input, length: bytes.len(), hash: keccak256(bytes).into() };
        }
        &entry.hash
    }
}
