//! Leaving parts of a trace out.

use alloy_sol_types::SolCall;
use revm_inspectors::tracing::{
    CallTraceArena,
    types::{CallTraceNode, DecodedTraceStep, TraceMemberOrder},
};
use skribe_cheatcodes::CHEATCODE_ADDRESS;
use skribe_cheatcodes_spec::Vm::{pauseTracingCall, resumeTracingCall};

/// Hides what the calls at `depth` do.
pub(super) fn below(arena: &mut CallTraceArena, depth: usize) {
    let deep = arena.nodes_mut().iter_mut().filter(|node| node.trace.depth >= depth);
    deep.for_each(|node| node.ordering.clear());
}

/// Hides what starts and ends between `pauseTracing` and `resumeTracing`.
pub(super) fn paused(arena: &mut CallTraceArena) {
    drop_paused(arena.nodes_mut(), 0, false);
}

/// Returns whether tracing is paused after the node.
fn drop_paused(nodes: &mut [CallTraceNode], index: usize, mut is_paused: bool) -> bool {
    let trace = &nodes[index].trace;
    if trace.address == CHEATCODE_ADDRESS {
        is_paused |= trace.data.starts_with(&pauseTracingCall::SELECTOR);
        is_paused &= !trace.data.starts_with(&resumeTracingCall::SELECTOR);
    }
    let mut kept = Vec::new();
    // Of each open internal call: its last step, and its place in `kept` if it started during a pause.
    let mut open: Vec<(usize, Option<usize>)> = Vec::new();
    for item in std::mem::take(&mut nodes[index].ordering) {
        let is_hidden = match item {
            TraceMemberOrder::Log(_) => is_paused,
            TraceMemberOrder::Call(child) => {
                let was_paused = is_paused;
                is_paused = drop_paused(nodes, nodes[index].children[child], is_paused);
                was_paused && is_paused
            }
            TraceMemberOrder::Step(step) => {
                if let Some(DecodedTraceStep::InternalCall(_, last)) =
                    nodes[index].trace.steps[step].decoded.as_deref()
                {
                    open.push((*last, is_paused.then_some(kept.len())));
                }
                let start = open.pop_if(|(last, _)| *last == step).and_then(|(_, start)| start);
                start.filter(|_| is_paused).map(|start| kept.remove(start)).is_some()
            }
        };
        kept.extend((!is_hidden).then_some(item));
    }
    nodes[index].ordering = kept;
    is_paused
}
