//! Revert data as text.

use alloy_dyn_abi::JsonAbiExt;
use alloy_primitives::{Selector, hex};
use alloy_sol_types::{ContractError, SolInterface, SolValue};
use itertools::Itertools;
use revm::interpreter::InstructionResult;
use skribe_build::Build;
use skribe_cheatcodes_spec::Vm::VmErrors;

/// Why a call that ended with `status` and `data` failed. Custom errors are looked up in `build`.
pub fn describe(build: &Build, data: &[u8], status: InstructionResult) -> String {
    match ContractError::<VmErrors>::abi_decode(data) {
        Ok(ContractError::Revert(error)) => return error.reason,
        Ok(ContractError::Panic(panic)) => return panic.to_string(),
        Ok(ContractError::CustomError(VmErrors::CheatcodeError(error))) => return error.message,
        Err(_) => {}
    }
    let custom = data.split_first_chunk().map(|(selector, arguments)| (Selector::from(selector), arguments));
    let known = custom.and_then(|(selector, arguments)| {
        build.errors(selector).find_map(|error| {
            let values = error.abi_decode_input(arguments).ok()?;
            Some(format!("{}({})", error.name, values.iter().map(skribe_abi::pretty).format(", ")))
        })
    });
    known.or_else(|| as_text(data)).unwrap_or_else(|| match custom {
        Some((selector, [])) => format!("custom error {selector}"),
        Some((selector, rest)) => {
            let rest = str::from_utf8(rest).map_or_else(|_| hex::encode(rest), str::to_owned);
            format!("custom error {selector}: {rest}")
        }
        None => format!("EvmError: {status:?}"),
    })
}

/// Data that is an ABI-encoded string or plain ASCII, unless the text is empty.
pub(crate) fn as_text(data: &[u8]) -> Option<String> {
    let encoded = String::abi_decode(data).ok().filter(|text| !text.is_empty());
    encoded
        .or_else(|| (data.is_ascii() && !data.is_empty()).then(|| String::from_utf8_lossy(data).into_owned()))
}
