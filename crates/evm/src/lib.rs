//! The EVM that skribe runs tests on: revm, with its generics fixed and hooks at frame boundaries.
//!
//! This crate knows hooks, not cheatcodes. A call that reverts or halts is a [`Receipt`]; only a
//! transaction that could not run is an [`EvmError`].

mod code;
mod edges;
mod frames;
mod hooks;
mod machine;
mod nested;
mod probes;
pub mod remote;
pub mod shadow;
mod signers;
mod stack;
mod stepping;
mod tier;
pub mod trace;
mod transaction;
mod warmth;
mod world;

pub use code::{account_code, created_address};
pub use edges::{Edge, Edges};
pub use hooks::{FrameKind, FrameSummary, Hooks, OpcodeSet};
pub use machine::{Env, Evm, Limits};
pub use nested::Root;
pub use probes::{PROBE_BASE, Probes, Switch};
pub use signers::note_signer;
pub use tier::{Operation, Tier, is_same_state};
pub use transaction::{Message, Receipt};
pub use warmth::{cool_slot, warm_slot};
pub use world::{StoredAccount, World, WorldError};

/// Far above any chain's. With much more, revm takes for ever to work out the blob fee.
pub const MAX_EXCESS_BLOB_GAS: u64 = 400_000_000;

/// The block, transaction, settings and journaled state that running code sees.
pub type Context = revm::Context<
    revm::context::BlockEnv,
    revm::context::TxEnv,
    revm::context::CfgEnv,
    World,
    revm::Journal<World>,
    probes::ProbeCounter,
>;

/// What a transaction has loaded and changed so far.
pub type Journal = revm::context::JournalInner<revm::context::JournalEntry>;

/// Why a transaction could not run.
pub type EvmError = revm::context::result::EVMError<WorldError>;
