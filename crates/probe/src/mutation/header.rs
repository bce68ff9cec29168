//! Switching a function's modifiers. They cannot be skipped at run time, so each mutant gets a private copy of
//! the function, and the function itself only chooses among them.

use std::ops::Range;

use itertools::Itertools;

use super::Mutant;
use crate::{
    SourceText,
    rewrite::{Rewritten, Wrap},
    syntax::{File, Node},
};

pub(super) struct Header {
    /// The function's own, without modifiers and with a name for each parameter.
    pub bare: String,
    pub arguments: String,
    /// What a copy has between its name and its modifiers, and after those.
    before: String,
    after: String,
    modifiers: Vec<Range<usize>>,
    pub body: Range<usize>,
}

impl Header {
    pub(super) fn of(file: &File, function: Node<'_>, body: Node<'_>) -> Self {
        let start = function.range().start;
        let within = |node: Node<'_>| node.range().start - start..node.range().end - start;
        let removal = |modifier| Wrap { range: within(modifier), replaces: true, ..Wrap::default() };
        let mut edits = function.list("modifiers").map(removal).collect_vec();

        let (mut declarations, mut names) = (Vec::new(), Vec::new());
        for parameter in function.get("parameters").iter().flat_map(|list| list.list("parameters")) {
            let added = if parameter.text("name").is_empty() {
                format!(" argument__{}", names.len())
            } else {
                String::new()
            };
            declarations.push([file.text(parameter), &added].concat());
            names.push([parameter.text("name"), &added].concat());
            edits.push(Wrap::at(within(parameter).end, added));
        }
        let mutability = Some(function.text("stateMutability")).filter(|it| matches!(*it, "view" | "pure"));
        let results =
            function.get("returnParameters").filter(|list| list.list("parameters").next().is_some());
        Self {
            bare: Rewritten::new(file.source.get(start..body.range().start), &edits).text,
            arguments: names.join(","),
            before: format!("({}) private {}", declarations.join(", "), mutability.unwrap_or_default()),
            after: results.map(|list| format!("returns {}", file.text(list))).unwrap_or_default(),
            modifiers: function.list("modifiers").map(Node::range).collect(),
            body: body.range(),
        }
    }

    /// The header of a copy.
    pub(super) fn copy(&self, name: &str, source: &SourceText, mutant: Option<&Mutant>) -> String {
        let mut modifiers = self.modifiers.iter().cloned().map(|range| match mutant {
            Some(mutant) if range.contains(&mutant.range.start) => mutant.applied_to(range),
            _ => source.get(range).to_owned(),
        });
        format!(" function {name}{} {} {} ", self.before, modifiers.join(" "), self.after)
    }
}
