//! Finds solc, and fetches it if need be.

mod npm;
mod process;
mod versions;

use std::{
    path::{Path, PathBuf},
    process::Command,
    sync::{Mutex, PoisonError},
};

use foundry_compilers::{
    CompilerOutput,
    artifacts::{Contract, Error},
    error::{Result, SolcError},
    solc::{CliSettings, Solc, SolcVersionedInput},
};
pub(crate) use process::capacity;
use semver::Version;
use skribe_config::{Config, SolcRequest, SolcSource};
pub(crate) use versions::Choice;
use which::which;

use crate::{OnProgress, Progress};

pub(crate) type SolcOutput = CompilerOutput<Error, Contract>;

/// A solc that is ready to run.
pub(crate) enum Executable {
    Native(PathBuf),
    Npm(npm::Package),
}

impl Executable {
    pub(crate) fn compile(&self, input: &SolcVersionedInput) -> Result<SolcOutput> {
        read_answer(&self.exchange(input)?)
    }

    /// The answer to `input`, as JSON.
    pub(crate) fn exchange(&self, input: &SolcVersionedInput) -> Result<Vec<u8>> {
        let (mut command, path) = match self {
            Self::Native(path) => (native_command(path, input), path),
            Self::Npm(package) => (package.command(input)?, &package.compiler),
        };
        process::exchange(&mut command, &serde_json::to_vec(&input.input)?)
            .map_err(|error| SolcError::msg(format!("{} failed: {error}", path.display())))
    }
}

pub(crate) fn read_answer<T: serde::de::DeserializeOwned>(json: &[u8]) -> Result<T> {
    serde_json::from_slice(json)
        .map_err(|error| SolcError::msg(format!("cannot read solc's answer: {error}")))
}

fn native_command(path: &Path, input: &SolcVersionedInput) -> Command {
    let CliSettings { extra_args, allow_paths, base_path, include_paths } = input.cli_settings.clone();
    let solc = Solc::new_with_version(path, input.version.clone());
    Solc { extra_args, allow_paths, base_path, include_paths, ..solc }.configure_cmd()
}

/// Where solc may come from, in order of preference.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Svm,
    Path,
    Npm,
}

impl Origin {
    fn allowed(config: &Config) -> impl Iterator<Item = Self> {
        let chosen: &[Self] = match config.skribe.solc_source {
            SolcSource::Auto => &[Self::Svm, Self::Path, Self::Npm],
            SolcSource::Installed => &[Self::Svm, Self::Path],
            SolcSource::Svm => &[Self::Svm],
            SolcSource::Npm => &[Self::Npm],
        };
        // svm panics for a user without a home folder.
        chosen.iter().copied().filter(|&origin| origin != Self::Svm || dirs::home_dir().is_some())
    }

    fn find(self, version: &Version) -> Option<Executable> {
        match self {
            Self::Svm => Some(svm::version_binary(&version.to_string()))
                .filter(|path| path.is_file())
                .map(Executable::Native),
            Self::Path => which("solc")
                .ok()
                .filter(|path| Solc::version(path).is_ok_and(|found| release(&found) == *version))
                .map(Executable::Native),
            Self::Npm => npm::Package::find(version).map(Executable::Npm),
        }
    }
}

pub(crate) fn may_download(config: &Config) -> bool {
    !config.compiler.offline && config.skribe.solc_source != SolcSource::Installed
}

/// The executable for one of the versions that [`Choice`] offered.
pub(crate) fn obtain(config: &Config, version: &Version, progress: OnProgress<'_>) -> Result<Executable> {
    // Compiler runs start side by side, and must not each download the same version.
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _guard = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);

    let version = match &config.compiler.solc {
        Some(SolcRequest::Path(path)) => return Ok(Executable::Native(config.root.join(path))),
        Some(SolcRequest::Version(pinned)) if !pinned.pre.is_empty() => pinned,
        _ => version,
    };
    match Origin::allowed(config).find_map(|origin| origin.find(version)) {
        Some(installed) => Ok(installed),
        None if may_download(config) => download(config, version, progress),
        None => Err(unavailable(config, &format!("solc {version}"))),
    }
}

/// Explains that `compiler` is missing where [`may_download`] is false.
pub(crate) fn unavailable(config: &Config, compiler: &str) -> SolcError {
    let cause = if config.compiler.offline { "offline mode" } else { "`solc_source = \"installed\"`" };
    SolcError::msg(format!("{compiler} is not installed, and {cause} forbids a download"))
}

fn download(config: &Config, version: &Version, progress: OnProgress<'_>) -> Result<Executable> {
    let announce = |from| progress(Progress::Downloading { version: version.clone(), from });
    let mut message = format!("solc {version} is not installed, and downloading it failed");
    for origin in Origin::allowed(config) {
        let attempt = match origin {
            Origin::Path => continue,
            Origin::Svm => {
                announce("svm");
                let installed = svm::blocking_install(version);
                installed.map(Executable::Native).map_err(|error| format!("svm: {error}"))
            }
            Origin::Npm => {
                announce("npm");
                let installed = npm::Package::install(version);
                installed.map(Executable::Npm).map_err(|error| format!("npm: {error}"))
            }
        };
        match attempt {
            Ok(executable) => return Ok(executable),
            Err(failure) => message.extend(["\n  ", &failure]),
        }
    }
    Err(SolcError::msg(message))
}

/// A version without its pre-release and build parts, as artifacts record it.
pub(crate) fn release(version: &Version) -> Version {
    Version::new(version.major, version.minor, version.patch)
}
