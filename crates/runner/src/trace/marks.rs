//! Which call of a cheatcode is behind a failure that no revert explains.

use alloy_dyn_abi::{DynSolValue, JsonAbiExt};
use alloy_json_abi::Function;
use revm::interpreter::CallInputs;
use skribe_cheatcodes::{CHEATCODE_ADDRESS, failure_is_pending, is_past_a_limit};
use skribe_evm::{Context, trace::Trail};

/// A trail for a call that fails for `reason`. If no revert is behind that, it marks the assertion
/// that failed quietly or the expectation that was not met.
pub(super) fn trail(reason: &str) -> Trail {
    let (reason, mut has_failed) = (reason.to_owned(), false);
    let expectations = expectations_behind(&reason);
    let may_be_endless = reason.starts_with("EvmError: ") || is_past_a_limit(&reason);
    let mut trail = Trail::new(move |ctx: &Context, call: &CallInputs| {
        if call.target_address != CHEATCODE_ADDRESS || has_failed {
            return false;
        }
        if expectations.is_empty() {
            has_failed = failure_is_pending(&ctx.journaled_state.inner);
            return has_failed;
        }
        let data = call.input.as_bytes(ctx);
        let called = expectations.iter().find(|(selector, _)| data.starts_with(selector));
        called.is_some_and(|(_, signature)| {
            !signature.starts_with("expectCall") || names_call(&reason, signature, &data[4..])
        })
    });
    trail.lets_loops_go = may_be_endless;
    trail
}

pub(super) fn is_about_emit(reason: &str) -> bool {
    ["log ", "anonymous log ", "expected an emit"].iter().any(|start| reason.starts_with(start))
}

/// The cheatcodes whose expectation can fail with `reason` when the test function has already returned.
fn expectations_behind(reason: &str) -> Vec<([u8; 4], &'static str)> {
    let families: &[&str] = match reason {
        _ if is_about_emit(reason) => &["expectEmit"],
        _ if reason.starts_with("expected call to") => &["expectCall"],
        _ if reason.starts_with("expected CREATE") => &["expectCreate"],
        _ if reason.starts_with("next call did not") || reason.starts_with("call didn't revert") => {
            &["expectRevert", "expectPartialRevert"]
        }
        _ => &[],
    };
    let is_member = |signature: &str| families.iter().any(|family| signature.starts_with(family));
    skribe_cheatcodes_spec::declared().filter(|(_, signature)| is_member(signature)).collect()
}

/// Whether `reason` is about the call that an `expectCall` with these arguments asked for.
fn names_call(reason: &str, signature: &str, arguments: &[u8]) -> bool {
    let values =
        Function::parse(signature).ok().and_then(|function| function.abi_decode_input(arguments).ok());
    let named = values
        .iter()
        .flatten()
        .filter(|value| matches!(value, DynSolValue::Address(_) | DynSolValue::Bytes(_)));
    named.map(skribe_abi::raw).all(|text| reason.split([' ', ',']).any(|word| word == text))
}
