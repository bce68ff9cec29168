//! Finding the mutants of declarations and statements, and the sites at which they can be switched on.

use std::ops::Range;

use semver::Version;

use super::{
    Mutant, Operator,
    facts::{Facts, checks_sender, reverts},
    header::Header,
    schema::{Candidate, Form, Schema, Site},
};
use crate::{
    helpers::{Helpers, Probe},
    syntax::{File, Node},
};

/// Before this release an immutable is set exactly once, and never under a condition.
const FREE_IMMUTABLES: Version = Version::new(0, 8, 21);

/// Walks one contract, free function or constant.
pub(super) struct Finder<'a> {
    pub file: &'a File,
    pub schema: &'a mut Schema,
    pub facts: Facts<'a>,
    pub helpers: Helpers,
    /// The parameters and local variables of type `address` that are in scope, innermost last.
    pub addresses: Vec<&'a str>,
    member: Node<'a>,
    /// Where the member's candidates start.
    first: usize,
}

/// Where mutants are being found.
#[derive(Clone, Copy, Default)]
pub(super) struct Spot {
    /// Without one, they need builds of their own.
    pub site: Option<usize>,
    /// Counts a hit when this part of the site is evaluated, if it is not always.
    pub gate: Option<Probe>,
}

pub(super) fn find(file: &File, schema: &mut Schema) {
    for unit in file.units() {
        let (facts, helpers) = (Facts::of(file, unit), Helpers::of(file, unit));
        let mut finder =
            Finder { file, schema, facts, helpers, addresses: Vec::new(), member: unit, first: 0 };
        let members = if unit.kind() == "ContractDefinition" { unit.children() } else { vec![unit] };
        members.into_iter().for_each(|member| finder.member(member));
    }
}

impl<'a> Finder<'a> {
    fn site(&mut self, range: Range<usize>, form: Form) -> Spot {
        let (source, helpers) = (self.file.source.clone(), self.helpers.clone());
        let (probe, member) = (self.schema.new_probe(), self.member.range());
        self.schema.sites.push(Site { source, helpers, probe, range, member, form, gates: Vec::new() });
        Spot { site: Some(self.schema.sites.len() - 1), gate: None }
    }

    /// The first of two mutants with the same text is the one that is kept.
    pub(super) fn add(
        &mut self,
        spot: Spot,
        operator: Operator,
        range: Range<usize>,
        replacement: impl Into<String>,
    ) {
        let (source, replacement) = (self.file.source.clone(), replacement.into());
        let mut earlier = self.schema.candidates[self.first..].iter().map(|candidate| &candidate.mutant);
        if source.get(range.clone()) != replacement
            && !earlier.any(|it| it.range == range && it.replacement == replacement)
        {
            let mutant = Mutant {
                source,
                range,
                replacement,
                operator,
                member: self.member.function_name().to_owned(),
            };
            self.schema.candidates.push(Candidate { mutant, site: spot.site, gate: spot.gate });
        }
    }

    /// Gives an expression a site of its own.
    fn value(&mut self, value: Node<'a>, form: Form) {
        let spot = self.site(value.range(), form);
        self.expression(value, spot);
    }

    fn member(&mut self, member: Node<'a>) {
        (self.member, self.first) = (member, self.schema.candidates.len());
        self.addresses.clear();
        match (member.kind(), member.get("value"), member.get("body")) {
            ("VariableDeclaration", Some(value), _) if member.is("constant") => {
                self.expression(value, Spot::default())
            }
            ("VariableDeclaration", Some(value), _) => self.value(value, Form::Expression),
            ("InheritanceSpecifier", ..) if self.helpers.are_free => {
                member.list("arguments").for_each(|argument| self.value(argument, Form::Expression));
            }
            ("InheritanceSpecifier", ..) => self.expression(member, Spot::default()),
            ("FunctionDefinition" | "ModifierDefinition", _, Some(body)) => {
                member.get("parameters").into_iter().for_each(|list| self.declare(list.list("parameters")));
                self.modifiers(body);
                self.statement(body, false);
            }
            _ => {}
        }
    }

    fn is_constructor(&self) -> bool {
        self.member.text("kind") == "constructor"
    }

    fn declare(&mut self, variables: impl Iterator<Item = Node<'a>>) {
        let addresses = variables.filter(|variable| variable.type_id().starts_with("t_address"));
        self.addresses
            .extend(addresses.map(|variable| variable.text("name")).filter(|name| !name.is_empty()));
    }

    fn modifiers(&mut self, body: Node<'a>) {
        let function = self.member;
        if self.is_constructor() {
            for invocation in function.list("modifiers") {
                if is_modifier(invocation) {
                    self.add(Spot::default(), Operator::DropModifier, invocation.range(), "");
                }
                invocation.list("arguments").for_each(|argument| self.value(argument, Form::Expression));
            }
        } else if function.list("modifiers").next().is_some() {
            let header = Header::of(self.file, function, body);
            let spot = self.site(function.range().start..body.range().start, Form::Header(header));
            for invocation in function.list("modifiers") {
                self.add(spot, Operator::DropModifier, invocation.range(), "");
                invocation.list("arguments").for_each(|argument| self.expression(argument, spot));
            }
        }
    }

