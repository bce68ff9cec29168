//! The steps of a build: scan the sources, pick the inputs, look them up or compile them, link.

use std::{
    collections::BTreeSet,
    fs::{self, File, TryLockError},
    path::{Path, PathBuf},
    sync::{Arc, mpsc},
};

use foundry_compilers::{
    CompilerVersion, ProjectCompileOutput,
    artifacts::{ConfigurableContractArtifact, Sources, output_selection::OutputSelection},
    error::SolcError,
    multi::MultiCompilerError,
    project::ProjectCompiler,
    solc::SolcVersionedInput,
    utils::strip_prefix_owned,
};
use rayon::prelude::*;
use skribe_config::FilterConfig;

use crate::{
    Build, BuildError, ContractId, Diagnostics, OnProgress, Progress, Scope, SourceFacts,
    artifact::Artifact,
    files::digest_of,
    forge_cache::ForgeCache,
    graph::{FileId, SourceGraph, is_solidity},
    index::{Compiled, Index},
    parts::Parts,
    plan::{Plan, Planner, language_of},
    refusal::Refusal,
    select::{Listed, Listing, select},
    semantics,
    settings::{BuildSettings, Project, Restrictions, is_in_src_or_test},
    solc,
    splice::History,
    toolchain::{Toolchain, find_vyper},
    writer::ArtifactWriter,
};

/// Keeps other runs from building this project until the file is dropped.
fn lock(folder: &Path, progress: OnProgress<'_>) -> Result<File, BuildError> {
    let path = folder.join("lock");
    let acquire = || {
        fs::create_dir_all(folder)?;
        // A project that is built can be tested without the right to write to it.
        let file = if path.exists() { File::open(&path) } else { File::create(&path) }?;
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::Error(error)) => return Err(error),
            Err(TryLockError::WouldBlock) => {
                progress(Progress::Waiting);
                file.lock()?;
            }
        }
        Ok(file)
    };
    acquire().map_err(BuildError::io(&path))
}

type Output<'a> = ProjectCompileOutput<Toolchain<'a>, ArtifactWriter>;

/// The compilers for some inputs. Where there is no plan, compiling will say why.
pub(crate) struct Choice<'a> {
    pub toolchain: Toolchain<'a>,
    pub plan: Option<Plan<'a>>,
}

pub(crate) struct Session<'a> {
    pub settings: &'a BuildSettings<'a>,
    pub progress: OnProgress<'a>,
    pub graph: Arc<SourceGraph>,
    /// The files of `src`, `test`, `script` and any named paths, sorted.
    all_inputs: Vec<FileId>,
    pub restrictions: Restrictions,
    pub index: Index,
    index_changed: bool,
    /// Where to put the compilers' answer, if it is wanted.
    pub json: Option<&'a mut Option<String>>,
}

impl<'a> Session<'a> {
    /// Takes the project's lock, has `build` bring the inputs of `scope` up to date, and links the result.
    pub(crate) fn run(
        settings: &'a BuildSettings<'a>,
        scope: Scope<'_>,
        progress: OnProgress<'a>,
        build: impl FnOnce(&mut Self, &[FileId]) -> Result<Compiled, BuildError>,
    ) -> Result<Build, BuildError> {
        let compiler = &settings.config.compiler;
        let _lock = lock(&settings.own_folder(), progress)?;
        if compiler.force {
            ForgeCache::clear(&settings.paths)?;
        }

        let index = if compiler.cache && !compiler.force { Index::load(settings) } else { Index::default() };
        let mut session = Self::start(settings, scope, index, progress);
        let inputs = session.inputs(scope)?;
        let Compiled { artifacts, source_tables } =
            if inputs.is_empty() { Compiled::default() } else { build(&mut session, &inputs)? };

        if session.index_changed && compiler.cache && session.graph.is_current() {
            session.index.save(settings)?;
        }
        Build::link(artifacts, source_tables, session.facts())
    }

    fn start(
        settings: &'a BuildSettings<'a>,
        scope: Scope<'_>,
        mut index: Index,
        progress: OnProgress<'a>,
    ) -> Self {
        let paths = &settings.paths;
        let named = if let Scope::Paths(named) = scope { named } else { &[] };
        let folders = [&paths.sources, &paths.tests, &paths.scripts];
        let files = settings.source_files(folders.into_iter().chain(named));
        let graph = Arc::new(SourceGraph::scan(settings, &files, &index.outlines));
        let all_inputs = files.iter().filter_map(|file| graph.find(file)).collect();
        let restrictions = settings.restrictions(&graph);
        let outlines = graph.outlines();
        let index_changed = !outlines.keys().eq(index.outlines.keys());
        index.outlines = outlines;
        Self { settings, progress, graph, all_inputs, restrictions, index, index_changed, json: None }
    }

