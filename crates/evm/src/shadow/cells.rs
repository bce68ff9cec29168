//! Which byte of which term each byte of memory, calldata or return data is.

use super::formula::{Formula, Term};
use crate::Operation;
use alloy_primitives::U256;

const WORD: usize = 32;
/// Bytes beyond this are not followed.
const MAX_LEN: usize = 1 << 17;

/// A cell is a term's index times 32 plus the number of a byte, or zero. So are all that lie past the end.
#[derive(Default)]
pub(super) struct Cells(Vec<u32>);

impl Cells {
    pub(super) fn is_blank(&self) -> bool {
        self.0.iter().all(|cell| *cell == 0)
    }

    fn part(&self, start: usize, len: usize) -> &[u32] {
        let rest = self.0.get(start..).unwrap_or_default();
        &rest[..len.min(rest.len())]
    }

    pub(super) fn slice(&self, start: usize, len: usize) -> Self {
        let mut slice = Self::default();
        slice.write(0, len, self.part(start, len));
        slice
    }

    /// Overwrites `len` cells with `cells`, followed by zeros.
    fn write(&mut self, start: usize, len: usize, cells: &[u32]) {
        let cells = &cells[..cells.iter().rposition(|cell| *cell != 0).map_or(0, |last| last + 1)];
        let end = start.saturating_add(cells.len());
        if !cells.is_empty() && (self.0.len()..=MAX_LEN).contains(&end) {
            self.0.resize(end, 0);
        }
        let rest = self.0.get_mut(start..).unwrap_or_default();
        let (len, copied) = (len.min(rest.len()), cells.len().min(rest.len()));
        rest[..copied].copy_from_slice(&cells[..copied]);
        rest[copied..len].fill(0);
    }

    pub(super) fn copy(&mut self, start: usize, from: &Self, from_start: usize, len: usize) {
        self.write(start, len, from.part(from_start, len));
    }

    /// Writes the last `len` bytes of a word.
    #[inline]
    pub(super) fn store(&mut self, start: usize, term: Term, len: usize) {
        if term.is_followed() {
            let cells: [u32; WORD] = std::array::from_fn(|byte| term.0 * WORD as u32 + byte as u32);
            self.write(start, len, &cells[WORD - len..]);
        } else if start < self.0.len() {
            self.write(start, len, &[]);
        }
    }

    /// The term for the `len` bytes at `start` with zeros after them, which came to `value`.
    #[inline]
    pub(super) fn load(&self, start: usize, len: usize, value: U256, formula: &mut Formula) -> Term {
        let cells = self.part(start, len);
        if cells.iter().fold(0, |any, cell| any | cell) == 0 {
            return Term::NONE;
        }
        let term = assemble(cells, value, formula);
        formula.confirmed(term, value)
    }
}

/// Joins the runs of bytes that come from one term, and what is left of `value`.
fn assemble(cells: &[u32], value: U256, formula: &mut Formula) -> Term {
    let (mut joined, mut rest, mut position) = (None, value, 0);
    for run in cells.chunk_by(|&a, &b| a + 1 == b && !(b as usize).is_multiple_of(WORD)) {
        let (term, byte) = (Term(run[0] / WORD as u32), run[0] as usize % WORD);
        if run.len() == WORD {
            return term;
        }
        if formula.varies(term) {
            let operation = if byte > position { Operation::Shl } else { Operation::Shr };
            let distance = formula.constant(U256::from(8 * byte.abs_diff(position)));
            let moved = if byte == position { term } else { formula.binary(operation, distance, term) };
            let mask = !(U256::MAX >> (8 * run.len())) >> (8 * position);
            let piece = formula.with_constant(Operation::And, moved, mask);
            joined = Some(joined.map_or(piece, |earlier| formula.binary(Operation::Or, earlier, piece)));
            rest &= !mask;
        }
        position += run.len();
    }
    match joined {
        Some(joined) if !rest.is_zero() => formula.with_constant(Operation::Or, joined, rest),
        _ => joined.unwrap_or(Term::NONE),
    }
}
