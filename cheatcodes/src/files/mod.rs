//! Reading and writing files.
//!
//! Tests run in parallel and may share a file, so each access holds a lock on it.

mod directories;
mod sandbox;
#[cfg(all(test, unix))]
mod tests;

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    time::{SystemTime, UNIX_EPOCH},
};

use alloy_primitives::U256;
use skribe_cheatcodes_spec::Vm::*;
use skribe_config::Config;

use self::sandbox::{Access, Sandbox};
use crate::{
    Cx, Error, Result, Table,
    values::{MAX_RESULT_BYTES, ensure_fits},
};

/// One byte more than any result may have, so that an endless file is refused and not cut short.
const READ_LIMIT: u64 = MAX_RESULT_BYTES as u64 + 1;

/// How far `readLine` has read each file.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cursors(BTreeMap<PathBuf, u64>);

impl Cursors {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

pub(crate) fn register(table: &mut Table) {
    table.add(|cx, _: projectRootCall| Ok(cx.config().root.display().to_string()));
    table.external(|cx, call: existsCall| Ok(readable(cx.config(), call.path)?.exists()));
    table.external(|cx, call: isFileCall| Ok(readable(cx.config(), call.path)?.is_file()));
    table.external(|cx, call: isDirCall| Ok(readable(cx.config(), call.path)?.is_dir()));
    table.external(|cx, call: fsMetadataCall| metadata(&readable(cx.config(), call.path)?));
    table.external(|cx, call: readLinkCall| {
        let link = Sandbox::new(cx.config()).entry(call.linkPath.as_ref(), Access::Read)?;
        Ok(link.read_link().map_err(failed("read from", &link))?.display().to_string())
    });

    table.external(|cx, call: readFileCall| read_text(cx.config(), call.path));
    table.external(|cx, call: readFileBinaryCall| read(&readable(cx.config(), call.path)?));
    table.external(|cx, call: readLineCall| read_line(cx, &call.path));
    table.external(|cx, call: closeFileCall| {
        let path = readable(cx.config(), call.path)?;
        cx.state_mut().files.0.remove(&path);
        Ok(())
    });

    table.external(|cx, call: writeFileCall| write(cx.config(), call.path, call.data.as_bytes()));
    table.external(|cx, call: writeFileBinaryCall| write(cx.config(), call.path, &call.data));
    table.external(|cx, call: writeLineCall| {
        let path = writable(cx.config(), call.path)?;
        let mut file = open_locked(&path, File::options().append(true).create(true))?;
        file.write_all((call.data + "\n").as_bytes()).map_err(failed("write to", &path))
    });
    table.external(|cx, call: copyFileCall| {
        copy(&readable(cx.config(), call.from)?, &writable(cx.config(), call.to)?)
    });
    table.external(|cx, call: removeFileCall| {
        let path = removable(cx.config(), &call.path)?;
        cx.state_mut().files.0.remove(&path);
        fs::remove_file(&path).map_err(failed("remove file", &path))
    });
    directories::register(table);
}

/// The real path of a file that the test may read.
pub(crate) fn readable(config: &Config, path: impl AsRef<Path>) -> Result<PathBuf> {
    Sandbox::new(config).target(path.as_ref(), Access::Read)
}

fn writable(config: &Config, path: impl AsRef<Path>) -> Result<PathBuf> {
    let sandbox = Sandbox::new(config);
    let real = sandbox.target(path.as_ref(), Access::Write)?;
    sandbox.ensure_replaceable(&real).map(|()| real)
}

fn removable(config: &Config, path: &str) -> Result<PathBuf> {
    let sandbox = Sandbox::new(config);
    let real = sandbox.entry(path.as_ref(), Access::Write)?;
    sandbox.ensure_replaceable(&real).map(|()| real)
}

fn failed<'a>(action: &'a str, path: &'a Path) -> impl FnOnce(io::Error) -> Error + 'a {
    move |cause| error!("failed to {action} {path:?}: {cause}")
}

fn open_shared(path: &Path) -> Result<File> {
    let file = File::open(path).map_err(failed("open file", path))?;
    file.lock_shared().map_err(failed("lock file", path))?;
    Ok(file)
}

fn open_locked(path: &Path, options: &fs::OpenOptions) -> Result<File> {
    let file = options.open(path).map_err(failed("open file", path))?;
    file.lock().map_err(failed("lock file", path))?;
    Ok(file)
}

/// Reads a file whatever `fs_permissions` says.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    read_all(&open_shared(path)?, path)
}

