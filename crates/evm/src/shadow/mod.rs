//! Follows the inputs of transactions through the stack, memory, calls and storage, and writes down what
//! is computed from them as a [`Formula`], for a solver to work on.
//!
//! It only watches. What it does not follow counts as a constant, so a formula is a guess about other
//! inputs, and only running them tells.

mod cells;
mod formula;
mod hashes;
mod meaning;
mod opcodes;
mod range;
mod simplify;

pub use formula::{Condition, Formula, Node, Role, Source, Term};
pub use hashes::Preimages;
pub use meaning::{Ambient, Glossary, Meaning};

use crate::stepping::Stepper;
use alloy_primitives::{Address, U256, map::HashMap};
use cells::Cells;
use formula::Extent;
use hashes::Hashes;
use revm::{
    bytecode::opcode::*,
    interpreter::{InstructionResult, Interpreter, interpreter_types::Jumps},
};

/// A longer formula takes too long to solve.
const MAX_TERMS: usize = 1 << 15;
const USUAL_STACK: usize = 128;

/// An account, a key, and whether it is transient.
type Slot = (Address, U256, bool);

pub struct Shadow {
    pub formula: Formula,
    /// The instructions that it has followed.
    pub steps: u64,
    /// Beyond this many it leaves the rest of a transaction alone.
    max_steps: u64,
    /// The same while no condition has turned up.
    patience: u64,
    glossary: Glossary,
    frames: Vec<Frame>,
    /// The input of the frame that is about to start, or the output of the one that has just ended.
    passed: Cells,
    next_calldata: Cells,
    ambient: [Term; 4],
    stored: HashMap<Slot, Term>,
    hashes: Hashes,
}

#[derive(Default)]
struct Frame {
    is_followed: bool,
    /// Zero for a constructor, whose code ends in its arguments.
    code_len: usize,
    stack: Vec<Term>,
    memory: Cells,
    input: Cells,
    returned: Cells,
    value: Term,
    /// The start and length of the memory that the running call's output goes to.
    output: Option<(usize, usize)>,
}

/// How much a shadow held at some time.
pub struct Mark {
    formula: Extent,
    hashes: usize,
    stored: HashMap<Slot, Term>,
    ambient: [Term; 4],
}

impl Shadow {
    pub fn new(glossary: Glossary, known_preimages: Preimages, max_steps: u64) -> Self {
        let (formula, frames, passed, next_calldata, ambient, stored) = Default::default();
        let hashes = Hashes::new(known_preimages);
        Self {
            formula,
            steps: 0,
            max_steps,
            patience: u64::MAX,
            glossary,
            frames,
            passed,
            next_calldata,
            ambient,
            stored,
            hashes,
        }
    }

    pub(crate) fn start_transaction(&mut self) {
        self.frames.clear();
        self.patience = u64::MAX;
        self.passed = std::mem::take(&mut self.next_calldata);
        self.hashes.transaction += 1;
    }

    /// Has the word at `offset` of the coming transaction's calldata be `term`.
    pub fn set_calldata(&mut self, offset: usize, term: Term) {
        self.next_calldata.store(offset, term, 32);
    }

    pub fn ambient(&self, which: Ambient, value: U256) -> Option<Term> {
        Some(self.formula.confirmed(self.ambient[which as usize], value)).filter(|term| term.is_followed())
    }

    pub fn set_ambient(&mut self, which: Ambient, term: Term) {
        self.ambient[which as usize] = term;
    }

    pub fn mark(&self) -> Mark {
        Mark {
            formula: self.formula.extent(),
            hashes: self.hashes.len(),
            stored: self.stored.clone(),
            ambient: self.ambient,
        }
    }

    /// Forgets the transactions since `mark`, and the calldata of one that was never sent.
    pub fn rewind(&mut self, mark: &Mark) {
        self.next_calldata = Cells::default();
        self.stored.clone_from(&mark.stored);
        self.formula.truncate(mark.formula);
        self.hashes.truncate(mark.hashes);
        self.ambient = mark.ambient;
    }

    pub(crate) fn start_frame(&mut self, interpreter: &Interpreter, is_constructor: bool) {
        let input = std::mem::take(&mut self.passed);
        let is_followed =
            !input.is_blank() || !self.stored.is_empty() || self.ambient.iter().any(|it| it.is_followed());
        let code_len = if is_constructor { 0 } else { interpreter.bytecode.len() };
        let value = self.ambient[Ambient::Value as usize];
        let stack = Vec::with_capacity(if is_followed { USUAL_STACK } else { 0 });
        self.frames.push(Frame { is_followed, code_len, stack, input, value, ..Frame::default() });
    }

    pub(crate) fn end_frame(&mut self) {
        self.frames.pop();
    }

    /// Runs the innermost frame until it stops. Returns nothing if it leaves the frame to others.
    #[inline(never)]
    pub(crate) fn run(
        &mut self,
        stepper: &mut Stepper<'_>,
        interpreter: &mut Interpreter,
    ) -> Option<InstructionResult> {
        let mut frame = self.frames.pop()?;
        let returned = std::mem::take(&mut self.passed);
        if let Some((start, len)) = frame.output.take() {
            frame.memory.copy(start, &returned, 0, len.min(interpreter.return_data.0.len()));
            frame.returned = returned;
        }
        frame.stack.resize(interpreter.stack.len(), Term::NONE);
        let stop = self.follow(&mut frame, stepper, interpreter).err();
        self.frames.push(frame);
        stop
    }

    #[inline]
    fn has_room(&self) -> bool {
        self.steps < self.max_steps
            && self.formula.nodes().len() < MAX_TERMS
            && (self.steps < self.patience || !self.formula.conditions.is_empty())
    }

    fn follow(
        &mut self,
        frame: &mut Frame,
        stepper: &mut Stepper<'_>,
        interpreter: &mut Interpreter,
    ) -> Result<(), InstructionResult> {
        while frame.is_followed && self.has_room() {
            self.steps += 1;
            let opcode = interpreter.bytecode.opcode();
            if !matches!(opcode, PUSH0..=SWAP16 | POP | JUMP | JUMPDEST) {
                self.step(frame, stepper, interpreter)?;
                continue;
            }
            stepper.step(interpreter)?;
            let stack = &mut frame.stack;
            let height = stack.len();
            match opcode {
                PUSH0..=PUSH32 => stack.push(Term::NONE),
                DUP1..=DUP16 => stack.push(stack[height - 1 - usize::from(opcode - DUP1)]),
                SWAP1..=SWAP16 => stack.swap(height - 1, height - 2 - usize::from(opcode - SWAP1)),
                POP | JUMP => _ = stack.pop(),
                _ => {}
            }
        }
        frame.is_followed = false;
        Ok(())
    }
}
