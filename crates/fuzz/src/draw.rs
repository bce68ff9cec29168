//! How values are distributed. The spread of sizes is Forge's, so that a case is the same amount of work
//! and a test's `vm.assume` rejects as often.

use crate::{
    Dictionary, Rng, Scalar,
    encode::Source,
    scalar::low_bits,
    shape::{Blob, WORD},
};
use alloy_primitives::U256;

const MAX_BYTES_LEN: usize = 99;
const MAX_STRING_CHARS: usize = 32;

/// The values of one case.
pub(crate) struct Draw<'a> {
    pub(crate) rng: &'a mut Rng,
    /// Set if this case takes its values from the dictionary.
    pub(crate) dictionary: Option<&'a Dictionary>,
    pub(crate) max_array_len: usize,
}

impl Source for Draw<'_> {
    #[inline]
    fn word(&mut self, scalar: Scalar, fixtures: &[U256]) -> U256 {
        let rng = &mut *self.rng;
        match (scalar, self.dictionary) {
            (Scalar::Bool, _) => U256::from(rng.below(2)),
            (Scalar::Enum(variants), _) => match rng.maybe_pick(25, fixtures) {
                Some(fixture) => *fixture,
                None => U256::from(rng.below(variants.into())),
            },
            (_, Some(dictionary)) => dictionary.pick(scalar, rng),
            (Scalar::Uint(_) | Scalar::Int(_), None) => integer(scalar, fixtures, rng),
            (Scalar::Address | Scalar::FixedBytes(_), None) => {
                rng.maybe_pick(50, fixtures).copied().unwrap_or_else(|| scalar.fit(rng.word()))
            }
        }
    }

    fn blob(&mut self, blob: Blob, fixtures: &[Vec<u8>], out: &mut Vec<u8>) {
        let rng = &mut *self.rng;
        let literals = self.dictionary.map(Dictionary::literals);
        let known = match (blob, literals) {
            (_, None) => rng.maybe_pick(50, fixtures),
            (Blob::String, Some(literals)) => rng.maybe_pick(30, &literals.strings),
            (Blob::Bytes, Some(literals)) => {
                rng.maybe_pick(10, &literals.strings).or_else(|| rng.maybe_pick(20, &literals.hex))
            }
        };
        match (known, blob, self.dictionary) {
            (Some(known), ..) => out.extend_from_slice(known),
            (None, Blob::String, _) => text(rng, out),
            (None, Blob::Bytes, Some(dictionary)) => {
                out.extend(dictionary.raw_word(rng).to_be_bytes::<WORD>())
            }
            (None, Blob::Bytes, None) => noise(rng, out),
        }
    }

    fn array_len(&mut self) -> usize {
        self.rng.below(self.max_array_len + 1)
    }
}

/// One in ten is at an edge, four are fixtures if there are any, and the rest have a uniform bit length.
#[inline]
fn integer(scalar: Scalar, fixtures: &[U256], rng: &mut Rng) -> U256 {
    let tenth = rng.below(10);
    if !fixtures.is_empty() && (1..5).contains(&tenth) {
        return fixtures[rng.below(fixtures.len())];
    }
    let (bits, signed) = match scalar {
        Scalar::Int(bits) => (usize::from(bits), true),
        Scalar::Uint(bits) => (usize::from(bits), false),
        _ => unreachable!("only called for integers"),
    };
    let negative = signed && rng.chance(50);
    if tenth == 0 {
        let offset = U256::from(rng.below(4));
        let edge = if rng.chance(50) { offset } else { low_bits(bits - usize::from(signed)) - offset };
        // The complement mirrors 0 to -1 and the maximum to the minimum.
        return if negative { !edge } else { edge };
    }
    let magnitude = rng.word() & low_bits(rng.below(bits + 1).saturating_sub(usize::from(signed)));
    if negative { magnitude.wrapping_neg() } else { magnitude }
}

/// One in ten is empty or as long as can be. That leaves the mean length as it is, and a few hundred cases are
/// all but sure to meet empty bytes, which code often treats apart.
fn noise(rng: &mut Rng, out: &mut Vec<u8>) {
    let len = if rng.chance(10) { rng.below(2) * MAX_BYTES_LEN } else { rng.below(MAX_BYTES_LEN + 1) };
    let end = out.len() + len;
    while out.len() < end {
        out.extend(rng.next_u64().to_le_bytes());
    }
    out.truncate(end);
}

/// Printable text without white space at either end.
fn text(rng: &mut Rng, out: &mut Vec<u8>) {
    let len = rng.below(MAX_STRING_CHARS + 1);
    for position in 0..len {
        let character = match character(rng) {
            ' ' if position == 0 || position == len - 1 => '_',
            other => other,
        };
        out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
    }
}

/// Characters that parsers and escapers get wrong.
const AWKWARD: &[u8] = br#"/\$.*{'"`:?%=&<"#;
/// Blocks of assigned characters of two, three and four bytes.
const TWO_BYTES: &[(char, char)] = &[('\u{a1}', '\u{ac}'), ('\u{ae}', '\u{24f}'), ('\u{400}', '\u{52f}')];
const THREE_BYTES: &[(char, char)] =
    &[('\u{900}', '\u{97f}'), ('\u{2190}', '\u{23ff}'), ('\u{4e00}', '\u{9fa5}'), ('\u{fffc}', '\u{fffd}')];
const FOUR_BYTES: &[(char, char)] =
    &[('\u{10400}', '\u{1049d}'), ('\u{1f300}', '\u{1f64f}'), ('\u{20000}', '\u{2a6d6}')];

fn character(rng: &mut Rng) -> char {
    let blocks = match rng.below(100) {
        0..26 => return AWKWARD[rng.below(AWKWARD.len())].into(),
        26..55 => &[(' ', '~')],
        55..64 => TWO_BYTES,
        64..81 => THREE_BYTES,
        _ => FOUR_BYTES,
    };
    let (first, last) = blocks[rng.below(blocks.len())];
    (first..=last).nth(rng.below(last as usize - first as usize + 1)).unwrap_or(first)
}
