//! The official `solc` npm package: the same compiler built for WebAssembly, run by Node.

use std::{
    fs, io,
    path::{Path, PathBuf},
    process::Command,
};

use foundry_compilers::solc::SolcVersionedInput;
use semver::Version;
use which::which;

use super::{process::succeeded, release};

const SHIM: &str = include_str!("shim.js");

/// The one file of the package that holds the compiler.
const COMPILER: &str = "soljson.js";

/// The first package of 0.8.7 holds solc 0.7.5, and that of 0.8.23 does not install on Windows.
const REPUBLISHED: [Version; 2] = [Version::new(0, 8, 7), Version::new(0, 8, 23)];

pub(crate) struct Package {
    node: PathBuf,
    pub(super) compiler: PathBuf,
}

/// Holds a folder for each installed version.
fn store() -> Option<PathBuf> {
    Some(dirs::cache_dir()?.join("skribe").join("solc"))
}

pub(super) fn installed_versions() -> impl Iterator<Item = Version> {
    let entries = store().and_then(|store| fs::read_dir(store).ok()).into_iter().flatten();
    let versions = entries.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
    versions.filter(|version| Package::find(version).is_some())
}

impl Package {
    pub(super) fn find(version: &Version) -> Option<Self> {
        let compiler = store()?.join(version.to_string()).join(COMPILER);
        compiler.is_file().then_some(Self { node: which("node").ok()?, compiler })
    }

    /// Installs into a scratch folder and then moves the compiler into place, so that parallel
    /// and interrupted runs never see a part of it.
    pub(super) fn install(version: &Version) -> io::Result<Self> {
        let (node, npm) = (program("node")?, program("npm")?);
        let store = store().ok_or_else(|| io::Error::other("this user has no cache folder"))?;
        fs::create_dir_all(&store).map_err(naming(&store))?;
        let scratch = tempfile::tempdir_in(&store)?;

        let suffix = if REPUBLISHED.contains(version) { "-fixed" } else { "" };
        let mut npm = Command::new(npm);
        npm.args(["install", "--ignore-scripts", "--no-audit", "--no-fund", "--no-save"])
            .args(["--loglevel=error", "--prefix"])
            .arg(scratch.path())
            .arg(format!("solc@{version}{suffix}"))
            .current_dir(scratch.path());
        succeeded(npm.output().map_err(naming(Path::new("npm")))?)?;

        let folder = store.join(version.to_string());
        let compiler = folder.join(COMPILER);
        fs::create_dir_all(&folder).map_err(naming(&folder))?;
        fs::rename(scratch.path().join("node_modules/solc").join(COMPILER), &compiler)
            .map_err(naming(&compiler))?;
        Ok(Self { node, compiler })
    }

    /// The command that reads standard JSON and answers it.
    pub(super) fn command(&self, input: &SolcVersionedInput) -> serde_json::Result<Command> {
        // Native solc may also read wherever a remapping leads.
        let mut folders = input.cli_settings.clone();
        let remappings = input.input.settings.remappings.iter();
        folders.allow_paths.extend(remappings.map(|remapping| PathBuf::from(&remapping.path)));
        let mut node = Command::new(&self.node);
        // solc recurses deeply. This many KiB stay within the usual 8 MiB of a main thread.
        node.args(["--stack-size=7000", "--input-type=commonjs", "--eval", SHIM]);
        node.arg(&self.compiler)
            .arg(release(&input.version).to_string())
            .arg(serde_json::to_string(&folders)?);
        Ok(node)
    }
}

fn program(name: &str) -> io::Result<PathBuf> {
    which(name).map_err(|_| io::Error::other(format!("`{name}` is not on PATH")))
}

fn naming(path: &Path) -> impl FnOnce(io::Error) -> io::Error {
    move |error| io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}
