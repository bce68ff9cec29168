//! Shows text that a contract chose, so that it can neither forge nor erase a line of the report.

use std::fmt::{self, Display, Formatter, Write};

/// Text kept to one line: control characters, line breaks among them, are shown as escapes.
pub(crate) struct OneLine<'a>(pub(crate) &'a str);

impl Display for OneLine<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0
            .chars()
            .try_for_each(|c| if is_disruptive(c) { c.escape_default().fmt(f) } else { f.write_char(c) })
    }
}

/// A log message. Each of its lines is indented, and its colours end with the line.
pub(crate) struct LogLines<'a>(pub(crate) &'a str);

impl Display for LogLines<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for line in self.0.split('\n') {
            f.write_str("  ")?;
            let (mut rest, mut styled) = (line.strip_suffix('\r').unwrap_or(line), false);
            while let Some((before, style, after)) = split_at_style(rest) {
                OneLine(before).fmt(f)?;
                if yansi::is_enabled() {
                    f.write_str(style)?;
                    styled = true;
                }
                rest = after;
            }
            writeln!(f, "{}{}", OneLine(rest), if styled { "\x1b[0m" } else { "" })?;
        }
        Ok(())
    }
}

/// Splits around the first sequence that only sets a colour or a font, as forge-std's `StdStyle` writes them.
fn split_at_style(text: &str) -> Option<(&str, &str, &str)> {
    text.match_indices("\x1b[").find_map(|(start, opener)| {
        let (before, sequence) = text.split_at(start);
        let after = sequence[opener.len()..].trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        let after = after.strip_prefix('m')?;
        Some((before, &sequence[..sequence.len() - after.len()], after))
    })
}

/// Whether `c` moves the cursor, starts an escape sequence, turns the writing around, or is illegal in XML.
fn is_disruptive(c: char) -> bool {
    (c.is_control() && c != '\t')
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// `1 test`, `2 tests`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The start of some code, on one line.
pub(crate) fn excerpt(code: &str) -> String {
    const MOST_CHARACTERS: usize = 100;
    let line = itertools::join(code.split_whitespace(), " ");
    match line.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}
