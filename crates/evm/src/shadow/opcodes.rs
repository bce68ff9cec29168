//! What each instruction makes of followed values.

use super::{
    Ambient, Frame, Shadow, Slot,
    cells::Cells,
    formula::{Role, Source, Term},
    hashes::{MAX_WORDS, Word},
    range::Range,
};
use crate::{Edge, Operation, stepping::Stepper, tier::binary_kind};
use alloy_primitives::{Address, Selector, U256};
use revm::{
    bytecode::opcode::*,
    interpreter::{InstructionResult, Interpreter, interpreter_types::Jumps},
};

/// Where Solidity keeps the end of used memory. Following that would make every address a term.
const FREE_MEMORY_POINTER: usize = 0x40;
/// Hashes of this many bytes are mostly slots of mappings.
const SLOT_PREIMAGE: usize = 64;
/// An input that is hashed, and decides nothing for this long, is only the seed of a generator.
const STEPS_AFTER_SEEDING: u64 = 1500;

impl Shadow {
    /// Runs an instruction that does more than rearrange the stack.
    pub(super) fn step(
        &mut self,
        frame: &mut Frame,
        stepper: &mut Stepper<'_>,
        interpreter: &mut Interpreter,
    ) -> Result<(), InstructionResult> {
        let (opcode, values) = (interpreter.bytecode.opcode(), interpreter.stack.data());
        let inputs = OpCode::info_by_op(opcode).map_or(0, |info| info.inputs().into());
        let Some(kept) = values.len().checked_sub(inputs) else { return stepper.step(interpreter) };
        let operand = |depth: usize| match values.len().checked_sub(depth + 1) {
            Some(index) if depth < inputs => (frame.stack[index], values[index]),
            _ => (Term::NONE, U256::ZERO),
        };
        let (a, b, c) = (operand(0), operand(1), operand(2));
        self.formula.pc = interpreter.bytecode.pc() as u32;
        match opcode {
            CALL | CALLCODE => {
                let areas = [3, 4, 5, 6].map(|depth| size(operand(depth)));
                self.set_ambient(Ambient::Value, c.0);
                self.call(frame, interpreter, b.1, areas);
            }
            DELEGATECALL | STATICCALL => {
                let areas = [2, 3, 4, 5].map(|depth| size(operand(depth)));
                self.call(frame, interpreter, b.1, areas);
            }
            _ => self.write(opcode, [a, b, c], frame, interpreter),
        }
        frame.stack.truncate(kept);
        stepper.step(interpreter)?;
        if let Some(&result) = interpreter.stack.data().get(kept) {
            frame.stack.push(self.read(opcode, [a, b, c], result, frame, interpreter));
        }
        frame.stack.resize(interpreter.stack.len(), Term::NONE);
        Ok(())
    }

    fn call(&mut self, frame: &mut Frame, interpreter: &Interpreter, target: U256, areas: [usize; 4]) {
        let [start, len, output_start, output_len] = areas;
        frame.output = Some((output_start, output_len));
        self.passed = frame.memory.slice(start, len);
        if self.passed.is_blank() {
            return;
        }
        let selector = Selector::from_slice(&word_at(interpreter, start, 4).to_be_bytes::<32>()[..4]);
        if let Some(meaning) = (self.glossary)(Address::from_word(target.into()), selector) {
            let arguments = [4, 36, 68].map(|offset| {
                let value = word_at(interpreter, start + offset, 32);
                let term = self.passed.load(offset, 32, value, &mut self.formula);
                self.formula.operand(term, value)
            });
            meaning.apply(arguments, &mut self.formula, &mut self.ambient);
        }
    }

    /// Follows an instruction that has no result, or none yet.
    #[inline]
    fn write(&mut self, opcode: u8, [a, b, c]: [Word; 3], frame: &mut Frame, interpreter: &Interpreter) {
        match opcode {
            JUMPI => {
                let other = Edge::new(frame.code_len, interpreter.bytecode.pc(), b.1.is_zero());
                self.formula.require(b.0, Role::Branch(other));
            }
            MSTORE if size(a) == FREE_MEMORY_POINTER => frame.memory.store(size(a), Term::NONE, 32),
            MSTORE => frame.memory.store(size(a), b.0, 32),
            MSTORE8 => frame.memory.store(size(a), b.0, 1),
            CALLDATACOPY => frame.memory.copy(size(a), &frame.input, size(b), size(c)),
            CODECOPY if frame.code_len == 0 => frame.memory.copy(size(a), &frame.input, size(b), size(c)),
            CODECOPY => frame.memory.copy(size(a), &Cells::default(), 0, size(c)),
            RETURNDATACOPY => frame.memory.copy(size(a), &frame.returned, size(b), size(c)),
            MCOPY => frame.memory.copy(size(a), &frame.memory.slice(size(b), size(c)), 0, size(c)),
            SSTORE | TSTORE if b.0.is_followed() => {
                _ = self.stored.insert(slot(interpreter, a, opcode == TSTORE), b.0)
            }
            SSTORE | TSTORE => _ = self.stored.remove(&slot(interpreter, a, opcode == TSTORE)),
            RETURN | REVERT => self.passed = frame.memory.slice(size(a), size(b)),
            CREATE | CREATE2 => {
                self.set_ambient(Ambient::Value, a.0);
                self.passed = frame.memory.slice(size(b), size(c));
            }
            _ => {}
        }
    }

