//! Placing probes in inline assembly.

use std::cell::LazyCell;

use super::{Item, model::Counter, solidity::Walker};
use crate::{
    helpers::{MEMORY_SAFE, Probe, yul_hit},
    rewrite::Wrap,
    syntax::Node,
};

#[rustfmt::skip]
const MEMORY_BUILTINS: [&str; 23] = [
    "call", "callcode", "calldatacopy", "codecopy", "create", "create2", "delegatecall", "extcodecopy",
    "keccak256", "log0", "log1", "log2", "log3", "log4", "mcopy", "mload", "msize", "mstore", "mstore8",
    "return", "returndatacopy", "revert", "staticcall",
];

impl Walker<'_> {
    /// Returns the probe at the block's start, which is `before` if that is given.
    ///
    /// No probe goes in front of the block, where it would part it from a comment that calls it memory-safe.
    pub(super) fn assembly(&mut self, assembly: Node<'_>, before: Option<Probe>) -> Probe {
        if !self.touches_memory(assembly) {
            // solc takes such a block to be memory-safe, but would not with a probe in it.
            self.shared.push(Wrap::around(assembly.range(), MEMORY_SAFE, ""));
        }
        let block = assembly.get("AST").unwrap_or(assembly);
        before.inspect(|_| _ = self.yul_statements(block, before)).unwrap_or_else(|| self.yul_body(block))
    }

    fn touches_memory(&self, assembly: Node<'_>) -> bool {
        let in_memory = self.member.descendants().filter(|node| node.text("storageLocation") == "memory");
        let pointers = LazyCell::new(|| in_memory.map(|variable| variable.text("name")).collect::<Vec<_>>());
        assembly.descendants().any(|node| {
            node.get("functionName").is_some_and(|name| MEMORY_BUILTINS.contains(&name.text("name")))
                || node.list("variableNames").any(|assigned| pointers.contains(&assigned.text("name")))
        })
    }

    fn add_yul_hit(&mut self, write: impl FnOnce(String) -> Wrap) -> Probe {
        let [probe] = self.add(|_, [probe]| [write(yul_hit(probe))]);
        probe
    }

    /// Instruments a block, and returns the probe at its start.
    fn yul_body(&mut self, block: Node<'_>) -> Probe {
        let entry = self.add_yul_hit(|hit| Wrap::at(block.range().start + 1, hit));
        self.yul_statements(block, Some(entry));
        entry
    }

    /// Takes and returns a probe that no code follows yet, if there is one.
    fn yul_statements(&mut self, block: Node<'_>, before: Option<Probe>) -> Option<Probe> {
        block.list("statements").fold(before, |before, statement| self.yul_statement(statement, before))
    }

    fn yul_statement(&mut self, statement: Node<'_>, before: Option<Probe>) -> Option<Probe> {
        let range = statement.range();
        match (statement.kind(), statement.get("body")) {
            ("YulBlock", _) => return self.yul_statements(statement, before),
            ("YulFunctionDefinition", Some(body)) => {
                let entry = self.yul_body(body);
                self.found.functions.push(Item::new(
                    self.prefix.clone() + statement.text("name"),
                    range,
                    entry,
                ));
                return before;
            }
            _ => {}
        }
        let probe = before.unwrap_or_else(|| self.add_yul_hit(|hit| Wrap::at(range.start, hit)));
        self.found.statements.push(Item::new("", range, probe));
        match statement.kind() {
            "YulIf" => return self.yul_if(statement),
            "YulSwitch" => self.yul_switch(statement),
            _ => {
                let blocks = statement.children().into_iter().filter(|child| child.kind() == "YulBlock");
                blocks.for_each(|block| _ = self.yul_statements(block, None));
            }
        }
        None
    }

    /// Yul has no `else`, and a `switch` would take a slot of the stack. So the body was skipped as often as
    /// what follows it was reached, less the times that it ran to its end.
    fn yul_if(&mut self, statement: Node<'_>) -> Option<Probe> {
        let (condition, body) = (statement.get("condition")?.range(), statement.get("body")?);
        let (place, entry, end) = (self.found.branches.len(), self.yul_body(body), body.range().end);
        let [last, after] =
            self.add(|_, [last, after]| [Wrap::at(end - 1, yul_hit(last)), Wrap::at(end, yul_hit(after))]);
        let skipped = Counter { probe: after, less: Some(last) };
        let arms = vec![Item::new("true", condition.clone(), entry), Item::new("false", condition, skipped)];
        self.found.branches.insert(place, arms);
        Some(after)
    }

    fn yul_switch(&mut self, statement: Node<'_>) {
        let range = statement.get("expression").unwrap_or(statement).range();
        let (place, mut arms, mut open_end) = (self.found.branches.len(), Vec::new(), None);
        for (case, body) in statement.list("cases").filter_map(|case| Some((case, case.get("body")?))) {
            let value = case.get("value").map(|value| format!("case {}", self.file.text(value)));
            open_end = value.is_some().then_some(body.range().end);
            arms.push(Item::new(value.unwrap_or("default".into()), range.clone(), self.yul_body(body)));
        }
        // A switch on a comparison that has a case for each result has no arm left.
        let compares = statement.get("expression").and_then(|call| call.get("functionName"));
        let is_complete = arms.len() == 2
            && compares
                .is_some_and(|name| ["eq", "gt", "iszero", "lt", "sgt", "slt"].contains(&name.text("name")));
        if let Some(end) = open_end.filter(|_| !is_complete) {
            let probe = self.add_yul_hit(|hit| Wrap::at(end, format!(" default {{{hit}}} ")));
            arms.push(Item::new("unmatched", range, probe));
        }
        self.found.branches.insert(place, arms);
    }
}
