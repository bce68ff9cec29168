//! solc's syntax trees. They are read as plain JSON, because their shape varies with the release.

use std::{collections::BTreeMap, ops::Range, sync::Arc};

use semver::Version;
use serde_json::{Value, value::RawValue};
use skribe_build::{SyntaxTree, TestPrefix};
use skribe_config::Config;

use crate::{ProbeError, SourceText};

pub(crate) struct File {
    pub source: Arc<SourceText>,
    pub version: Version,
    /// Its position among the files that are instrumented together.
    pub number: usize,
    is_test_file: bool,
    tree: Value,
}

impl File {
    pub(crate) fn new(number: usize, tree: SyntaxTree, config: &Config) -> Result<Self, ProbeError> {
        let SyntaxTree { path, text, version, json } = tree;
        let tree = parse(&json).map_err(|cause| ProbeError::Tree { path: path.clone(), cause })?;
        let is_test_file = crate::project::is_test_file(config, &config.root.join(&path));
        Ok(Self { source: Arc::new(SourceText::new(path, text)), version, number, is_test_file, tree })
    }

    pub(crate) fn root(&self) -> Node<'_> {
        Node(&self.tree)
    }

    /// The contracts, libraries, free functions and constants, without suites of tests.
    pub(crate) fn units(&self) -> impl Iterator<Item = Node<'_>> {
        self.root().list("nodes").filter(|unit| match unit.kind() {
            "ContractDefinition" => unit.text("contractKind") != "interface" && !self.is_suite(*unit),
            kind => matches!(kind, "FunctionDefinition" | "VariableDeclaration"),
        })
    }

    /// A name such as `invariant` or `tableOf` alone does not make a contract a suite.
    fn is_suite(&self, contract: Node<'_>) -> bool {
        let is_test = |member: Node<'_>| {
            member.kind() == "FunctionDefinition"
                && matches!(member.text("visibility"), "public" | "external")
                && TestPrefix::of(member.text("name")).is_some()
        };
        let mut bases = contract.list("baseContracts").filter_map(|base| base.get("baseName"));
        contract.list("nodes").any(is_test)
            && (self.is_test_file || bases.any(|base| base.text("name").contains("Test")))
    }

    pub(crate) fn text(&self, node: Node<'_>) -> &str {
        self.source.get(node.range())
    }

    /// A statement with its last `;`, which solc leaves out of most.
    pub(crate) fn extent(&self, statement: Node<'_>) -> Range<usize> {
        let Range { start, end } = statement.range();
        let last_body = match statement.kind() {
            "IfStatement" => statement.get("falseBody").or(statement.get("trueBody")),
            "ForStatement" | "WhileStatement" => statement.get("body"),
            "Block" | "UncheckedBlock" | "TryStatement" | "InlineAssembly" => return start..end,
            _ if self.text(statement).ends_with(';') => return start..end,
            _ => return start..self.source.next_token(end) + 1,
        };
        start..last_body.map_or(end, |body| self.extent(body).end)
    }
}

/// serde_json refuses more than 128 levels, which a long `else if` chain has. Those are peeled off one by one.
fn parse(json: &RawValue) -> serde_json::Result<Value> {
    let json = json.get();
    serde_json::from_str(json).or_else(|_| {
        if json.starts_with('[') {
            return serde_json::from_str::<Vec<&RawValue>>(json)?.into_iter().map(parse).collect();
        }
        let fields = serde_json::from_str::<BTreeMap<String, &RawValue>>(json)?;
        fields.into_iter().map(|(key, value)| Ok((key, parse(value)?))).collect()
    })
}

#[derive(Clone, Copy)]
pub(crate) struct Node<'a>(&'a Value);

impl<'a> Node<'a> {
    pub(crate) fn kind(self) -> &'a str {
        self.text("nodeType")
    }

    /// A field that holds a string. Empty if there is none.
    pub(crate) fn text(self, field: &str) -> &'a str {
        self.0[field].as_str().unwrap_or_default()
    }

    pub(crate) fn number(self, field: &str) -> Option<i64> {
        self.0[field].as_i64()
    }

    pub(crate) fn is(self, field: &str) -> bool {
        self.0[field] == true
    }

    pub(crate) fn get(self, field: &str) -> Option<Self> {
        self.0.get(field).filter(|value| value.is_object()).map(Self)
    }

    pub(crate) fn list(self, field: &str) -> impl Iterator<Item = Self> + use<'a> {
        self.0[field].as_array().into_iter().flatten().filter(|value| value.is_object()).map(Self)
    }

    pub(crate) fn range(self) -> Range<usize> {
        let mut numbers = self.text("src").split(':').map(|number| number.parse().unwrap_or(0));
        let (start, length): (usize, usize) = (numbers.next().unwrap_or(0), numbers.next().unwrap_or(0));
        start..start + length
    }

    /// solc's name for the type of an expression or a variable, such as `t_uint256`.
    pub(crate) fn type_id(self) -> &'a str {
        self.get("typeDescriptions").map_or("", |descriptions| descriptions.text("typeIdentifier"))
    }

    /// In the order of the text. Types are left out, as what they hold must stay constant.
    pub(crate) fn children(self) -> Vec<Self> {
        let fields = self.0.as_object().into_iter().flatten().filter(|(field, _)| *field != "typeName");
        let values = fields.flat_map(|(_, value)| match value {
            Value::Array(values) => values,
            _ => std::slice::from_ref(value),
        });
        let mut children: Vec<_> = values.map(Self).filter(|child| !child.kind().is_empty()).collect();
        children.sort_by_cached_key(|child| child.range().start);
        children
    }

    /// This node and all below it, in the order of the text.
    pub(crate) fn descendants(self) -> impl Iterator<Item = Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            pending.pop().inspect(|node| pending.extend(node.children().into_iter().rev()))
        })
    }

    /// The first argument, if this is a call of one of the built-in functions `names`.
    pub(crate) fn checked_condition(self, names: &[&str]) -> Option<Self> {
        let callee = self.get("expression").filter(|_| self.kind() == "FunctionCall")?;
        self.list("arguments").next().filter(|_| names.contains(&callee.text("name")))
    }

    /// What a function or modifier goes by.
    pub(crate) fn function_name(self) -> &'a str {
        Some(self.text("name")).filter(|name| !name.is_empty()).unwrap_or(self.text("kind"))
    }
}
