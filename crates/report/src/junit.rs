//! JUnit XML, which CI services display.

use std::fmt::Write;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use skribe_runner::{Status, TestResult};

use crate::{
    Results,
    row::Row,
    terminal::suite_line,
    text::{LogLines, OneLine},
};

/// The whole run as one document. From verbosity 2 it has the tests' logs.
pub fn junit(results: &Results, verbosity: u8) -> String {
    let mut report = Report::new("Test run");
    report.set_time(results.suites().map(|suite| suite.duration).sum());
    for suite in results.suites() {
        let mut element = TestSuite::new(suite.id.as_str());
        element.set_time(suite.duration).set_system_out(suite_line(suite));
        for (signature, test) in &suite.tests {
            let mut case = case(signature, test, verbosity);
            // CI services tell tests of one name apart by it.
            case.set_classname(suite.id.as_str());
            element.add_test_case(case);
        }
        // quick-junit counts them as `disabled`, which few readers know.
        element.extra.insert("skipped".into(), element.disabled.to_string().into());
        report.add_test_suite(element);
    }
    report.to_string().expect("writing to memory does not fail")
}

fn case(signature: &str, test: &TestResult, verbosity: u8) -> TestCase {
    let mut status = match test.status {
        Status::Success => TestCaseStatus::success(),
        Status::Failure => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Status::Skipped => TestCaseStatus::skipped(),
    };
    if let Some(reason) = &test.reason {
        status.set_message(OneLine(reason).to_string());
    }
    let mut output = Row { signature, test }.to_string();
    let logs = test.decoded_logs();
    if verbosity >= 2 && !logs.is_empty() {
        output += "\nLogs:\n";
        logs.iter().for_each(|log| _ = write!(output, "{}", LogLines(log)));
    }
    let mut case = TestCase::new(signature, status);
    case.set_time(test.duration).set_system_out(output);
    case
}
