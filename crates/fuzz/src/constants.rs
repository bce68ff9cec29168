use crate::literals::{Literal, Literals};
use alloy_primitives::{
    B256, U256,
    map::{B256Map, IndexSet},
};
use parking_lot::RwLock;
use std::sync::Arc;

/// Test contracts embed the code of all that they deploy. That code is scanned where it is deployed.
const MAX_SCANNED_CODE: usize = 24 * 1024;
/// Invariant runs can deploy endless variants of a contract, each with other immutables.
const MAX_REMEMBERED_CODES: usize = 4096;
const PUSH1: u8 = 0x60;
const PUSH32: u8 = 0x7f;

/// The values written in a suite's source and in bytecode. All of the suite's dictionaries share one.
#[derive(Debug, Default)]
pub struct Constants {
    pub(crate) literals: Literals,
    operands: Arc<RwLock<B256Map<Arc<[U256]>>>>,
}

impl Constants {
    /// Constants with other literals, which share the code that has been scanned with these.
    ///
    /// Keeps the first `max_literals`. Inputs depend on their order, so it must be the same on every machine.
    pub fn with_literals<'a>(
        &self,
        literals: impl IntoIterator<Item = Literal<'a>>,
        max_literals: usize,
    ) -> Self {
        let mut constants = Self { literals: Literals::default(), operands: Arc::clone(&self.operands) };
        literals.into_iter().take(max_literals).for_each(|literal| constants.literals.add(literal));
        constants
    }

    /// The string literal that has this hash. The optimiser leaves only the hash in the code.
    pub fn preimage(&self, hash: B256) -> Option<&[u8]> {
        self.literals.hashed.get(&hash).map(|&index| &self.literals.strings[index][..])
    }

    /// The distinct PUSH operands of `code`, with their neighbours.
    pub(crate) fn operands(&self, code_hash: B256, code: &[u8]) -> Arc<[U256]> {
        if let Some(known) = self.operands.read().get(&code_hash) {
            return Arc::clone(known);
        }
        let operands = scan(without_metadata(code));
        let mut remembered = self.operands.write();
        if remembered.len() < MAX_REMEMBERED_CODES {
            remembered.insert(code_hash, Arc::clone(&operands));
        }
        operands
    }
}

fn scan(code: &[u8]) -> Arc<[U256]> {
    let mut rest = &code[..code.len().min(MAX_SCANNED_CODE)];
    let mut operands = IndexSet::<U256>::default();
    while let Some((&opcode, after)) = rest.split_first() {
        rest = after;
        if (PUSH1..=PUSH32).contains(&opcode) {
            let Some(operand) = rest.split_off(..=usize::from(opcode - PUSH1)) else { break };
            operands.insert(U256::from_be_slice(operand));
        }
    }
    let words: IndexSet<U256> =
        operands.into_iter().filter(|word| !word.is_zero() && !is_probe(word)).flat_map(around).collect();
    words.into_iter().collect()
}

/// The probes of an instrumented build, which would crowd out the contract's own values.
fn is_probe(word: &U256) -> bool {
    *word >> 24 == 0xc0de_5c2b_u32
}

/// A word and the two beside it, which decide the comparisons that it is part of.
pub(crate) fn around(word: U256) -> [U256; 3] {
    [word, word.wrapping_sub(U256::ONE), word.wrapping_add(U256::ONE)]
}

/// solc ends code with a small CBOR map and that map's length. Its hash changes with every comment.
fn without_metadata(code: &[u8]) -> &[u8] {
    let Some((rest, len)) = code.split_last_chunk() else { return code };
    match rest.len().checked_sub(u16::from_be_bytes(*len).into()).map(|start| rest.split_at(start)) {
        Some((program, [0xa1..=0xa5, 0x60..=0x77, ..])) => program,
        _ => code,
    }
}
