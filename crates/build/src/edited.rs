//! Builds of sources that are edited in memory. They touch neither the user's files nor `out/`.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use skribe_config::{Config, Deny};

use crate::{
    Build, BuildError, OnProgress, Scope, session::Session, settings::BuildSettings, splice::History,
};

/// The texts that stand in for some files, by root-relative path.
pub type Edits = BTreeMap<PathBuf, String>;

/// For builds without edits. Others need not compile again what this or the project's own build has.
pub const PLAIN_SHELF: &str = "plain";

/// Like [`crate::compile`], with `edits` applied. Artifacts are kept for the next build on this `shelf`, which
/// is a folder under `cache/skribe`.
pub fn compile_edited(
    config: &Config,
    scope: Scope<'_>,
    (shelf, edits): (&str, &Edits),
    progress: OnProgress<'_>,
) -> Result<Build, BuildError> {
    let own = BuildSettings::new(config)?;
    let [edited, plain] = [shelf, PLAIN_SHELF].map(|shelf| shelved(config, &own.own_folder().join(shelf)));
    let (settings, plain) =
        (BuildSettings { edits, ..BuildSettings::new(&edited)? }, BuildSettings::new(&plain)?);
    let borrowed = || History::load(&plain).or(History::load(&own));
    Session::run(&settings, scope, progress, |session, inputs| session.build(scope, inputs, &borrowed))
}

fn shelved(config: &Config, folder: &Path) -> Config {
    let mut config = config.clone();
    let (paths, compiler) = (&mut config.paths, &mut config.compiler);
    (paths.out, paths.cache_path, paths.build_info_path) = (folder.join("out"), folder.to_owned(), None);
    // Edits draw warnings that are not the user's.
    compiler.deny = Deny::Never;
    (compiler.model_checker, compiler.ast, compiler.build_info) = (None, false, false);
    compiler.extra_output_files.clear();
    config
}
