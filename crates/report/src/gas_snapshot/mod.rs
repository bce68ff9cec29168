//! The `.gas-snapshot` file: one line of gas figures per test.

mod check;
mod diff;

use std::{collections::HashMap, fmt, ops::RangeInclusive, path::Path};

pub use check::Check;
pub use diff::{Diff, DiffOrder};
use itertools::Itertools;
use skribe_config::filled_lines;

use crate::{ReportError, Results, files, results::path_and_name, row::Figures};

/// The gas figures of some tests.
pub struct GasSnapshot {
    entries: Vec<Entry>,
}

/// One line: `<contract>:<signature> <figures>`.
struct Entry {
    contract: String,
    signature: String,
    /// As a result row ends, such as `(gas: 5)`.
    figures: String,
    /// What comparisons go by: a unit test's gas, the median of several cases, or 0 for an invariant.
    gas: u64,
}

impl GasSnapshot {
    /// The figures of those tests in `results` whose gas lies in `range`.
    pub fn of(results: &Results, range: &RangeInclusive<u64>) -> Self {
        let entries = results.tests().map(|(suite, signature, test)| Entry {
            contract: path_and_name(&suite.id).1.to_owned(),
            signature: signature.to_owned(),
            figures: Figures(&test.kind).to_string(),
            gas: Figures(&test.kind).gas(),
        });
        Self { entries: entries.filter(|entry| range.contains(&entry.gas)).collect() }
    }

    /// Sets the order in which tests are compared.
    pub fn sort_by_gas(&mut self, descending: bool) {
        self.entries.sort_by(|a, b| if descending { b.gas.cmp(&a.gas) } else { a.gas.cmp(&b.gas) });
    }

    pub fn read(path: &Path) -> Result<Self, ReportError> {
        let text = files::read(path)?;
        let entry = |(number, line): (u32, &str)| {
            Entry::parse(line).ok_or_else(|| ReportError::Malformed {
                place: format!("{}:{number}", path.display()),
                cause: format!("expected a line such as `Contract:test() (gas: 1)`, found {line:?}"),
            })
        };
        Ok(Self { entries: filled_lines(&text).map(entry).try_collect()? })
    }

    pub fn write(&self, path: &Path) -> Result<(), ReportError> {
        files::write(path, &self.entries.iter().map(Entry::to_string).sorted().join("\n"))
    }

    /// Each of these entries with its counterpart in `recorded`, if it has one.
    ///
    /// Lines name no file, so contracts of one name share a key. Each then takes the closest figure.
    fn paired_with<'a>(&'a self, recorded: &'a Self) -> Vec<(&'a Entry, Option<&'a Entry>)> {
        let mut by_key: HashMap<_, _> = recorded.entries.iter().into_group_map_by(|entry| entry.key());
        let mut take_closest = |entry: &'a Entry| {
            let candidates = by_key.get_mut(&entry.key())?;
            let closest = candidates.iter().position_min_by_key(|other| other.gas.abs_diff(entry.gas))?;
            Some(candidates.swap_remove(closest))
        };
        self.entries.iter().map(|entry| (entry, take_closest(entry))).collect()
    }
}

impl Entry {
    fn parse(line: &str) -> Option<Self> {
        let (contract, rest) = line.split_once(':')?;
        let (signature, figures) = rest.split_at(rest.rfind('(')?);
        let signature = signature.trim();
        let list = figures.strip_prefix('(')?.strip_suffix(')')?;
        let figure =
            |name| list.split(',').find_map(|item| item.trim().strip_prefix(name)?.trim().parse().ok());
        let gas = figure("gas:").or_else(|| figure("~:")).or_else(|| figure("calls:").map(|_| 0))?;
        (signature.ends_with(')') && !signature.contains(':')).then(|| Self {
            contract: contract.to_owned(),
            signature: signature.to_owned(),
            figures: figures.to_owned(),
            gas,
        })
    }

    fn key(&self) -> (&str, &str) {
        (&self.contract, &self.signature)
    }

    fn title(&self) -> String {
        format!("{}::{}", self.contract, self.signature)
    }

    /// Whether its figures rest on generated inputs.
    fn is_fuzz(&self) -> bool {
        self.signature.starts_with("test") && !self.signature.ends_with("()")
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{} {}", self.contract, self.signature, self.figures)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mangled_line_is_refused_or_reads_back_the_same() {
        let lines = [
            "A:test() (gas: 12)",
            "A:testF((uint8,bool)[]) (runs: 256, μ: 3, ~: 4)",
            "A:invariant_a() (runs: 1, calls: 2, reverts: 0)",
        ];
        mangle::check(&lines, 3000, |line| {
            let Some(entry) = Entry::parse(line) else { return false };
            let [first, again] = [Entry::parse(&entry.to_string()).unwrap(), entry]
                .map(|it| GasSnapshot { entries: vec![it] });
            assert!(first.check(&again, 0).passed());
            let diff = first.diff(&again, DiffOrder { absolute: false, descending: false });
            assert!(diff.to_string().contains("0.000%"));
            true
        });
    }
}
