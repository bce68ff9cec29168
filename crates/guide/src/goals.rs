//! Which conditions of a formula are worth solving for, and in which order.

use crate::{
    Budget, Coverage, Domain, Effort,
    coverage::digest,
    solver::{Aim, Answer, ONE_PERCENT, Solver},
};
use alloy_primitives::{U256, map::HashMap};
use skribe_evm::{
    Operation,
    shadow::{Condition, Formula, Role, Source},
};
use std::mem::replace;

/// A new goal starts with what it would earn by coming up this often.
const FIRST_INCOMES: i64 = 16;
/// A solution costs its goal as much as trying it this many times.
const TRIALS_CHARGED: i64 = 3;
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
    /// Whether the run reached new code, so that goals which were given up get another try.
    pub is_new_ground: bool,
}

#[derive(Debug)]
pub struct Solution {
    /// New values for some variables, by their numbers.
    pub values: Vec<(u32, U256)>,
    pub kind: SolutionKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SolutionKind {
    /// It makes two values equal, which chance is unlikely to.
    Equality,
    /// It puts a value at a turning point.
    Boundary,
    /// It misses, but comes nearer than any before it.
    Nearest,
    Other,
}

#[derive(Default)]
pub struct Solutions {
    pub found: Vec<Solution>,
    /// Whether an equality stood between the run and new code, so that another state may be worth a look.
    pub has_open_needle: bool,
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

/// What has become of each goal so far.
#[derive(Default)]
pub struct Goals {
    records: HashMap<u64, Record>,
}

struct Record {
    /// It grows whenever the goal comes up, and each attempt is paid from it. So a goal that is quickly
    /// given up is tried in every new state, and a dear one ever more rarely.
    credit: i64,
    /// The least distance that a near miss has left.
    closest: u64,
}

impl Rank {
    /// What a goal earns each time that it comes up.
    fn income(self) -> i64 {
        if self == Self::Needle { 4000 } else { 400 }
    }
}

impl Goals {
    /// Solves for as many goals as `budget` can pay the solving and the trying of. It pays only the first.
    pub fn pursue(&mut self, problem: Problem<'_>, coverage: &Coverage, budget: &mut Budget) -> Solutions {
        let goals = list(problem.formula, problem.first_goal, coverage);
        let mut solver = Solver::new(problem.formula, problem.domains);
        let (mut solutions, mut lesser_limit) = (Solutions::default(), None);
        let (limit, cost_of_trying) = (budget.left().0, problem.cost_of_trying.0);
        for goal in goals {
            let used = solver.work() + cost_of_trying * solutions.found.len() as u64;
            let share = used + Effort(limit.saturating_sub(used)).percent(LESSER_SHARE).0;
            if used >= if goal.rank >= Rank::Coincidence { *lesser_limit.get_or_insert(share) } else { limit }
            {
                break;
            }
            let fresh = Record { credit: FIRST_INCOMES * goal.rank.income(), closest: u64::MAX };
            let record = self.records.entry(goal.key).or_insert(fresh);
            record.credit =
                record.credit.max(if problem.is_new_ground { 0 } else { i64::MIN }) + goal.rank.income();
            solutions.has_open_needle |= goal.rank == Rank::Needle;
            let Some(aim) = (record.credit > 0).then(|| goal.aim(solver.formula_mut())).flatten() else {
                continue;
            };
            let before = solver.work();
            let answer = solver.solve(aim, goal.condition);
            record.credit -= (solver.work() - before) as i64;
            if let Some(solution) = record.take(answer, goal.rank, problem.takes_near_misses)
                && solutions.found.iter().all(|other| other.values != solution.values)
            {
                record.credit -= if solution.kind == SolutionKind::Nearest {
                    0
                } else {
                    TRIALS_CHARGED * cost_of_trying as i64
                };
                solutions.found.push(solution);
            }
        }
        budget.spend(Effort(solver.work()));
        solutions
    }
}

impl Record {
    /// The solution in `answer`, if it is worth trying.
    fn take(&mut self, answer: Answer, rank: Rank, takes_near_misses: bool) -> Option<Solution> {
        let (values, kind) = match (answer, rank) {
            (Answer::Met(values) | Answer::Astray(values), Rank::Needle) => (values, SolutionKind::Equality),
            (Answer::Met(values), Rank::Unreached) => (values, SolutionKind::Other),
            (Answer::Met(values), Rank::Coincidence) => (values, SolutionKind::Equality),
            (Answer::Met(values), Rank::Boundary) => (values, SolutionKind::Boundary),
            (Answer::Closer(values, distance), Rank::Needle | Rank::Unreached)
                if takes_near_misses && distance < self.closest.saturating_sub(ONE_PERCENT) =>
            {
                let is_first = replace(&mut self.closest, distance) == u64::MAX;
                (values, if is_first { SolutionKind::Other } else { SolutionKind::Nearest })
            }
            _ => return None,
        };
        Some(Solution { values, kind })
    }
}

impl Goal {
    fn aim(&self, formula: &mut Formula) -> Option<Aim> {
        let term = formula.conditions[self.condition].term;
        if self.rank != Rank::Boundary {
            return Some(Aim { term, holds: formula[term].value.is_zero() });
        }
        let Source::Binary(_, a, b) = formula[formula.core(term)].source else { return None };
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
        let comparison = &formula[formula.core(term)];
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
    let comparison = &formula[formula.core(condition.term)];
    let origins = comparison.source.operands().map(|operand| formula[operand].origin);
    origins.fold(digest([site, comparison.origin.into()]), |place, origin| digest([place, origin.into()]))
}
