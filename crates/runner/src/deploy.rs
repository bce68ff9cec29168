//! The state that a suite's tests start from: libraries, the test contract and `setUp`.

use crate::{
    Status, TestResult, TestType,
    discovery::Hook,
    environment,
    executor::{Checkpoint, Executor},
    harness::{self, Placement},
    trace::{Phase, Tracing},
    verdict::Verdict,
};
use alloy_dyn_abi::{DynSolValue, FunctionExt, JsonAbiExt};
use alloy_json_abi::Function;
use alloy_primitives::{Address, B256, Bytes, U256, address, b256, bytes};
use alloy_sol_types::SolCall;
use revm::state::{AccountInfo, Bytecode};
use skribe_build::{Contract, LIBRARY_DEPLOYER};
use skribe_cheatcodes::{CHEATCODE_ADDRESS, Origin, State, Suite};
use skribe_config::{CREATE2_FACTORY, DEFAULT_SENDER, HarnessConfig};
use skribe_evm::{EvmError, Message, StoredAccount, WorldError};
use skribe_fuzz::Fixtures;

alloy_sol_types::sol! {
    function setUp() external;
}

/// Forge gives the cheatcode account this hash, which is not that of its one byte of code.
const CHEATCODE_CODE_HASH: B256 = b256!("0xb0450508e5a2349057c3b4c9c84524d62be4bb17e565dbe2df34725a26872291");

/// The transaction that put the CREATE2 factory on public chains.
const FACTORY_DEPLOYER: Address = address!("0x3fAB184622Dc19b6109349B94811493BF2a45362");
const FACTORY_CREATION_CODE: Bytes = bytes!(
    "604580600e600039806000f350fe7fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffe036"
    "01600081602082378035828234f58015156039578182fd5b8082525050506014600cf3"
);

/// A getter that never reverts is no list; this is where asking it stops.
const MAX_FIXTURE_LENGTH: usize = 1 << 16;
const VERBOSITY_OF_TRACES: u8 = 3;

pub(crate) struct Deployment {
    /// The test contract's.
    pub address: Address,
    pub checkpoint: Checkpoint,
    pub fixtures: Fixtures,
    /// The contracts that were created on the way, with the code that they got. Etched ones are not among them.
    pub created: Vec<(Address, Bytes)>,
    /// For a harness, the contracts that its settings name as targets, itself included.
    pub targets: Vec<Address>,
    /// The logs and labels so far, which every test's result starts with.
    pub report: TestResult,
}

/// The one row of a suite that could not be set up, or was skipped in `setUp`.
pub(crate) struct Failure {
    pub row: &'static str,
    pub result: Box<TestResult>,
}

impl Failure {
    pub(crate) fn before_set_up(error: impl ToString) -> Self {
        Self { row: "setUp()", result: Box::new(TestResult::failed(error)) }
    }
}

impl From<EvmError> for Failure {
    fn from(error: EvmError) -> Self {
        match error {
            EvmError::Transaction(_) => Self::before_set_up(format!("EVM error; {error}")),
            _ => Self::before_set_up(error),
        }
    }
}

impl From<WorldError> for Failure {
    fn from(error: WorldError) -> Self {
        Self::before_set_up(error)
    }
}

pub(crate) fn deploy(
    origin: &Origin,
    suite: Suite,
    seed: U256,
    tracing: &Tracing<'_>,
) -> Result<Deployment, Failure> {
    let (config, contract) = (&suite.config, suite.contract());
    let placed = config.harness.as_ref().map(|it| harness::placements(it, config, &suite.build, contract));
    let placed = placed.transpose().map_err(Failure::before_set_up)?.unwrap_or_default();
    let address = placed.iter().find(|it| it.is_harness).map_or(config.evm.sender.create(1), |it| it.address);
    let mut deployer = Deployer {
        executor: Executor::new(&genesis(origin, &suite, address, seed)),
        report: TestResult::default(),
        tracing,
    };
    deployer.executor.cheats.created = Some(Vec::new());
    deployer.executor.capture = tracing.setting_up(Phase::Deployment);
    match &config.harness {
        Some(harness) => deployer.deploy_harness(&suite, harness, &placed, address)?,
        None => deployer.deploy_test(&suite, address)?,
    }

    let Deployer { mut executor, report, .. } = deployer;
    let created = executor.cheats.created.take().unwrap_or_default();
    let fixtures = read_fixtures(&mut executor, contract, address)?;
    let targets = placed.iter().filter(|it| it.is_target).map(|it| it.address).collect();
    Ok(Deployment { address, checkpoint: executor.checkpoint(), fixtures, created, targets, report })
}

