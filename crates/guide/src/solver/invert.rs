//! Working back from the value that a term should have to values of its variables.
//!
//! Each step holds the other operand still and keeps the bits that do not matter. Where there is no exact
//! answer it gives the near ones: all are judged afterwards.

use super::{Aim, Move, model::Model};
use alloy_primitives::U256;
use skribe_evm::{
    Operation::{self, *},
    shadow::{Source, Term},
};

const MAX_VISITS: usize = 160;
const MAX_MOVES: usize = 16;
const WORK_PER_VISIT: u64 = 50;

/// A term, and the value that it should have modulo `modulus`, where zero stands for 2^256.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Want {
    term: Term,
    value: U256,
    modulus: U256,
}

struct Inversion<'m, 'a> {
    model: &'m Model<'a>,
    /// Taken in order, so that a short way to a variable is found before a long one.
    wants: Vec<Want>,
    moves: Vec<Move>,
}

pub(super) fn propose(model: &mut Model<'_>, aim: Aim, _cone: &[Term]) -> Vec<Move> {
    let mut inversion = Inversion { model, wants: Vec::with_capacity(16), moves: Vec::new() };
    inversion.want_truth(aim);
    let mut visits = 0;
    while let Some(&want) =
        inversion.wants.get(visits).filter(|_| visits < MAX_VISITS && inversion.moves.len() < MAX_MOVES)
    {
        inversion.visit(want);
        visits += 1;
    }
    let moves = inversion.moves;
    model.work += WORK_PER_VISIT * visits as u64;
    moves
}

impl Inversion<'_, '_> {
    fn want(&mut self, term: Term, value: U256) {
        self.want_modulo(term, value, U256::ZERO);
    }

    fn want_modulo(&mut self, term: Term, value: U256, modulus: U256) {
        let want = Want { term, value, modulus };
        let is_repeated = self.wants.iter().rev().take(8).any(|other| *other == want);
        if self.model.varies(term) && self.model.value(term) != value && !is_repeated {
            self.wants.push(want);
        }
    }

    fn want_truth(&mut self, Aim { term, holds }: Aim) {
        self.want(term, U256::from(holds));
        if holds && !matches!(self.model.formula[term].source, Source::Binary(Eq | Lt | SLt, ..)) {
            self.want(term, U256::MAX);
        }
    }

    fn visit(&mut self, want: Want) {
        match self.model.formula[want.term].source {
            Source::Variable(_) => self.choose(want),
            Source::Binary(Eq | Lt | SLt, ..) if let Some(inner) = self.model.formula.negated(want.term) => {
                self.want_truth(Aim { term: inner, holds: want.value.is_zero() });
            }
            Source::Binary(operation @ (Eq | Lt | SLt), a, b) => {
                self.compare(operation, a, b, !want.value.is_zero())
            }
            Source::Binary(operation @ (Add | Sub | Mul), a, b) => self.ring(operation, a, b, want),
            Source::Binary(operation @ (Div | SDiv | Mod | SMod), a, b) => {
                self.division(operation, a, b, want)
            }
            Source::Binary(operation, a, b) => self.bits(operation, a, b, want),
            Source::Modular(operation, a, b, modulus) => {
                let modulus = self.model.value(modulus);
                self.ring(if operation == AddMod { Add } else { Mul }, a, b, Want { modulus, ..want });
            }
            Source::Power(..) | Source::Keccak(..) | Source::Constant | Source::Hash => {}
        }
    }

    fn choose(&mut self, Want { term: variable, value, modulus }: Want) {
        let domain = self.model.domain(variable);
        let (mut value, mut period) = (value, modulus);
        // The Chinese remainder theorem keeps what an earlier move achieved modulo another number.
        if let Some(earlier) = self.model.last_move(variable)
            && let (Some(inverse), Some(both)) =
                (earlier.period.inv_mod(modulus), earlier.period.checked_mul(modulus))
        {
            let steps = difference(value, earlier.value, modulus).mul_mod(inverse, modulus);
            (value, period) = (earlier.value.add_mod(steps * earlier.period, both), both);
            value = earlier.value.saturating_add(difference(value, earlier.value, both));
        }
        let least = value.checked_rem(period).unwrap_or(value);
        for value in [domain.truncate(value), domain.clamp(value), domain.truncate(least)] {
            let proposal = Move { variable, value, period };
            if value != self.model.value(variable) && !self.moves.contains(&proposal) {
                self.moves.push(proposal);
            }
        }
    }

    fn compare(&mut self, operation: Operation, a: Term, b: Term, holds: bool) {
        let (x, y) = (self.model.value(a), self.model.value(b));
        if (operation == Eq) == holds {
            self.want(a, y);
            self.want(b, x);
            return;
        }
        self.want(a, y.wrapping_sub(U256::ONE));
        self.want(b, x.wrapping_add(U256::ONE));
        if operation == Eq {
            self.want(a, y.wrapping_add(U256::ONE));
            self.want(b, x.wrapping_sub(U256::ONE));
        }
    }

