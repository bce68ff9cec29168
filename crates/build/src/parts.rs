//! Hands out the contracts that have their code while solc is still at work on others.

use std::{
    path::Path,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use foundry_compilers::{ArtifactOutput, ConfigurableArtifacts, solc::SolcVersionedInput};

use crate::{
    Build, ContractId, SourceFacts, artifact::Artifact, sequel::Sequel, settings::BuildSettings,
    solc::SolcOutput,
};

/// Receives each part, on any thread. A part has all the contracts of those before it.
pub type OnPart<'a> = &'a (dyn Fn(Arc<Build>) + Sync);

pub(crate) struct Parts<'a> {
    receive: OnPart<'a>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    facts: Option<Arc<SourceFacts>>,
    artifacts: Vec<Artifact>,
    handed_out: Vec<Arc<Build>>,
}

impl<'a> Parts<'a> {
    pub(crate) fn new(receive: OnPart<'a>) -> Self {
        Self { receive, state: Mutex::default() }
    }

    /// Starts with the artifacts that need no compiling.
    pub(crate) fn begin(&self, facts: Arc<SourceFacts>, artifacts: Vec<Artifact>) {
        let mut state = self.state();
        (state.facts, state.artifacts) = (Some(facts), artifacts);
        self.hand_out(&mut state);
    }

    /// Adds the contracts that one process has generated code for.
    pub(crate) fn add(&self, settings: &BuildSettings<'_>, input: &SolcVersionedInput, output: &SolcOutput) {
        let Some(profile) = settings.profile_of(input) else { return };
        let id = |source: &Path, name: &str| ContractId {
            artifact: settings.paths.artifacts.join(ConfigurableArtifacts::output_file(
                source,
                name,
                &input.version,
                profile,
                false,
                false,
            )),
            name: name.to_owned(),
            source: source.to_owned(),
            version: input.version.clone(),
            build_id: String::new(),
            profile: profile.to_owned(),
        };
        let contracts = output.contracts.iter().flat_map(|(file, all)| all.iter().map(move |it| (file, it)));
        let artifacts = contracts.filter_map(|(source, (name, contract))| {
            contract.evm.as_ref()?.bytecode.as_ref()?;
            let json =
                ConfigurableArtifacts::default().contract_to_artifact(source, name, contract.clone(), None);
            Artifact::new(id(source, name), &json).ok()
        });
        let artifacts: Vec<_> = artifacts.collect();
        if !artifacts.is_empty() {
            let mut state = self.state();
            state.artifacts.extend(artifacts);
            self.hand_out(&mut state);
        }
    }

    /// Confirms or voids the parts so far. A build that has failed is `None`.
    pub(crate) fn settle(&self, build: Option<&Arc<Build>>) {
        std::mem::take(&mut *self.state()).handed_out.iter().for_each(|part| part.settle(build));
    }

    /// Its libraries are a guess, which settling checks. There is no part while one of them lacks its code.
    fn hand_out(&self, state: &mut State) {
        let Some(facts) = state.facts.clone() else { return };
        if let Ok(part) = Build::link(state.artifacts.clone(), Default::default(), facts) {
            let part = Arc::new(part.followed_by(Sequel::default()));
            state.handed_out.push(part.clone());
            (self.receive)(part);
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
