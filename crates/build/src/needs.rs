//! A build for a run of tests, which generates code only for the files that those tests import.

use std::{collections::BTreeSet, sync::Arc};

use skribe_config::Config;

use crate::{
    Build, BuildError, Completion, Listed, OnPart, OnProgress, Scope, TestPrefix, graph::FileId,
    parts::Parts, sequel::Sequel, session::Session, settings::BuildSettings, splice::History,
};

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
        let shared = needs.share.and_then(|share| session.suites(inputs).map(share));
        let choice = session.plan(inputs)?;
        if let Some(found) = session.lookup(choice.plan.as_ref()) {
            return Ok(found);
        }
        if needs.completion.is_some()
            && let Some(needed) = session.needed(inputs, shared)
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

impl Session<'_> {
    /// The selected suites of `inputs` and their imports, with their selected tests, unless only solc can tell.
    fn suites(&mut self, inputs: &[FileId]) -> Option<Vec<Listed>> {
        let BuildSettings { config, paths, .. } = self.settings;
        let (graph, built) = (self.graph.clone(), self.graph.closure_set(inputs));
        let is_built = |it: &&Listed| graph.find(&it.source).is_some_and(|file| built.contains(&file));
        let listed = self.parsed_listing()?.iter().filter(|it| it.can_run).filter(is_built);
        Some(listed.filter_map(|it| it.selected(&config.filter, paths)).collect())
    }

    /// The files that the run needs code of, or `None` if it will need all.
    fn needed(&mut self, inputs: &[FileId], shared: Option<Vec<Listed>>) -> Option<BTreeSet<FileId>> {
        let is_focused = self.settings.config.filter.is_focused();
        let selected = (is_focused || shared.is_some()).then(|| self.suites(inputs))??;
        let own = shared.as_ref().unwrap_or(&selected);
        // A campaign tells its targets by comparing their code with that of every contract.
        if own.iter().flat_map(|it| &it.tests).any(|it| TestPrefix::of(it) == Some(TestPrefix::Invariant)) {
            return None;
        }
        let files =
            |suites: &[Listed]| Vec::from_iter(suites.iter().filter_map(|it| self.graph.find(&it.source)));
        let mut needed = files(own);
        if !is_focused {
            // The shares of all tests together still generate all code, and so meet any error in it.
            let imported = self.graph.closure_set(&files(&selected));
            needed.extend(inputs.iter().filter(|file| !imported.contains(file)));
        }
        (!needed.is_empty()).then(|| self.with_namesakes(&needed, inputs))
    }

    /// Files of one name compete for a folder in `out/`. They share it out as in a full build only if they
    /// are compiled together.
    fn with_namesakes(&self, files: &[FileId], inputs: &[FileId]) -> BTreeSet<FileId> {
        let name = |&file: &FileId| self.graph[file].path.file_name().map(|it| it.to_ascii_lowercase());
        let (files, mut namesakes) = (self.graph.closure_set(files), self.graph.closure(inputs.to_vec()));
        let names: BTreeSet<_> = files.iter().map(name).collect();
        namesakes.retain(|file| names.contains(&name(file)));
        if namesakes.len() > files.len() { self.with_namesakes(&namesakes, inputs) } else { files }
    }
}
