//! Builds some files into `out/` as usual, and has solc only check the others.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs, panic, thread,
};

use foundry_compilers::{project::ProjectCompiler, utils::strip_prefix};
use semver::Version;
use skribe_config::Deny;

use crate::{
    BuildError, Progress,
    files::{Digest, digest_of},
    forge_cache::ForgeCache,
    graph::FileId,
    index::Compiled,
    linkable::Links,
    parts::Parts,
    plan::Plan,
    session::{Choice, Session, accepted},
    splice::History,
};

/// Leaving out less source than this is not worth the process that checks it.
const LEAST_BYTES_LEFT_OUT: u64 = 60_000;

impl<'a> Session<'a> {
    /// Builds `needed`, which includes its imports, and checks the rest of `inputs`. Returns `None` if all of
    /// them are to be built instead.
    pub(crate) fn build_only(
        &mut self,
        needed: &BTreeSet<FileId>,
        inputs: &[FileId],
        whole: &Choice<'a>,
        parts: Option<&'a Parts<'a>>,
    ) -> Result<Option<Compiled>, BuildError> {
        let (files, all) = (Vec::from_iter(needed.clone()), self.graph.closure_set(inputs));
        let choice = self.plan(&files)?;
        let Some(compiler) = self.common_compiler(whole.plan.as_ref(), choice.plan.as_ref()) else {
            return Ok(None);
        };
        // A skipped file gets artifacts or not depending on which files import it.
        let (graph, is_built) = (self.graph.clone(), self.settings.skip_filter());
        let mark = |file| {
            Some(digest_of(&(compiler, graph.digest([file])?))).filter(|_| is_built(&graph[file].path))
        };
        let Some(marks) =
            all.iter().map(|&file| Some((file, mark(file)?))).collect::<Option<BTreeMap<_, _>>>()
        else {
            return Ok(None);
        };

        let left_out = &all - needed;
        let is_checked = |file: &FileId| self.index.checked.contains(&marks[file]);
        let unchecked: Vec<_> = left_out.iter().copied().filter(|file| !is_checked(file)).collect();
        if unchecked.is_empty()
            && let Some(found) = self.lookup(choice.plan.as_ref())
        {
            return Ok(Some(found));
        }
        if self.bytes_never_compiled(&left_out) < LEAST_BYTES_LEFT_OUT || self.may_link(&unchecked) {
            return Ok(None);
        }

        let check = self.check(unchecked, needed, &choice)?;
        let (compiled, checked) = thread::scope(|scope| {
            let checked = scope.spawn(check);
            (self.compile(&files, choice, &History::default, parts), checked.join())
        });
        if checked.unwrap_or_else(|payload| panic::resume_unwind(payload)).is_err() {
            // A build of everything lists the errors as Forge does.
            parts.inspect(|parts| parts.settle(None));
            return Ok(None);
        }
        let current = (0..graph.files().len()).filter_map(mark).collect();
        self.index.checked = &self.index.checked & &current;
        self.index.checked.extend(left_out.iter().map(|file| marks[file]));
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
    fn bytes_never_compiled(&self, files: &BTreeSet<FileId>) -> u64 {
        let (paths, cache) = (&self.settings.paths, ForgeCache::read(&self.settings.paths));
        let is_listed =
            |file| cache.as_ref().is_some_and(|it| it.lists(strip_prefix(file, &paths.root), &[]));
        let never_compiled = files.iter().map(|&file| &self.graph[file].path).filter(|file| !is_listed(file));
        never_compiled.filter_map(|file| fs::metadata(file).ok()).map(|it| it.len()).sum()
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

    /// The job of looking for errors in `files`. It also reports their warnings, but not those of `built`.
    fn check(
        &self,
        mut files: Vec<FileId>,
        built: &BTreeSet<FileId>,
        Choice { toolchain, plan }: &Choice<'a>,
    ) -> Result<impl FnOnce() -> Result<(), BuildError> + Send + use<'a>, BuildError> {
        let (paths, progress, mut toolchain) = (&self.settings.paths, self.progress, toolchain.clone());
        let is_planned =
            |version: &Version| plan.iter().flatten().any(|((planned, _), _)| planned == version);
        // Their own pragmas may allow a newer compiler than the project gets.
        toolchain.solc_versions.retain(|version| is_planned(version.as_ref()));
        let mut project = self.abi_project(toolchain)?;
        (project.cached, project.build_info) = (false, false);
        let built = built.iter().map(|&file| strip_prefix(&self.graph[file].path, &paths.root).to_owned());
        project.ignored_file_paths.extend(built);

        let has_compiled =
            |file| self.index.unchanged(file, &self.graph, paths).any(|it| is_planned(&it.id.version));
        files.retain(|&file| !has_compiled(file));
        let sources = self.sources(&files)?;
        Ok(move || {
            let output = accepted(ProjectCompiler::with_sources(&project, sources)?.compile()?)?;
            if output.has_compiler_warnings() {
                progress(Progress::Warnings(output.to_string()));
            }
            Ok(())
        })
    }
}
