//! Live progress, drawn on stderr and only if that is a terminal.

use std::{
    fmt,
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use itertools::Itertools;
use skribe_build::Progress;
use skribe_runner::{Event, Plan, Status};
use yansi::Paint;

use crate::{results::path_and_name, text::counted};

pub(crate) fn animated(bar: ProgressBar, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the template is valid").progress_chars("##-");
    let bar = bar.with_style(style).with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(100));
    }
    bar
}

/// Follows a build. Nothing is drawn unless the build has work to do.
pub struct BuildProgress {
    hidden: bool,
    spinner: Mutex<Option<ProgressBar>>,
    outcome: Mutex<BuildOutcome>,
}

/// What is left to say once a build has ended.
#[derive(Default)]
pub struct BuildOutcome {
    compiled: bool,
    pub warnings: Vec<String>,
}

impl fmt::Display for BuildOutcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.compiled, self.warnings.is_empty()) {
            (false, _) => writeln!(f, "No files changed, compilation skipped"),
            (true, true) => writeln!(f, "{}", "Compiler run successful!".green()),
            (true, false) => writeln!(f, "{}", "Compiler run successful with warnings".yellow()),
        }
    }
}

impl BuildProgress {
    pub fn new(hidden: bool) -> Self {
        Self { hidden, spinner: Mutex::default(), outcome: Mutex::default() }
    }

    pub fn observe(&self, progress: Progress) {
        let mut outcome = self.outcome.lock().unwrap_or_else(PoisonError::into_inner);
        let message = match progress {
            Progress::Waiting => "Waiting for another build of this project".to_owned(),
            Progress::Downloading { version, from } => format!("Downloading Solc {version} from {from}"),
            Progress::Compiling { compiler, version, files } => {
                format!("Compiling {} with {compiler} {version}", counted(files, "file"))
            }
            Progress::Compiled { .. } => return outcome.compiled = true,
            Progress::Warnings(text) => return outcome.warnings.push(text),
        };
        let spinner = || animated(ProgressBar::new_spinner(), "{spinner} {elapsed:>3} {wide_msg}");
        if !self.hidden {
            self.spinner().get_or_insert_with(spinner).set_message(message);
        }
    }

    /// Clears the display until another build has work to do.
    pub fn pause(&self) {
        self.spinner().take();
    }

    fn spinner(&self) -> MutexGuard<'_, Option<ProgressBar>> {
        self.spinner.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Clears the display.
    pub fn finish(self) -> BuildOutcome {
        self.outcome.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Follows a test run with one bar, which counts tests and names the suites that are running.
pub struct RunProgress {
    bar: ProgressBar,
    /// Each with the number of its tests that the bar has not counted yet.
    running: Vec<(String, usize)>,
    failed: usize,
}

impl RunProgress {
    pub fn new(plan: &Plan, hidden: bool) -> Self {
        let tests = plan.suites.iter().map(|suite| suite.tests.len() as u64).sum();
        let bar = if hidden { ProgressBar::hidden() } else { ProgressBar::new(tests) };
        let bar = animated(bar, "{elapsed:>3} {bar:20.cyan/blue} {pos}/{len}{prefix:.red} {wide_msg:.dim}");
        Self { bar, running: Vec::new(), failed: 0 }
    }

    pub fn observe(&mut self, event: &Event) {
        if self.bar.is_hidden() {
            return;
        }
        match event {
            Event::SuiteStarted { suite, tests } => {
                // A suite starts over if its sources are saved before the build is complete.
                self.running.retain(|(id, _)| id != suite);
                self.running.push((suite.clone(), *tests));
            }
            Event::TestFinished { suite, status } => {
                self.running.iter_mut().filter(|(id, _)| id == suite).for_each(|(_, left)| *left -= 1);
                self.bar.inc(1);
                if *status == Status::Failure {
                    self.failed += 1;
                    self.bar.set_prefix(format!(" {} failed", self.failed));
                }
            }
            Event::SuiteFinished(suite) => {
                let finished = self.running.extract_if(.., |(id, _)| *id == suite.id);
                self.bar.inc(finished.map(|(_, never_ran)| never_ran as u64).sum());
            }
        }
        self.bar.set_message(self.running.iter().map(|(id, _)| path_and_name(id).1).join(", "));
    }

    /// Takes the bar off the screen while `print` runs.
    pub fn suspend(&self, print: impl FnOnce()) {
        self.bar.suspend(print);
    }
}
