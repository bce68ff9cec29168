//! What coverage counts, and how often each thing ran.

use std::{collections::BTreeMap, ops::Range, sync::Arc};

use itertools::Itertools;

use crate::{SourceText, helpers::Probe};

/// The files that have anything to count, in the order of their paths.
#[derive(Debug, Default)]
pub struct Coverage {
    pub files: Vec<FileCoverage>,
    /// `file:line` of what is left out because no build could hold its probe.
    pub unmeasured: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct FileCoverage {
    pub source: Arc<SourceText>,
    pub functions: Vec<Item>,
    pub statements: Vec<Item>,
    /// The arms of each branch, whose ranges are those of the branch.
    pub branches: Vec<Vec<Item>>,
}

#[derive(Clone, Debug)]
pub struct Item {
    /// `Contract.function`, or what an arm stands for. A statement has none.
    pub name: String,
    pub range: Range<usize>,
    pub hits: u64,
    pub(super) counter: Counter,
}

/// The hits of one probe, less those of another.
#[derive(Clone, Copy, Debug)]
pub(super) struct Counter {
    pub probe: Probe,
    pub less: Option<Probe>,
}

impl From<Probe> for Counter {
    fn from(probe: Probe) -> Self {
        Self { probe, less: None }
    }
}

impl Item {
    pub(super) fn new(name: impl Into<String>, range: Range<usize>, counter: impl Into<Counter>) -> Self {
        Self { name: name.into(), range, hits: 0, counter: counter.into() }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ratio {
    pub hit: usize,
    pub total: usize,
}

impl Ratio {
    fn of(counts: impl Iterator<Item = u64>) -> Self {
        counts.fold(Self::default(), |sum, hits| sum + Self { hit: usize::from(hits > 0), total: 1 })
    }

    /// With nothing to count, all is covered.
    pub fn percent(self) -> f64 {
        if self.total == 0 { 100.0 } else { self.hit as f64 / self.total as f64 * 100.0 }
    }
}

impl std::ops::Add for Ratio {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { hit: self.hit + other.hit, total: self.total + other.total }
    }
}

/// Of lines, statements, arms of branches, and functions.
pub type Ratios = [Ratio; 4];

impl FileCoverage {
    pub fn line_of(&self, item: &Item) -> usize {
        self.source.line(item.range.start)
    }

    /// The counted line that stands for a function: that of the statement it begins with, or else its own first.
    pub fn entry_line(&self, function: &Item) -> usize {
        let first = self.statements.iter().find(|it| it.counter.probe == function.counter.probe);
        self.line_of(first.unwrap_or(function))
    }

    /// Each line on which a statement or a branch starts or a function is entered, with the hits of the one that ran most.
    pub fn lines(&self) -> BTreeMap<usize, u64> {
        let statements = self.statements.iter().map(std::slice::from_ref);
        let counts = statements.chain(self.branches.iter().map(Vec::as_slice)).filter_map(|items| {
            Some((self.line_of(items.first()?), items.iter().map(|item| item.hits).sum::<u64>()))
        });
        let entries = self.functions.iter().map(|function| (self.entry_line(function), function.hits));
        counts.chain(entries).into_grouping_map().max().into_iter().collect()
    }

    pub fn ratios(&self) -> Ratios {
        let hits = |item: &Item| item.hits;
        [
            Ratio::of(self.lines().into_values()),
            Ratio::of(self.statements.iter().map(hits)),
            Ratio::of(self.branches.iter().flatten().map(hits)),
            Ratio::of(self.functions.iter().map(hits)),
        ]
    }
}

impl Coverage {
    pub fn ratios(&self) -> Ratios {
        let add = |sum: Ratios, ratios: Ratios| std::array::from_fn(|kind| sum[kind] + ratios[kind]);
        self.files.iter().map(FileCoverage::ratios).fold(Ratios::default(), add)
    }
}
