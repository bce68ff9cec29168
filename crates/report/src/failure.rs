//! What stands under a failing row: where it failed, and how to make it fail again.

use std::{
    borrow::Cow,
    fmt::{self, Display, Formatter},
};

use alloy_primitives::U256;
use skribe_runner::{Statement, TestKind, TestResult};
use yansi::Paint;

use crate::{
    results::{is_suite_row, path_and_name},
    text::OneLine,
};

/// How to start a run like this one.
pub struct Invocation {
    /// Shell text, with the flags that bear on results but none that select tests.
    pub command: String,
    pub seed: U256,
    pub repeat: Repeat,
}

/// The command that an [`Invocation`] starts.
#[derive(Clone, Copy)]
pub enum Repeat {
    Test,
    /// If it names a file itself, it takes no filter for paths.
    Fuzz {
        names_file: bool,
    },
}

pub(crate) struct Explanation<'a> {
    pub(crate) invocation: &'a Invocation,
    pub(crate) suite: &'a str,
    pub(crate) signature: &'a str,
    pub(crate) test: &'a TestResult,
}

impl Display for Explanation<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let findings = &self.test.findings;
        if let Some(note) = &findings.note {
            writeln!(f, "  {}", OneLine(note))?;
        }
        for (index, Statement { file, line, source, is_approximate }) in
            findings.statements.iter().enumerate()
        {
            let words = if *is_approximate { ["near", "from near"] } else { ["at", "from"] };
            let place = format!("{}:{line}", OneLine(&file.to_string_lossy()));
            writeln!(f, "  {} {}: {}", words[index.min(1)], place.bold(), OneLine(source))?;
        }
        let mut offer =
            |label: &str, flag: &str| writeln!(f, "  {label}: {}", OneLine(&(self.command() + flag)).cyan());
        match (self.invocation.repeat, &self.test.counterexample) {
            (Repeat::Fuzz { .. }, Some(_)) => {
                offer("replay", " --replay").and_then(|()| offer("write as a test", " --write-test"))
            }
            _ => offer("rerun", ""),
        }
    }
}

impl Explanation<'_> {
    fn command(&self) -> String {
        let (path, contract) = path_and_name(self.suite);
        let exactly = |name: &str| shell_word(&format!("^{}$", regex::escape(name))).into_owned();
        let mut command = self.invocation.command.clone();
        if !matches!(self.invocation.repeat, Repeat::Fuzz { names_file: true }) {
            command += &format!(" --mp {}", shell_word(&globset::escape(path)));
        }
        command += &format!(" --mc {}", exactly(contract));
        if !is_suite_row(self.signature) {
            command += &format!(" --mt {}", exactly(self.signature));
        }
        if self.needs_seed() {
            command += &format!(" --fuzz-seed {:#x}", self.invocation.seed);
        }
        command
    }

    /// A saved case is replayed whatever the seed. Other random values are not saved.
    fn needs_seed(&self) -> bool {
        let is_fuzzed = matches!(self.test.kind, TestKind::Fuzz { .. } | TestKind::Invariant(_));
        self.test.findings.uses_seed || (is_fuzzed && self.test.counterexample.is_none())
    }
}

/// `text` as one word of a POSIX shell.
pub fn shell_word(text: &str) -> Cow<'_, str> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-./:,@+=".contains(c);
    match !text.is_empty() && text.chars().all(is_plain) {
        true => text.into(),
        false => format!("'{}'", text.replace('\'', r"'\''")).into(),
    }
}
