//! Where execution was when it failed, and how it got there.
//!
//! A frame remembers when it last ran each stretch of code between two jumps. That takes memory
//! in proportion to the code, however long the frame runs.

use crate::{Context, OpcodeSet};
use alloy_primitives::{Bytes, Selector, map::HashMap};
use revm::{
    bytecode::opcode::{JUMP, JUMPI},
    interpreter::{CallInputs, FrameInput, Interpreter, InterpreterResult},
};
use std::{cmp::Reverse, ops::RangeInclusive};

pub(super) const JUMPS: OpcodeSet = OpcodeSet::of(&[JUMP, JUMPI]);

/// A frame that jumps this often without reaching new code is taken to be in an endless loop.
const PATIENCE: u32 = 1 << 18;

type Marker = Box<dyn FnMut(&Context, &CallInputs) -> bool>;

pub struct Trail {
    /// Stops following a frame that goes round in circles, for a transaction that may have run out of gas.
    pub lets_loops_go: bool,
    open: Vec<OpenFrame>,
    clock: u64,
    marker: Marker,
    marked: Vec<Path>,
    failed: Vec<Path>,
}

/// The way that one frame took through its code.
#[derive(Clone, Debug, Default)]
pub struct Path {
    /// Empty for a frame that ran none.
    pub code: Bytes,
    pub is_creation: bool,
    pub selector: Option<Selector>,
    /// The first and last instruction of the stretch that it is in.
    current: (usize, usize),
    last_runs: HashMap<(usize, usize), u64>,
}

impl Path {
    /// The stretches that ran, as offsets in the code, the most recent first.
    pub fn stretches(&self) -> impl Iterator<Item = RangeInclusive<usize>> {
        let mut earlier: Vec<_> = self.last_runs.iter().collect();
        earlier.sort_unstable_by_key(|(_, time)| Reverse(**time));
        let earlier = earlier.into_iter().map(|(stretch, _)| *stretch);
        std::iter::once(self.current).chain(earlier).map(|(first, last)| first..=last)
    }
}

#[derive(Default)]
struct OpenFrame {
    path: Path,
    /// How many of its latest jumps ended stretches that it had run before.
    repeats: u32,
    /// If its latest call failed: the data that it reverted with, and the paths that led to that.
    failed_call: Option<(Bytes, Vec<Path>)>,
}

impl Trail {
    /// `marker` is asked after each call whether to remember where that call was made.
    pub fn new(marker: impl FnMut(&Context, &CallInputs) -> bool + 'static) -> Self {
        Self {
            lets_loops_go: false,
            open: Vec::new(),
            clock: 0,
            marker: Box::new(marker),
            marked: Vec::new(),
            failed: Vec::new(),
        }
    }

    /// The frames that passed on the transaction's revert, or else those that were open at the last
    /// marked call. The innermost comes first.
    pub fn finish(self) -> Vec<Path> {
        if self.failed.is_empty() { self.marked } else { self.failed }
    }

    pub(super) fn start_frame(&mut self, ctx: &Context, input: &FrameInput) {
        let path = match input {
            FrameInput::Call(call) => Path {
                selector: call.input.as_bytes(ctx).first_chunk().map(Selector::from),
                ..Path::default()
            },
            _ => Path { is_creation: true, ..Path::default() },
        };
        self.open.push(OpenFrame { path, ..OpenFrame::default() });
    }

    pub(super) fn start_code(&mut self, interpreter: &Interpreter) {
        if let Some(frame) = self.open.last_mut() {
            frame.path.code = interpreter.bytecode.original_bytes();
        }
    }

    #[inline]
    pub(super) fn jump(&mut self, from: usize, to: usize) {
        if let Some(OpenFrame { path, repeats, .. }) = self.open.last_mut() {
            self.clock += 1;
            let is_repeat = path.last_runs.insert((path.current.0, from), self.clock).is_some();
            *repeats = if is_repeat { repeats.saturating_add(1) } else { 0 };
            path.current = (to, to);
        }
    }

    /// Whether the innermost frame is no longer followed.
    #[inline]
    pub(super) fn has_let_go(&self) -> bool {
        self.lets_loops_go && self.open.last().is_some_and(|frame| frame.repeats >= PATIENCE)
    }

    pub(super) fn pause_at(&mut self, pc: usize) {
        let has_let_go = self.has_let_go();
        let Some(OpenFrame { path, repeats, .. }) = self.open.last_mut() else { return };
        if !has_let_go {
            path.current.1 = pc;
        } else if let Some(&(first, _)) =
            path.last_runs.keys().find(|(first, last)| (first.saturating_sub(1)..=*last).contains(&pc))
        {
            // A block that is stopped leaves the counter at its start, and `pc` just before that.
            path.current = (first, pc.max(first));
        } else {
            // The loop did end, and what the frame has run since is unknown.
            (path.current, *repeats) = ((pc, pc), 0);
            path.last_runs.clear();
        }
    }

    pub(super) fn end_frame(&mut self, ctx: &Context, input: &FrameInput, result: &InterpreterResult) {
        let Some(OpenFrame { path, failed_call, .. }) = self.open.pop() else { return };
        let failure = (!result.is_ok()).then(|| {
            let passed_on = failed_call.filter(|(data, _)| *data == result.output);
            let mut paths = passed_on.map(|(_, paths)| paths).unwrap_or_default();
            paths.push(path);
            (result.output.clone(), paths)
        });
        match self.open.last_mut() {
            Some(parent) => parent.failed_call = failure,
            None => self.failed = failure.map(|(_, paths)| paths).unwrap_or_default(),
        }
        if let FrameInput::Call(call) = input
            && (self.marker)(ctx, call)
        {
            self.marked = self.open.iter().rev().map(|frame| frame.path.clone()).collect();
        }
    }
}
