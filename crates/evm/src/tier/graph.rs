//! The values that a block computes, simplified as they are added.

use super::{arena::Arena, arithmetic::evaluate, op::Kind, paths::Path};
use alloy_primitives::{U256, map::HashMap};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Value {
    Small(u32),
    /// Any other constant, by its index in the arena.
    Large(u32),
    /// What was this far below the top of the stack when the block started.
    Input(u32),
    /// The result of the node with this index.
    Node(u32),
}

pub(super) const ZERO: Value = Value::Small(0);

/// One op to be, with values in place of places.
#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub kind: Kind,
    /// Unused ones are [`ZERO`].
    pub operands: [Value; 3],
    pub arity: u8,
    pub spent: u16,
    pub n: i32,
    /// Set for a [`Kind::Delegate`], which may end the frame.
    pub path: Path,
    /// The result fits in this many bits.
    bits: u16,
}

impl Node {
    pub(super) fn new(kind: Kind, a: Value, b: Value) -> Self {
        let bits = if kind == Kind::FreePointer { 32 } else { 256 };
        Self { kind, operands: [a, b, ZERO], arity: 0, spent: 0, n: 0, path: Path::default(), bits }
    }

    pub(super) fn modulo(mut self, modulus: Value) -> Self {
        self.operands[2] = modulus;
        self
    }

    pub(super) fn with(self, spent: u16, n: i32) -> Self {
        Self { spent, n, ..self }
    }
}

pub(super) struct Graph<'a> {
    pub nodes: Vec<Node>,
    pub arena: &'a mut Arena,
    computed: HashMap<(Kind, Value, Value), Value>,
}

impl<'a> Graph<'a> {
    pub(super) fn new(arena: &'a mut Arena) -> Self {
        let computed = HashMap::with_capacity_and_hasher(56, Default::default());
        Self { nodes: Vec::with_capacity(128), arena, computed }
    }

    pub(super) fn add(&mut self, node: Node) -> Value {
        self.nodes.push(node);
        Value::Node(self.nodes.len() as u32 - 1)
    }

    pub(super) fn constant(&mut self, word: U256) -> Value {
        word.try_into().map_or_else(|_| Value::Large(self.arena.intern(word)), Value::Small)
    }

    pub(super) fn as_constant(&self, value: Value) -> Option<U256> {
        match value {
            Value::Small(number) => Some(U256::from(number)),
            Value::Large(index) => Some(self.arena.words[index as usize]),
            Value::Input(_) | Value::Node(_) => None,
        }
    }

    /// The operation that gives `value`, and its first two operands.
    fn source(&self, value: Value) -> Option<(Kind, Value, Value)> {
        let Value::Node(index) = value else { return None };
        let Node { kind, operands: [a, b, _], .. } = self.nodes[index as usize];
        Some((kind, a, b))
    }

    fn bits(&self, value: Value) -> usize {
        match value {
            Value::Node(index) => self.nodes[index as usize].bits.into(),
            _ => self.as_constant(value).map_or(256, |constant| constant.bit_len()),
        }
    }

    /// `value` as something plus a constant.
    pub(super) fn split_sum(&self, value: Value) -> (Value, U256) {
        let (rest, addend) = match self.source(value) {
            Some((Kind::Add, rest, addend)) => (rest, addend),
            _ => (ZERO, value),
        };
        self.as_constant(addend).map_or((value, U256::ZERO), |constant| (rest, constant))
    }

    pub(super) fn is_free_pointer(&self, value: Value) -> bool {
        matches!(self.source(value), Some((Kind::FreePointer, ..)))
    }

    /// An operation without effects, which is computed once however often it is asked for.
    pub(super) fn pure(&mut self, kind: Kind, a: Value, b: Value) -> Value {
        if let Some(known) = self.computed.get(&(kind, a, b)) {
            return *known;
        }
        let value =
            self.add(Node { bits: self.result_bits(kind, a, b).min(256) as u16, ..Node::new(kind, a, b) });
        self.computed.insert((kind, a, b), value);
        value
    }

    fn result_bits(&self, kind: Kind, a: Value, b: Value) -> usize {
        let (left, right) = (self.bits(a), self.bits(b));
        match (kind, a) {
            (Kind::Lt | Kind::SLt | Kind::Eq, _) => 1,
            (Kind::Byte, _) => 8,
            (Kind::CallDataSize | Kind::ReturnDataSize, _) => 64,
            (Kind::Address | Kind::Caller, _) => 160,
            (Kind::Add, _) => left.max(right) + 1,
            (Kind::Mul, _) => left + right,
            (Kind::Div, _) => left,
            (Kind::And | Kind::Mod, _) => left.min(right),
            (Kind::Or | Kind::Xor, _) => left.max(right),
            (Kind::Shl, Value::Small(distance)) => right.saturating_add(distance as usize),
            (Kind::Shr, Value::Small(distance)) => right.saturating_sub(distance as usize),
            _ => 256,
        }
    }

    pub(super) fn binary(&mut self, kind: Kind, a: Value, b: Value) -> Value {
        let commutes = matches!(kind, Kind::Add | Kind::Mul | Kind::And | Kind::Or | Kind::Xor | Kind::Eq);
        let simpler = match (self.as_constant(a), self.as_constant(b)) {
            (Some(a), Some(b)) => Some(self.constant(evaluate(kind, a, b))),
            (Some(_), None) if commutes => Some(self.binary(kind, b, a)),
            (Some(constant), None) => self.simplify_constant_first(kind, constant, b),
            (None, Some(constant)) => self.simplify_constant_second(kind, a, constant),
            (None, None) => self.simplify_variables(kind, a, b),
        };
        simpler.unwrap_or_else(|| self.pure(kind, a, b))
    }

