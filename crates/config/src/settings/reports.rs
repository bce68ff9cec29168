use std::path::PathBuf;

use serde::Deserialize;

use crate::Pattern;

/// What a run shows and records.
#[derive(Clone, Debug, Deserialize)]
#[serde(default)]
pub struct ReportsConfig {
    /// The number of `-v` flags.
    pub verbosity: u8,
    pub show_progress: bool,
    pub live_logs: bool,
    pub gas_reports: Vec<String>,
    pub gas_reports_ignore: Vec<String>,
    pub gas_reports_include_tests: bool,
    /// The files that coverage and mutation testing leave out.
    pub no_match_coverage: Option<Pattern>,
    /// The folder of the `snapshotGas*` and `snapshotValue` cheatcodes' files.
    pub snapshots: PathBuf,
    pub gas_snapshot_check: bool,
    pub gas_snapshot_emit: bool,
    /// Where `--rerun` finds the last run's failures.
    pub test_failures_file: PathBuf,
}

impl Default for ReportsConfig {
    fn default() -> Self {
        Self {
            verbosity: 0,
            show_progress: false,
            live_logs: false,
            gas_reports: vec!["*".to_owned()],
            gas_reports_ignore: Vec::new(),
            gas_reports_include_tests: false,
            no_match_coverage: None,
            snapshots: "snapshots".into(),
            gas_snapshot_check: false,
            gas_snapshot_emit: true,
            test_failures_file: "cache/test-failures".into(),
        }
    }
}
