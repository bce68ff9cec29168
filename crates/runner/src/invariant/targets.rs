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
use std::{iter, ptr, sync::OnceLock};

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
        Some(self.actions_of(build.contracts().iter().position(|other| ptr::eq(other, contract))?))
    }

    pub(super) fn newcomer_named(&self, name: &str) -> &[Action<'a>] {
        let mut contracts = self.test.start.suite.build.contracts().iter();
        contracts
            .position(|it| it.id().name == name && it.has_code())
            .map_or(&[], |position| self.actions_of(position))
    }

    fn actions_of(&self, position: usize) -> &[Action<'a>] {
        let contract = &self.test.start.suite.build.contracts()[position];
        let compile = || {
            let target = match &self.harness {
                Some((harness, _)) => Some(Target::of_harness(contract, harness)),
                None => self.selection.artifacts.newcomer(contract),
            };
            target.iter().flat_map(|target| actions(self.test, target)).flatten().collect()
        };
        self.newcomers[position].get_or_init(compile)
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

    /// The same for a step that carries the delays of others, which were discarded or removed.
    pub(super) fn allowed_total_delay(&self, wanted: Delay) -> Delay {
        let longest = self.allowed_delay(Delay { seconds: U256::MAX, blocks: U256::MAX });
        let within = |part: U256, most: U256| part.min(most.saturating_mul(U256::from(self.depth())));
        let total = Delay {
            seconds: within(wanted.seconds, longest.seconds),
            blocks: within(wanted.blocks, longest.blocks),
        };
        let least = self.allowed_delay(total);
        Delay { seconds: total.seconds.max(least.seconds), blocks: total.blocks.max(least.blocks) }
    }

    /// The number of calls in a sequence.
    pub(super) fn depth(&self) -> usize {
        self.test.config().invariant.depth as usize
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
    let forms = target.functions().into_iter().flat_map(move |member| {
        let raw = harness.and_then(|_| with_raw_strings(member.1));
        iter::once((member, None)).chain(raw.map(|raw| (member, Some(raw))))
    });
    forms.map(move |((contract, function), raw)| {
        let enums = |name: &str| facts.enum_variants(contract.id(), name);
        let fixtures = &test.suite.deployment.fixtures;
        let inputs = Inputs::new(raw.as_ref().unwrap_or(function), &enums, fixtures, DICTIONARY_WEIGHT)?;
        let is_payable = function.state_mutability == StateMutability::Payable;
        Ok(Action {
            contract,
            function,
            inputs: inputs.with_selector(function.selector()),
            yields: Yield::of(contract.abi(), function),
            metric: format!("{}.{}", target.name, function.name),
            weight: harness.filter(|_| raw.is_none()).map_or(1, |harness| weight(harness, function)),
            max_value: harness.filter(|_| is_payable).map_or(U256::ZERO, |harness| harness.max_value),
        })
    })
}

/// `function` with `bytes` for its strings, if it takes any. Unlike Forge's, Echidna's need not be UTF-8.
fn with_raw_strings(function: &Function) -> Option<Function> {
    function.inputs.iter().any(|input| input.ty.starts_with("string")).then(|| {
        let mut raw = function.clone();
        raw.inputs.iter_mut().for_each(|input| input.ty = input.ty.replace("string", "bytes"));
        raw
    })
}

/// A view only fills the dictionary, unless it can fail a test, which a plain getter hardly does.
fn weight(harness: &HarnessConfig, function: &Function) -> usize {
    let can_fail = harness.tests.assertions || harness.tests.overflows;
    let is_check = can_fail && (function.outputs.is_empty() || !function.inputs.is_empty());
    if is_mutating(function) || is_check { USEFUL_WEIGHT } else { 1 }
}
