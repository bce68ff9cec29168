use crate::{Subject, percent};
use alloy_json_abi::Function;
use alloy_primitives::{Address, B256, I256, U256, hex, keccak256};
use skribe_fuzz::{Account, Constants, Dictionary, DictionaryOptions, Fixtures, Literal, Rng, Scalar, Seed};
use std::{collections::BTreeSet, sync::Arc};

/// PUSH2 0x1000, PUSH1 0, STOP, and metadata with bytes that read as pushes.
const CODE: [u8; 18] = hex!("6110006000 00 a164736f6c634300081e 000a");

fn accounts() -> [Account<'static>; 2] {
    let storage = vec![(U256::from(77), U256::from(500))];
    [
        Account { address: Address::with_last_byte(200), code_hash: keccak256(CODE), code: &CODE, storage },
        Account { address: Address::with_last_byte(100), code_hash: B256::ZERO, code: &[], storage: vec![] },
    ]
}

fn of_accounts(options: DictionaryOptions) -> Dictionary {
    Dictionary::new(options, Arc::default(), &[], accounts())
}

fn picks(dictionary: &Dictionary, scalar: Scalar) -> Vec<U256> {
    let mut rng = Rng::for_case(Seed::new(U256::ZERO, ""), 0);
    (0..1000).map(|_| dictionary.pick(scalar, &mut rng)).collect()
}

fn words(dictionary: &Dictionary) -> Vec<u64> {
    BTreeSet::from_iter(picks(dictionary, Scalar::Uint(256))).into_iter().map(|word| word.to()).collect()
}

#[test]
fn holds_addresses_operands_and_storage_as_far_as_the_options_allow() {
    let all = DictionaryOptions::default();
    assert_eq!(words(&of_accounts(all)), [0, 77, 100, 200, 499, 500, 501, 4095, 4096, 4097]);
    assert_eq!(
        words(&of_accounts(DictionaryOptions { include_storage: false, ..all })),
        [0, 100, 200, 4095, 4096, 4097]
    );
    for no_code in [
        DictionaryOptions { include_push_bytes: false, ..all },
        DictionaryOptions { max_addresses: 0, ..all },
    ] {
        assert_eq!(words(&of_accounts(no_code)), [0, 77, 100, 200, 499, 500, 501]);
    }
    assert_eq!(words(&of_accounts(DictionaryOptions { max_values: 3, ..all })), [0, 100, 200]);
}

#[test]
fn the_order_of_accounts_does_not_matter() {
    let options = DictionaryOptions::default();
    let reversed = Dictionary::new(options, Arc::default(), &[], accounts().into_iter().rev());
    assert_eq!(picks(&reversed, Scalar::Uint(256)), picks(&of_accounts(options), Scalar::Uint(256)));
}

#[test]
fn libraries_are_never_picked_as_addresses() {
    let libraries = [Address::with_last_byte(200)];
    let addresses =
        picks(&Dictionary::new(Default::default(), Arc::default(), &libraries, accounts()), Scalar::Address);
    assert!(addresses.contains(&U256::from(100)) && !addresses.contains(&U256::from(200)));
}

#[test]
fn a_run_forgets_what_it_added() {
    let suite = of_accounts(DictionaryOptions::default());
    let mut run = suite.clone();
    run.add_word(U256::from(31));
    run.add_sample(Scalar::Uint(256), U256::from(32));
    let during = picks(&run, Scalar::Uint(256));
    assert!(during.contains(&U256::from(31)));
    assert!((45..=55).contains(&percent(&during, |&word| word == U256::from(32))));
    run.forget();
    assert_eq!(picks(&run, Scalar::Uint(256)), picks(&suite, Scalar::Uint(256)));
}

#[test]
fn source_literals_are_drawn_for_their_types() {
    let literals = [
        Literal::Number(U256::from(255)),
        Literal::Number(U256::from(1000)),
        Literal::Negative(I256::unchecked_from(-40)),
        Literal::Address(Address::with_last_byte(7)),
        Literal::String("tab\t"),
        Literal::Hex(&[0xc0, 0xff, 0xee]),
        Literal::Number(U256::from(3)),
    ];
    let constants = Arc::new(Constants::default().with_literals(literals, literals.len() - 1));
    let drawn = |ty: &str| {
        let mut subject =
            Subject::new(Function::parse(&format!("f({ty})")).unwrap(), &Fixtures::default(), 100);
        subject.dictionary = Dictionary::new(Default::default(), Arc::clone(&constants), &[], []);
        BTreeSet::from_iter(subject.first_arguments(300).iter().map(skribe_abi::raw))
    };
    let set = |values: &[&str]| BTreeSet::from_iter(values.iter().map(ToString::to_string));
    assert_eq!(drawn("uint8"), set(&["0", "255"]));
    assert_eq!(drawn("uint256"), set(&["0", "255", "1000"]));
    assert_eq!(drawn("int32"), set(&["0", "-40"]));
    assert!(drawn("address").contains(&Address::with_last_byte(7).to_string()));
    assert!(drawn("string").contains("tab\\t"));
    assert!(drawn("bytes32").contains(&keccak256("tab\t").to_string()));
    assert_eq!(drawn("bytes"), set(&["0xc0ffee", "0x74616209", &B256::ZERO.to_string()]));
}
