//! Writing files safely, and noticing that they have changed.

use std::{
    fs,
    hash::Hash,
    io::{self, Write},
    path::Path,
    time::SystemTime,
};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_128};

pub(crate) type Digest = u128;

pub(crate) fn digest(bytes: &[u8]) -> Digest {
    xxh3_128(bytes)
}

pub(crate) fn digest_of(value: &impl Hash) -> Digest {
    let mut hasher = Xxh3Default::new();
    value.hash(&mut hasher);
    hasher.digest128()
}

/// Raise this when the encoding or the meaning of anything under `cache/skribe` changes.
const FORMAT: u32 = 7;

/// Puts a checksum before `body`.
pub(crate) fn seal(body: &[u8], settings: Digest) -> Vec<u8> {
    [&checksum(body, settings), body].concat()
}

/// A file from other settings or another release fails this check, as a damaged one does.
pub(crate) fn unseal(file: &[u8], settings: Digest) -> Option<&[u8]> {
    let (sum, body) = file.split_first_chunk()?;
    (*sum == checksum(body, settings)).then_some(body)
}

fn checksum(body: &[u8], settings: Digest) -> [u8; 16] {
    digest_of(&(FORMAT, env!("CARGO_PKG_VERSION"), settings, digest(body))).to_le_bytes()
}

/// The size and modification time of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stamp {
    size: u64,
    modified: SystemTime,
}

impl Stamp {
    pub(crate) fn of(path: &Path) -> Option<Self> {
        let metadata = fs::metadata(path).ok()?;
        Some(Self { size: metadata.len(), modified: metadata.modified().ok()? })
    }
}

/// Replaces `path` in one step, so that no reader sees a part of the new contents.
pub fn write_atomically(path: &Path, contents: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    // Unlike a plain temporary file, this one gets the user's usual permissions.
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    file.write_all(contents)?;
    file.persist(path)?;
    Ok(())
}

/// Counts a removal as done if there was nothing to remove.
pub(crate) fn allow_missing(removal: io::Result<()>) -> io::Result<()> {
    removal.or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}
