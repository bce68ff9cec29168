//! Searches that make numbers smaller. None of them changes a list's length, so a number keeps its index.

use super::{Search, Searches};
use crate::{
    Scalar,
    scalar::low_bits,
    value::{Number, Unit, Value},
};
use alloy_primitives::U256;

/// How many of the numbers after one are tried as its partner.
const PARTNERS: usize = 8;
/// Every size below this is tried.
const SMALL: u64 = 32;

/// Most numbers do not matter to a failure at all.
pub(super) fn obvious(best: &Value) -> Searches {
    let mut searches = Searches::new();
    for (index, number) in nonzero(best) {
        searches.push_back(Box::new(Guesses::new(index, |_| vec![U256::ZERO, U256::ONE])));
        if number.negative {
            searches.push_back(Box::new(Negation(Some(index))));
        }
    }
    searches
}

/// Finds thresholds, of single numbers and of numbers that are tied by equality, a difference or a sum.
pub(super) fn descents(best: &Value) -> Searches {
    let numbers = Vec::from_iter(best.numbers());
    let mut searches = Searches::new();
    for (index, number) in nonzero(best) {
        let mut descend = |partners| searches.push_back(Descent::boxed(index, U256::ONE, partners));
        let later = || index + 1..numbers.len();
        descend(Partners::Down(Vec::new()));
        descend(Partners::Down(later().filter(|&other| numbers[other].size == number.size).collect()));
        for other in later().filter(|&other| are_comparable(number, numbers[other])).take(PARTNERS) {
            descend(Partners::Down(vec![other]));
            descend(Partners::Up(other));
        }
    }
    searches
}

/// Gets past sizes that pass, for conditions on remainders, bits and wrapped ranges.
pub(super) fn jumps(best: &Value) -> Searches {
    let mut searches = Searches::new();
    for (index, number) in nonzero(best) {
        searches.push_back(Box::new(Guesses::new(index, |_| (0..SMALL).map(U256::from).collect())));
        if number.unit != Unit::Scalar(Scalar::Address) {
            searches.push_back(Box::new(Guesses::new(index, parts)));
            let strides = (2..=16).map(U256::from).chain(powers_of_ten(number.size));
            searches.extend(strides.map(|stride| Descent::boxed(index, stride, Partners::Down(Vec::new()))));
        }
    }
    searches
}

fn nonzero(value: &Value) -> impl Iterator<Item = (usize, &Number)> {
    value.numbers().enumerate().filter(|(_, number)| !number.size.is_zero())
}

fn are_comparable(a: &Number, b: &Number) -> bool {
    let is_integer = |n: &Number| matches!(n.unit, Unit::Scalar(Scalar::Uint(_) | Scalar::Int(_)));
    a.unit == b.unit || (is_integer(a) && is_integer(b))
}

fn powers_of_ten(end: U256) -> impl Iterator<Item = U256> {
    std::iter::successors(Some(U256::from(100)), |power| power.checked_mul(U256::from(10)))
        .take_while(move |&power| power <= end)
}

/// The leading bits, trailing bits and trailing digits of `size`, and `size` without each of its bits.
fn parts(size: U256) -> Vec<U256> {
    let by_bit =
        (0..size.bit_len()).flat_map(|bit| [size >> bit, size & low_bits(bit), size & !(U256::ONE << bit)]);
    let mut parts = Vec::from_iter(by_bit.chain(powers_of_ten(size).map(|power| size % power)));
    parts.sort_unstable();
    parts.dedup();
    parts
}

/// A copy of `best` in which `edit` has seen each number with its index.
fn edited(best: &Value, mut edit: impl FnMut(usize, &mut Number)) -> Value {
    let (mut value, mut index) = (best.clone(), 0);
    value.edit_numbers(&mut |number| {
        edit(index, number);
        index += 1;
    });
    value
}

/// Tries to make one number positive.
struct Negation(Option<usize>);

impl Search for Negation {
    fn propose(&mut self, best: &Value) -> Option<Value> {
        let target = self.0.take()?;
        Some(edited(best, |index, number| number.negative &= index != target))
    }
}

/// Tries sizes for one number in rising order, until one fails.
struct Guesses {
    index: usize,
    guess: fn(U256) -> Vec<U256>,
    remaining: Option<std::vec::IntoIter<U256>>,
}

impl Guesses {
    fn new(index: usize, guess: fn(U256) -> Vec<U256>) -> Self {
        Self { index, guess, remaining: None }
    }
}

impl Search for Guesses {
    fn propose(&mut self, best: &Value) -> Option<Value> {
        let size = best.numbers().nth(self.index)?.size;
        let remaining = self.remaining.get_or_insert_with(|| (self.guess)(size).into_iter());
        let guess = remaining.next().filter(|&guess| guess < size)?;
        Some(edited(best, |index, number| {
            number.size = if index == self.index { guess } else { number.size }
        }))
    }
}

/// The numbers that move by as much as the descending one.
enum Partners {
    Down(Vec<usize>),
    Up(usize),
}

/// Lowers one number by as many strides as it can, by bisection.
struct Descent {
    index: usize,
    stride: U256,
    partners: Partners,
    probe: Probe,
    /// The fewest strides that the number may have left, and how many the last proposal left it.
    floor: U256,
    proposed: U256,
}

#[derive(Clone, Copy, PartialEq)]
enum Probe {
    /// Go all the way down.
    Farthest,
    /// Go down one stride. If even that passes, a bisection is unlikely to pay.
    Nearest,
    Middle,
}

impl Descent {
    fn boxed(index: usize, stride: U256, partners: Partners) -> Box<dyn Search> {
        let (floor, proposed) = Default::default();
        Box::new(Self { index, stride, partners, probe: Probe::Farthest, floor, proposed })
    }

    fn lower(&self, best: &Value, by: U256) -> Value {
        edited(best, |index, number| match &self.partners {
            _ if index == self.index => number.size -= by,
            Partners::Down(others) if others.contains(&index) => number.size = number.size.saturating_sub(by),
            Partners::Up(other) if index == *other => number.size = number.size.saturating_add(by),
            _ => {}
        })
    }
}

impl Search for Descent {
    fn propose(&mut self, best: &Value) -> Option<Value> {
        let strides = best.numbers().nth(self.index)?.size / self.stride;
        if self.floor >= strides {
            return None;
        }
        (self.proposed, self.probe) = match self.probe {
            Probe::Farthest => (U256::ZERO, Probe::Nearest),
            Probe::Nearest => (strides - U256::ONE, Probe::Middle),
            Probe::Middle => (middle(self.floor, strides), Probe::Middle),
        };
        Some(self.lower(best, (strides - self.proposed) * self.stride))
    }

    fn missed(&mut self) {
        self.floor = self.proposed + U256::ONE;
    }
}

/// A number in `low..high`. It halves the range of bit lengths first, since most thresholds are small.
fn middle(low: U256, high: U256) -> U256 {
    if high.bit_len() > low.bit_len() + 2 {
        U256::ONE << (low.bit_len().midpoint(high.bit_len()) - 1)
    } else {
        low + ((high - low) >> 1)
    }
}
