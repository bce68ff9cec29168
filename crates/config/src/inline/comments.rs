//! Finds `forge-config:` lines in the doc comments of contracts and their functions.
//!
//! Tokens are enough for that, and unlike a parser the lexer accepts every version of the language.

use std::mem;

use solar::{
    ast::token::Delimiter,
    parse::lexer::{Cursor, token::RawTokenKind},
};

pub(super) const MARKER: &str = "forge-config:";

/// The config lines of one contract or function.
pub(super) struct Annotation<'a> {
    pub(super) contract: &'a str,
    pub(super) function: Option<&'a str>,
    /// Where the first of its comments starts.
    pub(super) offset: usize,
    /// What follows each marker.
    pub(super) lines: Vec<&'a str>,
}

pub(super) fn annotations(source: &str) -> Vec<Annotation<'_>> {
    let mut found = Vec::new();
    let mut comments: Vec<(usize, &str)> = Vec::new();
    let (mut depth, mut contract, mut previous) = (0_usize, "", "");

    for (offset, token) in Cursor::new(source).with_position() {
        let text = source.get(offset..offset + token.len as usize).unwrap_or_default();
        match token.kind {
            RawTokenKind::Whitespace => continue,
            RawTokenKind::LineComment { is_doc } | RawTokenKind::BlockComment { is_doc, .. } => {
                if is_doc && text.contains(MARKER) {
                    comments.push((offset, text));
                }
                continue;
            }
            RawTokenKind::OpenDelim(Delimiter::Brace) => depth += 1,
            RawTokenKind::CloseDelim(Delimiter::Brace) => depth = depth.saturating_sub(1),
            _ => {}
        }
        let is_name = token.kind == RawTokenKind::Ident;
        match (depth, mem::replace(&mut previous, text), text) {
            (0, "contract" | "library" | "interface", name) if is_name => {
                contract = name;
                found.extend(annotation(contract, None, &comments));
            }
            (1, "function", name) if is_name => found.extend(annotation(contract, Some(name), &comments)),
            // The comments so far belong to the name that is about to come.
            (_, _, "abstract" | "contract" | "library" | "interface" | "function") => continue,
            _ => {}
        }
        comments.clear();
    }
    found
}

fn annotation<'a>(
    contract: &'a str,
    function: Option<&'a str>,
    comments: &[(usize, &'a str)],
) -> Option<Annotation<'a>> {
    let &(offset, _) = comments.first()?;
    let body =
        |comment: &'a str| comment.strip_prefix("/**").and_then(|c| c.strip_suffix("*/")).unwrap_or(comment);
    let lines = comments.iter().flat_map(|&(_, comment)| body(comment).lines());
    let lines = lines.filter_map(|line| line.split_once(MARKER)).map(|(_, entry)| entry.trim()).collect();
    Some(Annotation { contract, function, offset, lines })
}
