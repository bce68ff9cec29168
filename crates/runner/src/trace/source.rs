//! From an offset in a contract's code to its place in the sources.

use super::Statement;
use revm::bytecode::opcode::{CALL, CALLCODE, CREATE, CREATE2, DELEGATECALL, JUMPDEST, OpCode, STATICCALL};
use skribe_build::sourcemap::{Jump, SourceMap};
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
}

pub(super) struct Instruction {
    pc: usize,
    pub span: Option<Span>,
    pub jump: Jump,
    pub starts_frame: bool,
    /// Whether it and all before it in its block have the span of the block's `JUMPDEST`.
    pub continues_block: bool,
}

/// Creation or runtime code, with its source map laid over it.
pub(super) struct Program {
    pub build_id: String,
    instructions: Vec<Instruction>,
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
            let starts_frame =
                matches!(opcode, CALL | CALLCODE | DELEGATECALL | STATICCALL | CREATE | CREATE2);
            instructions.push(Instruction { pc, span, jump: element.jump(), starts_frame, continues_block });
            pc += 1 + OpCode::new(opcode).map_or(0, |opcode| opcode.info().immediate_size().into());
        }
        Self { build_id, instructions }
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
        Some(Self { path: path.to_owned(), is_dependency, text, contracts: OnceLock::new() })
    }

    pub(super) fn text_of(&self, span: Span) -> Option<&str> {
        self.text.get(span.start..span.end)
    }

    /// The offsets at which the lines up to that of `span` start.
    pub(super) fn line_starts(&self, span: Span) -> Option<Vec<usize>> {
        let breaks = self.text.get(..span.start)?.match_indices('\n');
        Some(std::iter::once(0).chain(breaks.map(|(at, _)| at + 1)).collect())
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
}
