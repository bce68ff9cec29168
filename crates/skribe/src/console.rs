//! The only place that writes to stdout and stderr.

use std::{
    fmt::Display,
    io::{self, ErrorKind, Write},
    sync::OnceLock,
};

use clap::ColorChoice;
use skribe_report::TableStyle;
use yansi::{Condition, Paint};

use crate::{error::Error, flags::GlobalFlags};

pub(crate) struct Console {
    quiet: bool,
    pub(crate) tables: TableStyle,
    /// The first failure to print a result. The run goes on, and ends with this error.
    failure: OnceLock<io::Error>,
}

impl Console {
    pub(crate) fn new(flags: &GlobalFlags) -> Self {
        yansi::whenever(match flags.color {
            // On Windows, asking the system is what turns colours on.
            ColorChoice::Auto => Condition::cached(Condition::tty_and_color() && Condition::os_support()),
            ColorChoice::Always => Condition::ALWAYS,
            ColorChoice::Never => Condition::NEVER,
        });
        let tables = if flags.md { TableStyle::Markdown } else { TableStyle::Boxed };
        Self { quiet: flags.quiet, tables, failure: OnceLock::new() }
    }

    pub(crate) fn is_quiet(&self) -> bool {
        self.quiet
    }

    /// Prints a result. A reader that has gone away, such as `head`, changes nothing about the verdict.
    pub(crate) fn print(&self, result: impl Display) {
        if !self.quiet
            && let Err(cause) = io::stdout().write_all(result.to_string().as_bytes())
            && cause.kind() != ErrorKind::BrokenPipe
        {
            self.failure.get_or_init(|| cause);
        }
    }

    /// Prints something that is no result.
    pub(crate) fn note(&self, text: impl Display) {
        if !self.quiet {
            to_stderr(text);
        }
    }

    pub(crate) fn warn(&self, warning: impl Display) {
        self.note(format_args!("{} {warning}\n", "Warning:".yellow().bold()));
    }

    /// Whether every result was printed.
    pub(crate) fn finish(self) -> Result<(), Error> {
        self.failure.into_inner().map_or(Ok(()), |cause| Err(Error::Output(cause)))
    }
}

pub(crate) fn print_error(error: &Error) {
    to_stderr(format_args!("{} {}\n", "Error:".red().bold(), error.to_string().trim_end()));
}

fn to_stderr(text: impl Display) {
    // If stderr is broken too, there is nowhere left to say so.
    let _ = io::stderr().write_all(text.to_string().as_bytes());
}
