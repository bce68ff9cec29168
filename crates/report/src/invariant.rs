//! The parts of a report that only invariant tests have.

use std::fmt::{self, Display};

use comfy_table::{Cell, Color, Table};
use serde_json::{Value, json};
use skribe_runner::{InvariantFigures, ReportedCall};

use crate::{TableStyle, table::count_cell, text::OneLine};

/// The part of a row in parentheses.
pub(crate) fn figures(figures: &InvariantFigures) -> String {
    let InvariantFigures { runs, calls, reverts, .. } = figures;
    match figures.best {
        Some(best) => format!("(best: {best}, runs: {runs}, calls: {calls})"),
        None => format!("(runs: {runs}, calls: {calls}, reverts: {reverts})"),
    }
}

pub(crate) fn json(figures: &InvariantFigures) -> Value {
    json!({
        "runs": figures.runs,
        "calls": figures.calls,
        "reverts": figures.reverts,
        "metrics": figures.metrics,
        "failed_corpus_replays": 0,
        "optimization_best_value": figures.best,
    })
}

/// How often the campaign called each function, if that is to be shown.
pub(crate) fn metrics(figures: &InvariantFigures, style: TableStyle) -> Option<Table> {
    let mut table = style.table([
        Cell::new("Contract"),
        Cell::new("Selector"),
        Cell::new("Calls").fg(Color::Green),
        Cell::new("Reverts").fg(Color::Red),
        Cell::new("Discards").fg(Color::Yellow),
    ]);
    for (key, counts) in &figures.metrics {
        let (contract, function) = without_path(key).rsplit_once('.')?;
        table.add_row([
            Cell::new(OneLine(contract)),
            Cell::new(function),
            count_cell(counts.calls as usize, Color::Green),
            count_cell(counts.reverts as usize, Color::Red),
            count_cell(counts.discards as usize, Color::Yellow),
        ]);
    }
    (!table.is_empty()).then_some(table)
}

/// A call as lines of Solidity, if enough is known of it.
pub(crate) fn as_solidity(call: &ReportedCall) -> Option<impl Display> {
    let (sender, address) = (call.sender?, call.addr?);
    let contract = OneLine(without_path(call.contract_name.as_ref()?));
    let (function, arguments) = (OneLine(call.func_name.as_ref()?), OneLine(call.raw_args.as_ref()?));
    Some(fmt::from_fn(move |f| {
        call.warp.map_or(Ok(()), |seconds| writeln!(f, "\t\tvm.warp(block.timestamp + {seconds});"))?;
        call.roll.map_or(Ok(()), |blocks| writeln!(f, "\t\tvm.roll(block.number + {blocks});"))?;
        writeln!(f, "\t\tvm.prank({sender});\n\t\t{contract}({address}).{function}({arguments});")
    }))
}

fn without_path(name: &str) -> &str {
    name.rsplit_once(':').map_or(name, |(_, name)| name)
}
