//! Reads a Foundry project's settings.

mod settings;
mod values;

pub use foundry_compilers::artifacts::EvmVersion;
pub use settings::*;
pub use values::{Glob, Pattern, Secret, UnsetVariable};
