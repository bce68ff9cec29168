//! One of several machines' share of the suites.

use crate::{Plan, PlannedSuite, TestType};
use std::{cmp::Reverse, fmt, str::FromStr};

/// Number `index` of `count`, from 1.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    index: usize,
    count: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers =
            text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
        let shard = numbers.map(|(index, count)| Self { index, count });
        shard
            .filter(|it| (1..=it.count).contains(&it.index))
            .ok_or("expected I/N with I from 1 to N, such as 2/4")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl Plan {
    /// Keeps the suites of `shard`. The heaviest are dealt out first, there and back again, so that shards
    /// get about the same work and differ by at most one suite.
    pub fn keep_shard(&mut self, shard: Shard) {
        let mut suites = std::mem::take(&mut self.suites);
        suites.sort_by_cached_key(|suite| Reverse(self.transactions(suite)));
        for (number, suite) in suites.into_iter().enumerate() {
            let (is_going_back, seat) = (number / shard.count % 2 == 1, number % shard.count);
            if shard.index == if is_going_back { shard.count - seat } else { seat + 1 } {
                self.suites.push(suite);
            }
        }
        self.suites.sort_by(|a, b| a.id.cmp(&b.id));
    }

    /// About how many a suite sends. Every machine must come to the same figure, so nothing is measured.
    fn transactions(&self, suite: &PlannedSuite) -> u64 {
        let count = |kind| suite.tests.iter().filter(|test| test.kind == kind).count() as u64;
        let campaign = u64::from(self.config.invariant.runs) * u64::from(self.config.invariant.depth);
        let cases = count(TestType::Fuzz) * u64::from(self.config.fuzz.runs);
        (count(TestType::Invariant).min(1) * campaign).saturating_add(cases + suite.tests.len() as u64)
    }
}
