//! Which conditions of a formula are worth solving for, and in which order.

use crate::{
    Budget, Coverage, Domain, Effort,
    coverage::digest,
    solver::{Aim, Answer, Solver},
};
use alloy_primitives::{U256, map::HashMap};
use skribe_evm::{
    Operation,
    shadow::{Condition, Formula, Role, Source, Term},
};

/// A condition in a loop is tried in this many of its last turns.
const TURNS_TRIED: u32 = 4;
/// The part of the budget that is left which one formula's lesser goals may use, in percent.
const LESSER_SHARE: u64 = 40;

/// What a run computed, and what it would cost to try other inputs.
pub struct Problem<'a> {
    pub formula: &'a mut Formula,
    /// By the number of each variable.
    pub domains: &'a [Domain],
    /// The conditions before this one are kept to, but are no goals.
    pub first_goal: usize,
    pub cost_of_trying: Effort,
    /// Whether inputs that only come closer are of use, as they are when more calls can follow.
    pub takes_near_misses: bool,
}

#[derive(Debug)]
pub struct Solution {
    /// New values for some variables, by their numbers.
    pub values: Vec<(u32, U256)>,
    /// Whether it makes two values equal that decide a branch, which chance is unlikely to.
    pub is_needle: bool,
}

/// The best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// An equality that leads to new code or fails an assertion.
    Needle,
    /// Any other condition that does.
    Unreached,
    /// An equality that leads to known code, but perhaps in a new setting.
    Coincidence,
    /// The two values on either side of an inequality's turning point.
    Boundary,
}

struct Goal {
    rank: Rank,
    key: u64,
    condition: usize,
    /// For a boundary, by how much the left side is to be less than the right.
    gap: u8,
}

/// How often each goal has come up. One that is met again and again is tried more and more rarely.
#[derive(Default)]
pub struct Goals {
    met: HashMap<u64, u32>,
}

impl Goals {
    /// Solves for as many goals as `budget` can pay the solving and the trying of. It pays only the first.
    pub fn pursue(
        &mut self,
        problem: Problem<'_>,
        coverage: &Coverage,
        budget: &mut Budget,
    ) -> Vec<Solution> {
        let goals = list(problem.formula, problem.first_goal, coverage);
        let mut solver = Solver::new(problem.formula, problem.domains);
        let (mut solutions, mut lesser_limit) = (Vec::<Solution>::new(), None);
        let limit = budget.left().0;
        for goal in goals {
            let used = solver.work() + problem.cost_of_trying.0 * solutions.len() as u64;
            let is_lesser = goal.rank >= Rank::Coincidence;
            let share = used + Effort(limit.saturating_sub(used)).percent(LESSER_SHARE).0;
            if used >= if is_lesser { *lesser_limit.get_or_insert(share) } else { limit } {
                break;
            }
            let met = self.met.entry(goal.key).or_default();
            *met = met.saturating_add(1);
            // 1, 2, 3, 4, 6, 8, 12, 16 and so on.
            if *met >> met.trailing_zeros() > 3 {
                continue;
            }
            let is_needle = matches!(goal.rank, Rank::Needle | Rank::Coincidence);
            let Some(aim) = goal.aim(solver.formula_mut()) else { continue };
            let values = match solver.solve(aim, goal.condition) {
                Answer::Met(values) => {
                    *met = met.saturating_mul(if is_lesser { 16 } else { 1 });
                    values
                }
                Answer::Astray(values) if goal.rank == Rank::Needle => values,
                Answer::Closer(values) if problem.takes_near_misses && !is_lesser => values,
                _ => continue,
            };
            if solutions.iter().all(|other| other.values != values) {
                solutions.push(Solution { values, is_needle });
            }
        }
        budget.spend(Effort(solver.work()));
        solutions
    }
}

impl Goal {
    fn aim(&self, formula: &mut Formula) -> Option<Aim> {
        let term = formula.conditions[self.condition].term;
        if self.rank != Rank::Boundary {
            return Some(Aim { term, holds: formula[term].value.is_zero() });
        }
        let Source::Binary(_, a, b) = formula[core(formula, term)].source else { return None };
        let a = formula.with_constant(Operation::Add, a, U256::from(self.gap));
        let term = formula.binary(Operation::Eq, a, b);
        formula[term].value.is_zero().then_some(Aim { term, holds: true })
    }
}

/// Within a rank the latest condition comes first, as it lies deepest.
fn list(formula: &Formula, first: usize, coverage: &Coverage) -> Vec<Goal> {
    let places: Vec<_> = formula.conditions[first..].iter().map(|it| place(formula, it)).collect();
    let mut turns = HashMap::<u64, (u32, u32)>::default();
    places.iter().for_each(|place| turns.entry(*place).or_default().0 += 1);
    let mut goals = Vec::new();
    for (index, place) in places.into_iter().enumerate().rev() {
        let (earlier, later) = turns.entry(place).or_default();
        (*earlier, *later) = (*earlier - 1, *later + 1);
        if *later > TURNS_TRIED {
            continue;
        }
        let Condition { term, role } = formula.conditions[first + index];
        let mut add = |rank, gap: u8| {
            let key = digest([
                place,
                (*earlier).into(),
                (rank == Rank::Boundary).into(),
                gap.into(),
                formula[term].value.is_zero().into(),
            ]);
            goals.push(Goal { rank, key, condition: first + index, gap });
        };
        let is_unreached = match role {
            Role::Branch(other) => !coverage.has(other),
            Role::Assertion => true,
            Role::Assumption => formula[term].value.is_zero(),
            Role::SameKey => false,
        };
        let comparison = &formula[core(formula, term)];
        let is_inequality = matches!(comparison.source, Source::Binary(Operation::Lt | Operation::SLt, ..));
        let needs_equality = match comparison.source {
            Source::Binary(Operation::Eq | Operation::And, ..) => comparison.value.is_zero(),
            _ => !is_inequality && !comparison.value.is_zero(),
        };
        match (is_unreached, needs_equality) {
            (true, true) => add(Rank::Needle, 0),
            (true, false) => add(Rank::Unreached, 0),
            (false, true) if role != Role::Assumption => add(Rank::Coincidence, 0),
            _ => {}
        }
        if is_inequality {
            [0, 1].into_iter().for_each(|gap| add(Rank::Boundary, gap));
        }
    }
    goals.sort_by_key(|goal| goal.rank);
    goals
}

/// Tells conditions apart by where their values were made, since many share the branch of a helper.
fn place(formula: &Formula, condition: &Condition) -> u64 {
    let site = if let Role::Branch(edge) = condition.role { edge.0 >> 1 } else { 0 };
    let comparison = &formula[core(formula, condition.term)];
    let origins = comparison.source.operands().map(|operand| formula[operand].origin);
    origins.fold(digest([site, comparison.origin.into()]), |place, origin| digest([place, origin.into()]))
}

/// `term` without the tests for zero around it.
fn core(formula: &Formula, mut term: Term) -> Term {
    while let Some(inner) = formula.negated(term) {
        term = inner;
    }
    term
}
