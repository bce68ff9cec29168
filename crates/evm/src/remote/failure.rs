//! Keeps a failed request from being caught.
//!
//! A cheatcode turns its errors into reverts, which the test may catch. So every failed request is
//! also noted here, and the transaction that was running on this thread ends with it.

use crate::{EvmError, WorldError};
use std::{cell::RefCell, fmt::Display};

thread_local! {
    static FIRST: RefCell<Option<WorldError>> = const { RefCell::new(None) };
}

/// Notes that `what` could not be read.
#[cold]
pub(super) fn raise(what: impl Display, cause: impl Display) -> WorldError {
    let error = WorldError(format!("failed to get {what}: {cause}"));
    FIRST.with_borrow_mut(|first| _ = first.get_or_insert_with(|| error.clone()));
    error
}

/// Runs a transaction, and fails it if any of its requests failed.
#[inline]
pub(crate) fn guard<T>(transaction: impl FnOnce() -> Result<T, EvmError>) -> Result<T, EvmError> {
    FIRST.set(None);
    let outcome = transaction();
    FIRST.take().map_or(outcome, |error| Err(error.into()))
}
