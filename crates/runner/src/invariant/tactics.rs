//! How a guided run chooses its calls. It may open with a sequence from the corpus, and goes on in phases,
//! each with few functions, few senders and arguments that come up again: calls that have to do with
//! each other reach further than calls that are drawn one by one.

use super::{
    corpus::{self, Entry},
    explorer::{Call, Explorer},
    step::Delay,
};
use crate::{discovery::Hook, test::Test};
use alloy_primitives::{Address, U256};
use skribe_fuzz::{Field, FieldKind, Rng, Scalar};

/// In percent: of runs that open with a known sequence, of calls that are a known one or repeat an
/// earlier one, and of senders and address arguments that are an actor.
const OPENING_CHANCE: u32 = 60;
const KNOWN_CALL_CHANCE: u32 = 6;
const REPEAT_CHANCE: u32 = 4;
const ACTOR_CHANCE: u32 = 70;
/// Arguments are reused from this many of the last calls.
const RECALLED_CALLS: usize = 8;

pub(super) struct Tactics<'c, 'a> {
    corpus: &'c [Entry<'a>],
    opening: std::vec::IntoIter<Call<'a>>,
    /// From this many calls on, the run is plainly random.
    steered_calls: usize,
    phase: Phase,
    /// The place in the phase's focus of the last call, if that was drawn from it.
    last_drawn: Option<usize>,
    was_discarded: bool,
    fields: Vec<Field>,
}

#[derive(Default)]
struct Phase {
    calls_left: usize,
    /// Places on the menu.
    focus: Vec<usize>,
    /// How long the menu was when it was last looked at.
    menu_len: usize,
    actors: Vec<Address>,
    /// The percentage of arguments that are taken from elsewhere.
    reuse: u32,
    /// Set if all calls wait for the same time.
    delay: Option<Delay>,
}

