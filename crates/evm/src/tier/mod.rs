//! A faster way to revm's results: code that runs often is translated into blocks of register ops.
//!
//! [`block`] follows the bytecode, [`graph`] simplifies what it computes, [`lower`] writes the ops and
//! [`run`] runs them. State, calls and rare opcodes still run revm's own instructions, and so does any
//! block that could meet a limit of the stack.

mod arena;
mod arithmetic;
mod block;
mod graph;
mod hashes;
mod lower;
mod op;
mod run;
mod services;

use crate::{OpcodeSet, stepping::Stepper};
use alloy_primitives::{B256, map::B256Map};
use arena::Arena;
use block::{Block, Prices};
use op::Op;
use revm::{
    bytecode::{Bytecode, JumpTable, opcode::*},
    interpreter::{InstructionResult, Interpreter, Stack, interpreter_types::Jumps},
    primitives::hardfork::SpecId,
};
use run::Pause;

/// The opcodes that blocks carry out themselves, so that hooks cannot see them.
const TRANSLATED: OpcodeSet = OpcodeSet::of(&[KECCAK256, ADDRESS, CALLER, RETURNDATASIZE, JUMPDEST])
    .with_range(ADD, SIGNEXTEND)
    .with_range(LT, SAR)
    .with_range(CALLVALUE, CALLDATASIZE)
    .with_range(POP, MSTORE8)
    .with_range(JUMP, PC)
    .with_range(PUSH0, SWAP16);

/// Translating an instruction costs about as much as interpreting it this many times.
const DEFAULT_WARM_UP: u32 = 12;
/// Code gets a program once it has made this many jumps for each turn of the warm-up.
const JUMPS_PER_WARM_UP: u32 = 64;
/// A worker starts afresh when its translations take up this much.
const MAX_BYTES: usize = 24 << 20;
/// Marks an entry that holds the index of a block rather than a count.
const HAS_BLOCK: u32 = 1 << 31;

/// One worker's translations.
pub struct Tier {
    /// How often the interpreter starts at a pc before a block is made for it.
    warm_up: u32,
    by_hash: B256Map<Acquaintance>,
    programs: Vec<Program>,
    program_bytes: usize,
    ops: Vec<Op>,
    arena: Arena,
    hashes: hashes::Hashes,
    /// The stack that revm's instructions see when a block delegates to them.
    operands: Stack,
}

impl Default for Tier {
    fn default() -> Self {
        Self::with_warm_up(DEFAULT_WARM_UP)
    }
}

enum Acquaintance {
    /// The jumps that the code has made so far. Much code, such as a fuzz case's own contracts, never
    /// runs for long enough to be worth a [`Program`].
    Slight(u32),
    Program(usize),
}

/// What is known of one piece of code under one hard fork.
struct Program {
    code: Bytecode,
    jump_targets: JumpTable,
    spec: SpecId,
    /// For each pc, its block or else how often the interpreter has started there.
    entries: Vec<u32>,
    /// For each `JUMPI`, how much more often it has jumped than not.
    leanings: Vec<i8>,
}

impl Program {
    /// The code with the padding that ends it in `STOP`.
    fn bytes(&self) -> &[u8] {
        self.code.bytes_slice()
    }

    #[inline]
    fn is_jump_target(&self, pc: usize) -> bool {
        self.jump_targets.is_valid(pc)
    }

    #[inline]
    fn block_at(&self, pc: usize) -> Option<usize> {
        self.entries[pc].checked_sub(HAS_BLOCK).map(|index| index as usize)
    }

    fn mostly_jumps(&self, pc: usize) -> bool {
        self.leanings[pc] > 0
    }

