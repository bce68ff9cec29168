//! Names and sources for what a trace holds as selectors and code. Each is looked up once, when first needed.

use super::source::{Program, SourceFile, Span};
use crate::discovery::name_in;
use alloy_json_abi::{Event, Function};
use alloy_primitives::{
    B256, Selector, keccak256,
    map::{HashMap, SelectorMap},
};
use itertools::Itertools;
use parking_lot::Mutex;
use skribe_build::{Build, Contract};
use skribe_cheatcodes::console;
use skribe_config::Config;
use skribe_evm::trace::Entry;
use std::{
    borrow::Borrow,
    hash::Hash,
    path::PathBuf,
    sync::{Arc, LazyLock, OnceLock},
};

/// Forge knows these itself, and prefers its own names and result types to the project's.
static COMMON_EVENTS: LazyLock<Vec<Event>> = LazyLock::new(|| {
    let declarations = [
        "Approval(address indexed owner, address indexed spender, uint256 amount)",
        "Burn(address indexed from, uint256 amount)",
        "Mint(address indexed to, uint256 amount)",
        "Transfer(address indexed from, address indexed to, uint256 amount)",
    ];
    declarations.into_iter().flat_map(Event::parse).collect()
});
const COMMON_FUNCTIONS: [&str; 17] = [
    "DOMAIN_SEPARATOR() returns (bytes32)",
    "allowance(address,address) returns (uint256)",
    "approve(address,uint256) returns (bool)",
    "balanceOf(address) returns (uint256)",
    "burn(uint256)",
    "currency() returns (string)",
    "decimals() returns (uint8)",
    "mint(address,uint256)",
    "name() returns (string)",
    "nonces(address) returns (uint256)",
    "owner() returns (address)",
    "paused() returns (bool)",
    "permit(address,address,uint256,uint256,uint8,bytes32,bytes32)",
    "symbol() returns (string)",
    "totalSupply() returns (uint256)",
    "transfer(address,uint256) returns (bool)",
    "transferFrom(address,address,uint256) returns (bool)",
];

/// A function with its signature, which is costly to spell out.
pub(super) struct Callee {
    pub signature: String,
    pub function: Function,
}

pub(super) struct Symbols<'a> {
    pub build: &'a Build,
    pub config: &'a Config,
    /// For each selector, the position of every contract that has it and of its signature there.
    declarations: OnceLock<SelectorMap<Vec<(usize, usize)>>>,
    callees: Memo<Selector, Arc<[Callee]>>,
    events: Memo<B256, Arc<[Event]>>,
    /// The creation and runtime code, by artifact.
    programs: Memo<PathBuf, [Option<Arc<Program>>; 2]>,
    files: Memo<PathBuf, Option<Arc<SourceFile>>>,
}

impl<'a> Symbols<'a> {
    pub(super) fn new(config: &'a Config, build: &'a Build) -> Self {
        let (declarations, callees, events, programs, files) = Default::default();
        Self { build, config, declarations, callees, events, programs, files }
    }

