//! Seeing through code that the optimiser merged.
//!
//! Where several blocks are equal up to their end, solc keeps one, with its places in the sources. The
//! instructions that push its address keep their own places. So a jump that lands far from where its target
//! was pushed has entered the twin of the code that the user wrote there.

use super::{
    source::{Instruction, Program, Span, words},
    symbols::Symbols,
};
use alloy_primitives::map::HashMap;
use revm::bytecode::opcode::{JUMPDEST, JUMPI};
use skribe_evm::trace::Path;

/// The place that an instruction stands for on one path.
#[derive(Clone, Copy)]
pub(super) struct Site {
    pub span: Span,
    /// Whether the true place is unknown, and this is the last one before it that is known.
    pub is_approximate: bool,
}

/// An instruction that ran.
#[derive(Clone, Copy)]
pub(super) struct Visit<'a> {
    pub instruction: &'a Instruction,
    detour: Option<Detour>,
}

/// Code that runs in place of its twin.
#[derive(Clone, Copy)]
struct Detour {
    /// Where the path left its own code.
    own: Site,
    /// The same point in the code that was kept.
    kept: Span,
}

/// One frame's way through a program.
pub(super) struct Route<'a> {
    pub symbols: &'a Symbols<'a>,
    pub program: &'a Program,
    /// The function that the frame's selector names.
    pub entry: Option<&'a str>,
}

impl<'a> Route<'a> {
    /// The instructions of `path`, the earliest first.
    pub(super) fn visits(&self, path: &Path) -> Vec<Visit<'a>> {
        let mut visits = Vec::<Visit<'a>>::new();
        // For each offset, the instruction that last prepared to go there.
        let mut leads = HashMap::<usize, Visit<'a>>::default();
        let stretches: Vec<_> = path.stretches().collect();
        for stretch in stretches.into_iter().rev() {
            let mut detour = leads.get(stretch.start()).and_then(|lead| match lead.instruction.opcode {
                JUMPI => lead.detour,
                _ => self.after_jump(*lead, *stretch.start()),
            });
            for instruction in self.program.between(stretch) {
                detour = detour.filter(|detour| !detour.ends_at(instruction));
                let visit = Visit { instruction, detour };
                leads.extend(self.program.offset_named_by(instruction).map(|offset| (offset, visit)));
                visits.push(visit);
            }
        }
        visits
    }

    /// Nothing for an instruction without a place.
    pub(super) fn site(&self, visit: Visit<'_>) -> Option<Site> {
        let span = visit.instruction.span?;
        let twin = visit.detour.and_then(|detour| self.twin(detour, span));
        Some(twin.unwrap_or(Site { span, is_approximate: false }))
    }

    /// The detour that the path is on at `target`, which `push` put on the stack.
    fn after_jump(&self, push: Visit<'_>, target: usize) -> Option<Detour> {
        let (pushed, kept) = (push.instruction.span?, self.program.at(target)?.span?);
        let file = self.symbols.file(self.program, kept)?;
        if kept.contains(pushed) || self.symbols.file(self.program, pushed).is_none() {
            return push.detour;
        }
        let entered = file.function_around(kept)?;
        if entered.range == kept.range() {
            let own = self.function_called(self.site(push)?.span, kept, &entered.name)?;
            return Some(Detour { own: Site { span: own, is_approximate: false }, kept });
        }
        // Neighbouring statements can share a label, such as the end of an `if` and the head of a loop.
        let mut neighbours = self.program.between(target.saturating_sub(1)..=target + 1).iter();
        let is_own = neighbours.any(|it| it.span.is_some_and(|it| pushed.contains(it)));
        if is_own { push.detour } else { Some(Detour { own: self.site(push)?, kept }) }
    }

    /// The function that the code at `call` asked for, if it is not the one that was entered at `kept`.
    fn function_called(&self, call: Span, kept: Span, entered: &str) -> Option<Span> {
        let caller = self.symbols.file(self.program, call)?;
        let called = match caller.function_around(call) {
            // The code that decodes an external function's arguments.
            Some(function) if function.range == call.range() => &function.name,
            Some(_) => words(caller.text_of(call)?).last()?,
            None => self.entry?,
        };
        [kept, call].into_iter().filter(|_| called != entered).find_map(|near| {
            let file = self.symbols.file(self.program, near)?;
            Some(near.moved_to(file.function_named(called, near)?.range.clone()))
        })
    }

    /// The place in the path's own code that `span` stands for. Nothing if it stands for itself.
    fn twin(&self, Detour { own, kept }: Detour, span: Span) -> Option<Site> {
        let kept_file = self.symbols.file(self.program, kept)?;
        // Modifiers and inlined functions are the same text for both.
        let kept_function = kept.moved_to(kept_file.function_around(kept)?.range.clone());
        if !kept_function.contains(span) {
            return None;
        }
        let own_file = self.symbols.file(self.program, own.span)?;
        let own_function = own_file.function_around(own.span)?;
        if span == kept_function {
            return Some(Site { span: own.span.moved_to(own_function.range.clone()), ..own });
        }

        // The twin is the line that reads the same, counting from where the two met.
        let kept_lines: Vec<_> = kept_file.lines(kept.start.min(span.start)..span.start + 1).collect();
        let &(start, text) = kept_lines.last()?;
        let is_first_statement = kept_lines.len() == 1;
        let end = if is_first_statement { own.span.end } else { own_function.range.end };
        let earlier = kept_lines[1..].iter().filter(|(_, other)| *other == text).count().saturating_sub(1);
        let own_lines = own_file.lines(own.span.start..end).skip(usize::from(!is_first_statement));
        Some(match own_lines.filter(|(_, other)| *other == text).nth(earlier) {
            Some((twin, _)) => {
                let offset = twin + span.start.saturating_sub(start);
                Site {
                    span: own.span.moved_to(offset..own_function.range.end.min(offset + span.range().len())),
                    ..own
                }
            }
            None => Site { is_approximate: own.is_approximate || !is_first_statement, ..own },
        })
    }
}

impl Detour {
    /// Whether the branches that were merged join at `instruction`.
    fn ends_at(self, instruction: &Instruction) -> bool {
        let spans_both = |span: Span| span.contains(self.own.span) && span.contains(self.kept);
        instruction.opcode == JUMPDEST && instruction.span.is_some_and(spans_both)
    }
}