fn genesis(origin: &Origin, suite: &Suite, test: Address, seed: U256) -> Checkpoint {
    let config = &suite.config;
    let (mut cheats, mut env) = (State::default(), environment::env(config));
    let libraries = suite.build.libraries().map(|library| library.address);
    let persistent = libraries.chain([test, CHEATCODE_ADDRESS, CREATE2_FACTORY, DEFAULT_SENDER]);
    let mut world = origin.start(&mut cheats, &mut env, [config.evm.sender, DEFAULT_SENDER], persistent);
    // Solidity refuses to call an address without code.
    let code = Bytecode::new_legacy(Bytes::from_static(&[0]));
    let account = AccountInfo::new(U256::ZERO, 0, CHEATCODE_CODE_HASH, code);
    world.overlay(CHEATCODE_ADDRESS, StoredAccount::created(account));
    cheats.reseed(seed);
    cheats.add_labels(config.cheatcodes.labels.clone());

    // Forge explains reverts whenever it traces, and it traces every suite that has an invariant.
    let has_invariant =
        suite.contract().signatures().iter().any(|it| TestType::of(it) == Some(TestType::Invariant));
    let explains_reverts = has_invariant || config.reports.verbosity >= VERBOSITY_OF_TRACES;
    Checkpoint { suite: suite.clone(), world, env, cheats, explains_reverts }
}

struct Deployer<'a> {
    executor: Executor,
    report: TestResult,
    tracing: &'a Tracing<'a>,
}

