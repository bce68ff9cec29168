//! The kinds of value that settings hold, and the ways they may be written.

mod patterns;
mod scalar;
mod secret;

pub use patterns::{Glob, Pattern};
pub(crate) use scalar::*;
pub use secret::{Secret, UnsetVariable};

/// Keeps a setting as it is if there is no value for it.
pub(crate) fn update<T>(setting: &mut T, value: Option<T>) {
    if let Some(value) = value {
        *setting = value;
    }
}
