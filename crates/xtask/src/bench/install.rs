//! Installs tools, compilers and projects from npm into the benchmark's folder.

use std::{
    env::consts::{ARCH, OS},
    fs::{self, Permissions},
    os::unix::fs::{PermissionsExt, symlink},
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result};
use toml::{Table, Value};
use xxhash_rust::xxh3::xxh3_64;

use super::{catalog::NpmProject, tool::Project};
use crate::process::output_of;

pub(super) const FOUNDRY_VERSION: &str = "1.7.1";

/// The folder that holds all that the benchmark installs and builds.
pub(super) struct Store(PathBuf);

impl Store {
    pub(super) fn open(folder: &Path) -> Result<Self> {
        let folder = fs::create_dir_all(folder)
            .and_then(|()| folder.canonicalize())
            .with_context(|| format!("cannot create {}", folder.display()))?;
        Ok(Self(folder))
    }

    /// The executable of `forge` or `anvil`.
    pub(super) fn foundry_tool(&self, name: &str) -> Result<PathBuf> {
        let os = if OS == "macos" { "darwin" } else { OS };
        let arch = if ARCH == "aarch64" { "arm64" } else { "amd64" };
        let folder = self.0.join(format!("{name}-{FOUNDRY_VERSION}"));
        let package = format!("@foundry-rs/{name}-{os}-{arch}@{FOUNDRY_VERSION}");
        self.unpack(&package, "bin", &folder, |bin| make_executable(&bin.join(name)))?;
        Ok(folder.join(name))
    }

    pub(super) fn npm_project(&self, name: &str, source: &NpmProject) -> Result<Project> {
        let home = self.0.join("home");
        self.install_solc(&source.solc, &home)?;
        let root = self.0.join("projects").join(name);
        self.unpack(&source.package, &source.folder, &root, |_| Ok(()))?;

        let file = root.join("foundry.toml");
        let configure = || anyhow::Ok(fs::write(&file, configured(&fs::read_to_string(&file)?, source)?)?);
        configure().with_context(|| format!("cannot configure {}", file.display()))?;
        Ok(Project {
            name: name.to_owned(),
            root,
            builds: self.0.join("builds").join(name),
            home: Some(home),
        })
    }

    /// A project of the user's. It stays where it is, and its builds go here.
    pub(super) fn local_project(&self, path: &Path) -> Result<Project> {
        let file = path.join("foundry.toml");
        let root = fs::metadata(&file)
            .and_then(|_| path.canonicalize())
            .with_context(|| format!("cannot find {}", file.display()))?;
        let name = root.file_name().unwrap_or_default().display().to_string();
        let path_hash = xxh3_64(root.as_os_str().as_encoded_bytes());
        let builds = self.0.join("builds").join(format!("{name}-{path_hash:016x}"));
        Ok(Project { name, root, builds, home: None })
    }

    /// Puts solc where both tools look for it when `home` is their home folder.
    fn install_solc(&self, version: &str, home: &Path) -> Result<()> {
        self.unpack(&format!("solc@{version}"), "", &home.join(".svm").join(version), |folder| {
            // A version manager's `node` would look for the real one in the wrong home folder.
            symlink(
                output_of(Command::new("node").args(["--print", "process.execPath"]))?,
                folder.join("node"),
            )?;
            fs::write(folder.join("shim.js"), include_str!("../../../build/src/solc/shim.js"))?;
            let executable = folder.join(format!("solc-{version}"));
            fs::write(&executable, include_str!("solc.sh"))?;
            make_executable(&executable)
        })
    }

    /// Makes `target` from one folder of a package, unless it exists. It appears whole or not at all.
    fn unpack(
        &self,
        package: &str,
        folder: &str,
        target: &Path,
        finish: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<()> {
        if target.exists() {
            return Ok(());
        }
        eprintln!("Installing {package} {folder}");
        let install = || {
            let scratch = tempfile::tempdir_in(&self.0)?;
            let archive = output_of(
                Command::new("npm").args(["pack", "--loglevel=error", package]).current_dir(&scratch),
            )?;
            output_of(Command::new("tar").args(["xzf", &archive]).current_dir(&scratch))?;
            let unpacked = scratch.path().join("package").join(folder);
            finish(&unpacked)?;
            target.parent().map(fs::create_dir_all).transpose()?;
            anyhow::Ok(fs::rename(unpacked, target)?)
        };
        install().with_context(|| format!("cannot install {package} in {}", target.display()))
    }
}

fn make_executable(file: &Path) -> Result<()> {
    Ok(fs::set_permissions(file, Permissions::from_mode(0o755))?)
}

/// The text of a `foundry.toml`, with the project's compiler and settings in its default profile.
fn configured(text: &str, project: &NpmProject) -> Result<String> {
    let mut config: Table = text.parse()?;
    let profile = config.get_mut("profile").and_then(|profiles| profiles.get_mut("default"));
    let profile = profile.and_then(Value::as_table_mut).context("it has no default profile")?;
    profile.insert("solc".into(), project.solc.as_str().into());
    profile.extend(project.settings.clone());
    Ok(config.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_replace_those_of_the_default_profile_alone() {
        let project =
            toml::from_str("package = 'a'\nsolc = '0.8.26'\nsettings = { via_ir = false }").unwrap();
        let text = "[profile.default]\nvia_ir = true\nffi = true\n[profile.ci]\nvia_ir = true";
        let expected = toml::toml! {
            profile.default = { via_ir = false, ffi = true, solc = "0.8.26" }
            profile.ci.via_ir = true
        };
        assert_eq!(configured(text, &project).unwrap().parse::<Table>().unwrap(), expected);
    }
}
