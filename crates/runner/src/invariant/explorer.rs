//! Makes up the calls of a run, from what its earlier calls brought to light.

use super::{
    chain::Outcome,
    harvest::StateHarvest,
    intercept::Guide,
    novelty::Novelty,
    step::{Delay, Reentry, Step},
    targets::{Action, Targets},
};
use crate::executor::Executor;
use alloy_primitives::{
    Address, Bytes, U256,
    map::{AddressSet, B256Map},
};
use skribe_config::InvariantConfig;
use skribe_evm::Receipt;
use skribe_fuzz::{Dictionary, Rng, Scalar};
use std::{ops::Range, ptr};

/// Under `call_override`: the percentage of inner calls that are replaced, and of those that go back to
/// the calling contract. Both are Forge's.
const REENTRY_CHANCE: u32 = 90;
const BACK_TO_CALLER_CHANCE: u32 = 80;
/// Runs can deploy endless variants of a contract, each with other immutables.
const MAX_KNOWN_CODES: usize = 4096;

/// A step that a run made.
#[derive(Clone)]
pub(crate) struct Call<'a> {
    pub(super) step: Step,
    pub action: &'a Action<'a>,
    pub(super) outcome: Outcome,
}

impl<'a> Call<'a> {
    /// One that has not been made yet.
    pub(super) fn new(step: Step, action: &'a Action<'a>) -> Self {
        Self { step, action, outcome: Outcome::Succeeded }
    }
}

/// One worker's generator, which keeps its buffers from run to run.
pub(super) struct Explorer<'a> {
    targets: &'a Targets<'a>,
    settings: &'a InvariantConfig,
    dictionary: Dictionary,
    /// What can be called now.
    menu: Vec<(Address, &'a Action<'a>)>,
    /// How much of the menu is there from the start.
    initial: usize,
    /// The contracts that this run has come across.
    seen: AddressSet,
    actions_by_code: B256Map<&'a [Action<'a>]>,
    calldata: Vec<u8>,
    state: StateHarvest,
}

impl<'a> Explorer<'a> {
    pub(super) fn new(
        targets: &'a Targets<'a>,
        settings: &'a InvariantConfig,
        dictionary: Dictionary,
    ) -> Self {
        let menu: Vec<_> = targets.initial.iter().flat_map(|(at, action)| entries(*at, action)).collect();
        let (seen, actions_by_code, calldata, state) = Default::default();
        Self {
            targets,
            settings,
            dictionary,
            initial: menu.len(),
            menu,
            seen,
            actions_by_code,
            calldata,
            state,
        }
    }

    /// Forgets the last run, so that a run's calls do not depend on which worker makes them.
    pub(super) fn restart(&mut self) {
        self.dictionary.forget();
        self.menu.truncate(self.initial);
        self.seen.clear();
        if self.actions_by_code.len() > MAX_KNOWN_CODES {
            self.actions_by_code.clear();
        }
    }

    pub(super) fn depth(&self) -> usize {
        self.settings.depth as usize
    }

    pub(super) fn menu_len(&self) -> usize {
        self.menu.len()
    }

    /// The places on the menu of each function.
    pub(super) fn functions(&self) -> impl Iterator<Item = Range<usize>> {
        let from = |start: usize| Some(start..start + self.menu.get(start)?.1.weight);
        std::iter::successors(from(0), move |last| from(last.end))
    }

