//! Placing probes in Solidity: before each statement, and at each arm of a branch.

use itertools::Itertools;

use super::{FileCoverage, Item, Part};
use crate::{
    helpers::{Helpers, Probe},
    rewrite::Wrap,
    syntax::{File, Node},
};

/// Walks one contract or free function.
pub(super) struct Walker<'a> {
    pub file: &'a File,
    pub found: &'a mut FileCoverage,
    /// Text that the file needs whichever probes it has.
    pub shared: &'a mut Vec<Wrap>,
    parts: &'a mut Vec<Part>,
    probes: &'a mut usize,
    /// `Contract.`, or nothing.
    pub prefix: String,
    helpers: Helpers,
    /// The function or declaration at hand.
    pub member: Node<'a>,
}

/// Adds the probes of `file`, numbered from `probes` on. Also returns the text that they share.
pub(super) fn instrument(
    file: &File,
    parts: &mut Vec<Part>,
    probes: &mut usize,
) -> (FileCoverage, Vec<Wrap>) {
    let (functions, statements, branches) = Default::default();
    let mut found = FileCoverage { source: file.source.clone(), functions, statements, branches };
    let mut shared = Vec::new();
    for unit in file.units().filter(|unit| unit.kind() != "VariableDeclaration") {
        let helpers = Helpers::of(file, unit);
        shared.push(helpers.declarations());
        let (prefix, members) = match unit.kind() {
            "ContractDefinition" => (format!("{}.", unit.text("name")), unit.children()),
            _ => (String::new(), vec![unit]),
        };
        let mut walker = Walker {
            file,
            found: &mut found,
            shared: &mut shared,
            parts,
            probes,
            prefix,
            helpers,
            member: unit,
        };
        members.into_iter().for_each(|member| walker.member(member));
    }
    found.functions.sort_by_key(|function| function.range.start);
    number_namesakes(&mut found.functions);
    (found, shared)
}

/// Before 0.6 an assembly block has no tree, and counts as one statement.
fn is_assembly(statement: Node<'_>) -> bool {
    statement.get("AST").is_some()
}

fn number_namesakes(functions: &mut [Item]) {
    let by_name = functions.iter_mut().into_group_map_by(|function| function.name.clone());
    for namesakes in by_name.into_values().filter(|namesakes| namesakes.len() > 1) {
        namesakes.into_iter().enumerate().for_each(|(number, it)| it.name = format!("{}.{number}", it.name));
    }
}

impl<'a> Walker<'a> {
    /// Adds `N` probes that are only of use together, with the text that `write` makes for them.
    pub(super) fn add<const N: usize, const W: usize>(
        &mut self,
        write: impl FnOnce(&Helpers, [Probe; N]) -> [Wrap; W],
    ) -> [Probe; N] {
        let first = *self.probes;
        let probes = std::array::from_fn(|index| first + index);
        *self.probes += N;
        let (file, member, wraps) =
            (self.file.number, self.member.range(), write(&self.helpers, probes).into());
        self.parts.push(Part { file, member, probes: first..*self.probes, wraps });
        probes
    }

    fn add_hit(&mut self, write: impl FnOnce(String) -> Wrap) -> Probe {
        let [probe] = self.add(|helpers, [probe]| [write(helpers.hit(probe))]);
        probe
    }

    fn member(&mut self, member: Node<'a>) {
        self.member = member;
        match member.kind() {
            "FunctionDefinition" | "ModifierDefinition" => {
                member.list("modifiers").for_each(|invocation| self.expression(invocation));
                let Some(body) = member.get("body") else { return };
                let entry = self.body(body);
                self.found.functions.push(Item::new(
                    self.prefix.clone() + member.function_name(),
                    member.range(),
                    entry,
                ));
            }
            "VariableDeclaration" if !member.is("constant") => self.expression(member),
            // Its arguments cannot see the contract's members.
            "InheritanceSpecifier" if self.helpers.are_free => self.expression(member),
            _ => {}
        }
    }

