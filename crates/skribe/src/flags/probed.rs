use alloy_primitives::U256;
use clap::Args;
use skribe_config::{Config, Overrides};

use super::{EvmFlags, ForkFlags, GlobalFlags, ProjectFlags};
use crate::{console::Console, error::Error};

/// The flags of the commands that run tests under probes.
#[derive(Args)]
#[command(next_help_heading = "Test options")]
pub(crate) struct ProbedFlags {
    /// The number of cases for each fuzz test
    #[arg(long, value_name = "RUNS")]
    fuzz_runs: Option<u32>,

    /// The seed of all random inputs; by default a fixed one
    #[arg(long, env = "FOUNDRY_FUZZ_SEED", value_name = "SEED")]
    fuzz_seed: Option<U256>,

    /// Guide fuzz and invariant tests, as `skribe test` does
    #[arg(long)]
    guided: bool,

    #[command(flatten)]
    evm: EvmFlags,

    #[command(flatten)]
    fork: ForkFlags,

    #[command(flatten)]
    pub(crate) project: ProjectFlags,
}

impl ProbedFlags {
    /// Also returns the seed. Unless one is set it is always the same, so that figures can be compared.
    pub(crate) fn load(
        &self,
        global: &GlobalFlags,
        mut overrides: Overrides,
        console: &Console,
    ) -> Result<(Config, U256), Error> {
        overrides.set_some("fuzz.runs", self.fuzz_runs).set_text("fuzz.seed", self.fuzz_seed);
        self.evm.apply(&mut overrides);
        self.fork.apply(&mut overrides);
        let mut config = self.project.load(global, overrides, console)?;
        config.skribe.guided = self.guided;
        let seed = config.fuzz.seed.unwrap_or(U256::ONE);
        Ok((config, seed))
    }
}
