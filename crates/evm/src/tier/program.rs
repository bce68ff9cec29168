//! What is known of one piece of code under one hard fork.

use crate::stepping::Stepper;
use revm::{
    bytecode::{
        Bytecode, JumpTable,
        opcode::{JUMP, JUMPI, PUSH0, PUSH32},
    },
    interpreter::{InstructionResult, Interpreter, interpreter_types::Jumps},
    primitives::hardfork::SpecId,
};
use std::{collections::BTreeSet, ops::Range};

/// Marks an entry that holds the index of a block rather than a count.
const HAS_BLOCK: u32 = 1 << 31;

/// Deployments of one contract differ only in their immutables, which are operands of `PUSH32`. So one
/// program serves them all, and reads those operands from the code that is running.
pub(super) struct Program {
    code: Bytecode,
    jump_targets: JumpTable,
    pub spec: SpecId,
    /// The pc of each `PUSH32`, and of those whose operands vary.
    words: Vec<usize>,
    pub immutables: BTreeSet<usize>,
    /// For each pc, its block or else how often the interpreter has started there.
    entries: Vec<u32>,
    /// For each `JUMPI`, how much more often it has jumped than not.
    leanings: Vec<i8>,
}

impl Program {
    pub(super) fn new(code: &Bytecode, spec: SpecId, immutables: BTreeSet<usize>) -> Option<Self> {
        let bytes = code.bytes_slice();
        let next = |pc: &usize| Some(operand(bytes[*pc], *pc).end).filter(|next| *next < bytes.len());
        Some(Self {
            jump_targets: code.legacy_jump_table()?.clone(),
            code: code.clone(),
            spec,
            words: std::iter::successors(Some(0), next).filter(|pc| bytes[*pc] == PUSH32).collect(),
            immutables,
            entries: vec![0; bytes.len()],
            leanings: vec![0; bytes.len()],
        })
    }

    /// The code with the padding that ends it in `STOP`.
    pub(super) fn bytes(&self) -> &[u8] {
        self.code.bytes_slice()
    }

    pub(super) fn code_len(&self) -> usize {
        self.code.len()
    }

    pub(super) fn size(&self) -> usize {
        size_of::<Self>() + self.bytes().len() * (size_of::<u32>() + 2)
    }

    /// The `PUSH32`s whose operands are different in `code`, unless anything else is too.
    pub(super) fn differing_words(&self, code: &Bytecode) -> Option<Vec<usize>> {
        let (ours, theirs) = (self.bytes(), code.bytes_slice());
        let (mut differing, mut compared) = (Vec::new(), 0);
        for &pc in &self.words {
            if ours[compared..=pc] != *theirs.get(compared..=pc)? {
                return None;
            }
            let word = operand(PUSH32, pc);
            compared = word.end;
            differing.extend((ours[word.clone()] != *theirs.get(word)?).then_some(pc));
        }
        (ours[compared..] == theirs[compared..]).then_some(differing)
    }

    #[inline]
    pub(super) fn is_jump_target(&self, pc: usize) -> bool {
        self.jump_targets.is_valid(pc)
    }

    #[inline]
    pub(super) fn block_at(&self, pc: usize) -> Option<usize> {
        self.entries[pc].checked_sub(HAS_BLOCK).map(|index| index as usize)
    }

    pub(super) fn set_block(&mut self, pc: usize, index: usize) {
        self.entries[pc] = HAS_BLOCK + index as u32;
    }

    /// Counts a start at `pc`, which has no block, and returns the number of earlier ones.
    pub(super) fn count_start(&mut self, pc: usize) -> u32 {
        self.entries[pc] += 1;
        self.entries[pc] - 1
    }

    pub(super) fn mostly_jumps(&self, pc: usize) -> bool {
        self.leanings[pc] > 0
    }

    /// Interprets up to and including the next jump.
    pub(super) fn interpret(
        &mut self,
        stepper: &mut Stepper<'_>,
        interpreter: &mut Interpreter,
    ) -> Result<(), InstructionResult> {
        loop {
            match interpreter.bytecode.opcode() {
                JUMP => return stepper.step(interpreter),
                JUMPI => break,
                _ => stepper.step(interpreter)?,
            }
        }
        let pc = interpreter.bytecode.pc();
        stepper.step(interpreter)?;
        let jumped = interpreter.bytecode.pc() != pc + 1;
        self.leanings[pc] = (self.leanings[pc] + if jumped { 1 } else { -1 }).clamp(-4, 4);
        Ok(())
    }
}

/// The bytes that the instruction at `pc` pushes. They end where the next instruction starts.
pub(super) fn operand(opcode: u8, pc: usize) -> Range<usize> {
    let length = if (PUSH0..=PUSH32).contains(&opcode) { opcode - PUSH0 } else { 0 };
    pc + 1..pc + 1 + usize::from(length)
}