fn read_all(file: &File, path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    ensure_fits(file.take(READ_LIMIT).read_to_end(&mut bytes).map_err(failed("read from", path))?)?;
    Ok(bytes)
}

fn into_text(bytes: Vec<u8>, path: &Path) -> Result<String> {
    String::from_utf8(bytes).map_err(io::Error::other).map_err(failed("read from", path))
}

/// The text of a file that the test may read.
pub(crate) fn read_text(config: &Config, path: impl AsRef<Path>) -> Result<String> {
    let path = readable(config, path)?;
    into_text(read(&path)?, &path)
}

/// A file's text without the byte order mark that some editors put before it.
pub(crate) fn without_bom(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}

fn read_line(cx: &mut Cx, path: &str) -> Result<String> {
    let path = readable(cx.config(), path)?;
    let mut file = open_shared(&path)?;
    let position = cx.state_mut().files.0.entry(path).or_default();
    file.seek(SeekFrom::Start(*position))?;
    let mut line = String::new();
    ensure_fits(BufReader::new(file.take(READ_LIMIT)).read_line(&mut line)?)?;
    *position += line.len() as u64;
    Ok(line.lines().next().unwrap_or_default().to_owned())
}

/// Creates or replaces a file that the test may write.
pub(crate) fn write(config: &Config, path: impl AsRef<Path>, contents: &[u8]) -> Result<()> {
    replace(&writable(config, path)?, contents)
}

/// Like [`write`], but inside the project it needs no permission.
pub(crate) fn write_in_project(config: &Config, path: &Path, contents: &[u8]) -> Result<()> {
    let sandbox = Sandbox::new(config);
    let real = sandbox.target_in_project(path)?;
    sandbox.ensure_replaceable(&real)?;
    replace(&real, contents)
}

fn replace(path: &Path, contents: &[u8]) -> Result<()> {
    overwrite(&open_locked(path, File::options().write(true).create(true).truncate(false))?, path, contents)
}

/// Rewrites a text file, which is empty if it is new, without letting another test in between.
pub(crate) fn update(config: &Config, path: &str, edit: impl Fn(&str) -> Result<String>) -> Result<()> {
    if !readable(config, path)?.exists() {
        // An edit that fails should leave no empty file behind.
        edit("")?;
    }
    let path = writable(config, path)?;
    let mut file = open_locked(&path, File::options().read(true).write(true).create(true).truncate(false))?;
    let edited = edit(without_bom(&into_text(read_all(&file, &path)?, &path)?))?;
    file.rewind()?;
    overwrite(&file, &path, edited.as_bytes())
}

fn overwrite(mut file: &File, path: &Path, contents: &[u8]) -> Result<()> {
    // Devices such as /dev/stdout have no length, and cannot be truncated.
    if file.metadata()?.len() > 0 {
        file.set_len(0).map_err(failed("write to", path))?;
    }
    file.write_all(contents).map_err(failed("write to", path))
}

fn copy(from: &Path, to: &Path) -> Result<u64> {
    // Copying a file onto itself would empty it.
    let copied = if from == to { from.metadata().map(|file| file.len()) } else { fs::copy(from, to) };
    copied.map_err(|cause| error!("failed to copy from {from:?} to {to:?}: {cause}"))
}

fn metadata(path: &Path) -> Result<FsMetadata> {
    let metadata = path.metadata()?;
    let seconds = |time: io::Result<SystemTime>| {
        let since_epoch = time.ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        U256::from(since_epoch.unwrap_or_default().as_secs())
    };
    Ok(FsMetadata {
        isDir: metadata.is_dir(),
        isSymlink: metadata.is_symlink(),
        length: U256::from(metadata.len()),
        readOnly: metadata.permissions().readonly(),
        modified: seconds(metadata.modified()),
        accessed: seconds(metadata.accessed()),
        created: seconds(metadata.created()),
    })
}
