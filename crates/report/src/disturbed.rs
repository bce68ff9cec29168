use skribe_probe::Disturbed;

use crate::text::{OneLine, counted};

/// A warning that names the tests which fail under probes alone, and says what follows from that.
pub fn disturbed_tests(tests: &[Disturbed], consequence: &str) -> Option<String> {
    let rows = tests.iter().map(|Disturbed { suite, test, reason }| {
        let reason = reason.as_deref().map(|reason| format!(": {}", OneLine(reason))).unwrap_or_default();
        format!("\n  {} {test}{reason}", OneLine(suite))
    });
    let (count, rows) = (counted(tests.len(), "test"), rows.collect::<String>());
    (!tests.is_empty()).then(|| {
        format!(
            "{count} passed plainly but failed under probes, which change gas and code. {consequence}{rows}"
        )
    })
}
