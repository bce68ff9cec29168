//! The values that a variable may take.

use alloy_primitives::U256;
use skribe_fuzz::{Field, FieldKind, Scalar};

#[derive(Clone, Copy, Debug)]
pub enum Domain {
    Scalar(Scalar),
    UpTo(U256),
    /// Of a list. Another length makes another encoding, of which a formula knows nothing.
    Length(usize),
}

impl From<&Field> for Domain {
    fn from(field: &Field) -> Self {
        match field.kind {
            FieldKind::Scalar(scalar) | FieldKind::Text { part: scalar, .. } => Self::Scalar(scalar),
            FieldKind::Length { max, .. } => Self::Length(max),
        }
    }
}

impl Domain {
    pub(crate) fn min(self) -> U256 {
        if let Self::Scalar(Scalar::Int(bits)) = self { U256::MAX << (bits - 1) } else { U256::ZERO }
    }

    pub(crate) fn max(self) -> U256 {
        match self {
            Self::Scalar(Scalar::Int(_)) => !self.min(),
            Self::Scalar(Scalar::Enum(variants)) => U256::from(variants - 1),
            Self::Scalar(scalar) => scalar.fit(U256::MAX),
            Self::UpTo(max) => max,
            Self::Length(max) => U256::from(max),
        }
    }

    /// The greatest value as a word, where negative ones are the greatest.
    pub fn greatest_word(self) -> U256 {
        if self.min().is_zero() { self.max() } else { U256::MAX }
    }

    /// `word` without the bits that the type does not have.
    pub(crate) fn truncate(self, word: U256) -> U256 {
        if let Self::Scalar(scalar) = self { scalar.fit(word) } else { self.clamp(word) }
    }

    /// The nearest value. A word with its top bit set counts as negative, unless it is a value itself.
    pub(crate) fn clamp(self, word: U256) -> U256 {
        match self {
            Self::Scalar(scalar @ Scalar::FixedBytes(_)) => scalar.fit(word),
            _ if self.rank(word) <= self.rank(self.max()) => word,
            _ if word.bit(255) => self.min(),
            _ => self.max(),
        }
    }

    /// How far a value lies above the least.
    pub(crate) fn rank(self, word: U256) -> U256 {
        word.wrapping_sub(self.min())
    }
}
