use crate::{Subject, function_with_enums, uint};
use alloy_dyn_abi::DynSolValue;
use alloy_primitives::{I256, U256};
use proptest::test_runner::{Config, TestError, TestRunner};
use skribe_fuzz::Fixtures;

const LIMIT: usize = 5000;

/// Shrinks the first few generated calls that fail, and expects the same end of each.
#[track_caller]
fn assert_shrinks(subject: &Subject, fails: impl Fn(&[DynSolValue]) -> bool, expected: &str) {
    let fails = |calldata: &[u8]| fails(&subject.decode(calldata));
    let failing = Vec::from_iter(subject.calls(20_000).filter(|calldata| fails(calldata)).take(4));
    assert!(!failing.is_empty(), "no failing call was generated");
    for calldata in failing {
        let smallest = subject.inputs.shrink(&calldata, LIMIT, |candidate| {
            assert!(subject.inputs.is_valid(candidate));
            fails(candidate)
        });
        assert_eq!(skribe_abi::raw_list(&subject.decode(&smallest)), expected);
    }
}

#[track_caller]
fn check(signature: &str, fails: impl Fn(&[DynSolValue]) -> bool, expected: &str) {
    assert_shrinks(&Subject::random(signature), fails, expected);
}

fn n(number: u64) -> U256 {
    U256::from(number)
}

fn items(value: &DynSolValue) -> &[DynSolValue] {
    value.as_array().or(value.as_fixed_seq()).unwrap()
}

#[test]
fn thresholds() {
    check("f(uint256,address[])", |a| uint(&a[0]) > n(1000), "1001, []");
    check("f(uint256)", |a| uint(&a[0]) == U256::MAX, &U256::MAX.to_string());
    check("f(bool,bytes2,uint8)", |a| a[1].as_word().unwrap()[0] > 0x20, "false, 0x2100, 0");
}

#[test]
fn signed_numbers() {
    let int = |a: &[DynSolValue]| a[0].as_int().unwrap().0;
    check("f(int256)", |a| int(a) < I256::unchecked_from(-77), "-78");
    check("f(int64)", |a| int(a).unsigned_abs() > n(500), "501");
    check("f(int8)", |a| int(a).unsigned_abs() > n(127), "-128");
}

#[test]
fn conditions_that_are_not_monotonic() {
    check("f(uint256)", |a| uint(&a[0]) > n(1000) && uint(&a[0]) % n(7) == n(3), "1004");
    check("f(uint256)", |a| uint(&a[0]) % n(1000) == n(777), "777");
    check("f(uint256)", |a| uint(&a[0]).bit(9) && uint(&a[0]).bit(40), "1099511628288");
    check("f(uint256)", |a| (n(900_000)..n(950_000)).contains(&(uint(&a[0]) % n(1_000_003))), "900000");
}

#[test]
fn related_arguments() {
    let equal = |a: &[DynSolValue]| uint(&a[0]) > n(9) && a.iter().all(|other| *other == a[0]);
    let mut triple = Subject::new("f(uint256,uint256,uint256)".parse().unwrap(), &Fixtures::default(), 100);
    triple.dictionary.add_word(U256::MAX / n(3));
    assert_shrinks(&triple, equal, "10, 10, 10");
    check("f(uint64,uint64)", |a| uint(&a[0]) > n(99) && uint(&a[1]) == uint(&a[0]) + n(2), "100, 102");
    check("f(uint128,uint128)", |a| uint(&a[0]) + uint(&a[1]) > n(5000), "0, 5001");
    check("f(uint8,uint8)", |a| uint(&a[0]) + uint(&a[1]) > n(300), "46, 255");
}

#[test]
fn related_lists() {
    check(
        "f(bool[],bytes)",
        |a| items(&a[0]).len() > 1 && items(&a[0]).len() == a[1].as_bytes().unwrap().len(),
        "[false, false], 0x0000",
    );
    let indexed =
        |a: &[DynSolValue]| items(&a[0]).get(uint(&a[1]).to::<usize>()).is_some_and(|x| uint(x) > n(99));
    check("f(uint16[],uint8)", indexed, "[100], 0");
    check("f(uint32[])", |a| items(&a[0]).iter().map(uint).sum::<U256>() > n(1000), "[1001]");
}

#[test]
fn strings_and_bytes() {
    check("f(string)", |a| a[0].as_str().unwrap().contains('"'), "\\\"");
    check("f(string)", |a| a[0].as_str().unwrap().chars().count() > 2, "aaa");
    check("f(string)", |a| !a[0].as_str().unwrap().is_ascii(), "\\u{80}");
    check("f(bytes)", |a| a[0].as_bytes().unwrap().get(2).is_some_and(|&byte| byte > 0x40), "0x000041");
}

#[test]
fn nested_values() {
    let is_large = |pair: &DynSolValue| items(&items(pair)[1]).iter().any(|x| uint(x) > n(200));
    check("f((string,uint8[2])[],int8)", |a| items(&a[0]).iter().any(is_large), "[(, [0, 201])], 0");
}

#[test]
fn enums_stay_in_range() {
    let subject = Subject::new(function_with_enums(), &Fixtures::default(), 0);
    let total = |order: &DynSolValue| items(&items(order)[0]).iter().map(uint).sum::<U256>();
    assert_shrinks(&subject, |a| items(&a[1]).iter().any(|order| total(order) > n(2)), "0, [([1, 2], 0)]");
}

#[test]
fn stops_at_the_limit_with_a_call_that_fails() {
    let subject = Subject::random("f(uint256)");
    let fails = |calldata: &[u8]| uint(&subject.decode(calldata)[0]).bit_len() > 200;
    let calldata = subject.calls(99).find(|calldata| fails(calldata)).unwrap();
    let mut asked = 0;
    let smallest = subject.inputs.shrink(&calldata, 6, |candidate| {
        asked += 1;
        fails(candidate)
    });
    assert!(asked == 6 && fails(&smallest) && smallest[..] < calldata[..]);
}

#[test]
fn proptest_drives_the_strategy_to_the_same_minimum() {
    let subject = Subject::random("f(uint256,address[])");
    let config = Config { failure_persistence: None, ..Config::default() };
    let rng = proptest::test_runner::TestRng::deterministic_rng(config.rng_algorithm);
    let result =
        TestRunner::new_with_rng(config, rng).run(&subject.inputs.strategy(&subject.dictionary), |call| {
            proptest::prop_assert!(uint(&subject.decode(&call)[0]) <= n(1000));
            Ok(())
        });
    let Err(TestError::Fail(_, smallest)) = result else { panic!("no failure was found") };
    assert_eq!(skribe_abi::raw_list(&subject.decode(&smallest)), "1001, []");
}
