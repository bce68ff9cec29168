//! The literals of a project's sources, sorted by the types that they suit.

use crate::{Scalar, dictionary::Samples};
use alloy_primitives::{Address, B256, I256, U256, keccak256, map::B256Map};

/// The integer widths that get literals as samples. Others draw on raw words alone, as in Forge.
const WIDTHS: [u16; 6] = [8, 16, 32, 64, 128, 256];

/// A value written in Solidity source.
#[derive(Clone, Copy, Debug)]
pub enum Literal<'a> {
    Number(U256),
    /// An expression such as `-5`.
    Negative(I256),
    Address(Address),
    String(&'a str),
    Hex(&'a [u8]),
}

#[derive(Debug, Default)]
pub(crate) struct Literals {
    pub(crate) samples: Samples,
    pub(crate) strings: Vec<Vec<u8>>,
    pub(crate) hex: Vec<Vec<u8>>,
    /// The index of each string, by its hash.
    pub(crate) hashed: B256Map<usize>,
}

impl Literals {
    pub(crate) fn add(&mut self, literal: Literal) {
        match literal {
            Literal::Number(number) => self.add_samples(WIDTHS.map(Scalar::Uint), number),
            Literal::Negative(number) => self.add_samples(WIDTHS.map(Scalar::Int), number.into_raw()),
            Literal::Address(address) => self.add_samples([Scalar::Address], address.into_word().into()),
            Literal::Hex(bytes) => self.hex.push(bytes.to_vec()),
            Literal::String(text) => {
                let hash = keccak256(text);
                self.hashed.insert(hash, self.strings.len());
                self.add_samples([Scalar::FixedBytes(32)], hash.into());
                if text.len() <= 32 {
                    self.add_samples(
                        [Scalar::FixedBytes(32)],
                        B256::right_padding_from(text.as_bytes()).into(),
                    );
                }
                self.strings.push(text.into());
            }
        }
    }

    fn add_samples(&mut self, scalars: impl IntoIterator<Item = Scalar>, word: U256) {
        for scalar in scalars.into_iter().filter(|scalar| scalar.admits(word)) {
            self.samples.entry(scalar).or_default().insert(word);
        }
    }
}
