//! The text of a source file, and places in it.

use std::{ops::Range, path::PathBuf, sync::Arc};

/// A file as the compiler has read it, with `\n` alone at the ends of lines.
#[derive(Debug)]
pub struct SourceText {
    /// Relative to the root.
    pub path: PathBuf,
    pub text: Arc<String>,
    line_starts: Vec<usize>,
}

/// Both count from 1. Columns are in UTF-16 units, as editors and report formats have them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl SourceText {
    pub(crate) fn new(path: PathBuf, text: Arc<String>) -> Self {
        let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Self { path, text, line_starts }
    }

    /// The path with `/` between its parts, on every system.
    pub fn name(&self) -> String {
        itertools::join(self.path.iter().map(|part| part.to_string_lossy()), "/")
    }

    pub fn line(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }

    pub fn position(&self, offset: usize) -> Position {
        let before = self.get(self.whole_lines(&(offset..offset)).start..offset);
        Position { line: self.line(offset), column: before.encode_utf16().count() + 1 }
    }

    /// The lines that `range` touches, without the last one's ending.
    pub fn whole_lines(&self, range: &Range<usize>) -> Range<usize> {
        let end = self.line_starts.get(self.line(range.end)).map_or(self.text.len(), |next| next - 1);
        self.line_starts[self.line(range.start) - 1]..end
    }

    /// Empty for a range that is not in the text.
    pub fn get(&self, range: Range<usize>) -> &str {
        self.text.get(range).unwrap_or_default()
    }

    /// The first offset from `offset` on that is neither white space nor in a comment.
    pub(crate) fn next_token(&self, offset: usize) -> usize {
        let mut rest = self.get(offset..self.text.len());
        loop {
            rest = rest.trim_start();
            let closer = match rest.get(..2) {
                Some("//") => "\n",
                Some("/*") => "*/",
                _ => return self.text.len() - rest.len(),
            };
            rest = rest[2..].split_once(closer).map_or("", |(_, after)| after);
        }
    }
}
