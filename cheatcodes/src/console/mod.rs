//! What tests print: calls to the console address, and DSTest's `log*` events.

mod events;
mod format;
#[cfg(test)]
mod tests;

use std::{iter, sync::LazyLock};

use alloy_dyn_abi::{DynSolType, DynSolValue};
use alloy_primitives::{Selector, keccak256, map::SelectorMap};
use itertools::Itertools;

pub use events::decode_event;

use crate::budget::RECORD_BYTES;

#[derive(Clone, Copy)]
enum Layout {
    Line,
    Table,
}

struct Function {
    signature: String,
    layout: Layout,
    parameters: DynSolType,
}

static FUNCTIONS: LazyLock<SelectorMap<Function>> = LazyLock::new(|| {
    let lines = log_parameters().map(|types| ("log", Layout::Line, types));
    let tables = table_parameters().map(|types| ("table", Layout::Table, types));
    let function = |(name, layout, types): (&str, Layout, Vec<DynSolType>)| {
        let signature = format!("{name}({})", types.iter().format(","));
        let hash = keccak256(&signature);
        (
            Selector::from_slice(&hash[..4]),
            Function { signature, layout, parameters: DynSolType::Tuple(types) },
        )
    };
    lines.chain(tables).map(function).collect()
});

/// Up to four values of the common types, and the few overloads that take rarer ones.
fn log_parameters() -> impl Iterator<Item = Vec<DynSolType>> {
    use DynSolType::{Address, Bool, Bytes, FixedBytes, Int, String, Uint};
    let common = (1..=4).flat_map(|count| {
        iter::repeat_n([Uint(256), String, Bool, Address], count).multi_cartesian_product()
    });
    let fixed_bytes = (1..=32).map(|size| vec![FixedBytes(size)]);
    common.chain(fixed_bytes).chain([vec![], vec![Bytes], vec![Int(256)], vec![String, Int(256)]])
}

/// A column of values, with or without a column of names before it.
fn table_parameters() -> impl Iterator<Item = Vec<DynSolType>> {
    use DynSolType::{Address, Array, Bool, FixedBytes, Int, String, Uint};
    [Uint(256), Int(256), String, Bool, Address, FixedBytes(32)].into_iter().flat_map(|cell| {
        let column = Array(Box::new(cell));
        [vec![column.clone()], vec![Array(Box::new(String)), column]]
    })
}

fn arguments(calldata: &[u8]) -> Option<(Layout, Vec<DynSolValue>)> {
    let (selector, encoded) = calldata.split_first_chunk()?;
    let function = FUNCTIONS.get(&Selector::new(*selector))?;
    Some((function.layout, decode_values(&function.parameters, encoded)?))
}

fn decode_values(tuple: &DynSolType, encoded: &[u8]) -> Option<Vec<DynSolValue>> {
    match tuple.abi_decode_params(encoded) {
        Ok(DynSolValue::Tuple(values)) => Some(values),
        _ => None,
    }
}

/// The signature of the console's function with this selector.
pub fn signature(selector: Selector) -> Option<&'static str> {
    FUNCTIONS.get(&selector).map(|function| function.signature.as_str())
}

/// About what the lines of this call take up, if the console accepts it. It formats nothing.
pub(crate) fn size(calldata: &[u8]) -> Option<usize> {
    let (layout, values) = arguments(calldata)?;
    let (lines, widest) = values.iter().map(extent).fold((0, 0), add_extents);
    Some(match layout {
        Layout::Line => RECORD_BYTES * (1 + lines - values.len()) + calldata.len().max(widest),
        Layout::Table => lines.saturating_mul(RECORD_BYTES + widest),
    })
}

/// The lines of a value, and the bytes of its longest text.
fn extent(value: &DynSolValue) -> (usize, usize) {
    match value {
        DynSolValue::String(text) => (1 + text.matches('\n').count(), text.len()),
        DynSolValue::Array(cells) => cells.iter().map(extent).fold((0, 0), add_extents),
        _ => (1, 0),
    }
}

fn add_extents((lines, widest): (usize, usize), (more, width): (usize, usize)) -> (usize, usize) {
    (lines + more, widest.max(width))
}

/// The text that a call to the console prints. It can have any number of lines, even none.
pub(crate) fn decode(calldata: &[u8]) -> Option<String> {
    let (layout, values) = arguments(calldata)?;
    Some(match layout {
        Layout::Line => format::line(&values),
        Layout::Table => format::table(&values),
    })
}
