//! `expectEmit`.

use crate::{Cx, Error, Result, Table};
use alloy_primitives::{Address, Log, LogData, hex};
use alloy_sol_types::SolValue;
use itertools::Itertools;
use skribe_cheatcodes_spec::Vm::*;
use skribe_evm::OpcodeSet;
use std::collections::VecDeque;

const HALTED: &str = "expected an emit, but the call reverted instead. ensure you're testing the happy path when using `expectEmit`";

pub(super) fn register(table: &mut Table) {
    macro_rules! chosen {
        ($call:ident) => {
            Checks::named([$call.checkTopic1, $call.checkTopic2, $call.checkTopic3], $call.checkData)
        };
        (anonymous $call:ident) => {
            Checks::anonymous(
                [$call.checkTopic0, $call.checkTopic1, $call.checkTopic2, $call.checkTopic3],
                $call.checkData,
            )
        };
    }
    const ALL: Checks = Checks::named([true; 3], true);
    const ALL_ANONYMOUS: Checks = Checks::anonymous([true; 4], true);

    table.add(|cx, c: expectEmit_0Call| expect(cx, chosen!(c), None, 1));
    table.add(|cx, c: expectEmit_1Call| expect(cx, chosen!(c), Some(c.emitter), 1));
    table.add(|cx, _: expectEmit_2Call| expect(cx, ALL, None, 1));
    table.add(|cx, c: expectEmit_3Call| expect(cx, ALL, Some(c.emitter), 1));
    table.add(|cx, c: expectEmit_4Call| expect(cx, chosen!(c), None, c.count));
    table.add(|cx, c: expectEmit_5Call| expect(cx, chosen!(c), Some(c.emitter), c.count));
    table.add(|cx, c: expectEmit_6Call| expect(cx, ALL, None, c.count));
    table.add(|cx, c: expectEmit_7Call| expect(cx, ALL, Some(c.emitter), c.count));
    table.add(|cx, c: expectEmitAnonymous_0Call| expect(cx, chosen!(anonymous c), None, 1));
    table.add(|cx, c: expectEmitAnonymous_1Call| expect(cx, chosen!(anonymous c), Some(c.emitter), 1));
    table.add(|cx, _: expectEmitAnonymous_2Call| expect(cx, ALL_ANONYMOUS, None, 1));
    table.add(|cx, c: expectEmitAnonymous_3Call| expect(cx, ALL_ANONYMOUS, Some(c.emitter), 1));
}

/// The parts of a log that must equal the template's.
#[derive(Clone, Copy, Debug)]
struct Checks {
    topics: [bool; 4],
    data: bool,
    is_anonymous: bool,
}

impl Checks {
    const fn named([first, second, third]: [bool; 3], data: bool) -> Self {
        Self { topics: [true, first, second, third], data, is_anonymous: false }
    }

    const fn anonymous(topics: [bool; 4], data: bool) -> Self {
        Self { topics, data, is_anonymous: true }
    }

    fn differing_topics(&self, template: &LogData, log: &LogData) -> impl Iterator<Item = usize> {
        let pairs = template.topics().iter().zip(log.topics()).zip(self.topics);
        pairs.positions(|((expected, actual), checked)| checked && expected != actual)
    }

    fn pass(&self, template: &LogData, log: &LogData) -> bool {
        template.topics().len() == log.topics().len()
            && self.differing_topics(template, log).next().is_none()
            && (!self.data || template.data == log.data)
    }

    /// Names the words that differ, if the two logs are of one event and one size.
    fn describe_difference(&self, template: &LogData, log: &LogData) -> Option<String> {
        let first_param = usize::from(!self.is_anonymous);
        if template.topics().len() != log.topics().len()
            || self.data && (template.data.len() != log.data.len() || !log.data.len().is_multiple_of(32))
        {
            return None;
        }
        let mut words = Vec::new();
        for index in self.differing_topics(template, log) {
            words.push((
                index.checked_sub(first_param)?,
                &template.topics()[index][..],
                &log.topics()[index][..],
            ));
        }
        if self.data {
            let params = log.topics().len().saturating_sub(first_param)..;
            let data = itertools::izip!(params, template.data.chunks(32), log.data.chunks(32));
            words.extend(data.filter(|(_, expected, actual)| expected != actual));
        }
        let list = words.into_iter().format_with(", ", |(param, expected, actual), write| {
            let (expected, actual) = (hex::encode_prefixed(expected), hex::encode_prefixed(actual));
            write(&format_args!("param {param}: expected={expected}, got={actual}"))
        });
        Some(format!("{}log mismatch at {list}", if self.is_anonymous { "anonymous " } else { "" }))
    }
}

#[derive(Clone, Debug)]
struct ExpectedEmit {
    checks: Checks,
    emitter: Option<Address>,
    count: u64,
    depth: usize,
    /// The first log after the cheatcode, which the test emits itself.
    template: Option<LogData>,
    /// The emitter of each matching log so far.
    seen: Vec<Address>,
    last_mismatch: Option<Log>,
    /// The last mismatch of the same event, if others have followed it.
    near_miss: Option<Log>,
}

fn expect(cx: &mut Cx<'_>, checks: Checks, emitter: Option<Address>, count: u64) -> Result<()> {
    let depth = cx.evm.depth();
    let expected = ExpectedEmit {
        checks,
        emitter,
        count,
        depth,
        template: None,
        seen: Vec::new(),
        last_mismatch: None,
        near_miss: None,
    };
    let unmet = &mut cx.cheats.state.active.expectations.emits.unmet;
    cx.cheats.record.budget.search(&*unmet);
    unmet.push_back(expected);
    Ok(())
}

