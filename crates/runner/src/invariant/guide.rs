//! The sequences that a campaign gets on top of its runs: short ones, solved from those that reached
//! something new.

use super::{
    chain::Outcome,
    corpus::{Corpus, Entry},
    explorer::{Call, Explorer},
    ledger::Evidence,
    novelty::{Gain, Novelty},
    run::{Charge, Run},
};
use crate::executor::Checkpoint;
use alloy_primitives::{Address, I256, Selector, map::HashMap};
use skribe_fuzz::{Rng, Seed};
use skribe_guide::{Effort, Feature, Guidance, Origin, Promise};
use std::{
    mem,
    sync::Arc,
    time::{Duration, Instant},
};

/// Shortening a sequence may cost as much as making it this many times.
const SHORTENING_TRIALS: u64 = 6;
/// The percentage of the budget that is left which may go into shortening a promising one, or another.
const MAJOR_LEAD_SHARE: u64 = 10;
const MINOR_LEAD_SHARE: u64 = 3;

/// A sequence to study.
pub(super) struct Lead<'a> {
    entry: Entry<'a>,
    task: Task,
}

/// Each includes those after it.
enum Task {
    /// Holds what it was kept for.
    Shorten(Vec<Feature>),
    /// Try more calls after it.
    Explore,
    /// Solve the conditions of its last call.
    Solve,
}

pub(super) struct Guide<'a> {
    pub guidance: Guidance<Lead<'a>>,
    pub corpus: Corpus<'a>,
    pub explorer: Explorer<'a>,
    pub rng: Rng,
    /// The functions in which an equality has been in the way, and how many more times each is to be followed.
    pub stubborn: HashMap<(Address, Selector), u8>,
    /// What its own sequences have shown about each property since this was last taken.
    evidence: Vec<Evidence<'a>>,
    /// For each optimisation target, the highest score in the corpus.
    best: Vec<Option<I256>>,
    /// How many leads there have been, by their promise and the function that they end in.
    leads: HashMap<(Promise, Option<(Address, Selector)>), i64>,
    busy: Duration,
}

impl<'a> Guide<'a> {
    pub(super) fn new(explorer: Explorer<'a>, seed: Seed, properties: usize) -> Self {
        let mut guidance = Guidance::default();
        let start = Entry::new(Arc::default(), 0, Promise::Frontier);
        guidance.agenda.add(Promise::Frontier, 0, Lead { entry: start, task: Task::Explore });
        Self {
            guidance,
            corpus: Corpus::default(),
            explorer,
            rng: Rng::for_case(seed, u64::MAX),
            stubborn: HashMap::default(),
            evidence: vec![Evidence::default(); properties],
            best: vec![None; properties],
            leads: HashMap::default(),
            busy: Duration::ZERO,
        }
    }

    /// Takes in what a generated run has reached.
    pub(super) fn admit(&mut self, calls: &Arc<Vec<Call<'a>>>, gains: Vec<Gain>) {
        gains.into_iter().for_each(|gain| _ = self.keep(calls, gain, Origin::Random));
    }

    fn keep(&mut self, calls: &Arc<Vec<Call<'a>>>, mut gain: Gain, origin: Origin) -> Option<Promise> {
        let promise = self.guidance.admit(&mut gain.features, origin)?;
        let entry = Entry::new(calls.clone(), gain.calls, promise);
        let task = if origin == Origin::Random { Task::Shorten(gain.features) } else { Task::Explore };
        self.queue(Lead { entry, task }, gain.calls);
        Some(promise)
    }

    /// Keeps a sequence that is remarkable for something else than its coverage.
    pub(super) fn keep_whole(&mut self, calls: Vec<Call<'a>>, promise: Promise) -> Promise {
        let len = calls.len();
        let entry = Entry::new(calls.into(), len, promise);
        self.queue(Lead { entry, task: Task::Explore }, len);
        promise
    }

