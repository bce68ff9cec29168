//! Tests that run the binary.

mod bad_input;
mod build;
mod building;
mod campaigns;
mod compilers;
mod coverage;
#[cfg(unix)]
mod early;
#[cfg(unix)]
mod edits;
#[cfg(unix)]
mod faults;
mod fork;
mod fuzzing;
mod gas_report;
mod guidance;
mod harnesses;
mod hostile_text;
mod install;
mod invariants;
mod json;
mod mangled;
mod mutate;
mod places;
#[cfg(unix)]
mod processes;
mod project;
mod runaways;
mod selection;
mod settings;
mod snapshots;
#[cfg(unix)]
mod solc_log;
mod suites;
mod text;
mod traces;
mod vyper;
mod watch;