    fn ring(&mut self, operation: Operation, a: Term, b: Term, Want { value, modulus, .. }: Want) {
        for (term, other) in [(a, b), (b, a)] {
            let held = self.model.value(other);
            match operation {
                _ if !self.model.varies(term) => {}
                Add if value < held => self.want_modulo(term, difference(value, held, modulus), modulus),
                Add => self.want_modulo(term, value - held, modulus),
                Sub if term == a => self.want_modulo(a, value.wrapping_add(held), modulus),
                Sub => self.want_modulo(b, difference(held, value, modulus), modulus),
                _ => self.factor(term, held, value, modulus),
            }
        }
    }

    /// Wants `term` times `held` to be `product`.
    fn factor(&mut self, term: Term, held: U256, product: U256, modulus: U256) {
        if held.is_zero() {
            return self.want(term, product);
        }
        if let Some(inverse) = held.inv_mod(modulus) {
            return self.want_modulo(term, product.mul_mod(inverse, modulus), modulus);
        }
        let (quotient, remainder) = product.div_rem(held);
        self.want(term, quotient);
        if product.bit(255) || held.bit(255) {
            let size = magnitude(product) / magnitude(held);
            let signed =
                |size: U256| if product.bit(255) == held.bit(255) { size } else { size.wrapping_neg() };
            self.want(term, signed(size));
            self.want(term, signed(size + U256::ONE));
        }
        if !remainder.is_zero() {
            self.want(term, quotient.wrapping_add(U256::ONE));
            // A product that wraps, or of which only the low bits count.
            let twos = held.trailing_zeros();
            if let Some(inverse) =
                (product.trailing_zeros() >= twos).then(|| (held >> twos).inv_ring()).flatten()
            {
                self.want(term, (product >> twos).wrapping_mul(inverse) & U256::MAX >> twos);
            }
        }
    }

    fn division(&mut self, operation: Operation, a: Term, b: Term, Want { term, value, .. }: Want) {
        let (x, y) = (self.model.value(a), self.model.value(b));
        if matches!(operation, Div | SDiv) {
            let least = value.wrapping_mul(y);
            self.want(a, least);
            self.want(a, least.wrapping_add(y).wrapping_sub(U256::ONE));
            if self.model.varies(b) {
                self.want(b, x.checked_div(value).unwrap_or(x.saturating_add(U256::ONE)));
            }
        } else if operation == SMod {
            self.want(a, x.wrapping_sub(self.model.value(term)).wrapping_add(value));
            self.want(a, value);
        } else {
            let value = value.min(y.wrapping_sub(U256::ONE));
            let nearest = (x - self.model.value(term)).checked_add(value).unwrap_or(value);
            self.want_modulo(a, nearest, y);
            self.want(b, x.wrapping_sub(value));
        }
    }

    fn bits(&mut self, operation: Operation, a: Term, b: Term, Want { value, modulus, .. }: Want) {
        let (x, y) = (self.model.value(a), self.model.value(b));
        let distance = x.saturating_to::<usize>().min(256);
        match operation {
            And | Or | Xor => {
                for (term, own, held) in [(a, x, y), (b, y, x)] {
                    let wanted = match operation {
                        And if self.model.varies(a) && self.model.varies(b) => own & !held | value,
                        And => own & !held | value & held,
                        Or => own & held & value | value & !held,
                        _ => value ^ held,
                    };
                    // A mask that only cleans a narrow type leaves its remainders as they are.
                    self.want_modulo(
                        term,
                        wanted,
                        if operation == And && own <= held { modulus } else { U256::ZERO },
                    );
                    if operation == And && own <= held && value > held {
                        self.want(term, if value.bit(255) { U256::ZERO } else { held });
                    }
                }
            }
            Shl => {
                self.want(b, y & !(U256::MAX >> distance) | value >> distance);
                if value.bit(255) {
                    self.want(b, value.arithmetic_shr(distance));
                }
                self.want(a, U256::from(value.bit_len().saturating_sub(y.bit_len())));
            }
            Shr | Sar => {
                self.want(b, y & !(U256::MAX << distance) | value << distance);
                self.want(a, U256::from(y.bit_len().saturating_sub(value.bit_len())));
            }
            Byte if distance < 32 => {
                let shift = 248 - 8 * distance;
                self.want(b, y & !(U256::from(0xff) << shift) | U256::from(value.byte(0)) << shift);
            }
            SignExtend => {
                let kept = U256::MAX << (8 * distance + 8);
                self.want(b, y & kept | value & !kept);
                self.want(b, value);
            }
            _ => {}
        }
    }
}

/// `a - b`, modulo `modulus` or else 2^256.
fn difference(a: U256, b: U256, modulus: U256) -> U256 {
    if modulus.is_zero() { a.wrapping_sub(b) } else { a.add_mod(modulus - b % modulus, modulus) }
}

fn magnitude(word: U256) -> U256 {
    if word.bit(255) { word.wrapping_neg() } else { word }
}
