//! The places that settings come from.

mod dotenv;
mod environment;
mod file;
mod layer;
mod overrides;

use std::{fs, io, path::Path};

pub use dotenv::load_dotenv;
pub(crate) use environment::Environment;
use figment::{Figment, util::map, value::Value};
pub(crate) use file::ConfigFile;
use foundry_compilers::utils::find_fave_or_alt_path;
pub(crate) use layer::Layer;
pub use overrides::Overrides;

use crate::ConfigError;

pub(crate) const CONFIG_FILE: &str = "foundry.toml";
pub(crate) const DEFAULT_PROFILE: &str = "default";

/// Everything but the command line that bears on the project at one root.
pub(crate) struct Sources {
    pub(crate) global: Option<ConfigFile>,
    pub(crate) project: Option<ConfigFile>,
    pub(crate) merged: Figment,
}

impl Sources {
    pub(crate) fn read(root: &Path, environment: &Environment) -> Result<Self, ConfigError> {
        let profile = environment.profile();
        let read = |path: &Path| ConfigFile::read(path, profile);
        let read_if_present = |path: &Path| path.exists().then(|| read(path)).transpose();

        let global = match environment.get("HOME").or_else(|| environment.get("USERPROFILE")) {
            Some(home) => read_if_present(&Path::new(home).join(".foundry").join(CONFIG_FILE))?,
            None => None,
        };
        let project = match environment.get("FOUNDRY_CONFIG") {
            Some(path) => Some(read(Path::new(path))?),
            None => read_if_present(&root.join(CONFIG_FILE))?,
        };

        let files = global.iter().chain(&project).flat_map(|file| file.layers(profile));
        let layers = files.chain(environment.layers());
        let merged = layers.fold(Figment::from(detected_layout(root)), Figment::merge);
        Ok(Self { global, project, merged })
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = &ConfigFile> {
        self.global.iter().chain(&self.project)
    }
}

/// Hardhat's folders stand in for Foundry's where only they exist.
fn detected_layout(root: &Path) -> Layer {
    let choose =
        |usual, other| if find_fave_or_alt_path(root, usual, other).ends_with(usual) { usual } else { other };
    let out = choose("out", "artifacts");
    let mut libs = vec![choose("lib", "node_modules")];
    if libs == ["lib"] && root.join("node_modules").exists() {
        libs.push("node_modules");
    }
    let read_out = Value::from(map!["access" => "read", "path" => out]);
    Layer::new("the defaults")
        .with("src", choose("src", "contracts"))
        .with("out", out)
        .with("libs", libs)
        .with("fs_permissions", vec![read_out])
}

/// A text file's content, without the byte order mark that some editors put first.
pub fn read_text(path: &Path) -> io::Result<String> {
    let text = String::from_utf8(fs::read(path)?).map_err(|error| {
        let line = error.as_bytes()[..error.utf8_error().valid_up_to()].split(|&byte| byte == b'\n').count();
        io::Error::new(
            io::ErrorKind::InvalidData,
            format!("line {line} is not UTF-8; save the file as UTF-8"),
        )
    })?;
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}

/// The lines that are not blank, trimmed, each with its number.
pub fn filled_lines(text: &str) -> impl Iterator<Item = (u32, &str)> {
    let lines = text.lines().flat_map(|line| line.split('\r')).map(str::trim);
    (1..).zip(lines).filter(|(_, line)| !line.is_empty())
}

pub(crate) fn read_settings(path: &Path) -> Result<String, ConfigError> {
    read_text(path).map_err(|cause| ConfigError::Read { path: path.to_owned(), cause })
}

/// The `line:column` of a byte offset.
pub(crate) fn position(text: &str, offset: usize) -> String {
    let before = text.get(..offset).unwrap_or(text);
    let column = before.chars().rev().take_while(|&c| c != '\n').count();
    format!("{}:{}", before.matches('\n').count() + 1, column + 1)
}

/// What is wrong with some TOML, without the line itself, which may hold a key.
pub(crate) fn toml_fault(error: &toml::de::Error) -> String {
    error.message().trim().replace('\n', "; ")
}
