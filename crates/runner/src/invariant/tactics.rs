//! How a guided run chooses its calls. It may open with a sequence from the corpus, and goes on in phases,
//! each with only some of the functions: a run that calls all of them keeps undoing its own work.

use super::{
    chain::Outcome,
    corpus::{self, Entry},
    explorer::{Call, Explorer},
    relate::{self, Relator},
};
use crate::{discovery::Hook, test::Test};
use skribe_fuzz::Rng;

/// In percent: of runs that open with a known sequence, and of calls that are a known or an earlier one.
const OPENING_CHANCE: u32 = 60;
const KNOWN_CALL_CHANCE: u32 = 6;
const REPEAT_CHANCE: u32 = 4;
/// A phase ends when this many calls in a row have reverted.
const MAX_REVERTS: usize = 16;

pub(super) struct Tactics<'c, 'a> {
    corpus: &'c [Entry<'a>],
    opening: std::vec::IntoIter<Call<'a>>,
    /// From this many calls on, the run is plainly random.
    steered_calls: usize,
    phase: Phase,
    /// The place in the phase's focus of the last call, if that was drawn from it.
    last_drawn: Option<usize>,
    was_discarded: bool,
}

#[derive(Default)]
struct Phase {
    calls_left: usize,
    reverts: usize,
    /// Places on the menu.
    focus: Vec<usize>,
    /// How long the menu was when it was last looked at.
    menu_len: usize,
    relator: Relator,
}

impl<'c, 'a> Tactics<'c, 'a> {
    /// The run calls only the function with the number `alone`, if there is one, for as long as that works.
    pub(super) fn new(
        test: &Test<'_>,
        corpus: &'c [Entry<'a>],
        alone: Option<usize>,
        explorer: &mut Explorer<'a>,
        rng: &mut Rng,
    ) -> Self {
        // `afterInvariant` often demands that a run has called every function.
        let share = if Hook::find(test.suite.contract, "afterInvariant").exists() { 4 } else { 1 };
        let steered_calls = test.config().invariant.depth as usize / share;
        let (mut opening, mut phase) = (Vec::new(), Phase::default());
        if let Some(places) = alone.and_then(|function| explorer.functions().nth(function)) {
            phase = Phase {
                calls_left: steered_calls,
                focus: places.collect(),
                ..Phase::new(0, &[], explorer, rng)
            };
        } else if rng.chance(OPENING_CHANCE) {
            opening = corpus::opening(corpus, explorer, rng);
        }
        Self {
            corpus,
            opening: opening.into_iter(),
            steered_calls,
            phase,
            last_drawn: None,
            was_discarded: false,
        }
    }

    /// A function that `vm.assume` has rejected a call to is left alone for the rest of the phase.
    pub(super) fn note(&mut self, outcome: Outcome) {
        self.was_discarded = outcome == Outcome::Discarded;
        self.phase.reverts = if outcome == Outcome::Succeeded { 0 } else { self.phase.reverts + 1 };
        if let Some(place) = self.last_drawn.take().filter(|_| self.was_discarded) {
            self.phase.focus.swap_remove(place);
        }
    }

    /// The call to make after `made`. Returns nothing where a plainly random one is due.
    pub(super) fn next(
        &mut self,
        made: &[Call<'a>],
        explorer: &mut Explorer<'a>,
        rng: &mut Rng,
    ) -> Option<Call<'a>> {
        if made.len() >= self.steered_calls {
            return None;
        }
        if let Some(call) = self.opening.find(|call| explorer.offers(call)) {
            return Some(call);
        }
        if self.was_discarded {
            return None;
        }
        let phase = &mut self.phase;
        if phase.calls_left == 0 || phase.focus.is_empty() || phase.reverts >= MAX_REVERTS {
            *phase = Phase::new(self.steered_calls, made, explorer, rng);
        }
        phase.calls_left -= 1;
        phase.focus.extend(std::mem::replace(&mut phase.menu_len, explorer.menu_len())..explorer.menu_len());

        let place = rng.below(phase.focus.len());
        let mut call = explorer.call(phase.focus[place], rng);
        // A known call stands in only for its own function, which keeps the phase's focus.
        let is_alike = |other: &&Call<'_>| {
            std::ptr::eq(other.action, call.action) && other.step.target == call.step.target
        };
        let known = (0..8 * u32::from(rng.chance(KNOWN_CALL_CHANCE)))
            .find_map(|_| Entry::pick(self.corpus, rng)?.last().filter(is_alike));
        let earlier = || relate::recent(made).iter().rfind(is_alike);
        if let Some(repeated) = known.or_else(|| rng.chance(REPEAT_CHANCE).then(earlier).flatten()) {
            return Some(repeated.clone());
        }
        self.last_drawn = Some(place);
        phase.relator.relate(&mut call, made, explorer, rng);
        Some(call)
    }
}

impl Phase {
    fn new(depth: usize, made: &[Call<'_>], explorer: &Explorer<'_>, rng: &mut Rng) -> Self {
        let menu_len = explorer.menu_len();
        let mut focus: Vec<_> = match rng.below(4) {
            0 => (0..=rng.below(3)).map(|_| rng.below(menu_len)).collect(),
            1 => (0..menu_len).collect(),
            _ => explorer.functions().filter(|_| rng.chance(50)).flatten().collect(),
        };
        focus.extend(focus.is_empty().then(|| rng.below(menu_len)));
        let longest = depth >> rng.below(5);
        Self {
            calls_left: 1 + rng.below(longest),
            reverts: 0,
            focus,
            menu_len,
            relator: Relator::new(made, explorer, rng),
        }
    }
}
