//! Foundry's cheatcodes for skribe.
