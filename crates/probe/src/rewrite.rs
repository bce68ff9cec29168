//! Writing text around parts of a source, which may nest.

use std::{cmp::Reverse, ops::Range};

/// Of two with the same range, the earlier one goes outside.
#[derive(Clone, Default)]
pub(crate) struct Wrap {
    pub range: Range<usize>,
    pub before: String,
    pub after: String,
    /// Drops the text of the range, which no other wrap may lie in.
    pub replaces: bool,
}

impl Wrap {
    pub(crate) fn around(range: Range<usize>, before: impl Into<String>, after: impl Into<String>) -> Self {
        Self { range, before: before.into(), after: after.into(), replaces: false }
    }

    /// Comes after what ends at `offset`, and before what starts there.
    pub(crate) fn at(offset: usize, text: impl Into<String>) -> Self {
        Self::around(offset..offset, text, "")
    }
}

pub(crate) struct Rewritten {
    pub text: String,
    /// Where each piece of `text` starts, with the part of the source that it is or that it wraps.
    pieces: Vec<(usize, Origin)>,
}

enum Origin {
    Copied(usize),
    Wrapping(usize),
}

/// The order of insertions at one offset.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Turn {
    Close { start: Reverse<usize>, wrap: Reverse<usize> },
    Point { wrap: usize },
    Open { end: Reverse<usize>, wrap: usize },
}

impl Rewritten {
    pub(crate) fn new<'w>(source: &str, wraps: impl IntoIterator<Item = &'w Wrap>) -> Self {
        let mut insertions = Vec::new();
        for (index, wrap) in wraps.into_iter().enumerate() {
            let Range { start, end } = wrap.range;
            if start == end {
                insertions.push((start, Turn::Point { wrap: index }, wrap));
            } else {
                insertions.push((start, Turn::Open { end: Reverse(end), wrap: index }, wrap));
                insertions.push((end, Turn::Close { start: Reverse(start), wrap: Reverse(index) }, wrap));
            }
        }
        insertions.sort_by(|a, b| (a.0, &a.1).cmp(&(b.0, &b.1)));

        let (mut rewritten, mut copied) = (Self { text: String::new(), pieces: Vec::new() }, 0);
        for (offset, turn, wrap) in insertions {
            let is_closing = matches!(turn, Turn::Close { .. });
            if !(is_closing && wrap.replaces) {
                rewritten.push(source.get(copied..offset).unwrap_or_default(), Origin::Copied(copied));
            }
            rewritten.push(
                if is_closing { &wrap.after } else { &wrap.before },
                Origin::Wrapping(wrap.range.start),
            );
            copied = offset;
        }
        rewritten.push(source.get(copied..).unwrap_or_default(), Origin::Copied(copied));
        rewritten
    }

    fn push(&mut self, text: &str, origin: Origin) {
        self.pieces.push((self.text.len(), origin));
        self.text.push_str(text);
    }

    /// The offset in the source that `offset` stands for. Added text stands for the start of what it wraps.
    pub(crate) fn origin(&self, offset: usize) -> usize {
        match self.pieces[self.pieces.partition_point(|(start, _)| *start <= offset) - 1] {
            (start, Origin::Copied(from)) => from + offset - start,
            (_, Origin::Wrapping(start)) => start,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wraps_that_meet_at_an_offset_nest() {
        let wraps = [
            Wrap::around(0..1, "(", ")"),
            Wrap::around(1..2, "<", ">"),
            Wrap::around(0..2, "[", "]"),
            Wrap::around(0..2, "{", "}"),
            Wrap::at(1, "|"),
            Wrap { replaces: true, ..Wrap::around(2..3, "x", "y") },
        ];
        let rewritten = Rewritten::new("abcd", &wraps);
        assert_eq!(rewritten.text, "[{(a)|<b>}]xyd");
        assert_eq!(
            ["b", ">", "]", "d"].map(|it| rewritten.origin(rewritten.text.find(it).unwrap())),
            [1, 1, 0, 3]
        );
    }
}
