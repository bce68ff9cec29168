//! What is learnt from parsing one source file.

use std::{
    collections::BTreeSet,
    ops::{ControlFlow, Range},
    path::{Path, PathBuf},
};

use alloy_primitives::I256;
use foundry_compilers::{
    ParsedSource, ProjectPathsConfig,
    multi::{MultiCompilerLanguage, MultiCompilerParsedSource},
};
use semver::VersionReq;
use serde::{Deserialize, Serialize};
use solar::{
    ast::{self, ExprKind, ItemKind, LitKind, StrKind, UnOpKind, Visibility, Visit},
    interface::{Session, source_map::FileName},
    parse::Parser,
};

use crate::{Literals, TestPrefix};

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Outline {
    /// The imported paths, as written.
    pub imports: Vec<PathBuf>,
    pub pragma: Option<VersionReq>,
    /// Missing unless the file is Solidity that the parser accepts.
    pub declarations: Option<Declarations>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Declarations {
    pub literals: Literals,
    /// Each enum's name as ABIs spell it, with its number of variants.
    pub enums: Vec<(String, usize)>,
    /// Each struct's name, spelt likewise, with the names of its fields.
    pub structs: Vec<(String, Vec<String>)>,
}

impl Outline {
    pub(crate) fn parse(
        path: &Path,
        text: &str,
        paths: &ProjectPathsConfig<MultiCompilerLanguage>,
    ) -> Option<Self> {
        let parsed = MultiCompilerParsedSource::parse(text, path).ok()?;
        Some(Self {
            imports: parsed.resolve_imports(paths, &mut BTreeSet::new()).ok()?,
            pragma: parsed.version_req().cloned(),
            declarations: parsed.language().is_solc().then(|| declarations(path, text)).flatten(),
        })
    }
}

/// Reads the syntax tree of a file, if it is Solidity that the parser accepts.
pub(crate) fn with_tree<T>(
    path: &Path,
    text: &str,
    read: impl for<'a> FnOnce(&'a ast::SourceUnit<'a>) -> T,
) -> Option<T> {
    let session = Session::builder().with_silent_emitter(None).build();
    session.enter_sequential(|| {
        let arena = ast::Arena::new();
        let name = FileName::Real(path.to_owned());
        let mut parser = Parser::from_source_code(&session, &arena, name, text).ok()?;
        let unit = parser.parse_file().map_err(|error| error.emit()).ok()?;
        Some(read(&unit))
    })
}

fn declarations(path: &Path, text: &str) -> Option<Declarations> {
    with_tree(path, text, |unit| {
        let mut found = Declarations::default();
        let _ = found.literals.visit_source_unit(unit);
        collect_types(unit.items.as_raw_slice(), "", &mut found);
        found
    })
}

/// The name of each contract and library in a Solidity file, and the bytes of `text` that it spans.
pub fn contract_ranges(path: &Path, text: &str) -> Vec<(String, Range<usize>)> {
    let ranges = with_tree(path, text, |unit| {
        let contracts = unit.items.iter().filter_map(|item| match &item.kind {
            ItemKind::Contract(contract) => Some((contract.name.to_string(), item.span.to_range())),
            _ => None,
        });
        contracts.collect()
    });
    ranges.unwrap_or_default()
}

/// A function, modifier or constructor that has a body.
pub struct FunctionRange {
    /// For one without a name, its keyword.
    pub name: String,
    pub range: Range<usize>,
}

/// The functions of a Solidity file, and the bytes of `text` that they span.
pub fn function_ranges(path: &Path, text: &str) -> Vec<FunctionRange> {
    let ranges = with_tree(path, text, |unit| {
        let items = unit.items.iter().flat_map(|item| match &item.kind {
            ItemKind::Contract(contract) => contract.body.as_slice(),
            _ => std::slice::from_ref(item),
        });
        let functions = items.filter_map(|item| match &item.kind {
            ItemKind::Function(function) if function.body.is_some() => Some(FunctionRange {
                name: function.header.name.map_or_else(|| function.kind.to_string(), |name| name.to_string()),
                range: item.span.to_range(),
            }),
            _ => None,
        });
        functions.collect()
    });
    ranges.unwrap_or_default()
}

/// `text` with spaces in the bodies of its public functions that are named like tests. All else keeps its offset.
pub(crate) fn without_test_bodies(path: &Path, text: &str) -> String {
    let mut rest = text.to_owned();
    // The parser skips this mark, and its offsets would not be those of `text`.
    if text.starts_with('\u{feff}') {
        return rest;
    }
    with_tree(path, text, |unit| {
        let contracts = unit.items.iter().filter_map(|item| match &item.kind {
            ItemKind::Contract(contract) => Some(contract),
            _ => None,
        });
        for member in contracts.flat_map(|contract| contract.body.iter()) {
            if let ItemKind::Function(ast::ItemFunction { header, body: Some(_), body_span, .. }) =
                &member.kind
                && matches!(header.visibility(), Some(Visibility::Public | Visibility::External))
                && header.name.is_some_and(|name| TestPrefix::of(name.as_str()).is_some())
            {
                let body = body_span.to_range();
                rest.replace_range(body.clone(), &format!("{{{}}}", " ".repeat(body.len() - 2)));
            }
        }
    });
    rest
}

fn collect_types(items: &[ast::Item<'_>], prefix: &str, found: &mut Declarations) {
    for item in items {
        match &item.kind {
            ItemKind::Enum(item) => {
                found.enums.push((format!("{prefix}{}", item.name), item.variants.len()));
            }
            ItemKind::Struct(item) => {
                let fields = item.fields.iter().filter_map(|field| Some(field.name?.to_string()));
                found.structs.push((format!("{prefix}{}", item.name), fields.collect()));
            }
            ItemKind::Contract(contract) => {
                collect_types(contract.body, &format!("{}.", contract.name), found);
            }
            _ => {}
        }
    }
}

impl<'ast> Visit<'ast> for Literals {
    type BreakValue = std::convert::Infallible;

    fn visit_expr(&mut self, expr: &'ast ast::Expr<'ast>) -> ControlFlow<Self::BreakValue> {
        match &expr.kind {
            ExprKind::Lit(literal, _) => self.add(&literal.kind),
            ExprKind::Unary(operator, operand) if operator.kind == UnOpKind::Neg => {
                if let ExprKind::Lit(literal, _) = &operand.kind
                    && let LitKind::Number(number) = literal.kind
                {
                    self.negated_numbers.extend(I256::try_from(number).map(|number| -number));
                }
            }
            _ => {}
        }
        self.walk_expr(expr)
    }
}

impl Literals {
    fn add(&mut self, literal: &LitKind<'_>) {
        match literal {
            LitKind::Number(number) => self.numbers.insert(*number),
            LitKind::Address(address) => self.addresses.insert(*address),
            LitKind::Str(StrKind::Hex, bytes, _) => {
                self.hex_strings.insert(bytes.as_byte_str().to_vec().into())
            }
            LitKind::Str(_, bytes, _) => {
                self.strings.insert(String::from_utf8_lossy(bytes.as_byte_str()).into_owned())
            }
            LitKind::Rational(_) | LitKind::Bool(_) | LitKind::Err(_) => return,
        };
    }
}
