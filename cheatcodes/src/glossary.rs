//! What cheatcodes make of their arguments, for a fuzzer that solves for inputs.

use crate::CHEATCODE_ADDRESS;
use alloy_primitives::{Address, Selector, map::HashMap};
use skribe_evm::{
    Operation,
    shadow::{Ambient, Meaning, Role},
};
use std::sync::LazyLock;

static MEANINGS: LazyLock<HashMap<Selector, Meaning>> = LazyLock::new(|| {
    let declared = skribe_cheatcodes_spec::declared();
    declared.filter_map(|(selector, signature)| Some((selector.into(), of_signature(signature)?))).collect()
});

pub fn meaning(target: Address, selector: Selector) -> Option<Meaning> {
    (target == CHEATCODE_ADDRESS).then(|| MEANINGS.get(&selector).copied()).flatten()
}

fn of_signature(signature: &str) -> Option<Meaning> {
    let (name, parameters) = signature.split_once('(')?;
    let first = parameters.split([',', ')']).next()?;
    if !matches!(first, "bool" | "uint256" | "int256" | "address" | "bytes32") {
        return None;
    }
    let signed = first == "int256";
    let less = if signed { Operation::SLt } else { Operation::Lt };
    Some(match name.trim_end_matches("Decimal") {
        "assertTrue" | "assertFalse" => Meaning::Tests(Role::Assertion),
        "assume" => Meaning::Tests(Role::Assumption),
        "assertEq" | "assertNotEq" => Meaning::Compares { operation: Operation::Eq, swapped: false },
        "assertLt" | "assertGe" => Meaning::Compares { operation: less, swapped: false },
        "assertGt" | "assertLe" => Meaning::Compares { operation: less, swapped: true },
        "assertApproxEqAbs" => Meaning::Bounds { signed },
        "prank" | "startPrank" => Meaning::Sets(Ambient::Sender),
        "warp" => Meaning::Sets(Ambient::Timestamp),
        "roll" => Meaning::Sets(Ambient::BlockNumber),
        _ => return None,
    })
}
