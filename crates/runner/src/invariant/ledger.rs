//! Adds up runs in the order of their numbers, whatever order they finish in. So the result is that of
//! making them one by one, on any number of threads.

use super::{chain::Outcome, corpus, explorer::Call, fault::Fault, novelty::Gain, shrink::Shrunk};
use crate::{CallCounts, InvariantFigures, trace};
use alloy_primitives::{I256, map::HashMap};
use skribe_guide::{Coverage, Effort};
use std::{
    collections::BTreeMap,
    sync::{Arc, OnceLock},
    time::Duration,
};

#[derive(Clone, Default)]
pub(super) struct Tally<'a> {
    /// Counts of calls, by their row in the metrics.
    counts: HashMap<&'a str, CallCounts>,
    /// The costs of the calls that count in a gas report.
    pub samples: trace::Evidence,
}

impl<'a> Tally<'a> {
    pub(super) fn count(&mut self, call: &Call<'a>) {
        let counts = self.counts.entry(&call.action.metric).or_default();
        counts.calls += 1;
        counts.reverts += u64::from(matches!(call.outcome, Outcome::Reverted(_)));
        counts.discards += u64::from(call.outcome == Outcome::Discarded);
    }

    fn add(&mut self, other: &Self) {
        self.samples.absorb(other.samples.clone());
        for (metric, more) in &other.counts {
            let counts = self.counts.entry(metric).or_default();
            counts.calls += more.calls;
            counts.reverts += more.reverts;
            counts.discards += more.discards;
        }
    }
}

/// A failure, which all the invariants that it ends have in common.
pub(super) struct Finding<'a> {
    pub fault: Fault,
    pub calls: Vec<Call<'a>>,
    /// Of its run, up to the failure.
    pub tally: Tally<'a>,
    /// Whether that run had made all its calls and checks.
    pub is_at_end: bool,
    pub shrunk: OnceLock<Shrunk<'a>>,
}

/// What runs have shown about one property.
#[derive(Clone, Default)]
pub(super) struct Evidence<'a> {
    pub finding: Option<Arc<Finding<'a>>>,
    /// The highest score, and the first calls that reached it.
    pub best: Option<(I256, Vec<Call<'a>>)>,
}

impl Evidence<'_> {
    /// Takes in what later runs have shown, unless the property is broken already.
    pub(super) fn absorb(&mut self, later: Self) {
        if self.finding.is_some() {
            return;
        }
        let score = |evidence: &Self| evidence.best.as_ref().map(|(score, _)| *score);
        if score(&later) > score(self) {
            self.best = later.best;
        }
        self.finding = later.finding;
    }
}

pub(super) struct RunReport<'a> {
    /// For each property.
    pub evidence: Vec<Evidence<'a>>,
    /// Unset if the run was cut short.
    pub complete: Option<(Tally<'a>, Arc<Vec<Call<'a>>>)>,
    pub gains: Vec<Gain>,
    pub effort: Effort,
    pub busy: Duration,
}

/// One property's share of the campaign: the runs up to its failure, or all of them.
#[derive(Clone, Default)]
pub(super) struct Account<'a> {
    pub evidence: Evidence<'a>,
    runs: u64,
    pub tally: Tally<'a>,
    pub guided_executions: u64,
}

impl<'a> Account<'a> {
    fn enter(&mut self, evidence: Evidence<'a>, complete: Option<&Tally<'a>>) {
        if self.evidence.finding.is_some() {
            return;
        }
        self.evidence.absorb(evidence);
        let (tally, is_complete) = match (&self.evidence.finding, complete) {
            (Some(finding), _) => (&finding.tally, finding.is_at_end),
            (None, Some(tally)) => (tally, true),
            (None, None) => return,
        };
        self.tally.add(tally);
        self.runs += u64::from(is_complete);
    }

    /// As in Forge, `runs` and `calls` count complete runs only.
    pub(super) fn figures(&self, depth: u32, show_metrics: bool) -> InvariantFigures {
        let rows = self.tally.counts.iter().filter(|_| show_metrics);
        InvariantFigures {
            runs: self.runs,
            calls: self.runs * u64::from(depth),
            reverts: self.tally.counts.values().map(|counts| counts.reverts).sum(),
            metrics: rows.map(|(metric, counts)| ((*metric).to_owned(), *counts)).collect(),
            ..InvariantFigures::default()
        }
    }
}

pub(super) struct Ledger<'a> {
    /// For each property.
    pub accounts: Vec<Account<'a>>,
    /// The calls of the last complete run.
    pub last_run: Arc<Vec<Call<'a>>>,
    /// The runs that were the first to reach anything, until someone takes them, and all that they reached.
    gains: Vec<(Arc<Vec<Call<'a>>>, Vec<Gain>)>,
    gained: Coverage,
    pub effort: Effort,
    pub busy: Duration,
    next_run: u64,
    early: BTreeMap<u64, RunReport<'a>>,
}

impl<'a> Ledger<'a> {
    pub(super) fn new(properties: usize) -> Self {
        let (last_run, gains, gained, effort, busy, next_run, early) = Default::default();
        Self {
            accounts: vec![Account::default(); properties],
            last_run,
            gains,
            gained,
            effort,
            busy,
            next_run,
            early,
        }
    }

    /// How many have been entered.
    pub(super) fn runs(&self) -> u64 {
        self.next_run
    }

    pub(super) fn take_gains(&mut self) -> Vec<(Arc<Vec<Call<'a>>>, Vec<Gain>)> {
        self.gained = Coverage::default();
        std::mem::take(&mut self.gains)
    }

    /// Enters what sequences have shown that do not count as runs.
    pub(super) fn enter_extra(&mut self, evidence: Vec<Evidence<'a>>, busy: Duration) {
        self.accounts.iter_mut().zip(evidence).for_each(|(account, more)| account.evidence.absorb(more));
        self.busy += busy;
    }

    pub(super) fn enter(&mut self, run: u64, report: RunReport<'a>) {
        self.early.insert(run, report);
        while let Some(RunReport { evidence, complete, mut gains, effort, busy }) =
            self.early.remove(&self.next_run)
        {
            let (tally, calls) = complete.unzip();
            for (account, evidence) in self.accounts.iter_mut().zip(evidence) {
                account.enter(evidence, tally.as_ref());
            }
            if let Some(calls) = calls {
                gains.retain_mut(|gain| {
                    gain.features.retain(|feature| self.gained.add(*feature));
                    !gain.features.is_empty()
                });
                self.gains.extend((!gains.is_empty()).then(|| (corpus::essence(&calls, &mut gains), gains)));
                self.last_run = calls;
            }
            self.effort += effort;
            self.busy += busy;
            self.next_run += 1;
        }
    }
}
