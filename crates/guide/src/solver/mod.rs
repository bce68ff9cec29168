//! Finds values of a formula's variables that turn one condition, and keep those before it as they were.
//!
//! It is a local search from the recorded run, with no promise to find what exists. Each round proposes
//! new values for single variables, by [`invert`]ing operations or else by a numeric [`scan`], and keeps
//! the one that comes closest. If that breaks an earlier condition, the next round mends it.

mod distance;
mod invert;
mod model;
mod scan;

use crate::Domain;
use alloy_primitives::U256;
use distance::Metric;
pub(crate) use distance::ONE_PERCENT;
use model::Model;
use skribe_evm::{
    Operation,
    shadow::{Formula, Role, Source, Term},
};

const MAX_ROUNDS: usize = 64;
/// The work after which a goal is given up.
const MAX_WORK: u64 = 150_000;

/// A term that is to be non-zero, or to be zero.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Aim {
    pub term: Term,
    pub holds: bool,
}

/// Each holds new values by the numbers of their variables.
pub(crate) enum Answer {
    Met(Vec<(u32, U256)>),
    /// These meet the goal, but would turn an earlier condition too.
    Astray(Vec<(u32, U256)>),
    /// These do not meet it. Holds the distance that is left, too.
    Closer(Vec<(u32, U256)>, u64),
    None,
}

/// A new value for a variable.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Move {
    variable: Term,
    value: U256,
    /// If not zero, adding a multiple of this to the value does as well.
    period: U256,
}

/// What a move achieves, the least first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Result {
    Nothing,
    /// It takes a variable back to where an earlier condition allows it to be, and so gives up the goal.
    Retreats,
    /// Holds how much of the distance is gone.
    Closer(u64),
    /// The aim is met, but the condition with this index has turned.
    Breaks(usize),
    Solves,
}

pub(crate) struct Solver<'a> {
    model: Model<'a>,
}

/// One goal while it is sought.
struct Search<'s, 'a> {
    model: &'s mut Model<'a>,
    goal: Aim,
    goal_cone: Vec<Term>,
    /// The conditions before this one have to stay as they were.
    horizon: usize,
    /// The variables that have gone as far as they can. Others have to do the rest.
    pinned: Vec<Term>,
}

impl<'a> Solver<'a> {
    pub(crate) fn new(formula: &'a mut Formula, domains: &'a [Domain]) -> Self {
        Self { model: Model::new(formula, domains) }
    }

    pub(crate) fn formula_mut(&mut self) -> &mut Formula {
        self.model.formula
    }

    pub(crate) fn work(&self) -> u64 {
        self.model.work
    }

    pub(crate) fn solve(&mut self, goal: Aim, horizon: usize) -> Answer {
        self.model.reset(Metric::Numeric);
        self.model.limit = self.model.work + MAX_WORK;
        let goal_cone = self.model.cone(goal.term);
        let mut search = Search { model: &mut self.model, goal, goal_cone, horizon, pinned: Vec::new() };
        let answer = search.run();
        let is_packed =
            |term: &Term| matches!(search.model.formula[*term].source, Source::Binary(Operation::Or, ..));
        if matches!(answer, Answer::Closer(..)) && search.goal_cone.iter().any(is_packed) {
            search.model.reset(Metric::Bitwise);
            if let met @ Answer::Met(_) = search.run() {
                return met;
            }
        }
        answer
    }
}

impl Search<'_, '_> {
    fn run(&mut self) -> Answer {
        self.pinned.clear();
        let (mut aim, mut cone, mut broken) = (self.goal, self.goal_cone.clone(), None);
        let mut answer = Answer::None;
        for _ in 0..MAX_ROUNDS {
            let Some((result, chosen)) = self.best_move(aim, &cone) else { break };
            self.model.push(chosen);
            match result {
                Result::Solves => return Answer::Met(self.model.assignments()),
                Result::Breaks(index) if Some(index) > broken => {
                    if broken.replace(index).is_none() && self.pinned.is_empty() {
                        answer = Answer::Astray(self.model.assignments());
                    }
                    let term = self.model.formula.conditions[index].term;
                    aim = Aim { term, holds: !self.model.formula[term].value.is_zero() };
                    cone = self.model.cone(term);
                }
                Result::Retreats => {
                    self.pinned.push(chosen.variable);
                    (aim, cone, broken) = (self.goal, self.goal_cone.clone(), None);
                }
                // A variable that has to move a third time is not getting there.
                Result::Closer(_) if self.model.times_moved(chosen.variable) <= 2 => {}
                _ => break,
            }
        }
        if !matches!(answer, Answer::None) || !self.model.has_moved() || self.first_broken().is_some() {
            return answer;
        }
        self.model.update(&cone);
        Answer::Closer(self.model.assignments(), distance::to(self.model, aim))
    }

    fn best_move(&mut self, aim: Aim, cone: &[Term]) -> Option<(Result, Move)> {
        let mut best: Option<(Result, Move)> = None;
        for propose in [invert::propose, scan::propose] {
            self.model.update(cone);
            let distance = distance::to(self.model, aim);
            for proposal in propose(self.model, aim, cone) {
                if self.model.is_exhausted() {
                    return best;
                }
                let result = self.judge(proposal, aim, cone, distance);
                if result > best.map_or(Result::Nothing, |(result, _)| result) {
                    best = Some((result, proposal));
                }
                if result == Result::Solves {
                    return best;
                }
            }
            let is_new = |(result, chosen): (Result, Move)| {
                !matches!(result, Result::Closer(_)) || self.model.times_moved(chosen.variable) == 0
            };
            if aim != self.goal || !self.pinned.is_empty() || best.is_some_and(is_new) {
                break;
            }
        }
        best
    }

    fn judge(&mut self, proposal: Move, aim: Aim, cone: &[Term], before: u64) -> Result {
        if self.pinned.contains(&proposal.variable) {
            return Result::Nothing;
        }
        let has_moved = self.model.times_moved(proposal.variable) > 0;
        self.model.push(proposal);
        self.model.update(cone);
        let result = match distance::to(self.model, aim) {
            after if after >= before => Result::Nothing,
            0 if aim != self.goal && has_moved && !self.keeps_goal() => Result::Retreats,
            _ if aim != self.goal && !self.keeps_goal() => Result::Nothing,
            0 if aim == self.goal && matches!(self.model.domain(proposal.variable), Domain::Length(_)) => {
                Result::Solves
            }
            0 => self.first_broken().map_or(Result::Solves, Result::Breaks),
            after => Result::Closer(before - after),
        };
        self.model.pop();
        result
    }

    fn keeps_goal(&mut self) -> bool {
        self.model.update(&self.goal_cone);
        self.model.meets(self.goal)
    }

    fn first_broken(&mut self) -> Option<usize> {
        let mut next = Term::default();
        for index in 0..self.horizon {
            let condition = self.model.formula.conditions[index];
            let holds = !self.model.formula[condition.term].value.is_zero();
            // To fail an earlier assertion is as good, and to share a key does no harm.
            let binds = condition.role != Role::Assertion && (holds || condition.role != Role::SameKey);
            if binds && self.model.is_affected(condition.term) {
                Formula::span(next, condition.term).for_each(|term| self.model.compute(term));
                next = next.max(condition.term.next());
                if !self.model.meets(Aim { term: condition.term, holds }) {
                    return Some(index);
                }
            }
        }
        self.model.work += self.horizon as u64 * 2;
        None
    }
}
