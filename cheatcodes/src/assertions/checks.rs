//! What the assertions compare, and how they describe a difference.

use std::fmt::Display;

use alloy_primitives::{
    I256, Sign, U256, U512,
    ruint::UintTryFrom,
    utils::{ParseUnits, Unit},
};
use itertools::Itertools;

/// A ratio of one, in the 18-decimal fixed point of `assertApproxEqRel`.
const WHOLE: u64 = 10_u64.pow(18);

/// A failed check, with the operands that it shows, if any.
pub(super) struct Failure(Option<String>);

impl Failure {
    pub(super) fn after(self, message: &str) -> String {
        self.0.map_or_else(|| message.to_owned(), |details| format!("{message}: {details}"))
    }
}

/// A signed or unsigned word.
pub(crate) trait Number: Copy + Ord + Display {
    fn sign_and_magnitude(self) -> (Sign, U256);

    /// The number as a fixed-point one, or as it is if no word has that many decimals.
    fn with_decimals(self, decimals: U256) -> String {
        let (sign, magnitude) = self.sign_and_magnitude();
        match Unit::new(decimals.saturating_to()) {
            Some(unit) => format!("{sign}{}", ParseUnits::U256(magnitude).format_units(unit)),
            None => self.to_string(),
        }
    }
}

impl Number for U256 {
    fn sign_and_magnitude(self) -> (Sign, U256) {
        (Sign::Positive, self)
    }
}

impl Number for I256 {
    fn sign_and_magnitude(self) -> (Sign, U256) {
        self.into_sign_and_abs()
    }
}

#[derive(Clone, Copy)]
pub(super) enum Relation {
    Eq,
    Ne,
    Gt,
    Ge,
    Lt,
    Le,
}

impl Relation {
    pub(super) fn values<T: Ord + Display>(self, left: T, right: T) -> Result<(), Failure> {
        self.check(left, right, |value| value.to_string())
    }

    pub(super) fn lists<T: Ord + Display>(self, left: &[T], right: &[T]) -> Result<(), Failure> {
        self.check(left, right, |list| format!("[{}]", list.iter().format(", ")))
    }

    pub(super) fn decimals<T: Number>(self, left: T, right: T, decimals: U256) -> Result<(), Failure> {
        self.check(left, right, |number| number.with_decimals(decimals))
    }

    fn check<T: Ord>(self, left: T, right: T, show: impl Fn(T) -> String) -> Result<(), Failure> {
        let (holds, opposite) = match self {
            Self::Eq => (left == right, "!="),
            Self::Ne => (left != right, "=="),
            Self::Gt => (left > right, "<="),
            Self::Ge => (left >= right, "<"),
            Self::Lt => (left < right, ">="),
            Self::Le => (left <= right, ">"),
        };
        if holds { Ok(()) } else { Err(Failure(Some(format!("{} {opposite} {}", show(left), show(right))))) }
    }
}

pub(super) fn holds(condition: bool) -> Result<(), Failure> {
    if condition { Ok(()) } else { Err(Failure(None)) }
}

/// Checks that two numbers are at most `limit` apart.
pub(super) fn within<T: Number>(
    left: T,
    right: T,
    limit: U256,
    decimals: Option<U256>,
) -> Result<(), Failure> {
    let distance = distance(left, right);
    if distance <= limit {
        return Ok(());
    }
    Err(too_far([left, right], decimals, &show(limit, decimals), &show(distance, decimals)))
}

/// Checks that the distance of two numbers is at most `limit` in proportion to the right one.
pub(super) fn within_ratio<T: Number>(
    left: T,
    right: T,
    limit: U256,
    decimals: Option<U256>,
) -> Result<(), Failure> {
    if left == right {
        return Ok(());
    }
    let percent = |ratio: U256| ratio.with_decimals(U256::from(16)) + "%";
    let scaled = U512::from(distance(left, right)) * U512::from(WHOLE);
    let ratio = match scaled.checked_div(U512::from(right.sign_and_magnitude().1)).map(U256::uint_try_from) {
        Some(Ok(ratio)) if ratio <= limit => return Ok(()),
        Some(Ok(ratio)) => percent(ratio),
        Some(Err(_)) => return Err(Failure(Some("overflow in delta calculation".to_owned()))),
        None => "undefined".to_owned(),
    };
    Err(too_far([left, right], decimals, &percent(limit), &ratio))
}

fn distance<T: Number>(left: T, right: T) -> U256 {
    let ((left_sign, left), (right_sign, right)) = (left.sign_and_magnitude(), right.sign_and_magnitude());
    if left_sign == right_sign { left.abs_diff(right) } else { left + right }
}

fn show(number: impl Number, decimals: Option<U256>) -> String {
    decimals.map_or_else(|| number.to_string(), |decimals| number.with_decimals(decimals))
}

fn too_far(operands: [impl Number; 2], decimals: Option<U256>, limit: &str, actual: &str) -> Failure {
    let [left, right] = operands.map(|operand| show(operand, decimals));
    Failure(Some(format!("{left} !~= {right} (max delta: {limit}, real delta: {actual})")))
}
