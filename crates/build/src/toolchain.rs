//! The compilers that foundry-compilers drives.

use std::{
    collections::BTreeMap,
    env,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock, mpsc::Sender},
    time::Instant,
};

use foundry_compilers::{
    Compiler, CompilerInput, CompilerOutput, CompilerVersion,
    artifacts::Contract,
    error::{Result, SolcError},
    multi::{
        MultiCompilerError, MultiCompilerInput, MultiCompilerLanguage, MultiCompilerParser,
        MultiCompilerSettings,
    },
    solc::SolcVersionedInput,
    vyper::Vyper,
};
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};
use semver::Version;
use serde::{Deserialize, Serialize};
use skribe_config::Config;

use crate::{
    OnProgress, Progress, files::Stamp, parts::Parts, request::Request, settings::BuildSettings, solc,
    splice::History,
};

#[derive(Clone)]
pub(crate) struct Toolchain<'a> {
    pub settings: &'a BuildSettings<'a>,
    pub history: Arc<History>,
    pub progress: OnProgress<'a>,
    pub parts: Option<&'a Parts<'a>>,
    /// The versions to choose from, those at hand first and each kind from old to new.
    pub solc_versions: Vec<CompilerVersion>,
    pub vyper: Option<Vyper>,
    /// If set, nothing is compiled, and this receives what solc would have.
    pub dry_run: Option<Sender<SolcVersionedInput>>,
    /// Has a thread for each solc process that may run at once. It is made on first use.
    pub pool: Arc<OnceLock<std::result::Result<ThreadPool, ThreadPoolBuildError>>>,
}

impl Compiler for Toolchain<'_> {
    type Input = MultiCompilerInput;
    type CompilationError = MultiCompilerError;
    type CompilerContract = Contract;
    type Parser = MultiCompilerParser;
    type Settings = MultiCompilerSettings;
    type Language = MultiCompilerLanguage;

    fn compile(&self, input: &Self::Input) -> Result<CompilerOutput<MultiCompilerError, Contract>> {
        if let Some(receiver) = &self.dry_run {
            if let MultiCompilerInput::Solc(input) = input {
                receiver.send((**input).clone()).map_err(SolcError::msg)?;
            }
            return Ok(CompilerOutput::default());
        }
        match input {
            MultiCompilerInput::Solc(solc_input) => {
                let solc = solc::obtain(self.settings.config, &solc_input.version, self.progress)?;
                let request = Request {
                    solc: &solc,
                    input: solc_input,
                    settings: self.settings,
                    history: &self.history,
                    parts: self.parts,
                    pool: self.pool()?,
                };
                let output = self.announce(input, || request.answer())?;
                Ok(output.map_err(MultiCompilerError::Solc))
            }
            MultiCompilerInput::Vyper(vyper_input) => {
                let vyper = self.vyper.as_ref().ok_or_else(|| SolcError::msg(NO_VYPER))?;
                let output = self.announce(input, || Compiler::compile(vyper, vyper_input))?;
                Ok(output.map_err(MultiCompilerError::Vyper))
            }
        }
    }

    fn available_versions(&self, language: &MultiCompilerLanguage) -> Vec<CompilerVersion> {
        match language {
            MultiCompilerLanguage::Solc(_) => self.solc_versions.clone(),
            MultiCompilerLanguage::Vyper(language) => {
                self.vyper.iter().flat_map(|vyper| vyper.available_versions(language)).collect()
            }
        }
    }
}

impl Toolchain<'_> {
    fn pool(&self) -> Result<&ThreadPool> {
        let pool = self.pool.get_or_init(|| {
            let threads = self.settings.config.threads.filter(|&threads| threads > 0);
            let processes = solc::capacity(threads.unwrap_or_else(rayon::current_num_threads));
            ThreadPoolBuilder::new().num_threads(processes).build()
        });
        pool.as_ref().map_err(|error| SolcError::msg(format!("cannot start threads: {error}")))
    }

    fn announce<T>(&self, input: &MultiCompilerInput, run: impl FnOnce() -> Result<T>) -> Result<T> {
        let (compiler, version) = (input.compiler_name().into_owned(), input.version().clone());
        let files = input.sources().filter(|(_, source)| source.is_dirty()).count();
        let started = Progress::Compiling { compiler: compiler.clone(), version: version.clone(), files };
        (self.progress)(started);
        let start = Instant::now();
        let output = run()?;
        (self.progress)(Progress::Compiled { compiler, version, elapsed: start.elapsed() });
        Ok(output)
    }
}

const NO_VYPER: &str = "the project has Vyper sources, but `vyper` is not on PATH";

pub(crate) fn find_vyper(config: &Config, probes: &mut Probes) -> Result<Vyper> {
    let path = match &config.compiler.vyper.path {
        Some(path) => which::which_in(path, env::var_os("PATH"), &config.root)
            .unwrap_or_else(|_| config.root.join(path)),
        None => which::which("vyper").map_err(|_| SolcError::msg(NO_VYPER))?,
    };
    let version = probes.version(&path, |path| Vyper::version(path))?;
    Ok(Vyper { path, version })
}

/// The versions that executables have reported, so that each is asked once.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Probes(BTreeMap<PathBuf, (Option<Stamp>, Version)>);

impl Probes {
    pub(crate) fn version(
        &mut self,
        executable: &Path,
        ask: impl FnOnce(&Path) -> Result<Version>,
    ) -> Result<Version> {
        let stamp = Stamp::of(executable);
        if let Some((_, version)) = self.0.get(executable).filter(|(then, _)| *then == stamp) {
            return Ok(version.clone());
        }
        let version = ask(executable).map_err(|error| match error {
            SolcError::Io(error) => SolcError::msg(format!("cannot run {error}")),
            _ => SolcError::msg(format!("{} reports no version: {error}", executable.display())),
        })?;
        self.0.insert(executable.to_owned(), (stamp, version.clone()));
        Ok(version)
    }
}
