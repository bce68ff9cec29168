//! lcov's tracefile.

use std::{
    fmt::{self, Display, Formatter},
    str::FromStr,
};

use skribe_probe::coverage::{FileCoverage, Item};

use crate::text::OneLine;

/// The release of lcov to write for. They differ in how functions are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LcovVersion {
    V1,
    V2,
    V2_2,
}

impl FromStr for LcovVersion {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers: Result<Vec<u32>, _> = text.split('.').map(str::parse).collect();
        match numbers.as_deref() {
            Ok([1, ..]) => Ok(Self::V1),
            Ok([2] | [2, 0 | 1, ..]) => Ok(Self::V2),
            Ok([(2..), ..]) => Ok(Self::V2_2),
            _ => Err("expected a version such as 1, 2.0 or 2.2"),
        }
    }
}

pub(super) fn record(file: &FileCoverage, version: LcovVersion) -> impl Display {
    fmt::from_fn(move |f| {
        writeln!(f, "TN:\nSF:{}", OneLine(&file.source.name()))?;
        file.functions
            .iter()
            .enumerate()
            .try_for_each(|(index, item)| function(f, file, index, item, version))?;
        let lines = file.lines();
        lines.iter().try_for_each(|(line, hits)| writeln!(f, "DA:{line},{hits}"))?;
        for (branch, arms) in file.branches.iter().enumerate() {
            for (arm, item) in arms.iter().enumerate() {
                let line = file.line_of(item);
                let hits: &dyn Display = if lines.get(&line) == Some(&0) { &"-" } else { &item.hits };
                writeln!(f, "BRDA:{line},{branch},{arm},{hits}")?;
            }
        }
        let [lines, _, branches, functions] = file.ratios();
        for (kind, ratio) in [("FN", functions), ("L", lines), ("BR", branches)] {
            writeln!(f, "{kind}F:{}\n{kind}H:{}", ratio.total, ratio.hit)?;
        }
        writeln!(f, "end_of_record")
    })
}

fn function(
    f: &mut Formatter<'_>,
    file: &FileCoverage,
    index: usize,
    item: &Item,
    version: LcovVersion,
) -> fmt::Result {
    let Item { name, hits, range, .. } = item;
    // Since 2.1, genhtml refuses a function that starts on a line without a count.
    let (first, last) = (file.entry_line(item), file.source.line(range.end));
    match version {
        LcovVersion::V1 => writeln!(f, "FN:{first},{name}\nFNDA:{hits},{name}"),
        LcovVersion::V2 => writeln!(f, "FN:{first},{last},{name}\nFNDA:{hits},{name}"),
        LcovVersion::V2_2 => writeln!(f, "FNL:{index},{first},{last}\nFNA:{index},{hits},{name}"),
    }
}
