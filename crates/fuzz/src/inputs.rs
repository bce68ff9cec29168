use crate::{
    Dictionary, EnumSizes, Fixtures, Rng, Shrinker, UnsupportedType, draw::Draw, encode, shape::Shape,
    value::Value,
};
use alloy_json_abi::Function;
use alloy_primitives::{Bytes, Selector};
use proptest::{
    prelude::Rng as _,
    strategy::{NewTree, Strategy, ValueTree},
    test_runner::TestRunner,
};

const MAX_ARRAY_LEN: usize = 255;
/// Arrays are shortened until a typical case is below this. Two levels of full-length arrays still fit.
const SIZE_BUDGET: usize = 4 << 20;
/// The EVM's memory limit: no test could decode more.
const SIZE_LIMIT: usize = 128 << 20;

/// The calls that can be made to one function.
#[derive(Clone, Debug)]
pub struct Inputs {
    pub(crate) selector: Selector,
    pub(crate) shape: Shape,
    pub(crate) max_array_len: usize,
    dictionary_weight: u32,
}

impl Inputs {
    /// `dictionary_weight` is the percentage of cases that take all their values from the dictionary.
    pub fn new(
        function: &Function,
        enums: EnumSizes,
        fixtures: &Fixtures,
        dictionary_weight: u32,
    ) -> Result<Self, UnsupportedType> {
        let shape = Shape::of_params(&function.inputs, enums, fixtures)?;
        if shape.typical_size(1) > SIZE_LIMIT {
            return Err(UnsupportedType::TooLarge(function.signature()));
        }
        let fits = |max: &usize| shape.typical_size(max.div_ceil(2)) <= SIZE_BUDGET;
        let max_array_len = (1..=MAX_ARRAY_LEN).rev().find(fits).unwrap_or(1);
        Ok(Self { selector: function.selector(), shape, max_array_len, dictionary_weight })
    }

    /// The same arguments for another function that encodes them alike.
    pub fn with_selector(self, selector: Selector) -> Self {
        Self { selector, ..self }
    }

    /// Replaces the content of `calldata` with a new call, selector included.
    pub fn generate(&self, dictionary: &Dictionary, rng: &mut Rng, calldata: &mut Vec<u8>) {
        calldata.clear();
        calldata.extend(self.selector);
        let dictionary = rng.chance(self.dictionary_weight).then_some(dictionary);
        encode::append(
            &self.shape,
            &mut Draw { rng, dictionary, max_array_len: self.max_array_len },
            calldata,
        );
    }

    /// The same calls as a proptest strategy.
    pub fn strategy<'a>(&'a self, dictionary: &'a Dictionary) -> Calls<'a> {
        Calls { inputs: self, dictionary }
    }

    /// Whether `calldata` is a call to this function in the standard encoding, with every value in range.
    pub fn is_valid(&self, calldata: &[u8]) -> bool {
        self.decode(calldata).is_some()
    }

    /// Simplifies a failing call until no simpler one nearby fails, or `still_fails` was asked `limit` times.
    /// The result is the last call that was found to fail. An invalid call is returned as it is.
    pub fn shrink(
        &self,
        calldata: &[u8],
        limit: usize,
        mut still_fails: impl FnMut(&Bytes) -> bool,
    ) -> Bytes {
        let mut smallest = Bytes::copy_from_slice(calldata);
        let Some(mut tree) = self.shrinker(calldata) else { return smallest };
        let mut failed = true;
        for _ in 0..limit {
            if !(if failed { tree.simplify() } else { tree.complicate() }) {
                break;
            }
            let candidate = tree.current();
            failed = still_fails(&candidate);
            if failed {
                smallest = candidate;
            }
        }
        smallest
    }

    fn shrinker(&self, calldata: &[u8]) -> Option<Shrinker<'_>> {
        Some(Shrinker::new(self, self.decode(calldata)?))
    }

    pub(crate) fn decode(&self, calldata: &[u8]) -> Option<Value> {
        Value::decode(&self.shape, calldata.strip_prefix(self.selector.as_slice())?)
    }
}

/// A proptest strategy for the calldata of one function.
#[derive(Clone, Copy, Debug)]
pub struct Calls<'a> {
    inputs: &'a Inputs,
    dictionary: &'a Dictionary,
}

impl<'a> Strategy for Calls<'a> {
    type Tree = Shrinker<'a>;
    type Value = Bytes;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        let mut calldata = Vec::new();
        self.inputs.generate(self.dictionary, &mut Rng(runner.rng().next_u64()), &mut calldata);
        self.inputs.shrinker(&calldata).ok_or_else(|| "generated an invalid encoding".into())
    }
}
