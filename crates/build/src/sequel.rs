//! What follows a build that has only some of the contracts.
//!
//! Tests can run on such a part. Whatever depends on the other contracts, or acts outside the EVM, first
//! calls [`Build::whole`]. That returns only if the tests have so far run as they would on the whole build.

use std::{
    fmt,
    panic::{self, AssertUnwindSafe},
    sync::{Arc, OnceLock},
    thread,
};

use crate::{Build, BuildError, Contract, Library};

/// Compiles what a build has left out, and returns the whole.
pub type Completion = Box<dyn Fn() -> Result<Build, BuildError> + Send + Sync>;

#[derive(Default)]
pub(crate) struct Sequel {
    outcome: OnceLock<Outcome>,
    /// Missing if the rest is being compiled anyway.
    completion: Option<Completion>,
}

#[derive(Debug)]
enum Outcome {
    /// This build has all that the part has, and the same libraries.
    Confirmed(Arc<Build>),
    /// This build disagrees with the part.
    Replaced(Result<Arc<Build>, Arc<BuildError>>),
    /// The build that the part came from has failed.
    Withdrawn,
}

/// What a thread unwinds with when its part turns out to be void.
struct Void;

impl Sequel {
    pub(crate) fn on_demand(completion: Completion) -> Self {
        Self { outcome: OnceLock::new(), completion: Some(completion) }
    }
}

impl fmt::Debug for Sequel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.outcome.fmt(f)
    }
}

impl Build {
    /// The build with every contract. A part waits for it, and unwinds to [`Self::unless_void`] if it is void.
    pub fn whole(&self) -> &Self {
        let Some(Sequel { outcome, completion }) = &self.sequel else { return self };
        let outcome = match completion {
            Some(completion) => outcome.get_or_init(|| self.complete(completion)),
            None => outcome.wait(),
        };
        match outcome {
            Outcome::Confirmed(next) => next.whole(),
            Outcome::Replaced(_) | Outcome::Withdrawn => panic::resume_unwind(Box::new(Void)),
        }
    }

    /// Whether this is a part that has proved to be of no use, so that no result of it may count.
    pub fn is_void(&self) -> bool {
        self.outcome().is_some_and(|outcome| match outcome {
            Outcome::Confirmed(next) => next.is_void(),
            Outcome::Replaced(_) | Outcome::Withdrawn => true,
        })
    }

    /// The result of `work` on this build, unless the build is void by its end.
    pub fn unless_void<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        match panic::catch_unwind(AssertUnwindSafe(work)) {
            Err(payload) if !payload.is::<Void>() => panic::resume_unwind(payload),
            outcome => outcome.ok().filter(|_| !self.is_void()),
        }
    }

    /// What to use in place of a void build.
    pub fn replacement(&self) -> Option<Result<Arc<Self>, Arc<BuildError>>> {
        match self.outcome()? {
            Outcome::Replaced(next) => Some(next.clone()),
            Outcome::Confirmed(_) | Outcome::Withdrawn => None,
        }
    }

    /// Tells a part how the build that it came from has ended.
    pub(crate) fn settle(&self, next: Option<&Arc<Self>>) {
        let outcome = || next.map_or(Outcome::Withdrawn, |next| self.compare(next.clone()));
        self.sequel.as_ref().map(|sequel| sequel.outcome.get_or_init(outcome));
    }

    fn outcome(&self) -> Option<&Outcome> {
        self.sequel.as_ref()?.outcome.get()
    }

    fn complete(&self, completion: &Completion) -> Outcome {
        // On a thread of rayon's, waiting for the compiler could start a test that waits for this call.
        let whole = thread::scope(|scope| scope.spawn(completion).join());
        match whole.unwrap_or_else(|payload| panic::resume_unwind(payload)) {
            Ok(whole) => self.compare(Arc::new(whole)),
            Err(error) => Outcome::Replaced(Err(Arc::new(error))),
        }
    }

    fn compare(&self, next: Arc<Self>) -> Outcome {
        let deployment = |library: Library<'_>| (library.address, library.creation_code().clone());
        let has_twin = |own: &Contract| next.contracts_at_hand().iter().any(|other| are_twins(own, other));
        let agrees = self.libraries().map(deployment).eq(next.libraries().map(deployment))
            && self.contracts_at_hand().iter().all(has_twin);
        if agrees { Outcome::Confirmed(next) } else { Outcome::Replaced(Ok(next)) }
    }
}

/// Whether a test could not tell them apart. A part does not know yet where an artifact will be written.
fn are_twins(a: &Contract, b: &Contract) -> bool {
    let [own, other] = [a.id(), b.id()].map(|id| (id.display_name(), &id.source, &id.version, &id.profile));
    own == other && a.creation_code() == b.creation_code() && a.abi_json() == b.abi_json()
}
