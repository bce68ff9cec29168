//! Seeded tests of generation, the dictionary, shrinking and formats, through the public interface.

mod dictionary;
mod editing;
mod formats;
mod generation;
mod shrinking;

use alloy_dyn_abi::{DynSolValue, JsonAbiExt};
use alloy_json_abi::Function;
use alloy_primitives::U256;
use skribe_fuzz::{Dictionary, DictionaryOptions, Fixtures, Inputs, Rng, Seed};
use std::sync::Arc;

/// A function with its inputs and a dictionary to draw from.
struct Subject {
    function: Function,
    inputs: Inputs,
    dictionary: Dictionary,
}

impl Subject {
    /// Draws without the dictionary.
    fn random(signature: &str) -> Self {
        Self::new(Function::parse(signature).unwrap(), &Fixtures::default(), 0)
    }

    fn new(function: Function, fixtures: &Fixtures, dictionary_weight: u32) -> Self {
        let enums = |name: &str| name.starts_with("enum Market.Side").then_some(3);
        Self {
            inputs: Inputs::new(&function, &enums, fixtures, dictionary_weight).unwrap(),
            dictionary: Dictionary::new(DictionaryOptions::default(), Arc::default(), &[], []),
            function,
        }
    }

    fn calls(&self, count: u64) -> impl Iterator<Item = Vec<u8>> {
        let seed = Seed::new(U256::from(7), "test");
        (0..count).map(move |index| {
            let mut calldata = Vec::new();
            self.inputs.generate(&self.dictionary, &mut Rng::for_case(seed, index), &mut calldata);
            calldata
        })
    }

    fn decode(&self, calldata: &[u8]) -> Vec<DynSolValue> {
        self.function.abi_decode_input(&calldata[4..]).unwrap()
    }

    fn first_arguments(&self, count: u64) -> Vec<DynSolValue> {
        self.calls(count).map(|calldata| self.decode(&calldata).remove(0)).collect()
    }
}

/// `f(Side side, Order[] orders)`, where an order holds a fixed array of sides.
fn function_with_enums() -> Function {
    serde_json::from_str(
        r#"{"type": "function", "name": "f", "outputs": [], "stateMutability": "pure", "inputs": [
            {"name": "side", "type": "uint8", "internalType": "enum Market.Side"},
            {"name": "orders", "type": "tuple[]", "internalType": "struct Market.Order[]", "components": [
                {"name": "sides", "type": "uint8[2]", "internalType": "enum Market.Side[2]"},
                {"name": "size", "type": "uint32", "internalType": "uint32"}
            ]}
        ]}"#,
    )
    .unwrap()
}

fn uint(value: &DynSolValue) -> U256 {
    value.as_uint().unwrap().0
}

fn percent<T>(values: &[T], test: impl Fn(&T) -> bool) -> usize {
    (values.iter().filter(|value| test(value)).count() * 100 + values.len() / 2) / values.len()
}
