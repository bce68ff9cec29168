//! Finds, schedules and judges Solidity tests. It reports through [`Event`]s and never prints.
//!
//! A failing test is a [`TestResult`]; only a run that cannot start is an error.

mod campaign;
mod comparison;
mod corpus;
mod deploy;
mod dictionary;
mod discovery;
mod environment;
mod event;
mod executor;
mod exhaustion;
mod failure_file;
mod fuzz;
mod guidance;
mod harness;
mod invariant;
mod result;
mod schedule;
mod shard;
mod suite;
mod table;
mod test;
mod trace;
mod trial;
mod unit;
mod verdict;

pub use campaign::{CampaignEvent, CampaignStatus, Limits};
pub use discovery::{Plan, PlannedSuite, PlannedTest, TestType};
pub use event::Event;
pub use harness::{HarnessError, Placement};
pub use invariant::{CallCounts, InvariantFigures, Property, Watch, assertion_events};
pub use result::{GasSpread, Status, SuiteResult, TestKind, TestResult};
pub use schedule::{Options, RunError, Runner};
pub use shard::Shard;
pub use skribe_cheatcodes::GasSnapshots;
pub use skribe_fuzz::{Counterexample, ReportedCall};
pub use trace::{
    BacktraceFrame, ContractGas, Findings, GasProfile, GasTally, Phase, Place, Statement, Trace,
    TraceOptions, TracePurpose,
};
pub use trial::{Bench, Failure, MOST_GAS_IN_TRIAL, Stage};
