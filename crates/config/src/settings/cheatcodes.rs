use std::{collections::BTreeMap, path::PathBuf};

use alloy_primitives::Address;
use serde::{Deserialize, Deserializer, de::Error};

use crate::values::Scalar;

/// What cheatcodes may do, and how they judge.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default)]
pub struct CheatcodesConfig {
    pub ffi: bool,
    pub fs_permissions: Vec<FsPermission>,
    pub assertions_revert: bool,
    pub legacy_assertions: bool,
    pub allow_internal_expect_revert: bool,
    /// In seconds.
    pub prompt_timeout: u64,
    pub labels: BTreeMap<Address, String>,
    pub unchecked_cheatcode_artifacts: bool,
    pub bind_json: BindJson,
}

impl Default for CheatcodesConfig {
    fn default() -> Self {
        Self {
            ffi: false,
            fs_permissions: vec![FsPermission { access: FsAccess::READ, path: "out".into() }],
            assertions_revert: true,
            legacy_assertions: false,
            allow_internal_expect_revert: false,
            prompt_timeout: 120,
            labels: BTreeMap::new(),
            unchecked_cheatcode_artifacts: false,
            bind_json: BindJson::default(),
        }
    }
}

/// The settings of `forge bind-json`, in whose output the EIP-712 cheatcodes look up type names.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default)]
pub struct BindJson {
    pub out: PathBuf,
}

impl Default for BindJson {
    fn default() -> Self {
        Self { out: "utils/JsonBindings.sol".into() }
    }
}

/// What tests may do with `path` and everything under it.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct FsPermission {
    pub access: FsAccess,
    pub path: PathBuf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FsAccess {
    pub read: bool,
    pub write: bool,
}

impl FsAccess {
    pub const NONE: Self = Self { read: false, write: false };
    pub const READ: Self = Self { read: true, write: false };
    pub const WRITE: Self = Self { read: false, write: true };
    pub const READ_WRITE: Self = Self { read: true, write: true };
}

impl<'de> Deserialize<'de> for FsAccess {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Scalar(text) = Scalar::deserialize(deserializer)?;
        match text.as_str() {
            "none" | "false" => Ok(Self::NONE),
            "read" => Ok(Self::READ),
            "write" => Ok(Self::WRITE),
            "read-write" | "readwrite" | "true" => Ok(Self::READ_WRITE),
            _ => Err(D::Error::unknown_variant(&text, &["none", "read", "write", "read-write"])),
        }
    }
}
