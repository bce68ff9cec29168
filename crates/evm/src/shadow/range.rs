//! The least and the greatest value of a term. Most conditions in compiled Solidity check what cannot fail,
//! and ranges keep those out of a formula.

use crate::Operation;
use alloy_primitives::U256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Range {
    pub least: U256,
    pub most: U256,
}

impl Range {
    pub(super) const ANY: Self = Self::up_to(U256::MAX);

    pub(super) const fn up_to(most: U256) -> Self {
        Self { least: U256::ZERO, most }
    }

    pub(super) const fn only(value: U256) -> Self {
        Self { least: value, most: value }
    }

    pub(super) fn is_single(self) -> bool {
        self.least == self.most
    }

    /// Of an operation's result.
    pub(super) fn of(operation: Operation, a: Self, b: Self) -> Self {
        let distance = a.is_single().then(|| a.least.saturating_to::<usize>());
        let truth = |always: bool, never: bool| Self { least: U256::from(always), most: U256::from(!never) };
        match (operation, distance) {
            (Operation::Add, _) => {
                Self::wrapping(a.least.overflowing_add(b.least), a.most.overflowing_add(b.most))
            }
            (Operation::Sub, _) => {
                Self::wrapping(a.least.overflowing_sub(b.most), a.most.overflowing_sub(b.least))
            }
            (Operation::Mul, _) => {
                a.most.checked_mul(b.most).map_or(Self::ANY, |most| Self { least: a.least * b.least, most })
            }
            (Operation::Div, _) if b.least.is_zero() => Self::up_to(a.most),
            (Operation::Div, _) => Self { least: a.least / b.most, most: a.most / b.least },
            (Operation::Mod, _) => Self::up_to(a.most.min(b.most.saturating_sub(U256::ONE))),
            (Operation::Lt, _) => truth(a.most < b.least, a.least >= b.most),
            (Operation::Eq, _) => truth(a.is_single() && a == b, a.most < b.least || b.most < a.least),
            (Operation::SLt, _) if !a.most.bit(255) && !b.most.bit(255) => Self::of(Operation::Lt, a, b),
            (Operation::SLt, _) => truth(false, false),
            (Operation::And, _) => Self::up_to(a.most.min(b.most)),
            (Operation::Or, _) => Self { least: a.least.max(b.least), most: a.most.saturating_add(b.most) },
            (Operation::Xor, _) => Self::up_to(a.most.saturating_add(b.most)),
            (Operation::Byte, _) => Self::up_to(U256::from(u8::MAX)),
            (Operation::Shr, Some(bits)) => Self { least: b.least >> bits, most: b.most >> bits },
            (Operation::Shr, None) => Self::up_to(b.most),
            (Operation::Shl, Some(bits)) if bits <= b.most.leading_zeros() => {
                Self { least: b.least << bits, most: b.most << bits }
            }
            _ => Self::ANY,
        }
    }

    fn wrapping((least, wraps): (U256, bool), (most, also_wraps): (U256, bool)) -> Self {
        if wraps == also_wraps { Self { least, most } } else { Self::ANY }
    }

    /// What is left of both when `a` is known to be less than `b`, or not to be.
    pub(super) fn narrowed(a: Self, b: Self, is_less: bool) -> [Self; 2] {
        let ([low, high], gap) = if is_less { ([a, b], U256::ONE) } else { ([b, a], U256::ZERO) };
        let low_left = Self { most: low.most.min(high.most.saturating_sub(gap)), ..low };
        let high_left = Self { least: high.least.max(low.least.saturating_add(gap)), ..high };
        if is_less { [low_left, high_left] } else { [high_left, low_left] }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tier::evaluate;
    use Operation::*;
    use proptest::{prelude::*, test_runner::RngSeed};

    /// A range, and a value in it.
    fn member() -> impl Strategy<Value = (Range, U256)> {
        let word =
            (any::<[u64; 4]>(), 0..=256_usize).prop_map(|(limbs, bits)| U256::from_limbs(limbs) >> bits);
        let small = (0..300_u64).prop_map(U256::from);
        let spread = [word.clone(), word.clone(), word].prop_map(|mut words| {
            words.sort();
            (Range { least: words[0], most: words[2] }, words[1])
        });
        prop_oneof![spread, small.prop_map(|value| (Range::only(value), value))]
    }

    fn holds(range: Range, value: U256) -> bool {
        (range.least..=range.most).contains(&value)
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(2000) })]

        #[test]
        fn a_range_holds_every_result((a, x) in member(), (b, y) in member()) {
            for operation in [Add, Sub, Mul, Div, SDiv, Mod, SMod, Lt, SLt, Eq, And, Or, Xor, Byte, Shl, Shr, Sar] {
                prop_assert!(holds(Range::of(operation, a, b), evaluate(operation, x, y)), "{operation:?}");
            }
            let [a, b] = Range::narrowed(a, b, x < y);
            prop_assert!(holds(a, x) && holds(b, y));
        }
    }
}
