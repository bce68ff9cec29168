//! Tests that run the binary.

mod bad_input;
mod build;
mod building;
mod fork;
mod gas_report;
mod invariants;
mod json;
mod project;
mod selection;
mod settings;
mod snapshots;
mod suites;
mod text;
mod traces;
