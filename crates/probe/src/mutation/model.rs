//! Mutants, and what became of them.

use std::{ops::Range, sync::Arc};

use serde::{Deserialize, Serialize};
use skribe_runner::Failure;

use crate::SourceText;

/// The sources with one piece of one file replaced.
#[derive(Clone, Debug)]
pub struct Mutant {
    pub source: Arc<SourceText>,
    pub range: Range<usize>,
    pub replacement: String,
    pub operator: Operator,
    /// The function, modifier or variable that it is in.
    pub member: String,
}

impl Mutant {
    pub fn line(&self) -> usize {
        self.source.line(self.range.start)
    }

    /// The mutated text of `range`, which takes in the mutant's own.
    pub fn applied_to(&self, range: Range<usize>) -> String {
        let Self { source, replacement, .. } = self;
        [source.get(range.start..self.range.start), replacement, source.get(self.range.end..range.end)]
            .concat()
    }
}

/// How alarming it is if a mutant survives. The most severe comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    High,
    Medium,
    Low,
}

macro_rules! operators {
    ($($name:ident $code:literal $severity:ident $description:literal,)*) => {
        /// A kind of mutant. The most serious comes first.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Operator { $($name,)* }

        impl Operator {
            /// Mewt's code, where it has this operator.
            pub fn code(self) -> &'static str {
                match self { $(Self::$name => $code,)* }
            }

            pub fn severity(self) -> Severity {
                match self { $(Self::$name => Severity::$severity,)* }
            }

            pub fn description(self) -> &'static str {
                match self { $(Self::$name => $description,)* }
            }
        }
    };
}

operators! {
    DropModifier "MD" High "modifier dropped",
    DropSenderCheck "SCD" High "check on the sender dropped",
    InvertSenderCheck "SCI" High "check on the sender inverted",
    SwapRole "RS" High "role swapped",
    Revert "ER" High "statement replaced by a revert",
    SwapSender "SS" Medium "sender swapped for another address",
    DropWrite "SWD" Medium "storage write dropped",
    DropEmit "ED" Medium "event dropped",
    DropStatement "CR" Medium "statement dropped",
    IfFalse "IF" Medium "condition forced false",
    IfTrue "IT" Medium "condition forced true",
    DropNegation "NR" Medium "negation dropped",
    InvertRequire "RCI" Medium "requirement inverted",
    ReturnDefault "RDV" Medium "default value returned",
    WhileFalse "WF" Low "loop condition forced false",
    SwapArguments "AS" Low "arguments swapped",
    SwapLoopControl "LC" Low "break and continue swapped",
    FlipBoolean "BL" Low "boolean flipped",
    Comparison "COS" Low "comparison swapped",
    Logical "LOS" Low "logical operator swapped",
    Arithmetic "AOS" Low "arithmetic operator swapped",
    ArithmeticAssignment "AAOS" Low "arithmetic assignment swapped",
    Bitwise "BOS" Low "bitwise operator swapped",
    BitwiseAssignment "BAOS" Low "bitwise assignment swapped",
    Shift "SOS" Low "shift swapped",
    ShiftAssignment "SAOS" Low "shift assignment swapped",
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Fate {
    Killed(Failure),
    /// `overran` if a test was stopped for using far more gas than usual, without having failed.
    Survived {
        overran: bool,
    },
    /// No test reaches it.
    Uncovered,
    /// A more severe mutant of its line survived.
    Skipped,
    /// It does not compile, for this reason.
    Invalid(String),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Score {
    pub killed: usize,
    pub survived: usize,
    pub uncovered: usize,
    pub skipped: usize,
    pub invalid: usize,
}

impl Score {
    pub fn of<'a>(fates: impl IntoIterator<Item = &'a Fate>) -> Self {
        let mut score = Self::default();
        fates.into_iter().for_each(|fate| score.add(fate));
        score
    }

    pub fn add(&mut self, fate: &Fate) {
        *match fate {
            Fate::Killed(_) => &mut self.killed,
            Fate::Survived { .. } => &mut self.survived,
            Fate::Uncovered => &mut self.uncovered,
            Fate::Skipped => &mut self.skipped,
            Fate::Invalid(_) => &mut self.invalid,
        } += 1;
    }

    /// The mutants that count.
    pub fn judged(self) -> usize {
        self.killed + self.survived + self.uncovered
    }

    pub fn percent(self) -> Option<f64> {
        (self.judged() > 0).then(|| self.killed as f64 * 100.0 / self.judged() as f64)
    }
}
