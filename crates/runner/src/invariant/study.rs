//! Following a sequence under a shadow, and one more call to each function after it, and trying what the
//! solver makes of them.

use super::{
    chain::Outcome,
    explorer::Call,
    guide::Guide,
    relate::Relator,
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
use skribe_guide::{Domain, Effort, Problem, Promise, Solution, SolutionKind};

/// The arguments of this many of the last calls are variables.
const FOLLOWED_CALLS: usize = 10;
/// How many calls are tried after a sequence.
const LEAST_PROBES: usize = 6;
const MOST_PROBES: usize = 24;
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
    /// About what the study of a longer sequence will cost.
    cost: Effort,
    promise: Promise,
    /// The first condition of the last call. Those of earlier calls were goals when they were last.
    first_goal: usize,
}

/// The state after the first so many calls of a sequence.
type Midway<'s> = (usize, &'s Checkpoint);

impl<'a> Guide<'a> {
    pub(super) fn study(
        &mut self,
        charge: &Charge<'a>,
        mut calls: Vec<Call<'a>>,
        promise: Promise,
    ) -> Option<()> {
        let followed = calls.split_off(calls.len().saturating_sub(FOLLOWED_CALLS));
        let mut run = self.replay(charge, calls, self.guidance.coverage.clone());
        let shadow = Some(charge.test.shadow(self.guidance.budget.left().max(LEAST_STUDY)));
        let mut study = Study {
            charge,
            shadow,
            variables: Variables::default(),
            effort: Effort::default(),
            cost: Effort::default(),
            promise,
            first_goal: 0,
        };
        let count = followed.len();
        // After a discard the variables would belong to calls that are not there.
        let outcomes = (1..).zip(followed).map(|(number, call)| {
            self.follow(&mut study, &mut run, call, number == count).filter(|it| *it != Outcome::Discarded)
        });
        let last = outcomes.collect::<Option<Vec<_>>>().map(|outcomes| outcomes.last().copied());
        let (calls, end) = (run.calls.clone(), run.chain.executor.checkpoint());
        study.effort = run.effort;
        self.finish(run);
        let mark = study.shadow.as_ref()?.mark();
        study.cost = study.effort
            + Effort::of_following(study.shadow.as_ref()?.steps)
            + Effort::of_running(10 * LEAST_PROBES as u64, 0);
        let probes = match last? {
            None | Some(Outcome::Succeeded) => self.probes(&calls, promise),
            _ => Vec::new(),
        };
        self.solve(&mut study, &calls, None);

        let known = study.variables.parts.len();
        for (probe, is_followed) in probes {
            if self.guidance.budget.is_spent() || !charge.needs(0) {
                break;
            }
            study.shadow.as_mut()?.rewind(&mark);
            study.variables.truncate(known);
            let mut run = self.resume(charge, &calls, &end);
            let outcome = match is_followed {
                true => self.follow(&mut study, &mut run, probe.clone(), true),
                false => self.make(&mut run, probe.clone(), true),
            };
            if let Some(promise) = self.finish(run) {
                self.guidance.reward(promise, study.cost);
            }
            if is_followed && outcome.is_some() {
                let function = probe.step.function();
                let longer = [&calls[..], &[probe]].concat();
                match self.solve(&mut study, &longer, Some((calls.len(), &end))) {
                    true => self.stubborn.insert(function),
                    false => self.stubborn.remove(&function),
                };
            }
        }
        Some(())
    }

    /// The calls to try after `made`, and whether to follow each. The stubborn functions are always followed,
    /// and the others where the sequence is promising.
    fn probes(&mut self, made: &[Call<'a>], promise: Promise) -> Vec<(Call<'a>, bool)> {
        let mut probes = Vec::new();
        for turn in 0..LEAST_PROBES {
            for mut call in self.explorer.one_call_each(MOST_PROBES, &mut self.rng) {
                Relator::after(made).relate(&mut call, made, &self.explorer, &mut self.rng);
                let is_followed = turn == 0
                    && (promise > Promise::NewState || self.stubborn.contains(&call.step.function()));
                probes.push((call, is_followed));
            }
            if probes.len() >= LEAST_PROBES {
                break;
            }
        }
        probes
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
        study.first_goal = shadow.formula.conditions.len();
        let env = run.chain.executor.env_mut();
        declare(&mut study.variables, &mut shadow, (run.calls.len(), &call), study.charge.targets, env);
        run.chain.executor.evm_mut().shadow = Some(shadow);
        let outcome = self.make(run, call, is_due);
        study.shadow = run.chain.executor.evm_mut().shadow.take();
        self.guidance.budget.spend(Effort::of_following(study.shadow.as_ref()?.steps - steps));
        outcome
    }

    /// Tries the solutions for the conditions of the last call. Returns whether an equality was in the way.
    fn solve(&mut self, study: &mut Study<'_, 'a>, calls: &[Call<'a>], midway: Option<Midway<'_>>) -> bool {
        let Some(shadow) = &mut study.shadow else { return false };
        let each = Effort(study.effort.0 / calls.len().max(1) as u64) + Effort::of_running(3, 0);
        let solutions = self.guidance.solve(Problem {
            formula: &mut shadow.formula,
            domains: &study.variables.domains,
            first_goal: study.first_goal,
            cost_of_trying: if midway.is_some() { each } else { each + study.effort },
            takes_near_misses: true,
            is_new_ground: study.promise >= Promise::Frontier && midway.is_none(),
        });
        for solution in solutions.found {
            let Some((first_changed, mut solved)) = self.apply(study, calls, &solution) else { continue };
            let is_clock = |number: u32| {
                matches!(study.variables.parts[number as usize].1, Part::Seconds | Part::Blocks)
            };
            let concerns_the_past = first_changed + 1 < calls.len()
                || solution.values.iter().any(|(number, _)| is_clock(*number));
            let run = match midway.filter(|(made, _)| first_changed >= *made) {
                Some((made, state)) => {
                    let mut run = self.resume(study.charge, &calls[..made], state);
                    solved.drain(made..).for_each(|call| _ = self.make(&mut run, call, true));
                    run
                }
                None => self.replay(study.charge, solved, self.guidance.coverage.clone()),
            };
            let landmark = match solution.kind {
                SolutionKind::Nearest => Some(Promise::Progress),
                // What a call's own arguments lead to shows in the states that it leaves.
                SolutionKind::Equality | SolutionKind::Boundary if concerns_the_past => {
                    Some(Promise::NewState)
                }
                _ => None,
            };
            let has_effect = run.calls.len() == calls.len()
                && run.calls.last().is_some_and(|call| call.outcome == Outcome::Succeeded);
            let landmark = landmark.filter(|_| has_effect).map(|promise| (promise, run.calls.clone()));
            let promise = match (self.finish(run), landmark) {
                (reached, Some((promise, calls))) if reached < Some(promise) => {
                    Some(self.keep_whole(calls, promise))
                }
                (reached, _) => reached,
            };
            promise.into_iter().for_each(|promise| self.guidance.reward(promise, study.cost));
        }
        solutions.has_open_needle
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