impl<'c, 'a> Tactics<'c, 'a> {
    pub(super) fn new(
        test: &Test<'_>,
        corpus: &'c [Entry<'a>],
        explorer: &mut Explorer<'a>,
        rng: &mut Rng,
    ) -> Self {
        let opening =
            if rng.chance(OPENING_CHANCE) { corpus::opening(corpus, explorer, rng) } else { Vec::new() };
        // `afterInvariant` often demands that a run has called every function.
        let share = if Hook::find(test.suite.contract, "afterInvariant").exists() { 4 } else { 1 };
        Self {
            corpus,
            opening: opening.into_iter(),
            steered_calls: test.config().invariant.depth as usize / share,
            phase: Phase::default(),
            last_drawn: None,
            was_discarded: false,
            fields: Vec::new(),
        }
    }

    /// `vm.assume` rejected the last call, so its function is left alone for the rest of the phase.
    pub(super) fn note_discard(&mut self) {
        if let Some(place) = self.last_drawn.take() {
            self.phase.focus.swap_remove(place);
        }
        self.was_discarded = true;
    }

    /// The call to make after `made`. Returns nothing where a plainly random one is due.
    pub(super) fn next(
        &mut self,
        made: &[Call<'a>],
        explorer: &mut Explorer<'a>,
        rng: &mut Rng,
    ) -> Option<Call<'a>> {
        self.last_drawn = None;
        if made.len() >= self.steered_calls {
            return None;
        }
        if let Some(call) = self.opening.find(|call| explorer.offers(call)) {
            return Some(call);
        }
        if std::mem::take(&mut self.was_discarded) {
            return None;
        }
        let recent = &made[made.len().saturating_sub(RECALLED_CALLS)..];
        if self.phase.calls_left == 0 || self.phase.focus.is_empty() {
            self.phase = Phase::new(self.steered_calls, recent, explorer, rng);
        }
        let phase = &mut self.phase;
        phase.calls_left -= 1;
        phase.focus.extend(std::mem::replace(&mut phase.menu_len, explorer.menu_len())..explorer.menu_len());

        let place = rng.below(phase.focus.len());
        let mut call = explorer.call(phase.focus[place], rng);
        // A known call stands in only for its own function, which keeps the phase's focus.
        let is_alike = |other: &&Call<'_>| {
            std::ptr::eq(other.action, call.action) && other.step.target == call.step.target
        };
        if rng.chance(KNOWN_CALL_CHANCE)
            && let Some(known) = (0..8).find_map(|_| Entry::pick(self.corpus, rng)?.last().filter(is_alike))
        {
            return Some(known.clone());
        }
        if rng.chance(REPEAT_CHANCE)
            && let Some(earlier) = recent.iter().rfind(is_alike)
        {
            return Some(earlier.clone());
        }
        self.last_drawn = Some(place);
        self.relate(&mut call, recent, explorer, rng);
        Some(call)
    }

    /// Gives a random call things in common with the calls before it.
    fn relate(&mut self, call: &mut Call<'a>, recent: &[Call<'a>], explorer: &Explorer<'a>, rng: &mut Rng) {
        let (phase, step) = (&self.phase, &mut call.step);
        step.sender = rng.maybe_pick(ACTOR_CHANCE, &phase.actors).copied().unwrap_or(step.sender);
        step.delay = phase.delay.unwrap_or(step.delay);
        if phase.reuse == 0 {
            return;
        }
        if !call.action.max_value.is_zero() && rng.chance(phase.reuse) {
            let values = [
                U256::ZERO,
                call.action.max_value,
                step.value >> rng.below(64),
                recalled(recent, rng).unwrap_or_default(),
            ];
            step.value = values[rng.below(values.len())].min(call.action.max_value);
        }
        call.action.inputs.fields(&step.calldata, &mut self.fields);
        self.fields.retain(|field| matches!(field.kind, FieldKind::Scalar(_)) && rng.chance(phase.reuse));
        if self.fields.is_empty() {
            return;
        }
        let mut calldata = Vec::from(std::mem::take(&mut step.calldata));
        for field in &self.fields {
            let FieldKind::Scalar(scalar) = field.kind else { continue };
            let word = match (scalar, rng.below(3)) {
                (Scalar::Address, _) => {
                    rng.maybe_pick(ACTOR_CHANCE, &phase.actors).map(|actor| actor.into_word().into())
                }
                (Scalar::Uint(_), 0) => Some(U256::from(rng.below(8))),
                (_, 1) => recalled(recent, rng),
                _ => None,
            };
            let word = word.unwrap_or_else(|| explorer.known_value(scalar, rng));
            call.action.inputs.write(&mut calldata, field, word, rng);
        }
        step.calldata = calldata.into();
    }
}

/// A word among the arguments of a recent call, or the value that it sent.
fn recalled(recent: &[Call<'_>], rng: &mut Rng) -> Option<U256> {
    let step = &rng.pick(recent)?.step;
    let words = step.calldata.get(4..).unwrap_or_default().as_chunks::<32>().0;
    let sent = (!step.value.is_zero() && rng.chance(50)).then_some(step.value);
    sent.or_else(|| rng.pick(words).map(|word| U256::from_be_bytes(*word)))
}

impl Phase {
    fn new(depth: usize, recent: &[Call<'_>], explorer: &Explorer<'_>, rng: &mut Rng) -> Self {
        let menu_len = explorer.menu_len();
        let mut focus: Vec<_> = match rng.below(4) {
            0 => (0..=rng.below(3)).map(|_| rng.below(menu_len)).collect(),
            1 => (0..menu_len).collect(),
            _ => explorer.half_of_menu(rng),
        };
        focus.extend(focus.is_empty().then(|| rng.below(menu_len)));
        let mut actor = || {
            rng.maybe_pick(60, recent).map(|call| call.step.sender).unwrap_or_else(|| explorer.sender(rng))
        };
        let actors = [actor(), actor(), actor()];
        let longest = depth >> rng.below(5);
        Self {
            calls_left: 1 + rng.below(longest),
            focus,
            menu_len,
            actors: actors[..=rng.below(actors.len())].to_vec(),
            reuse: [0, 25, 25, 60][rng.below(4)],
            delay: rng.chance(40).then(|| explorer.extreme_delay(rng)),
        }
    }
}
