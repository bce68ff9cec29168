//! Generates and shrinks inputs for Solidity tests.
