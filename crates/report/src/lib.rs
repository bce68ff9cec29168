//! Turns skribe's test events into text, JSON and gas snapshots.
