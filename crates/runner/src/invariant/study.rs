//! Following a sequence under a shadow, and one more call to each function after it, and trying what the
//! solver makes of them.

use super::{
    chain::Outcome,
    explorer::Call,
    guide::Guide,
    run::{Charge, Run},
    targets::Targets,
};
use crate::{
    executor::Checkpoint,
    guidance::{self, Variables},
};
use alloy_primitives::U256;
use itertools::Itertools;
use skribe_evm::{
    Env, Operation,
    shadow::{Ambient, Shadow},
};
use skribe_fuzz::{Field, Scalar};
use skribe_guide::{Domain, Effort, Origin, Problem, Solution};

/// The arguments of this many of the last calls are variables.
const FOLLOWED_CALLS: usize = 10;
/// At most this many functions are tried after a sequence.
const PROBES: usize = 24;
/// A study is followed for at least this long, even if the budget does not cover it.
const LEAST_STUDY: Effort = Effort::micros(5000);

enum Part {
    Argument(Field),
    Sender,
    Value,
    Seconds,
    Blocks,
}

/// A sequence that has been followed.
struct Study<'c, 'a> {
    charge: &'c Charge<'a>,
    shadow: Option<Box<Shadow>>,
    /// Each with the index of its call.
    variables: Variables<(usize, Part)>,
    /// Of making the sequence.
    effort: Effort,
}

/// The state after the first so many calls of a sequence.
type Midway<'s> = (usize, &'s Checkpoint);

impl<'a> Guide<'a> {
    pub(super) fn study(&mut self, charge: &Charge<'a>, mut calls: Vec<Call<'a>>) -> Option<()> {
        let followed = calls.split_off(calls.len().saturating_sub(FOLLOWED_CALLS));
        let mut run = self.replay(charge, calls, self.guidance.coverage.clone());
        let shadow = Some(guidance::shadow(self.guidance.budget.left().max(LEAST_STUDY)));
        let mut study = Study { charge, shadow, variables: Variables::default(), effort: Effort::default() };
        let count = followed.len();
        // After a discard the variables would belong to calls that are not there.
        let outcomes = (1..).zip(followed).map(|(number, call)| {
            self.follow(&mut study, &mut run, call, number == count).filter(|it| *it != Outcome::Discarded)
        });
        let last = outcomes.collect::<Option<Vec<_>>>().map(|outcomes| outcomes.last().copied());
        let (calls, end) = (run.calls.clone(), run.chain.executor.checkpoint());
        study.effort = run.effort;
        self.finish(run, Origin::Varied);
        let mark = study.shadow.as_ref()?.mark();
        let probes = match last? {
            None | Some(Outcome::Succeeded) => self.explorer.one_call_each(PROBES, &mut self.rng),
            _ => Vec::new(),
        };
        self.solve(&mut study, &calls, 0, None);

        let known = study.variables.parts.len();
        for probe in probes {
            if self.guidance.budget.is_spent() || !charge.needs(0) {
                break;
            }
            study.shadow.as_mut()?.rewind(&mark);
            study.variables.truncate(known);
            let mut run = self.resume(charge, &calls, &end);
            let outcome = self.follow(&mut study, &mut run, probe.clone(), true);
            self.finish(run, Origin::Varied);
            if outcome.is_some() {
                self.solve(
                    &mut study,
                    &[&calls[..], &[probe]].concat(),
                    mark.conditions,
                    Some((calls.len(), &end)),
                );
            }
        }
        Some(())
    }

