//! Collects a project's remappings.
//!
//! The list goes into solc's settings, so a build is shared with Forge only while the entries and their order
//! are Forge's.

use std::{
    collections::{BTreeMap, HashSet},
    path::{Path, PathBuf},
};

use figment::Figment;
use foundry_compilers::artifacts::Remapping;
use rayon::prelude::*;
use walkdir::WalkDir;

use crate::{
    CompilerConfig, ConfigError, PathsConfig, extract,
    settings::anchored,
    sources::{CONFIG_FILE, Environment, Sources, filled_lines, read_settings},
};

/// Names too general to be a dependency's, which detection finds all the same.
const NEVER_DETECTED: [&str; 3] = ["lib/", "src/", "contracts/"];

/// The remappings of the command line, then those of the project that clash with none before them.
pub(crate) fn resolve(
    root: &Path,
    settings: &Figment,
    flags: &Figment,
    environment: &Environment,
) -> Result<Vec<Remapping>, ConfigError> {
    let paths: PathsConfig = settings.extract()?;
    let own_folders = [&paths.src, &paths.test, &paths.script].map(|folder| format!("{}/", folder.display()));
    let hides_own_folder =
        |found: &Remapping| own_folders.iter().any(|own| own.eq_ignore_ascii_case(&found.name));

    let found = Project { root, paths: &paths, environment, dependant: None }.remappings()?;
    let given = extract::or_default(flags, "remappings")?;
    let all = extend(given, found.into_iter().filter(|found| !hides_own_folder(found)));
    Ok(all.into_iter().map(|remapping| absolute(remapping, root)).collect())
}

/// The project being loaded, or a dependency with a `foundry.toml` of its own.
struct Project<'a> {
    root: &'a Path,
    /// As written, so mostly relative.
    paths: &'a PathsConfig,
    environment: &'a Environment,
    dependant: Option<&'a Project<'a>>,
}

impl Project<'_> {
    fn remappings(&self) -> Result<Vec<Remapping>, ConfigError> {
        let written = self.written()?;
        let detected = if self.paths.auto_detect_remappings { self.detected() } else { Vec::new() };
        Ok(extend(written, detected))
    }

    /// Those of the environment, of `remappings.txt` and of `foundry.toml`.
    fn written(&self) -> Result<Vec<Remapping>, ConfigError> {
        let mut written = Vec::new();
        if let Some((name, text)) = self.environment.first_of(["DAPP_REMAPPINGS", "FOUNDRY_REMAPPINGS"]) {
            written.extend(parse_lines(name, text)?);
        }
        let file = self.root.join("remappings.txt");
        if file.is_file() {
            written.extend(parse_lines(&file.to_string_lossy(), &read_settings(&file)?)?);
        }
        written.extend(self.paths.remappings.iter().cloned());
        Ok(written)
    }

    /// Those that dependencies declare or their folders suggest: by name, each with its shallowest target.
    fn detected(&self) -> Vec<Remapping> {
        let (declared, suggested): (Vec<_>, Vec<_>) = rayon::join(
            || self.dependencies().par_iter().filter_map(|root| self.declared_by(root)).flatten().collect(),
            || {
                self.paths
                    .libs
                    .par_iter()
                    .flat_map(|lib| Remapping::find_many(&self.root.join(lib)))
                    .collect()
            },
        );
        let suggested = suggested.into_iter().filter(|found| !NEVER_DETECTED.contains(&found.name.as_str()));

        let depth = |remapping: &Remapping| Path::new(&remapping.path).components().count();
        let mut by_name = BTreeMap::new();
        for found in declared.into_iter().chain(suggested) {
            let kept =
                by_name.entry((found.context.clone(), found.name.clone())).or_insert_with(|| found.clone());
            if depth(&found) < depth(kept) {
                *kept = found;
            }
        }
        by_name.into_values().collect()
    }

    /// The folders in `libs` that are Foundry projects.
    fn dependencies(&self) -> Vec<PathBuf> {
        let libs = self.paths.libs.iter().map(|lib| if lib.is_absolute() { Path::new("lib") } else { lib });
        libs.flat_map(|lib| WalkDir::new(self.root.join(lib)).max_depth(1))
            .flatten()
            .filter(|entry| entry.file_type().is_dir() && entry.path().join(CONFIG_FILE).exists())
            .filter_map(|entry| dunce::canonicalize(entry.path()).ok())
            .filter(|root| !self.is_loading(root))
            .collect()
    }

    fn is_loading(&self, root: &Path) -> bool {
        self.root == root || self.dependant.is_some_and(|dependant| dependant.is_loading(root))
    }

    /// A dependency's own remappings and one for its sources; none if its settings are broken.
    fn declared_by(&self, root: &Path) -> Option<Vec<Remapping>> {
        let settings = Sources::read(root, self.environment).ok()?.merged;
        // Forge drops a dependency's remappings for any invalid value, not only one about paths.
        settings.extract::<CompilerConfig>().ok()?;
        extract::fuzz(&settings).ok()?;
        extract::invariant(&settings).ok()?;
        let paths = settings.extract().ok()?;
        let dependency =
            Project { root, paths: &paths, environment: self.environment, dependant: Some(self) };
        let mut declared = dependency.remappings().ok()?;
        declared.push(Remapping {
            context: None,
            name: format!("{}/", root.file_name()?.to_str()?),
            path: anchored(root, &paths.src).display().to_string(),
        });
        Some(declared.into_iter().map(|remapping| absolute(remapping, root)).collect())
    }
}

fn parse_lines(origin: &str, text: &str) -> Result<Vec<Remapping>, ConfigError> {
    let parse = |(number, line): (u32, &str)| {
        let place = || format!("{origin}:{number}");
        line.parse::<Remapping>()
            .map_err(|error| ConfigError::Malformed { place: place(), cause: error.to_string() })
    };
    filled_lines(text).map(parse).collect()
}

/// `kept`, then each of `candidates` that is not ambiguous beside those before it; no name comes twice.
fn extend(mut kept: Vec<Remapping>, candidates: impl IntoIterator<Item = Remapping>) -> Vec<Remapping> {
    for candidate in candidates {
        let is_unambiguous = if candidate.name.ends_with(".sol") {
            candidate.path.ends_with(".sol")
        } else {
            !kept.iter().any(|earlier| overlap(earlier, &candidate))
        };
        if is_unambiguous {
            kept.push(candidate);
        }
    }
    let mut names = HashSet::new();
    kept.retain(|remapping| names.insert((remapping.context.clone(), remapping.name.clone())));
    kept
}

fn overlap(earlier: &Remapping, later: &Remapping) -> bool {
    let folder = earlier.name.strip_suffix('/').unwrap_or(&earlier.name);
    let lies_within = later.name.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'));
    earlier.context == later.context && (lies_within || earlier.name.starts_with(&later.name))
}

fn absolute(remapping: Remapping, root: &Path) -> Remapping {
    remapping.into_relative(root).into()
}
