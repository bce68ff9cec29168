//! Counterexamples in the JSON shape of Forge's reports and failure files.

use alloy_dyn_abi::JsonAbiExt;
use alloy_json_abi::Function;
use alloy_primitives::{Address, Bytes, U256};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Counterexample {
    /// The failing case of a fuzz or table test.
    Single(Box<ReportedCall>),
    /// The calls that break an invariant, after their number before shrinking.
    Sequence(usize, Vec<ReportedCall>),
}

/// One call of a counterexample. A fuzz test's failure file is one of these, with only `calldata`, `args`
/// and `raw_args` set.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReportedCall {
    /// The seconds that pass before the call.
    pub warp: Option<U256>,
    /// The blocks that pass before the call.
    pub roll: Option<U256>,
    pub sender: Option<Address>,
    pub addr: Option<Address>,
    pub calldata: Bytes,
    /// The wei that the call sends. Forge sends none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value: Option<U256>,
    /// As `path:Name`.
    pub contract_name: Option<String>,
    pub func_name: Option<String>,
    pub signature: Option<String>,
    pub args: Option<String>,
    pub raw_args: Option<String>,
}

impl ReportedCall {
    /// A call to `function`, with its arguments as text if they can be decoded.
    pub fn new(function: &Function, calldata: Bytes) -> Self {
        let values = calldata.get(4..).and_then(|data| function.abi_decode_input(data).ok());
        Self {
            args: values.as_deref().map(skribe_abi::pretty_list),
            raw_args: values.as_deref().map(skribe_abi::raw_list),
            calldata,
            ..Self::default()
        }
    }
}
