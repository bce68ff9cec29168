//! Recent Keccak hashes. Most are of the few mapping keys and small structs that a test keeps using.

use alloy_primitives::{U256, keccak256};

/// The tables are small enough to stay in a core's own cache.
#[derive(Default)]
pub(super) struct Hashes {
    /// Up to two words: a mapping key and its slot.
    keys: Table<64, 2048>,
    structs: Table<192, 256>,
    of_long_input: U256,
}

impl Hashes {
    #[inline(never)]
    pub(super) fn keccak(&mut self, bytes: &[u8]) -> &U256 {
        match bytes.len() {
            // The usual lengths get copies of a fixed size.
            64 => self.keys.recall(&bytes[..64]),
            32 => self.keys.recall(&bytes[..32]),
            ..64 => self.keys.recall(bytes),
            65..=192 => self.structs.recall(bytes),
            _ => {
                self.of_long_input = keccak256(bytes).into();
                &self.of_long_input
            }
        }
    }
}

/// Each input of up to `WIDTH` bytes has one place, and replaces what was there.
struct Table<const WIDTH: usize, const ENTRIES: usize> {
    /// A byte that tells most other inputs from each entry's, so that a miss does not wait for the entry to load.
    tags: Vec<u8>,
    entries: Vec<Entry<WIDTH>>,
}

#[derive(Clone, Copy)]
struct Entry<const WIDTH: usize> {
    /// Padded with zeros.
    input: [u8; WIDTH],
    length: usize,
    hash: U256,
}

impl<const WIDTH: usize, const ENTRIES: usize> Default for Table<WIDTH, ENTRIES> {
    fn default() -> Self {
        let vacant = Entry { input: [0; WIDTH], length: usize::MAX, hash: U256::ZERO };
        Self { tags: vec![0; ENTRIES], entries: vec![vacant; ENTRIES] }
    }
}

impl<const WIDTH: usize, const ENTRIES: usize> Table<WIDTH, ENTRIES> {
    #[inline(always)]
    fn recall(&mut self, bytes: &[u8]) -> &U256 {
        let mut input = [0; WIDTH];
        input[..bytes.len()].copy_from_slice(bytes);
        let limbs = input.as_chunks().0.iter().map(|limb| u64::from_be_bytes(*limb));
        let folded = limbs.fold(0_u64, |folded, limb| folded.rotate_left(11) ^ limb);
        let mixed = folded.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (56 - ENTRIES.ilog2());
        let (place, tag) = (mixed as usize >> 8, mixed as u8);
        let entry = &mut self.entries[place];
        if std::mem::replace(&mut self.tags[place], tag) != tag
            || entry.length != bytes.len()
            || differ(&entry.input, &input)
        {
            // Written first, so that the entry arrives in the cache while the hash is worked out.
            (entry.input, entry.length) = (input, bytes.len());
            entry.hash = keccak256(bytes).into();
        }
        &entry.hash
    }
}

/// `!=` would call `memcmp`.
#[inline(always)]
fn differ<const WIDTH: usize>(a: &[u8; WIDTH], b: &[u8; WIDTH]) -> bool {
    let limbs = std::iter::zip(a.as_chunks().0, b.as_chunks().0);
    limbs.fold(0, |any, (a, b)| any | u64::from_ne_bytes(*a) ^ u64::from_ne_bytes(*b)) != 0
}
