//! What calls mean whose work is not done in bytecode, where a shadow could follow it.

use super::formula::{Formula, Role, Term};
use crate::Operation;
use alloy_primitives::{Address, Selector};

/// A value that code reads from its surroundings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ambient {
    Sender,
    Value,
    Timestamp,
    BlockNumber,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// It judges whether its first argument is zero.
    Tests(Role),
    /// It asserts that its first two arguments do or do not compare so, in this order or `swapped`.
    Compares { operation: Operation, swapped: bool },
    /// It asserts that its first two arguments are no further apart than its third.
    Bounds { signed: bool },
    /// Its first argument becomes this value.
    Sets(Ambient),
}

/// Tells what a call to an address means, if anything.
pub type Glossary = fn(Address, Selector) -> Option<Meaning>;

impl Meaning {
    pub(super) fn apply(self, [a, b, c]: [Term; 3], formula: &mut Formula, ambient: &mut [Term; 4]) {
        match self {
            Self::Tests(role) => formula.require(a, role),
            Self::Compares { operation, swapped } => {
                let (a, b) = if swapped { (b, a) } else { (a, b) };
                let comparison = formula.binary(operation, a, b);
                formula.require(comparison, Role::Assertion);
            }
            Self::Bounds { signed } => {
                let operation = if signed { Operation::SLt } else { Operation::Lt };
                for (low, high) in [(a, b), (b, a)] {
                    let limit = formula.binary(Operation::Add, low, c);
                    // A sum that wraps would be a bound that nobody asked for.
                    if signed || formula[limit].value >= formula[c].value {
                        let exceeds = formula.binary(operation, limit, high);
                        formula.require(exceeds, Role::Assertion);
                    }
                }
            }
            Self::Sets(which) => ambient[which as usize] = a,
        }
    }
}
