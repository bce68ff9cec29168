//! Calldata as JSON values and back, without loss.

use super::Names;
use alloy_dyn_abi::{DynSolType, DynSolValue, Specifier};
use alloy_json_abi::Function;
use alloy_primitives::{Bytes, hex};
use serde_json::{Value, json};
use skribe_abi::fields_of;

/// The arguments in a call of `function`.
pub(crate) fn decode(function: &Function, calldata: &[u8], names: &Names) -> Option<Vec<Value>> {
    let types = types(function)?;
    let plain = DynSolType::Tuple(types.iter().map(without_strings).collect());
    let values = plain.abi_decode_params(calldata.get(4..).unwrap_or_default()).ok()?;
    Some(types.iter().zip(values.as_fixed_seq()?).map(|(ty, value)| to_json(ty, value, names)).collect())
}

/// The call of `function` with these arguments, if they fit its types.
pub(crate) fn encode(function: &Function, arguments: &[Value], names: &Names) -> Option<Bytes> {
    let values = fields(&types(function)?, arguments, names)?;
    Some([&function.selector()[..], &DynSolValue::Tuple(values).abi_encode_params()].concat().into())
}

fn types(function: &Function) -> Option<Vec<DynSolType>> {
    function.inputs.iter().map(|input| input.resolve().ok()).collect()
}

/// A string need not be UTF-8, and is encoded like `bytes`.
fn without_strings(ty: &DynSolType) -> DynSolType {
    match ty {
        DynSolType::String => DynSolType::Bytes,
        DynSolType::Array(item) => DynSolType::Array(without_strings(item).into()),
        DynSolType::FixedArray(item, len) => DynSolType::FixedArray(without_strings(item).into(), *len),
        _ => fields_of(ty).map_or_else(
            || ty.clone(),
            |types| DynSolType::Tuple(types.iter().map(without_strings).collect()),
        ),
    }
}

fn to_json(ty: &DynSolType, value: &DynSolValue, names: &Names) -> Value {
    match (ty, value) {
        (DynSolType::String, DynSolValue::Bytes(bytes)) => {
            str::from_utf8(bytes).map_or_else(|_| json!({ "hex": hex::encode_prefixed(bytes) }), Value::from)
        }
        (
            DynSolType::Array(item) | DynSolType::FixedArray(item, _),
            DynSolValue::Array(items) | DynSolValue::FixedArray(items),
        ) => items.iter().map(|value| to_json(item, value, names)).collect(),
        (_, DynSolValue::Tuple(values)) => {
            let types = fields_of(ty).unwrap_or_default();
            types.iter().zip(values).map(|(ty, value)| to_json(ty, value, names)).collect()
        }
        (_, DynSolValue::Address(address)) => names.spell(*address).into(),
        (_, DynSolValue::Bool(flag)) => (*flag).into(),
        _ => skribe_abi::raw(value).into(),
    }
}

fn from_json(ty: &DynSolType, json: &Value, names: &Names) -> Option<DynSolValue> {
    let list =
        |ty, items: &[Value]| items.iter().map(|item| from_json(ty, item, names)).collect::<Option<_>>();
    match (ty, json) {
        (DynSolType::String, Value::String(text)) => Some(DynSolValue::Bytes(text.clone().into_bytes())),
        (DynSolType::String, _) => DynSolType::Bytes.coerce_str(json["hex"].as_str()?).ok(),
        (DynSolType::Array(ty), Value::Array(items)) => list(ty, items).map(DynSolValue::Array),
        (DynSolType::FixedArray(ty, len), Value::Array(items)) if items.len() == *len => {
            list(ty, items).map(DynSolValue::FixedArray)
        }
        (_, Value::Array(items)) => fields(fields_of(ty)?, items, names).map(DynSolValue::Tuple),
        (DynSolType::Address, Value::String(text)) => names.address(text).map(Into::into),
        (_, Value::String(text)) => ty.coerce_str(text).ok(),
        _ => ty.coerce_str(&json.to_string()).ok(),
    }
}

fn fields(types: &[DynSolType], items: &[Value], names: &Names) -> Option<Vec<DynSolValue>> {
    let values = types.iter().zip(items).map(|(ty, item)| from_json(ty, item, names));
    (types.len() == items.len()).then(|| values.collect())?
}

#[cfg(test)]
mod tests {
    use super::*;
    use alloy_json_abi::InternalType;
    use alloy_primitives::{Address, U256};
    use skribe_fuzz::{Dictionary, Fixtures, Inputs, Rng, Seed};

    #[test]
    fn every_generated_call_comes_back_the_same() {
        let mut function =
            Function::parse("f(int24,uint256,(string,bytes,bool)[2],address[],bytes3,function,int256)")
                .unwrap();
        function.inputs[2].internal_type = InternalType::parse("struct Note[2]");
        let inputs = Inputs::new(&function, &|_| None, &Fixtures::default(), 0).unwrap();
        let (names, mut calldata) = (Names::default(), Vec::new());
        let dictionary = Dictionary::new(Default::default(), Default::default(), &[], []);
        for case in 0..200 {
            inputs.generate(&dictionary, &mut Rng::for_case(Seed::new(U256::ZERO, ""), case), &mut calldata);
            let arguments = decode(&function, &calldata, &names).unwrap();
            assert_eq!(encode(&function, &arguments, &names).unwrap(), calldata, "{arguments:?}");
        }
    }

    #[test]
    fn a_contract_among_the_arguments_is_found_at_its_new_address() {
        let function = Function::parse("f(address,string)").unwrap();
        let [before, after] = [1, 2].map(|place| {
            let mut names = Names::default();
            names.insert(Address::with_last_byte(place), "Token".into());
            names
        });
        let arguments = vec![json!("Token"), json!({ "hex": "0xff" })];
        assert_eq!(
            decode(&function, &encode(&function, &arguments, &before).unwrap(), &before).unwrap(),
            arguments
        );
        assert_eq!(encode(&function, &arguments, &after).unwrap()[35], 2);
    }
}
