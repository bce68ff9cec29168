//! The last edits that did not compile, so that the next run need not wait to hear it again.

use std::{fs, path::PathBuf};

use crate::{
    Diagnostics,
    files::{Digest, digest_of, seal, unseal, write_atomically},
    plan::Plan,
    settings::BuildSettings,
};

pub(crate) struct Refusal {
    path: PathBuf,
    key: Digest,
}

impl Refusal {
    /// Returns `None` for the user's own sources, whose errors are for solc to tell.
    pub(crate) fn of(
        settings: &BuildSettings<'_>,
        sources: Option<Digest>,
        plan: Option<&Plan<'_>>,
    ) -> Option<Self> {
        let compiler = &settings.config.compiler;
        let key = digest_of(&(settings.digest(), sources?, plan?));
        let applies = !settings.edits.is_empty() && compiler.cache && !compiler.force;
        applies.then(|| Self { path: settings.own_folder().join("refusal"), key })
    }

    pub(crate) fn recall(&self) -> Option<Diagnostics> {
        postcard::from_bytes(unseal(&fs::read(&self.path).ok()?, self.key)?).ok()
    }

    /// If this fails, the next run only takes longer.
    pub(crate) fn note(&self, diagnostics: &Diagnostics) {
        _ = postcard::to_allocvec(diagnostics)
            .map(|body| write_atomically(&self.path, &seal(&body, self.key)));
    }
}
