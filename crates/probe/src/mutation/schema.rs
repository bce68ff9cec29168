//! All mutants in one text, each behind a switch.
//!
//! A mutant is written out as its whole statement or condition, exactly as it would stand in the file. So it
//! has the same types and precedence as in a build of its own.

use std::{collections::BTreeMap, ops::Range, path::Path, sync::Arc};

use itertools::Itertools;
use skribe_evm::Switch;

use super::{Mutant, header::Header};
use crate::{
    SourceText,
    helpers::{Helpers, Probe},
    passes::{Blame, Instrumentation, Texts},
    rewrite::{Rewritten, Wrap},
};

/// Comments around each mutant, which tell whose fault an error is. The first has its number, the second none.
const MARK: &str = "/*mutant__";

#[derive(Default)]
pub(super) struct Schema {
    /// File by file. A candidate's index is its number.
    pub candidates: Vec<Candidate>,
    pub sites: Vec<Site>,
    pub probe_count: usize,
    /// Set while the text need only show which mutants solc accepts.
    pub is_for_checking: bool,
}

pub(super) struct Candidate {
    pub mutant: Mutant,
    pub site: Option<usize>,
    pub gate: Option<Probe>,
}

/// A piece of code that a switch can replace.
pub(super) struct Site {
    pub source: Arc<SourceText>,
    pub helpers: Helpers,
    pub probe: Probe,
    pub range: Range<usize>,
    /// The function that it is in.
    pub member: Range<usize>,
    pub form: Form,
    pub gates: Vec<Wrap>,
}

pub(super) enum Form {
    Statement,
    Expression,
    /// The value in the declaration that has this range.
    Initializer(Range<usize>),
    Header(Header),
}

impl Schema {
    pub(super) fn new_probe(&mut self) -> Probe {
        self.probe_count += 1;
        self.probe_count - 1
    }

    fn site_of(&self, number: usize) -> Option<&Site> {
        Some(&self.sites[self.candidates[number].site?])
    }

    /// The switch of a mutant, and the probe without a hit of which it can change nothing.
    pub(super) fn controls(&self, number: usize) -> Option<(Switch, Probe)> {
        let probe = self.site_of(number)?.probe;
        Some((Switch { probe, position: position(number) }, self.candidates[number].gate.unwrap_or(probe)))
    }

    fn wraps(&self, site: &Site, numbers: &[usize]) -> Vec<Wrap> {
        let (range, pick) = (site.range.clone(), site.helpers.pick(site.probe));
        let mutant = |number: usize| &self.candidates[number].mutant;
        let marked = |number: usize, text: String| format!("{MARK}{number}*/{text}{MARK}*/");
        let text = |number, range: &Range<usize>| marked(number, mutant(number).applied_to(range.clone()));
        match &site.form {
            Form::Statement => {
                let mutants = choice(numbers, &pick, STATEMENTS, &|number| text(number, &range));
                vec![Wrap::around(range, format!("{{ if ({pick} != 0) {{ {mutants} }} else {{ "), " } }")]
            }
            // In the arms of a conditional, solc could not tell which of them has the wrong type.
            Form::Initializer(declaration) if self.is_for_checking => {
                let copies = numbers.iter().map(|&number| format!("{{ {} }} ", text(number, declaration)));
                vec![Wrap::around(declaration.clone(), copies.collect::<String>(), "")]
            }
            Form::Expression | Form::Initializer(_) => {
                let mutants = choice(numbers, &pick, EXPRESSIONS, &|number| text(number, &range));
                vec![Wrap::around(range, format!("({pick} != 0 ? ({mutants}) : ("), "))")]
            }
            Form::Header(header) => {
                let call = |name: &str| format!("return {name}({});", header.arguments);
                let (original, name) =
                    (format!("original__{}", site.probe), |number| format!("copy__{number}"));
                let mutants = choice(numbers, &pick, STATEMENTS, &|number| call(&name(number)));
                let chooser =
                    format!("{}{{ if ({pick} != 0) {{ {mutants} }} {} }}", header.bare, call(&original));
                let copies = numbers.iter().map(|&number| {
                    let copy = header.copy(&name(number), &site.source, Some(mutant(number)));
                    marked(number, copy + site.source.get(header.body.clone()))
                });
                let before = chooser + &header.copy(&original, &site.source, None);
                let after = Wrap::around(site.member.clone(), "", copies.collect::<String>());
                vec![after, Wrap { range, before, after: String::new(), replaces: true }]
            }
        }
    }
}

fn position(number: usize) -> usize {
    number + 1
}

/// The text before a test, after it, between its two arms, and after them.
type Syntax = [&'static str; 4];
const STATEMENTS: Syntax = ["if (", ") { ", " } else { ", " }"];
const EXPRESSIONS: Syntax = ["", " ? (", ") : (", ")"];

/// A binary search for the mutant that is on, so that none costs much more gas than another.
fn choice(numbers: &[usize], pick: &str, syntax: Syntax, text: &dyn Fn(usize) -> String) -> String {
    let (lower, upper) = numbers.split_at(numbers.len() / 2);
    if lower.is_empty() {
        return text(upper[0]);
    }
    let ([open, then, otherwise, close], bound) = (syntax, position(upper[0]));
    let [lower, upper] = [lower, upper].map(|half| choice(half, pick, syntax, text));
    format!("{open}{pick} < {bound}{then}{lower}{otherwise}{upper}{close}")
}

/// The mutant whose text has this offset.
pub(super) fn mutant_at(text: &Rewritten, offset: usize) -> Option<usize> {
    let (_, after_mark) = text.text.get(..offset)?.rsplit_once(MARK)?;
    after_mark.split_once("*/")?.0.parse().ok()
}

/// Its parts are the numbers of mutants that have a site.
impl Instrumentation for Schema {
    const SHELF: &'static str = "mutants";

    fn write(&self, numbers: &[usize]) -> Texts {
        let by_site = numbers.iter().filter_map(|&number| Some((self.candidates[number].site?, number)));
        let by_site: BTreeMap<_, _> = by_site.into_group_map().into_iter().collect();
        let by_file = by_site
            .iter()
            .map(|(&site, numbers)| (&self.sites[site], numbers))
            .into_group_map_by(|(site, _)| &site.source.path);
        let texts = by_file.into_iter().map(|(path, sites)| {
            let switches = sites.iter().flat_map(|(site, numbers)| self.wraps(site, numbers));
            let gates = sites.iter().flat_map(|(site, _)| site.gates.iter().cloned());
            let helpers = sites.iter().map(|(site, _)| &site.helpers).dedup().map(Helpers::declarations);
            let wraps = switches.chain(gates).chain(helpers).collect_vec();
            (path.clone(), Rewritten::new(&sites[0].0.source.text, &wraps))
        });
        texts.collect()
    }

    fn blame(&self, numbers: &[usize], file: &Path, text: &Rewritten, offset: usize) -> Blame {
        if let Some(number) = mutant_at(text, offset) {
            return Blame::Certain(vec![number]);
        }
        let origin = text.origin(offset);
        let at_sites = |test: &dyn Fn(&Site) -> bool| {
            let is_there =
                |number: &usize| self.site_of(*number).is_some_and(|it| it.source.path == file && test(it));
            numbers.iter().copied().filter(is_there).collect_vec()
        };
        match at_sites(&|site| site.range.start == origin) {
            numbers if numbers.is_empty() => Blame::Likely(at_sites(&|site| site.member.contains(&origin))),
            numbers => Blame::Certain(numbers),
        }
    }
}
