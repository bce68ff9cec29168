//! The cheatcodes' Rust types, generated from `Vm.sol`.
//!
//! This is a crate of its own so that the large macro expansion is compiled once.

mod upcoming;

pub use upcoming::UPCOMING;

alloy_sol_types::sol!(
    #![sol(extra_derives(Debug), docs = false)]
    "Vm.sol"
);

/// The selector and signature of every cheatcode, ordered by selector.
pub fn declared() -> impl Iterator<Item = ([u8; 4], &'static str)> {
    std::iter::zip(Vm::VmCalls::SELECTORS, Vm::VmCalls::SIGNATURES)
        .map(|(selector, signature)| (*selector, *signature))
}
