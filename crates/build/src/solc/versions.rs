//! The solc versions that a build may choose from.

use std::collections::BTreeSet;

use foundry_compilers::{CompilerVersion, error::Result, solc::Solc};
use semver::{Op, Version};
use skribe_config::{Config, SolcRequest};

use super::{Origin, may_download, npm, release};
use crate::{graph::SourceGraph, toolchain::Probes};

/// The minor version and the first and last patch of each series that Forge 1.7.1 can download.
const RELEASES: [(u64, u64, u64); 5] = [(4, 11, 26), (5, 0, 17), (6, 0, 12), (7, 0, 6), (8, 0, 35)];

/// Which installed compilers count when a project pins none.
#[derive(Clone, Copy)]
pub(crate) enum Choice {
    /// Only those that Forge sees. Choosing as Forge does lets the two share their artifacts.
    AsForge,
    /// Those on `PATH` and from npm as well.
    AnyInstalled,
}

impl Choice {
    pub(crate) fn versions(
        self,
        config: &Config,
        graph: &SourceGraph,
        probes: &mut Probes,
    ) -> Result<Vec<CompilerVersion>> {
        let only = |version| Ok(vec![CompilerVersion::Installed(release(version))]);
        match &config.compiler.solc {
            Some(SolcRequest::Version(version)) => return only(version),
            Some(SolcRequest::Path(path)) => {
                return only(&probes.version(&config.root.join(path), |path| Solc::version(path))?);
            }
            None => {}
        }

        let mut installed = BTreeSet::new();
        for origin in Origin::allowed(config) {
            match (origin, self) {
                (Origin::Svm, _) => installed.extend(svm::installed_versions().unwrap_or_default()),
                (_, Self::AsForge) => {}
                (Origin::Path, Self::AnyInstalled) => installed.extend(version_on_path(probes)),
                (Origin::Npm, Self::AnyInstalled) => installed.extend(npm::installed_versions()),
            }
        }
        let mut remote = if may_download(config) { downloadable(graph) } else { BTreeSet::new() };
        remote.retain(|version| !installed.contains(version));
        let installed = installed.into_iter().map(CompilerVersion::Installed);
        Ok(installed.chain(remote.into_iter().map(CompilerVersion::Remote)).collect())
    }
}

fn version_on_path(probes: &mut Probes) -> Option<Version> {
    let version = probes.version(&which::which("solc").ok()?, |path| Solc::version(path)).ok()?;
    Some(release(&version))
}

/// The known releases, and any later one that a pragma insists on.
fn downloadable(graph: &SourceGraph) -> BTreeSet<Version> {
    let known: BTreeSet<_> = RELEASES
        .into_iter()
        .flat_map(|(minor, first, last)| (first..=last).map(move |at| Version::new(0, minor, at)))
        .collect();
    let pragmas = graph.files().iter().filter_map(|file| file.outline.pragma.as_ref());
    let later: Vec<_> = pragmas
        .flat_map(|pragma| &pragma.comparators)
        .filter(|bound| !matches!(bound.op, Op::Less | Op::LessEq))
        .map(|bound| {
            let patch = bound.patch.unwrap_or(0).saturating_add((bound.op == Op::Greater).into());
            Version::new(bound.major, bound.minor.unwrap_or(0), patch)
        })
        .filter(|version| Some(version) > known.last())
        .collect();
    known.into_iter().chain(later).collect()
}
