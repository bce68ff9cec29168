//! Coverage as a table, a list of gaps, JSON, lcov and a page.

mod lcov;
mod page;

use std::{
    fmt::{self, Display},
    path::Path,
};

use comfy_table::{Attribute, Cell, Color};
pub use lcov::LcovVersion;
use serde_json::{Value, json};
use skribe_probe::coverage::{Coverage, FileCoverage, Item, Ratio, Ratios};

use crate::{
    ReportError, TableStyle, files,
    page::Tone,
    text::{OneLine, excerpt},
};

pub struct CoverageReport<'a>(pub &'a Coverage);

impl CoverageReport<'_> {
    /// Forge's summary.
    pub fn table(&self, style: TableStyle) -> String {
        let mut table = style.table(["File", "% Lines", "% Statements", "% Branches", "% Funcs"]);
        let files = self.0.files.iter().map(|file| (file.source.name(), file.ratios()));
        for (name, ratios) in files.chain([("Total".to_owned(), self.0.ratios())]) {
            table.add_row([Cell::new(OneLine(&name))].into_iter().chain(ratios.map(cell)));
        }
        format!("\n{table}\n")
    }

    /// All that never ran, one thing a line.
    pub fn gaps(&self) -> impl Display {
        fmt::from_fn(|f| {
            for file in &self.0.files {
                for (line, gap, code) in gaps(file) {
                    writeln!(f, "{}:{line}: {gap}: {}", OneLine(&file.source.name()), OneLine(&code))?;
                }
            }
            Ok(())
        })
    }

    pub fn json(&self) -> String {
        let figures = |ratios: Ratios| -> Value {
            let named = ["lines", "statements", "branches", "functions"].into_iter().zip(ratios);
            named.map(|(name, Ratio { hit, total })| (name, json!({ "hit": hit, "total": total }))).collect()
        };
        let files: Value =
            self.0.files.iter().map(|file| (file.source.name(), figures(file.ratios()))).collect();
        format!("{}\n", json!({ "files": files, "total": figures(self.0.ratios()) }))
    }

    pub fn write_lcov(&self, path: &Path, version: LcovVersion) -> Result<(), ReportError> {
        files::write(
            path,
            &self.0.files.iter().map(|file| lcov::record(file, version).to_string()).collect::<String>(),
        )
    }

    pub fn write_html(&self, path: &Path) -> Result<(), ReportError> {
        files::write(path, &page::html(self.0))
    }
}

fn share(ratio: Ratio) -> String {
    format!("{:.2}% ({}/{})", ratio.percent(), ratio.hit, ratio.total)
}

fn cell(ratio: Ratio) -> Cell {
    let cell = Cell::new(share(ratio));
    match Tone::of(ratio.percent()) {
        _ if ratio.total == 0 => cell.fg(Color::Grey).add_attribute(Attribute::Dim),
        Tone::Good => cell.fg(Color::Green),
        Tone::Mixed => cell.fg(Color::Yellow),
        Tone::Bad => cell.fg(Color::Red),
    }
}

/// The line of each thing that never ran, what did not happen, and the code. In the order of the lines.
fn gaps(file: &FileCoverage) -> Vec<(usize, String, String)> {
    let is_missed = |item: &&Item| item.hits == 0;
    let code = |item: &Item| excerpt(file.source.get(item.range.clone()));
    let functions =
        file.functions.iter().filter(is_missed).map(|it| (it, "never called".into(), it.name.clone()));
    let statements = file.statements.iter().filter(is_missed).map(|it| (it, "never run".into(), code(it)));
    let arms = file
        .branches
        .iter()
        .flatten()
        .filter(is_missed)
        .map(|it| (it, format!("never {}", it.name), code(it)));
    let mut gaps: Vec<_> = functions
        .chain(statements)
        .chain(arms)
        .map(|(item, gap, code)| (file.line_of(item), gap, code))
        .collect();
    gaps.sort_by_key(|(line, ..)| *line);
    gaps
}
