//! The invariants that share a campaign, from their saved failures to their results.

use super::{Rows, campaign::Search, case::Case, stored, targets::Targets};
use crate::{PlannedTest, TestResult, corpus::Folder, guidance::Progress, test::Test};
use rayon::prelude::*;
use std::{
    borrow::Cow,
    ops::ControlFlow,
    time::{Duration, Instant},
};

/// Its results live as long as the plan, `'p`.
pub(crate) struct Pursuit<'a, 'p> {
    search: Search<'a>,
    /// In the order of the search's properties. Each is taken out when it gets its result.
    cases: Vec<Option<(&'p PlannedTest, Case<'a>)>>,
    corpus: Option<Folder>,
    opening: Duration,
}

impl<'a, 'p: 'a> Pursuit<'a, 'p> {
    /// Returns the results that need no search, and the search for the rest, which has replayed the corpus.
    pub(crate) fn open(tests: &'a [Test<'p>], targets: &'a Targets<'a>) -> (Rows<'p>, Option<Self>) {
        let start = Instant::now();
        let (mut rows, mut cases) = (Rows::new(), Vec::new());
        for test in tests {
            match Case::open(test, targets) {
                ControlFlow::Break(result) => {
                    rows.push((test.planned, TestResult { duration: start.elapsed(), ..*result }))
                }
                ControlFlow::Continue(case) => cases.push((test.planned, case)),
            }
        }
        if cases.is_empty() {
            return (rows, None);
        }
        let (test, properties) = (&tests[0], cases.iter().map(|(_, case)| case.property).collect::<Vec<_>>());
        let mut search = Search::new(test, targets, &properties);
        // Under other settings, other sequences are worth keeping.
        let name = if let Cow::Borrowed(_) = test.start { "sequences" } else { test.planned.name() };
        let mut corpus = Folder::open(test, &test.config().invariant.corpus_dir, name);
        if let Some(corpus) = &mut corpus {
            let sequences = corpus.read(|entry, names| stored::revive(entry, names, targets));
            search.import(sequences.into_iter().take_while(|_| !test.suite.run.is_stopped()));
        }
        (
            rows,
            Some(Self {
                search,
                cases: cases.into_iter().map(Some).collect(),
                corpus,
                opening: start.elapsed(),
            }),
        )
    }

    pub(super) fn run_configured(&mut self) {
        self.search.run_configured();
    }

    pub(crate) fn advance(&mut self, most: u64) {
        self.search.advance(most);
    }

    pub(crate) fn progress(&self) -> Progress {
        self.search.progress()
    }

    /// Writes the corpus. Entries are removed only if the search `has_read_all`.
    pub(crate) fn save(&mut self, has_read_all: bool) {
        if let Some(corpus) = &mut self.corpus {
            let entries: Vec<_> =
                self.search.corpus().iter().map(|it| stored::entry(it, &corpus.names)).collect();
            corpus.write(entries, has_read_all);
        }
    }

    /// Concludes the invariants that are broken, and adds their shrunk sequences to the corpus.
    pub(crate) fn take_failures(&mut self) -> Rows<'p> {
        let accounts = &self.search.ledger().accounts;
        let findings: Vec<_> = accounts.iter().map(|account| account.evidence.finding.clone()).collect();
        let rows = self.take(|index| findings[index].is_some());
        if let Some(corpus) = self.corpus.as_mut().filter(|_| !rows.is_empty()) {
            for shrunk in findings.iter().flatten().filter_map(|finding| finding.shrunk.get()) {
                corpus.write_failure(&stored::entry(&shrunk.calls, &corpus.names));
            }
        }
        rows
    }

    /// Concludes all that are left.
    pub(crate) fn conclude(mut self) -> Rows<'p> {
        self.take(|_| true)
    }

    fn take(&mut self, is_due: impl Fn(usize) -> bool) -> Rows<'p> {
        let (search, count) = (&self.search, self.cases.len() as u32);
        let due = self.cases.iter_mut().enumerate().filter(|(index, _)| is_due(*index));
        let due: Vec<_> =
            due.filter_map(|(index, case)| Some((case.take()?, search.account(index)))).collect();
        let (share, last_run) = ((self.opening + search.ledger().busy) / count, &search.ledger().last_run);
        let concluded = due.into_par_iter().with_max_len(1).map(|((planned, case), account)| {
            let start = Instant::now();
            let result = case.conclude(account, last_run);
            (planned, TestResult { duration: share + start.elapsed(), ..result })
        });
        let mut rows: Rows<'p> = concluded.collect();
        if let (Some((_, result)), Some(corpus)) = (rows.first_mut(), &mut self.corpus) {
            result.warnings.append(&mut corpus.warnings);
        }
        rows
    }
}
