//! Sequences as entries of a corpus, and back under today's targets and limits.

use super::{
    explorer::Call,
    step::{Delay, Step},
    targets::{Action, Targets},
};
use crate::corpus::{self, Entry, Names, Revived, StoredCall};
use alloy_primitives::{Address, Bytes, U256};

pub(super) fn entry(calls: &[Call<'_>], names: &Names) -> Entry {
    Entry { calls: calls.iter().filter_map(|call| stored_call(call, names)).collect() }
}

fn stored_call(Call { step, action, .. }: &Call<'_>, names: &Names) -> Option<StoredCall> {
    let amount = |amount: U256| (!amount.is_zero()).then(|| amount.to_string());
    let name = names.name(step.target);
    Some(StoredCall {
        contract: Some(name.unwrap_or(&action.contract.id().name).clone()),
        address: name.is_none().then_some(step.target),
        function: action.function.signature(),
        arguments: corpus::decode(action.function, &step.calldata, names)?,
        sender: Some(names.spell(step.sender)),
        value: amount(step.value),
        seconds: amount(step.delay.seconds),
        blocks: amount(step.delay.blocks),
        seed: amount(U256::from(step.random_seed)),
    })
}

/// Leaves out the calls that can no longer be made, and brings the others within the limits.
pub(super) fn revive<'a>(entry: &Entry, names: &Names, targets: &'a Targets<'a>) -> Revived<Vec<Call<'a>>> {
    let revived: Vec<_> = entry.calls.iter().filter_map(|call| revive_call(call, names, targets)).collect();
    let is_whole = revived.len() == entry.calls.len()
        && revived.len() <= targets.depth()
        && revived.iter().all(|call| call.is_whole);
    let calls: Vec<_> = revived.into_iter().filter_map(|call| call.input).collect();
    Revived { input: (!calls.is_empty()).then_some(calls), is_whole }
}

fn revive_call<'a>(
    stored: &StoredCall,
    names: &Names,
    targets: &'a Targets<'a>,
) -> Option<Revived<Call<'a>>> {
    let contract = stored.contract.as_deref()?;
    let target = stored.address.or_else(|| names.address(contract))?;
    let (action, calldata) = actions(target, contract, targets)
        .into_iter()
        .find_map(|action| Some((action, calldata(stored, action, names)?)))?;

    let amount = |text: &Option<String>| text.as_ref().map_or(Some(U256::ZERO), |text| text.parse().ok());
    let (delay, value) = (
        Delay { seconds: amount(&stored.seconds)?, blocks: amount(&stored.blocks)? },
        amount(&stored.value)?,
    );
    let sender = stored.sender.as_deref().and_then(|sender| names.address(sender));
    let step = Step {
        delay: targets.allowed_total_delay(delay),
        sender: targets.selection.allowed_sender(sender),
        target,
        calldata,
        value: value.min(action.max_value),
        random_seed: amount(&stored.seed)?.wrapping_to(),
        reentries: Vec::new(),
    };
    let is_whole = (step.delay, step.value) == (delay, value)
        && (stored.sender.is_none() || sender == Some(step.sender));
    Some(Revived { input: Some(Call::new(step, action)), is_whole })
}

/// What can be called at `target`: from the start, or else once a run has come across `contract` there.
fn actions<'a>(target: Address, contract: &str, targets: &'a Targets<'a>) -> Vec<&'a Action<'a>> {
    let selection = &targets.selection;
    if selection.targets.contains_key(&target) {
        targets.initial.iter().filter(|(at, _)| *at == target).map(|(_, action)| action).collect()
    } else if selection.is_open && !selection.deployed.contains_key(&target) {
        targets.newcomer_named(contract).iter().collect()
    } else {
        Vec::new()
    }
}

fn calldata(stored: &StoredCall, action: &Action<'_>, names: &Names) -> Option<Bytes> {
    if !stored.function.starts_with(&action.function.name) || stored.function != action.function.signature() {
        return None;
    }
    if action.is_bare() {
        return Some(Bytes::new());
    }
    corpus::encode(action.function, &stored.arguments, names)
        .filter(|calldata| action.inputs.is_valid(calldata))
}
