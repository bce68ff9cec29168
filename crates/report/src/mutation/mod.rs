//! The mutants that tests missed: as text, Stryker's JSON, SARIF and a page.

mod page;
mod progress;
mod sarif;
mod stryker;

use std::{
    fmt::{self, Display, Formatter},
    path::Path,
};

use alloy_primitives::U256;
use comfy_table::{Cell, Color};
use itertools::Itertools;
pub use progress::MutationProgress;
use skribe_probe::{
    SourceText,
    mutation::{Fate, Mutant, Score},
};
use yansi::Paint;

use crate::{
    ReportError, TableStyle, files,
    table::count_cell,
    text::{OneLine, counted},
};

/// Of each side of a diff.
const MOST_LINES: usize = 4;
const COLUMNS: [&str; 6] = ["Score", "Killed", "Survived", "Uncovered", "Skipped", "Invalid"];

pub struct MutationReport<'a> {
    /// File by file.
    pub mutants: &'a [(Mutant, Fate)],
    pub seed: U256,
}

impl<'a> MutationReport<'a> {
    pub fn score(&self) -> Score {
        score_of(self.mutants)
    }

    /// The survivors, the lines that no test reaches, and the score of each file.
    pub fn text(&self, tables: TableStyle) -> impl Display {
        fmt::from_fn(move |f| {
            if self.mutants.is_empty() {
                return writeln!(f, "There are no mutants to try.");
            }
            for (mutant, fate) in self.missed().filter(|(_, fate)| matches!(fate, Fate::Survived { .. })) {
                survivor(f, mutant, fate)?;
            }
            for (source, mutants) in self.files() {
                let uncovered =
                    mutants.iter().filter(|(_, fate)| matches!(fate, Fate::Uncovered)).collect_vec();
                if !uncovered.is_empty() {
                    let lines = uncovered.iter().map(|(mutant, _)| mutant.line()).dedup().join(", ");
                    let count = counted(uncovered.len(), "mutant");
                    writeln!(f, "{}: no test reaches {count}, at {lines}", OneLine(&source.name()).bold())?;
                }
            }
            writeln!(f, "\n{}", self.table(tables))
        })
    }

    pub fn json(&self) -> String {
        format!("{}\n", stryker::report(self))
    }

    pub fn write_json(&self, path: &Path) -> Result<(), ReportError> {
        files::write(path, &self.json())
    }

    pub fn write_sarif(&self, path: &Path) -> Result<(), ReportError> {
        files::write(path, &format!("{}\n", sarif::log(self)))
    }

    pub fn write_html(&self, path: &Path) -> Result<(), ReportError> {
        files::write(path, &page::html(self))
    }

    fn table(&self, style: TableStyle) -> comfy_table::Table {
        let mut table = style.table(["File"].into_iter().chain(COLUMNS));
        let files = self.files().map(|(source, mutants)| (source.name(), score_of(mutants)));
        for (name, score) in files.chain([("Total".to_owned(), self.score())]) {
            let colors = [Color::Green, Color::Red, Color::Yellow, Color::Reset, Color::Reset];
            let counts = counts(score).into_iter().zip(colors).map(|(count, color)| count_cell(count, color));
            table.add_row([Cell::new(OneLine(&name)), Cell::new(share(score))].into_iter().chain(counts));
        }
        table
    }

    fn files(&self) -> impl Iterator<Item = (&'a SourceText, &'a [(Mutant, Fate)])> + use<'a> {
        let files = self.mutants.chunk_by(|(a, _), (b, _)| a.source.path == b.source.path);
        files.map(|mutants| (&*mutants[0].0.source, mutants))
    }

    /// The survivors and then the uncovered, each with the most serious first.
    fn missed(&self) -> impl Iterator<Item = &'a (Mutant, Fate)> + use<'a> {
        let missed =
            self.mutants.iter().filter(|(_, fate)| matches!(fate, Fate::Survived { .. } | Fate::Uncovered));
        missed.sorted_by_key(|(mutant, fate)| (matches!(fate, Fate::Uncovered), mutant.operator))
    }
}

fn score_of(mutants: &[(Mutant, Fate)]) -> Score {
    Score::of(mutants.iter().map(|(_, fate)| fate))
}

fn share(score: Score) -> String {
    score
        .percent()
        .map_or("-".to_owned(), |percent| format!("{percent:.2}% ({}/{})", score.killed, score.judged()))
}

fn counts(score: Score) -> [usize; 5] {
    [score.killed, score.survived, score.uncovered, score.skipped, score.invalid]
}

fn severity(mutant: &Mutant) -> String {
    format!("{:?}", mutant.operator.severity()).to_lowercase()
}

/// What there is to say of a fate besides its name.
fn explanation(fate: &Fate) -> Option<String> {
    match fate {
        Fate::Killed(failure) => Some(match &failure.reason {
            Some(reason) => format!("{} failed: {reason}", failure.test),
            None => format!("{} failed", failure.test),
        }),
        Fate::Survived { overran: true } => {
            Some("a test used far more gas than usual without failing, and was stopped".into())
        }
        Fate::Survived { overran: false } | Fate::Uncovered => None,
        Fate::Skipped => Some("a more severe mutant of this line survived".into()),
        Fate::Invalid(error) => Some(error.clone()),
    }
}

fn survivor(f: &mut Formatter<'_>, mutant: &Mutant, fate: &Fate) -> fmt::Result {
    let (place, operator) =
        (format!("{}:{}", OneLine(&mutant.source.name()), mutant.line()), mutant.operator);
    writeln!(
        f,
        "{}: survived: {} [{}, {}]",
        place.bold(),
        operator.description(),
        operator.code(),
        severity(mutant)
    )?;
    let lines = mutant.source.whole_lines(&mutant.range);
    let (old, new) = (mutant.source.get(lines.clone()), mutant.applied_to(lines));
    let indent = &old[..old.len() - old.trim_start().len()];
    for (sign, text, color) in [('-', old, yansi::Color::Red), ('+', new.trim_end(), yansi::Color::Green)] {
        for (index, line) in text.lines().take(MOST_LINES + 1).enumerate() {
            let line = if index < MOST_LINES { line.strip_prefix(indent).unwrap_or(line) } else { "…" };
            writeln!(f, "  {}", format_args!("{sign} {}", OneLine(line)).fg(color))?;
        }
    }
    explanation(fate).map_or(Ok(()), |note| writeln!(f, "  {note}"))?;
    writeln!(f)
}
