//! Finds, schedules and judges Solidity tests.
