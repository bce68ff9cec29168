//! Holds tests to `fs_permissions`. A path is judged by where it really leads, and only that path is then used.

use std::{
    fs,
    path::{Component, Path, PathBuf},
};

use itertools::Itertools;
use skribe_config::{Config, FsAccess};

use crate::Result;

/// As many links as Linux follows in one path.
const MAX_LINKS: u32 = 40;
/// The longest path of Windows, whose paths are the longest.
const MAX_PATH_BYTES: usize = 32_767;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    Read,
    Write,
}

impl Access {
    fn is_in(self, granted: FsAccess) -> bool {
        if self == Self::Read { granted.read } else { granted.write }
    }
}

pub(super) struct Sandbox<'a> {
    root: &'a Path,
    rules: Vec<(PathBuf, FsAccess)>,
}

impl<'a> Sandbox<'a> {
    pub(super) fn new(config: &'a Config) -> Self {
        let rules = config.cheatcodes.fs_permissions.iter();
        let rules =
            rules.filter_map(|rule| Some((real_path(&config.root.join(&rule.path)).ok()?, rule.access)));
        Self { root: &config.root, rules: rules.collect() }
    }

    /// Where `path` leads, if the test may have that access to it.
    pub(super) fn target(&self, path: &Path, access: Access) -> Result<PathBuf> {
        self.admit(real_path(&self.root.join(path))?, path, access)
    }

    /// Where `path` leads, if that is inside the project or the test may write there.
    pub(super) fn target_in_project(&self, path: &Path) -> Result<PathBuf> {
        let real = real_path(&self.root.join(path))?;
        if real.starts_with(real_path(self.root)?) { Ok(real) } else { self.admit(real, path, Access::Write) }
    }

    /// Like [`Self::target`], but a link at the end of `path` stands for itself.
    pub(super) fn entry(&self, path: &Path, access: Access) -> Result<PathBuf> {
        let full = self.root.join(path);
        match (full.parent(), full.file_name()) {
            (Some(parent), Some(name)) if full.is_symlink() => {
                self.admit(real_path(parent)?.join(name), path, access)
            }
            _ => self.target(path, access),
        }
    }

    /// Checks that a test may change or remove `real` and all that is under it.
    pub(super) fn ensure_replaceable(&self, real: &Path) -> Result<()> {
        // The file system may ignore case.
        let folded = |path: &Path| PathBuf::from(path.to_string_lossy().to_lowercase());
        let settings = real_path(self.root)?.join("foundry.toml");
        for protected in [real_path(&settings)?, settings] {
            ensure!(!folded(&protected).starts_with(folded(real)), "access to `foundry.toml` is not allowed");
        }
        for (inner, _) in self.rules.iter().filter(|(inner, _)| inner.starts_with(real) && inner.exists()) {
            self.admit(inner.clone(), inner, Access::Write)?;
        }
        Ok(())
    }

    /// The rules for the closest enclosing path decide.
    fn admit(&self, real: PathBuf, as_written: &Path, access: Access) -> Result<PathBuf> {
        let enclosing = self.rules.iter().filter(|(path, _)| real.starts_with(path));
        let closest = enclosing.max_set_by_key(|(path, _)| path.components().count());
        ensure!(
            closest.iter().any(|(_, granted)| access.is_in(*granted)),
            "the path {} is not allowed to be accessed for {} operations",
            real.strip_prefix(self.root).unwrap_or(as_written).display(),
            if access == Access::Read { "read" } else { "write" }
        );
        Ok(real)
    }
}

/// An absolute path without links or `..`. Unlike with `canonicalize`, its end need not exist.
fn real_path(path: &Path) -> Result<PathBuf> {
    ensure!(path.as_os_str().len() <= MAX_PATH_BYTES, "the path is longer than {MAX_PATH_BYTES} bytes");
    follow(path, &mut 0).ok_or_else(|| error!("too many levels of symbolic links in {path:?}"))
}

fn follow(path: &Path, links: &mut u32) -> Option<PathBuf> {
    if let Ok(real) = dunce::canonicalize(path) {
        return Some(real);
    }
    let mut real = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir {
            real.pop();
            continue;
        }
        real.push(component);
        if let Ok(existing) = dunce::canonicalize(&real) {
            real = existing;
        } else if let Ok(dangling) = fs::read_link(&real) {
            *links += 1;
            if *links > MAX_LINKS {
                return None;
            }
            real.pop();
            real = follow(&real.join(dangling), links)?;
        }
    }
    Some(real)
}