    /// Interprets up to and including the next jump.
    fn interpret(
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

impl Tier {
    pub fn with_warm_up(warm_up: u32) -> Self {
        let (by_hash, programs, ops, arena, hashes) = Default::default();
        Self { warm_up, by_hash, programs, program_bytes: 0, ops, arena, hashes, operands: Stack::new() }
    }

    /// Runs the frame until it stops. Returns nothing, having done nothing, if it is not one for this tier.
    pub(crate) fn run(
        &mut self,
        stepper: &mut Stepper<'_>,
        interpreter: &mut Interpreter,
    ) -> Option<InstructionResult> {
        let spec = interpreter.runtime_flag.spec_id;
        if stepper.watched.overlaps(&TRANSLATED) || !spec.is_enabled_in(SpecId::PETERSBURG) {
            return None;
        }
        // Creation code mostly comes without a hash, and runs once.
        let hash = interpreter.bytecode.hash()?;
        let program = match self.by_hash.get(&hash) {
            Some(&Acquaintance::Program(index)) if self.programs[index].spec == spec => index,
            _ => match self.get_acquainted(hash, stepper, interpreter) {
                Ok(()) => self.add_program(hash, &interpreter.bytecode, spec)?,
                Err(stop) => return Some(stop),
            },
        };
        loop {
            if let Err(stop) = self.advance(program, stepper, interpreter) {
                return Some(stop);
            }
        }
    }

    fn advance(
        &mut self,
        program: usize,
        stepper: &mut Stepper<'_>,
        interpreter: &mut Interpreter,
    ) -> Result<(), InstructionResult> {
        let pc = interpreter.bytecode.pc();
        if let Some(block) =
            self.programs[program].block_at(pc).or_else(|| self.translate_if_hot(program, pc, stepper))
            && run::run(self, program, block, stepper, interpreter)? == Pause::Untranslated
        {
            return Ok(());
        }
        self.programs[program].interpret(stepper, interpreter)
    }

    /// Interprets the frame until it stops or its code has earned a program.
    fn get_acquainted(
        &mut self,
        hash: B256,
        stepper: &mut Stepper<'_>,
        interpreter: &mut Interpreter,
    ) -> Result<(), InstructionResult> {
        if self.bytes() > MAX_BYTES {
            *self = Self::with_warm_up(self.warm_up);
        }
        if let Acquaintance::Slight(jumps) = self.by_hash.entry(hash).or_insert(Acquaintance::Slight(0)) {
            while *jumps < self.warm_up * JUMPS_PER_WARM_UP {
                *jumps += u32::from(matches!(interpreter.bytecode.opcode(), JUMP | JUMPI));
                stepper.step(interpreter)?;
            }
        }
        Ok(())
    }

    fn bytes(&self) -> usize {
        self.program_bytes
            + size_of_val(&self.ops[..])
            + size_of_val(&self.arena.words[..])
            + self.by_hash.len() * size_of::<(B256, Acquaintance)>()
    }

    #[cold]
    fn add_program(&mut self, hash: B256, code: &Bytecode, spec: SpecId) -> Option<usize> {
        let jump_targets = code.legacy_jump_table()?.clone();
        let length = code.bytes_slice().len();
        self.program_bytes += size_of::<Program>() + length * (size_of::<u32>() + 2);
        let (entries, leanings) = (vec![0; length], vec![0; length]);
        self.programs.push(Program { code: code.clone(), jump_targets, spec, entries, leanings });
        self.by_hash.insert(hash, Acquaintance::Program(self.programs.len() - 1));
        Some(self.programs.len() - 1)
    }

    fn translate_if_hot(&mut self, program: usize, pc: usize, stepper: &Stepper<'_>) -> Option<usize> {
        let program = &mut self.programs[program];
        if program.entries[pc] < self.warm_up {
            program.entries[pc] += 1;
            return None;
        }
        let prices = Prices { fixed: stepper.instructions.gas_table(), dynamic: &stepper.ctx.cfg.gas_params };
        let start = self.ops.len();
        lower::lower(Block::follow(program, pc, prices, &mut self.arena), &mut self.ops);
        program.entries[pc] = HAS_BLOCK + start as u32;
        Some(start)
    }
}