    /// Has the last call of `calls` solved further, though it has reached nothing new yet.
    pub(super) fn carry_on(&mut self, calls: Vec<Call<'a>>) {
        let entry = Entry::new(calls.clone().into(), calls.len(), Promise::Progress);
        self.guidance.agenda.add(Promise::Progress, 0, Lead { entry, task: Task::Solve });
    }

    /// Adds its entry to the corpus. The leads of the entries that make way go with them.
    fn queue(&mut self, lead: Lead<'a>, len: usize) {
        let dropped = self.corpus.add(lead.entry.clone());
        if !dropped.is_empty() {
            self.guidance.agenda.retain(|lead| !dropped.contains(&lead.entry));
        }
        let promise = lead.entry.promise;
        let alike =
            self.leads.entry((promise, lead.entry.last().map(|call| call.step.function()))).or_default();
        *alike += 1;
        // A climb goes on from its highest point. Other leads take turns by function, the short ones first.
        let score = if promise == Promise::Progress { 0 } else { -(2 * *alike + len as i64) };
        self.guidance.agenda.add(promise, score, lead);
    }

    /// Keeps a sequence that raised the score of an optimisation target, for later runs to climb on from.
    pub(super) fn keep_best(&mut self, property: usize, score: I256, calls: &[Call<'a>]) {
        if self.best[property].replace(score).unwrap_or(I256::MIN) < score {
            self.keep_whole(calls.to_vec(), Promise::Progress);
        }
    }

    /// Gives an idle guide something to do: a sequence from the corpus, and the start of a recent run.
    pub(super) fn revisit(&mut self, run: &Arc<Vec<Call<'a>>>) {
        let recent = Entry::new(run.clone(), self.rng.below(run.len()), Promise::Slight);
        for entry in Entry::pick(&self.corpus.entries, &mut self.rng).cloned().into_iter().chain([recent]) {
            self.guidance.agenda.add(Promise::Slight, i64::MIN, Lead { entry, task: Task::Explore });
        }
    }

    pub(super) fn import(&mut self, charge: &Charge<'a>, calls: Vec<Call<'a>>) {
        let mut run = self.start(charge, &charge.test.start);
        self.explorer.restart();
        calls.into_iter().try_for_each(|call| self.make(&mut run, call, true).map(drop));
        self.finish(run);
    }

    /// Follows leads until none is left, or no budget.
    pub(super) fn work(&mut self, charge: &Charge<'a>) {
        let start = Instant::now();
        while charge.needs(0)
            && let Some((promise, Lead { entry, task })) =
                self.guidance.next_lead().or_else(|| self.spare_lead())
        {
            let mut calls = entry.calls();
            if let Task::Shorten(features) = &task {
                let share = if promise == Promise::Slight { MINOR_LEAD_SHARE } else { MAJOR_LEAD_SHARE };
                let affordable = self.guidance.budget.left().percent(share);
                if promise == Promise::Slight && Effort::of_running(2 * calls.len() as u64, 0) > affordable {
                    continue;
                }
                calls = self.shorten(charge, calls, features, affordable);
                self.corpus.replace(&entry, calls.clone());
            }
            let known = self.corpus.added;
            self.study(charge, calls, promise, !matches!(task, Task::Solve));
            // The calls after it were drawn at random, and a way on may have been missed.
            if matches!(task, Task::Explore) && promise > Promise::Slight && self.corpus.added == known {
                self.guidance.agenda.add(Promise::Slight, 0, Lead { entry, task });
            }
        }
        self.busy += start.elapsed();
    }

    /// While an equality is in the way of some function, any known state may be the one that opens it.
    fn spare_lead(&mut self) -> Option<(Promise, Lead<'a>)> {
        let is_worth_it = !self.stubborn.is_empty() && !self.guidance.budget.is_spent();
        let entry = Entry::pick(&self.corpus.entries, &mut self.rng).filter(|_| is_worth_it)?.clone();
        Some((Promise::Slight, Lead { entry, task: Task::Explore }))
    }

    /// Removes ever smaller parts of `calls`, as long as the rest reaches the edges among `features`,
    /// or all of them if there is no edge.
    fn shorten(
        &mut self,
        charge: &Charge<'a>,
        mut calls: Vec<Call<'a>>,
        features: &[Feature],
        affordable: Effort,
    ) -> Vec<Call<'a>> {
        let limit = self.guidance.budget.spent() + affordable;
        let wanted: Vec<_> =
            features.iter().copied().filter(|it| it.is_edge() == features[0].is_edge()).collect();
        let mut allowed_calls = SHORTENING_TRIALS * calls.len() as u64;
        let (mut size, mut start) = (calls.len() / 2, 0);
        while size > 0 && allowed_calls > calls.len() as u64 && self.guidance.budget.spent() < limit {
            if start + size >= calls.len() {
                (size, start) = (size / 2, 0);
                continue;
            }
            let fewer = [&calls[..start], &calls[start + size..]].concat();
            allowed_calls -= fewer.len() as u64;
            let mut run = self.start(charge, &charge.test.start);
            run.novelty.iter_mut().for_each(|novelty| novelty.missing.clone_from(&wanted));
            self.make_all(&mut run, fewer.clone());
            let reaches = run.novelty.as_ref().is_some_and(|novelty| novelty.missing.is_empty());
            self.account_for(&run);
            if reaches { calls = fewer } else { start += size }
        }
        calls
    }

