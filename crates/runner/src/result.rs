//! What became of a test and of a suite.

use crate::InvariantFigures;
use crate::trace::{Evidence, Findings};
use alloy_primitives::{Address, Log};
use skribe_cheatcodes::{GasSnapshots, console};
use skribe_fuzz::Counterexample;
use std::{collections::BTreeMap, time::Duration};

#[derive(Clone, Debug)]
pub struct SuiteResult {
    /// `path:Name`.
    pub id: String,
    pub duration: Duration,
    /// By signature. A suite that could not be set up has the one entry `constructor()` or `setUp()`.
    pub tests: BTreeMap<String, TestResult>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub enum Status {
    Success,
    #[default]
    Failure,
    Skipped,
}

#[derive(Clone, Debug, Default)]
pub struct TestResult {
    pub status: Status,
    /// Why it failed or was skipped.
    pub reason: Option<String>,
    pub counterexample: Option<Counterexample>,
    pub kind: TestKind,
    /// Events and console output, those of `setUp` first. Collected from verbosity 2.
    pub logs: Vec<Log>,
    pub labels: BTreeMap<Address, String>,
    /// The time that workers spent on it, added up.
    pub duration: Duration,
    /// The transactions that guidance sent on top of the runs and calls in `kind`.
    pub guided_executions: u64,
    pub gas_snapshots: GasSnapshots,
    pub findings: Findings,
    pub(crate) evidence: Evidence,
    /// The signature of each deprecated cheatcode that it used, and the name of the replacement.
    pub(crate) deprecated_cheatcodes: BTreeMap<&'static str, &'static str>,
    pub(crate) warnings: Vec<String>,
}

impl TestResult {
    pub(crate) fn failed(reason: impl ToString) -> Self {
        Self { reason: Some(reason.to_string()), ..Self::default() }
    }

    /// Takes over what was observed of later calls.
    pub(crate) fn absorb(&mut self, later: Self) {
        self.logs.extend(later.logs);
        self.labels.extend(later.labels);
        self.evidence.absorb(later.evidence);
        self.deprecated_cheatcodes.extend(later.deprecated_cheatcodes);
    }

    /// The console output among [`Self::logs`].
    pub fn decoded_logs(&self) -> Vec<String> {
        self.logs.iter().filter_map(|log| console::decode_event(log)).collect()
    }
}

#[derive(Clone, Debug)]
pub enum TestKind {
    Unit {
        gas: u64,
    },
    Fuzz {
        spread: GasSpread,
        /// The gas of the first passing case with its intrinsic part, and that part alone.
        first_case: (u64, u64),
    },
    Table {
        spread: GasSpread,
    },
    Invariant(InvariantFigures),
}

impl Default for TestKind {
    fn default() -> Self {
        Self::Unit { gas: 0 }
    }
}

/// The gas of a test's cases.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GasSpread {
    pub runs: usize,
    pub mean: u64,
    pub median: u64,
}

impl GasSpread {
    pub(crate) fn of(mut gas: Vec<u64>) -> Self {
        let runs = gas.len();
        if runs == 0 {
            return Self::default();
        }
        let mean = (gas.iter().copied().map(u128::from).sum::<u128>() / runs as u128) as u64;
        let (lower, &mut middle, _) = gas.select_nth_unstable(runs / 2);
        let below = lower.iter().copied().max().filter(|_| runs.is_multiple_of(2));
        Self { runs, mean, median: below.unwrap_or(middle).midpoint(middle) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_median_of_an_even_count_is_the_mean_of_the_middle_pair_rounded_down() {
        assert_eq!(GasSpread::of(vec![100, 2, 7, 4]), GasSpread { runs: 4, mean: 28, median: 5 });
        assert_eq!(GasSpread::of(vec![9, 1, 3]), GasSpread { runs: 3, mean: 4, median: 3 });
    }
}
