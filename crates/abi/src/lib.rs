//! Solidity values as text, the way Forge prints them.

mod one_line;

pub use one_line::OneLine;

use alloy_dyn_abi::{DynSolType, DynSolValue};
use alloy_primitives::{Sign, U256, hex};
use itertools::Itertools;

/// For people: `1000000 [1e6]`, `"text"`, `Order({ id: 1 })`.
pub fn pretty(value: &DynSolValue) -> String {
    match value {
        DynSolValue::Uint(number, _) => with_magnitude(Sign::Positive, *number),
        DynSolValue::Int(number, _) => with_magnitude(number.sign(), number.unsigned_abs()),
        DynSolValue::String(text) => format!("{text:?}"),
        DynSolValue::Array(items) | DynSolValue::FixedArray(items) => format!("[{}]", pretty_list(items)),
        DynSolValue::CustomStruct { name, prop_names, tuple } if prop_names.len() == tuple.len() => {
            let fields =
                prop_names.iter().zip(tuple).map(|(field, value)| format!("{field}: {}", pretty(value)));
            format!("{name}({{ {} }})", fields.format(", "))
        }
        DynSolValue::CustomStruct { name, tuple, .. } => format!("{name}({})", pretty_list(tuple)),
        DynSolValue::Tuple(fields) => format!("({})", pretty_list(fields)),
        _ => raw(value),
    }
}

/// For programs: `1000000`, `text`, `(1)`.
pub fn raw(value: &DynSolValue) -> String {
    match value {
        DynSolValue::Bool(flag) => flag.to_string(),
        DynSolValue::Uint(number, _) => number.to_string(),
        DynSolValue::Int(number, _) => number.to_string(),
        DynSolValue::Address(address) => address.to_string(),
        DynSolValue::Function(function) => function.to_string(),
        DynSolValue::FixedBytes(word, len) => hex::encode_prefixed(&word[..*len]),
        DynSolValue::Bytes(bytes) => hex::encode_prefixed(bytes),
        DynSolValue::String(text) => text.escape_debug().to_string(),
        DynSolValue::Array(items) | DynSolValue::FixedArray(items) => format!("[{}]", raw_list(items)),
        DynSolValue::Tuple(fields) | DynSolValue::CustomStruct { tuple: fields, .. } => {
            format!("({})", raw_list(fields))
        }
    }
}

/// [`pretty`] values with commas between them.
pub fn pretty_list(values: &[DynSolValue]) -> String {
    values.iter().map(pretty).join(", ")
}

/// [`raw`] values with commas between them.
pub fn raw_list(values: &[DynSolValue]) -> String {
    values.iter().map(raw).join(", ")
}

/// The types within a tuple or a struct.
pub fn fields_of(ty: &DynSolType) -> Option<&[DynSolType]> {
    match ty {
        DynSolType::Tuple(fields) | DynSolType::CustomStruct { tuple: fields, .. } => Some(fields),
        _ => None,
    }
}

/// A number of more than four digits is followed by those four in scientific notation.
fn with_magnitude(sign: Sign, number: U256) -> String {
    let digits = number.to_string();
    if digits.len() <= 4 {
        return format!("{sign}{digits}");
    }
    let mantissa = format!("{}.{}", &digits[..1], &digits[1..4]);
    let mantissa = mantissa.trim_end_matches('0').trim_end_matches('.');
    format!("{sign}{digits} [{sign}{mantissa}e{}]", digits.len() - 1)
}
