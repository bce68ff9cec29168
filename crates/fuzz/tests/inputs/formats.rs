use crate::function_with_enums;
use alloy_dyn_abi::{DynSolType, JsonAbiExt, Specifier};
use skribe_fuzz::ReportedCall;

#[test]
fn values_read_as_in_forge() {
    for (ty, input, pretty) in [
        ("uint256", "9999", "9999"),
        ("uint256", "10000", "10000 [1e4]"),
        ("uint256", "1020999", "1020999 [1.02e6]"),
        ("int64", "-1234567890", "-1234567890 [-1.234e9]"),
        ("bytes2[]", "[0xabcd, 0x0001]", "[0xabcd, 0x0001]"),
        ("(bool,string)", "(true, 'a\"b')", r#"(true, "a\"b")"#),
    ] {
        assert_eq!(skribe_abi::pretty(&DynSolType::parse(ty).unwrap().coerce_str(input).unwrap()), pretty);
    }
}

#[test]
fn a_failure_file_has_forges_fields() {
    let function = function_with_enums();
    let values = function.inputs.iter().zip(["2", "[([0, 1], 50000)]"]);
    let values =
        Vec::from_iter(values.map(|(param, text)| param.resolve().unwrap().coerce_str(text).unwrap()));
    let call = ReportedCall::new(&function, function.abi_encode_input(&values).unwrap().into());
    let json = serde_json::json!({
        "warp": null, "roll": null, "sender": null, "addr": null, "calldata": call.calldata,
        "contract_name": null, "func_name": null, "signature": null,
        "args": "2, [Order({ sides: [0, 1], size: 50000 [5e4] })]",
        "raw_args": "2, [([0, 1], 50000)]",
    });
    assert_eq!(serde_json::to_string(&call).unwrap(), json.to_string());
    assert_eq!(serde_json::from_value::<ReportedCall>(json).unwrap(), call);
}
