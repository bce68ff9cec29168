//! The EVM that skribe runs tests on.
