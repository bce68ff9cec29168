//! Seeing through what solc wraps around arithmetic: masks that change nothing, and checks for overflow.

use super::{
    formula::{Formula, Source, Term},
    range::Range,
};
use crate::Operation::*;
use alloy_primitives::U256;

impl Formula {
    /// The term for an instruction that came to `value`. It is none if no input can change that.
    pub(super) fn simplified(&mut self, source: Source, value: U256) -> Term {
        let Source::Binary(operation, a, b) = source else { return self.derived(source, value) };
        match (operation, self[a].source, self[b].source) {
            (Eq | Lt | SLt | Sub | Xor, ..) if a == b => Term::NONE,
            (And, ..) if self.masks_nothing(b, a) => a,
            (And, ..) if self.masks_nothing(a, b) => b,
            (Div, Source::Binary(Mul, x, y), _)
                if self.cannot_overflow(a)
                    && !self[b].value.is_zero()
                    && (self.is_same(x, b) || self.is_same(y, b)) =>
            {
                let other = if self.is_same(x, b) { y } else { x };
                if self.varies(other) { other } else { Term::NONE }
            }
            (Lt, Source::Binary(Add, x, y), _)
                if (self.is_same(x, b) || self.is_same(y, b))
                    && self.range(x).most.checked_add(self.range(y).most).is_some() =>
            {
                Term::NONE
            }
            (Lt, _, Source::Binary(Sub, x, y)) if self.is_same(x, a) => {
                self.simplified(Source::Binary(Lt, x, y), value)
            }
            _ => {
                let range = Range::of(operation, self.range(a), self.range(b));
                if range.is_single() { Term::NONE } else { self.bounded(source, value, range) }
            }
        }
    }

    fn is_same(&self, a: Term, b: Term) -> bool {
        a == b || (!self.varies(a) && !self.varies(b) && self[a].value == self[b].value)
    }

    fn cannot_overflow(&self, product: Term) -> bool {
        self.range(product) != Range::ANY
    }

    fn masks_nothing(&self, mask: Term, term: Term) -> bool {
        !self.varies(mask) && self[mask].value.trailing_ones() >= self.range(term).most.bit_len()
    }
}
