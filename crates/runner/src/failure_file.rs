//! The file in which a test's last failure waits to be replayed, where Forge keeps it too.

use crate::{test::Test, trial::Trial};
use serde::{Serialize, de::DeserializeOwned};
use skribe_build::Build;
use std::{
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

/// Its errors are texts for a warning: a test's verdict never depends on this file being usable.
pub(crate) struct FailureFile {
    path: PathBuf,
    replays: bool,
    build: Arc<Build>,
    /// With the test's signature. It stands in for the file.
    trial: Option<(Arc<Trial>, String)>,
}

impl FailureFile {
    pub(crate) fn of(test: &Test<'_>, persist_dir: &Path) -> Self {
        let folder = persist_dir.join("failures").join(test.suite.contract.id().display_name());
        // A harness's tests can be overloads, or have names that no file can.
        let path = match test.planned.property {
            Some(_) => folder.join(format!("{}-{:x}", test.planned.identifier(), test.selector())),
            None => folder.join(test.planned.name()),
        };
        let trial = test.suite.trial.clone().map(|trial| (trial, test.planned.signature.clone()));
        Self {
            path,
            replays: test.suite.run.options.replay_saved_failures,
            build: test.start.suite.build.clone(),
            trial,
        }
    }

    pub(crate) fn read<T: DeserializeOwned>(&self) -> Result<Option<T>, String> {
        if let Some((trial, _)) = &self.trial {
            return trial
                .replayed
                .as_ref()
                .map(T::deserialize)
                .transpose()
                .map_err(|error| self.skipped(error));
        }
        if !self.replays {
            return Ok(None);
        }
        match skribe_config::read_text(&self.path) {
            Ok(text) => serde_json::from_str(&text).map_err(|error| self.skipped(error)),
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
                Ok(None)
            }
            Err(error) => Err(self.skipped(error)),
        }
    }

    pub(crate) fn skipped(&self, why: impl std::fmt::Display) -> String {
        format!("skipped the saved failure in {}: {why}", self.path.display())
    }

    pub(crate) fn replayed(&self) -> String {
        format!("replayed the saved failure in {}; remove that file to search afresh", self.path.display())
    }

    pub(crate) fn write(&self, failure: &impl Serialize) -> Result<(), String> {
        if let Some((trial, signature)) = &self.trial {
            trial.failed.lock().extend(serde_json::to_value(failure).map(|input| (signature.clone(), input)));
            return Ok(());
        }
        // A failure on a part of the build may yet prove void.
        self.build.whole();
        let write = || skribe_build::write_atomically(&self.path, &serde_json::to_vec(failure)?);
        write().map_err(|error| format!("could not save the failure to {}: {error}", self.path.display()))
    }
}