    fn inputs(&mut self, scope: Scope<'_>) -> Result<Vec<FileId>, BuildError> {
        let paths = &self.settings.paths;
        let mut inputs = self.all_inputs.clone();
        match scope {
            Scope::Everything => {}
            Scope::Paths(named) => {
                inputs.retain(|&file| named.iter().any(|path| self.graph[file].path.starts_with(path)));
                if inputs.is_empty() {
                    return Err(BuildError::NoSources);
                }
            }
            Scope::Tests(filter) if filter.is_empty() || inputs.is_empty() => {
                inputs.retain(|&file| is_in_src_or_test(&self.graph[file].path, paths));
            }
            Scope::Tests(filter) => {
                let mut selected = self.select(filter)?;
                let is_built = self.settings.skip_filter();
                selected.retain(|file| is_built(file));
                inputs = selected.iter().filter_map(|file| self.graph.find(file)).collect();
            }
        }
        // Forge builds everything when it has selected nothing.
        Ok(if inputs.is_empty() { self.all_inputs.clone() } else { inputs })
    }

    /// Brings the index's listing up to date, as far as the parser can.
    fn parse_listing(&mut self) -> Result<&mut Listing, BuildError> {
        let inputs = self.all_inputs.clone();
        let (plan, sources) = (self.plan(&inputs)?.plan, self.graph.digest(inputs.iter().copied()));
        let key = digest_of(&(sources, &plan));
        let is_certain = sources.is_some() && plan.is_some();
        let listing = match self.index.listing.take() {
            Some((known, listing)) if is_certain && known == key => listing,
            _ => self.list_by_parser(&inputs, plan.as_ref()).map_or(Listing::Unparsed, Listing::Parsed),
        };
        Ok(&mut self.index.listing.insert((key, listing)).1)
    }

    /// Every contract of the project, unless only solc can tell. If a source has no compiler, building says so.
    pub(crate) fn parsed_listing(&mut self) -> Option<&[Listed]> {
        let Listing::Parsed(listed) = self.parse_listing().ok()? else { return None };
        Some(listed)
    }

    /// The files that a run with `filter` builds.
    fn select(&mut self, filter: &FilterConfig) -> Result<BTreeSet<PathBuf>, BuildError> {
        let paths = &self.settings.paths;
        if let Listing::Parsed(listed) | Listing::Compiled(listed) = self.parse_listing()? {
            return Ok(select(listed, filter, paths));
        }
        let listed = self.list_by_compiler()?;
        let selected = select(&listed, filter, paths);
        self.index.listing = self.index.listing.take().map(|(key, _)| (key, Listing::Compiled(listed)));
        Ok(selected)
    }

    /// Contracts that several compilers or profiles build get names that only those runs can tell.
    fn list_by_parser(&mut self, inputs: &[FileId], plan: Option<&Plan<'_>>) -> Option<Vec<Listed>> {
        let files: Vec<_> = inputs.iter().map(|&file| self.graph[file].path.clone()).collect();
        let is_plain = plan?.len() == 1 && files.iter().all(|file| is_solidity(file));
        self.index_changed = true;
        is_plain.then(|| semantics::listing(&self.settings.paths, &files))?
    }

    /// What is not yet compiled costs an ABI-only compiler run.
    fn list_by_compiler(&mut self) -> Result<Vec<Listed>, BuildError> {
        let inputs = self.all_inputs.clone();
        let toolchain = self.plan(&inputs)?.toolchain;
        let project = self.abi_project(toolchain)?;
        let output = self.update(&project, &inputs)?;
        let listed = output.artifact_ids().filter_map(|(id, json)| {
            Some(Listed::new(&ContractId::new(id, project.root()), json.abi.as_ref()?))
        });
        Ok(listed.collect())
    }

