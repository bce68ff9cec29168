//! The settings, grouped by who reads them. Fields are named as the keys of `foundry.toml`.

mod cheatcodes;
mod compiler;
mod evm;
mod filter;
mod fuzz;
mod harness;
mod paths;
mod reports;
mod rpc;
mod skribe;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

pub use cheatcodes::{BindJson, CheatcodesConfig, FsAccess, FsPermission};
pub use compiler::{
    CompilationRestriction, CompilerConfig, CompilerProfile, Deny, SolcRequest, VyperConfig, WarningCode,
};
pub use evm::{CREATE2_FACTORY, DEFAULT_SENDER, EvmConfig};
pub use filter::FilterConfig;
pub use fuzz::{DictionaryConfig, FuzzConfig, InvariantConfig};
pub use harness::{ASSERT_PANIC, Deployed, DeployedCode, FunctionFilter, HarnessConfig, HarnessTests};
pub use paths::PathsConfig;
pub use reports::ReportsConfig;
pub use rpc::{CachedChains, CachedEndpoints, RpcConfig, RpcEndpoint, StorageCaching};
pub use skribe::{Engine, SkribeConfig, SolcSource};

use crate::{EvmVersion, sources::DEFAULT_PROFILE};

/// Every setting of one project under one profile. All paths are absolute.
#[derive(Clone, Debug)]
pub struct Config {
    pub root: PathBuf,
    /// The active profile.
    pub profile: String,
    /// Every profile that the files define.
    pub profiles: Vec<String>,
    pub paths: PathsConfig,
    pub compiler: CompilerConfig,
    pub evm: EvmConfig,
    pub cheatcodes: CheatcodesConfig,
    pub rpc: RpcConfig,
    pub filter: FilterConfig,
    pub fuzz: FuzzConfig,
    pub invariant: InvariantConfig,
    pub reports: ReportsConfig,
    /// Worker threads; `None` and 0 mean one per core.
    pub threads: Option<usize>,
    pub skribe: SkribeConfig,
    /// Set by the command, not by a file.
    pub purpose: Purpose,
    /// Set if the contracts under test follow Echidna's or Medusa's rules instead of Forge's.
    pub harness: Option<Arc<HarnessConfig>>,
}

/// What the tests are run for, which they can ask with `vm.isContext`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Test,
    Snapshot,
    Coverage,
    /// It passes for [`Self::Test`].
    Campaign,
}

impl Config {
    /// The built-in defaults for a project at `root`, reading no file and no variable.
    pub fn with_root(root: &Path) -> Self {
        let mut config = Self::unanchored(root);
        config.anchor_paths();
        config
    }

    pub(crate) fn unanchored(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            profile: DEFAULT_PROFILE.to_owned(),
            profiles: vec![DEFAULT_PROFILE.to_owned()],
            paths: PathsConfig::default(),
            compiler: CompilerConfig::default(),
            evm: EvmConfig::default(),
            cheatcodes: CheatcodesConfig::default(),
            rpc: RpcConfig::default(),
            filter: FilterConfig::default(),
            fuzz: FuzzConfig::default(),
            invariant: InvariantConfig::default(),
            reports: ReportsConfig::default(),
            threads: None,
            skribe: SkribeConfig::default(),
            purpose: Purpose::Test,
            harness: None,
        }
    }

    /// The rules that tests execute under: `hardfork` where it is set, else `evm_version`.
    pub fn execution_version(&self) -> EvmVersion {
        self.evm.hardfork.unwrap_or(self.compiler.evm_version)
    }

    /// Makes every path absolute, and follows the links of those that exist.
    pub(crate) fn anchor_paths(&mut self) {
        let paths = &mut self.paths;
        let single = [
            &mut paths.src,
            &mut paths.test,
            &mut paths.script,
            &mut paths.out,
            &mut paths.cache_path,
            &mut paths.broadcast,
            &mut self.cheatcodes.bind_json.out,
            &mut self.reports.snapshots,
            &mut self.reports.test_failures_file,
        ];
        let all = single
            .into_iter()
            .chain(&mut paths.libs)
            .chain(&mut paths.allow_paths)
            .chain(&mut paths.include_paths)
            .chain(&mut paths.build_info_path);
        all.for_each(|path| *path = anchored(&self.root, path));
        paths.libs.sort_unstable();
        paths.libs.dedup();
        for glob in self.filter.match_path.iter_mut().chain(&mut self.filter.no_match_path) {
            glob.strip_root(&self.root);
        }
        self.anchor_test_paths();
    }

    /// Does the same for the paths that inline config can set.
    pub(crate) fn anchor_test_paths(&mut self) {
        [&mut self.fuzz.failure_persist_dir, &mut self.invariant.failure_persist_dir]
            .into_iter()
            .chain(&mut self.fuzz.corpus_dir)
            .chain(&mut self.invariant.corpus_dir)
            .chain(self.cheatcodes.fs_permissions.iter_mut().map(|permission| &mut permission.path))
            .for_each(|path| *path = anchored(&self.root, path));
    }
}

pub(crate) fn anchored(root: &Path, path: &Path) -> PathBuf {
    let joined = root.join(path);
    dunce::canonicalize(&joined).unwrap_or(joined)
}
