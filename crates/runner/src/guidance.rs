//! What guided fuzz tests and guided invariant tests have in common.

use crate::{executor::Executor, test::Test};
use alloy_primitives::U256;
use skribe_evm::shadow::{Shadow, Term};
use skribe_fuzz::{Field, FieldKind, Inputs, Rng};
use skribe_guide::{Domain, Effort};

/// Guidance may add this much to the work of a test's configured runs, in percent.
pub(crate) const SHARE_IN_TEST: u64 = 3;
/// The same for a campaign, which has no other purpose than to find what is rare.
pub(crate) const SHARE_IN_CAMPAIGN: u64 = 40;
/// About how long a campaign works on one target at a time.
pub(crate) const GENERATION: Effort = Effort::micros(30_000);
/// Stands for the wait of a transaction that reaches the outside world, which uses no gas.
const OUTSIDE_CALL: Effort = Effort::micros(1000);
/// A transaction counts for no more gas. `INVALID` uses up all that there is, at no cost.
const MAX_COUNTED_GAS: u64 = 30_000_000;
/// Of one call. The rest of its words stay as they are.
const MAX_VARIABLES: usize = 512;

/// Where a search stands.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Progress {
    /// Fuzz cases, or sequences of full depth.
    pub runs: u64,
    /// Transactions, those of guidance included.
    pub calls: u64,
    pub edges: usize,
    /// The inputs that were kept. It grows with new code, and up to a limit with new states.
    pub corpus: usize,
    /// The tests that have failed.
    pub broken: usize,
    /// Whether nothing is left to find.
    pub is_over: bool,
}

impl Test<'_> {
    pub(crate) fn is_guided(&self) -> bool {
        self.config().skribe.guided
    }

    /// A shadow that follows for at most `effort`.
    pub(crate) fn shadow(&self, effort: Effort) -> Box<Shadow> {
        let constants = self.constants();
        let preimage = Box::new(move |hash| constants.preimage(hash).map(<[u8]>::to_vec));
        Box::new(Shadow::new(skribe_cheatcodes::meaning, preimage, effort.steps_to_follow()))
    }
}

impl Executor {
    /// What the last transaction cost, whose code used `gas`.
    pub(crate) fn effort(&self, gas: u64) -> Effort {
        let waited = if self.cheats.record.tape.is_empty() { Effort::default() } else { OUTSIDE_CALL };
        Effort::of_running(1, gas.min(MAX_COUNTED_GAS)) + waited
    }
}

/// The variables of a formula, each with the `T` that says which part of the input it is.
pub(crate) struct Variables<T> {
    pub parts: Vec<T>,
    pub domains: Vec<Domain>,
}

impl<T> Default for Variables<T> {
    fn default() -> Self {
        Self { parts: Vec::new(), domains: Vec::new() }
    }
}

impl<T> Variables<T> {
    pub(crate) fn add(&mut self, shadow: &mut Shadow, part: T, domain: Domain, value: U256) -> Term {
        self.parts.push(part);
        self.domains.push(domain);
        shadow.formula.variable(self.parts.len() as u32 - 1, value, domain.greatest_word())
    }

    /// Makes variables of the arguments of the coming transaction.
    pub(crate) fn add_arguments(
        &mut self,
        shadow: &mut Shadow,
        inputs: &Inputs,
        calldata: &[u8],
        part: impl Fn(Field) -> T,
    ) {
        let mut fields = Vec::new();
        inputs.fields(calldata, &mut fields);
        for field in fields.into_iter().take(MAX_VARIABLES) {
            let (offset, domain, value) = (field.offset, Domain::from(&field), field.read(calldata));
            let term = self.add(shadow, part(field), domain, value);
            shadow.set_calldata(offset, term);
        }
    }

    pub(crate) fn truncate(&mut self, len: usize) {
        self.parts.truncate(len);
        self.domains.truncate(len);
    }
}

/// `calldata` with other values in some of its fields, which are in order.
pub(crate) fn rewrite(inputs: &Inputs, calldata: &[u8], values: &[(&Field, U256)], rng: &mut Rng) -> Vec<u8> {
    let mut calldata = calldata.to_vec();
    // A new length moves the fields and renumbers the lists after it.
    let is_length = |(field, _): &&(&Field, U256)| matches!(field.kind, FieldKind::Length { .. });
    for (field, value) in
        values.iter().filter(|it| !is_length(it)).chain(values.iter().rev().filter(is_length))
    {
        inputs.write(&mut calldata, field, *value, rng);
    }
    calldata
}
