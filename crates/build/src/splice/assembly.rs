//! Replaces the code that one contract's code embeds, as solc's assembler would have placed it.
//!
//! Legacy code is laid out as instructions, `INVALID`, pieces (embedded codes, then long
//! constants) and a metadata trailer. The instructions know of a piece only by pushes of its
//! offset and size, which feed a `CODECOPY`. Every function here gives `None` at the first thing
//! that it cannot account for.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use revm::bytecode::opcode::{
    ADD, CODECOPY, CODESIZE, DUP1, DUP4, INVALID, JUMP, JUMPDEST, PUSH1, RETURN, SUB, SWAP1,
};
use semver::Version;

use super::{
    code::{Blob, Code, Footprint},
    widths::{Change, Widths, bytes_for},
};
use crate::{files::digest_of, units::Part};

/// The routine through which solc copies another contract's code, and nothing else, to memory.
pub(super) const COPY_CONTRACT: [u8; 9] = [JUMPDEST, PUSH1, DUP1, PUSH1, DUP4, CODECOPY, ADD, SWAP1, JUMP];
const COPY_IN_ROUTINE: usize = 5;

/// A code that the one being spliced may embed.
#[derive(Clone, Copy)]
pub(super) struct Embedded<'a> {
    pub old: Footprint,
    pub new: &'a Code,
    /// Whether this is the runtime code that the creation code returns.
    pub is_own: bool,
}

/// A stretch of data, with the pushes that refer to it, by their positions among the instructions.
#[derive(Default)]
struct Piece {
    size: usize,
    offset_pushes: BTreeSet<usize>,
    size_pushes: BTreeSet<usize>,
    /// For each copy of it, whether that goes through [`COPY_CONTRACT`].
    as_contract: Vec<bool>,
}

pub(super) struct Assembly<'a> {
    code: &'a Code,
    part: Part,
    /// By offset.
    pieces: BTreeMap<usize, Piece>,
    /// The pushes of the whole code's size, after which a constructor finds its arguments.
    end_pushes: BTreeSet<usize>,
    data: Range<usize>,
}

impl<'a> Assembly<'a> {
    pub(super) fn new(code: &'a Code, part: Part) -> Option<Self> {
        let (bytes, end) = (&code.blob.bytes, code.instructions.last()?.operand().end);
        if bytes.get(end).is_some_and(|&separator| separator != INVALID) {
            return None;
        }
        let start = bytes.len().min(end + 1);
        let (pieces, end_pushes) = Default::default();
        let mut assembly = Self { code, part, pieces, end_pushes, data: start..start };
        for (at, instruction) in code.instructions.iter().enumerate() {
            if instruction.opcode == CODECOPY {
                assembly.note_copy(at)?;
            } else if instruction.pushes(bytes.len()) && code.reads(at + 1, &[CODESIZE, SUB]) {
                assembly.end_pushes.insert(at);
            }
        }

        // Unless the pieces and the trailer fill the data exactly, something was overlooked.
        for (&offset, piece) in &assembly.pieces {
            assembly.data.end = (offset == assembly.data.end).then_some(offset + piece.size)?;
        }
        let is_trailer = match bytes.get(assembly.data.end..)?.split_last_chunk() {
            Some((cbor, &size)) => {
                part == Part::Runtime && cbor.len() == usize::from(u16::from_be_bytes(size))
            }
            None => assembly.data.end == bytes.len(),
        };
        (is_trailer && (part == Part::Creation || assembly.end_pushes.is_empty())).then_some(assembly)
    }

    /// The size of the metadata at the end.
    pub(super) fn trailer_size(&self) -> usize {
        self.code.blob.bytes.len() - self.data.end
    }

    fn note_copy(&mut self, at: usize) -> Option<()> {
        let code = self.code;
        let operand = |depth| {
            let push = code.origin(at, depth)?;
            Some((push, code.instructions[push].value? as usize))
        };
        // Any other copy is the program's own business, and none of the assembler's.
        let in_data = self.data.start..=code.blob.bytes.len();
        let Some((offset_push, offset)) = operand(1).filter(|(_, offset)| in_data.contains(offset)) else {
            return Some(());
        };
        if offset == code.blob.bytes.len() {
            self.end_pushes.insert(offset_push);
            return Some(());
        }
        let (size_push, size) = operand(2)?;
        let piece = self.pieces.entry(offset).or_insert(Piece { size, ..Piece::default() });
        piece.offset_pushes.insert(offset_push);
        piece.size_pushes.insert(size_push);
        piece
            .as_contract
            .push(at.checked_sub(COPY_IN_ROUTINE).is_some_and(|at| code.reads(at, &COPY_CONTRACT)));
        (piece.size == size).then_some(())
    }

