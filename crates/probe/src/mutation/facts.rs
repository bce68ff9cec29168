//! What mutants need to know of the code around them.

use std::collections::HashSet;

use itertools::Itertools;

use crate::syntax::{File, Node};

/// Of one contract or free function.
pub(super) struct Facts<'a> {
    /// The ids of parameters and local variables.
    locals: HashSet<i64>,
    immutables: HashSet<i64>,
    /// The state variables and constants of type `address` that it declares or uses.
    pub addresses: Vec<&'a str>,
    /// The constants that it declares or uses as roles, with their types.
    pub roles: Vec<(&'a str, &'a str)>,
}

impl<'a> Facts<'a> {
    pub(super) fn of(file: &'a File, unit: Node<'a>) -> Self {
        let nodes: Vec<_> = unit.descendants().collect();
        let ids = |keep: fn(Node<'_>) -> bool| {
            let variables = nodes.iter().filter(|node| node.kind() == "VariableDeclaration" && keep(**node));
            variables.filter_map(|variable| variable.number("id")).collect()
        };
        let mut facts = Self {
            locals: ids(|variable| !variable.is("stateVariable")),
            immutables: ids(|variable| variable.text("mutability") == "immutable"),
            addresses: Vec::new(),
            roles: Vec::new(),
        };
        let names = nodes.iter().filter_map(|&node| Some((facts.global_name(file, node)?, node.type_id())));
        let names: Vec<_> = names.unique_by(|(name, _)| *name).collect();
        let about_roles = nodes.iter().filter(|call| {
            let callee = call.get("expression").or(call.get("modifierName"));
            callee.is_some_and(|callee| mentions_role(file.text(callee)))
        });
        let passed: HashSet<_> =
            about_roles.flat_map(|call| call.list("arguments")).map(|it| file.text(it)).collect();
        for (name, type_id) in names {
            let own_name = name.rsplit('.').next().unwrap_or(name);
            if type_id.starts_with("t_address") {
                facts.addresses.push(name);
            } else if (type_id.starts_with("t_bytes") || type_id.starts_with("t_uint"))
                && !own_name.contains(char::is_lowercase)
                && (mentions_role(name) || passed.contains(name))
            {
                facts.roles.push((name, type_id));
            }
        }
        facts
    }

    /// How `node` spells a state variable or a constant, if it declares or names one.
    fn global_name(&self, file: &'a File, node: Node<'a>) -> Option<&'a str> {
        match node.kind() {
            "VariableDeclaration" if node.is("stateVariable") => Some(node.text("name")),
            "Identifier" if !refers_to(node, &self.locals) => Some(node.text("name")),
            "MemberAccess" if node.get("expression")?.type_id().starts_with("t_type$") => {
                Some(file.text(node))
            }
            _ => None,
        }
    }

    pub(super) fn writes_storage(&self, expression: Node<'_>) -> bool {
        let target = match (expression.kind(), expression.text("operator")) {
            ("Assignment", _) => expression.get("leftHandSide"),
            ("UnaryOperation", "++" | "--" | "delete") => expression.get("subExpression"),
            _ => expression
                .get("expression")
                .filter(|callee| matches!(callee.text("memberName"), "push" | "pop")),
        };
        target.is_some_and(|target| self.is_stored(target))
    }

    fn is_stored(&self, target: Node<'_>) -> bool {
        let container = target.get("baseExpression").or(target.get("expression")).map_or("", Node::type_id);
        match target.kind() {
            "Identifier" => !refers_to(target, &self.locals) && !refers_to(target, &self.immutables),
            "TupleExpression" => target.list("components").any(|component| self.is_stored(component)),
            _ => {
                container.starts_with("t_mapping") || container.trim_end_matches("_ptr").ends_with("_storage")
            }
        }
    }

    pub(super) fn sets_immutable(&self, expression: Node<'_>) -> bool {
        let mut targets = expression.get("leftHandSide").into_iter().flat_map(Node::descendants);
        targets.any(|target| refers_to(target, &self.immutables))
    }
}

fn refers_to(node: Node<'_>, declarations: &HashSet<i64>) -> bool {
    node.number("referencedDeclaration").is_some_and(|id| declarations.contains(&id))
}

fn mentions_role(name: &str) -> bool {
    name.to_ascii_lowercase().contains("role")
}

/// `msg.sender`, or the `_msgSender()` that stands for it in contracts that accept relayed calls.
pub(super) fn is_sender(node: Node<'_>) -> bool {
    let owner = node.get("expression");
    match node.kind() {
        "MemberAccess" => {
            node.text("memberName") == "sender" && owner.is_some_and(|it| it.type_id() == "t_magic_message")
        }
        "FunctionCall" => owner.is_some_and(|callee| callee.text("name") == "_msgSender"),
        _ => false,
    }
}

pub(super) fn is_origin(node: Node<'_>) -> bool {
    node.text("memberName") == "origin"
        && node.get("expression").is_some_and(|it| it.type_id() == "t_magic_transaction")
}

pub(super) fn checks_sender(condition: Node<'_>) -> bool {
    condition.descendants().any(|node| is_sender(node) || is_origin(node))
}

/// Whether a statement ends in a revert, whatever else it does. Libraries for that have `revert` in their names.
pub(super) fn reverts(file: &File, statement: Node<'_>) -> bool {
    let callee = statement.get("expression").and_then(|call| call.get("expression"));
    match statement.kind() {
        "Block" => statement.list("statements").last().is_some_and(|last| reverts(file, last)),
        "RevertStatement" => true,
        _ => callee.is_some_and(|callee| file.text(callee).to_ascii_lowercase().contains("revert")),
    }
}
