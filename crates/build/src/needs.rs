//! A build for a run of tests, which generates code only for the files that those tests import.
//!
//! What it compiles goes to `out/` as usual. The other files are checked for errors, and stay uncompiled until
//! something asks for the whole build.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs, panic,
    sync::Arc,
    thread,
};

use foundry_compilers::{
    artifacts::output_selection::OutputSelection, project::ProjectCompiler, utils::strip_prefix,
};
use skribe_config::{Config, Deny};

use crate::{
    Build, BuildError, Completion, Listed, OnPart, OnProgress, Progress, Scope, TestPrefix,
    files::{Digest, digest_of},
    forge_cache::ForgeCache,
    graph::FileId,
    index::Compiled,
    linkable::Links,
    parts::Parts,
    plan::Plan,
    sequel::Sequel,
    session::{self, Choice, Session},
    settings::BuildSettings,
    splice::History,
};

/// Leaving out less source than this is not worth the process that checks it.
const LEAST_BYTES_LEFT_OUT: u64 = 60_000;

/// Takes the selected suites, and returns those that the run executes.
pub type Share<'a> = &'a dyn Fn(Vec<Listed>) -> Vec<Listed>;

/// What a run of tests can do with less than the whole build.
#[derive(Default)]
pub struct Needs<'a> {
    /// For a run that executes only some of the selected suites. It is not called unless they are known
    /// without solc.
    pub share: Option<Share<'a>>,
    /// Allows leaving files out.
    pub completion: Option<Completion>,
    pub on_part: Option<OnPart<'a>>,
}

/// Like [`crate::compile`] for the tests that `config` selects. The result may be a part: see [`Build::whole`].
pub fn compile_for_run(
    config: &Config,
    needs: Needs<'_>,
    progress: OnProgress<'_>,
) -> Result<Arc<Build>, BuildError> {
    let (settings, scope) = (BuildSettings::new(config)?, Scope::Tests(&config.filter));
    let parts = needs.on_part.map(Parts::new);
    let mut is_part = false;
    let build = Session::run(&settings, scope, progress, |session, inputs| {
        let shared = needs.share.map(|share| session.shared_suites(inputs, share)).transpose()?.flatten();
        let choice = session.plan(inputs)?;
        if let Some(found) = session.lookup(choice.plan.as_ref()) {
            return Ok(found);
        }
        if needs.completion.is_some()
            && let Some(needed) = session.needed(inputs, shared)?
            && let Some(compiled) = session.build_only(&needed, inputs, &choice, parts.as_ref())?
        {
            is_part = true;
            return Ok(compiled);
        }
        session.compile(inputs, choice, &History::default, parts.as_ref())
    });
    let build = build.map(|build| match needs.completion.filter(|_| is_part) {
        Some(completion) => Arc::new(build.followed_by(Sequel::on_demand(completion))),
        None => Arc::new(build),
    });
    parts.inspect(|parts| parts.settle(build.as_ref().ok()));
    build
}

impl<'a> Session<'a> {
    /// The contracts among `inputs` and their imports that have a selected test, with only those tests.
    fn selected(&mut self, inputs: &[FileId]) -> Result<Vec<Listed>, BuildError> {
        let BuildSettings { config, paths, .. } = self.settings;
        let (graph, built) = (self.graph.clone(), BTreeSet::from_iter(self.graph.closure(inputs.to_vec())));
        let is_built = |it: &&Listed| graph.find(&it.source).is_some_and(|file| built.contains(&file));
        let listed = self.listing()?.iter().filter(is_built);
        Ok(listed.filter_map(|it| it.selected(&config.filter, paths)).collect())
    }

    /// Returns `None` where only solc can tell which contracts are suites.
    fn shared_suites(
        &mut self,
        inputs: &[FileId],
        share: Share<'_>,
    ) -> Result<Option<Vec<Listed>>, BuildError> {
        let mut suites = self.selected(inputs)?;
        let is_known = suites.iter().all(|it| it.can_run.is_some());
        suites.retain(|it| it.can_run == Some(true));
        Ok(is_known.then(|| share(suites)))
    }

    /// The inputs that the run needs code of, or `None` if it will need all.
    fn needed(
        &mut self,
        inputs: &[FileId],
        shared: Option<Vec<Listed>>,
    ) -> Result<Option<Vec<FileId>>, BuildError> {
        let is_focused = self.settings.config.filter.is_focused();
        if shared.is_none() && !is_focused {
            return Ok(None);
        }
        let selected = self.selected(inputs)?;
        let own = shared.as_ref().unwrap_or(&selected);
        // A campaign tells its targets by comparing their code with that of every contract.
        if own.iter().flat_map(|it| &it.tests).any(|it| TestPrefix::of(it) == Some(TestPrefix::Invariant)) {
            return Ok(None);
        }
        let imported = |suites: &[Listed]| {
            let suites = suites.iter().filter(|it| it.can_run != Some(false));
            BTreeSet::from_iter(self.graph.closure(suites.filter_map(|it| self.graph.find(&it.source))))
        };
        let (own, any) = (imported(own), imported(&selected));
        // The shares of all tests together still generate all code, and so meet any error in it.
        let is_needed = |file: &FileId| own.contains(file) || (!is_focused && !any.contains(file));
        let needed: Vec<_> = inputs.iter().copied().filter(is_needed).collect();
        Ok((!needed.is_empty() && own.is_subset(&self.graph.closure(needed.clone()).into_iter().collect()))
            .then_some(needed))
    }

