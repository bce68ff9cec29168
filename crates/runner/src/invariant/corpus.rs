//! Sequences that reached something new, and the starts of runs that are made from them.

use super::{
    chain::Outcome,
    explorer::{Call, Explorer},
    novelty::Gain,
    step::Delay,
};
use skribe_fuzz::Rng;
use skribe_guide::Promise;
use std::sync::Arc;

/// Of the entries that reached no new code, this many are kept for each promise.
const MAX_STATE_ENTRIES: usize = 512;
/// Their runs hold at most this many calls, or more if the corpus is stored for later searches.
const MAX_STATE_CALLS: usize = 2048;
const MAX_STORED_STATE_CALLS: usize = 8192;

/// Code has an end, and states need not. So an entry for a state makes way for later ones.
#[derive(Default)]
pub(super) struct Corpus<'a> {
    /// The oldest first.
    pub entries: Vec<Entry<'a>>,
    /// How many it has been given.
    pub added: u64,
    pub is_stored: bool,
}

impl<'a> Corpus<'a> {
    /// Returns the entries that made way for it.
    pub(super) fn add(&mut self, entry: Entry<'a>) -> Vec<Entry<'a>> {
        let promise = entry.promise;
        self.added += 1;
        self.entries.push(entry);
        if matches!(promise, Promise::Frontier | Promise::Breakthrough) {
            return Vec::new();
        }
        let most_calls = if self.is_stored { MAX_STORED_STATE_CALLS } else { MAX_STATE_CALLS };
        let (mut entries, mut calls, mut last_run) = (0, 0, None);
        let oldest_left_out = self.entries.iter().rposition(|entry| {
            if entry.promise != promise {
                return false;
            }
            entries += 1;
            let is_other_run = last_run.replace(Arc::as_ptr(&entry.run)) != Some(Arc::as_ptr(&entry.run));
            calls += if is_other_run { entry.run.len() } else { 0 };
            entries > MAX_STATE_ENTRIES || (is_other_run && entries > 1 && calls > most_calls)
        });
        let too_old = ..oldest_left_out.map_or(0, |place| place + 1);
        self.entries.extract_if(too_old, |entry| entry.promise == promise).collect()
    }

    /// Puts `calls` in the place of `entry`, whose work they do.
    pub(super) fn replace(&mut self, entry: &Entry<'a>, calls: Vec<Call<'a>>) {
        if let Some(place) = self.entries.iter_mut().find(|other| *other == entry) {
            *place = Entry { len: calls.len(), run: calls.into(), promise: entry.promise };
        }
    }
}

/// As much of a run as its `gains` need, which are renumbered to suit.
pub(super) fn essence<'a>(run: &[Call<'a>], gains: &mut [Gain]) -> Arc<Vec<Call<'a>>> {
    let (mut kept, mut seen) = (Vec::new(), 0);
    for gain in gains {
        kept.extend(without_idle_calls(&run[seen..gain.calls]));
        seen = std::mem::replace(&mut gain.calls, kept.len());
    }
    Arc::new(kept.into_iter().cloned().collect())
}

/// Leaves out those before the last that left no trace.
fn without_idle_calls<'c, 'a>(calls: &'c [Call<'a>]) -> impl Iterator<Item = &'c Call<'a>> {
    let has_effect = |call: &&Call<'_>| {
        call.outcome != Outcome::Reverted(Delay::default()) || call.step.delay != Delay::default()
    };
    calls[..calls.len().saturating_sub(1)].iter().filter(has_effect).chain(calls.last())
}

/// The start of a run. The entries of one run share its calls.
#[derive(Clone)]
pub(super) struct Entry<'a> {
    run: Arc<Vec<Call<'a>>>,
    len: usize,
    pub promise: Promise,
}

impl PartialEq for Entry<'_> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.run, &other.run) && self.len == other.len
    }
}

impl<'a> Entry<'a> {
    pub(super) fn new(run: Arc<Vec<Call<'a>>>, len: usize, promise: Promise) -> Self {
        Self { run, len, promise }
    }

    pub(super) fn last(&self) -> Option<&Call<'a>> {
        self.run[..self.len].last()
    }

    pub(super) fn calls(&self) -> Vec<Call<'a>> {
        without_idle_calls(&self.run[..self.len]).cloned().collect()
    }

    /// The calls of each run, as far as any entry reaches.
    pub(super) fn longest(corpus: &[Self]) -> Vec<Vec<Call<'a>>> {
        let is_outdone = |entry: &Self| {
            corpus.iter().any(|other| Arc::ptr_eq(&entry.run, &other.run) && other.len > entry.len)
        };
        corpus
            .iter()
            .filter(|entry| entry.len > 0 && !is_outdone(entry))
            .map(|entry| entry.run[..entry.len].to_vec())
            .collect()
    }

    /// One of `corpus`. The promising and the late are favoured: what took long to reach is rare.
    pub(super) fn pick<'c>(corpus: &'c [Self], rng: &mut Rng) -> Option<&'c Self> {
        let indices = [(); 3].map(|()| rng.below(corpus.len()));
        let rated = indices
            .into_iter()
            .filter_map(|index| Some((corpus.get(index)?.promise > Promise::Slight, index)));
        rated.max().map(|(_, index)| &corpus[index])
    }
}

/// The calls to start a run with: an entry's, as they are or changed in a few ways.
pub(super) fn opening<'a>(corpus: &[Entry<'a>], explorer: &mut Explorer<'a>, rng: &mut Rng) -> Vec<Call<'a>> {
    let mut calls = Entry::pick(corpus, rng).map(Entry::calls).unwrap_or_default();
    while !calls.is_empty() && rng.chance(50) {
        // The last calls are the ones that reached the new thing.
        let place = calls.len() - 1 - rng.below(calls.len()).min(rng.below(calls.len()));
        match rng.below(6) {
            0 => _ = calls.remove(place),
            1 => calls.insert(place, explorer.any_call(rng)),
            2 => {
                let copies = 1 << rng.below(10);
                calls.splice(place..place, vec![calls[place].clone(); copies]);
            }
            3 => {
                let other = Entry::pick(corpus, rng).map(Entry::calls).unwrap_or_default();
                let (from, at) = (rng.below(other.len()), place + rng.below(2));
                calls.splice(at..at, other.into_iter().skip(from));
            }
            _ => explorer.vary(&mut calls[place], rng),
        }
    }
    calls
}
