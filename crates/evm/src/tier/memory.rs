//! The words of memory that a block has already read or written, which it need not read again.

use super::graph::{Value, ZERO};

/// Where Solidity keeps the start of free memory.
pub(super) const FREE_POINTER: i64 = 0x40;
/// No free memory starts below this.
pub(super) const HEAP: i64 = 0x80;
/// Looking through more would slow translation.
const CAPACITY: usize = 16;

/// An address as a value plus a constant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Address {
    pub base: Value,
    pub offset: i64,
    /// Whether `base` is known to lie between [`HEAP`] and 2^32.
    pub is_on_heap: bool,
}

impl Address {
    fn is_below_heap(self) -> bool {
        self.base == ZERO && self.offset + 32 <= HEAP
    }

    /// Whether the words at the two are sure to share no byte.
    fn is_apart_from(self, other: Self) -> bool {
        (self.base == other.base && self.offset.abs_diff(other.offset) >= 32)
            || (self.is_on_heap && other.is_below_heap())
            || (other.is_on_heap && self.is_below_heap())
    }
}

#[derive(Default)]
pub(super) struct KnownWords(Vec<(Address, Value)>);

impl KnownWords {
    pub(super) fn at(&self, address: Address) -> Option<Value> {
        self.0.iter().find(|(known, _)| *known == address).map(|(_, word)| *word)
    }

    pub(super) fn learn(&mut self, address: Address, word: Value) {
        if self.0.len() < CAPACITY || address.is_below_heap() {
            self.0.push((address, word));
        }
    }

    /// Up to 32 bytes are written at `address`.
    pub(super) fn forget_around(&mut self, address: Address) {
        self.0.retain(|(known, _)| known.is_apart_from(address));
    }

    pub(super) fn forget_all(&mut self) {
        self.0.clear();
    }
}
