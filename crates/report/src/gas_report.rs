//! What each contract's deployment and functions cost over a whole run.

use std::{collections::BTreeMap, iter};

use comfy_table::{Cell, CellAlignment, Color, Table};
use itertools::Itertools;
use serde_json::{Value, json};
use skribe_runner::{ContractGas, GasProfile, GasTally};

use crate::{Results, TableStyle, text::OneLine};

const COLUMNS: [(&str, Color); 4] =
    [("Min", Color::Green), ("Avg", Color::Yellow), ("Median", Color::Yellow), ("Max", Color::Red)];

pub struct GasReport(GasProfile);

impl GasReport {
    pub fn of(results: &Results) -> Self {
        let mut profile = GasProfile::default();
        results.tests().for_each(|(.., test)| profile.absorb(&test.findings.gas));
        profile.contracts.retain(|_, contract| !contract.functions.is_empty());
        Self(profile)
    }

    /// A table for each contract.
    pub fn text(&self, style: TableStyle) -> String {
        let tables =
            self.0.contracts.iter().map(|(id, contract)| format!("\n{}\n", table(id, contract, style)));
        tables.chain(["\n".to_owned()]).collect()
    }

    pub fn json(&self) -> String {
        let contracts = self.0.contracts.iter().map(|(id, contract)| {
            let functions = contract.functions.iter().map(|(signature, gas)| {
                let [min, mean, median, max] = figures(gas);
                (
                    signature,
                    json!({ "calls": gas.calls(), "min": min, "mean": mean, "median": median, "max": max }),
                )
            });
            let (gas, size) = deployment(contract);
            json!({
                "contract": id,
                "deployment": { "gas": gas, "size": size },
                "functions": functions.collect::<BTreeMap<_, _>>(),
            })
        });
        format!("{}\n\n", contracts.collect::<Value>())
    }
}

fn table(id: &str, contract: &ContractGas, style: TableStyle) -> Table {
    let number = |value: u64| Cell::new(value).set_alignment(CellAlignment::Right);
    let mut table = style.table([Cell::new(format!("{} Contract", OneLine(id))).fg(Color::Magenta)]);
    let (gas, size) = deployment(contract);
    table.add_row(["Deployment Cost", "Deployment Size"].map(|title| Cell::new(title).fg(Color::Cyan)));
    table.add_row([gas, size].map(number)).add_row([""]);

    let titles = COLUMNS
        .into_iter()
        .chain([("# Calls", Color::Cyan)])
        .map(|(title, color)| Cell::new(title).fg(color));
    table.add_row(iter::once(Cell::new("Function Name")).chain(titles));
    let by_name = contract.functions.iter().into_group_map_by(|(signature, _)| signature.split('(').next());
    for (name, overloads) in by_name.into_iter().sorted_by_key(|(name, _)| *name) {
        for (signature, gas) in &overloads {
            let title = name.filter(|_| overloads.len() == 1).unwrap_or(signature);
            let cells = iter::zip(figures(gas), COLUMNS).map(|(figure, (_, color))| number(figure).fg(color));
            table.add_row(iter::once(Cell::new(title)).chain(cells).chain([number(gas.calls())]));
        }
    }
    table
}

fn deployment(contract: &ContractGas) -> (u64, u64) {
    (contract.deployment_gas.unwrap_or_default(), contract.deployment_size.unwrap_or_default() as u64)
}

/// In the order of [`COLUMNS`].
fn figures(gas: &GasTally) -> [u64; 4] {
    [gas.min(), gas.mean(), gas.median(), gas.max()]
}
