use std::{
    env,
    path::{Path, PathBuf},
};

use clap::Args;
use skribe_config::{Config, Loaded, Overrides};

use super::{GlobalFlags, RefusedFlags, compiler::CompilerFlags, inert::InertFlags, watch::WatchFlags};
use crate::{console::Console, error::Error};

/// The flags that say which project to load and how to compile it.
#[derive(Args)]
#[command(next_help_heading = "Project options")]
pub(crate) struct ProjectFlags {
    /// The project's root; by default the nearest folder with a foundry.toml
    #[arg(long, value_name = "PATH")]
    root: Option<PathBuf>,

    /// The project's foundry.toml
    #[arg(long = "config-path", value_name = "FILE", value_parser = folder_of_config)]
    config_folder: Option<PathBuf>,

    /// The folder of the sources
    #[arg(short = 'C', long, value_name = "PATH")]
    contracts: Option<String>,

    /// The folder of the artifacts
    #[arg(short, long, value_name = "PATH")]
    out: Option<String>,

    /// The folder of the compiler cache
    #[arg(long, value_name = "PATH")]
    cache_path: Option<String>,

    /// A folder of dependencies
    #[arg(long, value_name = "PATH")]
    lib_paths: Vec<String>,

    /// Short for --contracts contracts --lib-paths node_modules
    #[arg(long, visible_alias = "hh", conflicts_with = "contracts")]
    hardhat: bool,

    /// A remapping to put before the project's
    #[arg(short = 'R', long, value_name = "FROM=TO")]
    remappings: Vec<String>,

    /// A variable that holds more of them, one a line
    #[arg(long, value_name = "NAME")]
    remappings_env: Option<String>,

    #[command(flatten)]
    compiler: CompilerFlags,

    #[command(flatten)]
    refused: RefusedFlags,

    #[command(flatten)]
    pub(crate) watching: WatchFlags,

    #[command(flatten)]
    inert: InertFlags,
}

impl ProjectFlags {
    /// Loads the project under these flags, the global ones and the command's own `overrides`.
    pub(crate) fn load(
        &self,
        global: &GlobalFlags,
        overrides: Overrides,
        console: &Console,
    ) -> Result<Config, Error> {
        let Loaded { config, warnings } = self.read(None, global, overrides)?;
        warnings.iter().for_each(|warning| console.warn(warning));
        Ok(config)
    }

    pub(crate) fn load_quietly(&self, global: &GlobalFlags) -> Result<Config, Error> {
        Ok(self.read(None, global, Overrides::default())?.config)
    }

    /// The root that a flag names.
    pub(crate) fn root(&self) -> Option<&Path> {
        self.config_folder.as_deref().or(self.root.as_deref())
    }

    /// Loads the project at `root`, unless a flag names another.
    pub(crate) fn read(
        &self,
        root: Option<&Path>,
        global: &GlobalFlags,
        mut overrides: Overrides,
    ) -> Result<Loaded, Error> {
        self.refused.check()?;
        self.apply(&mut overrides);
        overrides
            .set_some("verbosity", (global.verbosity > 0).then_some(global.verbosity))
            .set_some("threads", global.threads);
        Ok(Config::load(self.root().or(root), overrides)?)
    }

    fn apply(&self, overrides: &mut Overrides) {
        let libs: Vec<_> =
            self.lib_paths.iter().map(String::as_str).chain(self.hardhat.then_some("node_modules")).collect();
        let from_variable =
            self.remappings_env.as_ref().and_then(|name| env::var(name).ok()).unwrap_or_default();
        let remappings = self.remappings.iter().map(String::as_str).chain(from_variable.lines());
        let remappings: Vec<_> = remappings.map(str::trim).filter(|line| !line.is_empty()).collect();
        overrides
            .set_some("src", self.contracts.as_deref().or(self.hardhat.then_some("contracts")))
            .set_text("out", self.out.as_ref())
            .set_text("cache_path", self.cache_path.as_ref())
            .set_list("libs", &libs)
            .set_list("remappings", &remappings);
        self.compiler.apply(overrides);
    }
}

fn folder_of_config(text: &str) -> Result<PathBuf, &'static str> {
    let file = Path::new(".").join(text);
    match file.parent() {
        Some(folder) if file.ends_with("foundry.toml") && file.is_file() => Ok(folder.to_owned()),
        _ => Err("expected the path of a foundry.toml"),
    }
}
