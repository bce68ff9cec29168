use crate::{Subject, function_with_enums, percent, uint};
use alloy_dyn_abi::{DynSolValue, JsonAbiExt};
use alloy_json_abi::Function;
use alloy_primitives::{Address, I256, U256, keccak256};
use skribe_fuzz::{Fixtures, Inputs};

const SIGNATURES: [&str; 5] = [
    "f()",
    "f(uint8,int24,address,bool,bytes3,bytes32,uint256,int256)",
    "f(bytes,string,uint16[],function)",
    "f((uint8,(bytes,int8[2])[2],string),uint64[2][3],bool)",
    "f(string[2],(address,bytes)[],(int8,bool)[2])",
];

#[test]
fn calls_are_in_the_standard_encoding() {
    for signature in SIGNATURES {
        let subject = Subject::new(Function::parse(signature).unwrap(), &Fixtures::default(), 40);
        for calldata in subject.calls(40) {
            assert!(subject.inputs.is_valid(&calldata), "{signature}");
            assert_eq!(subject.function.abi_encode_input(&subject.decode(&calldata)).unwrap(), calldata);
        }
    }
}

/// Users' gas snapshots change with this hash.
#[test]
fn a_seed_always_gives_the_same_calls() {
    let calls = SIGNATURES.map(|signature| Subject::random(signature).calls(8).collect::<Vec<_>>().concat());
    assert_eq!(
        keccak256(calls.concat()).to_string(),
        "0x33b1e39c3b4f6714f4ea54252be8495c7753b188984601099356004b3e8e6214"
    );
}

#[test]
fn integers_favour_edges_and_spread_over_all_bit_lengths() {
    let values = Vec::from_iter(Subject::random("f(uint256)").first_arguments(10_000).iter().map(uint));
    assert_eq!(percent(&values, |&value| value >= U256::MAX - U256::from(3)), 5);
    assert!((48..=52).contains(&percent(&values, |value| value.bit_len() <= 128)));
    assert!((0..=256).all(|bits| values.iter().any(|value| value.bit_len() == bits)));

    let values = Subject::random("f(int16)").first_arguments(10_000);
    let values = Vec::from_iter(values.iter().map(|value| value.as_int().unwrap().0));
    assert_eq!(values.iter().min(), Some(&I256::unchecked_from(i16::MIN)));
    assert_eq!(values.iter().max(), Some(&I256::unchecked_from(i16::MAX)));
    assert!((39..=44).contains(&percent(&values, I256::is_negative)));
}

#[test]
fn lengths_are_spread_like_forges() {
    let lengths = |signature, len: fn(&DynSolValue) -> usize| {
        let lengths = Vec::from_iter(Subject::random(signature).first_arguments(2000).iter().map(len));
        let mean = lengths.iter().sum::<usize>() / lengths.len();
        (*lengths.iter().min().unwrap(), mean, *lengths.iter().max().unwrap())
    };
    assert!(matches!(lengths("f(bool[])", |v| v.as_array().unwrap().len()), (0, 123..=131, 255)));
    assert!(matches!(lengths("f(bytes)", |v| v.as_bytes().unwrap().len()), (0, 47..=51, 99)));
    assert!(matches!(lengths("f(string)", |v| v.as_str().unwrap().chars().count()), (0, 15..=16, 32)));
    assert!(matches!(lengths("f(string)", |v| v.as_str().unwrap().len()), (0, 30..=33, _)));
}

#[test]
fn one_bytes_value_in_twenty_is_empty() {
    let values = Subject::random("f(bytes)").first_arguments(2000);
    assert!((4..=7).contains(&percent(&values, |value| value.as_bytes().unwrap().is_empty())));
}

#[test]
fn deeply_nested_arrays_stay_small() {
    let largest = Subject::random("f(bytes[][][][][])").calls(3).map(|calldata| calldata.len()).max();
    assert!(matches!(largest, Some(1_000..20_000_000)), "{largest:?}");
}

#[test]
fn impossible_parameters_are_an_error() {
    let error = |signature| {
        let function = Function::parse(signature).unwrap();
        Inputs::new(&function, &|_| None, &Fixtures::default(), 0).unwrap_err().to_string()
    };
    assert_eq!(
        error("f(uint8[99999999999])"),
        "the parameters of `f(uint8[99999999999])` are too large to generate"
    );
    assert_eq!(error("f(fixed128x18)"), "cannot generate values of type `fixed128x18`");
}

#[test]
fn enums_take_every_variant_and_no_other_value() {
    let subject = Subject::new(function_with_enums(), &Fixtures::default(), 40);
    let mut seen = std::collections::BTreeSet::new();
    for calldata in subject.calls(20) {
        let arguments = subject.decode(&calldata);
        seen.insert(uint(&arguments[0]));
        for order in arguments[1].as_array().unwrap() {
            seen.extend(order.as_fixed_seq().unwrap()[0].as_fixed_seq().unwrap().iter().map(uint));
        }
    }
    assert_eq!(Vec::from_iter(seen), [0, 1, 2].map(U256::from));
}

#[test]
fn fixtures_are_found_by_name_and_must_have_the_parameters_type() {
    let (amount, owner) = (DynSolValue::from(123_456_789_u64), DynSolValue::from(Address::repeat_byte(9)));
    let mut fixtures = Fixtures::default();
    fixtures.insert("_Amount", vec![amount.clone()]);
    fixtures.insert("Owner", vec![owner.clone()]);
    let share = |signature, fixture: &DynSolValue| {
        let values = Subject::new(Function::parse(signature).unwrap(), &fixtures, 0).first_arguments(4000);
        percent(&values, |value| value.as_word() == fixture.as_word())
    };
    assert!((38..=42).contains(&share("f(uint64 amount_)", &amount)));
    assert!((48..=52).contains(&share("f(address owner)", &owner)));
    assert_eq!(share("f(uint128 amount)", &amount), 0);
}

#[test]
fn damaged_calls_are_invalid() {
    let subject = Subject::new(function_with_enums(), &Fixtures::default(), 0);
    let call = subject.calls(1).next().unwrap();
    let with_byte = |at: usize, byte| [&call[..at], &[byte], &call[at + 1..]].concat();
    assert!(subject.inputs.is_valid(&with_byte(35, 2)));
    assert!(!subject.inputs.is_valid(&with_byte(35, 3)), "enum out of range");
    assert!(!subject.inputs.is_valid(&with_byte(4, 1)), "dirty padding");
    assert!(!subject.inputs.is_valid(&with_byte(0, !call[0])), "other selector");
    assert!(!subject.inputs.is_valid(&with_byte(67, 0x20)), "wrong offset");
    assert!(!subject.inputs.is_valid(&with_byte(92, 0xff)), "huge length");
    assert!(!subject.inputs.is_valid(&[&call[..], &[0]].concat()), "trailing byte");
    assert!((0..200).all(|len| !subject.inputs.is_valid(&call[..len])), "cut short");
}
