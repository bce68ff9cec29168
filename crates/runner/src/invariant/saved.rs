//! A failing sequence in the shape of Forge's failure file, so that either tool replays the other's.

use super::{
    explorer::Call,
    step::{Delay, Reentry, Step},
    targets::Targets,
};
use crate::ReportedCall;
use alloy_primitives::{Address, Selector, U256};
use serde::{Deserialize, Serialize};
use skribe_config::InvariantConfig;
use std::collections::BTreeMap;

#[derive(Serialize, Deserialize)]
pub(super) struct SavedSequence {
    pub call_sequence: Vec<SavedCall>,
    pub settings: Settings,
    /// Whether an assertion failed in the last call, instead of the invariant after it.
    #[serde(default)]
    pub assertion_failure: bool,
}

/// Forge's record of a call, and two fields that Forge ignores, for the calls that need them.
#[derive(Serialize, Deserialize)]
pub(super) struct SavedCall {
    #[serde(flatten)]
    pub call: ReportedCall,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    random_seed: Option<U256>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    reentries: Vec<Option<Reentry>>,
}

/// A sequence is replayed only if it could still be generated, and would be judged the same way.
#[derive(PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Settings {
    target_contracts: BTreeMap<Address, String>,
    target_selectors: BTreeMap<Address, Vec<Selector>>,
    target_senders: Vec<Address>,
    excluded_senders: Vec<Address>,
    fail_on_revert: bool,
    /// A harness's highest value and delays.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    limits: Option<(U256, u64, u64)>,
}

impl Settings {
    pub(super) fn new(targets: &Targets<'_>, config: &InvariantConfig) -> Self {
        let selection = &targets.selection;
        let selectors = |address: Address| {
            let actions = targets.initial.iter().filter(|(at, _)| *at == address);
            (address, actions.map(|(_, action)| action.function.selector()).collect())
        };
        Self {
            target_contracts: selection
                .targets
                .iter()
                .map(|(at, target)| (*at, target.name.clone()))
                .collect(),
            target_selectors: selection.targets.keys().copied().map(selectors).collect(),
            target_senders: selection.senders.clone(),
            excluded_senders: selection.excluded_senders.clone(),
            fail_on_revert: config.fail_on_revert,
            limits: targets
                .harness
                .as_ref()
                .map(|(it, _)| (it.max_value, it.max_time_delay, it.max_block_delay)),
        }
    }
}

impl SavedCall {
    pub(super) fn new(
        Call { step, action, .. }: &Call<'_>,
        config: &InvariantConfig,
        keeps_seed: bool,
    ) -> Self {
        let delay =
            |amount: U256, limit: Option<u32>| (limit.is_some() || !amount.is_zero()).then_some(amount);
        let call = ReportedCall {
            warp: delay(step.delay.seconds, config.max_time_delay),
            roll: delay(step.delay.blocks, config.max_block_delay),
            sender: Some(step.sender),
            addr: Some(step.target),
            value: (!step.value.is_zero()).then_some(step.value),
            contract_name: Some(action.contract.id().to_string()),
            func_name: (!action.is_bare()).then(|| action.function.name.clone()),
            signature: (!action.is_bare()).then(|| action.function.signature()),
            ..ReportedCall::new(action.function, step.calldata.clone())
        };
        Self {
            call,
            random_seed: keeps_seed.then(|| U256::from(step.random_seed)),
            reentries: step.reentries.clone(),
        }
    }

    fn step(&self) -> Option<Step> {
        let ReportedCall { warp, roll, sender, addr, calldata, value, .. } = &self.call;
        Some(Step {
            delay: Delay { seconds: warp.unwrap_or_default(), blocks: roll.unwrap_or_default() },
            sender: (*sender)?,
            target: (*addr)?,
            calldata: calldata.clone(),
            value: value.unwrap_or_default(),
            random_seed: self.random_seed.unwrap_or_default().wrapping_to(),
            reentries: self.reentries.clone(),
        })
    }
}

impl SavedSequence {
    /// The steps to replay, or why not to.
    pub(super) fn steps(
        &self,
        targets: &Targets<'_>,
        config: &InvariantConfig,
    ) -> Result<Vec<Step>, &'static str> {
        if self.settings != Settings::new(targets, config) {
            return Err("the targets, selectors, senders, limits or `fail_on_revert` have changed");
        }
        let steps: Option<Vec<_>> =
            self.call_sequence.iter().take(config.depth as usize).map(SavedCall::step).collect();
        let steps = steps.ok_or("a call has no sender or no address")?;
        let is_invalid = |step: &Step| {
            let actions =
                targets.initial.iter().filter(|(at, _)| *at == step.target).map(|(_, action)| action);
            let mut called =
                actions.filter(|it| step.calldata.starts_with(it.function.selector().as_slice())).peekable();
            called.peek().is_some() && !called.any(|action| action.inputs.is_valid(&step.calldata))
        };
        if steps.iter().any(is_invalid) {
            return Err("the arguments of a call are not valid values of their types");
        }
        Ok(steps)
    }
}