    /// A project that generates no code and writes no artifacts.
    pub(crate) fn abi_project(&self, toolchain: Toolchain<'a>) -> Result<Project<'a>, BuildError> {
        let mut project = self.settings.project(self.restrictions.clone(), toolchain)?;
        project.no_artifacts = true;
        project.update_output_selection(|selection| {
            *selection = OutputSelection::common_output_selection(["abi".to_owned()]);
        });
        Ok(project)
    }

    /// Looks `inputs` up, or else [compiles](Self::compile) them.
    pub(crate) fn build(
        &mut self,
        scope: Scope<'_>,
        inputs: &[FileId],
        borrowed: &dyn Fn() -> History,
    ) -> Result<Compiled, BuildError> {
        // The index does not watch these files, and foundry-compilers restores any that are missing.
        let checks_extra_files =
            !matches!(scope, Scope::Tests(_)) && !self.settings.config.compiler.extra_output_files.is_empty();
        let choice = self.plan(inputs)?;
        let found = self.lookup(choice.plan.as_ref().filter(|_| !checks_extra_files));
        found.map_or_else(|| self.compile(inputs, choice, borrowed, None), Ok)
    }

    /// What compiling `plan` would give, if that is known.
    pub(crate) fn lookup(&self, plan: Option<&Plan<'_>>) -> Option<Compiled> {
        self.index.lookup(plan?, &self.graph, &self.settings.paths)
    }

    /// `borrowed` gives artifacts of other builds, for splicing.
    pub(crate) fn compile(
        &mut self,
        inputs: &[FileId],
        Choice { mut toolchain, plan }: Choice<'a>,
        borrowed: &dyn Fn() -> History,
        parts: Option<&'a Parts<'a>>,
    ) -> Result<Compiled, BuildError> {
        let paths = &self.settings.paths;
        let refusal = Refusal::of(self.settings, self.graph.digest(inputs.iter().copied()), plan.as_ref());
        if let Some(diagnostics) = refusal.as_ref().and_then(Refusal::recall) {
            return Err(BuildError::Diagnostics(diagnostics));
        }

        let compiler = &self.settings.config.compiler;
        if compiler.cache && !compiler.force {
            toolchain.history = Arc::new(History::load(self.settings).or(borrowed()));
        }
        // With several compilers or profiles, contracts get their names only at the end.
        toolchain.parts = parts.filter(|_| plan.is_some_and(|plan| plan.len() == 1));
        if let Some(parts) = toolchain.parts {
            let files = self.graph.closure(inputs.iter().copied()).into_iter();
            let unchanged = files.flat_map(|file| self.index.unchanged(file, &self.graph, paths));
            parts.begin(self.facts(), unchanged.cloned().collect());
        }
        let project = self.settings.project(self.restrictions.clone(), toolchain)?;
        let output = self.update(&project, inputs).inspect_err(|error| {
            if let (Some(refusal), BuildError::Diagnostics(diagnostics)) = (refusal, error) {
                refusal.note(diagnostics);
            }
        })?;
        if output.has_compiler_warnings() {
            (self.progress)(Progress::Warnings(output.to_string()));
        }
        let artifacts: Vec<_> =
            output.artifact_ids().map(|(id, json)| (ContractId::new(id, &paths.root), json)).collect();
        let compiled = condense(&artifacts, &output, &paths.root)?;
        self.index.record(inputs, &compiled, &self.graph, paths);
        if compiler.cache {
            let mut history = Arc::into_inner(project.compiler.history).unwrap_or_default();
            history.record(self.settings, &artifacts, &compiled.source_tables);
            history.save(self.settings)?;
        }
        Ok(compiled)
    }

    pub(crate) fn plan(&mut self, inputs: &[FileId]) -> Result<Choice<'a>, BuildError> {
        let Self { settings, progress, graph, restrictions, index, .. } = self;
        let config = settings.config;
        let known_probes = index.probes.clone();
        let has_vyper = inputs.iter().any(|&file| language_of(&graph[file].path).is_vyper());
        let mut toolchain = Toolchain {
            settings,
            history: Arc::default(),
            progress: *progress,
            parts: None,
            pool: Arc::default(),
            dry_run: None,
            solc_versions: solc::Choice::AsForge.versions(config, graph, &mut index.probes)?,
            vyper: has_vyper.then(|| find_vyper(config, &mut index.probes)).transpose()?,
        };

        let planner = Planner { graph, restrictions, settings };
        let mut plan = planner.plan(inputs, &toolchain);
        let downloads = |plan: &Plan<'_>| {
            let mut versions = plan.keys().map(|(version, _)| CompilerVersion::Remote(version.clone()));
            versions.any(|version| toolchain.solc_versions.contains(&version))
        };
        if plan.as_ref().is_none_or(downloads) {
            toolchain.solc_versions =
                solc::Choice::AnyInstalled.versions(config, graph, &mut index.probes)?;
            plan = planner.plan(inputs, &toolchain);
        }
        if toolchain.solc_versions.is_empty() && !has_vyper {
            return Err(solc::unavailable(config, "solc").into());
        }
        self.index_changed |= index.probes != known_probes;
        Ok(Choice { toolchain, plan })
    }

    /// Has foundry-compilers compile whatever part of `inputs` Forge's cache does not cover.
    fn update(&mut self, project: &Project<'a>, inputs: &[FileId]) -> Result<Output<'a>, BuildError> {
        self.index_changed = true;
        ForgeCache::forget_outdated(self.settings, &self.graph)?;
        let output = ProjectCompiler::with_sources(project, self.sources(inputs)?)?.compile()?;
        if let Some(json) = &mut self.json {
            **json = Some(serde_json::to_string_pretty(output.output()).map_err(SolcError::from)?);
        }
        accepted(output)
    }

    fn facts(&self) -> Arc<SourceFacts> {
        Arc::new(SourceFacts::new(self.graph.clone(), self.settings.paths.clone()))
    }

    /// `inputs` and the edited files among their imports, since foundry-compilers reads any other from disk.
    pub(crate) fn sources(&self, inputs: &[FileId]) -> Result<Sources, SolcError> {
        let path = |file: FileId| &self.graph[file].path;
        let imported = self.graph.closure(inputs.iter().copied()).into_iter().map(path);
        let edited = imported.filter(|file| self.settings.edit_of(file).is_some());
        let files = inputs.iter().copied().map(path).chain(edited);
        files.map(|file| Ok((file.clone(), self.settings.read(file)?))).collect()
    }

    /// The wanted Solidity files of `scope` relative to the root, and what solc would be given to build them.
    pub(crate) fn dry_run(
        settings: &'a BuildSettings<'a>,
        scope: Scope<'_>,
        is_wanted: &dyn Fn(&Path) -> bool,
        progress: OnProgress<'a>,
    ) -> Result<(Vec<PathBuf>, Vec<SolcVersionedInput>), BuildError> {
        let index = Index::load(settings);
        let mut session = Self::start(settings, scope, index, progress);
        let inputs = session.inputs(scope)?;
        let (mut wanted, is_built) = (session.graph.closure(inputs.clone()), settings.skip_filter());
        wanted.retain(|&file| {
            let path = &session.graph[file].path;
            is_solidity(path) && is_built(path) && is_wanted(path)
        });
        if wanted.is_empty() {
            return Ok(Default::default());
        }
        // The compilers are those of the whole scope, so that an edit suits the ones that will build it.
        let (sender, received) = mpsc::channel();
        let toolchain = Toolchain { dry_run: Some(sender), ..session.plan(&inputs)?.toolchain };
        let mut project = settings.project(session.restrictions.clone(), toolchain)?;
        (project.cached, project.no_artifacts, project.build_info) = (false, true, false);
        ProjectCompiler::with_sources(&project, session.sources(&inputs)?)?.compile()?;

        let relative =
            |file: FileId| strip_prefix_owned(session.graph[file].path.clone(), &settings.paths.root);
        let needed: BTreeSet<_> = session.graph.closure(wanted.clone()).into_iter().map(relative).collect();
        let mut runs: Vec<_> = received.try_iter().collect();
        runs.iter_mut().for_each(|run| run.input.sources.retain(|file, _| needed.contains(file)));
        runs.retain(|run| !run.input.sources.is_empty());
        Ok((wanted.into_iter().map(relative).collect(), runs))
    }
}

pub(crate) fn accepted(output: Output<'_>) -> Result<Output<'_>, BuildError> {
    if output.has_compiler_errors() {
        let from_solc = output.output().errors.iter().filter_map(|error| match error {
            MultiCompilerError::Solc(error) => Some(error),
            MultiCompilerError::Vyper(_) => None,
        });
        let errors = Diagnostics::of(from_solc).map(|it| it.errors).unwrap_or_default();
        return Err(BuildError::Diagnostics(Diagnostics { text: output.to_string(), errors }));
    }
    Ok(output)
}

fn condense(
    artifacts: &[(ContractId, &ConfigurableContractArtifact)],
    output: &Output<'_>,
    root: &Path,
) -> Result<Compiled, BuildError> {
    let artifacts = artifacts.par_iter().map(|(id, json)| Artifact::new(id.clone(), json));
    let source_tables = output.builds().map(|(id, build)| {
        let files = build.source_id_to_path.clone().into_iter();
        (id.clone(), files.map(|(index, file)| (index, strip_prefix_owned(file, root))).collect())
    });
    Ok(Compiled { artifacts: artifacts.collect::<Result<_, _>>()?, source_tables: source_tables.collect() })
}
