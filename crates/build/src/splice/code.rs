//! Unlinked bytecode, taken apart into instructions.

use std::ops::Range;

use alloy_primitives::hex;
use foundry_compilers::{
    artifacts::{Bytecode, BytecodeObject, Offsets},
    utils::library_hash_placeholder,
};
use revm::bytecode::opcode::{self, OpCode};
use serde::{Deserialize, Serialize};

use crate::{
    artifact::{LibraryName, decode},
    files::{Digest, digest_of},
};

/// Bytes, with zeros at the places that take the address of a library.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Blob {
    pub bytes: Vec<u8>,
    /// In the order of their offsets.
    links: Vec<(usize, LibraryName)>,
}

/// The creation or runtime code of a contract: instructions, then the data that they copy.
#[derive(Clone)]
pub(super) struct Code {
    pub blob: Blob,
    pub instructions: Vec<Instruction>,
}

#[derive(Clone, Copy)]
pub(super) struct Instruction {
    pub offset: usize,
    pub opcode: u8,
    /// The number that it pushes, if that could be an offset or a size.
    pub value: Option<u32>,
}

/// All of a code that bears on the contracts that embed it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Footprint {
    pub digest: Digest,
    pub size: usize,
    pub last_label: usize,
}

impl Blob {
    pub(super) fn slice(&self, range: Range<usize>) -> Self {
        let links = self.links.iter().filter(|(at, _)| range.contains(at));
        let links = links.map(|(at, library)| (at - range.start, library.clone())).collect();
        Self { bytes: self.bytes[range].to_vec(), links }
    }

    pub(super) fn append(&mut self, other: &Self) {
        let start = self.bytes.len();
        self.links.extend(other.links.iter().map(|(at, library)| (start + at, library.clone())));
        self.bytes.extend(&other.bytes);
    }

    /// Writes it as solc does.
    pub(super) fn store(&self, code: &mut Bytecode) {
        code.link_references.clear();
        if self.links.is_empty() {
            code.object = BytecodeObject::Bytecode(self.bytes.clone().into());
            return;
        }
        let mut text = hex::encode(&self.bytes);
        for (at, LibraryName { source, name }) in &self.links {
            let source = source.to_string_lossy().into_owned();
            let placeholder = format!("__{}__", library_hash_placeholder(format!("{source}:{name}")));
            text.replace_range(at * 2..at * 2 + placeholder.len(), &placeholder);
            let places = code.link_references.entry(source).or_default().entry(name.clone()).or_default();
            places.push(Offsets { start: *at as u32, length: 20 });
        }
        code.object = BytecodeObject::Unlinked(text);
    }
}

impl Code {
    /// Only the source map tells where the instructions end: it has an entry for each.
    pub(super) fn new(code: &Bytecode) -> Option<Self> {
        let (bytes, libraries) = decode(&code.object, &code.link_references)?;
        let mut links = Vec::new();
        for (library, places) in libraries {
            links.extend(places.into_iter().map(|place| (place.start, library.clone())));
        }
        links.sort();

        let count = if bytes.is_empty() { 0 } else { code.source_map.as_ref()?.split(';').count() };
        let (mut instructions, mut offset) = (Vec::with_capacity(count), 0);
        for _ in 0..count {
            let mut instruction = Instruction { offset, opcode: *bytes.get(offset)?, value: None };
            let operand = bytes.get(instruction.operand())?;
            if (1..=4).contains(&operand.len()) {
                instruction.value = Some(operand.iter().fold(0, |value, &byte| value << 8 | u32::from(byte)));
            }
            offset = instruction.operand().end;
            instructions.push(instruction);
        }
        Some(Self { blob: Blob { bytes, links }, instructions })
    }

    pub(super) fn footprint(&self) -> Footprint {
        let label = self.instructions.iter().rfind(|instruction| instruction.opcode == opcode::JUMPDEST);
        Footprint {
            digest: digest_of(&self.blob),
            size: self.blob.bytes.len(),
            last_label: label.map_or(0, |label| label.offset),
        }
    }

    /// The push that supplies the stack item `depth` below the top before instruction `at`, if
    /// straight-line code leads from the one to the other.
    pub(super) fn origin(&self, at: usize, mut depth: usize) -> Option<usize> {
        for (at, instruction) in self.instructions[..at].iter().enumerate().rev() {
            let info = OpCode::new(instruction.opcode)?;
            let (inputs, outputs) = (usize::from(info.inputs()), usize::from(info.outputs()));
            depth = match instruction.opcode {
                opcode::JUMPDEST | opcode::JUMP => return None,
                opcode::PUSH1..=opcode::PUSH32 if depth == 0 => return Some(at),
                opcode::DUP1..=opcode::DUP16 => depth.checked_sub(1).unwrap_or(inputs - 1),
                opcode::SWAP1..=opcode::SWAP16 if depth == 0 => inputs - 1,
                opcode::SWAP1..=opcode::SWAP16 if depth == inputs - 1 => 0,
                opcode::SWAP1..=opcode::SWAP16 => depth,
                _ => depth.checked_sub(outputs)? + inputs,
            };
        }
        None
    }

    /// Whether the instructions from `at` on have these opcodes. `PUSH1` stands for any push.
    pub(super) fn reads(&self, at: usize, opcodes: &[u8]) -> bool {
        let found = self.instructions.iter().skip(at).take(opcodes.len());
        found
            .map(|found| if found.width() > 0 { opcode::PUSH1 } else { found.opcode })
            .eq(opcodes.iter().copied())
    }
}

impl Instruction {
    /// The number of bytes that it pushes.
    pub(super) fn width(&self) -> usize {
        match self.opcode {
            opcode::PUSH1..=opcode::PUSH32 => usize::from(self.opcode - opcode::PUSH0),
            _ => 0,
        }
    }

    pub(super) fn operand(&self) -> Range<usize> {
        self.offset + 1..self.offset + 1 + self.width()
    }

    pub(super) fn pushes(&self, number: usize) -> bool {
        self.value.is_some_and(|value| value as usize == number)
    }
}
