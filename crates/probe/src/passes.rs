//! Getting probes past the compiler: those that do not fit in one build are shared out among several.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use skribe_build::{Build, BuildError, Edits};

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

    /// Those of `parts` that are behind an error at this offset of the `text` that was written for a file.
    fn blame(&self, parts: &[usize], file: &Path, text: &Rewritten, offset: usize) -> Blame;
}

pub(crate) enum Blame {
    /// No build can hold any of these.
    Certain(Vec<usize>),
    /// These may fit in a build if they have it to themselves, or if there are fewer of them.
    Likely(Vec<usize>),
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
                if plain.is_none() {
                    // The fault may not be ours, and then no search would end it.
                    plain = Some(project.build_plain()?);
                }
                let blames = errors.errors.iter().filter_map(|error| error.place.as_ref()).filter_map(
                    |(file, offset)| Some(instrumentation.blame(&parts, file, texts.get(file)?, *offset)),
                );
                pending.extend(divide(&parts, blames).into_iter().filter(|parts| !parts.is_empty()));
            }
            Err(error) => return Err(error.into()),
        }
    }
    if passes.is_empty() {
        passes.push(Pass { parts: Vec::new(), build: plain.map_or_else(|| project.build_plain(), Ok)? });
    }
    Ok(passes)
}

/// The sets of parts to try next, last first. Each is smaller than `parts`.
fn divide(parts: &[usize], blames: impl Iterator<Item = Blame>) -> Vec<Vec<usize>> {
    let (mut rest, mut groups) = (parts.to_vec(), Vec::new());
    for blame in blames {
        let (Blame::Certain(blamed) | Blame::Likely(blamed)) = &blame;
        let group: Vec<_> = rest.extract_if(.., |part| blamed.contains(part)).collect();
        groups.extend(matches!(blame, Blame::Likely(_)).then_some(group));
    }
    groups.push(rest);
    if groups.iter().all(|group| group.len() < parts.len()) {
        return groups;
    }
    let (first, second) = parts.split_at(parts.len() / 2);
    if first.is_empty() { Vec::new() } else { vec![second.to_vec(), first.to_vec()] }
}
