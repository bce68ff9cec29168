//! What reports are told of how a test ran.

use super::GasProfile;
use revm_inspectors::tracing::CallTraceArena;
use serde::Serialize;
use std::path::PathBuf;

#[derive(Clone, Debug, Default)]
pub struct Findings {
    pub traces: Vec<Trace>,
    /// The deepest call that failed, then its callers.
    pub backtrace: Vec<BacktraceFrame>,
    /// The user's statement that failed, then that of the test function which led there, if it is another.
    pub statements: Vec<Statement>,
    /// What the reason leaves out.
    pub note: Option<String>,
    /// Whether it drew random values that no saved case holds.
    pub uses_seed: bool,
    pub gas: GasProfile,
}

#[derive(Clone, Debug)]
pub struct Trace {
    pub phase: Phase,
    pub arena: CallTraceArena,
    /// Whether the verbosity asks for it.
    pub is_shown: bool,
    /// Whether its end is missing because it grew too large.
    pub is_cut: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub enum Phase {
    Deployment,
    Setup,
    #[default]
    Execution,
}

#[derive(Clone, Debug)]
pub struct BacktraceFrame {
    /// Its label, or else its address.
    pub contract: String,
    pub function: Option<String>,
    pub place: Option<Place>,
}

#[derive(Clone, Debug)]
pub struct Place {
    pub file: PathBuf,
    pub line: usize,
    pub column: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement {
    /// Relative to the project's root.
    pub file: PathBuf,
    pub line: usize,
    /// That line, without its indentation.
    pub source: String,
    /// Whether it may be a neighbour of the true one, because the IR optimiser blurs source maps.
    pub is_approximate: bool,
}
