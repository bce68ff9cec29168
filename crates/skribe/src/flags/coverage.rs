use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use skribe_probe::coverage::{Coverage, Selection};
use skribe_report::{CoverageReport, LcovVersion};

use crate::{console::Console, error::Error};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Report {
    /// A table of the files
    Summary,
    /// lcov.info
    Lcov,
    /// coverage.html, a page with the annotated source
    Html,
    /// A list of all that never ran
    Debug,
    #[value(hide = true)]
    Bytecode,
}

/// What to cover, and how to report it.
#[derive(Args)]
#[command(next_help_heading = "Coverage options")]
pub(crate) struct CoverageFlags {
    /// A report to make; may be given several times
    #[arg(long, value_name = "KIND")]
    report: Vec<Report>,

    /// Where the lcov or HTML report goes, relative to the root
    #[arg(long, value_name = "PATH")]
    report_file: Option<PathBuf>,

    /// The release of lcov that will read the report
    #[arg(long, value_name = "VERSION", default_value = "1")]
    lcov_version: LcovVersion,

    /// Cover dependencies too
    #[arg(long)]
    include_libs: bool,

    /// Leave out the helpers among the tests
    #[arg(long)]
    exclude_tests: bool,
}

impl CoverageFlags {
    pub(crate) fn names_reports(&self) -> bool {
        !self.report.is_empty()
    }

    pub(crate) fn selection(&self) -> Result<Selection, Error> {
        let wants = |report| self.report.contains(&report);
        if wants(Report::Bytecode) {
            let reason = "skribe counts in the source, not in the bytecode";
            return Err(Error::Refused { flag: "--report bytecode", reason });
        }
        if self.report_file.is_some() && wants(Report::Lcov) && wants(Report::Html) {
            let reason = "one report would overwrite the other";
            return Err(Error::Refused { flag: "--report-file with both lcov and html", reason });
        }
        Ok(Selection { include_libs: self.include_libs, exclude_tests: self.exclude_tests })
    }

    /// Prints and writes the reports, by default the summary. With `silent`, only writes.
    pub(crate) fn report(
        &self,
        coverage: &Coverage,
        root: &Path,
        silent: bool,
        console: &Console,
    ) -> Result<(), Error> {
        if !coverage.unmeasured.is_empty() {
            let places = coverage.unmeasured.join(", ");
            console.warn(format_args!(
                "solc cannot compile a probe at {places}, which is left out of the report"
            ));
        }
        let report = CoverageReport(coverage);
        let path = |default: &str| root.join(self.report_file.as_deref().unwrap_or(default.as_ref()));
        for kind in self.report.iter().chain(self.report.is_empty().then_some(&Report::Summary)) {
            let text = match kind {
                Report::Summary => report.table(console.tables),
                Report::Debug => format!("\n{}", report.gaps()),
                Report::Lcov => {
                    report.write_lcov(&path("lcov.info"), self.lcov_version)?;
                    "Wrote LCOV report.\n".to_owned()
                }
                Report::Html => {
                    let path = path("coverage.html");
                    report.write_html(&path)?;
                    format!("Wrote {}\n", path.strip_prefix(root).unwrap_or(&path).display())
                }
                Report::Bytecode => continue,
            };
            if !silent {
                console.print(text);
            }
        }
        Ok(())
    }
}
