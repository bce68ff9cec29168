//! A contract's metadata: what it was compiled from, and the hash of that in its code.

use std::{collections::BTreeMap, path::PathBuf};

use alloy_primitives::B256;
use serde::Deserialize;
use serde_json::Value;
use sha2::{Digest, Sha256};

/// IPFS splits a larger file into a tree of blocks.
const BLOCK_SIZE: usize = 256 * 1024;

#[derive(Deserialize)]
pub(super) struct Metadata {
    compiler: Value,
    settings: Value,
    /// The contract's file and all that it imports.
    pub sources: BTreeMap<PathBuf, Source>,
    #[serde(skip)]
    ipfs_hash: Option<B256>,
}

#[derive(Deserialize)]
pub(super) struct Source {
    pub keccak256: B256,
}

impl Metadata {
    pub(super) fn parse(json: &str) -> Option<Self> {
        Some(Self { ipfs_hash: ipfs_hash(json.as_bytes()), ..serde_json::from_str(json).ok()? })
    }

    /// Whether only the text of the sources can differ.
    pub(super) fn is_built_like(&self, other: &Self) -> bool {
        (&self.compiler, &self.settings) == (&other.compiler, &other.settings)
            && self.sources.keys().eq(other.sources.keys())
    }

    /// Makes the bytes at the end of runtime code stand for `new` instead.
    pub(super) fn replace_hash(&self, trailer: &mut [u8], new: &Self) -> Option<()> {
        match self.settings["metadata"]["bytecodeHash"].as_str()? {
            "none" => {}
            "ipfs" => {
                let old = self.ipfs_hash?;
                let at = trailer.windows(old.len()).position(|window| window == old)?;
                trailer[at..][..old.len()].copy_from_slice(new.ipfs_hash?.as_slice());
            }
            _ => return None,
        }
        Some(())
    }
}

/// The SHA-256 of a UnixFS file within a DAG-PB node, both of which are protobuf messages.
fn ipfs_hash(file: &[u8]) -> Option<B256> {
    if file.len() > BLOCK_SIZE {
        return None;
    }
    // postcard's variable-length integers are protobuf's.
    let length = |bytes: &[u8]| postcard::to_allocvec(&bytes.len()).ok();
    let size = length(file)?;
    let unix_file = [&[0x08, 0x02, 0x12], &size[..], file, &[0x18], &size].concat();
    let node = [&[0x0a], &length(&unix_file)?[..], &unix_file].concat();
    Some(B256::from_slice(&Sha256::digest(node)))
}
