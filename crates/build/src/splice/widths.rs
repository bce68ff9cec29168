//! Proves that solc would push labels and offsets in as many bytes as it did before.
//!
//! Its assembler picks both widths from estimates: labels from one of the instructions' size, and
//! offsets from that plus the sizes of all embedded codes. Bytecode does not show those estimates,
//! nor a code whose only use the optimizer removed, which counts all the same. So this works with
//! bounds, and fails when they span a power of 256.

use std::ops::RangeInclusive;

use revm::bytecode::opcode::{JUMP, JUMPI, MSTORE, POP, PUSH0, PUSH1};
use semver::Version;

use super::{
    assembly::COPY_CONTRACT,
    code::{Code, Footprint},
};
use crate::units::Part;

/// Earlier releases take the offset of an embedded code's last label for the width of a label.
const LABEL_WIDTH_FIXED: Version = Version::new(0, 8, 25);

/// The estimate for the push of a size, whatever its width.
const SIZE_PUSH: usize = 5;

/// The estimate for storing an immutable, which ends in `MSTORE`, or in `POP` if nothing reads it.
const IMMUTABLE_STORE: usize = 35;

/// What has become of a code that may be embedded.
pub(super) struct Change {
    pub old: Footprint,
    pub new: Footprint,
    /// Whether it is in the bytecode, and so counts for certain.
    pub is_placed: bool,
}

pub(super) struct Widths<'a> {
    pub code: &'a Code,
    pub part: Part,
    pub version: &'a Version,
    /// Missing if no offset is pushed.
    pub offset_width: Option<usize>,
    /// The size of the data that is no contract's code.
    pub constants: usize,
    pub trailer: usize,
}

/// The number of bytes that it takes to push `value`.
pub(super) fn bytes_for(value: usize) -> usize {
    value.checked_ilog(256).map_or(1, |log| log as usize + 1)
}

impl Widths<'_> {
    pub(super) fn survive(&self, changes: &[Change]) -> bool {
        let placed = || changes.iter().filter(|change| change.is_placed);
        let assumed = |change: &Change| self.assumed_width(change.new);
        let least = self.least_estimate(placed().map(assumed).max().unwrap_or(1));
        let most = self.most_estimate(changes.iter().map(assumed).max().unwrap_or(1));
        let is_same_estimate = changes.iter().all(|change| self.assumed_width(change.old) == assumed(change));
        let labels_survive = is_same_estimate
            || self.label_width().is_none_or(|width| (bytes_for(least), bytes_for(most)) == (width, width));

        // Whichever way the total cannot have moved, it cannot have left the range that it was in.
        let growth = growth(changes);
        let least = least + placed().map(|change| change.new.size).sum::<usize>();
        let most = most + 1 + self.trailer + changes.iter().map(|change| change.new.size).sum::<usize>();
        let offsets_survive = self.offset_width.is_none_or(|width| {
            ((is_same_estimate && *growth.start() >= 0) || bytes_for(least) >= width)
                && ((is_same_estimate && *growth.end() <= 0) || bytes_for(most) <= width)
        });
        labels_survive && offsets_survive
    }

    /// The width that the estimate allows a label, at the least, because of an embedded code.
    fn assumed_width(&self, embedded: Footprint) -> usize {
        if *self.version < LABEL_WIDTH_FIXED {
            embedded.last_label.max(1)
        } else {
            bytes_for(embedded.last_label)
        }
    }

    fn is_jump_target(&self, at: usize) -> bool {
        self.code.reads(at, &[PUSH1, JUMP]) || self.code.reads(at, &[PUSH1, JUMPI])
    }

    fn label_width(&self) -> Option<usize> {
        let push = (0..self.code.instructions.len()).find(|&at| self.is_jump_target(at))?;
        Some(self.code.instructions[push].width())
    }

    fn least_estimate(&self, assumed: usize) -> usize {
        let widths = [self.label_width(), self.offset_width];
        let instructions = self.code.instructions.iter().enumerate();
        let sizes = instructions.map(|(at, instruction)| match instruction.width() {
            _ if self.is_jump_target(at) => 1 + assumed,
            // However many instructions store an immutable, the estimate is the same.
            _ if self.part == Part::Creation => 0,
            width if widths.contains(&Some(width)) => 2,
            width => 1 + width,
        });
        self.constants + sizes.sum::<usize>()
    }

    fn most_estimate(&self, assumed: usize) -> usize {
        let widths = [self.label_width(), self.offset_width];
        let assumed = widths.into_iter().flatten().fold(assumed, usize::max);
        let instructions = self.code.instructions.iter().enumerate();
        let sizes = instructions.map(|(at, instruction)| {
            let width = instruction.width();
            let as_label = if widths.contains(&Some(width)) { 1 + assumed } else { 0 };
            let as_special = match (self.part, instruction.opcode) {
                (_, PUSH0) => 2,
                (Part::Creation, MSTORE | POP) => IMMUTABLE_STORE,
                (Part::Creation, _) if width > 0 => SIZE_PUSH,
                _ if self.code.reads(at, &COPY_CONTRACT[1..]) => SIZE_PUSH,
                _ => 0,
            };
            (1 + width).max(as_label).max(as_special)
        });
        1 + self.constants + sizes.sum::<usize>()
    }
}

/// By how much the embedded codes have grown together.
fn growth(changes: &[Change]) -> RangeInclusive<isize> {
    let (mut least, mut most) = (0, 0);
    for change in changes {
        let growth = change.new.size as isize - change.old.size as isize;
        least += if change.is_placed { growth } else { growth.min(0) };
        most += if change.is_placed { growth } else { growth.max(0) };
    }
    least..=most
}
