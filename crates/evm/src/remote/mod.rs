//! The state of other chains, read from their nodes and shared by all workers.
//!
//! Nothing here starts a thread or a connection before the first request.

mod client;
mod credentials;
mod disk;
pub(crate) mod failure;
mod memo;
mod node;
mod reply;
mod state;
mod wire;

pub use client::{Endpoint, RequestError};
pub use node::{Node, Nodes};
pub use state::Remote;
pub use wire::{Header, MinedTransaction};
