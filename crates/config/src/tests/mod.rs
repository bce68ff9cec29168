//! Loads small projects from disk, under a given environment.

mod inline;
mod layering;
mod mangled;
mod mistakes;
mod remappings;

use std::{fs, path::PathBuf};

use tempfile::TempDir;

use crate::{Config, ConfigError, Loaded, Overrides, load::load, sources::Environment};

struct Project {
    _folder: TempDir,
    root: PathBuf,
    variables: Vec<(String, String)>,
    overrides: Overrides,
}

impl Project {
    fn empty() -> Self {
        let folder = TempDir::new().unwrap();
        let root = dunce::canonicalize(folder.path()).unwrap();
        Self { _folder: folder, root, variables: Vec::new(), overrides: Overrides::default() }
    }

    fn new(foundry_toml: &str) -> Self {
        Self::empty().file("foundry.toml", foundry_toml)
    }

    fn file(self, path: &str, content: &str) -> Self {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    fn variable(mut self, name: &str, value: &str) -> Self {
        self.variables.push((name.to_owned(), value.to_owned()));
        self
    }

    fn flag(mut self, key: &str, value: impl Into<figment::value::Value>) -> Self {
        self.overrides.set(key, value);
        self
    }

    fn load(&self) -> Result<Loaded, ConfigError> {
        load(&self.root, self.overrides.clone(), &Environment::of(self.variables.clone()))
    }

    fn config(&self) -> Config {
        self.load().unwrap().config
    }

    fn error(&self) -> String {
        self.shortened(self.load().unwrap_err())
    }

    fn warnings(&self) -> Vec<String> {
        self.load().unwrap().warnings.iter().map(|warning| self.shortened(warning)).collect()
    }

    fn shortened(&self, text: impl ToString) -> String {
        text.to_string().replace(&format!("{}/", self.root.display()), "")
    }
}
