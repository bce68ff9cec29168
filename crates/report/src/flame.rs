//! Where one test's gas went, as an SVG picture.

use std::path::{Path, PathBuf};

use inferno::flamegraph::{self, Options};
use revm_inspectors::tracing::types::{CallTraceNode, DecodedTraceStep, TraceMemberOrder};
use skribe_runner::Phase;

use crate::{ReportError, Results, files, results::path_and_name, text::OneLine};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flame {
    /// Equal stacks are merged and sorted by name.
    Graph,
    /// Calls stand in the order that they were made.
    Chart,
}

impl Flame {
    pub fn name(self) -> &'static str {
        match self {
            Self::Graph => "flamegraph",
            Self::Chart => "flamechart",
        }
    }

    /// Draws the run's first test into a file in `folder`. Nothing if that test never ran.
    pub fn save(
        self,
        results: &Results,
        folder: &Path,
        is_isolated: bool,
    ) -> Result<Option<PathBuf>, ReportError> {
        let Some((suite, signature, test)) = results.tests().next() else { return Ok(None) };
        let Some(trace) = test.findings.traces.iter().find(|trace| trace.phase == Phase::Execution) else {
            return Ok(None);
        };
        let (contract, test) = (path_and_name(&suite.id).1, signature.trim_end_matches("()"));
        let path = folder.join(format!("{}_{contract}_{test}.svg", self.name()));

        let mut stacks =
            Stacks { nodes: trace.arena.nodes(), is_isolated, lines: Vec::new(), open: Vec::new() };
        stacks.add_call(0);
        let mut lines: Vec<_> = stacks.lines.iter().map(|(stack, gas)| format!("{stack} {gas}")).collect();
        let mut options = Options::default();
        options.title = format!("{} {contract}::{test}", self.name());
        options.count_name = "gas".into();
        if self == Self::Chart {
            options.flame_chart = true;
            lines.reverse();
        }
        let mut svg = Vec::new();
        flamegraph::from_lines(&mut options, lines.iter().map(String::as_str), &mut svg)
            .map_err(|cause| ReportError::Write { path: path.clone(), cause })?;
        files::write(&path, &String::from_utf8_lossy(&svg))?;
        Ok(Some(path))
    }
}

/// Each call as the names of its callers and itself, with the gas that it spent outside its callees.
struct Stacks<'a> {
    nodes: &'a [CallTraceNode],
    is_isolated: bool,
    lines: Vec<(String, u64)>,
    /// The line of each open call.
    open: Vec<usize>,
}

impl Stacks<'_> {
    fn add_call(&mut self, index: usize) {
        let node = &self.nodes[index];
        let (trace, depth) = (&node.trace, self.open.len());
        let is_transaction = trace.depth <= usize::from(self.is_isolated);
        self.enter(&name(node), trace.gas_used + if is_transaction { trace.gas_refund_counter } else { 0 });
        let mut last_steps = Vec::new();
        for item in &node.ordering {
            match *item {
                TraceMemberOrder::Call(child) => self.add_call(node.children[child]),
                TraceMemberOrder::Step(step) => {
                    if let Some(DecodedTraceStep::InternalCall(call, last)) =
                        trace.steps[step].decoded.as_deref()
                    {
                        let gas =
                            trace.steps[step].gas_remaining.saturating_sub(trace.steps[*last].gas_remaining);
                        self.enter(&call.func_name, gas);
                        last_steps.push(*last);
                    } else if last_steps.pop_if(|last| *last == step).is_some() {
                        self.open.pop();
                    }
                }
                TraceMemberOrder::Log(_) => {}
            }
        }
        self.open.truncate(depth);
    }

    fn enter(&mut self, name: &str, gas: u64) {
        let mut stack = OneLine(name).to_string().replace(';', ",");
        if let Some(&caller) = self.open.last() {
            let (callers, own_gas) = &mut self.lines[caller];
            *own_gas = own_gas.saturating_sub(gas);
            stack = format!("{callers};{stack}");
        }
        self.open.push(self.lines.len());
        self.lines.push((stack, gas));
    }
}

fn name(node: &CallTraceNode) -> String {
    let decoded = node.trace.decoded.as_deref();
    let label = decoded.and_then(|decoded| decoded.label.as_deref());
    if node.trace.kind.is_any_create() {
        return format!("new {}", label.unwrap_or("Contract"));
    }
    let signature = decoded.and_then(|decoded| Some(decoded.call_data.as_ref()?.signature.clone()));
    let function =
        signature.or(node.selector().map(|selector| selector.to_string())).unwrap_or("fallback".into());
    label.map_or(function.clone(), |label| format!("{label}.{function}"))
}
