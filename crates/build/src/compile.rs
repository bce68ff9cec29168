//! Builds of everything in a scope.

use std::path::PathBuf;

use foundry_compilers::{error::SolcError, output::AggregatedCompilerOutput};
use skribe_config::{Config, FilterConfig};

use crate::{
    Build, BuildError, OnProgress, graph::SourceGraph, index::Index, session::Session,
    settings::BuildSettings, splice::History, toolchain::Toolchain,
};

/// Which sources to build, besides all that they import.
#[derive(Clone, Copy, Debug)]
pub enum Scope<'a> {
    /// `src`, `test` and `script`, as `forge build` does.
    Everything,
    /// `src` and the files that have a matching test, as `forge test` does.
    Tests(&'a FilterConfig),
    /// The sources at or under these absolute paths.
    Paths(&'a [PathBuf]),
}

/// Brings the artifacts in `scope` up to date and links them.
pub fn compile(config: &Config, scope: Scope<'_>, progress: OnProgress<'_>) -> Result<Build, BuildError> {
    let settings = BuildSettings::new(config)?;
    Session::run(&settings, scope, progress, |session, inputs| {
        session.build(scope, inputs, &History::default)
    })
}

/// Like [`compile`], and sets `json` to all that the compilers answered, errors included, in Forge's form.
pub fn compile_to_json(
    config: &Config,
    scope: Scope<'_>,
    progress: OnProgress<'_>,
    json: &mut Option<String>,
) -> Result<Build, BuildError> {
    let settings = BuildSettings::new(config)?;
    let build = Session::run(&settings, scope, progress, |session, inputs| {
        session.json = Some(json);
        session.build(scope, inputs, &History::default)
    })?;
    if json.is_none() {
        let nothing = AggregatedCompilerOutput::<Toolchain<'_>>::default();
        *json = Some(serde_json::to_string_pretty(&nothing).map_err(SolcError::from)?);
    }
    Ok(build)
}

/// The sources of `src`, `test` and `script`, and all that they import.
pub fn source_files(config: &Config) -> Result<Vec<PathBuf>, BuildError> {
    let settings = BuildSettings::new(config)?;
    let paths = &settings.paths;
    let inputs = settings.source_files([&paths.sources, &paths.tests, &paths.scripts].into_iter());
    let index = Index::load(&settings);
    let graph = SourceGraph::scan(&settings, &inputs, &index.outlines);
    Ok(graph.files().iter().map(|file| file.path.clone()).collect())
}
