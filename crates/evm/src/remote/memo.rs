//! A map in which each value is fetched once, however many threads want it at the same moment.

use alloy_primitives::map::DefaultHashBuilder;
use dashmap::DashMap;
use once_cell::sync::OnceCell;
use std::{hash::Hash, sync::Arc};

pub(super) struct Memo<K, V>(DashMap<K, Arc<OnceCell<V>>, DefaultHashBuilder>);

impl<K: Eq + Hash, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(DashMap::default())
    }
}

impl<K: Clone + Eq + Hash, V: Clone> Memo<K, V> {
    /// Threads that want `key` while it is being fetched wait for it. A failure is not remembered.
    pub(super) fn get<E>(&self, key: K, fetch: impl FnOnce() -> Result<V, E>) -> Result<V, E> {
        match self.0.get(&key).and_then(|cell| cell.get().cloned()) {
            Some(value) => Ok(value),
            None => self.cell(key).get_or_try_init(fetch).cloned(),
        }
    }

    /// Adds the values whose keys have none yet.
    pub(super) fn fill(&self, entries: impl IntoIterator<Item = (K, V)>) {
        for (key, value) in entries {
            self.cell(key).get_or_init(|| value);
        }
    }

    pub(super) fn entries(&self) -> Vec<(K, V)> {
        self.0.iter().filter_map(|entry| Some((entry.key().clone(), entry.get()?.clone()))).collect()
    }

    pub(super) fn clear(&self) {
        self.0.clear();
    }

    /// A handle, so that no lock on the map is held while a value is fetched.
    fn cell(&self, key: K) -> Arc<OnceCell<V>> {
        self.0.entry(key).or_default().clone()
    }
}
