//! The functions that a campaign calls, compiled once for all of its runs.

use super::{
    harvest::Yield,
    selection::{Selection, SelectionError, Target},
};
use crate::test::Test;
use alloy_json_abi::Function;
use alloy_primitives::Address;
use skribe_build::{Contract, Likeness};
use skribe_fuzz::{Inputs, UnsupportedType};
use std::{ptr, sync::OnceLock};

/// Forge's share of calls with arguments from the dictionary. The setting of that name decides senders.
const DICTIONARY_WEIGHT: u32 = 40;

/// A function that can be called.
pub(super) struct Action<'a> {
    pub contract: &'a Contract,
    pub function: &'a Function,
    pub inputs: Inputs,
    pub yields: Yield,
    /// Its row in the metrics, as `path:Contract.function`.
    pub metric: String,
}

pub(super) struct Targets<'a> {
    test: &'a Test<'a>,
    pub selection: Selection<'a>,
    /// What can be called when a run starts. There is at least one.
    pub initial: Vec<(Address, Action<'a>)>,
    /// For each contract of the build, what can be called if it turns up during a run.
    newcomers: Vec<OnceLock<Vec<Action<'a>>>>,
}

impl<'a> Targets<'a> {
    pub(super) fn new(test: &'a Test<'a>) -> Result<Self, SelectionError> {
        let selection = Selection::read(test)?;
        let mut initial = Vec::new();
        for (&address, target) in &selection.targets {
            for action in actions(test, target) {
                initial.push((address, action?));
            }
        }
        if initial.is_empty() {
            return Err(SelectionError::Empty);
        }
        let newcomers = test.start.suite.build.contracts().iter().map(|_| OnceLock::new()).collect();
        Ok(Self { test, selection, initial, newcomers })
    }

    /// What can be called of a contract that a run has come across.
    pub(super) fn newcomer(&self, code: &[u8]) -> Option<&[Action<'a>]> {
        let build = &self.test.start.suite.build;
        let contract = build.find_by_similar_code(code, Likeness::Close)?;
        let position = build.contracts().iter().position(|other| ptr::eq(other, contract))?;
        let compile = || {
            let target = self.selection.artifacts.newcomer(contract);
            target.iter().flat_map(|target| actions(self.test, target)).flatten().collect()
        };
        Some(self.newcomers[position].get_or_init(compile))
    }
}

fn actions<'a>(
    test: &Test<'_>,
    target: &Target<'a>,
) -> impl Iterator<Item = Result<Action<'a>, UnsupportedType>> {
    let facts = test.start.suite.build.source_facts();
    target.functions().into_iter().map(move |(contract, function)| {
        let enums = |name: &str| facts.enum_variants(contract.id(), name);
        let inputs = Inputs::new(function, &enums, &test.suite.deployment.fixtures, DICTIONARY_WEIGHT)?;
        let metric = format!("{}.{}", target.name, function.name);
        Ok(Action { contract, function, inputs, yields: Yield::of(contract.abi(), function), metric })
    })
}
