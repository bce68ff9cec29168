//! What cheatcodes remember.

use crate::{
    Tape,
    budget::Budget,
    diagnosis::Diagnosis,
    expect::Expectations,
    gas::{GasSnapshots, Metering},
    mock::Mocks,
    occasional::Occasional,
    prank::Pranks,
    record::Recorders,
    snapshot::StateSnapshots,
};
use alloy_primitives::{Address, Log, U256, map::AddressMap};
use rand::SeedableRng;
use rand_chacha::ChaCha20Rng;
use skribe_evm::World;
use std::{collections::BTreeMap, sync::Arc};

/// The cheatcode state that one transaction hands to the next, as `setUp` does to each test.
#[derive(Clone, Debug, Default)]
pub struct State {
    pub(crate) active: Active,
    pub(crate) stored: Arc<Stored>,
}

/// The part that most tests write to. It is small, and copied for every transaction.
#[derive(Clone, Debug, Default)]
pub(crate) struct Active {
    pub pranks: Pranks,
    pub expectations: Expectations,
    pub metering: Metering,
    pub recorders: Recorders,
    pub random: Random,
    pub occasional: Option<Box<Occasional>>,
}

/// The part that is shared until a transaction writes to it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stored {
    pub labels: Arc<AddressMap<String>>,
    pub mocks: Mocks,
    pub json: crate::documents::Objects,
    pub files: crate::files::Cursors,
    pub wallets: crate::keys::Wallets,
    pub forks: Arc<crate::fork::Forks>,
    pub snapshots: StateSnapshots,
    pub gas_snapshots: GasSnapshots,
    /// The signature of each deprecated cheatcode that was used, and of what replaces it.
    pub deprecated: BTreeMap<&'static str, &'static str>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Random {
    seed: U256,
    stream: Option<Box<ChaCha20Rng>>,
}

impl Active {
    /// Whether it holds nothing but a seed and the gas of the last call, as it does between most cases.
    #[inline]
    fn is_bare(&self) -> bool {
        let Self { pranks, expectations, metering, recorders, random, occasional } = self;
        pranks.is_empty()
            && expectations.is_empty()
            && metering.is_untouched()
            && recorders.is_empty()
            && random.stream.is_none()
            && occasional.is_none()
    }
}

impl Random {
    pub(crate) fn stream(&mut self) -> &mut ChaCha20Rng {
        self.stream.get_or_insert_with(|| Box::new(ChaCha20Rng::from_seed(self.seed.to_be_bytes())))
    }
}

impl State {
    /// Restarts the stream behind `vm.random*`.
    pub fn reseed(&mut self, seed: U256) {
        self.active.random = Random { seed, stream: None };
    }

    pub fn end_pranks(&mut self) {
        self.active.pranks = Pranks::default();
    }

    /// Becomes a copy of `other`, without touching a reference count that other threads use.
    #[inline]
    pub fn restore(&mut self, other: &Self) {
        let (ours, theirs) = (&mut self.active, &other.active);
        if ours.is_bare() && theirs.is_bare() {
            (ours.metering.last_call, ours.random.seed) = (theirs.metering.last_call, theirs.random.seed);
        } else {
            *ours = theirs.clone();
        }
        if !Arc::ptr_eq(&self.stored, &other.stored) {
            self.stored = other.stored.clone();
        }
    }

    /// Whether a transaction that uses no stateful cheatcode is sure to go the same way under `other`.
    pub fn acts_like(&self, other: &Self) -> bool {
        let is_passive = |active: &Active| {
            let Active { pranks: _, expectations, metering, recorders: _, random: _, occasional } = active;
            expectations.is_empty() && occasional.is_none() && metering.is_plain()
        };
        Arc::ptr_eq(&self.stored, &other.stored)
            && self.active.pranks == other.active.pranks
            && is_passive(&self.active)
            && is_passive(&other.active)
    }

    pub(crate) fn stored_mut(&mut self) -> &mut Stored {
        Arc::make_mut(&mut self.stored)
    }

    pub fn labels(&self) -> &AddressMap<String> {
        &self.stored.labels
    }

    pub fn add_labels(&mut self, labels: impl IntoIterator<Item = (Address, String)>) {
        for (address, label) in labels {
            if self.labels().get(&address) != Some(&label) {
                Arc::make_mut(&mut self.stored_mut().labels).insert(address, label);
            }
        }
    }

    /// The first event that `expectEmit` still waits for.
    pub fn unmet_emit(&self) -> Option<crate::UnmetEmit> {
        self.active.expectations.emits.first_unmet()
    }

    pub fn gas_snapshots(&self) -> &GasSnapshots {
        &self.stored.gas_snapshots
    }

    pub fn deprecated_cheatcodes(&self) -> &BTreeMap<&'static str, &'static str> {
        &self.stored.deprecated
    }
}

/// What happened in one transaction.
#[derive(Debug, Default)]
pub struct Record {
    /// Events and console output, if [`crate::Cheats::collects_logs`].
    pub logs: Vec<Log>,
    /// Kept apart from [`State::labels`], which a case would otherwise copy to add one.
    pub labels: Vec<(Address, String)>,
    /// The target of the first call that reverted.
    pub reverter: Option<Address>,
    pub drew_random_values: bool,
    /// Whether it used a cheatcode that can see or change more than its own arguments.
    pub used_stateful_cheatcode: bool,
    pub tape: Tape,
    /// The world as the transaction found it, if a cheatcode changed it.
    pub world_before: Option<World>,
    /// The balances that `deal` replaced, which the journal does not know.
    pub(crate) balances_before_deals: Vec<(Address, U256)>,
    pub budget: Budget,
    pub(crate) diagnosis: Diagnosis,
    pub(crate) debug_steps: crate::tracing::DebugSteps,
    /// The accounts that gained access to cheatcodes on forks.
    pub(crate) trusted: alloy_primitives::map::AddressSet,
    pub(crate) missing: Option<crate::fork::Missing>,
}
