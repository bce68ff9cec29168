//! Turns a run's events into text, JSON, JUnit XML and gas snapshots.
//!
//! Reports are values that display as text; the caller prints them.

mod contracts;
mod files;
mod gas_snapshot;
mod invariant;
mod json;
mod junit;
mod listing;
mod progress;
mod rerun;
mod results;
mod row;
mod snapshot_groups;
mod summary;
mod table;
mod terminal;
mod text;

pub use contracts::{Names, Sizes};
pub use files::ReportError;
pub use gas_snapshot::{Check, Diff, DiffOrder, GasSnapshot};
pub use json::json;
pub use junit::junit;
pub use listing::Listing;
pub use progress::{BuildOutcome, BuildProgress, RunProgress};
pub use rerun::{record_failures, recorded_failures};
pub use results::Results;
pub use snapshot_groups::{GroupChanges, SnapshotGroups};
pub use summary::Summary;
pub use table::TableStyle;
pub use terminal::Terminal;
