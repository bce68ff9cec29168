//! Getting probes past the compiler: those that do not fit in one build are shared out among several.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use skribe_build::{Build, BuildError, Diagnostics, Edits};

use crate::{ProbeError, Project, rewrite::Rewritten};

/// By root-relative path.
pub(crate) type Texts = BTreeMap<PathBuf, Rewritten>;

pub(crate) fn edits(texts: &Texts) -> Edits {
    texts.iter().map(|(path, rewritten)| (path.clone(), rewritten.text.clone())).collect()
}

/// Sources with parts that can each be instrumented or left as they are.
pub(crate) trait Instrumentation {
    /// Where its builds are kept.
    const SHELF: &'static str;

    /// The files that `parts`, which are sorted, change.
    fn write(&self, parts: &[usize]) -> Texts;

    /// Those of `parts` that may be behind an error at this offset of a file as the user wrote it.
    fn suspects(&self, parts: &[usize], file: &Path, offset: usize) -> Vec<usize>;
}

pub(crate) struct Pass {
    pub parts: Vec<usize>,
    pub build: Arc<Build>,
}

/// Builds that have as many of the sorted `parts` between them as can be compiled. There is at least one.
pub(crate) fn build<I: Instrumentation>(
    project: &Project<'_>,
    instrumentation: &I,
    parts: Vec<usize>,
) -> Result<Vec<Pass>, ProbeError> {
    let (mut passes, mut pending, mut plain) = (Vec::new(), vec![parts], None);
    while let Some(parts) = pending.pop() {
        let texts = instrumentation.write(&parts);
        match project.build(&format!("{}-{}", I::SHELF, passes.len()), &edits(&texts)) {
            Ok(build) => passes.push(Pass { parts, build }),
            Err(BuildError::Diagnostics(errors)) => {
                let groups = blame(instrumentation, &parts, &texts, &errors);
                if plain.is_none() {
                    // The fault may not be ours, and then no search would end it.
                    plain = Some(project.build_plain()?);
                }
                pending.extend(divide(parts, groups).into_iter().filter(|parts| !parts.is_empty()));
            }
            Err(error) => return Err(error.into()),
        }
    }
    if passes.is_empty() {
        passes.push(Pass { parts: Vec::new(), build: plain.map_or_else(|| project.build_plain(), Ok)? });
    }
    Ok(passes)
}

/// Disjoint groups of suspects, one for each error that has a place in an instrumented file.
fn blame(
    instrumentation: &impl Instrumentation,
    parts: &[usize],
    texts: &Texts,
    diagnostics: &Diagnostics,
) -> Vec<Vec<usize>> {
    let mut groups = Vec::<Vec<usize>>::new();
    for (file, offset) in diagnostics.errors.iter().filter_map(|error| error.place.as_ref()) {
        let Some(text) = texts.get(file) else { continue };
        let mut suspects = instrumentation.suspects(parts, file, text.origin(*offset));
        suspects.retain(|part| !groups.iter().any(|group| group.contains(part)));
        groups.extend(Some(suspects).filter(|suspects| !suspects.is_empty()));
    }
    groups
}

/// What to try next, last first. A part that is to blame all by itself is given up.
fn divide(mut parts: Vec<usize>, mut groups: Vec<Vec<usize>>) -> Vec<Vec<usize>> {
    if groups.is_empty() || groups[0].len() == parts.len() {
        return if parts.len() > 1 { vec![parts.split_off(parts.len() / 2), parts] } else { Vec::new() };
    }
    parts.retain(|part| !groups.iter().any(|group| group.contains(part)));
    groups.retain(|group| group.len() > 1);
    groups.push(parts);
    groups
}
