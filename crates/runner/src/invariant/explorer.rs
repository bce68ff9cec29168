//! Makes up the calls of a run, from what its earlier calls brought to light.

use super::{
    chain::Outcome,
    harvest::StateHarvest,
    intercept::Guide,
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

/// Under `call_override`: the percentage of inner calls that are replaced, and of those that go back to
/// the calling contract. Both are Forge's.
const REENTRY_CHANCE: u32 = 90;
const BACK_TO_CALLER_CHANCE: u32 = 80;
/// Runs can deploy endless variants of a contract, each with other immutables.
const MAX_KNOWN_CODES: usize = 4096;

/// A step that a run made.
#[derive(Clone)]
pub(super) struct Call<'a> {
    pub step: Step,
    pub action: &'a Action<'a>,
    pub outcome: Outcome,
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

    /// The next step, and the guide to perform it with.
    pub(super) fn next<'e>(&'e mut self, rng: &'e mut Rng) -> (Step, Attempt<'e, 'a>) {
        let (target, action) = self.menu[rng.below(self.menu.len())];
        let limit = self.targets.delay_limit;
        let delay = Delay { seconds: below(limit.seconds, rng), blocks: below(limit.blocks, rng) };
        let delay = self.targets.allowed_delay(delay);
        let value = self.value(action, rng);
        let (sender, calldata) = (self.sender(rng), self.arguments(action, rng));
        let step = Step {
            delay,
            sender,
            target,
            calldata,
            value,
            random_seed: rng.next_u64(),
            reentries: Vec::new(),
        };
        (step, Attempt { explorer: self, rng, action, reentries: Vec::new() })
    }

    fn sender(&self, rng: &mut Rng) -> Address {
        let selection = &self.targets.selection;
        if let Some(&sender) = rng.pick(&selection.senders) {
            return sender;
        }
        let known =
            rng.chance(self.settings.dictionary_weight).then(|| self.dictionary.pick(Scalar::Address, rng));
        let allowed = |word: U256| {
            Some(Address::from_word(word.into()))
                .filter(|it| selection.excluded_senders.binary_search(it).is_err())
        };
        known.and_then(allowed).unwrap_or_else(|| Address::from_word(rng.word().into()))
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

/// A generated step while it runs.
pub(super) struct Attempt<'e, 'a> {
    explorer: &'e mut Explorer<'a>,
    rng: &'e mut Rng,
    action: &'a Action<'a>,
    reentries: Vec<Option<Reentry>>,
}

impl<'a> Attempt<'_, 'a> {
    pub(super) fn finish(self, step: Step, outcome: Outcome) -> Call<'a> {
        Call { step: Step { reentries: self.reentries, ..step }, action: self.action, outcome }
    }
}

impl Guide for Attempt<'_, '_> {
    fn see_stack(&mut self, words: &[U256]) {
        words.iter().for_each(|&word| self.explorer.dictionary.add_word(word));
    }

    fn reenter(&mut self, caller: Address) -> Option<Reentry> {
        let Self { explorer, rng, .. } = self;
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
        let Explorer { targets, dictionary, menu, seen, actions_by_code, state, .. } = &mut *self.explorer;
        self.action.yields.harvest(&receipt.output, &executor.cheats.record.logs, dictionary);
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
