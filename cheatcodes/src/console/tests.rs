use alloy_primitives::{Address, Bytes, I256, LogData, U256, keccak256};
use alloy_sol_types::SolValue;

use super::{FUNCTIONS, decode, decode_event, size};

fn printed(signature: &str, arguments: &[u8]) -> Option<String> {
    let calldata = [&keccak256(signature)[..4], arguments].concat();
    let text = decode(&calldata);
    assert_eq!(size(&calldata).is_some(), text.is_some());
    text
}

fn with_number(template: &str, number: i64) -> String {
    printed("log(string,int256)", &(template, number).abi_encode_params()).unwrap()
}

#[test]
fn knows_as_many_functions_as_forge() {
    assert_eq!(FUNCTIONS.len(), 388);
}

#[test]
fn formats_numbers() {
    assert_eq!(with_number("%e", -1234), "-1.234e3");
    assert_eq!(with_number("%e", 1000), "1e3");
    assert_eq!(with_number("%2e", -5), "-0.05");
    assert_eq!(with_number("%2e", 500), "5");
    assert_eq!(with_number("%x", 255), "0xff");
    assert_eq!(with_number("%x", 0), "0x");
    assert_eq!(with_number("%x", -1), format!("{:#x}", U256::MAX));
}

#[test]
fn keeps_what_is_no_specifier_or_has_no_value() {
    assert_eq!(with_number("%% %q %%s %é %d %s %", 7), "% %q %s %é 7 %s %");
    assert_eq!(with_number("%99999999999e", 7), "%99999999999e 7");
    assert_eq!(with_number("", 7), "7");
}

#[test]
fn formats_other_types() {
    let arguments = ("%o %x %i", "a", Address::ZERO, true).abi_encode_params();
    assert_eq!(
        printed("log(string,string,address,bool)", &arguments).unwrap(),
        format!("'a' {} NaN", Address::ZERO)
    );
    assert_eq!(
        printed("log(bool,string,bool)", &(true, "%s", false).abi_encode_params()).unwrap(),
        "true %s false"
    );
    assert_eq!(printed("log()", &[]).unwrap(), "");
}

#[test]
fn tolerates_untidy_arguments() {
    assert_eq!(printed("log(bool)", &2.abi_encode()).unwrap(), "true");
    assert_eq!(printed("log(bytes2)", &[0xff; 32]).unwrap(), "0xffff");
    assert_eq!(printed("log(string)", &Bytes::from(*b"A\xff").abi_encode()).unwrap(), "A\u{fffd}");
    let unpadded = [(32, 3).abi_encode(), vec![1, 2, 3]].concat();
    assert_eq!(printed("log(bytes)", &unpadded).unwrap(), "0x010203");
}

#[test]
fn refuses_what_forge_refuses() {
    assert_eq!(printed("log(uint)", &1.abi_encode()), None);
    assert_eq!(printed("log(uint256)", &[]), None);
    assert_eq!(decode(&[1, 2]), None);
}

#[test]
fn draws_tables() {
    let arguments = (vec!["a"], vec![U256::ONE; 2]).abi_encode_params();
    let expected = "\
┌─────────┬────────┐
│ (index) │ Values │
├─────────┼────────┤
│ a       │ 1      │
│         │ 1      │
└─────────┴────────┘";
    assert_eq!(printed("table(string[],uint256[])", &arguments).unwrap(), expected);
}

#[test]
fn decodes_log_events() {
    let text = |signature: &str, data: Vec<u8>| {
        decode_event(&LogData::new_unchecked(vec![keccak256(signature)], data.into()))
    };
    assert_eq!(text("log(string)", "100%%".abi_encode()).unwrap(), "100%%");
    let list = ("k", vec![I256::MINUS_ONE; 2]).abi_encode_params();
    assert_eq!(text("log_named_array(string,int256[])", list).unwrap(), "k: [-1, -1]");
    let decimal = ("k", -15, 1).abi_encode_params();
    assert_eq!(text("log_named_decimal_int(string,int256,uint256)", decimal).unwrap(), "k: -1.5");
    assert_eq!(text("Transfer(uint256)", 1.abi_encode()), None);
}

#[test]
fn a_mangled_format_is_printed_within_the_size_that_was_counted() {
    mangle::check(&["%s and %d%%", "%18e\n%e %x", "%o %i é%"], 2000, |template| {
        let arguments = (template, U256::MAX, "text", true).abi_encode_params();
        let calldata = [&keccak256("log(string,uint256,string,bool)")[..4], &arguments].concat();
        let text = decode(&calldata).unwrap();
        assert!(text.len() <= size(&calldata).unwrap());
        assert!(template.contains('%') || text.starts_with(template));
        true
    });
}
