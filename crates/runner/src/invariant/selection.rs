//! What a suite asks to be called, and by whom, through its `target*` and `exclude*` getters.

use crate::{TestType, executor::Executor, harness, test::Test};
use alloy_json_abi::{Function, StateMutability};
use alloy_primitives::{Address, Selector, U160, address};
use alloy_sol_types::SolCall;
use skribe_build::{Build, Contract, Likeness};
use skribe_cheatcodes::{CHEATCODE_ADDRESS, CONSOLE_ADDRESS};
use skribe_config::{CREATE2_FACTORY, HarnessConfig};
use skribe_evm::EvmError;
use skribe_fuzz::UnsupportedType;
use std::collections::{BTreeMap, BTreeSet, btree_map::Entry};

alloy_sol_types::sol! {
    struct AddressSelectors { address account; bytes4[] selectors; }
    struct ArtifactSelectors { string artifact; bytes4[] selectors; }
    struct AddressInterfaces { address account; string[] artifacts; }

    function targetContracts() returns (address[]);
    function excludeContracts() returns (address[]);
    function targetSenders() returns (address[]);
    function excludeSenders() returns (address[]);
    function targetSelectors() returns (AddressSelectors[]);
    function excludeSelectors() returns (AddressSelectors[]);
    function targetArtifacts() returns (string[]);
    function excludeArtifacts() returns (string[]);
    function targetArtifactSelectors() returns (ArtifactSelectors[]);
    function targetInterfaces() returns (AddressInterfaces[]);
}

/// How many addresses stand in for random senders.
const PLAIN_SENDERS: usize = 3;
/// The precompiles are the addresses up to this one, and [`P256_VERIFY`].
const LAST_PRECOMPILE: u8 = 0x11;
const P256_VERIFY: Address = address!("0x0000000000000000000000000000000000000100");

/// Why a campaign cannot start. The texts are Forge's.
#[derive(Debug, thiserror::Error)]
pub(super) enum SelectionError {
    #[error("No contracts to fuzz.")]
    Empty,
    #[error(
        "{0} not found in the project. Allowed format: `contract_name` or `contract_path:contract_name`."
    )]
    UnknownArtifact(String),
    #[error("{0} has more than one implementation.")]
    AmbiguousArtifact(String),
    #[error("{0} does not have the selector {1}")]
    UnknownSelector(String, Selector),
    #[error("[{0}] address does not have an associated contract: {1}")]
    UnknownAddress(&'static str, Address),
    #[error(transparent)]
    Unsupported(#[from] UnsupportedType),
    #[error(transparent)]
    Machine(#[from] EvmError),
}

type Result<T> = std::result::Result<T, SelectionError>;

/// A function and the contract or interface that declares it.
pub(super) type Member<'a> = (&'a Contract, &'a Function);

pub(super) struct Selection<'a> {
    pub targets: BTreeMap<Address, Target<'a>>,
    /// If there are any, every call comes from one of them.
    pub senders: Vec<Address>,
    pub excluded_senders: Vec<Address>,
    /// The contracts that the constructor and `setUp` created.
    pub deployed: BTreeMap<Address, &'a Contract>,
    /// Whether other contracts become targets once a run creates or calls them.
    pub is_open: bool,
    pub artifacts: Artifacts,
}

pub(super) struct Target<'a> {
    pub name: String,
    members: Vec<Member<'a>>,
    /// A function that is listed twice is called twice as often.
    listed: Vec<Member<'a>>,
    excluded: Vec<Selector>,
}

/// Choices by kind of contract, keyed by `path:Name`.
#[derive(Default)]
pub(super) struct Artifacts {
    targeted: BTreeMap<String, Vec<Selector>>,
    excluded: BTreeSet<String>,
}

/// A getter that is missing or reverts counts as an empty list.
struct Getters {
    executor: Executor,
    test: Address,
}

impl Getters {
    fn get<C: SolCall<Return = Vec<T>>, T>(&mut self, call: C) -> Result<Vec<T>> {
        Ok(self.executor.ask(self.test, &call)?.unwrap_or_default())
    }
}

impl<'a> Selection<'a> {
    pub(super) fn read(test: &'a Test<'a>) -> Result<Self> {
        let build = &*test.start.suite.build;
        let created = test.suite.deployment.created.iter();
        let identified =
            created.filter_map(|(at, code)| Some((*at, build.find_by_similar_code(code, Likeness::Faint)?)));
        let deployed: BTreeMap<_, _> = identified.chain([(test.address(), test.suite.contract)]).collect();

        if let Some(harness) = &test.config().harness {
            return Ok(Self::of_harness(test, harness, deployed));
        }

        let mut getters = Getters { executor: Executor::new(&test.start), test: test.address() };
        let artifacts = Artifacts::read(&mut getters, build)?;
        let (named, excluded) = (getters.get(targetContractsCall)?, getters.get(excludeContractsCall)?);
        let is_target = |address: &Address, contract: &Contract| match named.contains(address) {
            is_named if *address == test.address() => is_named,
            is_named => {
                (is_named || named.is_empty()) && !excluded.contains(address) && artifacts.admit(contract)
            }
        };
        let targets = deployed.iter().filter(|(address, contract)| is_target(address, contract));
        let targets = targets.map(|(address, contract)| (*address, Target::of(contract))).collect();

        let (senders, excluded_senders) = read_senders(&mut getters)?;
        let is_open = named.is_empty();
        let mut selection = Self { targets, senders, excluded_senders, deployed, is_open, artifacts };
        selection.add_interfaces(&mut getters, build)?;
        selection.add_selectors(&mut getters)?;
        Ok(selection)
    }

