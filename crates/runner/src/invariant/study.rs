//! Following a sequence under a shadow, and one more call to each function after it, and trying what the
//! solver makes of them.

use super::{
    chain::Outcome,
    explorer::Call,
    guide::Guide,
    parts::{Parts, Solved},
    relate::Relator,
    run::{Charge, Run},
};
use crate::executor::Checkpoint;
use skribe_evm::shadow::Shadow;
use skribe_guide::{Effort, Problem, Promise, SolutionKind};

/// The parts of this many of the last calls are variables.
const FOLLOWED_CALLS: usize = 10;
/// How many calls are tried after a sequence.
const LEAST_PROBES: usize = 8;
const MOST_PROBES: usize = 24;
/// A function stays stubborn until it has been followed this often with no equality in the way.
const PATIENCE: u8 = 12;
/// A study is followed for at least this long, even if the budget does not cover it.
const LEAST_STUDY: Effort = Effort::micros(5000);

/// A sequence that is being followed.
struct Study<'c, 'a> {
    charge: &'c Charge<'a>,
    promise: Promise,
    /// The machine has it while a call runs.
    shadow: Option<Box<Shadow>>,
    parts: Parts,
    /// The first condition of the last call. Those of earlier calls were goals when they were last.
    first_goal: usize,
    /// What the last call used.
    gas: u64,
    /// Of making the sequence.
    effort: Effort,
    /// About what the study of a longer sequence will cost.
    cost: Effort,
}

impl<'a> Guide<'a> {
    /// Tries more calls after `calls` only if it `explores`.
    pub(super) fn study(
        &mut self,
        charge: &Charge<'a>,
        mut calls: Vec<Call<'a>>,
        promise: Promise,
        explores: bool,
    ) -> Option<()> {
        let followed = calls.split_off(calls.len().saturating_sub(FOLLOWED_CALLS));
        let mut run = self.replay(charge, calls);
        let shadow = Some(charge.test.shadow(self.guidance.budget.left().max(LEAST_STUDY)));
        let (parts, first_goal, gas, effort, cost) = Default::default();
        let mut study = Study { charge, promise, shadow, parts, first_goal, gas, effort, cost };
        let count = followed.len();
        // After a discard the variables would belong to calls that are not there.
        let last = (1..).zip(followed).try_fold(Outcome::Succeeded, |_, (number, call)| {
            self.follow(&mut study, &mut run, call, number == count).filter(|it| *it != Outcome::Discarded)
        });
        let (calls, end) = (run.calls.clone(), run.chain.executor.checkpoint());
        study.effort = run.effort;
        self.finish(run);
        let (shadow, explores) = (study.shadow.as_ref()?, last? == Outcome::Succeeded && explores);
        study.cost = study.effort
            + Effort::of_following(shadow.steps)
            + Effort::of_running(8 * LEAST_PROBES as u64, 0);
        let (mark, known) = (shadow.mark(), study.parts.parts.len());
        // They are drawn while the explorer still knows the sequence's contracts and values.
        let probes = if explores { self.probes(&calls, promise) } else { Vec::new() };
        self.solve(&mut study, &calls, None);

        for (probe, is_followed) in probes {
            if self.guidance.budget.is_spent() || !charge.needs(0) {
                break;
            }
            study.shadow.as_mut()?.rewind(&mark);
            study.parts.truncate(known);
            let mut run = self.resume(charge, &calls, &end);
            let outcome = match is_followed {
                true => self.follow(&mut study, &mut run, probe.clone(), true),
                false => self.make(&mut run, probe.clone(), true),
            };
            self.finish(run).into_iter().for_each(|promise| self.guidance.reward(promise, study.cost));
            if is_followed && outcome.is_some() {
                self.solve(&mut study, &[&calls[..], &[probe]].concat(), Some(&end));
            }
        }
        Some(())
    }

