//! Sorts the functions of a harness into those that are asked and those that are called.

use super::HarnessError;
use crate::{
    PlannedSuite, PlannedTest, TestType,
    invariant::{Property, Watch},
};
use alloy_json_abi::{Function, StateMutability};
use skribe_build::{Build, Contract};
use skribe_config::{FunctionFilter, HarnessConfig, HarnessTests};
use std::sync::LazyLock;

/// Stand-ins that make a contract's `receive` and `fallback` callable like functions: without any data,
/// and with a selector that nothing else has. Each is there in a plain and a payable form.
static BARE: LazyLock<[Function; 2]> = LazyLock::new(|| stand_ins(""));
static FALLBACK: LazyLock<[Function; 2]> = LazyLock::new(|| stand_ins("fallback"));

fn stand_ins(name: &str) -> [Function; 2] {
    [StateMutability::NonPayable, StateMutability::Payable].map(|state_mutability| Function {
        name: name.to_owned(),
        inputs: Vec::new(),
        outputs: Vec::new(),
        state_mutability,
    })
}

/// The rows of a harness. Those that stand for no function have Echidna's names.
pub(super) fn tests(harness: &HarnessConfig, contract: &Contract) -> Result<Vec<PlannedTest>, HarnessError> {
    let kinds = &harness.tests;
    let mut rows = Vec::new();
    for function in contract.abi().functions() {
        check_shape(kinds, contract, function)?;
        rows.extend(question(kinds, function).map(|property| (function.signature(), property)));
    }
    let called = called_functions(harness, contract);
    if rows.is_empty() && called.is_empty() && !calls_others(harness) {
        return Ok(Vec::new());
    }

    let mut watch = |name: &str, watch| rows.push((name.to_owned(), Property::Avoids(watch)));
    if kinds.assertions {
        for function in called {
            let selector = (!function.name.is_empty()).then(|| function.selector());
            watch(&signature(contract, function), Watch::AssertionIn(selector));
        }
        if harness.calls_all_contracts {
            watch(
                "AssertionFailed(..)",
                Watch::AssertionOutside { events_only: !kinds.asserts_in_all_contracts },
            );
        }
    }
    if kinds.overflows {
        watch("Integer (over/under)flow", Watch::Overflow);
    }
    if kinds.destruction {
        watch("Target contract is not self-destructed", Watch::Destruction { of_harness_only: true });
        watch("No contract can be self-destructed", Watch::Destruction { of_harness_only: false });
    }
    if !(kinds.properties || kinds.optimizations || kinds.assertions || kinds.overflows) {
        rows.push(("exploration".to_owned(), Property::Explore));
    }
    let planned = |(signature, property)| PlannedTest {
        signature,
        kind: TestType::Invariant,
        property: Some(property),
    };
    Ok(rows.into_iter().map(planned).collect())
}

/// What a sequence may call of `contract`.
pub(crate) fn called_functions<'a>(harness: &HarnessConfig, contract: &'a Contract) -> Vec<&'a Function> {
    let is_view = |function: &Function| {
        matches!(function.state_mutability, StateMutability::Pure | StateMutability::View)
    };
    let is_called = |function: &&Function| {
        question(&harness.tests, function).is_none()
            && after_reserved_prefix(&harness.tests, function).is_none()
            && (harness.calls_views || !is_view(function))
            && harness.filter.admits(&contract.id().name, &signature(contract, function))
    };
    contract.abi().functions().chain(entries_without_name(contract)).filter(is_called).collect()
}

/// A call that a contract without any other refuses. It lets time pass.
pub(crate) fn idle_call() -> &'static Function {
    &BARE[0]
}

fn entries_without_name<'a>(contract: &Contract) -> Vec<&'a Function> {
    let abi = contract.abi();
    let form = abi.fallback.map(|it| usize::from(it.state_mutability == StateMutability::Payable));
    match abi.receive {
        Some(_) => [&BARE[1]].into_iter().chain(form.map(|form| &FALLBACK[form])).collect(),
        None => form.map(|form| &BARE[form]).into_iter().collect(),
    }
}

fn signature(contract: &Contract, function: &Function) -> String {
    match (function.name.is_empty(), contract.abi().receive) {
        (false, _) => function.signature(),
        (true, Some(_)) => "receive()".into(),
        (true, None) => "fallback()".into(),
    }
}

/// What `function` is asked about each state, if anything.
fn question(tests: &HarnessTests, function: &Function) -> Option<Property> {
    let reserved = after_reserved_prefix(tests, function);
    let fits = |prefixes: &[String], returns: &str| {
        let is_named = reserved.is_some() || prefixes.iter().any(|it| function.name.starts_with(it));
        is_named && matches!(&function.outputs[..], [only] if only.ty == returns)
    };
    let property = match () {
        _ if !function.inputs.is_empty() => return None,
        _ if tests.properties && reserved.is_some_and(|rest| rest.starts_with("revert_")) => {
            Property::Reverts
        }
        _ if tests.properties && fits(&tests.property_prefixes, "bool") => Property::IsTrue,
        _ if tests.optimizations && fits(&tests.optimization_prefixes, "int256") => Property::Maximise,
        _ => return None,
    };
    Some(property(function.selector()))
}

fn after_reserved_prefix<'a>(tests: &HarnessTests, function: &'a Function) -> Option<&'a str> {
    function.name.strip_prefix(tests.reserved_prefix.as_deref()?)
}

/// A function that is named as a test, but cannot be one, would otherwise pass unnoticed.
fn check_shape(tests: &HarnessTests, contract: &Contract, function: &Function) -> Result<(), HarnessError> {
    let is_meant =
        (tests.properties || tests.optimizations) && after_reserved_prefix(tests, function).is_some();
    if is_meant && question(tests, function).is_none() {
        return Err(HarnessError::Misshapen {
            contract: contract.id().name.clone(),
            signature: function.signature(),
            returns: if tests.properties { "bool" } else { "int256" },
        });
    }
    Ok(())
}

/// A list of the only functions to call that leads nowhere would make every test pass.
pub(super) fn check_filter(
    harness: &HarnessConfig,
    build: &Build,
    suites: &[PlannedSuite],
) -> Result<(), HarnessError> {
    let FunctionFilter::Only(names) = &harness.filter else { return Ok(()) };
    let is_called = |position| calls_others(harness) || suites.iter().any(|suite| suite.contract == position);
    let mut called = build.contracts().iter().enumerate().filter(|(position, _)| is_called(*position));
    match called.any(|(_, contract)| !called_functions(harness, contract).is_empty()) {
        true => Ok(()),
        false => Err(HarnessError::NoFunctions(names.join(", "))),
    }
}

fn calls_others(harness: &HarnessConfig) -> bool {
    harness.calls_all_contracts || harness.deployments.iter().filter(|it| it.is_target).count() > 1
}