    /// The term for an instruction's `result`.
    #[inline]
    fn read(
        &mut self,
        opcode: u8,
        operands: [Word; 3],
        result: U256,
        frame: &Frame,
        interpreter: &Interpreter,
    ) -> Term {
        let [a, b, _] = operands;
        let known = match opcode {
            ADD..=SAR if operands.iter().all(|(term, _)| *term == Term::NONE) => return Term::NONE,
            ADD..=SAR => return self.compute(opcode, operands, result),
            MLOAD => return frame.memory.load(size(a), 32, result, &mut self.formula),
            CALLDATALOAD => return frame.input.load(size(a), 32, result, &mut self.formula),
            CALLDATASIZE => return Term::LAYOUT,
            KECCAK256 => return self.hash(size(a), b, result, frame, interpreter),
            SLOAD | TLOAD => {
                let stored =
                    self.stored.get(&slot(interpreter, a, opcode == TLOAD)).copied().unwrap_or_default();
                // More calls could take it further than these did.
                self.formula.set_range(self.formula.confirmed(stored, result), Range::ANY);
                stored
            }
            CALLER | ORIGIN => self.ambient[Ambient::Sender as usize],
            CALLVALUE => frame.value,
            TIMESTAMP => self.ambient[Ambient::Timestamp as usize],
            NUMBER => self.ambient[Ambient::BlockNumber as usize],
            _ => return Term::NONE,
        };
        self.formula.confirmed(known, result)
    }

    fn compute(&mut self, opcode: u8, [a, b, c]: [Word; 3], result: U256) -> Term {
        let formula = &mut self.formula;
        if a.0 == Term::LAYOUT || b.0 == Term::LAYOUT {
            return Term::LAYOUT;
        }
        if matches!(opcode, EQ | SUB | XOR)
            && [a, b].iter().any(|(term, _)| formula[*term].source == Source::Hash)
            && let Some(same) = self.hashes.compare(a.1, b.1, formula)
        {
            // A difference of hashes only ever serves as a condition, for which any other value will do.
            return if opcode == EQ { same } else { formula.with_constant(Operation::Eq, same, U256::ZERO) };
        }
        if ![a, b, c].iter().any(|(term, _)| formula.varies(*term)) {
            return Term::NONE;
        }
        let x = formula.operand(a.0, a.1);
        let y = formula.operand(b.0, if opcode == NOT { U256::MAX } else { b.1 });
        let source = match opcode {
            GT => Source::Binary(Operation::Lt, y, x),
            SGT => Source::Binary(Operation::SLt, y, x),
            ISZERO => Source::Binary(Operation::Eq, x, y),
            NOT => Source::Binary(Operation::Xor, x, y),
            EXP => Source::Power(x, y),
            ADDMOD => Source::Modular(Operation::AddMod, x, y, formula.operand(c.0, c.1)),
            MULMOD => Source::Modular(Operation::MulMod, x, y, formula.operand(c.0, c.1)),
            _ => Source::Binary(binary_kind(opcode), x, y),
        };
        formula.simplified(source, result)
    }

    fn hash(
        &mut self,
        start: usize,
        length: Word,
        hash: U256,
        frame: &Frame,
        interpreter: &Interpreter,
    ) -> Term {
        let len = size(length);
        if len > 32 * MAX_WORDS && !self.formula.varies(length.0) {
            return Term::NONE;
        }
        let words = (0..len).step_by(32).take(MAX_WORDS).map(|offset| {
            let (start, len) = (start + offset, (len - offset).min(32));
            let value = word_at(interpreter, start, len);
            (frame.memory.load(start, len, value, &mut self.formula), value)
        });
        let words = words.collect();
        let term = self.hashes.add(hash, length, words, &mut self.formula);
        if term != Term::NONE && len != SLOT_PREIMAGE {
            self.patience = self.patience.min(self.steps + STEPS_AFTER_SEEDING);
        }
        term
    }
}

/// Sizes that no memory could have are all alike.
#[inline]
fn size((_, value): Word) -> usize {
    value.saturating_to::<u32>() as usize
}

fn slot(interpreter: &Interpreter, (_, key): Word, is_transient: bool) -> Slot {
    (interpreter.input.target_address, key, is_transient)
}

/// `len` bytes of memory with zeros after them.
fn word_at(interpreter: &Interpreter, start: usize, len: usize) -> U256 {
    let memory = interpreter.memory.context_memory();
    let bytes = memory.get(start..).unwrap_or_default();
    let (mut word, len) = ([0; 32], len.min(bytes.len()));
    word[..len].copy_from_slice(&bytes[..len]);
    U256::from_be_bytes(word)
}
