use comfy_table::{
    Cell, Color, ContentArrangement, Row, Table, modifiers::UTF8_ROUND_CORNERS, presets::ASCII_MARKDOWN,
};

/// How tables are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableStyle {
    Boxed,
    Markdown,
}

impl TableStyle {
    pub(crate) fn table(self, header: impl Into<Row>) -> Table {
        let mut table = Table::new();
        match self {
            // In a terminal that is too narrow, cells wrap and the frame stays whole.
            Self::Boxed => {
                table.apply_modifier(UTF8_ROUND_CORNERS).set_content_arrangement(ContentArrangement::Dynamic)
            }
            Self::Markdown => table.load_preset(ASCII_MARKDOWN),
        };
        if let Some(width) = table.width() {
            table.set_width(width);
        }
        table.force_no_tty().set_header(header);
        if yansi::is_enabled() {
            table.enforce_styling();
        }
        table
    }
}

/// A count that takes its colour unless it is zero.
pub(crate) fn count_cell(count: usize, color: Color) -> Cell {
    if count == 0 { Cell::new(count) } else { Cell::new(count).fg(color) }
}
