//! What `build --names` and `build --sizes` say about the compiled contracts.

use std::{collections::BTreeMap, fmt::Write};

use comfy_table::{Cell, Color};
use itertools::Itertools;
use serde::Serialize;
use serde_json::json;
use skribe_build::{Build, Contract};

use crate::TableStyle;

/// The largest runtime code (EIP-170).
const RUNTIME_LIMIT: usize = 24_576;
/// The largest creation code (EIP-3860).
const INIT_LIMIT: usize = 2 * RUNTIME_LIMIT;

/// A function that starts like one of these marks a contract that is never deployed to a chain.
const TEST_MARKS: [&str; 9] = [
    "test",
    "invariant",
    "statefulFuzz",
    "table",
    "fixture",
    "setUp(",
    "afterInvariant(",
    "IS_TEST(",
    "IS_SCRIPT(",
];

/// The contracts' names, by compiler version.
pub struct Names<'a>(BTreeMap<String, Vec<&'a str>>);

impl<'a> Names<'a> {
    pub fn of(build: &'a Build) -> Self {
        let mut names = BTreeMap::<_, Vec<_>>::new();
        for id in build.contracts().iter().map(Contract::id).sorted_by_key(|id| (&id.source, &id.name)) {
            let version = format!("{}.{}.{}", id.version.major, id.version.minor, id.version.patch);
            names.entry(version).or_default().push(id.display_name());
        }
        Self(names)
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        for (version, names) in &self.0 {
            let _ = writeln!(text, "  compiler version: {version}\n    - {}", names.join("\n    - "));
        }
        text
    }

    pub fn json(&self) -> String {
        format!("{}\n", json!(self.0))
    }
}

/// The code sizes of the contracts that are meant for a chain.
pub struct Sizes(BTreeMap<String, Size>);

#[derive(Serialize)]
struct Size {
    runtime_size: usize,
    init_size: usize,
    runtime_margin: isize,
    init_margin: isize,
}

impl Sizes {
    pub fn of(build: &Build) -> Self {
        let own =
            build.contracts().iter().filter(|c| !c.id().source.to_string_lossy().contains("/forge-std/src/"));
        let namesakes = own.clone().counts_by(|contract| contract.id().display_name());
        let is_test = |contract: &Contract| {
            contract
                .signatures()
                .iter()
                .any(|signature| TEST_MARKS.iter().any(|mark| signature.starts_with(mark)))
        };
        let entry = |contract: &Contract| {
            let (name, source) = (contract.id().display_name(), contract.id().source.display());
            let title = if namesakes[name] > 1 { format!("{name} ({source})") } else { name.to_owned() };
            (title, Size::of(contract))
        };
        Self(own.filter(|contract| contract.has_code() && !is_test(contract)).map(entry).collect())
    }

    /// The message for the first limit that some contract breaks.
    pub fn broken_limit(&self, ignore_init_limit: bool) -> Option<String> {
        if self.0.values().any(|size| size.runtime_margin < 0) {
            Some(format!("some contracts exceed the runtime size limit (EIP-170: {RUNTIME_LIMIT} bytes)"))
        } else if !ignore_init_limit && self.0.values().any(|size| size.init_margin < 0) {
            Some(format!("some contracts exceed the initcode size limit (EIP-3860: {INIT_LIMIT} bytes)"))
        } else {
            None
        }
    }

    pub fn text(&self, style: TableStyle) -> String {
        let header = [
            "Contract",
            "Runtime Size (B)",
            "Initcode Size (B)",
            "Runtime Margin (B)",
            "Initcode Margin (B)",
        ];
        let mut table = style.table(header);
        for (title, size) in &self.0 {
            let (runtime, init) =
                (color(size.runtime_size, RUNTIME_LIMIT), color(size.init_size, INIT_LIMIT));
            table.add_row([
                Cell::new(title),
                Cell::new(with_commas(size.runtime_size.cast_signed())).fg(runtime),
                Cell::new(with_commas(size.init_size.cast_signed())).fg(init),
                Cell::new(with_commas(size.runtime_margin)).fg(runtime),
                Cell::new(with_commas(size.init_margin)).fg(init),
            ]);
        }
        format!("\n{table}\n\n")
    }

    pub fn json(&self) -> String {
        format!("{}\n", json!(self.0))
    }
}

impl Size {
    fn of(contract: &Contract) -> Self {
        let (runtime_size, init_size) = (contract.runtime_code().len(), contract.creation_code().len());
        let margin = |size: usize, limit: usize| limit.cast_signed() - size.cast_signed();
        Self {
            runtime_size,
            init_size,
            runtime_margin: margin(runtime_size, RUNTIME_LIMIT),
            init_margin: margin(init_size, INIT_LIMIT),
        }
    }
}

fn color(size: usize, limit: usize) -> Color {
    match size {
        _ if size > limit => Color::Red,
        _ if size > limit / 4 * 3 => Color::Yellow,
        _ => Color::Reset,
    }
}

fn with_commas(number: isize) -> String {
    format!("{}{}", if number < 0 { "-" } else { "" }, indicatif::HumanCount(number.unsigned_abs() as u64))
}
