//! Random edits that keep any project compiling.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use rand::{Rng, seq::IteratorRandom};
use rand_chacha::ChaCha8Rng;
use regex::Regex;

#[derive(Clone, Copy, Debug)]
pub(super) enum Kind {
    /// Adds a statement to a function of a unit that starts with this keyword.
    Body(&'static str),
    /// Takes such a statement out again.
    Undo,
    Signature,
    Constant,
    Import,
    Settings,
    Rename,
    Delete,
}

/// The edited files of a project. `None` stands for a deleted one.
pub(super) type Changes = Vec<(PathBuf, Option<String>)>;

pub(super) struct Editor {
    pub(super) rng: ChaCha8Rng,
    root: PathBuf,
}

impl Editor {
    pub(super) fn new(root: &Path, rng: ChaCha8Rng) -> Self {
        Self { rng, root: root.to_owned() }
    }

    /// Gives no changes if the project has no place for this kind.
    pub(super) fn edit(&mut self, kind: Kind) -> Changes {
        let number = self.rng.random_range(1000..100_000_000);
        let changes = match kind {
            Kind::Body(keyword) => {
                let statement = self.statement(number);
                let start = r"(?m)^\s*(function|modifier|constructor)\b[^;{}]*\{()";
                self.replace(start, &statement, |before| unit_at_end(before) == keyword)
            }
            Kind::Undo => self.replace(r"(/\*<\*/.*?/\*>\*/)", "", |_| true),
            Kind::Signature => {
                let function = format!("function added{number}(uint8) public pure {{}}");
                self.replace(r"(?m)^contract [^{]*\{()", &function, |_| true)
            }
            Kind::Constant => {
                let value = self.rng.random_range(2000..9000).to_string();
                self.replace(r"uint256 (?:\w+ )?constant \w+ = ([0-9_]+);", &value, |_| true)
            }
            Kind::Import => {
                let path = format!("src/Added{number}.sol");
                let mut changes =
                    self.replace(r"pragma solidity [^;]*;()", &format!("import '{path}';"), |_| true);
                let text = format!("pragma solidity >=0.8.0; contract Added{number} {{}}");
                changes
                    .iter_mut()
                    .for_each(|changes| changes.push((path.clone().into(), Some(text.clone()))));
                changes
            }
            Kind::Settings => {
                let text = fs::read_to_string(self.root.join("foundry.toml")).unwrap();
                let text = Regex::new(r"(?m)^optimizer_runs = .*$").unwrap().replace_all(&text, "");
                let runs = format!("[profile.default]\noptimizer_runs = {}", 10_u32.pow(number % 7));
                Some(vec![("foundry.toml".into(), Some(text.replacen("[profile.default]", &runs, 1)))])
            }
            Kind::Rename => self.spare_test().map(|(path, text)| {
                vec![(path.with_file_name(format!("Moved{number}.t.sol")), Some(text)), (path, None)]
            }),
            Kind::Delete => self.spare_test().map(|(path, _)| vec![(path, None)]),
        };
        changes.unwrap_or_default()
    }

    /// It never has any effect, and is valid in any function.
    fn statement(&mut self, number: u32) -> String {
        let reason = match self.rng.random_range(0..5) {
            0 => return format!("/*<*/ /* {number} */ /*>*/"),
            1 => String::new(),
            2 => format!("string(abi.encode(\"{}\"))", "long ".repeat(self.rng.random_range(7..400))),
            _ => format!("\"{number}\""),
        };
        format!("/*<*/ if (msg.data.length == {number}) revert({reason}); /*>*/")
    }

    /// Puts `text` in place of the last group of a random match, if the text before it is `suitable`.
    fn replace(&mut self, pattern: &str, text: &str, suitable: impl Fn(&str) -> bool) -> Option<Changes> {
        let (pattern, sources) = (Regex::new(pattern).unwrap(), self.sources());
        let places = sources.iter().flat_map(|(path, source)| {
            let groups = pattern.captures_iter(source).filter_map(|found| found.get(found.len() - 1));
            groups.map(move |group| (path, source, group.range()))
        });
        let places = places.filter(|(_, source, place)| suitable(&source[..place.start]));
        // Edits to `src` are the ones that reach other files.
        let (inner, outer): (Vec<_>, Vec<_>) = places.partition(|(path, ..)| path.starts_with("src"));
        let places =
            if inner.is_empty() || self.rng.random_ratio(1, 5) { [inner, outer].concat() } else { inner };
        let (path, source, place) = places.into_iter().choose(&mut self.rng)?;
        let mut source = source.clone();
        source.replace_range(place, text);
        Some(vec![(path.clone(), Some(source))])
    }

    /// A test file that nothing imports, and that is not one of the last two.
    fn spare_test(&mut self) -> Option<(PathBuf, String)> {
        let sources = self.sources();
        let spare = sources.iter().filter(|(path, _)| {
            let name = path.file_name().unwrap().to_str().unwrap();
            name.ends_with(".t.sol") && sources.values().all(|source| !source.contains(name))
        });
        let spare: Vec<_> = spare.map(|(path, text)| (path.clone(), text.clone())).collect();
        (spare.len() > 2).then(|| spare.into_iter().choose(&mut self.rng))?
    }

    fn sources(&self) -> BTreeMap<PathBuf, String> {
        let entries =
            ["src", "test"].into_iter().flat_map(|folder| walkdir::WalkDir::new(self.root.join(folder)));
        let files = entries.map(|entry| entry.unwrap().into_path());
        files
            .filter(|file| file.extension().is_some_and(|extension| extension == "sol"))
            .map(|file| {
                (file.strip_prefix(&self.root).unwrap().to_owned(), fs::read_to_string(file).unwrap())
            })
            .collect()
    }
}

/// The first word of the top-level item that `text` breaks off in.
fn unit_at_end(text: &str) -> &str {
    let keywords = ["contract", "abstract", "library", "function"];
    let mut first_words = text.lines().rev().filter_map(|line| line.split(' ').next());
    first_words.find(|word| keywords.contains(word)).unwrap_or_default()
}
