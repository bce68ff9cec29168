//! Small changes to a call that was worth keeping.

use crate::{Dictionary, Field, FieldKind, Inputs, Rng, Scalar, draw::Draw, encode::Source};
use alloy_primitives::U256;

impl Inputs {
    /// Changes one field of a valid call, or a few.
    pub fn mutate(&self, calldata: &mut Vec<u8>, dictionary: &Dictionary, rng: &mut Rng) {
        let mut fields = Vec::new();
        loop {
            self.fields(calldata, &mut fields);
            let Some(field) = rng.pick(&fields) else { return };
            let word = match field.kind {
                FieldKind::Length { max, .. } => {
                    U256::from(other_length(field.read(calldata).to(), max, rng))
                }
                FieldKind::Scalar(scalar) | FieldKind::Text { part: scalar, .. } => {
                    let sibling = rng.pick(&fields).map_or(U256::ZERO, |it: &Field| it.read(calldata));
                    other_word(scalar, field.read(calldata), sibling, dictionary, rng)
                }
            };
            self.write(calldata, field, word, rng);
            if rng.chance(60) {
                return;
            }
        }
    }
}

fn other_length(len: usize, max: usize, rng: &mut Rng) -> usize {
    match rng.below(4) {
        0 => len + 1,
        1 => len.saturating_sub(1),
        2 => rng.below(8),
        _ => rng.below(max + 1),
    }
}

fn other_word(scalar: Scalar, word: U256, sibling: U256, dictionary: &Dictionary, rng: &mut Rng) -> U256 {
    let step = U256::from(1 + rng.below(16));
    match (rng.below(9), scalar) {
        (8, Scalar::Uint(_) | Scalar::Int(_)) => scalar.near_power_of_two(rng),
        (0, _) => sibling,
        (1 | 2, _) => dictionary.pick(scalar, rng),
        (3 | 4, Scalar::FixedBytes(bytes)) => {
            word ^ U256::from(rng.below(256)) << (248 - 8 * rng.below(bytes.into()))
        }
        (3, Scalar::Uint(_) | Scalar::Int(_)) if rng.chance(50) => word.wrapping_add(step),
        (3, Scalar::Uint(_) | Scalar::Int(_)) => word.wrapping_sub(step),
        (4, Scalar::Uint(_) | Scalar::Int(_)) => word ^ U256::ONE << rng.below(word.bit_len() + 2),
        _ => Draw { rng, dictionary: None, max_array_len: 0 }.word(scalar, &[]),
    }
}
