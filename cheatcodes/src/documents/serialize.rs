//! Building JSON objects from Solidity values.

use std::collections::BTreeMap;

use alloy_dyn_abi::DynSolValue;
use alloy_primitives::hex;
use serde_json::{Map, Value};
use skribe_cheatcodes_spec::Vm::*;

use super::structs::Structs;
use crate::{Cx, Result, Table, type_description::decode, values::Typed};

/// The objects that a test is building, by the names that it gave them. Their keys are kept sorted.
#[derive(Clone, Debug, Default)]
pub(crate) struct Objects(BTreeMap<String, BTreeMap<String, Value>>);

/// Registers the overloads that add one value, and a list of values.
macro_rules! serializers {
    ($table:ident, $one:ty, $list:ty) => {
        $table.add(|cx, call: $one| insert(cx, call.objectKey, call.valueKey, call.value.to_dyn()?));
        $table.add(|cx, call: $list| insert(cx, call.objectKey, call.valueKey, call.values.to_dyn()?));
    };
}

pub(super) fn register(table: &mut Table) {
    serializers!(table, serializeBool_0Call, serializeBool_1Call);
    serializers!(table, serializeUint_0Call, serializeUint_1Call);
    serializers!(table, serializeInt_0Call, serializeInt_1Call);
    serializers!(table, serializeAddress_0Call, serializeAddress_1Call);
    serializers!(table, serializeBytes32_0Call, serializeBytes32_1Call);
    serializers!(table, serializeString_0Call, serializeString_1Call);
    serializers!(table, serializeBytes_0Call, serializeBytes_1Call);
    table.add(|cx, call: serializeUintToHexCall| {
        insert(cx, call.objectKey, call.valueKey, format!("0x{:x}", call.value).into())
    });
    table.add(|cx, call: serializeJsonCall| {
        cx.state_mut().json.0.insert(call.objectKey, serde_json::from_str(&call.value)?);
        Ok(call.value)
    });
    table.add(|cx, call: serializeJsonType_0Call| {
        let value = decode(&Structs::of(cx).resolve(&call.typeDescription)?, &call.value)?;
        Ok(to_json(value)?.to_string())
    });
    table.add(|cx, call: serializeJsonType_1Call| {
        let value = decode(&Structs::of(cx).resolve(&call.typeDescription)?, &call.value)?;
        insert(cx, call.objectKey, call.valueKey, value)
    });
}

/// Sets one key of an object, and gives the whole object as text.
fn insert(cx: &mut Cx, object: String, key: String, value: DynSolValue) -> Result<String> {
    let fields = cx.state_mut().json.0.entry(object).or_default();
    fields.insert(key, to_json(value)?);
    Ok(serde_json::to_string(fields)?)
}

/// Numbers beyond 64 bits become strings, and a string that holds an object becomes that object.
fn to_json(value: DynSolValue) -> Result<Value> {
    Ok(match value {
        DynSolValue::Bool(flag) => flag.into(),
        DynSolValue::Uint(number, _) => {
            u64::try_from(number).map_or_else(|_| number.to_string().into(), Value::from)
        }
        DynSolValue::Int(number, _) => {
            i64::try_from(number).map_or_else(|_| number.to_string().into(), Value::from)
        }
        DynSolValue::Address(address) => address.to_string().into(),
        DynSolValue::Bytes(_) | DynSolValue::FixedBytes(..) => {
            hex::encode_prefixed(value.abi_encode_packed()).into()
        }
        DynSolValue::String(text) => serde_json::from_str(&text).map_or(Value::String(text), Value::Object),
        DynSolValue::Array(items) | DynSolValue::FixedArray(items) | DynSolValue::Tuple(items) => {
            items.into_iter().map(to_json).collect::<Result<_>>()?
        }
        DynSolValue::CustomStruct { prop_names, tuple, .. } => {
            let fields = prop_names.into_iter().zip(tuple).map(|(name, value)| Ok((name, to_json(value)?)));
            fields.collect::<Result<Map<_, _>>>()?.into()
        }
        DynSolValue::Function(_) => bail!("cannot serialize function pointer"),
    })
}