impl ExpectedEmit {
    fn matches(&self, log: &Log) -> bool {
        self.template.as_ref().is_some_and(|template| self.checks.pass(template, log))
            && self.emitter.is_none_or(|emitter| emitter == log.address)
    }

    fn is_same_event(&self, log: &Log) -> bool {
        self.template.as_ref().is_some_and(|template| template.topics().first() == log.topics().first())
    }

    /// Returns whether `log` completes the count, which a single emitter must reach.
    fn count_in(&mut self, log: &Log) -> bool {
        if !self.matches(log) {
            let earlier = self.last_mismatch.replace(log.clone());
            self.near_miss = earlier.filter(|log| self.is_same_event(log)).or(self.near_miss.take());
            return false;
        }
        self.seen.push(log.address);
        let enough = |count: usize| count as u64 >= self.count;
        enough(self.seen.len()) && enough(self.seen.iter().filter(|emitter| **emitter == log.address).count())
    }

    fn complaint(&self) -> String {
        let mismatch = self.template.as_ref().zip(self.last_mismatch.as_ref());
        let detail = mismatch.and_then(|(template, log)| match self.emitter {
            Some(emitter) if self.checks.pass(template, log) => {
                Some(format!("log emitter mismatch: expected={emitter:#x}, got={:#x}", log.address))
            }
            _ => self.checks.describe_difference(template, log),
        });
        detail.unwrap_or_else(|| "log != expected log".into())
    }
}

/// An event that was expected and not emitted.
#[derive(Debug)]
pub struct UnmetEmit {
    pub expected: LogData,
    pub emitter: Option<Address>,
    pub checks_topics: [bool; 4],
    pub checks_data: bool,
    /// The last log of the same event that did not match, or else the last of any.
    pub closest: Option<Log>,
}

/// Expectations are met in order, and logs between them are ignored.
#[derive(Clone, Debug, Default)]
pub(crate) struct ExpectedEmits {
    unmet: VecDeque<ExpectedEmit>,
    met: Vec<ExpectedEmit>,
}

impl ExpectedEmits {
    pub(super) fn is_empty(&self) -> bool {
        self.unmet.is_empty() && self.met.is_empty()
    }

    /// The logs that could end their frame, and so cannot wait until it pauses.
    #[inline]
    pub(crate) fn watched(&self) -> OpcodeSet {
        OpcodeSet::LOGS.when(!self.unmet.is_empty())
    }

    pub(crate) fn first_unmet(&self) -> Option<UnmetEmit> {
        let unmet = self.unmet.iter().find(|expected| expected.count > 0)?;
        let last = unmet.last_mismatch.as_ref();
        Some(UnmetEmit {
            expected: unmet.template.clone()?,
            emitter: unmet.emitter,
            checks_topics: unmet.checks.topics,
            checks_data: unmet.checks.data,
            closest: last
                .filter(|log| unmet.is_same_event(log))
                .or(unmet.near_miss.as_ref())
                .or(last)
                .cloned(),
        })
        .filter(|_| unmet.seen.is_empty())
    }

    pub(crate) fn see_log(&mut self, log: &Log) -> Result<()> {
        let is_forbidden = self.unmet.iter().any(|expected| expected.count == 0 && expected.matches(log));
        ensure!(!is_forbidden, "log emitted but expected 0 times");
        let index = match self.unmet.iter().any(|expected| expected.template.is_none()) {
            true => Some(self.unmet.len() - 1),
            false => self.unmet.iter().position(|expected| expected.count > 0),
        };
        let Some(mut expected) = index.and_then(|index| self.unmet.remove(index)) else { return Ok(()) };
        if expected.template.is_none() {
            ensure!(
                expected.checks.is_anonymous || !log.topics().is_empty(),
                "use vm.expectEmitAnonymous to match anonymous events"
            );
            expected.template = Some(log.data.clone());
            self.unmet.push_back(expected);
        } else if expected.count_in(log) {
            self.met.push(expected);
        } else {
            self.unmet.push_front(expected);
        }
        Ok(())
    }

    /// Settles every expectation, if a call has ended at the depth of one.
    #[inline]
    pub(super) fn check(&mut self, depth: usize, halted: bool) -> Result<()> {
        if !self.unmet.iter().chain(&self.met).any(|expected| expected.depth == depth) {
            return Ok(());
        }
        if let Some(missing) = self.unmet.iter().find(|expected| expected.count > 0) {
            return Err(Error::Data(missing.complaint().abi_encode().into()));
        }
        if let Some(expected) = self.met.iter().find(|expected| expected.seen.len() as u64 != expected.count)
        {
            ensure!(!halted, "{HALTED}");
            bail!("log emitted {} times, expected {}", expected.seen.len(), expected.count);
        }
        self.unmet.clear();
        self.met.clear();
        Ok(())
    }

    pub(super) fn check_at_end(&mut self, halted: bool) -> Result<()> {
        self.met.clear();
        self.unmet.retain(|expected| expected.count > 0);
        ensure!(self.unmet.is_empty() || !halted, "{HALTED}");
        ensure!(
            self.unmet.is_empty(),
            "expected an emit, but no logs were emitted afterwards. \
             you might have mismatched events or not enough events were emitted"
        );
        Ok(())
    }
}
