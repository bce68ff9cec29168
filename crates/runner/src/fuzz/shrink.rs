//! Finding the simplest case that fails in the same way.

use super::{
    Fuzzer,
    case::{Case, Ending},
};
use crate::{
    executor::{Checkpoint, Executor},
    verdict::{Verdict, gist},
};

const MAX_ATTEMPTS: usize = 10_000;
/// Bounds the wait where each attempt is slow, such as one that runs out of gas. Unlike a time limit,
/// it gives the same result on every machine.
const MAX_GAS: u64 = 3_000_000_000;

impl Fuzzer<'_> {
    pub(super) fn shrink(&self, found: Ending) -> Ending {
        let (start, reason) = (&*self.test.start, found.report.reason.as_deref());
        let hasty = start.impatient(reason.unwrap_or_default()).and_then(|it| self.shrink_at(&it, &found));
        let confirmed = hasty.and_then(|it| self.retry(&mut Executor::new(start), it.case, &found, &mut 0));
        confirmed.or_else(|| self.shrink_at(start, &found)).unwrap_or(found)
    }

    /// Returns nothing if no simpler case fails.
    fn shrink_at(&self, start: &Checkpoint, found: &Ending) -> Option<Ending> {
        let (mut executor, mut gas_spent, mut smallest) = (Executor::new(start), 0, None);
        self.inputs.shrink(&found.case.calldata, MAX_ATTEMPTS, |calldata| {
            let case = Case { calldata: calldata.clone(), ..found.case };
            let ending =
                (gas_spent <= MAX_GAS).then(|| self.retry(&mut executor, case, found, &mut gas_spent));
            ending.flatten().map(|ending| smallest = Some(ending)).is_some()
        });
        smallest
    }

    /// How `case` ends, if it fails as `found` did.
    fn retry(
        &self,
        executor: &mut Executor,
        case: Case,
        found: &Ending,
        gas_spent: &mut u64,
    ) -> Option<Ending> {
        let (verdict, receipt) = self.try_case(executor, &case).ok()?;
        *gas_spent = gas_spent.saturating_add(executor.work(&receipt));
        let has_failed = matches!(verdict, Verdict::Reverted | Verdict::FailedQuietly);
        let ending = has_failed.then(|| Ending::new(executor, case, verdict, &receipt))?;
        (ending.report.reason.as_deref().map(gist) == found.report.reason.as_deref().map(gist))
            .then_some(ending)
    }
}
