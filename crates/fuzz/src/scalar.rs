//! The types whose values are one ABI word.

use crate::Rng;
use alloy_dyn_abi::DynSolType;
use alloy_primitives::U256;

/// A type that is encoded as a single word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    /// Holds its width in bits.
    Uint(u16),
    /// Holds its width in bits.
    Int(u16),
    Address,
    Bool,
    /// `bytesN`, or the 24 bytes of an external function. Holds its width in bytes.
    FixedBytes(u16),
    /// Holds its number of variants, which is not zero.
    Enum(u16),
}

impl Scalar {
    /// The scalar that `ty` is, if it is one.
    pub fn of(ty: &DynSolType) -> Option<Self> {
        Some(match *ty {
            DynSolType::Uint(bits @ 8..=256) => Self::Uint(bits as u16),
            DynSolType::Int(bits @ 8..=256) => Self::Int(bits as u16),
            DynSolType::FixedBytes(bytes @ 1..=32) => Self::FixedBytes(bytes as u16),
            DynSolType::Function => Self::FixedBytes(24),
            DynSolType::Address => Self::Address,
            DynSolType::Bool => Self::Bool,
            _ => return None,
        })
    }

    /// Cuts any word down to a valid encoding of this type. Valid encodings stay as they are.
    #[inline]
    pub fn fit(self, word: U256) -> U256 {
        match self {
            Self::Uint(bits) => word & low_bits(bits.into()),
            Self::Int(bits) if word.bit(usize::from(bits) - 1) => word | !low_bits(bits.into()),
            Self::Int(bits) => word & low_bits(bits.into()),
            Self::Address => word & low_bits(160),
            Self::Bool => word & U256::ONE,
            Self::FixedBytes(bytes) => word & !low_bits(256 - 8 * usize::from(bytes)),
            Self::Enum(variants) => U256::from(word.as_limbs()[0] % u64::from(variants)),
        }
    }

    /// Such numbers are where carries, casts and signs go wrong. The widest are the likeliest.
    pub fn near_power_of_two(self, rng: &mut Rng) -> U256 {
        let bits = if let Self::Uint(bits) | Self::Int(bits) = self { usize::from(bits) } else { 256 };
        let exponent = [bits, bits - 1, 8 * rng.below(bits / 8), rng.below(bits)][rng.below(4)];
        self.fit((U256::ONE << exponent).wrapping_add(U256::from(rng.below(5))).wrapping_sub(U256::from(2)))
    }

    pub(crate) fn admits(self, word: U256) -> bool {
        self.fit(word) == word
    }
}

/// The word whose lowest `count` bits are set.
#[inline]
pub(crate) fn low_bits(count: usize) -> U256 {
    U256::from_limbs(std::array::from_fn(|limb| match count.saturating_sub(64 * limb) {
        bits @ 0..64 => (1 << bits) - 1,
        _ => u64::MAX,
    }))
}