    /// The calls to try after `made`, and whether to follow each.
    fn probes(&mut self, made: &[Call<'a>], promise: Promise) -> Vec<(Call<'a>, bool)> {
        let mut probes = Vec::new();
        while probes.len() < LEAST_PROBES {
            let is_first_turn = probes.is_empty();
            for mut call in self.explorer.one_call_each(MOST_PROBES, &mut self.rng) {
                Relator::after(made).relate(&mut call, made, &self.explorer, &mut self.rng);
                let function = call.step.function();
                // What has led to a new state may well lead on from it.
                let has_led_here = promise == Promise::NewState
                    && made.last().is_some_and(|last| last.step.function() == function);
                let is_suspect = has_led_here || self.stubborn.contains_key(&function);
                probes.push((call, is_first_turn && (promise > Promise::NewState || is_suspect)));
            }
        }
        probes
    }

    fn resume<'c>(&self, charge: &'c Charge<'a>, made: &[Call<'a>], at: &Checkpoint) -> Run<'c, 'a> {
        let mut run = self.start(charge, at);
        run.calls = made.to_vec();
        run
    }

    /// Makes a call whose every part is a variable.
    fn follow(
        &mut self,
        study: &mut Study<'_, 'a>,
        run: &mut Run<'_, 'a>,
        call: Call<'a>,
        is_last: bool,
    ) -> Option<Outcome> {
        let mut shadow = study.shadow.take()?;
        let steps = shadow.steps;
        study.first_goal = shadow.formula.conditions.len();
        let env = run.chain.executor.env_mut();
        study.parts.declare(&mut shadow, (run.calls.len(), &call), study.charge.targets, env);
        run.chain.executor.evm_mut().shadow = Some(shadow);
        let outcome = self.make(run, call, is_last);
        (study.shadow, study.gas) = (run.chain.executor.evm_mut().shadow.take(), run.chain.step_gas);
        self.guidance.budget.spend(Effort::of_following(study.shadow.as_ref()?.steps - steps));
        outcome
    }

    /// Tries the solutions for the conditions of the last call. If that is a probe, it was made in the state `before`.
    fn solve(
        &mut self,
        study: &mut Study<'_, 'a>,
        calls: &[Call<'a>],
        before: Option<&Checkpoint>,
    ) -> Option<()> {
        let (function, earlier) =
            calls.split_last().map(|(last, earlier)| (last.step.function(), earlier))?;
        let each = Effort(study.effort.0 / calls.len() as u64) + Effort::of_running(3, 0);
        let least_for_new_ground = if before.is_some() { Promise::Breakthrough } else { Promise::Frontier };
        let solutions = self.guidance.solve(Problem {
            formula: &mut study.shadow.as_mut()?.formula,
            domains: &study.parts.domains,
            first_goal: study.first_goal,
            cost_of_trying: if before.is_some() { each } else { each + study.effort },
            takes_near_misses: true,
            is_new_ground: study.promise >= least_for_new_ground
                || (study.promise == Promise::NewState
                    && earlier.last().is_some_and(|last| last.step.function() == function)),
        });
        let patience = self.stubborn.remove(&function).unwrap_or_default().saturating_sub(1);
        let patience = if solutions.has_open_needle { PATIENCE } else { patience };
        self.stubborn.extend((patience > 0).then_some((function, patience)));
        for solution in solutions.found {
            let solved =
                study.parts.apply(&solution, calls, study.charge.targets, &self.explorer, &mut self.rng);
            let Some(Solved { calls: mut solved, first_changed, changes_the_past }) = solved else {
                continue;
            };
            let run = match before.filter(|_| first_changed == earlier.len()) {
                Some(state) => {
                    let mut run = self.resume(study.charge, earlier, state);
                    self.make(&mut run, solved.pop()?, true);
                    run
                }
                None => self.replay(study.charge, solved),
            };
            if run.calls.len() == calls.len() {
                self.appraise(study, run, solution.kind, changes_the_past);
            } else {
                self.finish(run);
            }
        }
        Some(())
    }

    /// Keeps a solved sequence for what it reached, or else for what it was solved for.
    fn appraise(
        &mut self,
        study: &Study<'_, 'a>,
        run: Run<'_, 'a>,
        kind: SolutionKind,
        changes_the_past: bool,
    ) -> Option<()> {
        let (calls, went_further) = (run.calls.clone(), run.chain.step_gas > study.gas);
        let reached = self.finish(run).filter(|promise| *promise > Promise::Slight);
        let has_effect = calls.last()?.outcome == Outcome::Succeeded;
        let promise = match kind {
            _ if reached == Some(Promise::Breakthrough) => Promise::Breakthrough,
            SolutionKind::Nearest if has_effect => self.keep_whole(calls, Promise::Progress),
            _ if let Some(promise) = reached => promise,
            // What a call's own arguments lead to shows in the states that it leaves.
            SolutionKind::Equality | SolutionKind::Boundary if has_effect && changes_the_past => {
                self.keep_whole(calls, Promise::NewState)
            }
            // Known code may lie between this condition and the next, as in a later stage of a state machine.
            SolutionKind::Equality if went_further => {
                self.carry_on(calls);
                return None;
            }
            _ => return None,
        };
        self.guidance.reward(promise, study.cost);
        Some(())
    }
}
