//! Has solc read and check some files without generating code, for their syntax trees or their errors.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use foundry_compilers::{
    artifacts::{Error, Source, output_selection::OutputSelection},
    error::SolcError,
    solc::{SolcLanguage, SolcVersionedInput},
};
use rayon::prelude::*;
use semver::Version;
use serde::Deserialize;
use serde_json::value::RawValue;
use skribe_config::Config;

use crate::{
    BuildError, Diagnostics, Edits, OnProgress, Scope,
    files::{digest_of, seal, unseal},
    outline::without_test_bodies,
    session::Session,
    settings::BuildSettings,
    solc, write_atomically,
};

/// How many of solc's answers are kept on disk.
const KEPT_ANSWERS: usize = 32;
/// Parsing less than this is not worth a process.
const WORDS_PER_PROCESS: usize = 6000;
const STOPS_AFTER_PARSING: Version = Version::new(0, 8, 0);

/// The compiler runs that some files of a project take part in.
pub struct Analysis<'a> {
    config: &'a Config,
    progress: OnProgress<'a>,
    answers: PathBuf,
    /// Root-relative.
    files: Vec<PathBuf>,
    /// Oldest compiler first.
    inputs: Vec<SolcVersionedInput>,
}

/// A Solidity file as solc has read it.
pub struct SyntaxTree {
    /// Relative to the root.
    pub path: PathBuf,
    /// What the tree's offsets count the bytes of. Its lines end in `\n` alone.
    pub text: Arc<String>,
    /// The oldest compiler that builds the file.
    pub version: Version,
    pub json: Box<RawValue>,
}

#[derive(Deserialize)]
struct Answer {
    #[serde(default)]
    errors: Vec<Error>,
    #[serde(default)]
    sources: BTreeMap<PathBuf, AnsweredSource>,
}

#[derive(Deserialize)]
struct AnsweredSource {
    ast: Option<Box<RawValue>>,
}

impl<'a> Analysis<'a> {
    /// Takes those Solidity files of `scope`, imported ones included, whose absolute paths `is_wanted` accepts.
    pub fn new(
        config: &'a Config,
        scope: Scope<'_>,
        is_wanted: &dyn Fn(&Path) -> bool,
        progress: OnProgress<'a>,
    ) -> Result<Self, BuildError> {
        let settings = BuildSettings::new(config)?;
        let (files, mut inputs) = Session::dry_run(&settings, scope, is_wanted, progress)?;
        inputs.retain(|input| input.input.language == SolcLanguage::Solidity);
        inputs.sort_by(|a, b| a.version.cmp(&b.version));
        Ok(Self { config, progress, answers: settings.own_folder().join("answers"), files, inputs })
    }

    pub fn compilers(&self) -> Vec<Version> {
        self.inputs.iter().map(|input| solc::release(&input.version)).collect()
    }

    /// The tree of each file, with types, in the order of their paths.
    pub fn typed_trees(&self) -> Result<Vec<SyntaxTree>, BuildError> {
        self.read_trees(self.inputs.clone())
    }

    /// Likewise but several times sooner, as the trees may lack types and only syntax errors need come up.
    /// They may also lack the bodies of tests, in the files whose absolute paths `holds_tests` accepts.
    pub fn trees(&self, holds_tests: &dyn Fn(&Path) -> bool) -> Result<Vec<SyntaxTree>, BuildError> {
        match self
            .read_trees(self.inputs.iter().flat_map(|input| self.only_parsing(input, holds_tests)).collect())
        {
            // Some releases crash on writing a tree that has no types.
            Err(BuildError::Diagnostics(_)) => self.typed_trees(),
            trees => trees,
        }
    }

    /// What solc has against `edits`, short of generating code.
    pub fn check(&self, edits: &Edits) -> Result<Option<Diagnostics>, BuildError> {
        let mut inputs = self.inputs.clone();
        for (path, source) in inputs.iter_mut().flat_map(|input| input.input.sources.iter_mut()) {
            edits.get(path).inspect(|text| *source = Source::new(*text));
        }
        Ok(Diagnostics::of(self.ask(&mut inputs, &[])?.iter().flat_map(|answer| &answer.errors)))
    }

