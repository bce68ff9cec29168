//! Which lines, statements, branches and functions have run.

mod assembly;
mod model;
mod solidity;
mod testing;

use std::{ops::Range, path::Path, sync::Arc};

use itertools::Itertools;
pub use model::{Coverage, FileCoverage, Item, Ratio, Ratios};
use semver::Version;
use skribe_evm::Probes;
pub use testing::Tested;

use crate::{
    ProbeError, Project,
    helpers::Probe,
    passes::{self, Blame, Instrumentation, Pass, Texts},
    project::{is_dependency, is_test_file},
    rewrite::{Rewritten, Wrap},
};

/// Which files to cover, besides those that `no_match_coverage` leaves out.
#[derive(Clone, Copy, Debug, Default)]
pub struct Selection {
    pub include_libs: bool,
    pub exclude_tests: bool,
}

/// Probes that are only of use in the same build.
struct Part {
    file: usize,
    /// The function that they are in.
    member: Range<usize>,
    probes: Range<Probe>,
    wraps: Vec<Wrap>,
}

/// A project's sources, with the probes that go into them.
pub struct Instrumented<'a> {
    project: Project<'a>,
    /// Each with the text that any of its probes needs.
    files: Vec<(FileCoverage, Vec<Wrap>)>,
    parts: Vec<Part>,
    probe_count: usize,
    compilers: Vec<Version>,
}

/// Builds with probes, and their counts so far.
struct Counting {
    passes: Vec<Pass>,
    probes: Arc<Probes>,
}

impl<'a> Instrumented<'a> {
    pub fn new(project: Project<'a>, selection: Selection) -> Result<Self, ProbeError> {
        let analysis = project.analyse(|file| {
            (selection.include_libs || !is_dependency(project.config, file))
                && !(selection.exclude_tests && is_test_file(project.config, file))
        })?;
        let (mut parts, mut probe_count) = (Vec::new(), 0);
        // There a contract with a test is a suite, which gets no probes.
        let files = project.read(analysis.trees(&|file| is_test_file(project.config, file))?)?.into_iter();
        let files = files.map(|file| solidity::instrument(&file, &mut parts, &mut probe_count)).collect();
        Ok(Self { project, files, parts, probe_count, compilers: analysis.compilers() })
    }

    /// Compiles with the project's own settings.
    fn build(&self) -> Result<Counting, ProbeError> {
        Ok(self.counting(passes::build(
            &self.project,
            &self.compilers,
            self,
            (0..self.parts.len()).collect(),
        )?))
    }

    /// Compiles without the optimizer, which is several times quicker, if that changes nothing but gas and size.
    fn draft(&self) -> Result<Option<Counting>, ProbeError> {
        let mut config = self.project.config.clone();
        let compiler = &mut config.compiler;
        if !compiler.optimizer || compiler.via_ir || !compiler.compilation_restrictions.is_empty() {
            return Ok(None);
        }
        (compiler.optimizer, compiler.optimizer_details) = (false, None);
        let parts: Vec<_> = (0..self.parts.len()).collect();
        let edits = passes::edits(&self.write(&parts));
        let build = Project { config: &config, ..self.project }.try_build("coverage-draft", &edits)?;
        Ok(build.ok().map(|build| self.counting(vec![Pass { parts, build }])))
    }

    fn counting(&self, passes: Vec<Pass>) -> Counting {
        Counting { passes, probes: Arc::new(Probes::new(self.probe_count)) }
    }

    fn coverage(&self, counting: &Counting) -> Coverage {
        let (counts, mut coverage) = (counting.probes.hits(), Coverage::default());
        let mut hits = vec![None; counts.len()];
        let built = counting.passes.iter().flat_map(|pass| &pass.parts);
        for probe in built.flat_map(|&part| self.parts[part].probes.clone()) {
            hits[probe] = Some(counts[probe]);
        }
        for mut file in self.files.iter().map(|(file, _)| file.clone()) {
            let (source, mut unmeasured) = (file.source.clone(), Vec::new());
            let mut count = |item: &mut Item| {
                let less = item.counter.less.and_then(|probe| hits[probe]).unwrap_or(0);
                let counted = hits[item.counter.probe].inspect(|hits| item.hits = hits.saturating_sub(less));
                unmeasured.extend(counted.is_none().then(|| source.line(item.range.start)));
                counted.is_some()
            };
            file.functions.retain_mut(&mut count);
            file.statements.retain_mut(&mut count);
            file.branches.retain_mut(|arms| arms.iter_mut().all(&mut count));
            let lines = unmeasured.into_iter().sorted().dedup();
            coverage.unmeasured.extend(lines.map(|line| format!("{}:{line}", source.name())));
            if file.ratios() != Ratios::default() {
                coverage.files.push(file);
            }
        }
        coverage
    }
}

impl Instrumentation for Instrumented<'_> {
    const SHELF: &'static str = "coverage";

    fn write(&self, parts: &[usize]) -> Texts {
        let by_file = parts.iter().map(|&part| &self.parts[part]).chunk_by(|part| part.file);
        let texts = by_file.into_iter().map(|(file, parts)| {
            let (FileCoverage { source, .. }, shared) = &self.files[file];
            let wraps = parts.flat_map(|part| &part.wraps).chain(shared);
            (source.path.clone(), Rewritten::new(&source.text, wraps))
        });
        texts.collect()
    }

    fn blame(&self, parts: &[usize], file: &Path, text: &Rewritten, offset: usize) -> Blame {
        let origin = text.origin(offset);
        let is_there =
            |part: &Part| self.files[part.file].0.source.path == file && part.member.contains(&origin);
        Blame::Likely(parts.iter().copied().filter(|&part| is_there(&self.parts[part])).collect())
    }
}
