//! The project's source files and what they import, as they are on disk now.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    ops::Index,
    path::{Path, PathBuf},
    sync::Arc,
};

use alloy_primitives::map::HashMap;
use rayon::prelude::*;

use crate::{
    files::{Digest, Stamp, digest, digest_of},
    outline::Outline,
    settings::BuildSettings,
};

/// The position of a file in a [`SourceGraph`].
pub(crate) type FileId = usize;

/// Outlines of Solidity files by the digest of their text, which is all that they depend on.
pub(crate) type Outlines = BTreeMap<Digest, Arc<Outline>>;

#[derive(Debug)]
pub(crate) struct SourceFile {
    pub path: PathBuf,
    pub outline: Arc<Outline>,
    stamp: Option<Stamp>,
    text: Option<Digest>,
    /// Covers its path, its text, any edit and where its imports lead. Missing if any is unknown.
    identity: Option<Digest>,
    imports: Vec<FileId>,
}

#[derive(Debug)]
pub(crate) struct SourceGraph {
    root: PathBuf,
    files: Vec<SourceFile>,
    ids: HashMap<PathBuf, FileId>,
}

impl SourceGraph {
    /// Reads `inputs` and all that they import, parsing only what is not among `known`.
    ///
    /// A file that cannot be read or an import that leads nowhere is left for the compiler to
    /// report, since this run may not need it.
    pub(crate) fn scan(settings: &BuildSettings<'_>, inputs: &[PathBuf], known: &Outlines) -> Self {
        let mut graph = Self { root: settings.paths.root.clone(), files: vec![], ids: HashMap::default() };
        let mut queue = Vec::new();
        for input in inputs {
            graph.discover(input.clone(), &mut queue);
        }
        while !queue.is_empty() {
            let batch = std::mem::take(&mut queue).into_par_iter();
            let read: Vec<_> = batch.map(|path| SourceFile::read(path, settings, known)).collect();
            for (mut file, imports) in read {
                file.imports.extend(imports.into_iter().map(|to| graph.discover(to, &mut queue)));
                graph.files.push(file);
            }
        }
        graph
    }

    fn discover(&mut self, path: PathBuf, queue: &mut Vec<PathBuf>) -> FileId {
        let next = self.ids.len();
        *self.ids.entry(path).or_insert_with_key(|path| {
            queue.push(path.clone());
            next
        })
    }

    pub(crate) fn files(&self) -> &[SourceFile] {
        &self.files
    }

    /// Looks up an absolute or root-relative path.
    pub(crate) fn find(&self, path: &Path) -> Option<FileId> {
        self.ids.get(&self.root.join(path)).copied()
    }

    /// `files` and everything that they import, directly or not.
    pub(crate) fn closure(&self, files: impl IntoIterator<Item = FileId>) -> Vec<FileId> {
        let mut seen = vec![false; self.files.len()];
        let mut is_new = |file: &FileId| !std::mem::replace(&mut seen[*file], true);
        let mut closure: Vec<_> = files.into_iter().filter(&mut is_new).collect();
        let mut next = 0;
        while let Some(&file) = closure.get(next) {
            closure.extend(self.files[file].imports.iter().copied().filter(&mut is_new));
            next += 1;
        }
        closure
    }

    pub(crate) fn closure_set(&self, files: &[FileId]) -> BTreeSet<FileId> {
        self.closure(files.iter().copied()).into_iter().collect()
    }

    /// Covers all source that the compiler reads for `files`; `None` if some of it is missing.
    pub(crate) fn digest(&self, files: impl IntoIterator<Item = FileId>) -> Option<Digest> {
        let closure = self.closure(files).into_iter();
        closure
            .map(|file| self.files[file].identity)
            .try_fold(0, |sum: Digest, identity| Some(sum.wrapping_add(identity?)))
    }

    pub(crate) fn outlines(&self) -> Outlines {
        let solidity = self.files.iter().filter(|file| is_solidity(&file.path));
        solidity.filter_map(|file| Some((file.text?, file.outline.clone()))).collect()
    }

    /// Whether no file has been saved since the scan, so that a compiler has seen the same text.
    pub(crate) fn is_current(&self) -> bool {
        self.files.par_iter().all(|file| {
            file.stamp == Stamp::of(&file.path)
                && file.text == fs::read(&file.path).ok().map(|text| digest(&text))
        })
    }
}

impl Index<FileId> for SourceGraph {
    type Output = SourceFile;

    fn index(&self, file: FileId) -> &SourceFile {
        &self.files[file]
    }
}

impl SourceFile {
    /// Returns the file without its `imports`, and the paths that they lead to.
    fn read(path: PathBuf, settings: &BuildSettings<'_>, known: &Outlines) -> (Self, Vec<PathBuf>) {
        let (paths, stamp) = (&settings.paths, Stamp::of(&path));
        let bytes = fs::read(&path).ok();
        let text = bytes.as_deref().map(digest);
        let outline = match text.and_then(|text| known.get(&text)) {
            Some(outline) if is_solidity(&path) => Some(outline.clone()),
            _ => bytes
                .and_then(|bytes| Outline::parse(&path, str::from_utf8(&bytes).ok()?, paths).map(Arc::new)),
        };
        let understood = outline.is_some();
        let outline = outline.unwrap_or_default();

        let folder = path.parent().unwrap_or(&path);
        let resolve = |import: &PathBuf| paths.resolve_import(folder, import).ok();
        let imports: Vec<_> = outline.imports.iter().filter_map(resolve).collect();
        let complete = understood && imports.len() == outline.imports.len();
        let identity = complete.then(|| digest_of(&(&path, text, settings.edit_of(&path), &imports)));
        (Self { path, outline, stamp, text, identity, imports: Vec::new() }, imports)
    }
}

pub(crate) fn is_solidity(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "sol")
}
