//! The inputs that a search has kept, as files: a folder for each target, and a file for each input.
//!
//! A file is named after its content, so folders merge by copying. It names contracts and functions and spells
//! out arguments, so it outlives addresses and code.

mod arguments;
mod entry;
mod names;

pub(crate) use arguments::{decode, encode};
pub(crate) use entry::{Entry, StoredCall};
pub(crate) use names::Names;

use crate::test::Test;
use alloy_primitives::{hex, keccak256};
use itertools::Itertools;
use std::{
    collections::{BTreeMap, BTreeSet},
    fs, io,
    path::{Path, PathBuf},
};

/// The folder within a target's that holds its shrunk failures. They are never removed.
const FAILURES: &str = "failures";

/// One target's folder. No verdict depends on it being usable, so its errors are warnings.
pub(crate) struct Folder {
    path: PathBuf,
    /// The files that the search has taken in whole, or that were written for it. No other is ever removed.
    known: BTreeSet<PathBuf>,
    /// Whether a contract with the same name has the same folder, so that its entries may be among those read.
    is_shared: bool,
    pub names: Names,
    pub warnings: Vec<String>,
}

/// What an entry is in today's build.
pub(crate) struct Revived<T> {
    pub input: Option<T>,
    /// Whether nothing had to be left out or changed.
    pub is_whole: bool,
}

impl Folder {
    /// Returns nothing if no corpus is configured, or `test` gets plain random inputs.
    pub(crate) fn open(test: &Test<'_>, corpus: &Option<PathBuf>, name: &str) -> Option<Self> {
        let suite = &test.suite.contract.id().name;
        let path = corpus.as_ref().filter(|_| test.is_guided())?.join(suite).join(name);
        let is_shared =
            test.start.suite.build.contracts().iter().filter(|it| it.id().name == *suite).count() > 1;
        Some(Self { path, is_shared, known: BTreeSet::new(), names: Names::of(test), warnings: Vec::new() })
    }

    /// The inputs that `revive` can make of the entries, the shortest first.
    pub(crate) fn read<T>(&mut self, revive: impl Fn(&Entry, &Names) -> Revived<T>) -> Vec<T> {
        let listed =
            [files(&self.path), files(&self.path.join(FAILURES))].into_iter().flatten_ok().try_collect();
        let files = listed.unwrap_or_else(|error| {
            self.warn(format!("could not read the corpus in {}: {error}", self.path.display()));
            Vec::new()
        });
        let mut entries = Vec::new();
        for path in files {
            match Entry::read(&path) {
                Ok(entry) => entries.push((path, entry)),
                Err(why) => self.warn(format!("skipped the corpus entry {}: {why}", path.display())),
            }
        }
        entries.sort_by_key(|(_, entry)| entry.calls.len());
        let inputs = entries.into_iter().filter_map(|(path, entry)| {
            let Revived { input, is_whole } = revive(&entry, &self.names);
            let is_ours = is_whole && !self.is_shared && path.parent() == Some(&self.path);
            self.known.extend(is_ours.then_some(path));
            input
        });
        inputs.collect()
    }

    /// Writes those of `entries` that are not there yet. If they are all that is worth keeping, the known files
    /// that they make needless are removed.
    pub(crate) fn write(&mut self, entries: impl IntoIterator<Item = Entry>, are_all: bool) {
        let wanted: BTreeMap<_, _> = entries.into_iter().map(|entry| file_of(&self.path, &entry)).collect();
        let written = self.add(&wanted).and_then(|()| if are_all { self.keep_only(&wanted) } else { Ok(()) });
        self.note(written);
    }

    pub(crate) fn write_failure(&mut self, entry: &Entry) {
        let (path, text) = file_of(&self.path.join(FAILURES), entry);
        self.note(skribe_build::write_atomically(&path, text.as_bytes()));
    }

    fn note(&mut self, written: io::Result<()>) {
        if let Err(error) = written {
            self.warn(format!("could not update the corpus in {}: {error}", self.path.display()));
        }
    }

    fn add(&mut self, wanted: &BTreeMap<PathBuf, String>) -> io::Result<()> {
        for (path, text) in wanted {
            if !self.known.contains(path) && !path.exists() {
                skribe_build::write_atomically(path, text.as_bytes())?;
                self.known.insert(path.clone());
            }
        }
        Ok(())
    }

    fn keep_only(&mut self, wanted: &BTreeMap<PathBuf, String>) -> io::Result<()> {
        self.known.extract_if(.., |path| !wanted.contains_key(path)).try_for_each(|path| {
            // Another campaign may have been quicker.
            fs::remove_file(path)
                .or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
        })
    }

    fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }
}

fn files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let listing = match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        listing => listing?,
    };
    let paths: Vec<_> = listing.map_ok(|entry| entry.path()).try_collect()?;
    Ok(paths.into_iter().filter(|path| path.extension().is_some_and(|it| it == "json")).sorted().collect())
}

fn file_of(folder: &Path, entry: &Entry) -> (PathBuf, String) {
    let text = entry.to_string();
    (folder.join(format!("{}.json", hex::encode(&keccak256(&text)[..8]))), text)
}
