//! The points at which the engine lets its user watch and steer execution.

use crate::{Context, Evm, EvmError};
use alloy_primitives::{Address, Bytes, Log};
use revm::{
    bytecode::opcode::{LOG0, LOG4},
    handler::FrameResult,
    interpreter::{
        CallInputs, CreateInputs, CreateOutcome, CreateScheme, FrameInput, Gas, Interpreter,
        InterpreterResult,
    },
};

/// Watches and steers a transaction. Opcodes cost nothing unless [`Hooks::watched`] names them.
pub trait Hooks {
    /// A call is about to start. A returned result stands in for it.
    fn call(&mut self, evm: &mut Evm, call: &mut CallInputs) -> Option<InterpreterResult>;

    /// Whether a call without value is sure to succeed with no output, use no gas and change nothing, in the
    /// hooks either. The engine may then skip it and all hooks for it.
    fn is_idle_call(&self, _ctx: &Context, _target: Address, _calldata: &[u8]) -> bool {
        false
    }

    /// A create is about to start. A returned result stands in for it.
    fn create(&mut self, evm: &mut Evm, create: &mut CreateInputs) -> Option<InterpreterResult>;

    /// Comes before [`Hooks::create`]. With a returned outcome, the create never starts and leaves no
    /// trace but that of the frames that this ran in its place.
    fn replace_create(
        &mut self,
        evm: &mut Evm,
        create: &CreateInputs,
    ) -> Result<Option<CreateOutcome>, EvmError>;

    /// Whether an account and its slots keep their warmth over an isolated static call.
    fn stays_warm(&self, account: Address) -> bool;

    /// A frame's own code reverted without data. Returned data replaces it, in traces too.
    fn explain_empty_revert(&mut self, ctx: &Context) -> Option<Bytes>;

    /// A call or create has ended, and its parent has not seen the result yet.
    fn frame_end(&mut self, evm: &mut Evm, frame: &FrameSummary, result: &mut FrameResult);

    /// Receives every log, in order, even from frames that revert later.
    ///
    /// A log arrives by the next frame boundary, or at once if its opcode is watched. An `Err`
    /// reverts the emitting frame with that data.
    fn log(&mut self, log: Log) -> Result<(), Bytes>;

    /// The opcodes to report. Asked whenever a frame starts or resumes.
    fn watched(&self) -> OpcodeSet;

    /// What the meter of the frame at `depth` is set back to before each opcode, while metering is paused.
    /// Asked whenever a frame starts or resumes, with its `gas` at that time.
    fn held_gas(&mut self, depth: usize, gas: &Gas) -> Option<Gas>;

    /// About this many more opcodes have run with the meter held. An `Err` reverts the frame with that data.
    fn ran_unmetered(&mut self, ctx: &Context, opcodes: u64) -> Result<(), Bytes>;

    /// A watched opcode is about to run. An `Err` reverts the frame with that data instead.
    fn before_opcode(&mut self, ctx: &mut Context, interpreter: &mut Interpreter) -> Result<(), Bytes>;
}

/// What [`Hooks::frame_end`] is told of the frame that ended.
#[derive(Clone, Copy, Debug)]
pub struct FrameSummary {
    pub caller: Address,
    pub kind: FrameKind,
}

#[derive(Clone, Copy, Debug)]
pub enum FrameKind {
    Call { target: Address, is_static: bool },
    Create { scheme: CreateScheme },
}

impl FrameSummary {
    pub(crate) fn of(input: &FrameInput) -> Self {
        match input {
            FrameInput::Call(call) => Self {
                caller: call.caller,
                kind: FrameKind::Call { target: call.target_address, is_static: call.is_static },
            },
            FrameInput::Create(create) => {
                Self { caller: create.caller(), kind: FrameKind::Create { scheme: create.scheme() } }
            }
            FrameInput::Empty => unreachable!("a frame is a call or a create"),
        }
    }
}

/// A set of opcodes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct OpcodeSet([u64; 4]);

impl OpcodeSet {
    pub const NONE: Self = Self([0; 4]);
    pub const ALL: Self = Self([u64::MAX; 4]);
    pub const LOGS: Self = Self::NONE.with_range(LOG0, LOG4);

    pub const fn of(mut opcodes: &[u8]) -> Self {
        let mut words = [0; 4];
        while let [opcode, rest @ ..] = opcodes {
            words[*opcode as usize / 64] |= 1 << (*opcode % 64);
            opcodes = rest;
        }
        Self(words)
    }

    /// This set and the opcodes from `first` to `last`.
    pub const fn with_range(mut self, mut first: u8, last: u8) -> Self {
        while first <= last {
            self.0[first as usize / 64] |= 1 << (first % 64);
            first += 1;
        }
        self
    }

    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        std::iter::zip(self.0, other.0).fold(0, |common, (ours, theirs)| common | ours & theirs) != 0
    }

    #[inline]
    pub const fn contains(&self, opcode: u8) -> bool {
        self.0[opcode as usize / 64] >> (opcode % 64) & 1 == 1
    }

    /// This set if `condition` holds, else the empty one.
    #[inline]
    pub const fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::NONE }
    }
}

impl std::ops::BitOr for OpcodeSet {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|i| self.0[i] | other.0[i]))
    }
}
