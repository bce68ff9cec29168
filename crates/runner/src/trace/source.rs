//! From an offset in a contract's code to its place in the sources.

use super::Statement;
use revm::bytecode::opcode::{
    CALL, CALLCODE, CREATE, CREATE2, DELEGATECALL, JUMPDEST, JUMPI, OpCode, STATICCALL,
};
use skribe_build::{
    FunctionRange,
    sourcemap::{Jump, SourceMap},
};
use skribe_config::Config;
use std::{
    ops::{Range, RangeInclusive},
    path::{Component, Path, PathBuf},
    sync::OnceLock,
};

/// Where package managers put other people's code, whether or not `libs` says so.
const PACKAGE_FOLDERS: [&str; 2] = ["node_modules", "dependencies"];

/// A piece of one file of a compiler run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Span {
    pub file: u32,
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub(super) fn contains(self, other: Self) -> bool {
        self.file == other.file && self.start <= other.start && other.end <= self.end
    }

    pub(super) fn range(self) -> Range<usize> {
        self.start..self.end
    }

    /// Another piece of the same file.
    pub(super) fn moved_to(self, Range { start, end }: Range<usize>) -> Self {
        Self { start, end, ..self }
    }
}

pub(super) struct Instruction {
    pc: usize,
    pub opcode: u8,
    /// The last bytes of what it pushes.
    immediate: usize,
    pub span: Option<Span>,
    pub jump: Jump,
    /// Whether it and all before it in its block have the span of the block's `JUMPDEST`.
    pub continues_block: bool,
}

impl Instruction {
    pub(super) fn starts_frame(&self) -> bool {
        matches!(self.opcode, CALL | CALLCODE | DELEGATECALL | STATICCALL | CREATE | CREATE2)
    }
}

/// Creation or runtime code, with its source map laid over it.
pub(super) struct Program {
    pub build_id: String,
    instructions: Vec<Instruction>,
    /// solc pushes all targets of jumps at one width.
    label_push: Option<u8>,
}

impl Program {
    pub(super) fn new(build_id: String, code: &[u8], map: &SourceMap) -> Self {
        let mut instructions = Vec::<Instruction>::with_capacity(map.len());
        let mut pc = 0;
        for element in map {
            let Some(&opcode) = code.get(pc) else { break };
            let start = element.offset() as usize;
            let span =
                element.index().map(|file| Span { file, start, end: start + element.length() as usize });
            let continues_block = opcode == JUMPDEST
                || instructions.last().is_some_and(|last| last.continues_block && last.span == span);
            let size = OpCode::new(opcode).map_or(0, |opcode| opcode.info().immediate_size().into());
            let immediate =
                code[pc + 1..].iter().take(size).fold(0, |high, low| high << 8 | usize::from(*low));
            instructions.push(Instruction {
                pc,
                opcode,
                immediate,
                span,
                jump: element.jump(),
                continues_block,
            });
            pc += 1 + size;
        }
        let label_push =
            instructions.windows(2).find(|pair| pair[1].opcode == JUMPI).map(|pair| pair[0].opcode);
        Self { build_id, instructions, label_push }
    }

    /// The label that `instruction` may push, or where it goes on if it is a branch that is not taken.
    pub(super) fn offset_named_by(&self, instruction: &Instruction) -> Option<usize> {
        match instruction.opcode {
            JUMPI => Some(instruction.pc + 1),
            opcode => (Some(opcode) == self.label_push).then_some(instruction.immediate),
        }
    }

    pub(super) fn between(&self, pcs: RangeInclusive<usize>) -> &[Instruction] {
        let rest = &self.instructions[self.instructions.partition_point(|it| it.pc < *pcs.start())..];
        &rest[..rest.partition_point(|it| it.pc <= *pcs.end())]
    }

    pub(super) fn at(&self, pc: usize) -> Option<&Instruction> {
        self.between(pc..=pc).first()
    }
}

