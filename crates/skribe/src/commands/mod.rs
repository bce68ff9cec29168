//! One module per command.

mod build;
mod coverage;
mod fuzz;
mod mutate;
mod planning;
mod run;
mod session;
mod snapshot;
mod test;

pub(crate) use build::BuildCommand;
pub(crate) use coverage::CoverageCommand;
pub(crate) use fuzz::FuzzCommand;
pub(crate) use mutate::MutateCommand;
pub(crate) use run::RunCommand;
pub(crate) use snapshot::SnapshotCommand;
pub(crate) use test::TestCommand;
