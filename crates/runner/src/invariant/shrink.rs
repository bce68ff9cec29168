//! Finds a short, simple sequence with the same result: fewer calls first, then their arguments,
//! senders, values and delays, and all over again while anything is gained.

use super::{
    chain::{Chain, Outcome},
    explorer::Call,
    fault::{Cause, Fault},
    property::Property,
    step::{Delay, Step},
    targets::Targets,
};
use crate::{executor::Checkpoint, test::Test, verdict::gist};
use alloy_primitives::{I256, U256};
use std::{mem, ptr};

/// Bounds the wait where sequences stay long. Unlike a time limit, it gives the same result everywhere.
const MAX_GAS: u64 = 50_000_000_000;
/// Up to this length, every two calls are tried for removal together, as one may undo the other.
const MAX_CALLS_FOR_PAIRS: usize = 24;
const MAX_CALLS_FOR_MERGING: usize = 32;

/// What a sequence has to keep doing.
#[derive(Clone)]
pub(super) enum Goal {
    Fail(Fault),
    Score(I256),
}

#[derive(Clone)]
pub(super) struct Shrunk<'a> {
    pub calls: Vec<Call<'a>>,
    /// A fault's reason is that of these calls.
    pub goal: Goal,
}

pub(super) fn shrink<'a>(
    test: &'a Test<'a>,
    targets: &'a Targets<'a>,
    property: Property,
    original: Shrunk<'a>,
) -> Shrunk<'a> {
    let from = |origin: &Checkpoint, best| {
        let (origin, start) = (origin.clone(), origin.clone());
        Shrinker { test, targets, property, best, origin, start, settled: 0, attempts: 1, gas_used: 0 }
    };
    let mut shrinker = from(&test.start, original.clone());
    if let Goal::Fail(fault) = &original.goal
        && let Some(impatient) = test.start.impatient(&fault.reason)
    {
        let hasty = from(&impatient, original).run();
        if shrinker.attempt(|calls| *calls = hasty.calls) {
            return shrinker.best;
        }
        shrinker.attempts = 1;
    }
    shrinker.run()
}

/// Steps like `second` with the value and delay of both calls, and one or no argument that is their sum.
fn sums(first: &Call<'_>, second: &Call<'_>) -> Vec<Step> {
    let (a, b, action) = (&first.step, &second.step, second.action);
    let value = a.value.saturating_add(b.value);
    let is_alike = a.target == b.target && ptr::eq(first.action, action);
    if !is_alike || value > action.max_value {
        return Vec::new();
    }
    let mut joint = Step { value, ..b.clone() };
    joint.delay += a.delay;
    let amounts =
        action.function.inputs.iter().take_while(|it| it.components.is_empty() && !it.ty.ends_with(']'));
    let with_sums = amounts.enumerate().filter(|(_, it)| it.ty.contains("int")).filter_map(|(index, _)| {
        let place = 4 + 32 * index..4 + 32 * (index + 1);
        let word = |step: &Step| step.calldata.get(place.clone()).map(U256::from_be_slice);
        let mut calldata = b.calldata.to_vec();
        let sum = word(a)?.wrapping_add(word(b)?);
        calldata[place].copy_from_slice(&sum.to_be_bytes::<32>());
        action.inputs.is_valid(&calldata).then(|| Step { calldata: calldata.into(), ..joint.clone() })
    });
    with_sums.chain((!a.value.is_zero()).then(|| joint.clone())).collect()
}

struct Shrinker<'a> {
    test: &'a Test<'a>,
    targets: &'a Targets<'a>,
    property: Property,
    best: Shrunk<'a>,
    /// The state before any call.
    origin: Checkpoint,
    /// The state after the first `settled` calls, which the candidates at hand have in common.
    start: Checkpoint,
    settled: usize,
    attempts: usize,
    gas_used: u64,
}