pub(super) struct SourceFile {
    pub path: PathBuf,
    pub is_dependency: bool,
    text: String,
    contracts: OnceLock<Vec<(String, Range<usize>)>>,
    functions: OnceLock<Vec<FunctionRange>>,
}

impl SourceFile {
    /// `path` is relative to the root, if the file is under it.
    pub(super) fn read(config: &Config, path: &Path) -> Option<Self> {
        let absolute = config.root.join(path);
        let is_foreign =
            |part| !matches!(part, Component::Normal(name) if !PACKAGE_FOLDERS.iter().any(|it| name == *it));
        let is_dependency = path.components().next().is_some_and(is_foreign)
            || config.paths.libs.iter().any(|libs| absolute.starts_with(libs));
        // The compiler was given the text with these line ends, so its offsets count them.
        let text = skribe_config::read_text(&absolute).ok()?.replace("\r\n", "\n");
        Some(Self {
            path: path.to_owned(),
            is_dependency,
            text,
            contracts: OnceLock::new(),
            functions: OnceLock::new(),
        })
    }

    pub(super) fn text_of(&self, span: Span) -> Option<&str> {
        self.text.get(span.range())
    }

    /// The offsets at which the lines up to that of `span` start.
    pub(super) fn line_starts(&self, span: Span) -> Option<Vec<usize>> {
        let breaks = self.text.get(..span.start)?.match_indices('\n');
        Some(std::iter::once(0).chain(breaks.map(|(at, _)| at + 1)).collect())
    }

    /// The code of each line that `range` touches, without margins and comment, and the offset of its start.
    pub(super) fn lines(&self, range: Range<usize>) -> impl Iterator<Item = (usize, &str)> {
        let first = self.text.get(..range.start).and_then(|before| before.rfind('\n')).map_or(0, |at| at + 1);
        self.text[first..].split_inclusive('\n').scan(first, move |next, line| {
            let start = std::mem::replace(next, *next + line.len());
            (start < range.end)
                .then(|| (*next - line.trim_start().len(), line.split("//").next().unwrap_or(line).trim()))
        })
    }

    pub(super) fn statement_at(&self, span: Span, is_approximate: bool) -> Option<Statement> {
        let starts = self.line_starts(span)?;
        let source = self.text[*starts.last()?..].lines().next()?.trim().to_owned();
        Some(Statement { file: self.path.clone(), line: starts.len(), source, is_approximate })
    }

    /// Whether `span` lies in the value of a constant, which is compiled into each statement that uses it.
    pub(super) fn is_in_constant(&self, span: Span) -> bool {
        let declaration =
            self.text.get(..span.start).and_then(|before| before.rsplit([';', '{', '}']).next());
        let code = declaration.unwrap_or_default().lines().filter_map(|line| line.split("//").next());
        code.flat_map(str::split_whitespace).any(|word| word == "constant")
    }

    /// The name of the contract or library that `span` lies in.
    pub(super) fn contract_around(&self, span: Span) -> Option<&str> {
        let contracts = self.contracts.get_or_init(|| skribe_build::contract_ranges(&self.path, &self.text));
        contracts.iter().find(|(_, range)| range.contains(&span.start)).map(|(name, _)| name.as_str())
    }

    /// The function, modifier or constructor that `span` lies in.
    pub(super) fn function_around(&self, span: Span) -> Option<&FunctionRange> {
        self.functions().iter().find(|function| function.range.contains(&span.start))
    }

    /// The function of that name, by preference in the contract that `near` lies in.
    pub(super) fn function_named(&self, name: &str, near: Span) -> Option<&FunctionRange> {
        let named = self.functions().iter().filter(|function| function.name == name);
        named.min_by_key(|it| {
            self.contract_around(near.moved_to(it.range.clone())) != self.contract_around(near)
        })
    }

    fn functions(&self) -> &[FunctionRange] {
        self.functions.get_or_init(|| skribe_build::function_ranges(&self.path, &self.text))
    }
}

pub(super) fn words(source: &str) -> impl Iterator<Item = &str> {
    source.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '$').filter(|word| !word.is_empty())
}
