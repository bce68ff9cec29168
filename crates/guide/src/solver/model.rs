//! A formula's values under some moves. Only the terms that are asked for are brought up to date.

use super::{Aim, Move, distance::Metric};
use crate::Domain;
use alloy_primitives::U256;
use skribe_evm::{
    Operation,
    shadow::{Formula, Source, Term},
};

pub(super) struct Model<'a> {
    pub formula: &'a mut Formula,
    domains: &'a [Domain],
    pub metric: Metric,
    /// A later one for the same variable wins.
    moves: Vec<Move>,
    /// The variables that have moved, as in `Node::variables`.
    moved: u64,
    values: Vec<U256>,
    /// The last search for a cone that came by each term.
    visits: Vec<u32>,
    searches: u32,
    /// In the unit of `Effort`.
    pub work: u64,
    pub limit: u64,
}

impl<'a> Model<'a> {
    pub(super) fn new(formula: &'a mut Formula, domains: &'a [Domain]) -> Self {
        let work = 60 * formula.conditions.len() as u64;
        let (moves, values, visits) = Default::default();
        Self {
            formula,
            domains,
            metric: Metric::Numeric,
            moves,
            moved: 0,
            values,
            visits,
            searches: 0,
            work,
            limit: 0,
        }
    }

    pub(super) fn reset(&mut self, metric: Metric) {
        self.metric = metric;
        self.moves.clear();
        self.moved = 0;
        self.values.resize(self.formula.nodes().len(), U256::ZERO);
        self.visits.resize(self.formula.nodes().len(), 0);
        self.work += 300;
    }

    pub(super) fn is_exhausted(&self) -> bool {
        self.work > self.limit
    }

    pub(super) fn push(&mut self, next: Move) {
        self.moved |= self.formula[next.variable].variables;
        self.moves.push(next);
    }

    pub(super) fn pop(&mut self) {
        self.moves.pop();
        self.moved = self.moves.iter().fold(0, |moved, it| moved | self.formula[it.variable].variables);
    }

    pub(super) fn has_moved(&self) -> bool {
        self.moved != 0
    }

    pub(super) fn times_moved(&self, variable: Term) -> usize {
        self.moves.iter().filter(|it| it.variable == variable).count()
    }

    pub(super) fn last_move(&self, variable: Term) -> Option<&Move> {
        self.moves.iter().rfind(|it| it.variable == variable)
    }

    /// The latest value of each variable that has moved.
    pub(super) fn assignments(&self) -> Vec<(u32, U256)> {
        let mut values: Vec<_> =
            self.moves.iter().rev().map(|it| (self.number(it.variable), it.value)).collect();
        values.sort_by_key(|(number, _)| *number);
        values.dedup_by_key(|(number, _)| *number);
        values
    }

    fn number(&self, variable: Term) -> u32 {
        let Source::Variable(number) = self.formula[variable].source else {
            unreachable!("only variables move")
        };
        number
    }

    pub(super) fn domain(&self, variable: Term) -> Domain {
        self.domains[self.number(variable) as usize]
    }

    #[inline]
    pub(super) fn varies(&self, term: Term) -> bool {
        self.formula[term].variables != 0
    }

    #[inline]
    pub(super) fn is_affected(&self, term: Term) -> bool {
        self.formula[term].variables & self.moved != 0
    }

    #[inline]
    pub(super) fn value(&self, term: Term) -> U256 {
        if self.is_affected(term) { self.values[term.index()] } else { self.formula[term].value }
    }

    pub(super) fn meets(&self, aim: Aim) -> bool {
        self.value(aim.term).is_zero() != aim.holds
    }

    /// The terms that `term` is computed from and itself, in order, without the constants.
    pub(super) fn cone(&mut self, term: Term) -> Vec<Term> {
        self.searches += 1;
        let (mut cone, mut next) = (vec![term], 0);
        while let Some(&term) = cone.get(next) {
            for operand in self.formula[term].source.operands() {
                if self.varies(operand) && self.visits[operand.index()] != self.searches {
                    self.visits[operand.index()] = self.searches;
                    cone.push(operand);
                }
            }
            next += 1;
        }
        self.work += 15 * cone.len() as u64;
        cone.sort_unstable();
        cone
    }

    pub(super) fn update(&mut self, cone: &[Term]) {
        self.work += 30;
        cone.iter().for_each(|&term| self.compute(term));
    }

    /// Its operands must be up to date.
    #[inline]
    pub(super) fn compute(&mut self, term: Term) {
        self.work += 1;
        if !self.is_affected(term) {
            return;
        }
        let node = &self.formula[term];
        let computed = node.source.evaluate(|operand| self.value(operand));
        let value = computed.unwrap_or_else(|| self.last_move(term).map_or(node.value, |it| it.value));
        self.work += match node.source {
            Source::Binary(Operation::Div | Operation::Mod | Operation::SDiv | Operation::SMod, ..) => 30,
            Source::Modular(..) | Source::Power(..) => 100,
            Source::Keccak(..) => 400,
            _ => 8,
        };
        self.values[term.index()] = value;
    }
}
