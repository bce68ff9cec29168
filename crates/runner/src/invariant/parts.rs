//! The parts of a sequence's calls, as the variables of a formula.

use super::{
    explorer::{Call, Explorer},
    targets::Targets,
};
use crate::guidance::{self, Variables};
use alloy_primitives::U256;
use itertools::Itertools;
use skribe_evm::{
    Env, Operation,
    shadow::{Ambient, Shadow},
};
use skribe_fuzz::{Field, Rng, Scalar};
use skribe_guide::{Domain, Solution};

pub(super) enum Part {
    Argument(Field),
    Sender,
    Value,
    Seconds,
    Blocks,
}

/// Each with the index of its call.
pub(super) type Parts = Variables<(usize, Part)>;

/// A sequence with the values of a solution.
pub(super) struct Solved<'a> {
    pub calls: Vec<Call<'a>>,
    pub first_changed: usize,
    /// Whether it changes what the last call finds, and not only what that call is given.
    pub changes_the_past: bool,
}

impl Parts {
    /// Makes variables of all parts of the coming call.
    pub(super) fn declare(
        &mut self,
        shadow: &mut Shadow,
        (index, call): (usize, &Call<'_>),
        targets: &Targets<'_>,
        env: &Env,
    ) {
        let (step, limit) = (&call.step, targets.delay_limit);
        let sender = step.sender.into_word().into();
        let sender = self.add(shadow, (index, Part::Sender), Domain::Scalar(Scalar::Address), sender);
        shadow.set_ambient(Ambient::Sender, sender);
        let value = (!call.action.max_value.is_zero())
            .then(|| self.add(shadow, (index, Part::Value), Domain::UpTo(call.action.max_value), step.value));
        shadow.set_ambient(Ambient::Value, value.unwrap_or_default());
        let clocks = [
            (Ambient::Timestamp, Part::Seconds, env.block.timestamp, step.delay.seconds, limit.seconds),
            (Ambient::BlockNumber, Part::Blocks, env.block.number, step.delay.blocks, limit.blocks),
        ];
        for (clock, part, now, delay, limit) in clocks.into_iter().filter(|(.., limit)| *limit > U256::ONE) {
            let before = shadow.ambient(clock, now).unwrap_or_else(|| shadow.formula.constant(now));
            let delay = self.add(shadow, (index, part), Domain::UpTo(limit - U256::ONE), delay);
            let after = shadow.formula.binary(Operation::Add, before, delay);
            shadow.set_ambient(clock, after);
        }
        self.add_arguments(shadow, &call.action.inputs, &step.calldata, |field| {
            (index, Part::Argument(field))
        });
    }

    /// Returns nothing if no generated run could have made the calls.
    pub(super) fn apply<'a>(
        &self,
        solution: &Solution,
        calls: &[Call<'a>],
        targets: &Targets<'_>,
        explorer: &Explorer<'_>,
        rng: &mut Rng,
    ) -> Option<Solved<'a>> {
        let values = solution.values.iter().map(|&(number, value)| (&self.parts[number as usize], value));
        let (first_changed, mut calls) = (values.clone().next()?.0.0, calls.to_vec());
        let is_clock = |((_, part), _): (&(usize, Part), U256)| matches!(part, Part::Seconds | Part::Blocks);
        let changes_the_past = first_changed + 1 < calls.len() || values.clone().any(is_clock);
        for (index, values) in &values.chunk_by(|((index, _), _)| *index) {
            let (Call { step, action, .. }, mut arguments) = (calls.get_mut(index)?, Vec::new());
            for ((_, part), value) in values {
                match part {
                    Part::Argument(field) => arguments.push((field, value)),
                    Part::Sender => step.sender = explorer.allowed_sender(value)?,
                    Part::Value => step.value = value,
                    Part::Seconds => step.delay.seconds = value,
                    Part::Blocks => step.delay.blocks = value,
                }
            }
            // With the same seed, the solver would know the values of `vm.random*` in advance.
            step.random_seed = rng.next_u64();
            step.delay = targets.allowed_delay(step.delay);
            step.calldata = guidance::rewrite(&action.inputs, &step.calldata, &arguments, rng).into();
        }
        Some(Solved { calls, first_changed, changes_the_past })
    }
}
