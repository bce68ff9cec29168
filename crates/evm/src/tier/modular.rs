//! `MULMOD`, with short cuts for the two ways in which contracts use it.

use super::arithmetic::is_zero;
use alloy_primitives::{U256, U512, aliases::U320};

#[derive(Default)]
pub(super) struct Modular {
    last_modulus: U256,
    /// `2^512 / last_modulus`, once that modulus has come twice in a row.
    reciprocal: Option<[u64; 5]>,
}

impl Modular {
    #[inline(never)]
    pub(super) fn multiply(&mut self, a: U256, b: U256, modulus: U256) -> U256 {
        if is_zero(!modulus) {
            // Every full-precision `mulDiv` starts with this modulus, under which 2^256 is 1.
            let [l0, l1, l2, l3, h0, h1, h2, h3] = product(a.as_limbs(), b.as_limbs());
            let (sum, carry) =
                U256::from_limbs([l0, l1, l2, l3]).overflowing_add(U256::from_limbs([h0, h1, h2, h3]));
            return Some(sum + U256::from(carry)).filter(|sum| *sum != modulus).unwrap_or_default();
        }
        if !is_zero(modulus ^ self.last_modulus) || modulus.as_limbs()[3] == 0 {
            *self = Self { last_modulus: modulus, reciprocal: None };
            return a.mul_mod(b, modulus);
        }

        // Curve arithmetic keeps to one large modulus, which suits Barrett's reduction: the quotient is
        // estimated from the reciprocal, a few too low at worst.
        let reciprocal = self
            .reciprocal
            .get_or_insert_with(|| (U512::MAX / U512::from(modulus)).to::<U320>().into_limbs());
        let [x0, x1, x2, x3, x4, x5, x6, x7] = product(a.as_limbs(), b.as_limbs());
        let [_, _, _, _, _, quotient @ ..]: [u64; 10] = partial_product(&[x3, x4, x5, x6, x7], reciprocal, 3);
        let multiple = U320::from_limbs(product(&quotient, modulus.as_limbs()));
        let (mut rest, modulus) =
            (U320::from_limbs([x0, x1, x2, x3, x4]).wrapping_sub(multiple), U320::from(modulus));
        while rest >= modulus {
            rest -= modulus;
        }
        rest.wrapping_to()
    }
}

/// The low `C` limbs of `a * b`. Unlike `U256`'s own wide product it unrolls, which halves the time.
#[inline(always)]
fn product<const A: usize, const B: usize, const C: usize>(a: &[u64; A], b: &[u64; B]) -> [u64; C] {
    partial_product(a, b, 0)
}

/// Leaves out the terms below limb `first`, which makes the limbs from `first + 2` up too low by one at most.
#[inline(always)]
fn partial_product<const A: usize, const B: usize, const C: usize>(
    a: &[u64; A],
    b: &[u64; B],
    first: usize,
) -> [u64; C] {
    let mut limbs = [0; C];
    for i in 0..A {
        let mut carry = 0;
        for j in first.saturating_sub(i)..B.min(C - i) {
            (limbs[i + j], carry) = a[i].carrying_mul_add(b[j], limbs[i + j], carry);
        }
        if let Some(top) = limbs.get_mut(i + B) {
            *top = carry;
        }
    }
    limbs
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{prelude::*, test_runner::RngSeed};

    fn word() -> impl Strategy<Value = U256> {
        prop::array::uniform4(prop_oneof![any::<u64>(), 0..2_u64, Just(u64::MAX)]).prop_map(U256::from_limbs)
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::with_cases(20_000)
        })]

        #[test]
        fn every_short_cut_gives_the_plain_result(a in word(), b in word(), moduli in [word(), word()]) {
            let mut modular = Modular::default();
            for modulus in [0, 0, 0, 1, 1].map(|index| moduli[index]) {
                prop_assert_eq!(modular.multiply(a, b, modulus), a.mul_mod(b, modulus));
            }
        }
    }
}