    fn with_constant(&mut self, kind: Kind, a: Value, constant: U256) -> Option<Value> {
        let b = self.constant(constant);
        Some(self.binary(kind, a, b))
    }

    fn simplify_constant_first(&mut self, kind: Kind, constant: U256, b: Value) -> Option<Value> {
        match kind {
            Kind::Shl | Kind::Shr | Kind::Sar if constant.is_zero() => Some(b),
            Kind::Lt if constant.trailing_ones() >= self.bits(b) || constant.bit_len() > self.bits(b) => {
                Some(ZERO)
            }
            _ => None,
        }
    }

    fn simplify_constant_second(&mut self, kind: Kind, a: Value, constant: U256) -> Option<Value> {
        let exponent = constant.is_power_of_two().then(|| Value::Small(constant.trailing_zeros() as u32));
        match (kind, self.source(a)) {
            (Kind::Add | Kind::Or | Kind::Xor, _) if constant.is_zero() => Some(a),
            (Kind::And | Kind::Mul | Kind::Lt, _) if constant.is_zero() => Some(ZERO),
            (Kind::And, _) if constant.trailing_ones() >= self.bits(a) => Some(a),
            (Kind::Lt, _) if constant.bit_len() > self.bits(a) => Some(Value::Small(1)),
            (Kind::Sub, _) => self.with_constant(Kind::Add, a, constant.wrapping_neg()),
            (Kind::Add | Kind::And, Some((inner, rest, earlier))) if inner == kind => {
                self.with_constant(kind, rest, evaluate(kind, self.as_constant(earlier)?, constant))
            }
            (Kind::Mul, _) => Some(self.binary(Kind::Shl, exponent?, a)),
            (Kind::Div, _) => Some(self.binary(Kind::Shr, exponent?, a)),
            (Kind::Mod, _) if exponent.is_some() => self.with_constant(Kind::And, a, constant - U256::ONE),
            (Kind::Eq, Some((Kind::Eq, flag, ZERO))) if constant.is_zero() && self.bits(flag) <= 1 => {
                Some(flag)
            }
            (Kind::Eq, Some((Kind::Sub | Kind::Xor, left, right))) if constant.is_zero() => {
                Some(self.binary(Kind::Eq, left, right))
            }
            (Kind::Eq, Some((Kind::Add, rest, addend))) => {
                self.with_constant(Kind::Eq, rest, constant.wrapping_sub(self.as_constant(addend)?))
            }
            _ => None,
        }
    }

    fn simplify_variables(&mut self, kind: Kind, a: Value, b: Value) -> Option<Value> {
        match kind {
            Kind::Eq if a == b => Some(Value::Small(1)),
            Kind::Lt | Kind::SLt | Kind::Xor if a == b => Some(ZERO),
            Kind::And | Kind::Or if a == b => Some(a),
            // Sums that cannot overflow compare as their constants do.
            Kind::Lt | Kind::SLt if self.bits(a).max(self.bits(b)) < 256 => {
                let ((left, x), (right, y)) = (self.split_sum(a), self.split_sum(b));
                (left == right).then(|| Value::Small((x < y).into()))
            }
            // That a mask changes nothing is that no bit lies outside it.
            Kind::Eq => [(a, b), (b, a)].into_iter().find_map(|(masked, plain)| {
                let (Kind::And, inner, mask) = self.source(masked)? else { return None };
                let outside = self.with_constant(
                    Kind::And,
                    plain,
                    !self.as_constant(mask).filter(|_| inner == plain)?,
                )?;
                Some(self.binary(Kind::Eq, outside, ZERO))
            }),
            Kind::Sub => match (self.split_sum(a), self.split_sum(b), self.source(a)) {
                ((left, x), (right, y), _) if left == right => Some(self.constant(x.wrapping_sub(y))),
                (.., Some((Kind::Add, x, y))) if x == b || y == b => Some(if x == b { y } else { x }),
                _ => None,
            },
            _ => None,
        }
    }

    /// An op that leaves the block if `condition`, which is no constant, is `leaves_if`. Beyond that
    /// op the opposite is known to hold.
    pub(super) fn guard(&mut self, condition: Value, leaves_if: bool) -> Node {
        let (test, a, b, if_true) = match self.source(condition) {
            Some((Kind::Eq, inner, ZERO)) => return self.guard(inner, !leaves_if),
            Some((test @ (Kind::Eq | Kind::Lt | Kind::SLt), a, b)) => (test, a, b, leaves_if),
            Some((Kind::Sub | Kind::Xor, a, b)) => (Kind::Eq, a, b, !leaves_if),
            _ => (Kind::Eq, condition, ZERO, !leaves_if),
        };
        self.computed.insert((test, a, b), Value::Small((!if_true).into()));
        if let (Kind::Eq, Some((Kind::And, value, mask)), ZERO) = (test, self.source(a), b) {
            if let Some(mask) = self.as_constant(mask).filter(|_| !if_true) {
                let rest = self.constant(!mask);
                self.computed.insert((Kind::And, value, rest), value);
            }
            return Node::new(
                if if_true { Kind::ExitIfDisjoint } else { Kind::ExitUnlessDisjoint },
                value,
                mask,
            );
        }
        let [when_true, when_false] = match (test, b) {
            (Kind::Eq, ZERO) => [Kind::ExitIfZero, Kind::ExitUnlessZero],
            (Kind::Eq, _) => [Kind::ExitIfEq, Kind::ExitUnlessEq],
            (Kind::Lt, _) => [Kind::ExitIfLt, Kind::ExitUnlessLt],
            _ => [Kind::ExitIfSLt, Kind::ExitUnlessSLt],
        };
        Node::new(if if_true { when_true } else { when_false }, a, b)
    }
}
