//! The file that keeps one block's state between runs: a checksum, then the values.

use alloy_primitives::{Address, B256, Bytes, U256};
use serde::{Deserialize, Serialize};
use std::{
    fs,
    io::{self, Write},
    path::Path,
};
use tempfile::NamedTempFile;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// Seeds the checksum, so that a file in another format reads as damaged.
const FORMAT: u64 = 1;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Saved {
    pub accounts: Vec<(Address, SavedAccount)>,
    pub slots: Vec<((Address, U256), U256)>,
    pub block_hashes: Vec<(u64, B256)>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedAccount {
    pub balance: U256,
    pub nonce: u64,
    pub code: Bytes,
}

/// Returns nothing for a file that is missing or damaged.
pub(super) fn read(path: &Path) -> Option<Saved> {
    let contents = fs::read(path).ok()?;
    let (_, values) = contents.split_first_chunk().filter(|(sum, values)| **sum == checksum(values))?;
    postcard::from_bytes(values).ok()
}

/// Replaces the file in one step, so that a parallel run sees the old one or the new one.
pub(super) fn write(path: &Path, saved: &Saved) -> io::Result<()> {
    let values = postcard::to_allocvec(saved).map_err(io::Error::other)?;
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut file = NamedTempFile::new_in(folder)?;
    file.write_all(&checksum(&values))?;
    file.write_all(&values)?;
    file.persist(path)?;
    Ok(())
}

fn checksum(values: &[u8]) -> [u8; 8] {
    xxh3_64_with_seed(values, FORMAT).to_le_bytes()
}
