//! Shrinking: searches propose simpler values, and one is kept whenever it still fails.
//!
//! A value is simpler when it has fewer items, or else when the first number that differs is smaller.
//! Every proposal is simpler in that sense, so shrinking ends. The searches are grouped into passes, the
//! cheapest first, and a pass that gains anything sends the shrinker back to the first.

mod lists;
mod numbers;

use crate::{Inputs, value::Value};
use alloy_primitives::{B256, Bytes, keccak256, map::B256Set};
use proptest::strategy::ValueTree;
use std::collections::VecDeque;

/// A series of proposals of one kind.
trait Search {
    /// The next value to try, given the simplest one that is known to fail.
    fn propose(&mut self, best: &Value) -> Option<Value>;

    /// Says that the last proposal did not fail. Otherwise it is the next `best`.
    fn missed(&mut self) {}
}

type Searches = VecDeque<Box<dyn Search>>;

const PASSES: [fn(&Value) -> Searches; 5] =
    [lists::cuts, numbers::obvious, numbers::descents, lists::related_cuts, numbers::jumps];

/// The proptest value tree of a call.
pub struct Shrinker<'a> {
    inputs: &'a Inputs,
    best: Case,
    candidate: Option<Case>,
    searches: Searches,
    next_pass: usize,
    gained: bool,
    /// The hashes of the calls that did not fail, which are not proposed again.
    missed: B256Set,
}

struct Case {
    value: Value,
    calldata: Bytes,
    hash: B256,
}

impl Case {
    fn new(inputs: &Inputs, value: Value) -> Self {
        let mut calldata = inputs.selector.to_vec();
        value.encode(&inputs.shape, &mut calldata);
        Self { value, hash: keccak256(&calldata), calldata: calldata.into() }
    }
}

impl<'a> Shrinker<'a> {
    pub(crate) fn new(inputs: &'a Inputs, value: Value) -> Self {
        Self {
            inputs,
            best: Case::new(inputs, value),
            candidate: None,
            searches: Searches::new(),
            next_pass: 0,
            gained: false,
            missed: B256Set::default(),
        }
    }

    /// Moves on to the next candidate, if there is one.
    fn advance(&mut self) -> bool {
        loop {
            let Some(search) = self.searches.front_mut() else {
                if std::mem::take(&mut self.gained) {
                    self.next_pass = 0;
                }
                let Some(pass) = PASSES.get(self.next_pass) else { return false };
                self.searches = pass(&self.best.value);
                self.next_pass += 1;
                continue;
            };
            let Some(value) = search.propose(&self.best.value) else {
                self.searches.pop_front();
                continue;
            };
            let case = value.is_valid().then(|| Case::new(self.inputs, value));
            self.candidate =
                case.filter(|case| case.hash != self.best.hash && !self.missed.contains(&case.hash));
            if self.candidate.is_some() {
                return true;
            }
            search.missed();
        }
    }
}

impl ValueTree for Shrinker<'_> {
    type Value = Bytes;

    fn current(&self) -> Bytes {
        self.candidate.as_ref().unwrap_or(&self.best).calldata.clone()
    }

    fn simplify(&mut self) -> bool {
        if let Some(failing) = self.candidate.take() {
            self.best = failing;
            self.gained = true;
        }
        self.advance()
    }

    fn complicate(&mut self) -> bool {
        let Some(passing) = self.candidate.take() else { return false };
        self.missed.insert(passing.hash);
        if let Some(search) = self.searches.front_mut() {
            search.missed();
        }
        self.advance()
    }
}
