//! A call's data as a Solidity expression.

use alloy_dyn_abi::{DynSolValue, JsonAbiExt};
use alloy_json_abi::Function;
use alloy_primitives::hex;
use skribe_runner::ReportedCall;

use crate::text::OneLine;

/// More would not fit on the stack.
const MAX_ARGUMENTS: usize = 6;
const MAX_COMMENT_CHARS: usize = 400;

/// With the arguments spelled out, if literals can give them.
pub(super) fn expression(call: &ReportedCall) -> String {
    match (&call.signature, literals(call)) {
        (Some(signature), Some(literals)) => {
            let arguments: String = literals.iter().map(|literal| format!(", {literal}")).collect();
            format!("abi.encodeWithSignature(\"{signature}\"{arguments})")
        }
        _ => bytes(&call.calldata),
    }
}

/// Says what a call is whose [`expression`] is only hexadecimal.
pub(super) fn comment(call: &ReportedCall) -> Option<String> {
    let text = format!("{}({})", call.func_name.as_ref()?, OneLine(call.raw_args.as_ref()?));
    let more = if text.chars().count() > MAX_COMMENT_CHARS { "..." } else { "" };
    literals(call).is_none().then(|| format!("// {text:.MAX_COMMENT_CHARS$}{more}"))
}

pub(super) fn literals(call: &ReportedCall) -> Option<Vec<String>> {
    let function = Function::parse(call.signature.as_ref()?).ok()?;
    let values = function.abi_decode_input(call.calldata.get(4..)?).ok()?;
    let is_exact = function.abi_encode_input(&values).ok()? == call.calldata[..];
    (is_exact && values.len() <= MAX_ARGUMENTS).then(|| values.iter().map(literal).collect())?
}

fn literal(value: &DynSolValue) -> Option<String> {
    Some(match value {
        DynSolValue::Bool(flag) => flag.to_string(),
        DynSolValue::Uint(number, bits) => format!("uint{bits}({number})"),
        DynSolValue::Int(number, bits) => format!("int{bits}({number})"),
        DynSolValue::Address(address) => address.to_string(),
        DynSolValue::FixedBytes(word, len) => format!("bytes{len}({})", bytes(&word[..*len])),
        DynSolValue::Bytes(data) => bytes(data),
        DynSolValue::String(text) => quoted(text),
        _ => return None,
    })
}

pub(super) fn bytes(data: &[u8]) -> String {
    format!("hex\"{}\"", hex::encode(data))
}

/// A string literal of plain ASCII, whatever `text` holds.
pub(super) fn quoted(text: &str) -> String {
    let escaped = text.bytes().map(|byte| match byte {
        b'"' | b'\\' => format!("\\{}", char::from(byte)),
        b' '..=b'~' => char::from(byte).to_string(),
        _ => format!("\\x{byte:02x}"),
    });
    format!("\"{}\"", escaped.collect::<String>())
}
