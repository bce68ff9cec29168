//! What a campaign searches: one fuzz test, or the sequences of calls that some invariants share.

use crate::{
    PlannedTest, Status, TestKind, TestResult, TestType,
    fuzz::Search,
    guidance::Progress,
    invariant::{self, Pursuit},
    suite::Opened,
    test::Test,
};
use rayon::prelude::*;

/// A test's result, with the position of its suite in the plan.
pub(super) struct Row<'a> {
    pub suite: usize,
    pub test: &'a PlannedTest,
    pub result: TestResult,
}

pub(super) struct Quarry<'a> {
    suite: usize,
    /// Unset once all of its tests have their results.
    kind: Option<Kind<'a>>,
    progress: Progress,
    /// Whether it has had a turn, and so has read all of its corpus.
    has_advanced: bool,
}

enum Kind<'a> {
    Cases(&'a Test<'a>, Box<Search<'a>>),
    Sequences(Box<Pursuit<'a, 'a>>),
}

/// Hands `act` a quarry for all that can be searched, and the results of the tests that need no search.
/// Each step borrows from the one before, so nothing can be returned.
pub(super) fn with_all<'a>(opened: &'a [Opened<'a>], act: impl FnOnce(Vec<Quarry<'_>>, Vec<Row<'_>>)) {
    let (mut fuzzed, mut groups, mut settled) = (Vec::new(), Vec::new(), Vec::new());
    for (index, opened) in opened.iter().enumerate() {
        let Some(suite) = opened.suite() else { continue };
        let (invariants, others): (Vec<_>, Vec<_>) =
            opened.planned.tests.iter().partition(|test| test.kind == TestType::Invariant);
        let (mut results, grouped) = invariant::group(suite, &invariants);
        groups.extend(grouped.into_iter().map(|group| (index, group)));
        for planned in others {
            match Test::prepare(suite, planned) {
                Ok(test) => fuzzed.push((index, test)),
                Err(result) => results.push((planned, *result)),
            }
        }
        settled.extend(rows(index, results));
    }
    let targets: Vec<_> = groups.par_iter().map(|(_, group)| invariant::targets(group)).collect();

    let sequences = groups.par_iter().zip(&targets).map(|((suite, group), targets)| {
        let (results, pursuit) =
            targets.as_ref().map_or_else(|it| (it.clone(), None), |it| Pursuit::open(group, it));
        (*suite, results, pursuit.map(|pursuit| Kind::Sequences(pursuit.into())))
    });
    let cases = fuzzed.par_iter().map(|(suite, test)| match Search::open(test) {
        Ok(search) => (*suite, Vec::new(), Some(Kind::Cases(test, search.into()))),
        Err(result) => (*suite, vec![(test.planned, *result)], None),
    });
    let (mut quarries, mut settled): (_, Vec<Row<'_>>) = (Vec::new(), settled);
    for (suite, results, kind) in sequences.chain(cases).collect::<Vec<_>>() {
        settled.extend(rows(suite, results));
        let progress = kind.as_ref().map(Kind::progress).unwrap_or_default();
        quarries.push(Quarry { suite, kind, progress, has_advanced: false });
    }
    act(quarries, settled);
}

fn rows(suite: usize, results: Vec<(&PlannedTest, TestResult)>) -> Vec<Row<'_>> {
    results.into_iter().map(|(test, result)| Row { suite, test, result }).collect()
}

/// A run that was cut short does not count.
fn has_run(result: &TestResult) -> bool {
    match &result.kind {
        TestKind::Invariant(figures) => figures.runs > 0,
        TestKind::Fuzz { spread, .. } | TestKind::Table { spread } => spread.runs > 0,
        TestKind::Unit { .. } => true,
    }
}

impl Kind<'_> {
    fn progress(&self) -> Progress {
        match self {
            Self::Cases(_, search) => search.progress(),
            Self::Sequences(pursuit) => pursuit.progress(),
        }
    }
}

impl<'a> Quarry<'a> {
    pub(super) fn progress(&self) -> Progress {
        self.progress
    }

    pub(super) fn is_open(&self) -> bool {
        self.kind.is_some() && !self.progress.is_over
    }

    /// Searches for a moment, with no more than `most` runs.
    pub(super) fn advance(&mut self, most: u64) {
        let Some(kind) = &mut self.kind else { return };
        match kind {
            Kind::Cases(_, search) => search.advance(most),
            Kind::Sequences(pursuit) => pursuit.advance(most),
        }
        (self.progress, self.has_advanced) = (kind.progress(), true);
    }

    /// Shrinks and saves the failures that are new.
    pub(super) fn take_failures(&mut self) -> Vec<Row<'a>> {
        match &mut self.kind {
            _ if self.progress.broken == 0 => Vec::new(),
            Some(Kind::Sequences(pursuit)) if !self.progress.is_over => {
                rows(self.suite, pursuit.take_failures())
            }
            _ => self.conclude(),
        }
    }

    pub(super) fn save(&mut self) {
        match &mut self.kind {
            Some(Kind::Cases(_, search)) => search.save(self.has_advanced),
            Some(Kind::Sequences(pursuit)) => pursuit.save(self.has_advanced),
            None => {}
        }
    }

    /// The results of the tests that have none yet. One that never got to run has not passed.
    pub(super) fn conclude(&mut self) -> Vec<Row<'a>> {
        self.save();
        let mut results = match self.kind.take() {
            Some(Kind::Cases(test, search)) => {
                vec![(
                    test.planned,
                    search.conclude_keeping_failure().unwrap_or_else(|error| test.failed(error)),
                )]
            }
            Some(Kind::Sequences(mut pursuit)) => [pursuit.take_failures(), pursuit.conclude()].concat(),
            None => Vec::new(),
        };
        for (_, result) in results.iter_mut().filter(|(_, it)| it.status == Status::Success && !has_run(it)) {
            (result.status, result.reason) =
                (Status::Skipped, Some("the campaign ended before its first run did".into()));
        }
        rows(self.suite, results)
    }
}
