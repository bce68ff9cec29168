//! Mutation testing: small faults are written into the sources, and the tests should fail for each.

mod baseline;
mod changes;
mod docket;
mod expressions;
mod facts;
mod header;
mod journal;
mod judge;
mod model;
mod schema;
mod statements;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use alloy_primitives::U256;
use changes::Changes;
pub use model::{Fate, Mutant, Operator, Score, Severity};
use schema::Schema;
use skribe_build::Analysis;
use skribe_config::Config;

use crate::{
    Disturbed, ProbeError, Project,
    passes::{self, Blame, Instrumentation},
    project::{is_dependency, is_test_file},
};

/// Folders of these names hold helpers of tests, wherever they are.
const HELPER_FOLDERS: [&str; 4] = ["test", "tests", "mock", "mocks"];

#[derive(Clone, Debug)]
pub struct Request {
    /// Absolute files and folders.
    pub paths: Vec<PathBuf>,
    /// Only the lines that have changed since this git revision.
    pub since: Option<String>,
    /// Also tries the milder mutants of a line on which a severe one has survived.
    pub comprehensive: bool,
    pub seed: U256,
}

#[derive(Debug, Default)]
pub struct Outcome {
    /// File by file, in the order of the text.
    pub mutants: Vec<(Mutant, Fate)>,
    pub disturbed: Vec<Disturbed>,
}

/// What has just happened in a run. It may come from any thread.
pub enum Step<'a> {
    /// The builds are made and the tests pass. `resumed` mutants have their fates from an interrupted run.
    Started {
        mutants: usize,
        tests: usize,
        resumed: usize,
    },
    Decided(&'a Fate),
}

pub fn run(
    project: Project<'_>,
    request: &Request,
    observe: &(dyn Fn(Step<'_>) + Sync),
) -> Result<Outcome, ProbeError> {
    let changes = request.since.as_deref().map(|it| Changes::since(&project.config.root, it)).transpose()?;
    let analysis =
        project.analyse(|file| request.paths.iter().any(|path| selects(project.config, path, file)))?;
    let files = project.read(analysis.typed_trees()?)?;
    if files.is_empty() {
        return Err(ProbeError::NothingToMutate);
    }
    let mut schema = Schema::default();
    for file in files {
        let first = schema.candidates.len();
        statements::find(&file, &mut schema);
        if let Some(changes) = &changes {
            let lines = changes.lines(&file.source.path)?;
            let unchanged = schema
                .candidates
                .extract_if(first.., |it| !lines.iter().any(|run| run.contains(&it.mutant.line())));
            unchanged.for_each(drop);
        }
        schema.candidates[first..].sort_by_key(|it| (it.mutant.range.start, it.mutant.operator));
    }
    if schema.candidates.is_empty() {
        return Ok(Outcome::default());
    }
    let (switched, invalid) = sift(&mut schema, &analysis)?;
    let passes = passes::build(&project, &analysis.compilers(), &schema, switched)?;
    docket::decide(project, request, &schema, &passes, invalid, observe)
}

/// A file that is named is always taken. Under a folder, tests, scripts and dependencies are not.
fn selects(config: &Config, path: &Path, file: &Path) -> bool {
    let Ok(below) = file.strip_prefix(path) else { return false };
    let is_helper = below.iter().any(|part| HELPER_FOLDERS.iter().any(|name| part == *name));
    let is_script = file.to_string_lossy().ends_with(".s.sol");
    let is_foreign = is_dependency(config, file) && !is_dependency(config, path);
    path == file || !(is_helper || is_script || is_foreign || is_test_file(config, file))
}

/// Has solc check the mutants of the sites. Returns those to compile together, and the fates of those it refuses.
fn sift(
    schema: &mut Schema,
    analysis: &Analysis<'_>,
) -> Result<(Vec<usize>, BTreeMap<usize, Fate>), ProbeError> {
    let mut switched: Vec<_> =
        (0..schema.candidates.len()).filter(|&it| schema.controls(it).is_some()).collect();
    let mut invalid = BTreeMap::new();
    schema.is_for_checking = true;
    // Some errors hide those after them, so this takes a few rounds.
    while let texts = schema.write(&switched)
        && let Some(diagnostics) = analysis.check(&passes::edits(&texts))?
    {
        let (mut refused, mut unswitchable) = (BTreeMap::new(), Vec::new());
        for error in diagnostics.errors {
            let Some(((file, text), offset)) =
                error.place.and_then(|(file, at)| Some((texts.get_key_value(&file)?, at)))
            else {
                continue;
            };
            match (schema::mutant_at(text, offset), schema.blame(&switched, file, text, offset)) {
                (Some(number), _) => _ = refused.entry(number).or_insert(Fate::Invalid(error.message)),
                (None, Blame::Certain(numbers) | Blame::Likely(numbers)) => unswitchable.extend(numbers),
            }
        }
        if refused.is_empty() && unswitchable.is_empty() {
            break;
        }
        switched.retain(|number| !refused.contains_key(number) && !unswitchable.contains(number));
        // Where the switch itself is at fault, an error in a mutant may be too.
        invalid.extend(refused.into_iter().filter(|(number, _)| !unswitchable.contains(number)));
    }
    schema.is_for_checking = false;
    Ok((switched, invalid))
}
