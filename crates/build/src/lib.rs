//! Compiles and links a Foundry project.