impl<'a> Shrinker<'a> {
    fn run(mut self) -> Shrunk<'a> {
        let last = self.best.calls.len().saturating_sub(1);
        self.remove(|index, call| index < last && call.outcome != Outcome::Succeeded);
        self.attempts = self.test.config().invariant.shrink_run_limit as usize;
        loop {
            let before: Vec<_> = self.best.calls.iter().map(|call| call.step.clone()).collect();
            self.remove_calls();
            self.merge_calls();
            self.simplify_arguments();
            self.simplify_senders();
            self.lower_amounts();
            if self.best.calls.iter().map(|call| &call.step).eq(&before) {
                return self.best;
            }
        }
    }

    fn is_spent(&self) -> bool {
        self.attempts == 0 || self.gas_used > MAX_GAS
    }

    /// Adopts the sequence that `edit` makes of the best one, if it meets the goal.
    fn attempt(&mut self, edit: impl FnOnce(&mut Vec<Call<'a>>)) -> bool {
        if self.is_spent() {
            return false;
        }
        let mut calls = self.best.calls.clone();
        edit(&mut calls);
        // A failure without any call could be neither shown nor saved.
        if calls.is_empty() && matches!(self.best.goal, Goal::Fail(_)) {
            return false;
        }
        let mut chain = Chain::new(self.test, self.targets, &self.start);
        let reached = self.replay(&mut chain, &mut calls);
        self.attempts -= 1;
        self.gas_used = self.gas_used.saturating_add(chain.gas_used);
        reached.map(|goal| self.best = Shrunk { calls, goal }).is_some()
    }

    /// Returns the goal as `calls` reach it, if they do. Those after a failing one are dropped.
    fn replay(&self, chain: &mut Chain<'_>, calls: &mut Vec<Call<'a>>) -> Option<Goal> {
        let mut steps = calls.iter().enumerate().skip(self.settled);
        let early =
            steps.find_map(|(index, call)| Some((index, self.property.replay(chain, &call.step).err()?)));
        let wanted = match &self.best.goal {
            Goal::Score(score) => {
                let is_reached = early.is_none() && self.property.score(chain).ok()? == Some(*score);
                return is_reached.then_some(Goal::Score(*score));
            }
            Goal::Fail(fault) => fault,
        };
        let fault = match (early, wanted.cause) {
            (Some((index, fault)), _) => {
                calls.truncate(index + 1);
                fault
            }
            (None, Cause::Invariant) => self.property.judge_state(chain).err()?,
            (None, Cause::AfterInvariant) => chain.finish().err()?,
            (None, _) => return None,
        };
        (fault.cause == wanted.cause && gist(&fault.reason) == gist(&wanted.reason))
            .then_some(Goal::Fail(fault))
    }

    /// Tries the sequence without some calls. The time that they let pass goes to the next one that stays.
    fn remove(&mut self, is_removed: impl Fn(usize, &Call<'a>) -> bool) -> bool {
        self.attempt(|calls| {
            let (mut index, mut waited) = (0, Delay::default());
            calls.retain_mut(|call| {
                let stays = !is_removed(index, call);
                index += 1;
                call.step.delay += mem::take(&mut waited);
                if !stays {
                    waited = call.step.delay;
                    if let Outcome::Reverted(lapse) = call.outcome {
                        waited += lapse;
                    }
                }
                stays
            });
        })
    }

    fn remove_calls(&mut self) {
        loop {
            let before = self.best.calls.len();
            self.remove_stretches();
            if self.best.calls.len() == before && !self.remove_a_pair() {
                return;
            }
        }
    }

    /// Tries halves, quarters and so on down to single calls.
    fn remove_stretches(&mut self) {
        let mut count = self.best.calls.len();
        while count > 0 {
            let mut start = 0;
            while start < self.best.calls.len() {
                if !self.remove(|index, _| (start..start + count).contains(&index)) {
                    start += count;
                }
            }
            count /= 2;
        }
    }

    fn remove_a_pair(&mut self) -> bool {
        let len = self.best.calls.len();
        let mut pairs = (0..len).flat_map(|second| (0..second).map(move |first| [first, second]));
        len <= MAX_CALLS_FOR_PAIRS && pairs.any(|pair| self.remove(|index, _| pair.contains(&index)))
    }

    /// Where amounts add up, as deposits do, one call can stand for two.
    fn merge_calls(&mut self) {
        let mut first = 0;
        while first < self.best.calls.len() && self.best.calls.len() <= MAX_CALLS_FOR_MERGING {
            let is_merged = (first + 1..self.best.calls.len()).any(|second| {
                sums(&self.best.calls[first], &self.best.calls[second]).into_iter().any(|step| {
                    self.attempt(|calls| {
                        calls[second].step = step;
                        calls.remove(first);
                    })
                })
            });
            first += usize::from(!is_merged);
        }
    }

    fn simplify_arguments(&mut self) {
        while let Some(call) = self.best.calls.get(self.settled).filter(|_| !self.is_spent()) {
            let (index, action, calldata) = (self.settled, call.action, call.step.calldata.clone());
            // One stubborn call must not use up the attempts of those after it.
            let share = self.attempts / (self.best.calls.len() - index + 1);
            action.inputs.shrink(&calldata, share, |simpler| {
                self.attempt(|calls| calls[index].step.calldata = simpler.clone())
            });
            let mut chain = Chain::new(self.test, self.targets, &self.start);
            if self.property.replay(&mut chain, &self.best.calls[index].step).is_err() {
                break;
            }
            (self.start, self.settled) = (chain.executor.checkpoint(), index + 1);
        }
        (self.start, self.settled) = (self.origin.clone(), 0);
    }

    /// Moves all the calls of a sender, or else single ones, to a sender earlier in the list.
    fn simplify_senders(&mut self) {
        let plain: Vec<_> = self.targets.selection.plain_senders().collect();
        for index in 0..self.best.calls.len() {
            let Some(current) = self.best.calls.get(index).map(|call| call.step.sender) else { return };
            for &simpler in plain.iter().take_while(|&&sender| sender != current) {
                let later = |calls: &mut Vec<Call<'a>>| {
                    let own = calls[index..].iter_mut().filter(|call| call.step.sender == current);
                    own.for_each(|call| call.step.sender = simpler);
                };
                if self.attempt(later) || self.attempt(|calls| calls[index].step.sender = simpler) {
                    break;
                }
            }
        }
    }

    fn lower_amounts(&mut self) {
        let is_coupled = self.targets.couples_delays();
        for index in 0..self.best.calls.len() {
            if is_coupled && self.best.calls.get(index).is_some_and(|it| it.step.delay != Delay::default()) {
                self.attempt(|calls| calls[index].step.delay = Delay::default());
            }
            self.lower(index, U256::from(is_coupled), |step| &mut step.delay.seconds);
            self.lower(index, U256::from(is_coupled), |step| &mut step.delay.blocks);
            self.lower(index, U256::ZERO, |step| &mut step.value);
        }
    }

    /// Tries `least`, and then bisects.
    fn lower(&mut self, index: usize, least: U256, part: fn(&mut Step) -> &mut U256) {
        let mut floor = least;
        while let Some(current) = self.best.calls.get_mut(index).map(|call| *part(&mut call.step))
            && floor < current
            && !self.is_spent()
        {
            let lower = if floor == least { floor } else { floor + ((current - floor) >> 1) };
            if !self.attempt(|calls| *part(&mut calls[index].step) = lower) {
                floor = lower + U256::ONE;
            }
        }
    }
}
