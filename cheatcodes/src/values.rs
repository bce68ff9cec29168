//! Conversions between text, dynamically typed values and the Rust types of cheatcode arguments.

use std::fmt::Display;

use alloy_dyn_abi::{DynSolType, DynSolValue};
use alloy_primitives::hex;
use alloy_sol_types::{SolType, SolValue};

use crate::Result;

/// The most bytes that a cheatcode produces. No test can use more: it is twice the EVM's default memory limit.
pub(crate) const MAX_RESULT_BYTES: usize = 1 << 28;

/// Refuses a result that would exhaust memory, before it is built.
pub(crate) fn ensure_fits(bytes: usize) -> Result<()> {
    ensure!(bytes <= MAX_RESULT_BYTES, "the result would be longer than {MAX_RESULT_BYTES} bytes");
    Ok(())
}

/// Refuses a list of so many `bytes` or strings that their offsets, lengths and padding would.
pub(crate) fn ensure_list_fits(items: usize) -> Result<()> {
    ensure_fits(items.saturating_mul(3 * 32))
}

/// A Rust type that stands for a Solidity one.
pub(crate) trait Typed: SolValue<SolType: SolType<RustType = Self>> + Sized {
    fn dyn_type() -> Result<DynSolType> {
        Ok(DynSolType::parse(Self::SolType::SOL_NAME)?)
    }

    fn from_dyn(value: &DynSolValue) -> Result<Self> {
        Ok(<Self::SolType as SolType>::abi_decode(&value.abi_encode())?)
    }

    fn to_dyn(&self) -> Result<DynSolValue> {
        Ok(Self::dyn_type()?.abi_decode(&self.abi_encode())?)
    }
}

impl<T: SolValue<SolType: SolType<RustType = T>>> Typed for T {}

/// Reads a `T` from text.
pub(crate) fn parse<T: Typed>(text: &str) -> Result<T> {
    T::from_dyn(&parse_dyn(text, &T::dyn_type()?)?)
}

/// Reads a `T` from text that may be a secret, and that an error therefore shows as `alias`.
pub(crate) fn parse_secret<T: Typed>(text: &str, alias: impl Display) -> Result<T> {
    let ty = T::dyn_type()?;
    let value = coerce(text, &ty).map_err(|cause| {
        // The parser quotes the line that it stopped at.
        let lines = text.lines().filter(|line| !line.is_empty());
        let cause =
            lines.fold(cause, |cause, line| cause.replacen(&format!("{line}\n"), &format!("{alias}\n"), 1));
        error!("failed parsing {alias} as type `{ty}`: {cause}")
    })?;
    T::from_dyn(&value)
}

/// Reads a value of type `ty` from text.
pub(crate) fn parse_dyn(text: &str, ty: &DynSolType) -> Result<DynSolValue> {
    coerce(text, ty).map_err(|cause| error!("failed parsing {text:?} as type `{ty}`: {cause}"))
}

fn coerce(text: &str, ty: &DynSolType) -> Result<DynSolValue, String> {
    use DynSolType::{Bool, Bytes, FixedBytes, Int, Uint};
    ty.coerce_str(text).or_else(|cause| match ty {
        Bool if text == "1" || text.eq_ignore_ascii_case("true") => Ok(true.into()),
        Bool if text == "0" || text.eq_ignore_ascii_case("false") => Ok(false.into()),
        Int(_) | Uint(_) | FixedBytes(_) | Bytes if hex::check_raw(text) => {
            Err(r#"missing hex prefix ("0x") for hex string"#.to_owned())
        }
        _ => Err(cause.to_string()),
    })
}
