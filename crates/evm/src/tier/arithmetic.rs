//! The EVM's pure operations, for running code and for folding constants alike.

use super::op::Kind;
use alloy_primitives::U256;
use revm::interpreter::instructions::i256::{i256_div, i256_mod};

/// `a` is the operand that was on top of the stack.
#[inline(always)]
pub(crate) fn evaluate(kind: Kind, a: U256, b: U256) -> U256 {
    match kind {
        Kind::Add => a.wrapping_add(b),
        Kind::Sub => a.wrapping_sub(b),
        Kind::Mul => a.wrapping_mul(b),
        Kind::Div => divide(a, b).0,
        Kind::Mod => divide(a, b).1,
        Kind::SDiv => i256_div(a, b),
        Kind::SMod => i256_mod(a, b),
        Kind::SignExtend => match small(a) {
            // Most signed types fit in a limb or two.
            Some(byte @ ..16) => {
                let unused = 120 - 8 * byte;
                let low = (join(b.as_limbs()[1], b.as_limbs()[0]) << unused) as i128 >> unused;
                let sign = (low >> 127) as u64;
                U256::from_limbs([low as u64, (low >> 64) as u64, sign, sign])
            }
            Some(byte @ ..31) => {
                let unused = 248 - 8 * byte as usize;
                let raised = shift_left(b, unused);
                shift_right(raised, unused, sign_of(raised))
            }
            _ => b,
        },
        Kind::Lt => from_small(is_less(a, b).into()),
        Kind::SLt => from_small(is_signed_less(a, b).into()),
        Kind::Eq => from_small(is_zero(a ^ b).into()),
        Kind::And => a & b,
        Kind::Or => a | b,
        Kind::Xor => a ^ b,
        Kind::Byte => match small(a) {
            Some(index @ ..32) => from_small(b.byte(31 - index as usize).into()),
            _ => U256::ZERO,
        },
        Kind::Shl => {
            small(a).filter(|bits| *bits < 256).map_or(U256::ZERO, |bits| shift_left(b, bits as usize))
        }
        Kind::Shr => {
            small(a).filter(|bits| *bits < 256).map_or(U256::ZERO, |bits| shift_right(b, bits as usize, 0))
        }
        Kind::Sar => shift_right(b, small(a).map_or(255, |bits| bits.min(255)) as usize, sign_of(b)),
        _ => unreachable!("{kind:?} is not a binary operation"),
    }
}

#[inline(always)]
pub(super) fn small(word: U256) -> Option<u64> {
    let [low, a, b, c] = word.into_limbs();
    (a | b | c == 0).then_some(low)
}

/// `U256::from` goes through memory.
#[inline(always)]
pub(super) fn from_small(number: u64) -> U256 {
    U256::from_limbs([number, 0, 0, 0])
}

#[inline(always)]
pub(super) fn is_zero(word: U256) -> bool {
    let [a, b, c, d] = word.into_limbs();
    a | b | c | d == 0
}

#[inline(always)]
pub(super) fn is_less(a: U256, b: U256) -> bool {
    // In halves, which compiles to two subtractions with borrow and no branch.
    let halves = |word: U256| {
        let [a, b, c, d] = word.into_limbs();
        (join(d, c), join(b, a))
    };
    let ((a_high, a_low), (b_high, b_low)) = (halves(a), halves(b));
    std::hint::select_unpredictable(a_high == b_high, a_low < b_low, a_high < b_high)
}

#[inline(always)]
pub(super) fn is_signed_less(a: U256, b: U256) -> bool {
    const SIGN: U256 = U256::from_limbs([0, 0, 0, 1 << 63]);
    is_less(a ^ SIGN, b ^ SIGN)
}

/// A limb full of the top bit.
#[inline(always)]
fn sign_of(word: U256) -> u64 {
    ((word.as_limbs()[3] as i64) >> 63) as u64
}

/// The quotient and the remainder; both are zero for a zero divisor.
#[inline(always)]
fn divide(a: U256, b: U256) -> (U256, U256) {
    match (small(a), small(b)) {
        (_, Some(0)) => (U256::ZERO, U256::ZERO),
        (Some(a), Some(b)) => (from_small(a / b), from_small(a % b)),
        _ => a.div_rem(b),
    }
}

// Indexing a padded copy takes the place of branches on the distance, which predict badly here.

#[inline(always)]
fn shift_left(word: U256, bits: usize) -> U256 {
    let [a, b, c, d] = word.into_limbs();
    let (padded, top) = ([0, 0, 0, 0, a, b, c, d], 4 - bits / 64 % 4);
    U256::from_limbs(std::array::from_fn(|i| {
        (join(padded[top + i], padded[top + i - 1]) << (bits % 64) >> 64) as u64
    }))
}

#[inline(always)]
fn shift_right(word: U256, bits: usize, fill: u64) -> U256 {
    let [a, b, c, d] = word.into_limbs();
    let (padded, low) = ([a, b, c, d, fill, fill, fill, fill], bits / 64 % 4);
    U256::from_limbs(std::array::from_fn(|i| {
        (join(padded[low + i + 1], padded[low + i]) >> (bits % 64)) as u64
    }))
}

#[inline(always)]
fn join(high: u64, low: u64) -> u128 {
    u128::from(high) << 64 | u128::from(low)
}
