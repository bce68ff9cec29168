//! Works out what to fuzz, and under whose rules: Forge's tests, or harnesses.

use std::{
    env,
    path::{Path, PathBuf},
    slice,
    sync::Arc,
};

use skribe_build::{Build, Scope};
use skribe_config::{Config, FilterConfig, HarnessFile, Loaded, Overrides, Purpose};
use skribe_runner::{HarnessError, Plan};

use super::FuzzCommand;
use crate::{commands::build::compile, console::Console, error::Error, flags::GlobalFlags};

/// The chain that Echidna and Medusa claim to be.
const HARNESS_CHAIN_ID: u64 = 1;
const VERBOSITY_OF_TRACES: u8 = 3;

/// What the path on the command line names, if it is more than a pattern.
#[derive(Default)]
struct Place {
    root: Option<PathBuf>,
    file: Option<PathBuf>,
    /// Whether the file is in no Foundry project.
    is_lone: bool,
}

impl FuzzCommand {
    /// Forge's tests, unless a flag asks for a harness or there are none.
    pub(super) fn plan(
        &self,
        file: &HarnessFile,
        global: &GlobalFlags,
        console: &Console,
    ) -> Result<Plan, Error> {
        let place = self.place()?;
        let wants_harness = !file.follows_forge && (self.config.is_some() || self.test_mode.is_some());
        let load = |base: Overrides| self.load(base, &place, file, global);
        let Loaded { config, warnings } = load(file.overrides.clone())?;
        warnings.iter().for_each(|warning| console.warn(warning));

        let names = self.contract.as_ref().map_or(&file.contracts[..], slice::from_ref);
        let harnesses = || {
            let build = place.compile(&config, &FilterConfig::default(), console)?;
            self.harnesses(config.clone(), build, file, names, console)
        };
        let forge = || {
            let mut only = if self.config.is_some() { file.overrides.clone() } else { Overrides::default() };
            only.set_some(
                "match_contract",
                self.contract.as_deref().map(|it| format!("^{}$", regex::escape(it))),
            );
            let config = load(only)?.config;
            let build = place.compile(&config, &config.filter, console)?;
            let mut plan = Plan::new(Arc::new(config), build);
            plan.keep_fuzzed();
            skribe_report::leave_out_regressions(&mut plan);
            Ok::<_, Error>(Some(plan).filter(|plan| !plan.suites.is_empty()))
        };
        let plan = match () {
            _ if wants_harness => harnesses()?,
            _ if file.follows_forge => forge()?.ok_or(Error::NothingToFuzz)?,
            _ if names.is_empty() => forge()?.map_or_else(harnesses, Ok)?,
            _ => match harnesses() {
                Err(Error::Harness(error @ HarnessError::NoTests(_))) => forge()?.ok_or(error)?,
                planned => planned?,
            },
        };
        if plan.suites.is_empty() { Err(Error::NothingToFuzz) } else { Ok(plan) }
    }

    fn harnesses(
        &self,
        mut config: Config,
        build: Arc<Build>,
        file: &HarnessFile,
        names: &[String],
        console: &Console,
    ) -> Result<Plan, Error> {
        if config.rpc.eth_rpc_url.is_none() {
            config.evm.chain_id.get_or_insert(HARNESS_CHAIN_ID);
        }
        config.invariant.failure_persist_dir = config.paths.cache_path.join("harness");
        let mut plan = Plan::of_harnesses(config, build, file.harness.clone(), names)?;
        // Without tests by name, any contract could be meant.
        let tests = &file.harness.tests;
        let is_named = !names.is_empty() || (!tests.assertions && (tests.properties || tests.optimizations));
        if let ([first, _, ..], false) = (&plan.suites[..], is_named) {
            if self.filter.path().is_none() {
                return Err(Error::WhichContract);
            }
            console.warn(format_args!("fuzzing only {}; --contract names another", first.id));
            plan.suites.truncate(1);
        }
        Ok(plan)
    }

    /// The project's settings, under `overrides`, under the flags.
    fn load(
        &self,
        mut overrides: Overrides,
        place: &Place,
        file: &HarnessFile,
        global: &GlobalFlags,
    ) -> Result<Loaded, Error> {
        overrides.set_text("fuzz.seed", self.seed).set_some("invariant.depth", self.seq_len);
        self.filter.apply(&mut overrides);
        self.evm.apply(&mut overrides);
        self.fork.apply(&mut overrides);
        if let Some(source) = place.file.as_ref().filter(|_| place.is_lone) {
            overrides.set_text("src", Some(source.display())).set("out", "cache/out");
        }
        let mut loaded = self.project.read(place.root.as_deref(), global, overrides)?;

        let config = &mut loaded.config;
        config.purpose = Purpose::Campaign;
        if place.root.is_some() {
            let source = place.file.as_deref().map(|it| it.strip_prefix(&config.root).unwrap_or(it));
            config.filter.match_path = source.and_then(skribe_config::Glob::exactly);
        }
        if self.replay {
            config.reports.verbosity = config.reports.verbosity.max(VERBOSITY_OF_TRACES);
        }
        let given = self.corpus_dir.as_ref().or(file.corpus_dir.as_ref());
        for configured in [&mut config.fuzz.corpus_dir, &mut config.invariant.corpus_dir] {
            let folder = given
                .cloned()
                .or(configured.take())
                .unwrap_or_else(|| config.paths.cache_path.join("corpus"));
            *configured = self.searches().then_some(folder);
        }
        Ok(loaded)
    }

    fn place(&self) -> Result<Place, Error> {
        let Some(given) = self.filter.path().map(Path::new) else { return Ok(Place::default()) };
        let failed = |cause| Error::Path { path: given.to_owned(), cause };
        let Ok(path) = dunce::canonicalize(given) else { return Ok(Place::default()) };
        let root = self.project.root().or_else(|| Config::root_around(&path));
        if path.is_dir() {
            let is_root = root.is_some_and(|root| root == path);
            return Ok(Place { root: is_root.then_some(path), ..Place::default() });
        }
        let here = env::current_dir().and_then(dunce::canonicalize).map_err(failed)?;
        let around = if path.starts_with(&here) { Some(&*here) } else { path.parent() };
        let is_lone = root.is_none_or(|root| Config::root_around(root).is_none());
        Ok(Place { root: root.or(around).map(Path::to_owned), is_lone, file: Some(path) })
    }
}

impl Place {
    fn compile(
        &self,
        config: &Config,
        filter: &FilterConfig,
        console: &Console,
    ) -> Result<Arc<Build>, Error> {
        let scope =
            self.file.as_ref().map_or(Scope::Tests(filter), |file| Scope::Paths(slice::from_ref(file)));
        Ok(Arc::new(compile(config, scope, console)?.0))
    }
}
