//! What a build tells the runner, both fresh from the compiler and from the index.

use std::{fs, path::Path};

use alloy_primitives::{I256, Selector, U256, address, bytes, keccak256};
use skribe_build::{Build, Contract, Progress, Scope, compile};
use skribe_config::{Config, SolcRequest, SolcSource};

const SOURCES: [(&str, &str); 5] = [
    ("lib/Far.sol", "uint constant UNSEEN = 777;"),
    ("src/Two.sol", "enum Side { A, B }"),
    (
        "src/Four.sol",
        "enum Side { A, B, C, D }
         struct Order { Side[] sides; }
         contract Book { enum Kind { X, Y, Z } function place(Order memory, Kind) public {} }",
    ),
    (
        "src/Vault.sol",
        "import '../lib/Far.sol';
         library Math { function low() public pure returns (int) { return -5; } }
         contract Vault {
             error Short(uint by);
             event Paid(address indexed to);
             address immutable owner;
             constructor(address first) { owner = first; }
             function pay() public returns (string memory, bytes memory) {
                 if (Math.low() > 0 || owner == 0x000000000000000000000000000000000000dEaD) revert Short(2 gwei);
                 emit Paid(owner);
                 return ('paid', hex'beef');
             }
         }",
    ),
    (
        "test/Sides.t.sol",
        "import {Side} from '../src/Two.sol';
         import {Book} from '../src/Four.sol';
         contract Own { function test(Side) public {} }
         contract Inherited is Book {}
         contract Both is Book { function test(Side) public {} }",
    ),
];

#[test]
fn a_build_from_the_index_answers_as_a_fresh_one() {
    let folder = tempfile::tempdir().unwrap();
    let root = fs::canonicalize(folder.path()).unwrap();
    for (path, code) in SOURCES {
        let path = root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, format!("pragma solidity ^0.8.0;\n{code}")).unwrap();
    }
    let mut config = Config::with_root(&root);
    config.compiler.solc = Some(SolcRequest::Version("0.8.30".parse().unwrap()));
    config.skribe.solc_source = SolcSource::Npm;

    let fresh = compile(&config, Scope::Everything, &drop).unwrap();
    let idle = |progress: Progress| panic!("nothing has changed, yet: {progress:?}");
    let indexed = compile(&config, Scope::Everything, &idle).unwrap();
    for build in [&fresh, &indexed] {
        describes_contracts(build);
        identifies_code(build);
        collects_literals(build);
        sizes_enums(build);
    }
}

fn contract<'a>(build: &'a Build, name: &str) -> &'a Contract {
    build.contracts().iter().find(|contract| contract.id().name == name).unwrap()
}

fn describes_contracts(build: &Build) {
    let vault = contract(build, "Vault");
    assert_eq!(vault.id().to_string(), "src/Vault.sol:Vault");
    assert_eq!(vault.signatures(), ["pay()"]);
    assert_eq!(vault.constructor_arity(), 1);

    let short = Selector::from_slice(&keccak256("Short(uint256)")[..4]);
    assert_eq!(build.errors(short).next().unwrap().inputs[0].name, "by");
    assert!(build.events(keccak256("Paid(address)")).next().unwrap().inputs[0].indexed);

    let map = vault.debug_info().unwrap().runtime_source_map.unwrap();
    let file = build.source_file(&vault.id().build_id, map[0].index().unwrap());
    assert_eq!(file, Some(Path::new("src/Vault.sol")));
}

fn identifies_code(build: &Build) {
    let name = |found: Option<&Contract>| found.map(|contract| contract.id().name.clone());
    let vault = contract(build, "Vault");
    let math = build.libraries().next().unwrap();
    assert!(vault.runtime_code().windows(20).any(|bytes| bytes == math.address));

    let mut deployed = vault.runtime_code().to_vec();
    deployed[vault.immutable_references()[0].clone()].fill(7);
    assert_eq!(name(build.find_by_runtime_code(&deployed)).unwrap(), "Vault");
    deployed[0] ^= 1;
    assert_eq!(name(build.find_by_runtime_code(&deployed)), None);

    let mut deployed = math.contract.runtime_code().to_vec();
    deployed[1..21].copy_from_slice(math.address.as_slice());
    assert_eq!(name(build.find_by_runtime_code(&deployed)).unwrap(), "Math");

    let with_argument = [vault.creation_code().as_ref(), &[0; 32]].concat();
    assert_eq!(name(build.find_by_creation_code(&with_argument)).unwrap(), "Vault");
}

fn collects_literals(build: &Build) {
    let literals = build.source_facts().literals(contract(build, "Vault").id());
    assert_eq!(literals.numbers, [0, 5, 2_000_000_000].map(U256::from).into());
    assert_eq!(literals.negated_numbers, [I256::unchecked_from(-5)].into());
    assert_eq!(literals.addresses, [address!("0x000000000000000000000000000000000000dEaD")].into());
    assert_eq!(literals.strings, ["paid".to_owned()].into());
    assert_eq!(literals.hex_strings, [bytes!("beef")].into());
    assert_eq!(build.source_facts().literals(contract(build, "Own").id()), Default::default());
}

fn sizes_enums(build: &Build) {
    let variants = |name, ty| build.source_facts().enum_variants(contract(build, name).id(), ty);
    assert_eq!(variants("Book", "enum Book.Kind"), Some(3));
    assert_eq!(variants("Own", "enum Side"), Some(2));
    assert_eq!(variants("Inherited", "enum Side[]"), Some(4));
    assert_eq!(variants("Both", "enum Side"), None);
    assert_eq!(variants("Vault", "enum Side"), None);
}
