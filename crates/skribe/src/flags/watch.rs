use std::{path::PathBuf, time::Duration};

use clap::Args;

#[derive(Args)]
#[command(next_help_heading = "Watch options")]
pub(crate) struct WatchFlags {
    /// Run again whenever a source, a setting or one of these paths changes
    #[arg(short, long, num_args = 0.., value_name = "PATH")]
    pub(crate) watch: Option<Vec<PathBuf>>,

    /// How long to wait for further changes: seconds, or a time such as 200ms
    #[arg(long, requires = "watch", default_value = "50ms", value_parser = delay, value_name = "DELAY")]
    pub(crate) watch_delay: Duration,

    /// Let a run finish before starting the next
    #[arg(long, requires = "watch")]
    pub(crate) no_restart: bool,

    /// Forge's switch for running every test, as skribe always does
    #[arg(long, requires = "watch", hide = true)]
    run_all: bool,

    /// Forge's switch for running the last failures first, as skribe always does
    #[arg(long, requires = "watch", hide = true)]
    rerun_failed: bool,
}

fn delay(text: &str) -> Result<Duration, String> {
    match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).map_err(|error| error.to_string()),
        Err(_) => humantime::parse_duration(text).map_err(|error| error.to_string()),
    }
}