    /// Shares out the wanted files among runs that do not read their imports.
    fn only_parsing(
        &self,
        input: &SolcVersionedInput,
        holds_tests: &dyn Fn(&Path) -> bool,
    ) -> Vec<SolcVersionedInput> {
        if input.version < STOPS_AFTER_PARSING {
            return vec![input.clone()];
        }
        let wanted = input.input.sources.iter().filter(|(path, _)| self.files.contains(path));
        let shortened = wanted.map(|(path, source)| {
            let source = match holds_tests(&self.config.root.join(path)) {
                true => Source::new(without_test_bodies(path, &source.content)),
                false => source.clone(),
            };
            (source.content.split_ascii_whitespace().count(), path, source)
        });
        let wanted: Vec<_> = shortened.collect();
        let total: usize = wanted.iter().map(|(words, ..)| words).sum();
        let count = (total / WORDS_PER_PROCESS).clamp(1, rayon::current_num_threads());
        let mut blank = input.clone();
        blank.input.sources.clear();
        blank.input.settings.stop_after = Some("parsing".to_owned());
        let (mut shards, mut given) = (vec![blank; count], 0);
        for (words, path, source) in wanted {
            shards[given * count / (total + 1)].input.sources.insert(path.clone(), source);
            given += words;
        }
        shards.retain(|shard| !shard.input.sources.is_empty());
        shards
    }

    fn read_trees(&self, mut inputs: Vec<SolcVersionedInput>) -> Result<Vec<SyntaxTree>, BuildError> {
        let mut trees = BTreeMap::new();
        for (mut answer, input) in self.ask(&mut inputs, &["ast"])?.into_iter().zip(&inputs) {
            if let Some(diagnostics) = Diagnostics::of(&answer.errors) {
                return Err(BuildError::Diagnostics(diagnostics));
            }
            for path in &self.files {
                if let Some(json) = answer.sources.remove(path).and_then(|source| source.ast)
                    && let Some(source) = self.inputs.iter().find_map(|whole| whole.input.sources.get(path))
                {
                    let (text, version) = (source.content.clone(), solc::release(&input.version));
                    trees.entry(path).or_insert(SyntaxTree { path: path.clone(), text, version, json });
                }
            }
        }
        Ok(trees.into_values().collect())
    }

    /// Asks each run for `outputs` of the wanted files.
    fn ask(&self, inputs: &mut [SolcVersionedInput], outputs: &[&str]) -> Result<Vec<Answer>, BuildError> {
        let outputs: Vec<_> = outputs.iter().map(|&output| output.to_owned()).collect();
        let whole_file = BTreeMap::from([(String::new(), outputs)]);
        let answers = inputs.par_iter_mut().with_max_len(1).map(|input| {
            // solc goes by the input's spelling of a path, which has slashes on Windows too.
            let wanted = input.input.sources.keys().filter(|file| self.files.contains(file));
            let selected = wanted.map(|file| (file.to_string_lossy().into_owned(), whole_file.clone()));
            let settings = &mut input.input.settings;
            (settings.output_selection, settings.model_checker) = (OutputSelection(selected.collect()), None);
            self.answer(input)
        });
        answers.collect()
    }

    fn answer(&self, input: &SolcVersionedInput) -> Result<Answer, BuildError> {
        let key = digest_of(&serde_json::to_vec(input).map_err(SolcError::from)?);
        let path = self.answers.join(format!("{key:032x}"));
        let compiler = &self.config.compiler;
        let kept = (compiler.cache && !compiler.force).then(|| fs::read(&path).ok()).flatten();
        if let Some(answer) = kept.and_then(|file| serde_json::from_slice(unseal(&file, key)?).ok()) {
            return Ok(answer);
        }
        let bytes = solc::obtain(self.config, &input.version, self.progress)?.exchange(input)?;
        if compiler.cache {
            self.keep(&path, &seal(&bytes, key)).map_err(BuildError::io(&path))?;
        }
        Ok(solc::read_answer(&bytes)?)
    }

    fn keep(&self, path: &Path, answer: &[u8]) -> std::io::Result<()> {
        write_atomically(path, answer)?;
        let entries = fs::read_dir(&self.answers)?.flatten();
        let mut kept: Vec<_> = entries
            .filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path())))
            .collect();
        kept.sort();
        let mut oldest = kept.iter().rev().skip(KEPT_ANSWERS);
        oldest.try_for_each(|(_, path)| crate::files::allow_missing(fs::remove_file(path)))
    }
}
