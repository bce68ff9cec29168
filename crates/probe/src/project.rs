//! The builds that coverage and mutation testing make of a project.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use path_slash::PathExt;
use rayon::prelude::*;
use skribe_build::{Analysis, Build, BuildError, Diagnostics, Edits, OnProgress, Scope, SyntaxTree};
use skribe_config::{Config, EvmConfig, EvmVersion};

use crate::{ProbeError, syntax::File};

/// A low gas limit is raised by this factor, as a contract with all its mutants is that much larger.
const GAS_FACTOR: u64 = 8;

#[derive(Clone, Copy)]
pub struct Project<'a> {
    pub config: &'a Config,
    pub scope: Scope<'a>,
    pub progress: OnProgress<'a>,
}

/// A test that passes plainly but fails under probes, as one that asserts on gas or a code hash does.
#[derive(Clone, Debug)]
pub struct Disturbed {
    /// `path:Name`.
    pub suite: String,
    pub test: String,
    pub reason: Option<String>,
}

impl<'a> Project<'a> {
    /// Takes the files whose absolute paths `is_wanted` accepts, but for those of `no_match_coverage`.
    pub(crate) fn analyse(&self, is_wanted: impl Fn(&Path) -> bool) -> Result<Analysis<'a>, ProbeError> {
        let Config { root, reports, compiler, .. } = self.config;
        if compiler.evm_version < EvmVersion::Byzantium {
            return Err(ProbeError::EvmTooOld(compiler.evm_version));
        }
        let is_excluded = |file: &Path| {
            let name = file.strip_prefix(root).unwrap_or(file).to_slash_lossy();
            reports.no_match_coverage.as_ref().is_some_and(|pattern| pattern.is_match(&name))
        };
        Ok(Analysis::new(
            self.config,
            self.scope,
            &|file| is_wanted(file) && !is_excluded(file),
            self.progress,
        )?)
    }

    pub(crate) fn read(&self, trees: Vec<SyntaxTree>) -> Result<Vec<File>, ProbeError> {
        trees.into_par_iter().enumerate().map(|(number, tree)| File::new(number, tree, self.config)).collect()
    }

    /// The inner error is that of edits which do not compile.
    pub(crate) fn try_build(
        &self,
        shelf: &str,
        edits: &Edits,
    ) -> Result<Result<Arc<Build>, Diagnostics>, BuildError> {
        match skribe_build::compile_edited(self.config, self.scope, (shelf, edits), self.progress) {
            Err(BuildError::Diagnostics(diagnostics)) => Ok(Err(diagnostics)),
            outcome => outcome.map(|build| Ok(Arc::new(build))),
        }
    }

    /// The build without probes.
    pub(crate) fn build_plain(&self) -> Result<Arc<Build>, BuildError> {
        self.try_build(skribe_build::PLAIN_SHELF, &Edits::new())?.map_err(BuildError::Diagnostics)
    }

    /// What to build for some suites alone. They may ask for the code of any contract by name, so a failure
    /// that is new on such a build may only be for want of one that it leaves out.
    pub(crate) fn paths_of<'s>(&self, suites: impl Iterator<Item = &'s str>) -> Vec<PathBuf> {
        let files = suites.filter_map(|suite| Some(self.config.root.join(suite.rsplit_once(':')?.0)));
        files.chain([self.config.paths.src.clone()]).collect()
    }

    /// The settings for instrumented code, which is larger than the project's own and costs more.
    pub(crate) fn roomy_config(&self) -> Config {
        let mut config = self.config.clone();
        let (evm, ample) = (&mut config.evm, EvmConfig::default().gas_limit);
        let raise = |limit: u64| limit.saturating_mul(GAS_FACTOR).min(ample).max(limit);
        (evm.code_size_limit, evm.enable_tx_gas_limit) = (None, false);
        (evm.gas_limit, evm.block_gas_limit) = (raise(evm.gas_limit), evm.block_gas_limit.map(raise));
        config
    }
}

pub(crate) fn is_test_file(config: &Config, file: &Path) -> bool {
    let is_in_tests = file.starts_with(&config.paths.test) && config.paths.test != config.paths.src;
    is_in_tests || file.to_string_lossy().ends_with(".t.sol")
}

pub(crate) fn is_dependency(config: &Config, file: &Path) -> bool {
    config.paths.libs.iter().any(|folder| file.starts_with(folder) && !config.paths.src.starts_with(folder))
}
