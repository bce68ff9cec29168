//! Gives a random call things in common with the calls before it: few senders, who also turn up as
//! arguments, and values that have been passed, returned or stored.

use super::{
    explorer::{Call, Explorer},
    step::Delay,
};
use alloy_primitives::{Address, U256};
use skribe_fuzz::{Field, FieldKind, Rng, Scalar};

/// The percentage of senders, and of replaced address arguments, that are an actor.
const ACTOR_CHANCE: u32 = 70;
/// Values are taken from this many of the last calls.
const RECALLED_CALLS: usize = 8;

#[derive(Default)]
pub(super) struct Relator {
    actors: Vec<Address>,
    /// The percentage of arguments that are replaced.
    reuse: u32,
    /// Set if all calls wait for the same time.
    delay: Option<Delay>,
    fields: Vec<Field>,
}

pub(super) fn recent<'c, 'a>(made: &'c [Call<'a>]) -> &'c [Call<'a>] {
    &made[made.len().saturating_sub(RECALLED_CALLS)..]
}

impl Relator {
    /// For a stretch of a run, with habits of its own.
    pub(super) fn new(made: &[Call<'_>], explorer: &Explorer<'_>, rng: &mut Rng) -> Self {
        let actors = (0..=rng.below(3)).map(|_| {
            let earlier = rng.maybe_pick(60, recent(made)).map(|call| call.step.sender);
            earlier.unwrap_or_else(|| explorer.sender(rng))
        });
        Self {
            actors: actors.collect(),
            reuse: [0, 25, 25, 60][rng.below(4)],
            delay: rng.chance(40).then(|| explorer.extreme_delay(rng)),
            fields: Vec::new(),
        }
    }

    /// For a call that is to carry on what `made` began.
    pub(super) fn after(made: &[Call<'_>]) -> Self {
        let senders = recent(made).iter().rev().take(2).map(|call| call.step.sender);
        Self { actors: senders.collect(), reuse: 50, ..Self::default() }
    }

    pub(super) fn relate<'a>(
        &mut self,
        call: &mut Call<'a>,
        made: &[Call<'a>],
        explorer: &Explorer<'a>,
        rng: &mut Rng,
    ) {
        let Call { step, action, .. } = call;
        step.sender = rng.maybe_pick(ACTOR_CHANCE, &self.actors).copied().unwrap_or(step.sender);
        step.delay = self.delay.unwrap_or(step.delay);
        if self.reuse == 0 {
            return;
        }
        if !action.max_value.is_zero() && rng.chance(self.reuse) {
            let smaller = step.value >> rng.below(64);
            let values = [U256::ZERO, action.max_value, smaller, recalled(made, rng).unwrap_or_default()];
            step.value = values[rng.below(values.len())].min(action.max_value);
        }
        action.inputs.fields(&step.calldata, &mut self.fields);
        self.fields.retain(|field| matches!(field.kind, FieldKind::Scalar(_)) && rng.chance(self.reuse));
        if self.fields.is_empty() {
            return;
        }
        let mut calldata = Vec::from(std::mem::take(&mut step.calldata));
        for field in &self.fields {
            let FieldKind::Scalar(scalar) = field.kind else { continue };
            let word = match (scalar, rng.below(4)) {
                (Scalar::Address, _) => {
                    rng.maybe_pick(ACTOR_CHANCE, &self.actors).map(|it| it.into_word().into())
                }
                (Scalar::Uint(_), 0) => Some(U256::from(rng.below(8))),
                (Scalar::Uint(_) | Scalar::Int(_), 2) => Some(scalar.near_power_of_two(rng)),
                (_, 1) => recalled(made, rng),
                _ => None,
            };
            let word = word.unwrap_or_else(|| explorer.known_value(scalar, rng));
            action.inputs.write(&mut calldata, field, word, rng);
        }
        step.calldata = calldata.into();
    }
}

/// A word among the arguments of a recent call, or the value that it sent.
fn recalled(made: &[Call<'_>], rng: &mut Rng) -> Option<U256> {
    let step = &rng.pick(recent(made))?.step;
    let words = step.calldata.get(4..).unwrap_or_default().as_chunks::<32>().0;
    let sent = (!step.value.is_zero() && rng.chance(50)).then_some(step.value);
    sent.or_else(|| rng.pick(words).map(|word| U256::from_be_bytes(*word)))
}
