//! Foundry's cheatcodes and console, as hooks on skribe's engine.
//!
//! `Vm.sol` declares every cheatcode. Each family is a module that registers its handlers in the
//! [`Table`]; [`Cheats`] sets the order in which the families act on calls and creates.

#[macro_use]
mod error;

mod account;
mod allocs;
mod arbitrary;
mod artifacts;
mod assertions;
mod block;
mod broadcast;
mod broadcast_logs;
mod budget;
mod cheats;
pub mod console;
mod context;
mod control;
mod delegation;
mod deploy;
mod diagnosis;
mod documents;
mod eip712;
mod encoding;
mod env;
mod expect;
mod files;
mod fork;
mod gas;
mod glossary;
mod hard_fork;
mod host;
mod keys;
mod mapping;
mod mock;
mod occasional;
mod operands;
mod prank;
mod prices;
mod random;
pub mod reason;
mod record;
mod running;
mod safe_memory;
mod snapshot;
mod state;
mod state_diff;
mod strings;
mod table;
mod tape;
mod tracing;
mod transaction;
mod type_description;
mod utilities;
mod values;

pub use budget::is_past_a_limit;
pub use cheats::{Cheats, Suite, failure_is_pending};
pub use expect::UnmetEmit;
pub use fork::Origin;
pub use gas::GasSnapshots;
pub use glossary::meaning;
pub use hard_fork::hard_fork_of;
pub use state::{Record, State};
pub use tape::Tape;

use alloy_primitives::{Address, U256, address, uint};
use context::Cx;
use error::{Error, Result};
use table::Table;

pub const CHEATCODE_ADDRESS: Address = address!("0x7109709ECfa91a80626fF3989D68f67F5b1DD12D");
pub const CONSOLE_ADDRESS: Address = address!("0x000000000000000000636F6e736F6c652e6c6f67");

/// The revert data of `assume(false)`.
pub const ASSUME_MARKER: &[u8] = b"FOUNDRY::ASSUME";
/// The start of the revert data of `skip(true)`; the reason follows.
pub const SKIP_MARKER: &[u8] = b"FOUNDRY::SKIP";

/// `bytes32("failed")`: the slot of the cheatcode account that an assertion sets instead of reverting.
const FAILURE_SLOT: U256 = uint!(0x6661696c65640000000000000000000000000000000000000000000000000000_U256);

const FAMILIES: &[fn(&mut Table)] = &[
    account::register,
    allocs::register,
    arbitrary::register,
    artifacts::register,
    assertions::register,
    block::register,
    broadcast::register,
    broadcast_logs::register,
    control::register,
    delegation::register,
    deploy::register,
    documents::register,
    eip712::register,
    encoding::register,
    env::register,
    expect::register,
    files::register,
    fork::register,
    gas::register,
    hard_fork::register,
    host::register,
    keys::register,
    mapping::register,
    mock::register,
    prank::register,
    random::register,
    record::register,
    safe_memory::register,
    snapshot::register,
    state_diff::register,
    strings::register,
    tracing::register,
    transaction::register,
    utilities::register,
];
