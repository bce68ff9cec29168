//! Running one frame's opcodes.

use crate::{
    Context, Edge, Edges, Hooks, OpcodeSet, Tier, machine::Instructions, shadow::Shadow, trace::Tracer,
};
use alloy_primitives::Bytes;
use revm::{
    bytecode::opcode::{
        CALLDATACOPY, CODECOPY, CREATE, CREATE2, EXTCODECOPY, JUMPI, KECCAK256, MCOPY, RETURNDATACOPY,
    },
    interpreter::{
        GasTracker, InstructionResult, Interpreter, InterpreterAction,
        interpreter_types::{Jumps, LoopControl},
    },
};

const BYTES_PER_OPCODE: u64 = 2;

pub(crate) struct Stepper<'a> {
    pub hooks: &'a mut dyn Hooks,
    pub watched: OpcodeSet,
    /// Whether a tracer or a shadow must see every frame.
    pub is_traced: bool,
    /// See [`Hooks::held_gas`].
    pub held: Option<GasTracker>,
    pub ctx: &'a mut Context,
    pub instructions: &'a Instructions,
    pub edges: Option<&'a mut Edges>,
}

impl Stepper<'_> {
    /// Runs until the frame calls, creates or ends, which the interpreter's next action then says.
    pub(crate) fn run(
        &mut self,
        interpreter: &mut Interpreter,
        tier: Option<&mut Tier>,
        tracer: Option<&mut Tracer>,
        shadow: Option<&mut Shadow>,
    ) {
        let stop = tracer
            .and_then(|tracer| self.run_traced(interpreter, tracer))
            .or_else(|| shadow?.run(self, interpreter))
            .or_else(|| tier?.run(self, interpreter))
            .unwrap_or_else(|| self.interpret(interpreter));
        if let Some(edges) = &mut self.edges {
            edges.are_spoiled |= stop.is_halt() && stop != InstructionResult::InvalidFEOpcode;
        }
        _ = self.deliver_logs(interpreter);
        if interpreter.bytecode.action.is_none() {
            interpreter.halt(stop);
        }
    }

    fn interpret(&mut self, interpreter: &mut Interpreter) -> InstructionResult {
        loop {
            if let Err(stop) = self.step(interpreter) {
                return stop;
            }
        }
    }

    /// Runs one opcode. An `Err` stops the frame, for a call or for good.
    #[inline]
    pub(crate) fn step(&mut self, interpreter: &mut Interpreter) -> Result<(), InstructionResult> {
        self.hold_gas(interpreter, 1)?;
        if self.held.is_some() {
            self.count_bytes(interpreter, size_operand(interpreter))?;
        }
        let opcode = interpreter.bytecode.opcode();
        if opcode == JUMPI
            && let (Some(edges), [.., condition, _]) = (&mut self.edges, &interpreter.stack.data()[..])
        {
            edges.note(Edge::new(
                interpreter.bytecode.len(),
                interpreter.bytecode.pc(),
                !condition.is_zero(),
            ));
        }
        if self.watched.contains(opcode) {
            self.announce(interpreter)?;
            self.execute(interpreter)?;
            return self.deliver_logs(interpreter);
        }
        self.execute(interpreter)
    }

    #[inline]
    pub(crate) fn execute(&mut self, interpreter: &mut Interpreter) -> Result<(), InstructionResult> {
        interpreter.step(self.instructions.instruction_table(), self.instructions.gas_table(), self.ctx)
    }

    /// While metering is paused, sets the meter back and counts `opcodes` as run.
    #[inline]
    pub(crate) fn hold_gas(
        &mut self,
        interpreter: &mut Interpreter,
        opcodes: u64,
    ) -> Result<(), InstructionResult> {
        let Some(held) = self.held else { return Ok(()) };
        *interpreter.gas.tracker_mut() = held;
        self.hooks.ran_unmetered(self.ctx, opcodes).map_err(|data| revert(interpreter, data))
    }

    /// While metering is paused, counts the bytes that an opcode is about to hash or copy as so many opcodes.
    #[inline]
    pub(crate) fn count_bytes(
        &mut self,
        interpreter: &mut Interpreter,
        size: usize,
    ) -> Result<(), InstructionResult> {
        if self.held.is_none() || size == 0 {
            return Ok(());
        }
        let opcodes = size.min(interpreter.memory.len()) as u64 / BYTES_PER_OPCODE;
        self.hooks.ran_unmetered(self.ctx, opcodes).map_err(|data| revert(interpreter, data))
    }

    pub(crate) fn announce(&mut self, interpreter: &mut Interpreter) -> Result<(), InstructionResult> {
        self.hooks.before_opcode(self.ctx, interpreter).map_err(|data| revert(interpreter, data))
    }

    pub(crate) fn deliver_logs(&mut self, interpreter: &mut Interpreter) -> Result<(), InstructionResult> {
        let logs = &mut self.ctx.journaled_state.inner.logs;
        if logs.is_empty() {
            return Ok(());
        }
        logs.drain(..).try_for_each(|log| self.hooks.log(log)).map_err(|data| revert(interpreter, data))
    }
}

/// How many bytes the next opcode hashes or copies.
fn size_operand(interpreter: &Interpreter) -> usize {
    let place = match interpreter.bytecode.opcode() {
        KECCAK256 => 1,
        CALLDATACOPY | CODECOPY | CREATE | CREATE2 | MCOPY | RETURNDATACOPY => 2,
        EXTCODECOPY => 3,
        _ => return 0,
    };
    interpreter.stack.peek(place).map_or(0, |size| size.saturating_to())
}

/// Makes the frame revert with `data`, whatever it was about to do.
fn revert(interpreter: &mut Interpreter, data: Bytes) -> InstructionResult {
    let status = InstructionResult::Revert;
    interpreter.bytecode.action = None;
    interpreter.bytecode.reset_action();
    interpreter.bytecode.set_action(InterpreterAction::new_return(status, data, interpreter.gas));
    status
}