    pub(super) fn start<'c>(&self, charge: &'c Charge<'a>, at: &Checkpoint) -> Run<'c, 'a> {
        Run::new(charge, 0, at, Some(Novelty::new(self.guidance.coverage.clone())))
    }

    /// Makes `calls` from the start. The state is judged only at the end.
    pub(super) fn replay<'c>(&mut self, charge: &'c Charge<'a>, calls: Vec<Call<'a>>) -> Run<'c, 'a> {
        let mut run = self.start(charge, &charge.test.start);
        self.make_all(&mut run, calls);
        run
    }

    fn make_all(&mut self, run: &mut Run<'_, 'a>, calls: Vec<Call<'a>>) {
        let len = calls.len();
        self.explorer.restart();
        (1..).zip(calls).try_for_each(|(number, call)| self.make(run, call, number == len).map(drop));
    }

    /// Leaves out a call that a generated run could not have made here. Returns nothing if the run is over.
    pub(super) fn make(&mut self, run: &mut Run<'_, 'a>, call: Call<'a>, is_last: bool) -> Option<Outcome> {
        if !self.explorer.offers(&call) || run.calls.len() >= self.explorer.depth() {
            return Some(Outcome::Discarded);
        }
        self.guidance.executions += 1;
        let is_due = is_last && run.is_check_due();
        run.make(call, is_due, &mut self.explorer, &mut self.rng)
    }

    pub(super) fn account_for(&mut self, run: &Run<'_, 'a>) {
        self.guidance.budget.spend(run.effort + Effort::of_running(2, 0));
        self.evidence.iter_mut().zip(run.evidence()).for_each(|(all, more)| all.absorb(more));
    }

    /// Takes in all that a run of its own has shown, and rates the best of what it reached.
    pub(super) fn finish(&mut self, run: Run<'_, 'a>) -> Option<Promise> {
        self.account_for(&run);
        let gains = run.novelty.map(|novelty| novelty.gains).filter(|gains| !gains.is_empty())?;
        let calls = run.calls.into();
        gains.into_iter().filter_map(|gain| self.keep(&calls, gain, Origin::Guided)).max()
    }

    pub(super) fn take_evidence(&mut self) -> Vec<Evidence<'a>> {
        self.evidence.iter_mut().map(mem::take).collect()
    }

    pub(super) fn take_busy(&mut self) -> Duration {
        mem::take(&mut self.busy)
    }
}