    fn resume<'c>(&self, charge: &'c Charge<'a>, made: &[Call<'a>], at: &Checkpoint) -> Run<'c, 'a> {
        let mut run = self.start(charge, at, self.guidance.coverage.clone());
        run.calls = made.to_vec();
        run
    }

    /// Makes a call whose every part is a variable.
    fn follow(
        &mut self,
        study: &mut Study<'_, 'a>,
        run: &mut Run<'_, 'a>,
        call: Call<'a>,
        is_due: bool,
    ) -> Option<Outcome> {
        let mut shadow = study.shadow.take()?;
        let steps = shadow.steps;
        let env = run.chain.executor.env_mut();
        declare(&mut study.variables, &mut shadow, (run.calls.len(), &call), study.charge.targets, env);
        run.chain.executor.evm_mut().shadow = Some(shadow);
        let outcome = self.make(run, call, is_due);
        study.shadow = run.chain.executor.evm_mut().shadow.take();
        self.guidance.budget.spend(Effort::of_following(study.shadow.as_ref()?.steps - steps));
        outcome
    }

    /// Tries the solutions for the conditions from `first_goal` on.
    fn solve(
        &mut self,
        study: &mut Study<'_, 'a>,
        calls: &[Call<'a>],
        first_goal: usize,
        midway: Option<Midway<'_>>,
    ) {
        let Some(shadow) = &mut study.shadow else { return };
        let each = Effort(study.effort.0 / calls.len().max(1) as u64) + Effort::of_running(3, 0);
        let solutions = self.guidance.solve(Problem {
            formula: &mut shadow.formula,
            domains: &study.variables.domains,
            first_goal,
            cost_of_trying: if midway.is_some() { each } else { each + study.effort },
            takes_near_misses: true,
        });
        let cost_of_study = study.effort + Effort::of_following(shadow.steps);
        for solution in solutions {
            let Some((first_changed, mut solved)) = self.apply(study, calls, &solution) else { continue };
            let run = match midway.filter(|(made, _)| first_changed >= *made) {
                Some((made, state)) => {
                    let mut run = self.resume(study.charge, &calls[..made], state);
                    solved.drain(made..).for_each(|call| _ = self.make(&mut run, call, true));
                    run
                }
                None => self.replay(study.charge, solved, self.guidance.coverage.clone()),
            };
            if let Some(promise) = self.finish(run, Origin::Solved) {
                self.guidance.reward(promise, cost_of_study);
            }
        }
    }

    /// The calls with a solution's values, and the index of the first that it changes. Returns nothing if
    /// no generated run could have made them.
    fn apply(
        &mut self,
        study: &Study<'_, 'a>,
        calls: &[Call<'a>],
        solution: &Solution,
    ) -> Option<(usize, Vec<Call<'a>>)> {
        let values =
            solution.values.iter().map(|&(number, value)| (&study.variables.parts[number as usize], value));
        let (first, mut solved) = (values.clone().next()?.0.0, calls.to_vec());
        for (index, values) in &values.chunk_by(|((index, _), _)| *index) {
            let (Call { step, action, .. }, mut arguments) = (solved.get_mut(index)?, Vec::new());
            for ((_, part), value) in values {
                match part {
                    Part::Argument(field) => arguments.push((field, value)),
                    Part::Sender => step.sender = self.explorer.allowed_sender(value)?,
                    Part::Value => step.value = value,
                    Part::Seconds => step.delay.seconds = value,
                    Part::Blocks => step.delay.blocks = value,
                }
            }
            step.delay = study.charge.targets.allowed_delay(step.delay);
            step.calldata =
                guidance::rewrite(&action.inputs, &step.calldata, &arguments, &mut self.rng).into();
        }
        Some((first, solved))
    }
}

fn declare(
    variables: &mut Variables<(usize, Part)>,
    shadow: &mut Shadow,
    (index, call): (usize, &Call<'_>),
    targets: &Targets<'_>,
    env: &Env,
) {
    let (step, limit) = (&call.step, targets.delay_limit);
    let sender = step.sender.into_word().into();
    let sender = variables.add(shadow, (index, Part::Sender), Domain::Scalar(Scalar::Address), sender);
    shadow.set_ambient(Ambient::Sender, sender);
    let value = (!call.action.max_value.is_zero()).then(|| {
        variables.add(shadow, (index, Part::Value), Domain::UpTo(call.action.max_value), step.value)
    });
    shadow.set_ambient(Ambient::Value, value.unwrap_or_default());
    let clocks = [
        (Ambient::Timestamp, Part::Seconds, env.block.timestamp, step.delay.seconds, limit.seconds),
        (Ambient::BlockNumber, Part::Blocks, env.block.number, step.delay.blocks, limit.blocks),
    ];
    for (clock, part, now, delay, limit) in clocks.into_iter().filter(|(.., limit)| *limit > U256::ONE) {
        let before = shadow.ambient(clock, now).unwrap_or_else(|| shadow.formula.constant(now));
        let delay = variables.add(shadow, (index, part), Domain::UpTo(limit - U256::ONE), delay);
        let after = shadow.formula.binary(Operation::Add, before, delay);
        shadow.set_ambient(clock, after);
    }
    variables
        .add_arguments(shadow, &call.action.inputs, &step.calldata, |field| (index, Part::Argument(field)));
}
