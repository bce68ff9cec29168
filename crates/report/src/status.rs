//! The live figures of a campaign.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use skribe_runner::CampaignStatus;

const REDRAW_INTERVAL: Duration = Duration::from_millis(200);
/// Plain lines come ever more rarely, so that a night's log stays short.
const LINE_INTERVALS: (Duration, Duration) = (Duration::from_secs(2), Duration::from_secs(60));

/// One line on stderr that is redrawn in place if that is a terminal.
pub struct StatusLine {
    bar: ProgressBar,
    latest: CampaignStatus,
    /// The rate of calls is taken since then.
    shown: CampaignStatus,
}

impl StatusLine {
    pub fn new(hidden: bool) -> Self {
        let bar = if hidden { ProgressBar::hidden() } else { ProgressBar::new_spinner() };
        let style = ProgressStyle::with_template("{wide_msg}").expect("the template is valid");
        let bar = bar.with_style(style).with_finish(ProgressFinish::AndClear);
        Self { bar, latest: CampaignStatus::default(), shown: CampaignStatus::default() }
    }

    /// Redraws the line. Without a terminal, returns it whenever it is time to print one.
    pub fn observe(&mut self, status: CampaignStatus) -> Option<String> {
        self.latest = status;
        let (first, last) = LINE_INTERVALS;
        let interval =
            if self.bar.is_hidden() { (self.shown.elapsed / 4).clamp(first, last) } else { REDRAW_INTERVAL };
        if status.elapsed < self.shown.elapsed + interval {
            return None;
        }
        let text = line(&status, &std::mem::replace(&mut self.shown, status));
        if self.bar.is_hidden() {
            return Some(text);
        }
        self.bar.set_message(text);
        None
    }

    /// Takes the line off the screen while `print` runs.
    pub fn suspend(&self, print: impl FnOnce()) {
        self.bar.suspend(print);
    }

    /// Clears the display, and returns the figures of the whole campaign.
    pub fn finish(self) -> String {
        format!("{}, calls in all: {}", line(&self.latest, &CampaignStatus::default()), self.latest.calls)
    }
}

fn line(now: &CampaignStatus, before: &CampaignStatus) -> String {
    let CampaignStatus { elapsed, calls, coverage, corpus, failures, gained_at } = *now;
    let rate = (calls - before.calls) as f64 / (elapsed - before.elapsed).as_secs_f64().max(f64::EPSILON);
    let clock = |time: Duration| humantime::format_duration(Duration::from_secs(time.as_secs()));
    format!(
        "time: {}, calls/s: {rate:.0}, coverage: {coverage}, corpus: {corpus}, failures: {failures}, \
         last gain: {}",
        clock(elapsed),
        clock(elapsed.saturating_sub(gained_at)),
    )
}
