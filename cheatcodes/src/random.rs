//! Random values. They are drawn as Forge draws them, so that a test which fixes the seed sees the same ones.

use alloy_primitives::{Address, Bytes, FixedBytes, I256, U256};
use rand::{Rng, RngCore, SeedableRng, seq::SliceRandom};
use skribe_cheatcodes_spec::Vm::*;

use crate::{Result, Table, values::ensure_fits};

pub(crate) fn register(table: &mut Table) {
    table.add(|cx, call: setSeedCall| {
        *cx.rng() = SeedableRng::from_seed(call.seed.to_be_bytes());
        Ok(())
    });
    table.add(|cx, _: randomUint_0Call| Ok(word(cx.rng())));
    table.add(|cx, randomUint_1Call { min, max }| {
        ensure!(min <= max, "min must be less than or equal to max");
        Ok(min + up_to(cx.rng(), max - min))
    });
    table.add(|cx, call: randomUint_2Call| {
        let unused = unused_bits(call.bits)?;
        Ok(word(cx.rng()) << unused >> unused)
    });
    table.add(|cx, _: randomInt_0Call| Ok(I256::from_raw(word(cx.rng()))));
    table.add(|cx, call: randomInt_1Call| {
        let unused = unused_bits(call.bits)?;
        Ok(I256::from_raw((word(cx.rng()) << unused).arithmetic_shr(unused)))
    });
    table.add(|cx, _: randomAddressCall| Ok(Address::new(std::array::from_fn(|_| cx.rng().random()))));
    table.add(|cx, _: randomBoolCall| Ok(cx.rng().random::<bool>()));
    table.add(|cx, call: randomBytesCall| {
        let length =
            usize::try_from(call.len).map_err(|_| error!("bytes length cannot exceed {}", usize::MAX))?;
        ensure_fits(length)?;
        let mut bytes = vec![0; length];
        cx.rng().fill_bytes(&mut bytes);
        Ok(Bytes::from(bytes))
    });
    table.add(|cx, _: randomBytes4Call| Ok(FixedBytes(cx.rng().next_u32().to_be_bytes())));
    table.add(|cx, _: randomBytes8Call| Ok(FixedBytes(cx.rng().next_u64().to_be_bytes())));
    table.add(|cx, mut call: shuffleCall| {
        call.array.shuffle(cx.rng());
        Ok(call.array)
    });

    table.add(|cx, bound_0Call { current, min, max }| {
        ensure_has_other(current, min, max)?;
        Ok(other_than(cx.rng(), current, min, max))
    });
    table.add(|cx, bound_1Call { current, min, max }| {
        ensure_has_other(current, min, max)?;
        Ok(I256::from_raw(other_than(cx.rng(), current.into_raw(), min.into_raw(), max.into_raw())))
    });
}

/// 256 random bits.
pub(crate) fn word(rng: &mut impl Rng) -> U256 {
    U256::from_limbs(std::array::from_fn(|_| rng.next_u64()))
}

fn up_to(rng: &mut impl Rng, max: U256) -> U256 {
    let word = word(rng);
    max.checked_add(U256::ONE).map_or(word, |count| word % count)
}

fn unused_bits(bits: U256) -> Result<usize> {
    U256::BITS.checked_sub(bits.saturating_to()).ok_or_else(|| error!("number of bits cannot exceed 256"))
}

fn ensure_has_other<T: Ord + std::fmt::Display>(current: T, min: T, max: T) -> Result<()> {
    ensure!(min < max && min <= current && current <= max, "cannot bound {current} in [{min}, {max}] range");
    Ok(())
}

/// Any value of the range but `current`. The arithmetic wraps, so it serves signed numbers too.
fn other_than(rng: &mut impl Rng, current: U256, min: U256, max: U256) -> U256 {
    let offset = up_to(rng, max.wrapping_sub(min) - U256::ONE);
    let skipped = U256::from(offset >= current.wrapping_sub(min));
    min.wrapping_add(offset + skipped)
}
