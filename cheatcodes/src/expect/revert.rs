//! `expectRevert` and `assumeNoRevert`.

use super::Ending;
use crate::{ASSUME_MARKER, Cx, Result, Suite, Table, reason};
use alloy_primitives::{Address, Bytes, hex};
use alloy_sol_types::{Revert, SolError, SolValue};
use revm::interpreter::{CreateOutcome, InstructionResult, InterpreterResult};
use skribe_cheatcodes_spec::Vm::*;

pub(super) fn register(table: &mut Table) {
    let any = Pattern::default;
    table.add(move |cx, _: expectRevert_0Call| expect(cx, any(), 1));
    table.add(|cx, c: expectRevert_1Call| expect(cx, data(c.revertData), 1));
    table.add(|cx, c: expectRevert_2Call| expect(cx, data(c.revertData), 1));
    table.add(move |cx, c: expectRevert_3Call| expect(cx, any().by(c.reverter), 1));
    table.add(|cx, c: expectRevert_4Call| expect(cx, data(c.revertData).by(c.reverter), 1));
    table.add(|cx, c: expectRevert_5Call| expect(cx, data(c.revertData).by(c.reverter), 1));
    table.add(move |cx, c: expectRevert_6Call| expect(cx, any(), c.count));
    table.add(|cx, c: expectRevert_7Call| expect(cx, data(c.revertData), c.count));
    table.add(|cx, c: expectRevert_8Call| expect(cx, data(c.revertData), c.count));
    table.add(move |cx, c: expectRevert_9Call| expect(cx, any().by(c.reverter), c.count));
    table.add(|cx, c: expectRevert_10Call| expect(cx, data(c.revertData).by(c.reverter), c.count));
    table.add(|cx, c: expectRevert_11Call| expect(cx, data(c.revertData).by(c.reverter), c.count));
    table.add(|cx, c: expectPartialRevert_0Call| expect(cx, data(c.revertData).fit(Fit::Selector), 1));
    table.add(|cx, c: expectPartialRevert_1Call| {
        expect(cx, data(c.revertData).fit(Fit::Selector).by(c.reverter), 1)
    });
    table.add(move |cx, _: _expectCheatcodeRevert_0Call| expect(cx, any().fit(Fit::InCheatcodeError), 1));
    table.add(|cx, c: _expectCheatcodeRevert_1Call| {
        expect(cx, data(c.revertData).fit(Fit::InCheatcodeError), 1)
    });
    table.add(|cx, c: _expectCheatcodeRevert_2Call| {
        expect(cx, data(c.revertData).fit(Fit::InCheatcodeError), 1)
    });

    table.add(|cx, _: assumeNoRevert_0Call| tolerate(cx, Vec::new()));
    table.add(|cx, c: assumeNoRevert_1Call| tolerate(cx, vec![c.potentialRevert]));
    table.add(|cx, c: assumeNoRevert_2Call| tolerate(cx, c.potentialReverts));
}

/// Describes a revert.
#[derive(Clone, Debug, Default)]
struct Pattern {
    data: Option<Bytes>,
    fit: Fit,
    reverter: Option<Address>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Fit {
    #[default]
    Whole,
    Selector,
    /// The data is any part of the error of the next cheatcode.
    InCheatcodeError,
}

fn data(data: impl Into<Bytes>) -> Pattern {
    Pattern { data: Some(data.into()), ..Pattern::default() }
}

impl Pattern {
    fn by(self, reverter: Address) -> Self {
        Self { reverter: Some(reverter), ..self }
    }

    fn fit(self, fit: Fit) -> Self {
        Self { fit, ..self }
    }

    fn check(&self, suite: &Suite, result: &InterpreterResult, reverter: Option<Address>) -> Result<()> {
        if let (Some(expected), Some(actual)) = (self.reverter, reverter) {
            ensure!(actual == expected, "Reverter != expected reverter: {actual} != {expected}");
        }
        let Some(expected) = &self.data else { return Ok(()) };
        ensure!(
            expected.is_empty() || !result.output.is_empty(),
            "call reverted as expected, but without data"
        );
        if self.fit == Fit::Selector && result.output.get(..4) == expected.get(..4) {
            return Ok(());
        }
        let actual = unwrapped(&result.output);
        if actual == *expected
            || self.fit == Fit::InCheatcodeError
                && (0..=actual.len()).any(|at| actual[at..].starts_with(expected))
            || Revert::abi_decode(expected)
                .is_ok_and(|error| error.reason == String::from_utf8_lossy(&actual))
        {
            return Ok(());
        }
        let [actual, expected] =
            [&actual, expected].map(|data| reason::describe(&suite.build, data, result.result));
        ensure!(actual == expected, "Error != expected error: {actual} != {expected}");
        Ok(())
    }
}

#[derive(Clone, Debug)]
pub(super) struct ExpectedRevert {
    pattern: Pattern,
    /// How many calls must revert. Zero means that the next one must not.
    count: u64,
    seen: u64,
    depth: usize,
    reverter: Option<Address>,
    /// Whether a frame has run below the one that set this; else the test reverted by itself.
    went_deeper: bool,
    /// The cheatcode that sets this ends first, and is not the one that must fail.
    is_armed: bool,
}

fn expect(cx: &mut Cx<'_>, pattern: Pattern, count: u64) -> Result<()> {
    let depth = cx.evm.depth();
    let slot = &mut cx.active().expectations.revert;
    ensure!(slot.is_none(), "you must call another function prior to expecting a second revert");
    let expected = ExpectedRevert {
        pattern,
        count,
        seen: 0,
        depth,
        reverter: None,
        went_deeper: false,
        is_armed: false,
    };
    *slot = Some(Box::new(expected));
    Ok(())
}

impl ExpectedRevert {
    /// Notes a frame that starts at `depth`.
    pub(super) fn see_frame(&mut self, depth: usize) {
        self.went_deeper |= depth >= self.depth;
    }

