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
}

const NO_DEBUGGER: &str = "skribe has no interactive debugger";
const ONLY_ETHEREUM: &str = "skribe runs only Ethereum's rules";

impl RefusedFlags {
    pub(super) fn check(&self) -> Result<(), Error> {
        let flags = [
            (self.debug, "--debug", NO_DEBUGGER),
            (self.dump.is_some(), "--dump", NO_DEBUGGER),
            (self.network.as_ref().is_some_and(|name| name != "ethereum"), "--network", ONLY_ETHEREUM),
            (self.celo, "--celo", ONLY_ETHEREUM),
            (self.optimism, "--optimism", ONLY_ETHEREUM),
            (self.tempo, "--tempo", ONLY_ETHEREUM),
        ];
        match flags.into_iter().find(|(given, ..)| *given) {
            Some((_, flag, reason)) => Err(Error::Refused { flag, reason }),
            None => Ok(()),
        }
    }
}
