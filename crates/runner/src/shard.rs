//! One of several machines' share of the suites.

use crate::TestType;
use itertools::Itertools;
use skribe_config::Config;
use std::{cmp::Reverse, collections::HashSet, fmt, str::FromStr};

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

impl Shard {
    /// Takes the id and the tests' signatures of every suite, and returns the ids that fall to other shards.
    /// The heaviest are dealt out first, there and back again, so that shards get about the same work and
    /// differ by at most one suite.
    pub fn others<'a>(
        self,
        config: &Config,
        suites: impl Iterator<Item = (String, impl Iterator<Item = &'a String>)>,
    ) -> HashSet<String> {
        let dealt = suites.map(|(id, tests)| (Reverse(transactions(config, tests)), id)).sorted();
        let owner = |number: usize| match (number / self.count % 2 == 1, number % self.count) {
            (true, seat) => self.count - seat,
            (false, seat) => seat + 1,
        };
        dealt.enumerate().filter(|&(number, _)| owner(number) != self.index).map(|(_, (_, id))| id).collect()
    }
}

/// About how many a suite sends. Every machine must come to the same figure, so nothing is measured.
fn transactions<'a>(config: &Config, tests: impl Iterator<Item = &'a String>) -> u64 {
    let kinds = tests.filter_map(|signature| TestType::of(signature)).collect_vec();
    let count = |kind| kinds.iter().filter(|&&other| other == kind).count() as u64;
    let campaign = u64::from(config.invariant.runs) * u64::from(config.invariant.depth);
    let cases = count(TestType::Fuzz) * u64::from(config.fuzz.runs);
    (count(TestType::Invariant).min(1) * campaign).saturating_add(cases + kinds.len() as u64)
}
