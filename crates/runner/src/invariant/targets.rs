//! What a step may be: the functions that a campaign calls, compiled once for all of its runs, and the
//! senders, values and delays that they may be called with.

use super::{
    harvest::Yield,
    mishap::Lookout,
    selection::{Selection, SelectionError, Target, is_mutating},
    step::Delay,
};
use crate::test::Test;
use alloy_json_abi::{Function, StateMutability};
use alloy_primitives::{Address, U256};
use skribe_build::{Contract, Likeness};
use skribe_config::HarnessConfig;
use skribe_fuzz::{Dictionary, Inputs, Rng, UnsupportedType};
use std::{ptr, sync::OnceLock};

/// Forge's share of calls with arguments from the dictionary. The setting of that name decides senders.
const DICTIONARY_WEIGHT: u32 = 40;
/// How much more often a harness's function is called if it can change state or fail a test.
const USEFUL_WEIGHT: usize = 8;

/// A function that can be called.
pub(crate) struct Action<'a> {
    pub contract: &'a Contract,
    pub function: &'a Function,
    pub inputs: Inputs,
    pub(super) yields: Yield,
    /// Its row in the metrics, as `path:Contract.function`.
    pub metric: String,
    /// How often it is called, relative to the others. At least 1.
    pub weight: usize,
    /// The most wei that a call may send.
    pub max_value: U256,
}

impl Action<'_> {
    /// Replaces the content of `calldata` with a new call.
    pub(super) fn generate(&self, dictionary: &Dictionary, rng: &mut Rng, calldata: &mut Vec<u8>) {
        if self.is_bare() { calldata.clear() } else { self.inputs.generate(dictionary, rng, calldata) }
    }

    /// Whether it is called without any data, as `receive` is.
    pub(crate) fn is_bare(&self) -> bool {
        self.function.name.is_empty()
    }
}

pub(crate) struct Targets<'a> {
    test: &'a Test<'a>,
    pub(super) selection: Selection<'a>,
    /// What can be called when a run starts. There is at least one.
    pub initial: Vec<(Address, Action<'a>)>,
    /// For each contract of the build, what can be called if it turns up during a run.
    newcomers: Vec<OnceLock<Vec<Action<'a>>>>,
    /// Each part of a step's delay is below that part of this, or zero.
    pub(super) delay_limit: Delay,
    /// Set unless the rules are Forge's.
    pub(super) harness: Option<(&'a HarnessConfig, Lookout<'a>)>,
}

impl<'a> Targets<'a> {
    pub(super) fn new(test: &'a Test<'a>) -> Result<Self, SelectionError> {
        let selection = Selection::read(test)?;
        let mut initial = Vec::new();
        for (&address, target) in &selection.targets {
            for action in actions(test, target) {
                initial.push((address, action?));
            }
        }
        if initial.is_empty() {
            return Err(SelectionError::Empty);
        }
        let (config, build) = (test.config(), &test.start.suite.build);
        let newcomers = build.contracts().iter().map(|_| OnceLock::new()).collect();
        let forge = [config.invariant.max_time_delay, config.invariant.max_block_delay];
        let [seconds, blocks] = match &config.harness {
            Some(harness) => {
                [harness.max_time_delay, harness.max_block_delay].map(|max| max.saturating_add(1))
            }
            None => forge.map(|limit| limit.unwrap_or_default().into()),
        };
        let delay_limit = Delay { seconds: U256::from(seconds), blocks: U256::from(blocks) };
        let harness =
            config.harness.as_deref().map(|it| (it, Lookout::new(&it.tests, test.address(), build)));
        Ok(Self { test, selection, initial, newcomers, delay_limit, harness })
    }

    /// What can be called of a contract that a run has come across.
    pub(super) fn newcomer(&self, code: &[u8]) -> Option<&[Action<'a>]> {
        let build = &self.test.start.suite.build;
        let contract = build.find_by_similar_code(code, Likeness::Close)?;
        let position = build.contracts().iter().position(|other| ptr::eq(other, contract))?;
        let compile = || {
            let target = match &self.harness {
                Some((harness, _)) => Some(Target::of_harness(contract, harness)),
                None => self.selection.artifacts.newcomer(contract),
            };
            target.iter().flat_map(|target| actions(self.test, target)).flatten().collect()
        };
        Some(self.newcomers[position].get_or_init(compile))
    }

    /// The nearest delay to `wanted` that a step may have.
    pub(super) fn allowed_delay(&self, wanted: Delay) -> Delay {
        let within = |part: U256, limit: U256| part.min(limit.saturating_sub(U256::ONE));
        let seconds = within(wanted.seconds, self.delay_limit.seconds);
        let blocks = within(wanted.blocks, self.delay_limit.blocks);
        match self.couples_delays() && (seconds.is_zero() || blocks.is_zero()) {
            true if seconds == blocks
                || self.delay_limit.seconds.min(self.delay_limit.blocks) <= U256::ONE =>
            {
                Delay::default()
            }
            true => Delay { seconds: seconds.max(U256::ONE), blocks: blocks.max(U256::ONE) },
            false => Delay { seconds, blocks },
        }
    }

    /// Whether time and blocks pass only together, as on a real chain.
    pub(super) fn couples_delays(&self) -> bool {
        self.harness.is_some()
    }
}

fn actions<'a>(
    test: &Test<'_>,
    target: &Target<'a>,
) -> impl Iterator<Item = Result<Action<'a>, UnsupportedType>> {
    let (facts, harness) = (test.start.suite.build.source_facts(), test.config().harness.as_deref());
    target.functions().into_iter().map(move |(contract, function)| {
        let enums = |name: &str| facts.enum_variants(contract.id(), name);
        let inputs = Inputs::new(function, &enums, &test.suite.deployment.fixtures, DICTIONARY_WEIGHT)?;
        let is_payable = function.state_mutability == StateMutability::Payable;
        Ok(Action {
            contract,
            function,
            inputs,
            yields: Yield::of(contract.abi(), function),
            metric: format!("{}.{}", target.name, function.name),
            weight: harness.map_or(1, |harness| weight(harness, function)),
            max_value: harness.filter(|_| is_payable).map_or(U256::ZERO, |harness| harness.max_value),
        })
    })
}

/// A view only fills the dictionary, unless it can fail a test, which a plain getter hardly does.
fn weight(harness: &HarnessConfig, function: &Function) -> usize {
    let can_fail = harness.tests.assertions || harness.tests.overflows;
    let is_check = can_fail && (function.outputs.is_empty() || !function.inputs.is_empty());
    if is_mutating(function) || is_check { USEFUL_WEIGHT } else { 1 }
}
