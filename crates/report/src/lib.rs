//! Turns a run's events into text, JSON, JUnit XML and gas snapshots.
//!
//! Reports are values that display as text; the caller prints them.

mod contracts;
mod coverage;
mod disturbed;
mod failure;
mod files;
mod flame;
mod gas_report;
mod gas_snapshot;
mod invariant;
mod json;
mod junit;
mod listing;
mod mutation;
mod page;
mod progress;
mod regression;
mod rerun;
mod results;
mod row;
mod snapshot_groups;
mod status;
mod summary;
mod table;
mod terminal;
mod text;
mod trace;

pub use contracts::{Names, Sizes};
pub use coverage::{CoverageReport, LcovVersion};
pub use disturbed::disturbed_tests;
pub use failure::{Invocation, Repeat, shell_word};
pub use files::ReportError;
pub use flame::Flame;
pub use gas_report::GasReport;
pub use gas_snapshot::{Check, Diff, DiffOrder, GasSnapshot};
pub use json::json;
pub use junit::junit;
pub use listing::Listing;
pub use mutation::{MutationProgress, MutationReport};
pub use progress::{BuildOutcome, BuildProgress, RunProgress};
pub use regression::{Regression, RegressionError, leave_out_regressions, write_regressions};
pub use rerun::{record_failures, recorded_failures};
pub use results::Results;
pub use snapshot_groups::{GroupChanges, SnapshotGroups};
pub use status::StatusLine;
pub use summary::Summary;
pub use table::TableStyle;
pub use terminal::Terminal;
