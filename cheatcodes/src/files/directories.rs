//! Listing, creating and removing directories.

use std::{fs, path::Path};

use skribe_cheatcodes_spec::Vm::*;
use skribe_config::Config;
use walkdir::WalkDir;

use super::{Access, Sandbox, failed, removable};
use crate::{Result, Table};

pub(super) fn register(table: &mut Table) {
    table.external(|cx, call: readDir_0Call| list(cx.config(), &call.path, 1, false));
    table.external(|cx, call: readDir_1Call| list(cx.config(), &call.path, call.maxDepth, false));
    table.external(|cx, call: readDir_2Call| list(cx.config(), &call.path, call.maxDepth, call.followLinks));
    table.external(|cx, call: createDirCall| {
        let path = Sandbox::new(cx.config()).target(call.path.as_ref(), Access::Write)?;
        fs::DirBuilder::new().recursive(call.recursive).create(&path).map_err(failed("create dir", &path))
    });
    table.external(|cx, call: removeDirCall| {
        let path = removable(cx.config(), &call.path)?;
        let removed = if call.recursive { fs::remove_dir_all(&path) } else { fs::remove_dir(&path) };
        removed.map_err(failed("remove dir", &path))
    });
}

/// What is under `path`, in order of name. A directory that the test may not read is named but not entered.
pub(super) fn list(config: &Config, path: &str, max_depth: u64, follow_links: bool) -> Result<Vec<DirEntry>> {
    let sandbox = Sandbox::new(config);
    let mut walk = WalkDir::new(sandbox.target(path.as_ref(), Access::Read)?)
        .min_depth(1)
        .max_depth(max_depth.try_into().unwrap_or(usize::MAX))
        .follow_links(follow_links)
        .sort_by_file_name()
        .into_iter();
    let mut entries = Vec::new();
    while let Some(found) = walk.next() {
        if let Ok(entry) = &found
            && entry.file_type().is_dir()
            && sandbox.target(entry.path(), Access::Read).is_err()
        {
            walk.skip_current_dir();
        }
        entries.push(describe(found));
    }
    Ok(entries)
}

fn describe(found: walkdir::Result<walkdir::DirEntry>) -> DirEntry {
    match found {
        Ok(entry) => DirEntry {
            errorMessage: String::new(),
            path: entry.path().display().to_string(),
            depth: entry.depth() as u64,
            isDir: entry.file_type().is_dir(),
            isSymlink: entry.path_is_symlink(),
        },
        Err(error) => DirEntry {
            errorMessage: error.to_string(),
            path: error.path().unwrap_or(Path::new("")).display().to_string(),
            depth: error.depth() as u64,
            isDir: false,
            isSymlink: false,
        },
    }
}
