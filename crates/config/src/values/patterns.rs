use std::{fmt, path::Path, str::FromStr};

use regex::Regex;
use serde::{Deserialize, Deserializer};

use super::parsed;

/// A regular expression that may match any part of a name.
#[derive(Clone, Debug)]
pub struct Pattern(Regex);

impl Pattern {
    pub fn is_match(&self, text: &str) -> bool {
        self.0.is_match(text)
    }

    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }
}

impl FromStr for Pattern {
    type Err = regex::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Regex::new(text).map(Self)
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for Pattern {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        parsed(deserializer)
    }
}

/// A glob over paths, in which `*` also crosses folders.
#[derive(Clone, Debug)]
pub struct Glob(globset::GlobMatcher);

impl Glob {
    /// The glob for this one path, if that is text.
    pub fn exactly(path: &Path) -> Option<Self> {
        globset::escape(path.to_str()?).parse().ok()
    }

    /// Whether the glob matches all of `path`, with or without a leading `./`, or is part of its file name.
    pub fn is_match(&self, path: &Path) -> bool {
        self.0.is_match(path)
            || self.0.is_match(Path::new(".").join(path))
            || path.file_name().is_some_and(|name| name.to_string_lossy().contains(self.as_str()))
    }

    pub fn as_str(&self) -> &str {
        self.0.glob().glob()
    }

    /// Makes a glob that starts with `root` match paths relative to it.
    pub(crate) fn strip_root(&mut self, root: &Path) {
        let rest = Path::new(self.as_str()).strip_prefix(root).ok().and_then(Path::to_str);
        if let Some(Ok(relative)) = rest.map(str::parse) {
            *self = relative;
        }
    }
}

impl FromStr for Glob {
    type Err = globset::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        globset::Glob::new(text).map(|glob| Self(glob.compile_matcher()))
    }
}

impl fmt::Display for Glob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for Glob {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        parsed(deserializer)
    }
}
