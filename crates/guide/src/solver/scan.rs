//! A numeric search on one variable, for what cannot be inverted: a square, a variable on both sides of a
//! comparison, a long fixed-point calculation.

use super::{Aim, Move, distance, model::Model};
use crate::Domain;
use alloy_primitives::U256;
use skribe_evm::{
    Operation::{Eq, Lt, SLt, Sub, Xor},
    shadow::{Source, Term},
};
use std::cmp::Ordering;

/// The latest variables are tried, as they have the fewest conditions resting on them.
const MAX_VARIABLES: usize = 3;

/// Probes ever further from the present value until the comparison tips, then bisects.
pub(super) fn propose(model: &mut Model<'_>, aim: Aim, cone: &[Term]) -> Vec<Move> {
    let comparison = unmet_comparison(model, aim);
    let start = side(model, comparison);
    let is_variable = |term: &Term| matches!(model.formula[*term].source, Source::Variable(_));
    let variables = cone.iter().rev().copied().filter(is_variable).take(MAX_VARIABLES);
    let variables: Vec<_> = variables.map(|variable| (variable, model.value(variable))).collect();
    let mut moves = Vec::new();
    for (variable, now) in variables {
        let domain = model.domain(variable);
        let to = |value| Move { variable, value, period: U256::ZERO };
        let mut tips = |value| {
            model.push(to(value));
            model.update(cone);
            let has_tipped = side(model, comparison) != start;
            model.pop();
            (!model.is_exhausted()).then_some(has_tipped)
        };
        let mut tipping = probes(domain, now).filter(|probe| tips(*probe) == Some(true));
        if start.is_eq() {
            moves.extend(tipping.map(to));
        } else if let Some(far) = tipping.next() {
            moves.extend(bisect(domain, now, far, tips).map(to));
        }
    }
    moves
}

fn probes(domain: Domain, now: U256) -> impl Iterator<Item = U256> {
    let is_negative = now.bit(255) && !domain.min().is_zero();
    let size = if is_negative { now.wrapping_neg() } else { now };
    let sizes = [1, 12, 64]
        .into_iter()
        .flat_map(move |bits| [size >> bits, size.max(U256::ONE).saturating_shl(bits)]);
    let scaled = sizes.map(move |size| {
        domain.clamp(if is_negative { size.wrapping_neg() } else { size.min(domain.max()) })
    });
    let mut last = now;
    scaled
        .chain([U256::ZERO, domain.min(), domain.max()])
        .filter(move |probe| *probe != now && std::mem::replace(&mut last, *probe) != *probe)
}

/// The two neighbours between `near` and `far` at which the comparison tips.
fn bisect(
    domain: Domain,
    near: U256,
    far: U256,
    mut tips: impl FnMut(U256) -> Option<bool>,
) -> impl Iterator<Item = U256> {
    let value = move |rank: U256| domain.truncate(rank.wrapping_add(domain.min()));
    let (mut near, mut far) = (domain.rank(near), domain.rank(far));
    while near.abs_diff(far) > U256::ONE {
        let (low, high) = (near.min(far), near.max(far));
        let middle = if high.bit_len() > low.bit_len() + 2 {
            U256::ONE << high.bit_len().midpoint(low.bit_len())
        } else {
            low + ((high - low) >> 1)
        };
        match tips(value(middle)) {
            Some(true) => far = middle,
            Some(false) => near = middle,
            None => break,
        }
    }
    [far, near].into_iter().map(value)
}

/// A part of `aim` that is not met, and is not made of other conditions.
fn unmet_comparison(model: &Model<'_>, mut aim: Aim) -> Term {
    loop {
        let part = |(_, terms): (bool, [Term; 2])| {
            terms
                .map(|term| Aim { term, ..aim })
                .into_iter()
                .find(|part| model.varies(part.term) && !model.meets(*part))
        };
        let negated = model.formula.negated(aim.term).map(|term| Aim { term, holds: !aim.holds });
        match negated.or_else(|| distance::parts(model, aim.term).and_then(part)) {
            Some(inner) => aim = inner,
            None => return aim.term,
        }
    }
}

fn side(model: &Model<'_>, term: Term) -> Ordering {
    // Nothing tells whether the sides of an equality are signed, so words near the top count as negative.
    let lifted = |term| model.value(term).wrapping_add(U256::ONE << 248);
    match model.formula[term].source {
        Source::Binary(Lt | SLt, ..) if model.value(term).is_zero() => Ordering::Greater,
        Source::Binary(Lt | SLt, ..) => Ordering::Less,
        Source::Binary(Eq | Sub | Xor, a, b) => lifted(a).cmp(&lifted(b)),
        _ => lifted(term).cmp(&(U256::ONE << 248)),
    }
}
