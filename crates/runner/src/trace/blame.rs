//! Finding the user's statement that a failure comes from.

use super::{
    Statement,
    capture::Failure,
    merges::{Route, Site},
    source::{Program, Span, words},
    symbols::Symbols,
};
use crate::discovery::name_in;
use alloy_primitives::keccak256;
use skribe_evm::trace::Path;
use std::sync::Arc;

/// A source map names one of these for code that belongs to no statement.
const DECLARATIONS: [&str; 8] =
    ["abstract", "constructor", "contract", "fallback", "function", "library", "modifier", "receive"];

/// The innermost statement of the user's, and the one in the function that the transaction called.
pub(super) fn statements(symbols: &Symbols<'_>, failure: &Failure) -> Vec<Statement> {
    let mut frames =
        failure.paths.iter().enumerate().map(|(callees, path)| Frame::of(symbols, path, callees > 0));
    let innermost = frames.clone().flatten().find_map(|frame| frame.last_statement(None));
    let outermost = frames.next_back().flatten().and_then(|frame| frame.last_statement(frame.function()));
    let mut statements: Vec<_> = innermost.into_iter().chain(outermost).collect();
    statements.dedup();
    statements
}

/// A frame's path through a contract that is known.
struct Frame<'a> {
    symbols: &'a Symbols<'a>,
    path: &'a Path,
    program: Arc<Program>,
    /// The function that its selector names.
    entry: Option<&'a str>,
    is_via_ir: bool,
    /// Whether the failure came to it from its last call.
    is_caller: bool,
}

impl<'a> Frame<'a> {
    fn of(symbols: &'a Symbols<'a>, path: &'a Path, is_caller: bool) -> Option<Self> {
        let contract = match path.is_creation {
            true => symbols.build.find_by_creation_code(&path.code)?,
            false => symbols.build.find_by_runtime_code(&path.code)?,
        };
        let program = symbols.program(contract, path.is_creation)?;
        let is_entry = |signature: &&String| path.selector.is_some_and(|it| keccak256(signature)[..4] == it);
        let entry = contract.signatures().iter().find(is_entry).map(|signature| name_in(signature));
        let is_via_ir = symbols.config.compiler.is_via_ir(&contract.id().profile);
        Some(Self { symbols, path, program, entry, is_via_ir, is_caller })
    }

    fn route(&self) -> Route<'_> {
        Route { symbols: self.symbols, program: &self.program, entry: self.entry }
    }

    /// A block starts with the place of the statement before it. So only an instruction that moves on from
    /// that place says which statement is running.
    fn last_statement(&self, within: Option<Span>) -> Option<Statement> {
        let route = self.route();
        let visits = route.visits(self.path).into_iter().rev();
        // The IR pipeline shares the code that passes a failure on, with the places of some other call.
        let visits =
            visits.skip_while(|it| self.is_via_ir && self.is_caller && !it.instruction.starts_frame());
        let sites = visits.filter(|it| !it.instruction.continues_block).filter_map(|it| route.site(it));
        sites.filter(|site| within.is_none_or(|function| function.contains(site.span))).find_map(
            |Site { span, is_approximate }| {
                let file = self.symbols.file(&self.program, span).filter(|file| !file.is_dependency)?;
                let first_word = words(file.text_of(span)?).next()?;
                let is_statement = !DECLARATIONS.contains(&first_word) && !file.is_in_constant(span);
                is_statement.then(|| file.statement_at(span, is_approximate || self.is_via_ir))?
            },
        )
    }

    /// The function that the selector names, or else the constructor, that the frame entered first.
    fn function(&self) -> Option<Span> {
        let heading: &[&str] = match self.entry {
            Some(name) => &["function", name],
            None => &["constructor"],
        };
        let route = self.route();
        let sites = route.visits(self.path).into_iter().filter_map(|visit| route.site(visit));
        sites.map(|site| site.span).find(|span| {
            let file = self.symbols.file(&self.program, *span).filter(|file| !file.is_dependency);
            let text = file.as_ref().and_then(|file| file.text_of(*span));
            text.is_some_and(|text| words(text).take(heading.len()).eq(heading.iter().copied()))
        })
    }
}
