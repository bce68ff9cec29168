//! Writes Forge's artifacts so that an interrupted build leaves nothing misleading behind.

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
};

use foundry_compilers::{
    ArtifactFile, ArtifactOutput, Artifacts, ConfigurableArtifacts, OutputContext, ProjectPathsConfig,
    artifacts::{ConfigurableContractArtifact, Contract, SourceFile},
    contracts::VersionedContracts,
    error::{Result, SolcError},
    sources::{VersionedSourceFile, VersionedSourceFiles},
};
use rayon::prelude::*;

use crate::files::{allow_missing, write_atomically};

#[derive(Clone, Debug)]
pub(crate) struct ArtifactWriter(pub ConfigurableArtifacts);

impl ArtifactOutput for ArtifactWriter {
    type Artifact = ConfigurableContractArtifact;
    type CompilerContract = Contract;

    fn on_output<L>(
        &self,
        contracts: &VersionedContracts<Contract>,
        sources: &VersionedSourceFiles,
        layout: &ProjectPathsConfig<L>,
        context: OutputContext<'_>,
        primary_profiles: &HashMap<PathBuf, &str>,
    ) -> Result<Artifacts<Self::Artifact>> {
        let mut artifacts = self.output_to_artifacts(contracts, sources, context, layout, primary_profiles);
        artifacts.join_all(&layout.artifacts);
        let files: Vec<_> = artifacts.artifact_files().collect();
        if !files.is_empty() {
            // The cache file is written last. Until then, the old one would vouch for new files.
            allow_missing(fs::remove_file(&layout.cache))
                .map_err(|error| SolcError::io(error, &layout.cache))?;
        }
        files.into_par_iter().try_for_each(|ArtifactFile { artifact, file, .. }| {
            write_atomically(file, &serde_json::to_vec(artifact)?).map_err(|error| SolcError::io(error, file))
        })?;
        self.0.handle_artifacts(contracts, &artifacts)?;
        Ok(artifacts)
    }

    fn contract_to_artifact(
        &self,
        file: &Path,
        name: &str,
        contract: Contract,
        source_file: Option<&SourceFile>,
    ) -> Self::Artifact {
        self.0.contract_to_artifact(file, name, contract, source_file)
    }

    fn standalone_source_file_to_artifact(
        &self,
        path: &Path,
        file: &VersionedSourceFile,
    ) -> Option<Self::Artifact> {
        self.0.standalone_source_file_to_artifact(path, file)
    }

    fn is_dirty(&self, file: &ArtifactFile<Self::Artifact>) -> Result<bool> {
        self.0.is_dirty(file)
    }

    fn handle_cached_artifacts(&self, artifacts: &Artifacts<Self::Artifact>) -> Result<()> {
        self.0.handle_cached_artifacts(artifacts)
    }
}
