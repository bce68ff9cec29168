//! Text that a contract chose, made unable to forge or erase a line.

use std::fmt::{self, Display, Formatter, Write};

/// Text kept to one line: control characters, line breaks among them, are shown as escapes.
pub struct OneLine<'a>(pub &'a str);

impl Display for OneLine<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0
            .chars()
            .try_for_each(|c| if is_disruptive(c) { c.escape_default().fmt(f) } else { f.write_char(c) })
    }
}

/// Whether `c` moves the cursor, starts an escape sequence, turns the writing around, or is illegal in XML.
fn is_disruptive(c: char) -> bool {
    (c.is_control() && c != '\t')
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}
