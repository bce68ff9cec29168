//! A Solidity file as the code generator sees it: units of members that refer to each other by name.

use std::{
    convert::Infallible,
    ops::{ControlFlow, Range},
    path::Path,
};

use serde::{Deserialize, Serialize};
use solar::ast::{self, ExprKind, FunctionKind, ImportItems, ItemKind, Span, Visibility, Visit};
use xxhash_rust::xxh3::xxh3_64;

use crate::outline::with_tree;

/// A hashed identifier. Two that collide only make more code seem reachable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Name(u64);

impl Name {
    pub(crate) fn of(identifier: &str) -> Self {
        Self(xxh3_64(identifier.as_bytes()))
    }
}

impl From<&ast::Ident> for Name {
    fn from(identifier: &ast::Ident) -> Self {
        Self::of(identifier.as_str())
    }
}

/// One of the two codes of a contract.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Part {
    Creation,
    Runtime,
}

#[derive(Debug, Default)]
pub(crate) struct ParsedFile {
    /// The first one holds whatever is outside any contract.
    pub units: Vec<Unit>,
    /// For each `import {Original as Alias}`, the alias and the original.
    pub aliases: Vec<(Name, Name)>,
}

#[derive(Debug, Default)]
pub(crate) struct Unit {
    pub name: String,
    pub kind: UnitKind,
    pub bases: Vec<Name>,
    pub members: Vec<Member>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum UnitKind {
    #[default]
    File,
    Library,
    Contract,
    /// An interface or an abstract contract.
    Abstract,
}

#[derive(Debug)]
pub(crate) struct Member {
    pub name: Option<Name>,
    pub role: Role,
    /// Every word of its text, once.
    pub mentions: Vec<Name>,
    /// The contracts whose code it holds, through `new` or `type(..)`.
    pub embeds: Vec<(Name, Part)>,
    /// The number of words, which stands for the work of compiling it.
    pub size: usize,
    /// The place of a function's body in the text, braces included.
    pub body: Option<Range<usize>>,
}

/// What makes a member a part of the contract that declares or inherits it, besides being named.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// A `using` directive, which is in force wherever its unit is.
    Directive,
    Constructing,
    Callable,
    Helper,
}

impl ParsedFile {
    pub(crate) fn parse(path: &Path, text: &str) -> Option<Self> {
        // The parser skips this mark, and its offsets would not be those of `text`.
        if text.starts_with('\u{feff}') {
            return None;
        }
        with_tree(path, text, |tree| {
            let mut file = Self { units: vec![Unit::default()], aliases: Vec::new() };
            for item in tree.items.iter() {
                match &item.kind {
                    ItemKind::Contract(contract) => file.units.push(Unit::new(contract, text)),
                    ItemKind::Import(ast::ImportDirective { items: ImportItems::Aliases(names), .. }) => {
                        let renamed = names.iter().filter_map(|(name, alias)| Some((alias.as_ref()?, name)));
                        file.aliases
                            .extend(renamed.map(|(alias, name)| (Name::from(alias), Name::from(name))));
                    }
                    _ => file.units[0].members.extend(Member::of_item(item, text)),
                }
            }
            file
        })
    }
}

impl Unit {
    fn new<'ast>(contract: &'ast ast::ItemContract<'ast>, text: &str) -> Self {
        let base_arguments = contract.bases.iter().map(|base| {
            let mut member = Member::new(None, Role::Constructing, base.span(), text);
            let _ = member.visit_modifier(base);
            member
        });
        let members = contract.body.iter().filter_map(|item| Member::of_item(item, text));
        Self {
            name: contract.name.to_string(),
            kind: match contract.kind {
                ast::ContractKind::Contract => UnitKind::Contract,
                ast::ContractKind::Library => UnitKind::Library,
                ast::ContractKind::AbstractContract | ast::ContractKind::Interface => UnitKind::Abstract,
            },
            bases: contract.bases.iter().map(|base| Name::from(base.name.last())).collect(),
            members: base_arguments.chain(members).collect(),
        }
    }
}

impl Member {
    fn new(name: Option<&ast::Ident>, role: Role, span: Span, text: &str) -> Self {
        let is_in_word = |letter: char| letter.is_ascii_alphanumeric() || matches!(letter, '_' | '$');
        let words = text[span.to_range()].split(|letter| !is_in_word(letter));
        let mut mentions: Vec<_> = words.filter(|word| !word.is_empty()).map(Name::of).collect();
        let size = mentions.len();
        mentions.sort_unstable();
        mentions.dedup();
        Self { name: name.map(Name::from), role, mentions, embeds: Vec::new(), size, body: None }
    }

    /// Returns `None` for an item that holds no code and leads to none, such as a struct.
    fn of_item<'ast>(item: &'ast ast::Item<'ast>, text: &str) -> Option<Self> {
        let mut member = match &item.kind {
            ItemKind::Using(_) => Self::new(None, Role::Directive, item.span, text),
            ItemKind::Variable(variable) => {
                Self::new(variable.name.as_ref(), Role::Constructing, item.span, text)
            }
            ItemKind::Function(function) => Self {
                body: function.body.is_some().then(|| function.body_span.to_range()),
                ..Self::new(function.header.name.as_ref(), role_of(function), item.span, text)
            },
            _ => return None,
        };
        let _ = member.visit_item(item);
        Some(member)
    }

    fn embed(&mut self, contract: &ast::Type<'_>, part: Part) {
        if let ast::TypeKind::Custom(path) = &contract.kind {
            self.embeds.push((Name::from(path.last()), part));
        }
    }
}

impl<'ast> Visit<'ast> for Member {
    type BreakValue = Infallible;

    fn visit_expr(&mut self, expr: &'ast ast::Expr<'ast>) -> ControlFlow<Infallible> {
        match &expr.kind {
            ExprKind::New(contract) => self.embed(contract, Part::Creation),
            ExprKind::Member(owner, field) => {
                if let ExprKind::TypeCall(contract) = &owner.peel_parens().kind {
                    match field.as_str() {
                        "creationCode" => self.embed(contract, Part::Creation),
                        "runtimeCode" => self.embed(contract, Part::Runtime),
                        _ => {}
                    }
                }
            }
            _ => {}
        }
        self.walk_expr(expr)
    }
}

fn role_of(function: &ast::ItemFunction<'_>) -> Role {
    match (function.kind, function.header.visibility()) {
        (FunctionKind::Constructor, _) => Role::Constructing,
        (FunctionKind::Modifier, _) | (_, Some(Visibility::Internal | Visibility::Private)) => Role::Helper,
        _ => Role::Callable,
    }
}
