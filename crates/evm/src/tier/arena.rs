//! The words that translated code keeps outside the EVM stack: temporaries, then constants.

use super::op::Place;
use alloy_primitives::{U256, map::U256Map};

/// No block spans a call, so all blocks of all frames share these.
pub(super) const TEMPORARIES: usize = 2048;

pub(super) struct Arena {
    pub words: Vec<U256>,
    constants: U256Map<u32>,
}

impl Default for Arena {
    fn default() -> Self {
        Self { words: vec![U256::ZERO; TEMPORARIES], constants: U256Map::default() }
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

    pub(super) fn place_of(&mut self, constant: U256) -> Place {
        Place::arena(self.intern(constant) as usize)
    }
}
