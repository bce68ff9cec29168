//! What the outside world answered, so that a second run need not ask again.

use crate::Result;
use alloy_primitives::Bytes;

/// The results of the cheatcodes that touch files, processes, the clock or a node, in call order.
#[derive(Clone, Debug, Default)]
pub struct Tape {
    results: Vec<Result<Bytes>>,
    /// The results still to hand out, last first, while a transaction is being run again.
    replaying: Option<Vec<Result<Bytes>>>,
}

impl Tape {
    /// A tape that answers as this one was answered.
    pub fn rewound(&self) -> Self {
        Self { results: Vec::new(), replaying: Some(self.results.iter().rev().cloned().collect()) }
    }

    pub fn is_empty(&self) -> bool {
        self.results.is_empty()
    }

    pub(crate) fn replay(&mut self) -> Option<Result<Bytes>> {
        let remaining = self.replaying.as_mut()?;
        Some(remaining.pop().unwrap_or_else(|| Err(error!("the second run of this call took another path"))))
    }

    pub(crate) fn record(&mut self, result: &Result<Bytes>) {
        self.results.push(result.clone());
    }
}
