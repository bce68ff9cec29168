//! DSTest's `log*` events.

use std::sync::LazyLock;

use alloy_dyn_abi::{DynSolType, DynSolValue};
use alloy_primitives::{LogData, keccak256, map::B256Map};
use itertools::Itertools;

use super::{decode_values, format::plain};
use crate::assertions::Number;

const VALUES: [(&str, &str); 9] = [
    ("address", "address"),
    ("bytes32", "bytes32"),
    ("int", "int256"),
    ("uint", "uint256"),
    ("bytes", "bytes"),
    ("string", "string"),
    ("array", "uint256[]"),
    ("array", "int256[]"),
    ("array", "address[]"),
];

const OTHERS: [&str; 4] = [
    "log(string)",
    "logs(bytes)",
    "log_named_decimal_int(string,int256,uint256)",
    "log_named_decimal_uint(string,uint256,uint256)",
];

/// The parameters of each event, by its topic.
static EVENTS: LazyLock<B256Map<DynSolType>> = LazyLock::new(|| {
    VALUES
        .iter()
        .flat_map(|(name, ty)| [format!("log_{name}({ty})"), format!("log_named_{name}(string,{ty})")])
        .chain(OTHERS.map(String::from))
        .filter_map(|signature| {
            let parameters = signature[signature.find('(')?..].parse().ok()?;
            Some((keccak256(signature), parameters))
        })
        .collect()
});

/// The text of a log, if it is one of DSTest's `log*` events.
pub fn decode_event(log: &LogData) -> Option<String> {
    let values = decode_values(EVENTS.get(log.topics().first()?)?, &log.data)?;
    Some(match &values[..] {
        [name, DynSolValue::Uint(number, _), DynSolValue::Uint(decimals, _)] => {
            format!("{}: {}", plain(name), number.with_decimals(*decimals))
        }
        [name, DynSolValue::Int(number, _), DynSolValue::Uint(decimals, _)] => {
            format!("{}: {}", plain(name), number.with_decimals(*decimals))
        }
        values => values.iter().map(plain).join(": "),
    })
}
