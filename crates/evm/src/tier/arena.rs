//! The words that translated code keeps outside the EVM stack: temporaries, then constants.

use super::op::Place;
use alloy_primitives::{U256, map::U256Map};

/// No block spans a call, so all blocks of all frames share these.
pub(super) const TEMPORARIES: usize = 2048;

/// Constants below this are there from the start, and need no look-up.
const COMMON: u32 = 512;

pub(super) struct Arena {
    pub words: Vec<U256>,
    constants: U256Map<u32>,
}

impl Default for Arena {
    fn default() -> Self {
        let words = std::iter::repeat_n(0, TEMPORARIES).chain(0..COMMON).map(U256::from).collect();
        Self { words, constants: U256Map::default() }
    }
}

impl Arena {
    /// The index of the one copy of a constant.
    pub(super) fn intern(&mut self, constant: U256) -> u32 {
        *self.constants.entry(constant).or_insert_with(|| {
            self.words.push(constant);
            self.words.len() as u32 - 1
        })
    }

    pub(super) fn place_of(&mut self, number: u32) -> Place {
        let index =
            if number < COMMON { TEMPORARIES as u32 + number } else { self.intern(U256::from(number)) };
        Place::arena(index as usize)
    }
}
