//! Settings written in the doc comments of test contracts and test functions.

mod apply;
mod comments;

use std::{
    collections::{BTreeMap, HashMap},
    path::{Path, PathBuf},
};

use comments::{Annotation, MARKER};
use figment::{Figment, value::Dict};

use crate::{
    Config, ConfigError,
    sources::{DEFAULT_PROFILE, Layer, position, read_settings, toml_fault},
};

/// The inline config of some source files.
#[derive(Default)]
pub struct InlineConfig {
    /// By path, relative to the root.
    files: HashMap<PathBuf, Vec<Entry>>,
}

/// What one doc comment sets. Overloads of a function share their entries.
struct Entry {
    contract: String,
    function: Option<String>,
    place: String,
    profiles: BTreeMap<String, Dict>,
}

impl InlineConfig {
    /// Reads the files at `paths`, each relative to the root or absolute. A path may come more than once.
    pub fn parse(
        config: &Config,
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Self, ConfigError> {
        let mut files = HashMap::new();
        for path in paths {
            let path = relative(config, path.as_ref());
            if !files.contains_key(path) {
                files.insert(path.to_owned(), entries(config, path)?);
            }
        }
        Ok(Self { files })
    }

    /// `config` under the contract's annotations; `None` if it has none for the active profile.
    pub fn for_contract(
        &self,
        config: &Config,
        path: &Path,
        contract: &str,
    ) -> Result<Option<Config>, ConfigError> {
        self.resolve(config, path, contract, None)
    }

    /// `config` under the annotations of the contract and of the function with this name; `None` if the
    /// function has none for the active profile. `config` may be the project's or the contract's.
    pub fn for_function(
        &self,
        config: &Config,
        path: &Path,
        contract: &str,
        function: &str,
    ) -> Result<Option<Config>, ConfigError> {
        self.resolve(config, path, contract, Some(function))
    }

    fn resolve(
        &self,
        config: &Config,
        path: &Path,
        contract: &str,
        function: Option<&str>,
    ) -> Result<Option<Config>, ConfigError> {
        let entries = self.files.get(relative(config, path)).map_or(&[][..], Vec::as_slice);
        let entries = entries.iter().filter(|entry| {
            entry.contract == contract && (entry.function.is_none() || entry.function.as_deref() == function)
        });
        // The active profile beats the default one; within a profile, the function beats its contract.
        let tables: Vec<_> = [DEFAULT_PROFILE, &config.profile]
            .into_iter()
            .flat_map(|profile| {
                entries.clone().filter_map(move |entry| Some((entry, entry.profiles.get(profile)?)))
            })
            .collect();
        if !tables.iter().any(|(entry, _)| entry.function.as_deref() == function) {
            return Ok(None);
        }
        let layer = |(entry, table): (&Entry, &Dict)| {
            Layer::of(format!("the inline config at {}", entry.place), table.clone())
        };
        apply::apply(config, &tables.into_iter().map(layer).fold(Figment::new(), Figment::merge)).map(Some)
    }
}

fn relative<'a>(config: &Config, path: &'a Path) -> &'a Path {
    path.strip_prefix(&config.root).unwrap_or(path)
}

fn entries(config: &Config, path: &Path) -> Result<Vec<Entry>, ConfigError> {
    let source = read_settings(&config.root.join(path))?;
    if !source.contains(MARKER) {
        return Ok(Vec::new());
    }
    let entry = |annotation: Annotation<'_>| {
        let place = format!("{}:{}", path.display(), position(&source, annotation.offset));
        match tables(&annotation.lines, &config.profiles) {
            Ok(profiles) => Ok(Entry {
                contract: annotation.contract.to_owned(),
                function: annotation.function.map(str::to_owned),
                place,
                profiles,
            }),
            Err(cause) => Err(ConfigError::Inline { place, cause }),
        }
    };
    comments::annotations(&source).into_iter().map(entry).collect()
}

/// Reads lines of the form `<profile>.<key> = <value>` into one table per profile.
fn tables(lines: &[&str], profiles: &[String]) -> Result<BTreeMap<String, Dict>, String> {
    let mut document = String::new();
    for line in lines {
        let profile = line.split('.').next().unwrap_or_default().trim_end();
        if !profiles.iter().any(|known| known == profile) {
            return Err(format!("invalid profile `{line}`; valid profiles: {}", profiles.join(", ")));
        }
        let (key, value) = line.split_at(line.find('=').unwrap_or(line.len()));
        document += &format!("{}{value}\n", key.replace('-', "_"));
    }
    toml::from_str(&document).map_err(|error| {
        let line = error.span().and_then(|span| lines.get(document.get(..span.start)?.matches('\n').count()));
        format!("TOML parse error in `{}`: {}", line.unwrap_or(&""), toml_fault(&error))
    })
}
