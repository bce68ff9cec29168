//! How far a condition is from turning.

use super::{Aim, model::Model};
use alloy_primitives::U256;
use skribe_evm::{
    Operation::{And, Eq, Lt, Or, SLt, Sub, Xor},
    shadow::{Source, Term},
};

/// How deep it looks into a combination of conditions.
const MAX_DEPTH: u32 = 6;

/// What two values are compared by.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Metric {
    Numeric,
    /// For words that are packed from several values, where a carry between them is no help.
    Bitwise,
}

/// A distance that falls by this much has lost about a hundredth.
pub(crate) const ONE_PERCENT: u64 = (1 << 40) / 100;

/// Zero if `aim` is met. Otherwise about the logarithm of the gap, so that the parts of a combined
/// condition can be added up.
pub(super) fn to(model: &Model<'_>, aim: Aim) -> u64 {
    measure(model, aim, 0)
}

fn measure(model: &Model<'_>, Aim { term, holds }: Aim, depth: u32) -> u64 {
    if model.meets(Aim { term, holds }) {
        return 0;
    }
    if let Some(inner) = model.formula.negated(term) {
        return measure(model, Aim { term: inner, holds: !holds }, depth);
    }
    let gap = |a, b| match model.metric {
        Metric::Numeric => logarithm(model.value(a).wrapping_sub(model.value(b))),
        Metric::Bitwise => (model.value(a) ^ model.value(b)).count_ones() as u64 + 1,
    };
    match (model.formula[term].source, holds) {
        (Source::Binary(Lt | SLt, a, b), _) | (Source::Binary(Eq, a, b), true) => gap(a, b),
        (Source::Binary(Sub | Xor, a, b), false) => gap(a, b),
        _ => match parts(model, term).filter(|_| depth < MAX_DEPTH) {
            Some((is_conjunction, operands)) => {
                let [a, b] = operands.map(|term| measure(model, Aim { term, holds }, depth + 1));
                if is_conjunction == holds { a + b } else { a.min(b) }
            }
            None => logarithm(model.value(term)),
        },
    }
}

/// Whether `term` says that both of two conditions hold or that either does, and those two.
pub(super) fn parts(model: &Model<'_>, term: Term) -> Option<(bool, [Term; 2])> {
    let is_flag = |term: Term| {
        matches!(model.formula[term].source, Source::Binary(Eq | Lt | SLt | And | Or, ..))
            && model.value(term) <= U256::ONE
    };
    match model.formula[term].source {
        Source::Binary(Or, a, b) => Some((false, [a, b])),
        Source::Binary(And, a, b) if is_flag(a) && is_flag(b) => Some((true, [a, b])),
        _ => None,
    }
}

/// Of a difference of either sign, in fixed point, and never zero.
fn logarithm(difference: U256) -> u64 {
    let size = difference.min(difference.wrapping_neg());
    let leading = (size << (size.leading_zeros() + 1)).as_limbs()[3] >> 24;
    ((size.bit_len() as u64 + 1) << 40) + leading
}