    /// Builds `needed` and checks the rest of `inputs`. Returns `None` if all of them are to be built instead.
    fn build_only(
        &mut self,
        needed: &[FileId],
        inputs: &[FileId],
        whole: &Choice<'a>,
        parts: Option<&'a Parts<'a>>,
    ) -> Result<Option<Compiled>, BuildError> {
        let choice = self.plan(needed)?;
        let Some(compiler) = self.common_compiler(whole.plan.as_ref(), choice.plan.as_ref()) else {
            return Ok(None);
        };
        let built = BTreeSet::from_iter(self.graph.closure(needed.to_vec()));
        let left_out = self.graph.closure(inputs.to_vec()).into_iter().filter(|file| !built.contains(file));
        let marks: BTreeMap<_, _> =
            left_out.map(|file| (file, digest_of(&(compiler, self.graph.digest([file]))))).collect();
        let unchecked = marks.iter().filter(|(_, mark)| !self.index.checked.contains(mark));
        let unchecked: Vec<_> = unchecked.map(|(&file, _)| file).collect();
        if unchecked.is_empty()
            && let Some(found) = self.lookup(choice.plan.as_ref())
        {
            return Ok(Some(found));
        }
        if self.graph.digest(inputs.to_vec()).is_none()
            || self.bytes_never_compiled(marks.keys()) < LEAST_BYTES_LEFT_OUT
            || self.may_link(&unchecked)
        {
            return Ok(None);
        }

        let check = self.check(&unchecked, &built, &choice)?;
        let (compiled, checked) = thread::scope(|scope| {
            let checked = scope.spawn(check);
            (self.compile(needed, choice, &History::default, parts), checked.join())
        });
        // A build of everything words the errors as Forge does.
        if checked.unwrap_or_else(|payload| panic::resume_unwind(payload)).is_err() {
            parts.inspect(|parts| parts.settle(None));
            return Ok(None);
        }
        let current =
            (0..self.graph.files().len()).map(|file| digest_of(&(compiler, self.graph.digest([file]))));
        let is_checked = |mark: &Digest| self.index.checked.contains(mark);
        self.index.checked = current.filter(is_checked).chain(marks.into_values()).collect();
        compiled.map(Some)
    }

    /// The digest of the one compiler and profile of both plans, if leaving files out changes nothing under it.
    fn common_compiler(&self, whole: Option<&Plan<'_>>, part: Option<&Plan<'_>>) -> Option<Digest> {
        let (compiler, settings) = (whole?.keys().next()?, &self.settings.config.compiler);
        let is_common = [whole?, part?].iter().all(|plan| plan.keys().eq([compiler]));
        // Code that comes through IR can depend on the other files of the run.
        let is_unaffected = !settings.is_via_ir(compiler.1)
            && settings.model_checker.is_none()
            && settings.deny == Deny::Never
            && (settings.cache && !settings.force);
        (is_common && is_unaffected).then(|| digest_of(compiler))
    }

    /// A file that has been compiled before is kept up to date, since a run has needed it and splicing is cheap.
    fn bytes_never_compiled<'f>(&self, files: impl Iterator<Item = &'f FileId>) -> u64 {
        let paths = &self.settings.paths;
        let cache = ForgeCache::read(paths);
        let files = files.map(|&file| &self.graph[file].path);
        let is_known = |file| cache.as_ref().is_some_and(|it| it.lists(strip_prefix(file, &paths.root), &[]));
        files
            .filter(|file| !is_known(file))
            .filter_map(|file| fs::metadata(file).ok())
            .map(|it| it.len())
            .sum()
    }

    /// Whether the code of `files` could link to a library, which every suite would then have to deploy.
    fn may_link(&self, files: &[FileId]) -> bool {
        let mut links = Links::default();
        let read = self.graph.closure(files.to_vec()).into_iter().try_for_each(|file| {
            let path = &self.graph[file].path;
            links.add(path, &self.settings.read(path).ok()?.content)
        });
        read.is_none() || links.are_possible()
    }

    /// Has solc look for errors in `files`, and reports the warnings that those in `built` do not have.
    fn check(
        &self,
        files: &[FileId],
        built: &BTreeSet<FileId>,
        Choice { toolchain, plan }: &Choice<'a>,
    ) -> Result<impl FnOnce() -> Result<(), BuildError> + Send + use<'a>, BuildError> {
        let (sources, progress) = (self.sources(files)?, self.progress);
        let mut toolchain = toolchain.clone();
        // Their own pragmas may allow a newer compiler than the project gets.
        toolchain
            .solc_versions
            .retain(|it| plan.iter().flatten().any(|((version, _), _)| version == it.as_ref()));
        let mut project = self.settings.project(self.restrictions.clone(), toolchain)?;
        (project.cached, project.no_artifacts, project.build_info) = (false, true, false);
        project
            .update_output_selection(|it| *it = OutputSelection::common_output_selection(["abi".to_owned()]));
        let built = built.iter().map(|&file| strip_prefix(&self.graph[file].path, &self.settings.paths.root));
        project.ignored_file_paths.extend(built.map(ToOwned::to_owned));
        Ok(move || {
            if !sources.is_empty()
                && let output =
                    session::accepted(ProjectCompiler::with_sources(&project, sources)?.compile()?)?
                && output.has_compiler_warnings()
            {
                progress(Progress::Warnings(output.to_string()));
            }
            Ok(())
        })
    }
}
