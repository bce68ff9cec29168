//! The chain of calls down to the deepest one that failed.

use super::{BacktraceFrame, Place, symbols::Symbols};
use crate::discovery::name_in;
use skribe_evm::trace::CallTree;

/// `tree` must be decoded.
pub(super) fn of(symbols: &Symbols<'_>, tree: &CallTree, has_places: bool) -> Vec<BacktraceFrame> {
    let nodes = tree.arena.nodes();
    let deepest = nodes.iter().filter(|node| !node.trace.success).max_by_key(|node| node.trace.depth);
    let chain = std::iter::successors(deepest, |node| Some(&nodes[node.parent?]));
    let frames = chain.map(|node| {
        let decoded = node.trace.decoded.as_deref();
        let label = decoded.and_then(|decoded| decoded.label.as_deref());
        let call = decoded.and_then(|decoded| decoded.call_data.as_ref());
        let pc = tree.notes[node.idx].last_pc.filter(|_| has_places);
        BacktraceFrame {
            contract: label.map_or_else(|| node.trace.address.to_string(), str::to_owned),
            function: call.map(|call| name_in(&call.signature).to_owned()),
            place: label
                .zip(pc)
                .and_then(|(label, pc)| place(symbols, label, pc, node.trace.kind.is_any_create())),
        }
    });
    frames.collect()
}

/// Forge finds the contract by its label, and has no places for one that needed linking.
fn place(symbols: &Symbols<'_>, name: &str, pc: usize, is_creation: bool) -> Option<Place> {
    let contract =
        symbols.build.contracts().iter().rfind(|it| it.has_code() && it.id().display_name() == name)?;
    let program = symbols.program(contract, is_creation).filter(|_| !contract.is_linked())?;
    let span = program.at(pc)?.span?;
    let file = symbols.file(&program, span)?;
    let starts = file.line_starts(span)?;
    // Forge counts the column from the start of the line before, and from 1 on the second line.
    let origin = starts.len().checked_sub(2).map_or(0, |before| starts[before].max(1));
    Some(Place { file: file.path.clone(), line: starts.len(), column: span.start - origin + 1 })
}
