//! Generates and shrinks the arguments of Solidity functions. Knows ABI types, but not the EVM.
//!
//! [`Inputs`] is compiled once per function and writes calldata straight into a buffer, from an [`Rng`]
//! and a [`Dictionary`]. Only a failing case is ever decoded, to be shrunk and shown as a [`ReportedCall`].

mod constants;
mod dictionary;
mod draw;
mod encode;
mod fields;
mod fixtures;
mod inputs;
mod literals;
mod mutate;
mod reported;
mod rng;
mod scalar;
mod shape;
mod shrink;
mod value;

pub use constants::Constants;
pub use dictionary::{Account, Dictionary, DictionaryOptions};
pub use fields::{Field, FieldKind};
pub use fixtures::Fixtures;
pub use inputs::{Calls, Inputs};
pub use literals::Literal;
pub use reported::{Counterexample, ReportedCall};
pub use rng::{Rng, Seed};
pub use scalar::Scalar;
pub use shape::{EnumSizes, UnsupportedType};
pub use shrink::Shrinker;