impl Deployer<'_> {
    fn deploy_test(&mut self, suite: &Suite, address: Address) -> Result<(), Failure> {
        let (evm, contract) = (&suite.config.evm, suite.contract());
        self.fund([evm.sender, DEFAULT_SENDER, LIBRARY_DEPLOYER], U256::MAX)?;
        self.executor.world_mut().edit(evm.sender, |account| account.nonce = 1)?;
        self.deploy_libraries(suite)?;
        self.fund([address], evm.initial_balance)?;
        self.commit("constructor()", Message::create(evm.sender, contract.creation_code().clone()))?;
        self.fund([evm.sender, DEFAULT_SENDER, LIBRARY_DEPLOYER], evm.initial_balance)?;
        self.deploy_factory()?;
        if Hook::find(contract, "setUp").exists() {
            self.set_up(DEFAULT_SENDER, address)?;
        }
        Ok(())
    }

    fn deploy_harness(
        &mut self,
        suite: &Suite,
        harness: &HarnessConfig,
        placed: &[Placement<'_>],
        address: Address,
    ) -> Result<(), Failure> {
        let deployer = harness.deployer;
        // As in Echidna, a harness may be larger than the contracts that it is to allow.
        self.executor.allow_any_code_size();
        self.fund(harness.senders.iter().copied().chain([deployer]), harness.sender_balance)?;
        self.deploy_libraries(suite)?;
        self.deploy_factory()?;
        for placement in placed {
            let (code, value) = (placement.creation_code(), placement.balance);
            self.executor.world_mut().edit(deployer, |it| it.balance = it.balance.saturating_add(value))?;
            self.executor.cheats.next_address = Some(placement.address);
            self.commit("constructor()", Message { value, ..Message::create(deployer, code) })?;
        }
        if harness.sets_up(suite.contract().signatures()) {
            self.set_up(deployer, address)?;
        }
        Ok(())
    }

    fn deploy_libraries(&mut self, suite: &Suite) -> Result<(), Failure> {
        suite.build.libraries().try_for_each(|library| {
            self.commit("setUp()", Message::create(LIBRARY_DEPLOYER, library.creation_code().clone()))
        })
    }

    fn set_up(&mut self, sender: Address, test: Address) -> Result<(), Failure> {
        self.executor.capture = self.tracing.setting_up(Phase::Setup);
        self.commit("setUp()", Message::call(sender, test, setUpCall::SELECTOR))?;
        self.executor.env_mut().chain_id = self.executor.evm().ctx().cfg.chain_id;
        Ok(())
    }

    fn fund(&mut self, accounts: impl IntoIterator<Item = Address>, balance: U256) -> Result<(), WorldError> {
        let world = self.executor.world_mut();
        accounts.into_iter().try_for_each(|address| world.edit(address, |account| account.balance = balance))
    }

    fn deploy_factory(&mut self) -> Result<(), Failure> {
        if !self.executor.world_mut().info(CREATE2_FACTORY)?.is_empty_code_hash() {
            return Ok(());
        }
        let balance = self.executor.world_mut().info(FACTORY_DEPLOYER)?.balance;
        let created = self.executor.cheats.created.take();
        self.executor.send(Message::create(FACTORY_DEPLOYER, FACTORY_CREATION_CODE))?;
        self.executor.commit();
        self.executor.cheats.created = created;
        Ok(self.fund([FACTORY_DEPLOYER], balance)?)
    }

    /// Sends a transaction that must pass; if it does not, the suite's one result is `row`.
    fn commit(&mut self, row: &'static str, message: Message) -> Result<(), Failure> {
        let called = message.to.to().copied();
        let receipt = self.executor.send(message).map_err(|error| Failure { row, ..error.into() })?;
        let verdict = match called {
            None if receipt.status.is_ok() => Verdict::Passed,
            _ => self.executor.judge(called.unwrap_or_default(), &receipt)?,
        };
        self.executor.observe(&mut self.report);
        if verdict == Verdict::Passed {
            self.executor.commit();
            return Ok(());
        }
        let (status, reason) = match self.executor.conclude(verdict, &receipt) {
            (Status::Skipped, None) => (Status::Skipped, "skipped".to_owned()),
            (Status::Skipped, Some(why)) => (Status::Skipped, format!("skipped: {why}")),
            (status, reason) => (status, reason.unwrap_or_else(|| "execution error".to_owned())),
        };
        let row = if status == Status::Skipped { "setUp()" } else { row };
        let mut result = TestResult { status, reason: Some(reason), ..std::mem::take(&mut self.report) };
        self.executor.explain_last(self.executor.capture, &mut result)?;
        Err(Failure { row, result: Box::new(result) })
    }
}

/// A fixture is a function that returns an array, or the getter of one.
fn read_fixtures(
    executor: &mut Executor,
    contract: &Contract,
    address: Address,
) -> Result<Fixtures, EvmError> {
    let mut fixtures = Fixtures::default();
    if !contract.signatures().iter().any(|signature| signature.starts_with("fixture")) {
        return Ok(fixtures);
    }
    for function in contract.abi().functions() {
        let Some(name) = function.name.strip_prefix("fixture") else { continue };
        let mut get = |arguments: &[DynSolValue]| call_getter(executor, address, function, arguments);
        if !function.inputs.is_empty() {
            let elements =
                (0..MAX_FIXTURE_LENGTH).map_while(|index| get(&[U256::from(index).into()]).transpose());
            fixtures.insert(name, elements.collect::<Result<_, _>>()?);
        } else if let Some(DynSolValue::Array(values) | DynSolValue::FixedArray(values)) = get(&[])? {
            fixtures.insert(name, values);
        }
    }
    Ok(fixtures)
}

fn call_getter(
    executor: &mut Executor,
    address: Address,
    getter: &Function,
    arguments: &[DynSolValue],
) -> Result<Option<DynSolValue>, EvmError> {
    let Ok(calldata) = getter.abi_encode_input(arguments) else { return Ok(None) };
    let receipt = executor.send(Message::call(DEFAULT_SENDER, address, calldata))?;
    let values = getter.abi_decode_output(&receipt.output).ok().filter(|_| receipt.status.is_ok());
    Ok(values.map(|values| <[_; 1]>::try_from(values).map_or_else(DynSolValue::Tuple, |[only]| only)))
}
