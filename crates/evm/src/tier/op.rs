//! The register-form instructions that translated code is made of.

use alloy_primitives::U256;
use revm::interpreter::STACK_LIMIT;

pub(super) const WORD: i32 = size_of::<U256>() as i32;

/// Where a word is, in bytes: below zero on the EVM stack, otherwise in the arena of temporaries and
/// constants. The sign lets an op find either without a branch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Place(pub i32);

impl Place {
    /// How far the base of stack places lies above the stack's top, so that all of them are negative.
    pub(super) const STACK_BIAS: i32 = STACK_LIMIT as i32 + 1;

    /// Slot 0 is the first free one when the block starts, and -1 the top.
    pub(super) fn stack(slot: i32) -> Self {
        Self((slot - Self::STACK_BIAS) * WORD)
    }

    pub(super) fn arena(index: usize) -> Self {
        Self(index as i32 * WORD)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Op {
    pub kind: Kind,
    /// How many of `a` and `b` a [`Kind::Delegate`] passes on.
    pub arity: u8,
    /// The fixed gas of the block's instructions up to here. It is paid when the block is left.
    pub spent: u16,
    pub to: Place,
    pub a: Place,
    pub b: Place,
    /// A number whose meaning depends on the kind.
    pub n: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    // `to = a · b`, with the operands in the opcode's order.
    Add,
    Sub,
    Mul,
    Div,
    SDiv,
    Mod,
    SMod,
    SignExtend,
    Lt,
    SLt,
    Eq,
    And,
    Or,
    Xor,
    Byte,
    Shl,
    Shr,
    Sar,
    // `to = a · b` modulo the word at place `n`.
    AddMod,
    MulMod,
    // What cannot change while a block runs.
    Address,
    Caller,
    CallValue,
    CallDataSize,
    CallDataLoad,
    ReturnDataSize,
    /// The 32 bytes of the running code that start at `a`.
    Immutable,
    // Memory at `a + n`.
    Load,
    Store,
    StoreByte,
    Keccak,
    /// Sets `a` and `b` aside as the deepest operands of the next `Delegate`.
    Push,
    /// Runs revm's own instruction at pc `n` on the operands alone, `a` on top.
    Delegate,
    // Like `Delegate`, for the instructions that have a shortcut.
    Gas,
    SLoad,
    SStore,
    TLoad,
    CodeCopy,
    CodeSizeOf,
    // Skip `n` ops ahead, to the way out of the block, if `a` and `b` compare so.
    /// Reads Solidity's pointer to free memory, and skips unless it is there and points into the heap.
    FreePointer,
    ExitIfZero,
    ExitUnlessZero,
    ExitIfEq,
    ExitUnlessEq,
    ExitIfDisjoint,
    ExitUnlessDisjoint,
    ExitIfLt,
    ExitUnlessLt,
    ExitIfSLt,
    ExitUnlessSLt,
    Move,
    /// `to = a`, and then the word at place `n` becomes `b`.
    MoveTwo,
    /// Heads a block that needs a stack of between `a` and `b` bytes.
    Enter,
    // These end a block, whose stack has grown by `to` bytes. `a` holds the epoch in which its edges were last reported.
    /// Continues at pc `n`, whose block `b` comes to hold the index of.
    Goto,
    /// Jumps to the pc at place `n`.
    Jump,
    /// Hands the instruction at pc `n` to the interpreter.
    Leave,
}

impl Kind {
    /// Whether the op matters even if its result is not used.
    pub(super) fn has_effect(self) -> bool {
        self as u8 >= Self::Load as u8
    }

    pub(super) fn has_result(self) -> bool {
        !self.has_effect()
            || matches!(self, Self::Load | Self::Keccak | Self::FreePointer)
            || self.is_delegated()
    }

    pub(super) fn is_guard(self) -> bool {
        (Self::FreePointer as u8..=Self::ExitUnlessSLt as u8).contains(&(self as u8))
    }

    pub(super) fn is_delegated(self) -> bool {
        (Self::Delegate as u8..=Self::CodeSizeOf as u8).contains(&(self as u8))
    }
}
