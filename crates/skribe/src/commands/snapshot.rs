use std::{path::PathBuf, process::ExitCode};

use clap::{Args, ValueEnum, value_parser};
use skribe_config::Purpose;
use skribe_report::{DiffOrder, GasSnapshot};

use super::TestCommand;
use crate::{console::Console, error::Error, flags::GlobalFlags};

#[derive(Args)]
pub(crate) struct SnapshotCommand {
    /// The snapshot file
    #[arg(long, default_value = ".gas-snapshot", value_name = "FILE")]
    snap: PathBuf,

    /// Write nothing, and fail if a test's gas differs from the file's
    #[arg(long, value_name = "FILE")]
    check: Option<Option<PathBuf>>,

    /// With --check: let differences under this percentage pass
    #[arg(long, value_parser = value_parser!(u8).range(0..100), default_value_t = 0, value_name = "PERCENT")]
    tolerance: u8,

    /// Write nothing, and show how each test's gas differs from the file's
    #[arg(long, conflicts_with_all = ["check", "snap"], value_name = "FILE")]
    diff: Option<Option<PathBuf>>,

    /// With --diff: the order of the lines
    #[arg(long, default_value = "percentage", value_name = "ORDER")]
    diff_sort: DiffSort,

    /// Compare the cheapest tests first; the file stays sorted by name
    #[arg(long)]
    asc: bool,

    /// Compare the dearest tests first; the file stays sorted by name
    #[arg(long, conflicts_with = "asc")]
    desc: bool,

    /// Leave out tests that use less gas
    #[arg(long, value_name = "GAS")]
    min: Option<u64>,

    /// Leave out tests that use more gas
    #[arg(long, value_name = "GAS")]
    max: Option<u64>,

    #[command(flatten)]
    pub(crate) test: TestCommand,
}

#[derive(Clone, Copy, ValueEnum)]
enum DiffSort {
    Percentage,
    PercentageDesc,
    Absolute,
    AbsoluteDesc,
}

impl SnapshotCommand {
    pub(crate) fn run(&self, global: &GlobalFlags, console: &Console) -> Result<ExitCode, Error> {
        // Read first, so that a wrong path costs no test run.
        let compared = self.check.as_ref().or(self.diff.as_ref());
        if compared.is_none() && self.test.shard.is_some() {
            return Err(Error::ShardedSnapshot);
        }
        let recorded =
            compared.map(|path| GasSnapshot::read(path.as_ref().unwrap_or(&self.snap))).transpose()?;

        let session = self.test.session(Purpose::Snapshot, global, console)?;
        let (results, verdict) = self.test.finish(&session, global)?;
        if verdict != ExitCode::SUCCESS || results.is_empty() {
            return Ok(verdict);
        }

        let mut snapshot = GasSnapshot::of(&results, &(self.min.unwrap_or(0)..=self.max.unwrap_or(u64::MAX)));
        if self.asc || self.desc {
            snapshot.sort_by_gas(self.desc);
        }

        match recorded {
            None => snapshot.write(&self.snap)?,
            Some(recorded) if self.diff.is_some() => {
                console.print(snapshot.diff(&recorded, self.diff_sort.into()))
            }
            Some(recorded) => {
                let check = snapshot.check(&recorded, self.tolerance);
                console.print(&check);
                if !check.passed() {
                    return Ok(ExitCode::FAILURE);
                }
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

impl From<DiffSort> for DiffOrder {
    fn from(sort: DiffSort) -> Self {
        Self {
            absolute: matches!(sort, DiffSort::Absolute | DiffSort::AbsoluteDesc),
            descending: matches!(sort, DiffSort::PercentageDesc | DiffSort::AbsoluteDesc),
        }
    }
}
