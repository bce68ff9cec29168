//! Finding the mutants of an expression.

use std::ops::Range;

use itertools::Itertools;

use super::{
    Operator,
    facts::{checks_sender, is_origin, is_sender},
    schema::Form,
    statements::{Finder, Spot},
};
use crate::syntax::Node;

/// Each operator of a family takes the place of each other.
const FAMILIES: [(Operator, &[&str]); 8] = [
    (Operator::Arithmetic, &["+", "-", "*", "/", "%"]),
    (Operator::ArithmeticAssignment, &["+=", "-=", "*=", "/=", "%="]),
    (Operator::Bitwise, &["&", "|", "^"]),
    (Operator::BitwiseAssignment, &["&=", "|=", "^="]),
    (Operator::Comparison, &["==", "!=", "<", "<=", ">", ">="]),
    (Operator::Logical, &["&&", "||"]),
    (Operator::Shift, &["<<", ">>"]),
    (Operator::ShiftAssignment, &["<<=", ">>="]),
];

/// How many other addresses or roles take the place of one.
const MOST_SUBSTITUTES: usize = 3;

impl<'a> Finder<'a> {
    pub(super) fn expression(&mut self, node: Node<'a>, spot: Spot) {
        let (range, text) = (node.range(), self.file.text(node));
        match (node.kind(), node.text("operator")) {
            _ if is_sender(node) => return self.swap_sender(range, spot),
            _ if is_origin(node) => self.replace(spot, Operator::SwapSender, range, "msg.sender"),
            ("Identifier" | "MemberAccess", _) if self.swap_role(node, spot) => return,
            ("BinaryOperation" | "Assignment", _) => self.swap_operator(node, spot),
            ("UnaryOperation", "!") => {
                self.replace(spot, Operator::DropNegation, range.start..range.start + 1, "")
            }
            ("Literal", _) if node.text("kind") == "bool" => {
                self.replace(spot, Operator::FlipBoolean, range, &(text != "true").to_string());
            }
            ("FunctionCall", _) => self.call(node, spot),
            _ => {}
        }
        let children = node.children();
        let gates = match (node.kind(), node.text("operator"), children.first()) {
            ("Conditional", _, Some(&first)) => self.gates(first, spot).map(Vec::from),
            ("BinaryOperation", "&&", Some(&first)) => self.gates(first, spot).map(|[holds, _]| vec![holds]),
            ("BinaryOperation", "||", Some(&first)) => self.gates(first, spot).map(|[_, fails]| vec![fails]),
            _ => None,
        };
        let mut spots = [spot].into_iter().chain(gates.unwrap_or_default());
        children.into_iter().for_each(|child| self.expression(child, spots.next().unwrap_or(spot)));
    }

    /// The spots of what is evaluated only if `condition` holds, and only if it does not.
    fn gates(&mut self, condition: Node<'a>, spot: Spot) -> Option<[Spot; 2]> {
        let site = spot.site.filter(|&site| !matches!(self.schema.sites[site].form, Form::Header(_)))?;
        let probes = [self.schema.new_probe(), self.schema.new_probe()];
        self.schema.sites[site].gates.push(self.helpers.fork(condition, probes));
        Some(probes.map(|probe| Spot { gate: Some(probe), ..spot }))
    }

    /// Like [`Self::add`], with a space wherever the replacement would run into its neighbours.
    pub(super) fn replace(&mut self, spot: Spot, operator: Operator, range: Range<usize>, replacement: &str) {
        let (source, is_word) =
            (&self.file.source, |it: char| it.is_ascii_alphanumeric() || "_$".contains(it));
        let (before, after) = (source.get(0..range.start), source.get(range.end..source.text.len()));
        let next = if replacement.is_empty() { after } else { replacement };
        let left = if before.ends_with(is_word) && next.starts_with(is_word) { " " } else { "" };
        let right =
            if after.starts_with(['-', '/']) && replacement.ends_with(['-', '/', '*']) { " " } else { "" };
        self.add(spot, operator, range, [left, replacement, right].concat());
    }

    pub(super) fn negation(&self, condition: Node<'_>) -> String {
        format!("!({})", self.file.text(condition))
    }

    fn swap_operator(&mut self, node: Node<'a>, spot: Spot) {
        let Some(left) = node.get("leftExpression").or(node.get("leftHandSide")) else { return };
        let (symbol, start) = (node.text("operator"), self.file.source.next_token(left.range().end));
        let Some(&(operator, mut family)) = FAMILIES.iter().find(|(_, family)| family.contains(&symbol))
        else {
            return;
        };
        if operator == Operator::Comparison && left.type_id() == "t_bool" {
            family = &family[..2];
        }
        for other in family.iter().filter(|&&other| other != symbol) {
            self.replace(spot, operator, start..start + symbol.len(), other);
        }
    }

    fn call(&mut self, call: Node<'a>, spot: Spot) {
        if let Some(condition) = call.checked_condition(&["require", "assert"]) {
            let operator =
                if checks_sender(condition) { Operator::InvertSenderCheck } else { Operator::InvertRequire };
            self.add(spot, operator, condition.range(), self.negation(condition));
        }
        for (a, b) in call.list("arguments").tuple_windows().filter(|&(a, b)| are_alike(a, b)) {
            let between = self.file.source.get(a.range().end..b.range().start);
            let swapped = [self.file.text(b), between, self.file.text(a)].concat();
            self.add(spot, Operator::SwapArguments, a.range().start..b.range().end, swapped);
        }
    }

    fn swap_sender(&mut self, range: Range<usize>, spot: Spot) {
        let nearest = self.addresses.iter().rev().chain(&self.facts.addresses).copied().unique();
        for other in ["tx.origin"].into_iter().chain(nearest.take(MOST_SUBSTITUTES)).collect_vec() {
            self.replace(spot, Operator::SwapSender, range.clone(), other);
        }
    }

    /// Returns whether `node` names a role.
    fn swap_role(&mut self, node: Node<'a>, spot: Spot) -> bool {
        let (own, roles) = ((self.file.text(node), node.type_id()), &self.facts.roles);
        if !roles.contains(&own) {
            return false;
        }
        let others = roles.iter().filter(|(name, type_id)| *name != own.0 && *type_id == own.1);
        for (other, _) in others.take(MOST_SUBSTITUTES).copied().collect_vec() {
            self.replace(spot, Operator::SwapRole, node.range(), other);
        }
        true
    }
}

/// Whether two arguments are likely to fit each other's place.
fn are_alike(a: Node<'_>, b: Node<'_>) -> bool {
    let kind = |node: Node<'_>| match node.type_id() {
        id if id.starts_with("t_rational") => "number".to_owned(),
        id if id.starts_with("t_stringliteral") => "t_string_memory_ptr".to_owned(),
        id => id.replace("_calldata", "_memory").replace("_payable", ""),
    };
    let fits = |literal: &str, other: &str| {
        literal == "number" && (other.starts_with("t_uint") || other.starts_with("t_int"))
    };
    let (a, b) = (kind(a), kind(b));
    a == b || fits(&a, &b) || fits(&b, &a)
}
