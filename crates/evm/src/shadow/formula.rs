//! What transactions computed from their inputs, and which of those results decided their course.

use super::range::Range;
use crate::{Edge, Operation, tier::evaluate};
use alloy_primitives::{U256, keccak256};

/// A value that depends on the inputs, or a constant that was combined with one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(pub(super) u32);

impl Term {
    /// Stands for every value that is not followed.
    pub(super) const NONE: Self = Self(0);
    /// Stands for what is made from the size of calldata, which changes together with the lengths in it.
    pub(super) const LAYOUT: Self = Self(1);

    #[inline]
    pub(super) fn is_followed(self) -> bool {
        self > Self::LAYOUT
    }

    #[inline]
    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }

    /// Its operands come before it.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Constant,
    /// The input with this number.
    Variable(u32),
    /// The first operand is the one that was on top of the stack.
    Binary(Operation, Term, Term),
    /// `AddMod` or `MulMod`, the modulus last.
    Modular(Operation, Term, Term, Term),
    Power(Term, Term),
    /// The Keccak hash of followed data. It counts as a constant, except where it is compared or is a key.
    Hash,
    /// The Keccak hash of that many bytes of up to three words.
    Keccak(u8, [Term; 3]),
}

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub source: Source,
    /// What it came to in the recorded run.
    pub value: U256,
    /// For each variable that it depends on, the bit with that number modulo 64.
    pub variables: u64,
    /// The pc that computed it.
    pub origin: u32,
}

impl Source {
    /// Computes an operation from the values of its operands.
    #[inline]
    pub fn evaluate(self, value: impl Fn(Term) -> U256) -> Option<U256> {
        Some(match self {
            Self::Binary(operation, a, b) => evaluate(operation, value(a), value(b)),
            Self::Modular(Operation::AddMod, a, b, modulus) => value(a).add_mod(value(b), value(modulus)),
            Self::Modular(_, a, b, modulus) => value(a).mul_mod(value(b), value(modulus)),
            Self::Power(base, exponent) => value(base).pow(value(exponent)),
            Self::Keccak(len, words) => {
                let data = words.map(|word| value(word).to_be_bytes::<32>());
                keccak256(&data.as_flattened()[..len.into()]).into()
            }
            Self::Constant | Self::Variable(_) | Self::Hash => return None,
        })
    }

    #[inline]
    pub fn operands(self) -> impl Iterator<Item = Term> {
        let operands = match self {
            Self::Binary(_, a, b) | Self::Power(a, b) => [a, b, Term::NONE],
            Self::Modular(_, a, b, modulus) => [a, b, modulus],
            Self::Keccak(_, words) => words,
            Self::Constant | Self::Variable(_) | Self::Hash => [Term::NONE; 3],
        };
        operands.into_iter().take_while(|operand| *operand != Term::NONE)
    }
}

/// A term on whose being zero or not the course of a transaction rested.
#[derive(Clone, Copy, Debug)]
pub struct Condition {
    pub term: Term,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Holds the edge that was not taken.
    Branch(Edge),
    Assertion,
    Assumption,
    /// Whether the key of a mapping is one that an earlier transaction used.
    SameKey,
}

pub struct Formula {
    nodes: Vec<Node>,
    /// Of each node, on the path that was taken.
    ranges: Vec<Range>,
    /// The ranges that were replaced, in order.
    replaced: Vec<(Term, Range)>,
    /// In the order in which they were met.
    pub conditions: Vec<Condition>,
    pub(super) pc: u32,
}

/// How long a formula was at some time.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    nodes: usize,
    replaced: usize,
    conditions: usize,
}

impl Default for Formula {
    fn default() -> Self {
        let unused = Node { source: Source::Constant, value: U256::ZERO, variables: 0, origin: 0 };
        let len = Term::LAYOUT.index() + 1;
        Self {
            nodes: vec![unused; len],
            ranges: vec![Range::ANY; len],
            replaced: Vec::new(),
            conditions: Vec::new(),
            pc: 0,
        }
    }
}

impl Formula {
    #[inline]
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The terms from `first` to `last`.
    #[inline]
    pub fn span(first: Term, last: Term) -> impl Iterator<Item = Term> {
        (first.0..last.0 + 1).map(Term)
    }

    /// What `term` tests for zero, if it does.
    #[inline]
    pub fn negated(&self, term: Term) -> Option<Term> {
        let is_zero = |term: Term| self[term].variables == 0 && self[term].value.is_zero();
        match self[term].source {
            Source::Binary(Operation::Eq, a, b) if is_zero(b) => Some(a),
            Source::Binary(Operation::Eq, a, b) if is_zero(a) => Some(b),
            _ => None,
        }
    }

