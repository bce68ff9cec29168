use comfy_table::{Cell, Color};
use serde_json::json;

use crate::{
    Results, TableStyle,
    results::{Tally, path_and_name},
    table::count_cell,
};

/// One line per suite, for `--summary`.
pub struct Summary<'a> {
    pub results: &'a Results,
    /// Add each suite's file and duration.
    pub detailed: bool,
}

impl Summary<'_> {
    pub fn text(&self, style: TableStyle) -> String {
        let columns = if self.detailed { 6 } else { 4 };
        let header = [
            Cell::new("Test Suite"),
            Cell::new("Passed").fg(Color::Green),
            Cell::new("Failed").fg(Color::Red),
            Cell::new("Skipped").fg(Color::Yellow),
            Cell::new("File Path").fg(Color::Cyan),
            Cell::new("Duration").fg(Color::Cyan),
        ];
        let mut table = style.table(header.into_iter().take(columns));
        for suite in self.results.suites() {
            let tally = Tally::of([suite]);
            let (path, name) = path_and_name(&suite.id);
            let row = [
                Cell::new(name),
                count_cell(tally.passed, Color::Green),
                count_cell(tally.failed, Color::Red),
                count_cell(tally.skipped, Color::Yellow),
                Cell::new(path),
                Cell::new(format!("{:.2?}", suite.duration)),
            ];
            table.add_row(row.into_iter().take(columns));
        }
        format!("\n{table}\n\n")
    }

    pub fn json(&self) -> String {
        let rows = self.results.suites().map(|suite| {
            let Tally { passed, failed, skipped, .. } = Tally::of([suite]);
            let (path, name) = path_and_name(&suite.id);
            let mut row = json!({ "suite": name, "passed": passed, "failed": failed, "skipped": skipped });
            if self.detailed {
                row["file_path"] = json!(path);
                row["duration"] = json!(format!("{:.2?}", suite.duration));
            }
            row
        });
        format!("{:#}\n", json!({ "results": rows.collect::<Vec<_>>() }))
    }
}
