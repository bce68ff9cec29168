//! Works out which compiler and profile each file gets, by the rules of foundry-compilers.
//!
//! That library can only tell after parsing every source. Its answer is the one that counts when
//! something is compiled; this one picks artifacts out of the index when nothing is.

use std::{collections::BTreeMap, path::Path};

use foundry_compilers::{
    Compiler, CompilerSettings, CompilerVersion, multi::MultiCompilerLanguage, solc::SolcLanguage,
    vyper::VyperLanguage,
};
use semver::Version;

use crate::{
    graph::{FileId, SourceGraph},
    settings::{BuildSettings, Restrictions},
    toolchain::Toolchain,
};

/// The input files of each compiler run, by compiler version and profile.
pub(crate) type Plan<'a> = BTreeMap<(Version, &'a str), Vec<FileId>>;

pub(crate) struct Planner<'a, 's> {
    pub graph: &'a SourceGraph,
    pub restrictions: &'a Restrictions,
    pub settings: &'s BuildSettings<'s>,
}

impl<'s> Planner<'_, 's> {
    /// Returns `None` if no compiler or no profile suits one of the sorted `inputs`.
    pub(crate) fn plan(&self, inputs: &[FileId], toolchain: &Toolchain<'_>) -> Option<Plan<'s>> {
        let mut plan = Plan::new();
        for language in
            [SolcLanguage::Solidity.into(), SolcLanguage::Yul.into(), VyperLanguage::default().into()]
        {
            let available = toolchain.available_versions(&language);
            let mut files = inputs.to_vec();
            files.retain(|&file| language_of(&self.graph[file].path) == language);
            for (file, version) in files.iter().zip(self.versions(&files, &available)?) {
                plan.entry((version.clone(), self.profile(*file)?)).or_default().push(*file);
            }
        }
        Some(plan)
    }

    /// One version for all files if there is one, and otherwise few.
    fn versions<'v>(&self, files: &[FileId], available: &'v [CompilerVersion]) -> Option<Vec<&'v Version>> {
        if let Some(common) = preferred(&self.suitable(files, available)) {
            return Some(vec![common; files.len()]);
        }
        let mut chosen = Vec::new();
        for &file in files {
            let suitable = self.suitable(&[file], available);
            let mut newest_first = suitable.iter().rev().map(|&version| version.as_ref());
            let in_use = newest_first.find(|version| chosen.contains(version));
            chosen.push(in_use.or_else(|| preferred(&suitable))?);
        }
        Some(chosen)
    }

    fn suitable<'v>(&self, files: &[FileId], available: &'v [CompilerVersion]) -> Vec<&'v CompilerVersion> {
        let mut suitable: Vec<_> = available.iter().collect();
        for file in self.graph.closure(files.iter().copied()) {
            let file = &self.graph[file];
            let restricted = self.restrictions.get(&file.path).and_then(|r| r.version.as_ref());
            for requirement in file.outline.pragma.iter().chain(restricted) {
                suitable.retain(|version| requirement.matches(version.as_ref()));
            }
        }
        suitable
    }

    fn profile(&self, file: FileId) -> Option<&'s str> {
        let closure = self.graph.closure([file]).into_iter();
        let needs: Vec<_> =
            closure.filter_map(|file| self.restrictions.get(&self.graph[file].path)).collect();
        let mut profiles = self.settings.profiles();
        let found =
            profiles.find(|(_, settings)| needs.iter().all(|need| settings.satisfies_restrictions(need)));
        found.map(|(name, _)| name)
    }
}

/// The newest installed version, else the newest.
fn preferred<'v>(versions: &[&'v CompilerVersion]) -> Option<&'v Version> {
    let installed = versions.iter().rfind(|version| version.is_installed());
    installed.or(versions.last()).map(|&version| version.as_ref())
}

pub(crate) fn language_of(path: &Path) -> MultiCompilerLanguage {
    match path.extension().and_then(|extension| extension.to_str()) {
        Some("vy" | "vyi") => VyperLanguage::default().into(),
        Some("yul") => SolcLanguage::Yul.into(),
        _ => SolcLanguage::Solidity.into(),
    }
}
