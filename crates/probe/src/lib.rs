//! Coverage and mutation testing, from one mechanism: probes written into a copy of the sources.
//!
//! A probe is a call that the engine answers (see [`skribe_evm::Probes`]). Since it is part of the source, it
//! holds under any optimizer settings.

pub mod coverage;
mod error;
mod helpers;
pub mod mutation;
mod passes;
mod project;
mod rewrite;
mod source;
mod syntax;

pub use error::ProbeError;
pub use project::{Disturbed, Project};
pub use source::{Position, SourceText};
