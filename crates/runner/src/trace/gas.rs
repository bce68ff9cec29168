//! The gas of each contract's deployment and functions.

use super::symbols::Symbols;
use crate::{TestType, discovery::name_in};
use alloy_primitives::map::AddressMap;
use skribe_build::Contract;
use skribe_config::ReportsConfig;
use skribe_evm::trace::{Costs, Entry};
use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

#[derive(Clone, Debug, Default)]
pub struct GasProfile {
    /// By `path:Name`.
    pub contracts: BTreeMap<String, ContractGas>,
}

#[derive(Clone, Debug, Default)]
pub struct ContractGas {
    /// Of the last deployment that a test made itself.
    pub deployment_gas: Option<u64>,
    /// Of the last creation code, with its arguments.
    pub deployment_size: Option<usize>,
    /// By signature.
    pub functions: BTreeMap<String, GasTally>,
}

/// How many calls cost each amount.
#[derive(Clone, Debug, Default)]
pub struct GasTally(BTreeMap<u64, u64>);

impl GasProfile {
    pub fn absorb(&mut self, later: &Self) {
        for (id, later) in &later.contracts {
            let contract = self.contracts.entry(id.clone()).or_default();
            contract.deployment_gas = later.deployment_gas.or(contract.deployment_gas);
            contract.deployment_size = later.deployment_size.or(contract.deployment_size);
            for (signature, tally) in &later.functions {
                let total = contract.functions.entry(signature.clone()).or_default();
                tally.0.iter().for_each(|(gas, calls)| total.add(*gas, *calls));
            }
        }
    }
}

impl GasTally {
    fn add(&mut self, gas: u64, calls: u64) {
        *self.0.entry(gas).or_default() += calls;
    }

    pub fn calls(&self) -> u64 {
        self.0.values().sum()
    }

    pub fn min(&self) -> u64 {
        self.ranked(0)
    }

    pub fn max(&self) -> u64 {
        self.ranked(self.calls().saturating_sub(1))
    }

    pub fn mean(&self) -> u64 {
        let total: u128 = self.0.iter().map(|(gas, calls)| u128::from(*gas) * u128::from(*calls)).sum();
        total.checked_div(self.calls().into()).unwrap_or_default() as u64
    }

    pub fn median(&self) -> u64 {
        self.ranked(self.calls().saturating_sub(1) / 2).midpoint(self.ranked(self.calls() / 2))
    }

    /// The cost of the call that has `rank` cheaper ones before it.
    fn ranked(&self, rank: u64) -> u64 {
        let mut seen = 0;
        let mut costs = self.0.iter();
        let found = costs.find(|(_, calls)| {
            seen += *calls;
            seen > rank
        });
        found.map_or(0, |(gas, _)| *gas)
    }
}

/// Puts names to the costs of one test's transactions, and keeps those that the settings ask for.
pub(super) fn profile(
    symbols: &Symbols<'_>,
    settings: &ReportsConfig,
    transactions: &[Arc<Costs>],
) -> GasProfile {
    let mut profile = GasProfile::default();
    let mut deployed = AddressMap::<(&Contract, String)>::default();
    let mut signatures = HashMap::new();
    for costs in transactions {
        for creation in &costs.creations {
            let contract = symbols.deployed(&creation.init_code, &creation.code);
            let Some(contract) = contract.filter(|it| is_reported(settings, it.id().display_name())) else {
                // Each fuzz case deploys to the same addresses again.
                deployed.remove(&creation.address);
                continue;
            };
            let id = contract.id().to_string();
            let entry = profile.contracts.entry(id.clone()).or_default();
            entry.deployment_size = Some(creation.init_code.len());
            entry.deployment_gas = creation.gas.or(entry.deployment_gas);
            deployed.insert(creation.address, (contract, id));
        }
        for (call, count) in &costs.calls {
            let Some((contract, id)) = deployed.get(&call.code) else { continue };
            let signature =
                signatures.entry((std::ptr::from_ref(*contract), call.entry)).or_insert_with(|| {
                    signature(symbols, contract, call.entry)
                        .filter(|it| settings.gas_reports_include_tests || !is_of_a_test(it))
                });
            if let Some((signature, entry)) = signature.as_ref().zip(profile.contracts.get_mut(id)) {
                entry.functions.entry(signature.clone()).or_default().add(call.gas, *count);
            }
        }
    }
    profile
}

fn signature(symbols: &Symbols<'_>, contract: &Contract, entry: Entry) -> Option<String> {
    match (symbols.default_function(contract, entry), entry) {
        (Some(signature), _) => Some(signature.to_owned()),
        (None, Entry::Function(selector)) => {
            let callees = symbols.callees(selector);
            let own = callees.iter().find(|callee| contract.signatures().contains(&callee.signature));
            own.or(callees.first()).map(|callee| callee.signature.clone())
        }
        (None, _) => None,
    }
}

/// Being named wins over being ignored.
fn is_reported(settings: &ReportsConfig, name: &str) -> bool {
    let lists = |names: &[String], name: &str| names.iter().any(|listed| listed == name);
    let wants_all = settings.gas_reports.is_empty() || lists(&settings.gas_reports, "*");
    lists(&settings.gas_reports, name) || wants_all && !lists(&settings.gas_reports_ignore, name)
}

fn is_of_a_test(signature: &str) -> bool {
    TestType::of(signature).is_some()
        || signature.starts_with("fixture")
        || ["setUp", "afterInvariant"].iter().any(|hook| name_in(signature).eq_ignore_ascii_case(hook))
}
