//! One `foundry.toml`, with the file that it extends.

use std::path::{Path, PathBuf};

use figment::{
    Figment,
    value::{Dict, Value},
};
use heck::ToSnakeCase;
use serde::Deserialize;

use super::{DEFAULT_PROFILE, Layer, position, read_settings, toml_fault};
use crate::{
    ConfigError,
    known_keys::{SECTIONS, SKRIBE_TABLE},
};

pub(crate) struct ConfigFile {
    pub(crate) path: PathBuf,
    pub(crate) document: Dict,
    text: String,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Extends {
    Path(PathBuf),
    Table {
        path: PathBuf,
        #[serde(default)]
        strategy: Strategy,
    },
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Strategy {
    #[default]
    ExtendArrays,
    ReplaceArrays,
    NoCollision,
}

impl ConfigFile {
    /// Reads `path`, over the file that `profile` extends in it.
    pub(crate) fn read(path: &Path, profile: &str) -> Result<Self, ConfigError> {
        let file = Self::parse(path)?;
        match file.extends(profile)? {
            Some((base, strategy)) => file.lay_over(&Self::parse(&base)?, strategy, profile),
            None => Ok(file),
        }
    }

    fn parse(path: &Path) -> Result<Self, ConfigError> {
        let text = read_settings(path)?;
        let document = toml::from_str(&text).map_err(|error| {
            let offset = error.span().unwrap_or_default().start;
            let place = format!("{}:{}", path.display(), position(&text, offset));
            ConfigError::Malformed { place, cause: toml_fault(&error) }
        })?;
        let file = Self { path: path.to_owned(), document, text };
        match file.stray_key() {
            Some(key) => Err(file.fault(format!("`{key}` must be inside a table such as [profile.default]"))),
            None => Ok(file),
        }
    }

    /// A key that stands where only tables may.
    fn stray_key(&self) -> Option<&String> {
        let profiles = self.document.get("profile").and_then(Value::as_dict).into_iter().flatten();
        self.document.iter().chain(profiles).find(|(_, value)| value.as_dict().is_none()).map(|(key, _)| key)
    }

    fn extends(&self, profile: &str) -> Result<Option<(PathBuf, Strategy)>, ConfigError> {
        let Some(value) = self.profile(profile).and_then(|table| table.get("extends")) else {
            return Ok(None);
        };
        let (base, strategy) = match value.deserialize() {
            Ok(Extends::Path(path)) => (path, Strategy::default()),
            Ok(Extends::Table { path, strategy }) => (path, strategy),
            Err(_) => {
                return Err(self.fault(
                    "`extends` takes a path, or a table with a `path` and a `strategy` of \
                     extend-arrays, replace-arrays or no-collision",
                ));
            }
        };
        Ok(Some((self.path.with_file_name("").join(base), strategy)))
    }

    fn lay_over(self, base: &Self, strategy: Strategy, profile: &str) -> Result<Self, ConfigError> {
        let base_name = base.path.display();
        if base.extends(profile)?.is_some() {
            return Err(self.fault(format!("it extends {base_name}, which may not have an `extends` itself")));
        }
        if strategy == Strategy::NoCollision
            && let Some((own, inherited)) = self.profile(profile).zip(base.profile(profile))
            && let Some(key) = own.keys().find(|key| inherited.contains_key(*key))
        {
            return Err(self.fault(format!("`{key}` is also set in {base_name}, which no-collision forbids")));
        }
        let lower = Figment::from(base.layer(base.document.clone()));
        let upper = self.layer(self.document.clone());
        let merged =
            if strategy == Strategy::ExtendArrays { lower.admerge(upper) } else { lower.merge(upper) };
        Ok(Self { document: merged.extract()?, ..self })
    }

    /// The line that sets a dotted key under `profile`.
    pub(crate) fn line_of(&self, key: &str, profile: &str) -> Option<usize> {
        let document = toml_edit::ImDocument::parse(&self.text).ok()?;
        let strongest_first = [&["profile", profile][..], &[], &["profile", DEFAULT_PROFILE]];
        let item = strongest_first.into_iter().find_map(|table| {
            table.iter().copied().chain(key.split('.')).try_fold(document.as_item(), |item, name| {
                name.parse::<usize>().map_or_else(|_| item.get(name), |index| item.get(index))
            })
        })?;
        Some(self.text[..item.span()?.start].split('\n').count())
    }

    /// Every `[profile.<name>]`.
    pub(crate) fn profiles(&self) -> impl Iterator<Item = (&str, &Dict)> {
        self.document.get("profile").and_then(Value::as_dict).into_iter().flat_map(tables)
    }

    fn profile(&self, name: &str) -> Option<&Dict> {
        named(self.profiles(), name)
    }

    /// The top-level tables.
    pub(crate) fn sections(&self) -> impl Iterator<Item = (&str, &Dict)> {
        tables(&self.document)
    }

    /// What this file sets under `profile`, weakest first.
    pub(crate) fn layers(&self, profile: &str) -> Vec<Layer> {
        let inherits = !profile.eq_ignore_ascii_case(DEFAULT_PROFILE);
        let mut layers = if inherits { self.profile_layers(DEFAULT_PROFILE) } else { Vec::new() };
        layers.extend(self.section_layers());
        layers.extend(self.profile_layers(profile));
        layers
    }

    /// `[name]`, which is how profiles were once written, and then `[profile.name]`.
    fn profile_layers(&self, name: &str) -> Vec<Layer> {
        let snake_cased =
            |table: &Dict| table.iter().map(|(key, value)| (key.to_snake_case(), value.clone())).collect();
        let bare = named(self.sections().filter(|(section, _)| !SECTIONS.contains(section)), name);
        bare.into_iter().chain(self.profile(name)).map(|table| self.layer(snake_cased(table))).collect()
    }

    fn section_layers(&self) -> Vec<Layer> {
        // A top-level [invariant] takes the keys that it lacks from a top-level [fuzz].
        let inherited = self.document.get("fuzz").map(|fuzz| ("invariant", fuzz));
        let written = SECTIONS.into_iter().filter_map(|name| Some((name, self.document.get(name)?)));
        let ours = self.document.get("external").and_then(|tools| tools.find_ref("skribe"));
        let sections = inherited.into_iter().chain(written).chain(ours.map(|table| (SKRIBE_TABLE, table)));
        sections.map(|(name, table)| self.layer(Dict::new()).with(name, table.clone())).collect()
    }

    fn layer(&self, table: Dict) -> Layer {
        Layer::of(self.path.display().to_string(), table)
    }

    fn fault(&self, cause: impl Into<String>) -> ConfigError {
        ConfigError::Malformed { place: self.path.display().to_string(), cause: cause.into() }
    }
}

fn tables(parent: &Dict) -> impl Iterator<Item = (&str, &Dict)> {
    parent.iter().filter_map(|(name, value)| Some((name.as_str(), value.as_dict()?)))
}

fn named<'a>(mut tables: impl Iterator<Item = (&'a str, &'a Dict)>, wanted: &str) -> Option<&'a Dict> {
    tables.find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, table)| table)
}
