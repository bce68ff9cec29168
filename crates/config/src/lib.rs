//! Reads a Foundry project's settings.
//!
//! Each source (files, environment, command line) becomes a stack of layers, and the groups of
//! [`Config`] are read out of the merged stack. Inline config later lays one more layer over that.

mod error;
mod extract;
mod harness;
mod inline;
mod known_keys;
mod load;
mod remappings;
mod root;
mod settings;
mod sources;
#[cfg(test)]
mod tests;
mod values;
mod warning;

pub use error::ConfigError;
pub use foundry_compilers::artifacts::EvmVersion;
pub use harness::{HarnessFile, TestMode};
pub use inline::InlineConfig;
pub use load::Loaded;
pub use settings::*;
pub use sources::{Overrides, filled_lines, load_dotenv, read_text};
pub use values::{Glob, Pattern, Secret, UnsetVariable};
pub use warning::Warning;