    /// `term` without the tests for zero around it.
    pub fn core(&self, term: Term) -> Term {
        std::iter::successors(Some(term), |term| self.negated(*term)).last().unwrap_or(term)
    }

    pub fn constant(&mut self, value: U256) -> Term {
        self.add(Source::Constant, value, 0, Range::only(value))
    }

    /// As a word, it is never above `most`.
    pub fn variable(&mut self, number: u32, value: U256, most: U256) -> Term {
        self.add(Source::Variable(number), value, 1 << (number % 64), Range::up_to(most.max(value)))
    }

    pub fn binary(&mut self, operation: Operation, a: Term, b: Term) -> Term {
        self.operation(Source::Binary(operation, a, b))
    }

    pub fn with_constant(&mut self, operation: Operation, a: Term, constant: U256) -> Term {
        let b = self.constant(constant);
        self.binary(operation, a, b)
    }

    pub(super) fn operation(&mut self, source: Source) -> Term {
        let value = source.evaluate(|term| self[term].value).unwrap_or_default();
        self.derived(source, value)
    }

    /// An operation whose result is known.
    #[inline]
    pub(super) fn derived(&mut self, source: Source, value: U256) -> Term {
        let range = match source {
            Source::Binary(operation, a, b) => Range::of(operation, self.range(a), self.range(b)),
            _ => Range::ANY,
        };
        self.bounded(source, value, range)
    }

    #[inline]
    pub(super) fn bounded(&mut self, source: Source, value: U256, range: Range) -> Term {
        let variables = source.operands().fold(0, |all, operand| all | self[operand].variables);
        self.add(source, value, variables, range)
    }

    #[inline]
    pub(super) fn range(&self, term: Term) -> Range {
        self.ranges[term.index()]
    }

    #[inline]
    fn add(&mut self, source: Source, value: U256, variables: u64, range: Range) -> Term {
        self.ranges.push(range);
        self.nodes.push(Node { source, value, variables, origin: self.pc });
        Term(self.nodes.len() as u32 - 1)
    }

    /// Whether arithmetic on `term` is worth following.
    #[inline]
    pub(super) fn varies(&self, term: Term) -> bool {
        self[term].variables != 0
    }

    /// `term` as an operand that came to `value`.
    #[inline]
    pub(super) fn operand(&mut self, term: Term, value: U256) -> Term {
        if self.varies(term) { term } else { self.constant(value) }
    }

    /// `term`, if it still stands for `value`. This covers reverts, and all that happens unobserved.
    #[inline]
    pub(super) fn confirmed(&self, term: Term, value: U256) -> Term {
        if self.nodes.get(term.index()).is_some_and(|node| node.value == value) { term } else { Term::NONE }
    }

    pub(super) fn require(&mut self, term: Term, role: Role) {
        let Range { least, most } = self.range(term);
        if !self.varies(term) || !least.is_zero() || most.is_zero() {
            return;
        }
        self.conditions.push(Condition { term, role });
        if let (Role::Branch(_) | Role::Assumption, Source::Binary(Operation::Lt, a, b)) =
            (role, self[self.core(term)].source)
        {
            let narrowed = Range::narrowed(self.range(a), self.range(b), self[a].value < self[b].value);
            [a, b].into_iter().zip(narrowed).for_each(|(term, range)| self.set_range(term, range));
        }
    }

    pub(super) fn set_range(&mut self, term: Term, range: Range) {
        if self.varies(term) {
            self.replaced.push((term, std::mem::replace(&mut self.ranges[term.index()], range)));
        }
    }

    pub(super) fn extent(&self) -> Extent {
        Extent { nodes: self.nodes.len(), replaced: self.replaced.len(), conditions: self.conditions.len() }
    }

    pub(super) fn truncate(&mut self, Extent { nodes, replaced, conditions }: Extent) {
        self.replaced.drain(replaced..).rev().for_each(|(term, range)| self.ranges[term.index()] = range);
        self.ranges.truncate(nodes);
        self.nodes.truncate(nodes);
        self.conditions.truncate(conditions);
    }
}

impl std::ops::Index<Term> for Formula {
    type Output = Node;

    #[inline]
    fn index(&self, term: Term) -> &Node {
        &self.nodes[term.index()]
    }
}
