use clap::Args;

use crate::error::Error;

/// Forge's flags for what skribe does not offer. They are parsed so that the refusal can say why.
#[derive(Args)]
pub(crate) struct RefusedFlags {
    #[arg(long, hide = true)]
    debug: bool,
    #[arg(long, hide = true)]
    dump: Option<String>,
    #[arg(short, long, hide = true)]
    network: Option<String>,
    #[arg(long, hide = true)]
    celo: bool,
    #[arg(long, hide = true)]
    optimism: bool,
    #[arg(long, hide = true)]
    tempo: bool,
    #[arg(short, long, hide = true, num_args = 0..)]
    watch: Option<Vec<String>>,
    #[arg(long, hide = true)]
    watch_delay: Option<String>,
    #[arg(long, hide = true)]
    no_restart: bool,
    #[arg(long, hide = true)]
    run_all: bool,
    #[arg(long, hide = true)]
    rerun_failed: bool,
}

const NO_DEBUGGER: &str = "skribe has no interactive debugger";
const ONLY_ETHEREUM: &str = "skribe runs only Ethereum's rules";
const NO_WATCHING: &str = "skribe does not watch files";

impl RefusedFlags {
    pub(super) fn check(&self) -> Result<(), Error> {
        let flags = [
            (self.debug, "--debug", NO_DEBUGGER),
            (self.dump.is_some(), "--dump", NO_DEBUGGER),
            (self.network.as_ref().is_some_and(|name| name != "ethereum"), "--network", ONLY_ETHEREUM),
            (self.celo, "--celo", ONLY_ETHEREUM),
            (self.optimism, "--optimism", ONLY_ETHEREUM),
            (self.tempo, "--tempo", ONLY_ETHEREUM),
            (self.watch.is_some(), "--watch", NO_WATCHING),
            (self.watch_delay.is_some(), "--watch-delay", NO_WATCHING),
            (self.no_restart, "--no-restart", NO_WATCHING),
            (self.run_all, "--run-all", NO_WATCHING),
            (self.rerun_failed, "--rerun-failed", NO_WATCHING),
        ];
        match flags.into_iter().find(|(given, ..)| *given) {
            Some((_, flag, reason)) => Err(Error::Refused { flag, reason }),
            None => Ok(()),
        }
    }
}