    /// Instruments a statement that may have no braces around it, and returns the probe at its start.
    fn body(&mut self, body: Node<'_>) -> Probe {
        let entry = match body.kind() {
            _ if is_assembly(body) => return self.assembly(body, None),
            "Block" => self.add_hit(|hit| Wrap::at(body.range().start + 1, hit)),
            _ => {
                let extent = self.file.extent(body);
                self.add_hit(|hit| Wrap::around(extent, format!("{{{hit}"), "}"))
            }
        };
        self.statement(body, Some(entry));
        entry
    }

    fn loop_body(&mut self, body: Node<'_>) {
        if body.kind() == "Block" { self.statement(body, None) } else { _ = self.body(body) }
    }

    /// `before` is a probe that comes right before the statement, if there is one.
    fn statement(&mut self, statement: Node<'_>, mut before: Option<Probe>) {
        match statement.kind() {
            "Block" | "UncheckedBlock" => {
                return statement.list("statements").for_each(|inner| self.statement(inner, before.take()));
            }
            _ if is_assembly(statement) => {
                self.assembly(statement, before);
                return;
            }
            "PlaceholderStatement" => return,
            _ => {}
        }
        let extent = self.file.extent(statement);
        let probe = before.unwrap_or_else(|| self.add_hit(|hit| Wrap::around(extent.clone(), hit, "")));
        self.found.statements.push(Item::new("", extent, probe));
        match statement.kind() {
            "IfStatement" => self.if_statement(statement),
            "TryStatement" => self.try_statement(statement),
            _ => {
                let body = statement.get("body");
                let is_body = |child: &Node<'_>| body.is_some_and(|body| body.range() == child.range());
                for child in statement.children() {
                    if is_body(&child) { self.loop_body(child) } else { self.expression(child) }
                }
            }
        }
    }

    fn if_statement(&mut self, statement: Node<'_>) {
        let (Some(condition), Some(then)) = (statement.get("condition"), statement.get("trueBody")) else {
            return;
        };
        self.expression(condition);
        let (place, extent) = (self.found.branches.len(), self.file.extent(then));
        let (holds, fails) = match statement.get("falseBody") {
            Some(otherwise) => (self.body(then), self.body(otherwise)),
            None => {
                // The braces keep an inner `if` from taking this `else`.
                let (open, close) = if is_assembly(then) { ("", "") } else { ("{", "}") };
                let fails = self.add_hit(|hit| Wrap::around(extent, open, format!("{close} else {{{hit}}}")));
                (self.body(then), fails)
            }
        };
        let arms = [("true", holds), ("false", fails)]
            .map(|(name, probe)| Item::new(name, condition.range(), probe));
        self.found.branches.insert(place, arms.into());
    }

    fn try_statement(&mut self, statement: Node<'_>) {
        let Some(call) = statement.get("externalCall") else { return };
        self.expression(call);
        let (place, mut arms) = (self.found.branches.len(), Vec::new());
        for clause in statement.list("clauses") {
            let name = if arms.is_empty() {
                "successful".into()
            } else {
                format!("caught {}", clause.text("errorName"))
            };
            arms.extend(
                clause.get("block").map(|block| Item::new(name.trim_end(), call.range(), self.body(block))),
            );
        }
        self.found.branches.insert(place, arms);
    }

    fn expression(&mut self, expression: Node<'_>) {
        for node in expression.descendants() {
            let (condition, names) = match (node.kind(), node.text("operator")) {
                ("Conditional", _) => (node.get("condition"), ["true", "false"]),
                ("BinaryOperation", "&&") => (node.get("leftExpression"), ["continued", "cut short"]),
                ("BinaryOperation", "||") => (node.get("leftExpression"), ["cut short", "continued"]),
                _ => (node.checked_condition(&["require"]), ["met", "violated"]),
            };
            let Some(condition) = condition else { continue };
            let probes = self.add(|helpers, probes| [helpers.fork(condition, probes)]);
            let arms =
                names.into_iter().zip(probes).map(|(name, probe)| Item::new(name, condition.range(), probe));
            self.found.branches.push(arms.collect());
        }
    }
}
