//! The record of a run's failures, which `--rerun` reads as a test filter.

use std::path::Path;

use itertools::Itertools;
use skribe_config::Pattern;

use crate::{ReportError, Results, files, results::is_suite_row};

/// Records the names of the failed tests. A run without failures leaves the record as it is.
pub fn record_failures(results: &Results, path: &Path) -> Result<(), ReportError> {
    let signatures = results.failures().map(|(_, signature, _)| signature);
    let names: Vec<_> = signatures.filter_map(|signature| signature.split('(').next()).unique().collect();
    if names.is_empty() {
        return Ok(());
    }
    // The empty pattern selects every test, so that a broken suite is not left out of the next run.
    let has_broken_suite = results.failures().any(|(_, signature, _)| is_suite_row(signature));
    files::write(path, &if has_broken_suite { String::new() } else { names.join("|").replace('$', r"\$") })
}

/// The pattern that selects the recorded failures, if there is a record.
pub fn recorded_failures(path: &Path) -> Result<Option<Pattern>, ReportError> {
    let Some(text) = files::read_if_present(path)? else { return Ok(None) };
    let pattern = text.trim().parse::<Pattern>();
    pattern.map(Some).map_err(|error| ReportError::Malformed {
        place: path.display().to_string(),
        cause: error.to_string(),
    })
}
