use std::{
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::Args;
use skribe_build::{Build, BuildError, OnProgress, Scope};
use skribe_config::{Config, Overrides};
use skribe_report::{BuildOutcome, BuildProgress, Names, Sizes};

use crate::{
    console::Console,
    error::Error,
    flags::{GlobalFlags, ProjectFlags},
};

#[derive(Args)]
pub(crate) struct BuildCommand {
    /// Compile only these files and folders, with what they import
    paths: Vec<PathBuf>,

    /// List the contracts
    #[arg(long)]
    names: bool,

    /// List the contracts' sizes, and fail if one is too large to deploy
    #[arg(long)]
    sizes: bool,

    /// With --sizes: allow creation code of any size
    #[arg(long = "ignore-eip-3860", alias = "ignore-initcode-size")]
    ignore_eip_3860: bool,

    #[command(flatten)]
    pub(crate) project: ProjectFlags,
}

impl BuildCommand {
    pub(crate) fn run(&self, global: &GlobalFlags, console: &Console) -> Result<ExitCode, Error> {
        let config = self.project.load(global, Overrides::default(), console)?;
        let paths = self.paths.iter().map(|path| locate(&config, path)).collect::<Result<Vec<_>, _>>()?;
        let scope = if paths.is_empty() { Scope::Everything } else { Scope::Paths(&paths) };
        if global.json && !self.names && !self.sizes {
            let mut json = None;
            let built =
                with_progress(console, |it| skribe_build::compile_to_json(&config, scope, it, &mut json));
            json.inspect(|json| console.print(format_args!("{json}\n")));
            return built.map(|_| ExitCode::SUCCESS);
        }
        let (build, outcome) = compile(&config, scope, console)?;
        if !global.json {
            console.print(outcome);
        }
        if self.names {
            let names = Names::of(&build);
            console.print(if global.json { names.json() } else { names.text() });
        }
        if self.sizes {
            let sizes = Sizes::of(&build);
            console.print(if global.json { sizes.json() } else { sizes.text(console.tables) });
            sizes.broken_limit(self.ignore_eip_3860).map_or(Ok(()), |limit| Err(Error::TooLarge(limit)))?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// A path that was given relative to the working directory, or else to the root.
pub(super) fn locate(config: &Config, path: &Path) -> Result<PathBuf, Error> {
    let found = dunce::canonicalize(path).or_else(|_| dunce::canonicalize(config.root.join(path)));
    found.map_err(|cause| Error::Path { path: path.to_owned(), cause })
}

pub(super) fn compile(
    config: &Config,
    scope: Scope<'_>,
    console: &Console,
) -> Result<(Build, BuildOutcome), Error> {
    with_progress(console, |progress| skribe_build::compile(config, scope, progress))
}

/// Shows the progress of `build` meanwhile, and the compiler's warnings afterwards.
pub(super) fn with_progress<T>(
    console: &Console,
    build: impl FnOnce(OnProgress<'_>) -> Result<T, BuildError>,
) -> Result<(T, BuildOutcome), Error> {
    let progress = BuildProgress::new(console.is_quiet());
    let build = build(&|step| progress.observe(step));
    let outcome = progress.finish();
    outcome.warnings.iter().for_each(|text| console.note(format_args!("{}\n", text.trim_end())));
    Ok((build?, outcome))
}
