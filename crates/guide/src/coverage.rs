//! What inputs have reached.

use alloy_primitives::{Address, Selector, U256, map::HashSet};
use skribe_evm::Edge;

/// Slots below this hold plain variables. Others are parts of mappings and arrays, which have no end.
const PLAIN_SLOTS: u64 = 1024;
/// The top two bits of a feature give its kind, so that sorting puts edges first, and then modes.
const MODE: u64 = 2 << 62;
const MAGNITUDE: u64 = 3 << 62;
/// Each byte of a word that holds only flags, stages and small counts is below this.
const SMALL: u8 = 16;
const MAX_STATES: usize = 1 << 18;

/// Something that an input can be the first to reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Feature(u64);

impl From<Edge> for Feature {
    #[inline]
    fn from(edge: Edge) -> Self {
        Self(edge.0)
    }
}

impl Feature {
    #[inline]
    pub fn is_edge(self) -> bool {
        self.0 < MODE
    }

    pub fn is_mode(self) -> bool {
        (MODE..MAGNITUDE).contains(&self.0)
    }

    /// The combination of the flags, stages and small counts among an account's `slots`, which come as keys
    /// and values in any order. A slot of which `is_known` has the [`Feature::amount`] is none of those.
    #[inline]
    pub fn mode(
        account: Address,
        slots: impl Iterator<Item = (U256, U256)>,
        is_known: impl Fn(Self) -> bool,
    ) -> Option<Self> {
        let small = slots.filter_map(|(key, value)| Some((plain(key)?, value)).filter(|_| is_small(value)));
        let modal = small.filter(|(slot, _)| !is_known(Self::of([0, abridged(account), *slot])));
        let digests = modal.map(|(slot, value)| digest([slot + 1, digest(value.into_limbs())]));
        Some(Self(digest([abridged(account), digests.reduce(u64::wrapping_add)?]) >> 2 | MODE))
    }

    /// That a variable holds amounts, if `value` shows so. Its being small is then only chance.
    #[inline]
    pub fn amount(account: Address, key: U256, value: U256) -> Option<Self> {
        let slot = plain(key).filter(|_| value.bit_len() > 16 && !is_small(value))?;
        Some(Self::of([0, abridged(account), slot]))
    }

    /// The size of the gas that a call used, which stands for how often its loops went round.
    #[inline]
    pub fn work(function: Selector, gas: u64) -> Self {
        let size = if gas < 256 { 0 } else { gas.ilog2() << 1 | (gas >> (gas.ilog2() - 1)) as u32 & 1 };
        Self::of([1, u32::from(function).into(), size.into()])
    }

    /// The states that a slot is in after `function` has changed it from `old` to `new`: the size of its
    /// value, and the value of a single byte that changed, since that may be a variable of its own.
    #[inline]
    pub fn states(account: Address, key: U256, function: Selector, old: U256, new: U256) -> [Self; 2] {
        let account = abridged(account);
        let plain = plain(key);
        let slot = plain.unwrap_or(PLAIN_SLOTS + u64::from(u32::from(function)));
        let whole = Self::of([2, account, slot, size(new)]);
        let (changed, byte) = (old ^ new, (old ^ new).trailing_zeros() / 8);
        if plain.is_none() || byte == 0 || changed.bit_len() > 8 * byte + 8 {
            return [whole; 2];
        }
        [whole, Self::of([3 + byte as u64, account, slot, size(U256::from(new.byte(byte)))])]
    }

    #[inline]
    fn of<const N: usize>(parts: [u64; N]) -> Self {
        Self(digest(parts) >> 2 | MAGNITUDE)
    }
}

#[inline]
fn plain(key: U256) -> Option<u64> {
    u64::try_from(key).ok().filter(|key| *key < PLAIN_SLOTS)
}

#[inline]
fn is_small(value: U256) -> bool {
    (value & U256::from_be_bytes([!(SMALL - 1); 32])).is_zero()
}

#[inline]
fn abridged(account: Address) -> u64 {
    U256::from_be_bytes(account.into_word().0).as_limbs()[0]
}

/// Counters matter one by one, and amounts only by their magnitude.
#[inline]
fn size(value: U256) -> u64 {
    match u64::try_from(value) {
        Ok(count @ ..4) => count,
        Ok(count @ ..1024) => 4 + (u64::from(count.ilog2()) << 1 | count >> (count.ilog2() - 1) & 1),
        _ => 64 + value.bit_len() as u64 / 32,
    }
}

/// A hash that is the same in every process.
#[inline]
pub(crate) fn digest<const N: usize>(parts: [u64; N]) -> u64 {
    parts
        .into_iter()
        .fold(0, |hash: u64, part| (hash.rotate_left(29) ^ part).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}

#[derive(Clone, Default)]
pub struct Coverage {
    features: HashSet<Feature>,
    edges: usize,
}

impl Coverage {
    #[inline]
    pub fn has(&self, feature: impl Into<Feature>) -> bool {
        self.features.contains(&feature.into())
    }

    /// Returns whether it is new.
    #[inline]
    pub fn add(&mut self, feature: Feature) -> bool {
        let is_new = self.features.insert(feature);
        self.edges += usize::from(is_new && feature.is_edge());
        is_new
    }

    /// Forgets all but the edges if there are too many others, as states need have no end.
    pub(crate) fn trim(&mut self) {
        if self.features.len() - self.edges > MAX_STATES {
            self.features.retain(|feature| feature.is_edge());
        }
    }

    pub fn edges(&self) -> usize {
        self.edges
    }

    /// How many of `features` are edges whose branch has never gone the other way.
    pub fn frontier(&self, features: &[Feature]) -> usize {
        features.iter().filter(|it| it.is_edge() && !self.has(Feature(it.0 ^ 1))).count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn endless_states_are_forgotten_and_edges_are_not() {
        let mut coverage = Coverage::default();
        coverage.add(Edge(7).into());
        for state in 0..MAX_STATES as u64 + 10 {
            coverage.add(Feature(MODE + state));
            coverage.trim();
        }
        assert_eq!((coverage.features.len(), coverage.edges()), (10, 1));
        assert!(coverage.has(Edge(7)));
    }
}
