//! Recording what a transaction does. Each recorder is optional, and each is bounded in memory.

mod calls;
mod costs;
mod trail;

pub use calls::{CallRecorder, CallTree, Detail, FrameNotes, Jump, JumpDetail};
pub use costs::{CallCost, Costs, Creation, Entry};
pub use trail::{Path, Trail};

use crate::{Context, stepping::Stepper};
use revm::{
    handler::FrameResult,
    interpreter::{FrameInput, InstructionResult, Interpreter, interpreter_types::Jumps},
};

#[derive(Default)]
pub struct Tracer {
    pub calls: Option<CallRecorder>,
    pub costs: Option<Costs>,
    pub trail: Option<Trail>,
}

impl Tracer {
    /// Whether it must see the opcodes of the innermost frame. If not, they run at full speed.
    fn follows_opcodes(&self) -> bool {
        self.calls.is_some() || self.trail.as_ref().is_some_and(|trail| !trail.has_let_go())
    }

    pub(crate) fn start_frame(&mut self, ctx: &mut Context, input: &mut FrameInput) {
        if let Some(calls) = &mut self.calls {
            calls.start_frame(ctx, input);
        }
        if let Some(costs) = &mut self.costs {
            costs.start_frame(ctx, input);
        }
        if let Some(trail) = &mut self.trail {
            trail.start_frame(ctx, input);
        }
    }

    /// The frame that started last turns out to have code.
    pub(crate) fn start_code(&mut self, interpreter: &Interpreter) {
        if let Some(trail) = &mut self.trail {
            trail.start_code(interpreter);
        }
    }

    /// The innermost frame has called, created or ended.
    pub(crate) fn pause(&mut self, interpreter: &Interpreter) {
        let pc = interpreter.bytecode.pc().saturating_sub(1);
        if let Some(calls) = &mut self.calls {
            calls.pause_at(pc);
        }
        if let Some(trail) = &mut self.trail {
            trail.pause_at(pc);
        }
    }

    pub(crate) fn end_frame(&mut self, ctx: &mut Context, input: &FrameInput, result: &mut FrameResult) {
        if let Some(calls) = &mut self.calls {
            calls.end_frame(ctx, input, result);
        }
        if let Some(costs) = &mut self.costs {
            costs.end_frame(result);
        }
        if let Some(trail) = &mut self.trail {
            trail.end_frame(ctx, input, result.interpreter_result());
        }
    }
}

impl Stepper<'_> {
    /// Runs until the frame calls, creates or ends. Returns nothing if the tracer need not see the rest.
    pub(crate) fn run_traced(
        &mut self,
        interpreter: &mut Interpreter,
        tracer: &mut Tracer,
    ) -> Option<InstructionResult> {
        let recorded = tracer.calls.as_ref().map(CallRecorder::opcodes).unwrap_or_default();
        let mut follows = tracer.follows_opcodes();
        while follows {
            let (pc, opcode) = (interpreter.bytecode.pc(), interpreter.bytecode.opcode());
            let outcome = match &mut tracer.calls {
                Some(calls) if recorded.contains(opcode) => self.step_recorded(interpreter, calls),
                _ => self.step(interpreter),
            };
            if let Err(stop) = outcome {
                return Some(stop);
            }
            if trail::JUMPS.contains(opcode)
                && let Some(trail) = &mut tracer.trail
            {
                trail.jump(pc, interpreter.bytecode.pc());
                follows = tracer.follows_opcodes();
            }
        }
        None
    }

    fn step_recorded(
        &mut self,
        interpreter: &mut Interpreter,
        calls: &mut CallRecorder,
    ) -> Result<(), InstructionResult> {
        self.hold_gas(interpreter, 1)?;
        if self.watched.contains(interpreter.bytecode.opcode()) {
            self.announce(interpreter)?;
        }
        let before = calls.before_opcode(self.ctx, interpreter);
        self.execute(interpreter)?;
        calls.after_opcode(self.ctx, interpreter, before);
        self.deliver_logs(interpreter)
    }
}