    fn statement(&mut self, statement: Node<'a>, is_in_block: bool) {
        let (extent, scope) = (self.file.extent(statement), self.addresses.len());
        let expression = statement.get("expression");
        match statement.kind() {
            "Block" | "UncheckedBlock" => {
                statement.list("statements").for_each(|inner| self.statement(inner, true))
            }
            "PlaceholderStatement" | "InlineAssembly" => {}
            "VariableDeclarationStatement" => {
                statement.get("initialValue").inspect(|value| self.value(*value, Form::Initializer(extent)));
                return self.declare(statement.list("declarations"));
            }
            _ if self.file.version < FREE_IMMUTABLES
                && expression.is_some_and(|it| self.facts.sets_immutable(it)) =>
            {
                expression
                    .and_then(|it| it.get("rightHandSide"))
                    .inspect(|it| self.value(*it, Form::Expression));
            }
            _ => {
                let spot = self.site(extent.clone(), Form::Statement);
                self.remove(statement, extent, is_in_block, spot);
                self.parts(statement, spot);
            }
        }
        self.addresses.truncate(scope);
    }

    /// The mutants that take away a whole statement.
    fn remove(&mut self, statement: Node<'a>, extent: Range<usize>, is_in_block: bool, spot: Spot) {
        if statement.descendants().any(|node| node.kind() == "PlaceholderStatement") {
            return;
        }
        let expression = statement.get("expression").filter(|_| statement.kind() == "ExpressionStatement");
        let operator = match expression {
            _ if statement.kind() == "EmitStatement" => Operator::DropEmit,
            Some(it) if self.facts.writes_storage(it) => Operator::DropWrite,
            Some(it) if it.checked_condition(&["require", "assert"]).is_some_and(checks_sender) => {
                Operator::DropSenderCheck
            }
            _ => Operator::DropStatement,
        };
        self.add(spot, operator, extent.clone(), if is_in_block { "" } else { "{}" });
        // solc refuses a contract with immutables whose constructor always reverts.
        if !self.is_constructor() {
            self.add(spot, Operator::Revert, extent, "require(false);");
        }
    }

    /// The mutants inside a statement.
    fn parts(&mut self, statement: Node<'a>, spot: Spot) {
        let keyword = |word: &str| statement.range().start..statement.range().start + word.len();
        match statement.kind() {
            "Break" => self.add(spot, Operator::SwapLoopControl, keyword("break"), "continue"),
            "Continue" => self.add(spot, Operator::SwapLoopControl, keyword("continue"), "break"),
            "Return" => statement.get("expression").into_iter().for_each(|value| self.defaults(value, spot)),
            _ => {}
        }
        let is = |field, child: Node<'_>| statement.get(field).is_some_and(|it| it.range() == child.range());
        for child in statement.children() {
            if is("condition", child) {
                self.condition(statement, child);
            } else if is("body", child) || is("trueBody", child) || is("falseBody", child) {
                self.statement(child, false);
            } else if let Some(block) = child.get("block") {
                self.statement(block, false);
            } else {
                self.expression(child, spot);
            }
        }
    }

    fn condition(&mut self, statement: Node<'a>, condition: Node<'a>) {
        let (range, spot) = (condition.range(), self.site(condition.range(), Form::Expression));
        let refuses = |arm| statement.get(arm).is_some_and(|body| reverts(self.file, body));
        match (statement.kind(), refuses("trueBody"), refuses("falseBody")) {
            ("IfStatement", refuses_if_true, refuses_if_false) => {
                if checks_sender(condition) {
                    self.add(spot, Operator::DropSenderCheck, range.clone(), (!refuses_if_true).to_string());
                    self.add(spot, Operator::InvertSenderCheck, range.clone(), self.negation(condition));
                }
                if !(refuses_if_false && self.is_constructor()) {
                    self.add(spot, Operator::IfFalse, range.clone(), "false");
                }
                if !(refuses_if_true && self.is_constructor()) {
                    self.add(spot, Operator::IfTrue, range, "true");
                }
            }
            ("WhileStatement" | "DoWhileStatement", ..) => {
                self.add(spot, Operator::WhileFalse, range, "false")
            }
            _ => {}
        }
        self.expression(condition, spot);
    }

    /// Returns the default of a type in place of each value that is returned.
    fn defaults(&mut self, returned: Node<'a>, spot: Spot) {
        let results: Vec<_> =
            self.member.get("returnParameters").iter().flat_map(|it| it.list("parameters")).collect();
        let values = if results.len() == 1 { vec![returned] } else { returned.list("components").collect() };
        for (value, result) in values.into_iter().zip(results) {
            let default = match result.type_id().trim_start_matches("t_") {
                "bool" => "false",
                "address" => "address(0)",
                "string_memory_ptr" | "bytes_memory_ptr" => "\"\"",
                name => match name.trim_end_matches(|letter: char| letter.is_ascii_digit()) {
                    "uint" | "int" | "bytes" => "0",
                    _ => continue,
                },
            };
            self.replace(spot, Operator::ReturnDefault, value.range(), default);
        }
    }
}

/// As opposed to the call of a base constructor.
fn is_modifier(invocation: Node<'_>) -> bool {
    let name = invocation.get("modifierName");
    invocation.text("kind") == "modifierInvocation"
        || name.is_some_and(|it| it.type_id().starts_with("t_modifier"))
}
