//! From JSON values to Solidity ones.

use alloy_dyn_abi::{DynSolType, DynSolValue};
use alloy_primitives::{Address, B256, I256, U256, hex};
use itertools::Itertools;
use serde_json::{Number, Value};

use super::structs::Structs;
use crate::{Result, values::parse_dyn};

/// Reads `value` as a `ty`.
pub(super) fn coerce(value: &Value, ty: &DynSolType) -> Result<DynSolValue> {
    let each = |items: &[Value], ty| items.iter().map(|item| coerce(item, ty)).collect::<Result<_>>();
    match (value, ty) {
        (Value::Array(items), DynSolType::Array(item)) => each(items, item).map(DynSolValue::Array),
        (Value::Array(items), DynSolType::FixedArray(item, length)) => {
            ensure!(items.len() == *length, "array length mismatch");
            each(items, item).map(DynSolValue::FixedArray)
        }
        (Value::Array(items), DynSolType::Tuple(types)) => {
            ensure!(items.len() == types.len(), "array length mismatch");
            items.iter().zip(types).map(|(item, ty)| coerce(item, ty)).try_collect().map(DynSolValue::Tuple)
        }
        (Value::Array(_), _) => bail!("expected {ty}, found array"),
        (Value::Object(fields), DynSolType::CustomStruct { prop_names, tuple, .. }) => {
            let field =
                |name| fields.get(name).ok_or_else(|| error!("field {name:?} not found in JSON object"));
            let values = prop_names.iter().zip(tuple).map(|(name, ty)| coerce(field(name)?, ty));
            values.try_collect().map(DynSolValue::Tuple)
        }
        (Value::Object(_), _) => bail!("expected {ty}, found JSON object"),
        (Value::String(text), DynSolType::String) => Ok(text.clone().into()),
        (Value::String(text), DynSolType::Uint(_) | DynSolType::Int(_)) => parse_dyn(text, ty),
        (Value::Number(number), _) if number.as_str() == "-0" => parse_dyn("0", ty),
        _ => parse_dyn(&value.to_string().replace('"', ""), ty),
    }
}

/// Reads `value` as the type that it looks like.
///
/// An object's fields come in the order of a declared struct with just those names, else in alphabetical order.
pub(super) fn infer(value: &Value, structs: Structs) -> Result<DynSolValue> {
    match value {
        Value::Null => Ok(DynSolValue::FixedBytes(B256::ZERO, 32)),
        Value::Bool(flag) => Ok((*flag).into()),
        Value::Number(number) => integer(number).ok_or_else(|| error!("unsupported JSON number: {number}")),
        Value::String(text) => infer_text(text),
        Value::Array(items) => {
            items.iter().map(|item| infer(item, structs)).try_collect().map(DynSolValue::Array)
        }
        Value::Object(fields) => {
            let sorted = fields.keys().cloned().sorted().collect_vec();
            let names = structs.order_of(&sorted).unwrap_or(&sorted);
            let values = names.iter().filter_map(|name| fields.get(name));
            values.map(|field| infer(field, structs)).try_collect().map(DynSolValue::Tuple)
        }
    }
}

/// Like [`infer`], with every object's fields in alphabetical order.
pub(crate) fn infer_plain(value: &Value) -> Result<DynSolValue> {
    infer(value, Structs::NONE)
}

fn integer(number: &Number) -> Option<DynSolValue> {
    let digits =
        if number.as_str().contains('e') { number.as_f64()?.to_string() } else { number.to_string() };
    digits
        .parse::<U256>()
        .map(DynSolValue::from)
        .ok()
        .or_else(|| digits.parse::<I256>().map(DynSolValue::from).ok())
}

fn infer_text(text: &str) -> Result<DynSolValue> {
    if let Some(digits) = text.strip_prefix("0x") {
        ensure!(
            digits.len() != 39,
            "Cannot parse {digits:?} as an address. If you want to specify address, prepend zero to the value."
        );
        if let Ok(bytes) = hex::decode("0".repeat(digits.len() % 2) + digits) {
            return Ok(match bytes.len() {
                20 => Address::from_slice(&bytes).into(),
                32 => DynSolValue::FixedBytes(B256::from_slice(&bytes), 32),
                _ => bytes.into(),
            });
        }
    }
    // Numbers beyond 64 bits are serialized as strings, so those strings are read back as numbers.
    Ok(match (text.parse::<I256>(), text.parse::<U256>()) {
        (Ok(number), _) if i64::try_from(number).is_err() => number.into(),
        (Err(_), Ok(number)) if u64::try_from(number).is_err() => number.into(),
        _ => text.to_owned().into(),
    })
}
