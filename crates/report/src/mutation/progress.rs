//! How far a mutation run has come.

use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use skribe_probe::mutation::{Score, Step};

use crate::{progress::animated, text::counted};

/// Between plain lines, where there is no terminal to draw a bar on.
const LINE_INTERVAL: Duration = Duration::from_secs(10);

pub struct MutationProgress {
    hidden: bool,
    bar: ProgressBar,
    score: Score,
    last_line: Instant,
}

impl MutationProgress {
    pub fn new(hidden: bool) -> Self {
        Self { hidden, bar: ProgressBar::hidden(), score: Score::default(), last_line: Instant::now() }
    }

    /// Redraws the bar, and returns a line to print if one is due.
    pub fn observe(&mut self, step: Step<'_>) -> Option<String> {
        let line = match step {
            Step::Started { mutants, tests, resumed } => {
                let bar = if self.hidden { ProgressBar::hidden() } else { ProgressBar::no_length() };
                bar.set_length(mutants as u64);
                self.bar = animated(bar, "{elapsed:>3} {bar:20.cyan/blue} {pos}/{len} {wide_msg}");
                let resumed = if resumed > 0 {
                    format!("; {resumed} were decided before an interruption")
                } else {
                    String::new()
                };
                format!("Trying {} on {}{resumed}", counted(mutants, "mutant"), counted(tests, "test"))
            }
            Step::Decided(fate) => {
                self.score.add(fate);
                let Score { killed, survived, uncovered, .. } = self.score;
                let tally = format!("{killed} killed, {survived} survived, {uncovered} uncovered");
                self.bar.inc(1);
                self.bar.set_message(tally.clone());
                (self.bar.is_hidden() && self.last_line.elapsed() >= LINE_INTERVAL).then_some(())?;
                format!("{}/{}: {tally}", self.bar.position(), self.bar.length()?)
            }
        };
        self.last_line = Instant::now();
        Some(line)
    }

    /// Takes the bar off the screen while `print` runs.
    pub fn suspend(&self, print: impl FnOnce()) {
        self.bar.suspend(print);
    }
}