    /// The contract that a deployment made.
    pub(super) fn deployed(&self, init_code: &[u8], code: &[u8]) -> Option<&'a Contract> {
        self.build.find_by_creation_code(init_code).or_else(|| self.build.find_by_runtime_code(code))
    }

    fn declarations(&self, selector: Selector) -> impl Iterator<Item = (&Contract, &str)> {
        let contracts = self.build.contracts();
        let all = self.declarations.get_or_init(|| {
            let mut all = SelectorMap::<Vec<_>>::default();
            for (owner, contract) in contracts.iter().enumerate() {
                for (position, signature) in contract.signatures().iter().enumerate() {
                    all.entry(Selector::from_slice(&keccak256(signature)[..4]))
                        .or_default()
                        .push((owner, position));
                }
            }
            all
        });
        let places = all.get(&selector).into_iter().flatten();
        places.map(|&(owner, position)| (&contracts[owner], contracts[owner].signatures()[position].as_str()))
    }

    /// Whether `contract` has a function with this selector.
    pub(super) fn has_function(&self, contract: &Contract, selector: Selector) -> bool {
        self.declarations(selector).any(|(owner, _)| std::ptr::eq(owner, contract))
    }

    /// The functions that have this selector: for each signature, the first declaration.
    pub(super) fn callees(&self, selector: Selector) -> Arc<[Callee]> {
        self.callees.get(&selector, || {
            let common = COMMON_FUNCTIONS.into_iter().flat_map(Function::parse);
            let mut found: Vec<_> =
                common.filter(|function| function.selector() == selector).map(Callee::new).collect();
            for (contract, signature) in self.declarations(selector) {
                if found.iter().all(|callee| callee.signature != signature) {
                    let mut overloads = contract.abi().function(name_in(signature)).into_iter().flatten();
                    found.extend(
                        overloads.find(|function| function.selector() == selector).cloned().map(Callee::new),
                    );
                }
            }
            let cheatcode = skribe_cheatcodes_spec::declared().find(|(known, _)| selector == *known);
            let built_in = cheatcode.map(|(_, signature)| signature).or(console::signature(selector));
            if let Some(signature) = built_in {
                // Forge shows the structs of cheatcodes as plain tuples.
                let declared = found.iter().find(|callee| callee.signature == signature);
                let plain = declared.map_or(signature.to_owned(), |it| it.function.signature_with_outputs());
                found.splice(..0, Function::parse(&plain).map(Callee::new));
            }
            found.into()
        })
    }

    /// `receive()` or `fallback()`, if a call enters `contract` there.
    pub(super) fn default_function(&self, contract: &Contract, entry: Entry) -> Option<&'static str> {
        match entry {
            Entry::Function(selector) if self.has_function(contract, selector) => None,
            Entry::Empty if contract.abi().receive.is_some() => Some("receive()"),
            _ => contract.abi().fallback.map(|_| "fallback()"),
        }
    }

    /// The project's events with this signature hash.
    pub(super) fn events(&self, topic: B256) -> Arc<[Event]> {
        self.events.get(&topic, || self.build.events(topic).unique().cloned().collect())
    }

    pub(super) fn common_events<'e>(topic: B256) -> impl Iterator<Item = &'e Event> {
        COMMON_EVENTS.iter().filter(move |event| event.selector() == topic)
    }

    /// Nothing if the contract's artifact has no source map or can no longer be read.
    pub(super) fn program(&self, contract: &Contract, is_creation: bool) -> Option<Arc<Program>> {
        let [creation, runtime] = self.programs.get(&contract.id().artifact, || {
            let info = contract.debug_info().unwrap_or_default();
            let parts = [
                (contract.creation_code(), info.creation_source_map),
                (contract.runtime_code(), info.runtime_source_map),
            ];
            parts.map(|(code, map)| Some(Arc::new(Program::new(contract.id().build_id.clone(), code, &map?))))
        });
        if is_creation { creation } else { runtime }
    }

    /// Nothing for code that the compiler generated.
    pub(super) fn file(&self, program: &Program, span: Span) -> Option<Arc<SourceFile>> {
        let path = self.build.source_file(&program.build_id, span.file)?;
        self.files.get(path, || SourceFile::read(self.config, path).map(Arc::new))
    }
}

impl Callee {
    fn new(function: Function) -> Self {
        Self { signature: function.signature(), function }
    }
}

/// Results by key. Workers that ask at the same time may each compute one.
struct Memo<K, V>(Mutex<HashMap<K, V>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    fn get<Q: Eq + Hash + ToOwned<Owned = K> + ?Sized>(&self, key: &Q, compute: impl FnOnce() -> V) -> V
    where
        K: Borrow<Q>,
    {
        let known = self.0.lock().get(key).cloned();
        known.unwrap_or_else(|| {
            let value = compute();
            self.0.lock().insert(key.to_owned(), value.clone());
            value
        })
    }
}
