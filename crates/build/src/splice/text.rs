//! Compares two versions of a source file that may differ only in the bodies of functions.

use std::ops::Range;

use alloy_primitives::{B256, keccak256};
use serde::{Deserialize, Serialize};

use crate::{
    files::{Digest, digest, digest_of},
    units::ParsedFile,
};

/// One version of a file, without its words.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Text {
    /// What a contract's metadata knows this version by.
    pub hash: B256,
    /// Covers all outside the bodies.
    skeleton: Digest,
    /// In the order of the text.
    bodies: Vec<(Range<usize>, Digest)>,
}

/// The bodies that differ between two versions of a file: their old places and their new ones.
#[derive(Default)]
pub(super) struct Edit(Vec<(Range<usize>, Range<usize>)>);

impl Text {
    pub(super) fn new(text: &str, parsed: &ParsedFile) -> Self {
        let members = parsed.units.iter().flat_map(|unit| &unit.members);
        let mut places: Vec<_> = members.filter_map(|member| member.body.clone()).collect();
        places.sort_by_key(|place| place.start);
        let starts = [0].into_iter().chain(places.iter().map(|place| place.end));
        let ends = places.iter().map(|place| place.start).chain([text.len()]);
        let between: Vec<_> = starts.zip(ends).map(|(start, end)| &text[start..end]).collect();
        Self {
            hash: keccak256(text),
            skeleton: digest_of(&between),
            bodies: places.into_iter().map(|place| (place.clone(), digest(text[place].as_bytes()))).collect(),
        }
    }

    /// Returns `None` if more than bodies has changed.
    pub(super) fn edit_to(&self, new: &Self) -> Option<Edit> {
        let changed = self.bodies.iter().zip(&new.bodies).filter(|(old, new)| old.1 != new.1);
        let places = changed.map(|(old, new)| (old.0.clone(), new.0.clone()));
        (self.skeleton == new.skeleton).then(|| Edit(places.collect()))
    }
}

impl Edit {
    /// Whether the body at this place of the new text is one that changed.
    pub(super) fn rewrote(&self, body: &Range<usize>) -> bool {
        self.0.iter().any(|(_, new)| new == body)
    }

    /// Where an offset of the old text is in the new one, unless it is inside a changed body.
    pub(super) fn follow(&self, offset: usize) -> Option<usize> {
        match self.0.iter().rfind(|(old, _)| old.start < offset) {
            Some((old, new)) => Some(new.end + offset.checked_sub(old.end)?),
            None => Some(offset),
        }
    }
}
