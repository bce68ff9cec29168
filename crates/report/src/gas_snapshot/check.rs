use std::fmt;

use super::{Entry, GasSnapshot};
use crate::text::OneLine;

/// The tests whose gas is not what a snapshot recorded. It displays as one line for each.
pub struct Check<'a> {
    mismatches: Vec<(&'a Entry, Option<&'a Entry>)>,
}

impl GasSnapshot {
    /// Compares with `recorded`. A figure passes if it is equal, or differs by less than `tolerance` percent
    /// of the larger one.
    pub fn check<'a>(&'a self, recorded: &'a Self, tolerance: u8) -> Check<'a> {
        let agree = |a: u64, b: u64| {
            a == b || u128::from(a.abs_diff(b)) * 100 < u128::from(a.max(b)) * u128::from(tolerance)
        };
        let mut mismatches = self.paired_with(recorded);
        mismatches.retain(|(now, then)| !then.is_some_and(|then| agree(now.gas, then.gas)));
        Check { mismatches }
    }
}

impl Check<'_> {
    pub fn passed(&self) -> bool {
        self.mismatches.is_empty()
    }
}

impl fmt::Display for Check<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (now, then) in &self.mismatches {
            let title = now.title();
            match then {
                Some(then) => writeln!(
                    f,
                    "Diff in \"{title}\": consumed \"{}\" gas, expected \"{}\" gas ",
                    now.figures,
                    OneLine(&then.figures)
                )?,
                None => writeln!(f, "No matching snapshot entry found for \"{title}\" in snapshot file")?,
            }
        }
        if !self.passed() && self.mismatches.iter().all(|(now, then)| now.is_fuzz() && then.is_some()) {
            writeln!(
                f,
                "\nOnly fuzz tests differ. If Forge wrote this file, that is expected, because skribe draws \
                 other inputs.\nRegenerate it once with `skribe snapshot`; skribe's figures are the same on \
                 every machine."
            )?;
        }
        Ok(())
    }
}
