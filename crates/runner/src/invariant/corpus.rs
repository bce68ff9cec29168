//! Sequences that reached something new, and the starts of runs that are made from them.

use super::{
    chain::Outcome,
    explorer::{Call, Explorer},
    step::Delay,
};
use skribe_fuzz::Rng;
use skribe_guide::Promise;
use std::{
    collections::{BTreeMap, VecDeque},
    sync::Arc,
};

/// Of the entries that reached no new code, this many are kept for each promise.
const MAX_STATE_ENTRIES: usize = 512;

/// Code has an end, and states need not. So an entry for a state makes way for later ones.
#[derive(Default)]
pub(super) struct Corpus<'a> {
    pub entries: Vec<Entry<'a>>,
    /// How many it has been given.
    pub added: u64,
    /// The places of those that may make way, the oldest first.
    passing: BTreeMap<Promise, VecDeque<usize>>,
}

impl<'a> Corpus<'a> {
    /// Returns its place, which only an entry with the same promise can take over.
    pub(super) fn add(&mut self, entry: Entry<'a>) -> usize {
        self.added += 1;
        let mut place = self.entries.len();
        if !matches!(entry.promise, Promise::Frontier | Promise::Breakthrough) {
            let places = self.passing.entry(entry.promise).or_default();
            let is_full = places.len() == MAX_STATE_ENTRIES;
            place = places.pop_front_if(|_| is_full).unwrap_or(place);
            places.push_back(place);
        }
        match self.entries.get_mut(place) {
            Some(oldest) => *oldest = entry,
            None => self.entries.push(entry),
        }
        place
    }
}

/// The start of a run. The entries of one run share its calls.
#[derive(Clone)]
pub(super) struct Entry<'a> {
    run: Arc<Vec<Call<'a>>>,
    len: usize,
    pub promise: Promise,
}

impl<'a> Entry<'a> {
    pub(super) fn new(run: Arc<Vec<Call<'a>>>, len: usize, promise: Promise) -> Self {
        Self { run, len, promise }
    }

    pub(super) fn last(&self) -> Option<&Call<'a>> {
        self.run[..self.len].last()
    }

    /// Without those before the last that left no trace.
    pub(super) fn calls(&self) -> Vec<Call<'a>> {
        let has_effect = |call: &&Call<'_>| {
            call.outcome != Outcome::Reverted(Delay::default()) || call.step.delay != Delay::default()
        };
        self.run[..self.len.saturating_sub(1)].iter().filter(has_effect).chain(self.last()).cloned().collect()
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