    /// A random call to each of at most `most` random functions.
    pub(super) fn one_call_each(&mut self, most: usize, rng: &mut Rng) -> Vec<Call<'a>> {
        let mut places: Vec<_> = self.functions().map(|places| places.start).collect();
        let count = most.min(places.len());
        (0..count).map(|_| self.call(places.swap_remove(rng.below(places.len())), rng)).collect()
    }

    /// Whether the function that `call` is to can be called now.
    pub(super) fn offers(&self, call: &Call<'_>) -> bool {
        self.targets.selection.targets.contains_key(&call.step.target)
            || self.menu[self.initial..]
                .iter()
                .any(|&(at, action)| at == call.step.target && ptr::eq(action, call.action))
    }

    pub(super) fn any_call(&mut self, rng: &mut Rng) -> Call<'a> {
        self.call(rng.below(self.menu.len()), rng)
    }

    /// A random call to the function at `place` on the menu.
    pub(super) fn call(&mut self, place: usize, rng: &mut Rng) -> Call<'a> {
        let (target, action) = self.menu[place];
        let delay = self.delay(rng);
        let value = self.value(action, rng);
        let (sender, calldata) = (self.sender(rng), self.arguments(action, rng));
        let (random_seed, reentries) = (rng.next_u64(), Vec::new());
        Call::new(Step { delay, sender, target, calldata, value, random_seed, reentries }, action)
    }

    /// Changes one thing about a call.
    pub(super) fn vary(&self, Call { step, action, .. }: &mut Call<'a>, rng: &mut Rng) {
        match rng.below(8) {
            0 => step.sender = self.sender(rng),
            1 if self.targets.delay_limit != Delay::default() => step.delay = self.delay(rng),
            2 if !action.max_value.is_zero() => step.value = self.value(action, rng),
            _ => {
                let mut calldata = step.calldata.to_vec();
                action.inputs.mutate(&mut calldata, &self.dictionary, rng);
                step.calldata = calldata.into();
            }
        }
    }

    /// The guide to perform `call` with.
    pub(super) fn attempt<'e>(
        &'e mut self,
        call: &'e Call<'a>,
        novelty: Option<&'e mut Novelty>,
        rng: &'e mut Rng,
    ) -> Attempt<'e, 'a> {
        Attempt { explorer: self, rng, call, novelty, reentries: Vec::new() }
    }

    fn delay(&self, rng: &mut Rng) -> Delay {
        let limit = self.targets.delay_limit;
        if limit == Delay::default() {
            return limit;
        }
        self.targets
            .allowed_delay(Delay { seconds: below(limit.seconds, rng), blocks: below(limit.blocks, rng) })
    }

    /// None, a short one or the longest.
    pub(super) fn extreme_delay(&self, rng: &mut Rng) -> Delay {
        let length = [U256::ZERO, U256::from(rng.below(64)), U256::MAX][rng.below(3)];
        self.targets.allowed_delay(Delay { seconds: length, blocks: length })
    }

    pub(super) fn sender(&self, rng: &mut Rng) -> Address {
        if let Some(&sender) = rng.pick(&self.targets.selection.senders) {
            return sender;
        }
        let known =
            rng.chance(self.settings.dictionary_weight).then(|| self.known_value(Scalar::Address, rng));
        known
            .and_then(|word| self.allowed_sender(word))
            .unwrap_or_else(|| Address::from_word(rng.word().into()))
    }

    pub(super) fn allowed_sender(&self, word: U256) -> Option<Address> {
        let (selection, sender) = (&self.targets.selection, Address::from_word(word.into()));
        let is_allowed = match &selection.senders[..] {
            [] => selection.excluded_senders.binary_search(&sender).is_err(),
            listed => listed.contains(&sender),
        };
        is_allowed.then_some(sender)
    }

    pub(super) fn known_value(&self, scalar: Scalar, rng: &mut Rng) -> U256 {
        self.dictionary.pick(scalar, rng)
    }

    fn value(&self, action: &Action<'_>, rng: &mut Rng) -> U256 {
        if action.max_value.is_zero() {
            return U256::ZERO;
        }
        let known = rng.chance(50).then(|| self.dictionary.pick(Scalar::Uint(256), rng));
        known.unwrap_or_else(|| rng.word()).reduce_mod(action.max_value.saturating_add(U256::ONE))
    }

    fn arguments(&mut self, action: &Action<'_>, rng: &mut Rng) -> Bytes {
        action.generate(&self.dictionary, rng, &mut self.calldata);
        Bytes::copy_from_slice(&self.calldata)
    }
}

/// An action's places on the menu.
fn entries<'a>(at: Address, action: &'a Action<'a>) -> impl Iterator<Item = (Address, &'a Action<'a>)> {
    std::iter::repeat_n((at, action), action.weight)
}

fn below(end: U256, rng: &mut Rng) -> U256 {
    if end.is_zero() { end } else { U256::from(rng.below(end.saturating_to())) }
}

/// A call while it runs.
pub(super) struct Attempt<'e, 'a> {
    explorer: &'e mut Explorer<'a>,
    rng: &'e mut Rng,
    call: &'e Call<'a>,
    novelty: Option<&'e mut Novelty>,
    reentries: Vec<Option<Reentry>>,
}

impl Attempt<'_, '_> {
    pub(super) fn into_reentries(self) -> Vec<Option<Reentry>> {
        self.reentries
    }
}

impl Guide for Attempt<'_, '_> {
    fn see_stack(&mut self, words: &[U256]) {
        words.iter().for_each(|&word| self.explorer.dictionary.add_word(word));
    }

    fn reenter(&mut self, caller: Address) -> Option<Reentry> {
        let Self { explorer, rng, .. } = self;
        let is_offered = |it: &Reentry| {
            explorer.menu.iter().any(|(at, action)| {
                *at == it.target && it.calldata.starts_with(action.function.selector().as_slice())
            })
        };
        // A call from the corpus is reentered as it was the first time.
        if let Some(recorded) = self.call.step.reentries.get(self.reentries.len()) {
            self.reentries.push(recorded.clone().filter(is_offered));
            return self.reentries.last()?.clone();
        }
        let reentry = rng.chance(REENTRY_CHANCE).then(|| {
            let own: Vec<_> =
                explorer.menu.iter().copied().filter(|(address, _)| *address == caller).collect();
            let menu =
                if rng.chance(BACK_TO_CALLER_CHANCE) && !own.is_empty() { &own } else { &explorer.menu };
            let (target, action) = menu[rng.below(menu.len())];
            Reentry { target, calldata: explorer.arguments(action, rng) }
        });
        self.reentries.push(reentry.clone());
        reentry
    }

    fn see_success(&mut self, step: &Step, executor: &Executor, receipt: &Receipt) {
        self.novelty.iter_mut().for_each(|novelty| novelty.see_success(step, executor, receipt));
        let Explorer { targets, dictionary, menu, seen, actions_by_code, state, .. } = &mut *self.explorer;
        self.call.action.yields.harvest(&receipt.output, &executor.cheats.record.logs, dictionary);
        let selection = &targets.selection;
        state.harvest(&executor.evm().journal().state, step.sender, dictionary, |address, account, code| {
            if selection.is_open
                && account.is_touched()
                && seen.insert(address)
                && !selection.deployed.contains_key(&address)
                && !selection.targets.contains_key(&address)
            {
                let known = actions_by_code.entry(account.info.code_hash);
                let actions = *known.or_insert_with(|| targets.newcomer(code).unwrap_or_default());
                menu.extend(actions.iter().flat_map(|action| entries(address, action)));
            }
        });
    }
}
