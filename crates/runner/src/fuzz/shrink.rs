//! Finding the simplest case that fails in the same way.

use super::{
    Fuzzer,
    case::{Case, Ending},
};
use crate::{
    executor::Executor,
    verdict::{Verdict, gist},
};

const MAX_ATTEMPTS: usize = 10_000;
/// Bounds the wait where each attempt is slow, such as one that runs out of gas. Unlike a time limit,
/// it gives the same result on every machine.
const MAX_GAS: u64 = 3_000_000_000;

impl Fuzzer<'_> {
    pub(super) fn shrink(&self, mut smallest: Ending) -> Ending {
        let mut executor = Executor::new(&self.test.start);
        let mut gas_spent = 0_u64;
        let original = smallest.case.clone();
        self.inputs.shrink(&original.calldata, MAX_ATTEMPTS, |calldata| {
            if gas_spent > MAX_GAS {
                return false;
            }
            let case = Case { calldata: calldata.clone(), ..original };
            let Ok((verdict, receipt)) = self.try_case(&mut executor, &case) else { return false };
            gas_spent = gas_spent.saturating_add(receipt.gas_used);
            if !matches!(verdict, Verdict::Reverted | Verdict::FailedQuietly) {
                return false;
            }
            let ending = Ending::new(&mut executor, case, verdict, &receipt);
            let is_same_failure =
                ending.report.reason.as_deref().map(gist) == smallest.report.reason.as_deref().map(gist);
            if is_same_failure {
                smallest = ending;
            }
            is_same_failure
        });
        smallest
    }
}
