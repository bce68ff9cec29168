//! Reads a Foundry project's settings.
