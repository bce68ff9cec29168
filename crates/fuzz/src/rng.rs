//! The random numbers behind every input.
//!
//! Gas snapshots depend on the exact stream, so it is defined here (SplitMix64) instead of by a
//! dependency that may change it, and nothing in it depends on the platform's word size or byte order.

use alloy_primitives::{Keccak256, U256};

/// 2^64 divided by the golden ratio, whose multiples spread evenly over all 64 bits.
pub(crate) const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;

/// The seed of one test: the user's seed combined with the test's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seed(u64);

impl Seed {
    pub fn new(seed: U256, test: &str) -> Self {
        let mut hasher = Keccak256::new();
        hasher.update(seed.to_be_bytes::<32>());
        hasher.update(test);
        Self(U256::from_be_bytes(hasher.finalize().0).as_limbs()[0])
    }
}

/// A small, fast generator that is not fit for secrets.
#[derive(Clone, Debug)]
pub struct Rng(pub(crate) u64);

impl Rng {
    /// The generator of a test's `index`th case, which is independent of the cases before it.
    #[inline]
    pub fn for_case(seed: Seed, index: u64) -> Self {
        Self(mix(seed.0 ^ mix(index)))
    }

    #[inline]
    pub fn next_u64(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(GOLDEN_RATIO);
        mix(self.0)
    }

    #[inline]
    pub fn word(&mut self) -> U256 {
        U256::from_limbs([self.next_u64(), self.next_u64(), self.next_u64(), self.next_u64()])
    }

    /// A number in `0..end`, or 0 if that is empty.
    #[inline]
    pub fn below(&mut self, end: usize) -> usize {
        ((u128::from(self.next_u64()) * end as u128) >> 64) as usize
    }

    /// True `percent` times in a hundred.
    #[inline]
    pub fn chance(&mut self, percent: u32) -> bool {
        self.below(100) < percent as usize
    }

    #[inline]
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len()))
    }

    /// One of `items` `percent` times in a hundred, if there are any.
    #[inline]
    pub fn maybe_pick<'a, T>(&mut self, percent: u32, items: &'a [T]) -> Option<&'a T> {
        if !items.is_empty() && self.chance(percent) { self.pick(items) } else { None }
    }
}

#[inline]
fn mix(mut z: u64) -> u64 {
    z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}