    /// The code with the new form of all that it embeds.
    pub(super) fn splice(&self, embedded: &[Embedded<'_>], version: &Version) -> Option<Code> {
        let old = &self.code.blob;
        let mut new = old.slice(0..self.data.start);
        let mut placed: Vec<usize> = Vec::new();
        for (&offset, piece) in &self.pieces {
            let contents = old.slice(offset..offset + piece.size);
            let start = new.bytes.len();
            self.rewrite(&mut new, &piece.offset_pushes, offset, start)?;
            match identify(&contents, embedded) {
                Identity::Data if !piece.as_contract.contains(&true) => new.append(&contents),
                Identity::Data | Identity::Ambiguous => return None,
                Identity::Code(at) => {
                    // solc stores equal codes once.
                    if placed.iter().any(|&other| embedded[other].new.blob == embedded[at].new.blob) {
                        return None;
                    }
                    self.resize(&mut new, piece, &embedded[at])?;
                    new.append(&embedded[at].new.blob);
                    placed.push(at);
                }
            }
        }
        new.append(&old.slice(self.data.end..old.bytes.len()));
        if self.part == Part::Creation {
            let end = new.bytes.len();
            self.rewrite(&mut new, &self.end_pushes, old.bytes.len(), end)?;
        }

        let is_placed = |code: &Embedded<'_>| placed.iter().any(|&at| embedded[at].old == code.old);
        let has_runtime = embedded.iter().all(|code| !code.is_own || is_placed(code));
        let changes = embedded.iter().enumerate().map(|(at, code)| Change {
            old: code.old,
            new: code.new.footprint(),
            is_placed: placed.contains(&at),
        });
        let widths = Widths {
            code: self.code,
            part: self.part,
            version,
            offset_width: self.offset_width(),
            constants: self.data.len() - placed.iter().map(|&at| embedded[at].old.size).sum::<usize>(),
            trailer: self.trailer_size(),
        };
        let is_exact = has_runtime && widths.survive(&changes.collect::<Vec<_>>());
        is_exact.then(|| Code { blob: new, instructions: self.code.instructions.clone() })
    }

    fn offset_width(&self) -> Option<usize> {
        let push = self.pieces.values().next()?.offset_pushes.first()?;
        Some(self.code.instructions[*push].width())
    }

    /// Changes the pushes of an offset. Another such push may be a constant, or may not.
    fn rewrite(&self, new: &mut Blob, pushes: &BTreeSet<usize>, from: usize, to: usize) -> Option<()> {
        let width = self.offset_width()?;
        let instructions = self.code.instructions.iter().enumerate();
        let alike = instructions.filter(|(_, push)| push.pushes(from) && push.width() == width);
        if from != to && !alike.map(|(at, _)| at).eq(pushes.iter().copied()) {
            return None;
        }
        self.set(new, pushes, to)
    }

    fn resize(&self, new: &mut Blob, piece: &Piece, code: &Embedded<'_>) -> Option<()> {
        let mut pushes = piece.size_pushes.clone();
        if code.is_own {
            let instructions = || self.code.instructions.iter().enumerate();
            let returns = instructions().filter(|(_, instruction)| instruction.opcode == RETURN);
            let returned: Vec<_> = returns.filter_map(|(at, _)| self.code.origin(at, 1)).collect();
            for (at, _) in instructions().filter(|(_, push)| push.pushes(piece.size)) {
                if returned.contains(&at) {
                    pushes.insert(at);
                } else if !pushes.contains(&at) && code.new.blob.bytes.len() != piece.size {
                    return None;
                }
            }
        } else if piece.as_contract.contains(&false) {
            return None;
        }
        // A size is pushed in as few bytes as it takes.
        let size = code.new.blob.bytes.len();
        (bytes_for(size) == bytes_for(piece.size)).then(|| self.set(new, &pushes, size))?
    }

    fn set(&self, new: &mut Blob, pushes: &BTreeSet<usize>, value: usize) -> Option<()> {
        let digits = value.to_be_bytes();
        for push in pushes.iter().map(|&at| self.code.instructions[at]) {
            if bytes_for(value) > push.width() {
                return None;
            }
            new.bytes[push.operand()].copy_from_slice(&digits[digits.len() - push.width()..]);
        }
        Some(())
    }
}

enum Identity {
    Data,
    /// Its position among the embedded codes.
    Code(usize),
    /// Several contracts had this code, and no longer have the same.
    Ambiguous,
}

fn identify(piece: &Blob, embedded: &[Embedded<'_>]) -> Identity {
    let digest = digest_of(piece);
    let mut matches = embedded.iter().enumerate().filter(|(_, code)| code.old.digest == digest);
    match matches.next() {
        None => Identity::Data,
        Some((at, first)) if matches.all(|(_, other)| other.new.blob == first.new.blob) => Identity::Code(at),
        Some(_) => Identity::Ambiguous,
    }
}
