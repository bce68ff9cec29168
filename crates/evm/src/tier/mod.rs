//! A faster way to revm's results: code that runs often is translated into blocks of register ops.
//!
//! [`block`] follows the bytecode, [`graph`] simplifies what it computes, [`lower`] writes the ops and
//! [`run`] runs them. State and calls have [`shortcuts`] for their usual cases. The rest still runs revm's own
//! instructions, and so does any block that could meet a limit of the stack.

mod arena;
mod arithmetic;
mod block;
mod graph;
mod hashes;
mod loader;
mod lower;
mod memory;
mod modular;
mod op;
mod paths;
mod program;
mod run;
mod services;
mod shortcuts;
mod uses;

pub use loader::is_same_state;

pub use op::Kind as Operation;
pub(crate) use {arithmetic::evaluate, block::binary_kind};

use crate::{OpcodeSet, stepping::Stepper};
use alloy_primitives::{
    B256,
    map::{B256Map, HashMap},
};
use arena::Arena;
use block::{Block, Prices};
use op::Op;
use program::Program;
use revm::{
    bytecode::{Bytecode, opcode::*},
    interpreter::{InstructionResult, Interpreter, Stack, interpreter_types::Jumps},
    primitives::hardfork::SpecId,
};
use run::Pause;
use std::time::{Duration, Instant};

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
/// What the dearest `EXP` costs. A meter that is held below it could stop an op that is not charged singly.
const DEAREST_PURE_GAS: u64 = 1610;
/// A worker starts afresh when its translations take up this much, as most are for suites that have ended.
const USUAL_BYTES: usize = 6 << 20;
/// Those that came about this quickly are likely to be in use, and may take up more.
const SHORTEST_LIFE: Duration = Duration::from_millis(150);
const MAX_BYTES: usize = 24 << 20;

/// One worker's translations.
pub struct Tier {
    /// How often the interpreter starts at a pc before a block is made for it.
    warm_up: u32,
    started: Instant,
    by_hash: B256Map<usize>,
    by_length: HashMap<usize, Relatives>,
    programs: Vec<Program>,
    program_bytes: usize,
    ops: Vec<Op>,
    paths: paths::Paths,
    arena: Arena,
    hashes: hashes::Hashes,
    modular: modular::Modular,
    pub(crate) loader: loader::Loader,
    /// The stack that revm's instructions see when a block delegates to them.
    operands: Stack,
}

/// Codes of one length, which are likely to be deployments of one contract.
#[derive(Default)]
struct Relatives {
    latest_program: Option<usize>,
    /// The jumps that those without a program have made. Much code never runs long enough to be worth one.
    jumps: u32,
}

impl Default for Tier {
    fn default() -> Self {
        Self::with_warm_up(DEFAULT_WARM_UP)
    }
}

impl Tier {
    pub fn with_warm_up(warm_up: u32) -> Self {
        let (by_hash, by_length, programs, ops, paths, arena, hashes, modular) = Default::default();
        Self {
            warm_up,
            started: Instant::now(),
            by_hash,
            by_length,
            programs,
            program_bytes: 0,
            ops,
            paths,
            arena,
            hashes,
            modular,
            loader: Default::default(),
            operands: Stack::new(),
        }
    }

    /// Runs the frame until it stops. Returns nothing if it leaves the frame to the interpreter.
    pub(crate) fn run(
        &mut self,
        stepper: &mut Stepper<'_>,
        interpreter: &mut Interpreter,
    ) -> Option<InstructionResult> {
        let spec = interpreter.runtime_flag.spec_id;
        let is_starved = stepper.held.is_some_and(|held| held.remaining() < DEAREST_PURE_GAS);
        if stepper.watched.overlaps(&TRANSLATED) || is_starved || !spec.is_enabled_in(SpecId::PETERSBURG) {
            return None;
        }
        let hash = interpreter.bytecode.hash()?;
        let program = match self.by_hash.get(&hash) {
            Some(&index) if self.programs[index].spec == spec => index,
            _ => match self.get_acquainted(hash, stepper, interpreter) {
                Ok(index) => index?,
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
        let block =
            self.programs[program].block_at(pc).or_else(|| self.translate_if_hot(program, pc, stepper));
        if let Some(block) = block
            && run::run(self, program, block, stepper, interpreter)? == Pause::Untranslated
        {
            return Ok(());
        }
        shortcuts::call(&self.loader, stepper, interpreter)
            .unwrap_or_else(|| self.programs[program].interpret(stepper, interpreter))
    }

    /// Finds a program for code that has none: a relative's, or a new one once the code has earned it.
    #[inline(never)]
    fn get_acquainted(
        &mut self,
        hash: B256,
        stepper: &mut Stepper<'_>,
        interpreter: &mut Interpreter,
    ) -> Result<Option<usize>, InstructionResult> {
        if self.is_full() {
            *self = Self::with_warm_up(self.warm_up);
        }
        let (code, spec) = (Bytecode::clone(&interpreter.bytecode), interpreter.runtime_flag.spec_id);
        let relatives = self.by_length.entry(code.len()).or_default();
        let mut immutables = Default::default();
        if let Some(index) = relatives.latest_program
            && let relative = &self.programs[index]
            && let Some(differing) = relative.differing_words(&code).filter(|_| relative.spec == spec)
        {
            if differing.iter().all(|pc| relative.immutables.contains(pc)) {
                self.by_hash.insert(hash, index);
                return Ok(Some(index));
            }
            immutables = relative.immutables.iter().copied().chain(differing).collect();
        }

        while relatives.jumps < self.warm_up * JUMPS_PER_WARM_UP {
            relatives.jumps += u32::from(matches!(interpreter.bytecode.opcode(), JUMP | JUMPI));
            stepper.step(interpreter)?;
        }
        let Some(program) = Program::new(&code, spec, immutables) else { return Ok(None) };
        *relatives = Relatives { latest_program: Some(self.programs.len()), jumps: 0 };
        self.by_hash.insert(hash, self.programs.len());
        self.program_bytes += program.size();
        self.programs.push(program);
        Ok(relatives.latest_program)
    }

    fn is_full(&self) -> bool {
        let bytes = self.bytes();
        bytes > MAX_BYTES || (bytes > USUAL_BYTES && self.started.elapsed() > SHORTEST_LIFE)
    }

    fn bytes(&self) -> usize {
        self.program_bytes
            + size_of_val(&self.ops[..])
            + self.paths.size()
            + size_of_val(&self.arena.words[..])
            // Each case may bring a new hash, and a table has spare room.
            + self.by_hash.len() * 8 * size_of::<(B256, usize)>()
    }

    #[inline(never)]
    fn translate_if_hot(&mut self, program: usize, pc: usize, stepper: &Stepper<'_>) -> Option<usize> {
        let program = &mut self.programs[program];
        if program.count_start(pc) < self.warm_up {
            return None;
        }
        let prices = Prices { fixed: stepper.instructions.gas_table(), dynamic: &stepper.ctx.cfg.gas_params };
        let start = self.ops.len();
        let block = Block::follow(program, pc, prices, &mut self.arena, &mut self.paths);
        lower::lower(block, &mut self.ops);
        program.set_block(pc, start);
        Some(start)
    }
}
