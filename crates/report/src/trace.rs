//! Traces and backtraces, as Forge draws them.

use std::fmt::{self, Display, Formatter};

use alloy_primitives::{Selector, hex};
use revm_inspectors::{
    ColorChoice,
    tracing::{
        CallTraceArena, TraceWriter,
        types::{CallTrace, DecodedCallData, DecodedTraceStep},
    },
};
use serde_json::{Value, json};
use skribe_runner::{BacktraceFrame, Findings, Place, Trace};
use yansi::Paint;

use crate::text::OneLine;

/// Fields of a call that Forge's JSON does not have.
const NEWER_FIELDS: [&str; 2] = ["bytecode", "step_deltas"];

/// The traces that the verbosity asks for, and the backtrace of a failure.
pub(crate) struct Traces<'a>(pub(crate) &'a Findings);

impl Display for Traces<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Findings { traces, backtrace, .. } = self.0;
        for (index, trace) in traces.iter().filter(|trace| trace.is_shown).enumerate() {
            if index == 0 {
                writeln!(f, "Traces:")?;
            }
            write_trace(f, trace)?;
        }
        if !backtrace.is_empty() {
            writeln!(f, "{}", "Backtrace:".yellow())?;
            backtrace.iter().try_for_each(|frame| write_frame(f, frame))?;
            writeln!(f)?;
        }
        Ok(())
    }
}

fn write_trace(f: &mut Formatter<'_>, trace: &Trace) -> fmt::Result {
    let colors = if yansi::is_enabled() { ColorChoice::Always } else { ColorChoice::Never };
    let mut writer =
        TraceWriter::new(Vec::new()).use_colors(colors).color_cheatcodes(true).with_storage_changes(true);
    writer.write_arena(&escaped(&trace.arena)).map_err(|_| fmt::Error)?;
    f.write_str(&String::from_utf8_lossy(writer.writer()))?;
    if trace.is_cut {
        writeln!(f, "  {}", "The trace grew too large, and its last calls are left out.".yellow())?;
    }
    writeln!(f)
}

fn write_frame(f: &mut Formatter<'_>, frame: &BacktraceFrame) -> fmt::Result {
    write!(f, "  at {}", OneLine(&frame.contract))?;
    if let Some(function) = &frame.function {
        write!(f, ".{function}")?;
    }
    if let Some(Place { file, line, column }) = &frame.place {
        write!(f, " ({}:{line}:{column})", OneLine(&file.to_string_lossy()))?;
    }
    writeln!(f)
}

/// A copy in which no label, string or reason can leave its line.
fn escaped(arena: &CallTraceArena) -> CallTraceArena {
    let escape = |text: &mut String| *text = OneLine(text).to_string();
    let mut arena = arena.clone();
    for node in arena.nodes_mut() {
        let CallTrace { decoded, kind, data, .. } = &mut node.trace;
        if let Some(call) = decoded {
            // The writer would call it `receive` if it carries value, which Forge does not.
            if data.len() < Selector::len_bytes() && !kind.is_any_create() {
                call.call_data.get_or_insert(DecodedCallData {
                    signature: "fallback".into(),
                    args: vec![hex::encode(data)],
                });
            }
            let arguments = call.call_data.iter_mut().flat_map(|data| &mut data.args);
            arguments.chain(&mut call.label).chain(&mut call.return_data).for_each(escape);
        }
        let events = node.logs.iter_mut().filter_map(|log| log.decoded.as_mut()?.params.as_mut());
        events.flatten().for_each(|(_, value)| escape(value));
        for step in &mut node.trace.steps {
            if let Some(DecodedTraceStep::InternalCall(call, _)) = step.decoded.as_deref_mut() {
                escape(&mut call.func_name);
            }
        }
    }
    arena
}

/// Pairs of a phase and its calls.
pub(crate) fn json(traces: &[Trace]) -> Value {
    let pairs = traces.iter().map(|trace| {
        let mut calls = json!(trace.arena);
        let nodes = calls["arena"].as_array_mut().into_iter().flatten();
        for call in nodes.filter_map(|node| node["trace"].as_object_mut()) {
            call.retain(|field, _| !NEWER_FIELDS.contains(&field.as_str()));
        }
        json!([trace.phase, calls])
    });
    pairs.collect()
}
