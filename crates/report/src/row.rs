//! The line that gives one test's verdict.

use std::fmt::{self, Display, Formatter};

use skribe_runner::{Counterexample, ReportedCall, Status, TestKind, TestResult};
use yansi::{Color, Paint};

use crate::{invariant, text::OneLine};

/// Such as `[PASS] testAdd() (gas: 5)`.
pub(crate) struct Row<'a> {
    pub(crate) signature: &'a str,
    pub(crate) test: &'a TestResult,
}

impl Display for Row<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let color = match self.test.status {
            Status::Success => Color::Green,
            Status::Failure => Color::Red,
            Status::Skipped => Color::Yellow,
        };
        write!(f, "{} {} {}", Verdict(self.test).fg(color), self.signature, Figures(&self.test.kind))
    }
}

/// The part in brackets, and the call sequence under it.
struct Verdict<'a>(&'a TestResult);

impl Display for Verdict<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let test = self.0;
        let (word, heading) = match test.status {
            Status::Success => ("PASS", "Best sequence"),
            Status::Failure => ("FAIL", "Sequence"),
            Status::Skipped => ("SKIP", "Sequence"),
        };
        write!(f, "[{word}")?;
        if let Some(reason) = test.reason.as_ref().filter(|_| test.status != Status::Success) {
            write!(f, ": {}", OneLine(reason))?;
        }
        match &test.counterexample {
            None => f.write_str("]"),
            Some(Counterexample::Single(call)) => write!(f, "; counterexample: {}]", Call(call)),
            Some(Counterexample::Sequence(original, calls)) => {
                writeln!(f, "]\n\t[{heading}] (original: {original}, shrunk: {})", calls.len())?;
                let show_solidity =
                    matches!(&test.kind, TestKind::Invariant(figures) if figures.show_solidity);
                calls.iter().try_for_each(|call| {
                    match invariant::as_solidity(call).filter(|_| show_solidity) {
                        Some(statements) => write!(f, "{statements}"),
                        None => writeln!(f, "\t\t{}", Call(call)),
                    }
                })
            }
        }
    }
}

struct Call<'a>(&'a ReportedCall);

impl Display for Call<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let call = self.0;
        if let Some(sender) = call.sender {
            write!(f, "sender={sender} addr=")?;
        }
        if let Some(contract) = &call.contract_name {
            write!(f, "[{}]", OneLine(contract))?;
        }
        if let Some(address) = call.addr {
            write!(f, "{address} ")?;
        }
        for (name, amount) in [("warp", call.warp), ("roll", call.roll), ("value", call.value)] {
            amount.map_or(Ok(()), |amount| write!(f, "{name}={amount} "))?;
        }
        let calldata = call.signature.clone().unwrap_or_else(|| call.calldata.to_string());
        write!(
            f,
            "calldata={} args=[{}]",
            OneLine(&calldata),
            OneLine(call.args.as_deref().unwrap_or_default())
        )
    }
}

/// The part in parentheses.
pub(crate) struct Figures<'a>(pub(crate) &'a TestKind);

impl Figures<'_> {
    /// The one figure that snapshots are compared by.
    pub(crate) fn gas(&self) -> u64 {
        match *self.0 {
            TestKind::Unit { gas } => gas,
            TestKind::Fuzz { spread, .. } | TestKind::Table { spread } => spread.median,
            TestKind::Invariant(_) => 0,
        }
    }
}

impl Display for Figures<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.0 {
            TestKind::Unit { gas } => write!(f, "(gas: {gas})"),
            TestKind::Invariant(figures) => f.write_str(&invariant::figures(figures)),
            TestKind::Fuzz { spread, .. } | TestKind::Table { spread } => {
                write!(f, "(runs: {}, μ: {}, ~: {})", spread.runs, spread.mean, spread.median)
            }
        }
    }
}
