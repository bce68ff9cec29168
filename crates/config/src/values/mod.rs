//! The kinds of value that settings hold, and the ways they may be written.

mod patterns;
mod scalar;
mod secret;

pub use patterns::{Glob, Pattern};
pub(crate) use scalar::*;
pub use secret::{Secret, UnsetVariable};
