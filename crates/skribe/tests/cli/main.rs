//! Tests that run the binary.

mod bad_input;
mod build;
mod building;
mod invariants;
mod json;
mod project;
mod selection;
mod settings;
mod snapshots;
mod suites;
mod text;
