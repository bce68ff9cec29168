use std::{cmp::Ordering, fmt};

use yansi::{Paint, Style};

use super::GasSnapshot;

/// The order of a diff's lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DiffOrder {
    /// By gas, instead of by percent.
    pub absolute: bool,
    /// Largest change first.
    pub descending: bool,
}

/// How each test's gas has changed since a snapshot.
pub struct Diff {
    changes: Vec<(String, Change)>,
    new_tests: Vec<String>,
}

#[derive(Clone, Copy)]
struct Change {
    before: i128,
    after: i128,
}

impl GasSnapshot {
    pub fn diff(&self, recorded: &Self, order: DiffOrder) -> Diff {
        let (mut changes, mut new_tests) = (Vec::new(), Vec::new());
        for (now, then) in self.paired_with(recorded) {
            match then {
                Some(then) => {
                    changes.push((now.title(), Change { before: then.gas.into(), after: now.gas.into() }))
                }
                None => new_tests.push(now.title()),
            }
        }
        changes.sort_by(|(_, a), (_, b)| {
            let (a, b) = if order.descending { (b, a) } else { (a, b) };
            if order.absolute {
                a.gas().abs().cmp(&b.gas().abs())
            } else {
                a.percent().abs().total_cmp(&b.percent().abs())
            }
        });
        Diff { changes, new_tests }
    }
}

impl Change {
    fn gas(self) -> i128 {
        self.after - self.before
    }

    fn percent(self) -> f64 {
        if self.gas() == 0 { 0.0 } else { self.gas() as f64 / self.before as f64 * 100.0 }
    }

    fn direction(self) -> Ordering {
        self.after.cmp(&self.before)
    }

    /// The change in gas and in percent, coloured by its direction.
    fn painted(self) -> (String, String) {
        let (_, style) = marker(self.direction());
        (self.gas().paint(style).to_string(), format!("{:.3}%", self.percent()).paint(style).to_string())
    }
}

fn marker(direction: Ordering) -> (&'static str, Style) {
    match direction {
        Ordering::Greater => ("↑", Style::new().red()),
        Ordering::Less => ("↓", Style::new().green()),
        Ordering::Equal => ("━", Style::new()),
    }
}

impl fmt::Display for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut total = Change { before: 0, after: 0 };
        for (title, change @ Change { before, after }) in &self.changes {
            let (arrow, style) = marker(change.direction());
            let (gas, percent) = change.painted();
            writeln!(f, "{} {title} (gas: {before} → {after} | {gas} {percent})", arrow.paint(style))?;
            total = Change { before: total.before + before, after: total.after + after };
        }
        if !self.new_tests.is_empty() {
            writeln!(f, "\n{}", "New tests:".yellow())?;
            self.new_tests.iter().try_for_each(|title| writeln!(f, "  {} {title}", "+".green()))?;
        }

        write!(f, "\n{}\nTotal tests: {}", "-".repeat(80), self.changes.len())?;
        for direction in [Ordering::Greater, Ordering::Less, Ordering::Equal] {
            let (arrow, style) = marker(direction);
            let count = self.changes.iter().filter(|(_, change)| change.direction() == direction).count();
            write!(f, ", {} {count}", arrow.paint(style))?;
        }
        let (gas, percent) = total.painted();
        writeln!(f, "\nOverall gas change: {gas} ({percent})")
    }
}
