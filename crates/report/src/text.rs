//! Shows text that a contract chose, so that it can neither forge nor erase a line of the report.

use std::fmt::{self, Display, Formatter};

pub(crate) use skribe_abi::OneLine;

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
