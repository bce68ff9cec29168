//! What to look at next.

use std::collections::BTreeMap;

/// Why an input deserves a closer look, the weakest reason first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Promise {
    /// It is in the corpus.
    Slight,
    /// It reached a new combination of small states, or a turning point between calls.
    NewState,
    /// A random input reached new code.
    Frontier,
    /// A solved input went further, or came nearer to a goal than any before it.
    Progress,
    /// Guidance reached code that random inputs did not.
    Breakthrough,
}

/// The most promising comes first, then the highest score, then the newest.
pub struct Agenda<T> {
    items: BTreeMap<(Promise, i64, u64), T>,
    added: u64,
}

impl<T> Default for Agenda<T> {
    fn default() -> Self {
        Self { items: BTreeMap::new(), added: 0 }
    }
}

impl<T> Agenda<T> {
    /// Beyond this the least promising are dropped.
    const CAPACITY: usize = 1024;

    pub fn add(&mut self, promise: Promise, score: i64, item: T) {
        self.added += 1;
        self.items.insert((promise, score, self.added), item);
        if self.items.len() > Self::CAPACITY {
            self.items.pop_first();
        }
    }

    pub fn take(&mut self) -> Option<(Promise, T)> {
        self.items.pop_last().map(|((promise, ..), item)| (promise, item))
    }

    pub fn retain(&mut self, mut stays: impl FnMut(&T) -> bool) {
        self.items.retain(|_, item| stays(item));
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }
}