    fn of_harness(
        test: &'a Test<'a>,
        harness: &HarnessConfig,
        deployed: BTreeMap<Address, &'a Contract>,
    ) -> Self {
        let is_open = harness.calls_all_contracts;
        let called = deployed.iter().filter(|(at, _)| is_open || test.suite.deployment.targets.contains(at));
        let mut targets: BTreeMap<_, _> =
            called.map(|(at, contract)| (*at, Target::of_harness(contract, harness))).collect();
        targets.retain(|_, target| !target.listed.is_empty());
        if targets.is_empty() {
            let listed = vec![(test.suite.contract, harness::idle_call())];
            targets.insert(test.address(), Target { listed, ..Target::of(test.suite.contract) });
        }
        let (senders, excluded_senders, artifacts) =
            (harness.senders.clone(), Vec::new(), Artifacts::default());
        Self { targets, senders, excluded_senders, deployed, is_open, artifacts }
    }

    /// The senders that are easiest to read: the listed ones, or else a few plain addresses.
    pub(super) fn plain_senders(&self) -> impl Iterator<Item = Address> {
        let stand_ins = (1_u32..).map(|number| Address::from(U160::from(number) << 16));
        let stand_ins = stand_ins.filter(|it| !self.excluded_senders.contains(it)).take(PLAIN_SENDERS);
        self.senders.iter().copied().chain(stand_ins.filter(|_| self.senders.is_empty()))
    }

    /// `wanted` if it may send, and else one that may.
    pub(super) fn allowed_sender(&self, wanted: Option<Address>) -> Address {
        let may_send = |it: &Address| match self.senders.is_empty() {
            true => !self.excluded_senders.contains(it),
            false => self.senders.contains(it),
        };
        wanted.filter(may_send).or_else(|| self.plain_senders().next()).unwrap_or_default()
    }

    /// An address that is given interfaces has their functions instead of its own.
    fn add_interfaces(&mut self, getters: &mut Getters, build: &'a Build) -> Result<()> {
        let mut targets = BTreeMap::new();
        for AddressInterfaces { account, artifacts } in getters.get(targetInterfacesCall)? {
            for name in artifacts {
                let Some(interface) = contracts_named(build, &name).next() else { continue };
                let target =
                    targets.entry(account).or_insert_with(|| Target { name, ..Target::of(interface) });
                target.members.retain(|(_, known)| interface.abi().function(&known.name).is_none());
                target.members.extend(members(interface));
                target.members.sort_by_key(|(_, function)| &function.name);
            }
        }
        self.targets.extend(targets);
        Ok(())
    }

    fn add_selectors(&mut self, getters: &mut Getters) -> Result<()> {
        for (address, contract) in self.deployed.clone() {
            let selectors = self.artifacts.targeted.get(&contract.id().to_string()).cloned();
            self.list(address, &selectors.unwrap_or_default())?;
        }
        for AddressSelectors { account, selectors } in getters.get(targetSelectorsCall)? {
            self.list(account, &selectors)?;
        }
        for AddressSelectors { account, selectors } in getters.get(excludeSelectorsCall)? {
            for selector in selectors {
                let target = self.target(account, "excludeSelectors")?;
                target.member(selector)?;
                target.excluded.push(selector);
            }
        }
        if let Some(test) = self.targets.get_mut(&getters.test).filter(|test| test.listed.is_empty()) {
            test.members.retain(|(_, function)| !is_for_the_runner(function));
        }
        Ok(())
    }

    fn list(&mut self, address: Address, selectors: &[Selector]) -> Result<()> {
        selectors.iter().try_for_each(|&selector| self.target(address, "targetSelectors")?.list(selector))
    }

    /// As in Forge, naming a contract's selectors makes it a target, even if it is to exclude them.
    fn target(&mut self, address: Address, getter: &'static str) -> Result<&mut Target<'a>> {
        Ok(match self.targets.entry(address) {
            Entry::Occupied(target) => target.into_mut(),
            Entry::Vacant(place) => {
                let contract =
                    self.deployed.get(&address).ok_or(SelectionError::UnknownAddress(getter, address))?;
                place.insert(Target::of(contract))
            }
        })
    }
}

impl<'a> Target<'a> {
    fn of(contract: &'a Contract) -> Self {
        let name = contract.id().to_string();
        Self { name, members: members(contract).collect(), listed: Vec::new(), excluded: Vec::new() }
    }

