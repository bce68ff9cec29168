//! What a fuzzer steers by: the [`Coverage`] of its inputs, an [`Agenda`] of the inputs that deserve
//! a closer look, and the [`Goals`] in a [formula](skribe_evm::shadow), for which it solves.
//!
//! Nothing here reads a clock. Work is paid from a [`Budget`], so one seed gives one result anywhere.

mod agenda;
mod budget;
mod coverage;
mod domain;
mod goals;
mod guidance;
mod solver;

pub use agenda::{Agenda, Promise};
pub use budget::{Budget, Effort};
pub use coverage::{Coverage, Feature};
pub use domain::Domain;
pub use goals::{Goals, Problem, Solution, SolutionKind, Solutions};
pub use guidance::{Guidance, Origin};
