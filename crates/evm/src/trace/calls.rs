//! The tree of calls and events, recorded by revm-inspectors.

use crate::{Context, OpcodeSet};
use alloy_primitives::{Bytes, U256};
use revm::{
    Inspector,
    bytecode::opcode::{JUMP, SSTORE},
    handler::FrameResult,
    inspector::handler::{frame_end, frame_start},
    interpreter::{FrameInput, Gas, Interpreter, interpreter::EthInterpreter, interpreter_types::Jumps},
};
use revm_inspectors::tracing::{CallTraceArena, TracingInspector, TracingInspectorConfig};

/// Each of the calls, the jumps and the copies of memory may take up this much. An endless loop gets no more.
const MAX_BYTES: usize = 128 << 20;
/// About what a call, an event or a write takes up, without its data.
const ENTRY_BYTES: usize = 640;
/// Solidity reaches no deeper into the stack, so no function has more parameters.
const REACHABLE_WORDS: usize = 16;

/// What to record besides calls and events.
#[derive(Clone, Copy, Debug, Default)]
pub struct Detail {
    pub storage_writes: bool,
    pub jumps: JumpDetail,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum JumpDetail {
    #[default]
    None,
    Places,
    WithStack,
    WithMemory,
}

#[derive(Clone, Debug, Default)]
pub struct CallTree {
    pub arena: CallTraceArena,
    /// For each node of the arena.
    pub notes: Vec<FrameNotes>,
    /// Whether its end is missing because it grew too large.
    pub is_cut: bool,
}

#[derive(Clone, Debug, Default)]
pub struct FrameNotes {
    /// The last instruction, if the frame ran code.
    pub last_pc: Option<usize>,
    pub jumps: Vec<Jump>,
}

#[derive(Clone, Debug)]
pub struct Jump {
    pub from: usize,
    pub to: usize,
    /// The number of entries in its node's `ordering` that came before it.
    pub position: usize,
    pub gas_before: Gas,
    pub gas_after: Gas,
    /// The top of the stack after it, topmost last.
    pub stack: Option<Box<[U256]>>,
    pub memory: Bytes,
}

pub struct CallRecorder {
    inspector: TracingInspector,
    detail: Detail,
    notes: Vec<FrameNotes>,
    /// The node of each open frame; none for those that started after the budget ran out.
    open: Vec<Option<usize>>,
    entries: Budget,
    jumps: Budget,
    memory: Budget,
}

#[derive(Default)]
struct Budget {
    spent: usize,
}

impl Budget {
    fn allows(&mut self, bytes: usize) -> bool {
        self.spent = self.spent.saturating_add(bytes);
        !self.is_exceeded()
    }

    fn is_exceeded(&self) -> bool {
        self.spent > MAX_BYTES
    }
}

/// What was noted before an opcode ran.
pub(super) enum Pending {
    Log,
    Write,
    Jump { from: usize, gas: Gas },
    Nothing,
}

impl CallRecorder {
    pub fn new(detail: Detail) -> Self {
        let config = TracingInspectorConfig {
            record_inputs: true,
            record_logs: true,
            record_steps: true,
            record_state_diff: true,
            ..TracingInspectorConfig::none()
        };
        let [entries, jumps, memory] = Default::default();
        let inspector = TracingInspector::new(config);
        Self { inspector, detail, notes: Vec::new(), open: Vec::new(), entries, jumps, memory }
    }

    pub fn finish(mut self) -> CallTree {
        let arena = self.inspector.into_traces();
        self.notes.resize_with(arena.nodes().len(), Default::default);
        CallTree { arena, notes: self.notes, is_cut: self.entries.is_exceeded() || self.jumps.is_exceeded() }
    }

    /// The opcodes that it must see.
    pub(super) fn opcodes(&self) -> OpcodeSet {
        let all = OpcodeSet::LOGS
            | OpcodeSet::of(&[SSTORE]).when(self.detail.storage_writes)
            | OpcodeSet::of(&[JUMP]).when(self.detail.jumps != JumpDetail::None);
        all.when(self.node().is_some())
    }

    fn node(&self) -> Option<usize> {
        *self.open.last()?
    }

    pub(super) fn start_frame(&mut self, ctx: &mut Context, input: &mut FrameInput) {
        let data = match input {
            FrameInput::Call(call) => call.input.len(),
            FrameInput::Create(create) => create.init_code().len(),
            FrameInput::Empty => 0,
        };
        let node = self.entries.allows(ENTRY_BYTES + data).then(|| {
            frame_start::<_, EthInterpreter>(ctx, &mut self.inspector, input);
            let count = self.inspector.traces().nodes().len();
            self.notes.resize_with(count, Default::default);
            count - 1
        });
        self.open.push(node);
    }

    pub(super) fn end_frame(&mut self, ctx: &mut Context, input: &FrameInput, result: &mut FrameResult) {
        if self.open.pop().flatten().is_some() {
            self.entries.allows(result.interpreter_result().output.len());
            frame_end::<_, EthInterpreter>(ctx, &mut self.inspector, input, result);
        }
    }

    pub(super) fn pause_at(&mut self, pc: usize) {
        if let Some(node) = self.node() {
            self.notes[node].last_pc = Some(pc);
        }
    }

    pub(super) fn before_opcode(&mut self, ctx: &mut Context, interpreter: &mut Interpreter) -> Pending {
        match interpreter.bytecode.opcode() {
            JUMP => Pending::Jump { from: interpreter.bytecode.pc(), gas: interpreter.gas },
            SSTORE if self.entries.allows(ENTRY_BYTES) => {
                self.inspector.step(interpreter, ctx);
                Pending::Write
            }
            SSTORE => Pending::Nothing,
            _ => Pending::Log,
        }
    }

    pub(super) fn after_opcode(
        &mut self,
        ctx: &mut Context,
        interpreter: &mut Interpreter,
        pending: Pending,
    ) {
        match pending {
            Pending::Log => {
                let log = ctx.journaled_state.inner.logs.last().cloned();
                if let Some(log) = log.filter(|log| self.entries.allows(ENTRY_BYTES + log.data.data.len())) {
                    self.inspector.log_full(interpreter, ctx, log);
                }
            }
            Pending::Write => self.inspector.step_end(interpreter, ctx),
            Pending::Jump { from, gas } => self.record_jump(from, gas, interpreter),
            Pending::Nothing => {}
        }
    }

    fn record_jump(&mut self, from: usize, gas_before: Gas, interpreter: &Interpreter) {
        let words = interpreter.stack.data();
        let top = &words[words.len().saturating_sub(REACHABLE_WORDS)..];
        let stack = (self.detail.jumps >= JumpDetail::WithStack).then_some(top);
        let bytes = size_of::<Jump>() + stack.map_or(0, size_of_val);
        let Some(node) = self.node().filter(|_| self.jumps.allows(bytes)) else { return };

        let jumps = &mut self.notes[node].jumps;
        let mut memory = Bytes::new();
        if self.detail.jumps == JumpDetail::WithMemory {
            let current = interpreter.memory.context_memory();
            match jumps.last() {
                Some(last) if last.memory[..] == current[..] => memory = last.memory.clone(),
                _ if self.memory.allows(current.len()) => memory = Bytes::copy_from_slice(&current),
                _ => {}
            }
        }
        jumps.push(Jump {
            from,
            to: interpreter.bytecode.pc(),
            position: self.inspector.traces().nodes()[node].ordering.len(),
            gas_before,
            gas_after: interpreter.gas,
            stack: stack.map(Into::into),
            memory,
        });
    }
}