    pub(super) fn of_harness(contract: &'a Contract, harness: &HarnessConfig) -> Self {
        let listed =
            harness::called_functions(harness, contract).into_iter().map(|it| (contract, it)).collect();
        Self { name: contract.id().to_string(), members: Vec::new(), listed, excluded: Vec::new() }
    }

    fn member(&self, selector: Selector) -> Result<Member<'a>> {
        let found = self.members.iter().find(|(_, function)| function.selector() == selector);
        found.copied().ok_or_else(|| SelectionError::UnknownSelector(self.name.clone(), selector))
    }

    fn list(&mut self, selector: Selector) -> Result<()> {
        self.listed.push(self.member(selector)?);
        Ok(())
    }

    /// The listed functions, or else all that can change state and are not excluded.
    pub(super) fn functions(&self) -> Vec<Member<'a>> {
        if !self.listed.is_empty() {
            return self.listed.clone();
        }
        let is_called =
            |function: &Function| is_mutating(function) && !self.excluded.contains(&function.selector());
        self.members.iter().copied().filter(|(_, function)| is_called(function)).collect()
    }
}

impl Artifacts {
    fn read(getters: &mut Getters, build: &Build) -> Result<Self> {
        let mut artifacts = Self::default();
        for ArtifactSelectors { artifact, selectors } in getters.get(targetArtifactSelectorsCall)? {
            let contract = only_contract_named(build, &artifact)?;
            let mut target = Target { name: artifact, ..Target::of(contract) };
            selectors.iter().try_for_each(|&selector| target.list(selector))?;
            artifacts.targeted.entry(contract.id().to_string()).or_default().extend(selectors);
        }
        for name in getters.get(excludeArtifactsCall)? {
            artifacts.excluded.insert(only_contract_named(build, &name)?.id().to_string());
        }
        for name in getters.get(targetArtifactsCall)? {
            let contract = only_contract_named(build, &name)?;
            if !artifacts.exclude(contract) {
                artifacts.targeted.entry(contract.id().to_string()).or_default();
            }
        }
        Ok(artifacts)
    }

    fn exclude(&self, contract: &Contract) -> bool {
        self.excluded.contains(&contract.id().to_string()) || !contract.abi().functions().any(is_mutating)
    }

    fn admit(&self, contract: &Contract) -> bool {
        (self.targeted.is_empty() || self.targeted.contains_key(&contract.id().to_string()))
            && !self.exclude(contract)
    }

    /// What to call of a contract that turns up during a run, if anything.
    pub(super) fn newcomer<'a>(&self, contract: &'a Contract) -> Option<Target<'a>> {
        let mut target = Target { name: contract.id().display_name().to_owned(), ..Target::of(contract) };
        for &selector in self.targeted.get(&contract.id().to_string()).into_iter().flatten() {
            target.list(selector).ok()?;
        }
        (!target.listed.is_empty() || self.admit(contract)).then_some(target)
    }
}

/// The targeted senders and the excluded ones.
fn read_senders(getters: &mut Getters) -> Result<(Vec<Address>, Vec<Address>)> {
    let mut excluded = getters.get(excludeSendersCall)?;
    excluded.extend([CHEATCODE_ADDRESS, CONSOLE_ADDRESS, CREATE2_FACTORY, P256_VERIFY]);
    excluded.extend((1..=LAST_PRECOMPILE).map(Address::with_last_byte));
    if !excluded.contains(&Address::ZERO) {
        excluded.push(Address::ZERO);
    }
    excluded.sort_unstable();
    let mut targeted = getters.get(targetSendersCall)?;
    targeted.retain(|sender| !excluded.contains(sender));
    targeted.sort_unstable();
    Ok((targeted, excluded))
}

fn contracts_named<'a>(build: &'a Build, name: &str) -> impl Iterator<Item = &'a Contract> {
    let bare_name = name.rsplit(':').next().unwrap_or(name);
    let namesakes =
        build.contracts().iter().filter(move |contract| contract.id().display_name() == bare_name);
    namesakes.filter(move |contract| name == bare_name || contract.id().to_string() == name)
}

fn only_contract_named<'a>(build: &'a Build, name: &str) -> Result<&'a Contract> {
    let mut found = contracts_named(build, name);
    match (found.next(), found.next()) {
        (Some(only), None) => Ok(only),
        (None, _) => Err(SelectionError::UnknownArtifact(name.to_owned())),
        (Some(_), Some(_)) => Err(SelectionError::AmbiguousArtifact(name.to_owned())),
    }
}

fn members(contract: &Contract) -> impl Iterator<Item = Member<'_>> {
    contract.abi().functions().map(move |function| (contract, function))
}

pub(super) fn is_mutating(function: &Function) -> bool {
    !matches!(function.state_mutability, StateMutability::Pure | StateMutability::View)
}

/// Whether a function of the test contract is a test, a hook or a fixture.
fn is_for_the_runner(function: &Function) -> bool {
    let signature = function.signature();
    TestType::of(&signature).is_some()
        || signature.starts_with("fixture")
        || ["setUp", "beforeTestSetup", "afterInvariant"]
            .iter()
            .any(|hook| hook.eq_ignore_ascii_case(&function.name))
}
