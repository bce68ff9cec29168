//! Getting probes past the compiler. If they make a function too deep for the stack, it is optimised less, or
//! its probes are shared out among several builds.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use semver::Version;
use skribe_build::{Build, BuildError, Diagnostics, Edits};
use skribe_config::Config;

use crate::{ProbeError, Project, rewrite::Rewritten};

/// This release's optimizer wrongly drops `returndatacopy` as an unused store. These steps leave out that one.
const DROPS_PROBES: Version = Version::new(0, 8, 13);
const STEPS_THAT_KEEP_PROBES: &str = "dhfoDgvulfnTUtnIf";
/// Only prunes what is unused. Nothing is inlined or kept on the stack for later.
const LEAST_STEPS: &str = "u";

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
    compilers: &[Version],
    instrumentation: &I,
    parts: Vec<usize>,
) -> Result<Vec<Pass>, ProbeError> {
    let careful =
        compilers.contains(&DROPS_PROBES).then(|| with_steps(project.config, STEPS_THAT_KEEP_PROBES));
    let builder = Project { config: careful.as_ref().unwrap_or(project.config), ..*project };
    let (mut passes, mut pending, mut plain) = (Vec::new(), vec![parts], None);
    while let Some(parts) = pending.pop() {
        let texts = instrumentation.write(&parts);
        match attempt(&builder, &format!("{}-{}", I::SHELF, passes.len()), &edits(&texts))? {
            Ok(build) => passes.push(Pass { parts, build }),
            Err(diagnostics) => {
                if plain.is_none() {
                    // The fault may not be ours, and then no search would end it.
                    plain = Some(project.build_plain()?);
                }
                let places = diagnostics.errors.iter().filter_map(|error| error.place.as_ref());
                let blames = places.filter_map(|(file, at)| {
                    Some(instrumentation.blame(&parts, file, texts.get(file)?, *at))
                });
                pending.extend(divide(&parts, blames).into_iter().filter(|parts| !parts.is_empty()));
            }
        }
    }
    if passes.is_empty() {
        passes.push(Pass { parts: Vec::new(), build: plain.map_or_else(|| project.build_plain(), Ok)? });
    }
    Ok(passes)
}

fn attempt(
    project: &Project<'_>,
    shelf: &str,
    edits: &Edits,
) -> Result<Result<Arc<Build>, Diagnostics>, BuildError> {
    let (outcome, compiler) = (project.try_build(shelf, edits)?, &project.config.compiler);
    let is_too_deep = outcome.as_ref().is_err_and(|diagnostics| diagnostics.text.contains("too deep"));
    if !(is_too_deep && compiler.via_ir && compiler.optimizer) {
        return Ok(outcome);
    }
    let config = with_steps(project.config, LEAST_STEPS);
    Ok(Project { config: &config, ..*project }.try_build(&format!("{shelf}-least"), edits)?.or(outcome))
}

/// With other steps for the Yul optimizer, if that is on.
fn with_steps(config: &Config, steps: &str) -> Config {
    let mut config = config.clone();
    let details = config.compiler.optimizer_details.get_or_insert_default();
    if details.yul.unwrap_or(config.compiler.optimizer) {
        details.yul = Some(true);
        details.yul_details.get_or_insert_default().optimizer_steps = Some(steps.to_owned());
    }
    config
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