    fn see_end(&mut self, target: Address, result: &InterpreterResult) {
        if result.is_revert() && (self.reverter.is_none() || self.count > 1) {
            self.reverter = Some(target);
        }
    }

    pub(super) fn is_due_after_call(&mut self, call: &Ending<'_>, result: &InterpreterResult) -> bool {
        self.see_end(call.target, result);
        call.depth <= self.depth
            && match self.pattern.fit {
                Fit::InCheatcodeError => std::mem::replace(&mut self.is_armed, true) && call.is_cheatcode(),
                _ => !call.is_cheatcode(),
            }
    }

    pub(super) fn is_due_after_create(&mut self, depth: usize, outcome: &CreateOutcome) -> bool {
        let is_due = depth <= self.depth && self.pattern.fit != Fit::InCheatcodeError;
        // A create has an address once its constructor has started.
        if let Some(address) = outcome.address {
            self.see_frame(depth);
            if is_due {
                self.see_end(address, &outcome.result);
            }
        }
        is_due
    }

    /// Counts a call that met this expectation, and says whether more must follow.
    pub(super) fn count_one(&mut self) -> bool {
        self.seen += 1;
        self.seen < self.count
    }

    pub(super) fn judge(&self, suite: &Suite, result: &InterpreterResult) -> Result<()> {
        ensure!(
            self.went_deeper
                || self.pattern.fit == Fit::InCheatcodeError
                || suite.config.cheatcodes.allow_internal_expect_revert,
            "call didn't revert at a lower depth than cheatcode call depth"
        );
        match (self.count, result.is_ok()) {
            (0, true) => Ok(()),
            (0, false) => bail!("{}", self.forbidden_revert(&unwrapped(&result.output))),
            (_, true) => bail!("next call did not revert as expected"),
            (_, false) => self.pattern.check(suite, result, self.reverter),
        }
    }

    fn forbidden_revert(&self, actual: &Bytes) -> String {
        let same_data = self.pattern.data.as_ref().is_none_or(|data| data == actual);
        let same_reverter = self.pattern.reverter.is_none_or(|reverter| Some(reverter) == self.reverter);
        let (actual, culprit) = (as_text(actual), self.reverter.unwrap_or_default());
        match (self.pattern.data.as_ref().map(as_text), self.pattern.reverter, same_data && same_reverter) {
            (None, None, _) => "call reverted when it was expected not to revert".into(),
            (Some(data), None, true) => format!("expected 0 reverts with reason: {data}, but got one"),
            (None, Some(from), true) => format!("expected 0 reverts from address: {from}, but got one"),
            (Some(data), Some(from), true) => {
                format!("expected 0 reverts with reason: {data}, from address: {from}, but got one")
            }
            (Some(_), None, false) => {
                format!("call reverted with '{actual}' when it was expected not to revert")
            }
            (data, Some(from), false) => {
                let reason = data.map(|data| format!("with reason '{data}' ")).unwrap_or_default();
                format!(
                    "call reverted with '{actual}' from {culprit}, but expected 0 reverts {reason}from {from}"
                )
            }
        }
    }
}

/// The reverts of the next call that discard the fuzz case; any revert, if there are no patterns.
#[derive(Clone, Debug)]
pub(super) struct ToleratedReverts {
    patterns: Vec<Pattern>,
    depth: usize,
    reverter: Option<Address>,
}

fn tolerate(cx: &mut Cx<'_>, reverts: Vec<PotentialRevert>) -> Result<()> {
    let depth = cx.evm.depth();
    let slot = &mut cx.active().expectations.tolerated_reverts;
    ensure!(slot.is_none(), "you must make another external call prior to calling assumeNoRevert again");
    let pattern = |revert: PotentialRevert| Pattern {
        data: Some(revert.revertData),
        fit: if revert.partialMatch { Fit::Selector } else { Fit::Whole },
        reverter: Some(revert.reverter).filter(|reverter| !reverter.is_zero()),
    };
    let patterns = reverts.into_iter().map(pattern).collect();
    *slot = Some(Box::new(ToleratedReverts { patterns, depth, reverter: None }));
    Ok(())
}

impl ToleratedReverts {
    pub(super) fn is_due(&mut self, call: &Ending<'_>, result: &InterpreterResult) -> bool {
        if result.is_revert() {
            self.reverter.get_or_insert(call.target);
        }
        call.depth <= self.depth && !call.is_cheatcode()
    }

    pub(super) fn settle(&self, suite: &Suite, result: &mut InterpreterResult) {
        let fits = |pattern: &Pattern| pattern.check(suite, result, self.reverter).is_ok();
        if self.patterns.is_empty() || self.patterns.iter().any(fits) {
            result.output = Bytes::from_static(ASSUME_MARKER);
        }
        result.result = InstructionResult::Revert;
    }
}

/// The message inside `Error(string)` or `CheatcodeError(string)`; any other data as it is.
fn unwrapped(data: &Bytes) -> Bytes {
    match data.split_first_chunk() {
        Some((&(Revert::SELECTOR | CheatcodeError::SELECTOR), message)) => {
            Bytes::abi_decode(message).unwrap_or_else(|_| data.clone())
        }
        _ => data.clone(),
    }
}

fn as_text(data: &Bytes) -> String {
    reason::as_text(data)
        .unwrap_or_else(|| if data.is_empty() { String::new() } else { hex::encode_prefixed(data) })
}
