//! The steps from a folder to its [`Config`].

use std::{collections::BTreeSet, path::Path};

use figment::Figment;
use foundry_compilers::solc::Solc;

use crate::{
    CompilerConfig, Config, ConfigError, EvmVersion, Glob, Overrides, SolcRequest, Warning,
    extract::{self, General},
    known_keys, remappings, root,
    sources::{CONFIG_FILE, DEFAULT_PROFILE, Environment, Sources},
};

/// A project's settings, and what the user should be told about them.
#[derive(Debug)]
pub struct Loaded {
    pub config: Config,
    pub warnings: Vec<Warning>,
}

impl Config {
    /// Loads the project at `root`, or else the one around the working directory.
    ///
    /// Variables come from this process: call [`load_dotenv`](crate::load_dotenv) first.
    pub fn load(root: Option<&Path>, overrides: Overrides) -> Result<Loaded, ConfigError> {
        let given = root.unwrap_or(Path::new("."));
        let start = dunce::canonicalize(given)
            .map_err(|cause| ConfigError::Read { path: given.to_owned(), cause })?;
        let root = if root.is_some() { &start } else { root::find(&start) };
        root::refuse_stylus(&start, root)?;
        load(root, overrides, &Environment::of_process())
    }

    /// The root of the project that holds `path`, if there is a `foundry.toml` at or above it.
    pub fn root_around(path: &Path) -> Option<&Path> {
        Some(root::find(path)).filter(|root| root.join(CONFIG_FILE).is_file())
    }
}

pub(crate) fn load(
    root: &Path,
    overrides: Overrides,
    environment: &Environment,
) -> Result<Loaded, ConfigError> {
    let sources = Sources::read(root, environment)?;
    interpret(root, &sources, overrides, environment).map_err(|mut error| {
        if let ConfigError::Value { origin, key, .. } = &mut error
            && let Some(file) = sources.files().find(|file| file.path == Path::new(origin))
            && let Some(line) = file.line_of(key, environment.profile())
        {
            *origin = format!("{origin}:{line}");
        }
        error
    })
}

fn interpret(
    root: &Path,
    sources: &Sources,
    overrides: Overrides,
    environment: &Environment,
) -> Result<Loaded, ConfigError> {
    let flags = overrides.merged();
    let merged = sources.merged.clone().merge(&flags);
    extract::refuse_other_networks(&merged)?;

    let mut config = extract::config(root, &merged)?;
    if sources.project.is_none() && !root::has_sources(&config.paths) {
        return Err(ConfigError::NoProject(root.to_owned()));
    }
    config.paths.remappings = remappings::resolve(root, &sources.merged, &flags, environment)?;
    if flags.contains("skip") {
        config.compiler.skip.extend(extract::or_default::<Vec<Glob>>(&sources.merged, "skip")?);
    }
    if !merged.contains("evm_version") {
        config.compiler.evm_version = default_evm_version(&sources.merged)?;
    }

    let mut warnings: Vec<_> = sources.files().flat_map(known_keys::check).collect();
    config.profiles = profiles(sources);
    match config.profiles.iter().find(|name| name.eq_ignore_ascii_case(environment.profile())) {
        Some(name) => config.profile = name.clone(),
        None => warnings.push(Warning::UnknownProfile(environment.profile().to_owned())),
    }
    if merged.extract::<General>()?.dynamic_test_linking {
        warnings.push(Warning::DynamicTestLinking);
    }
    Ok(Loaded { config, warnings })
}

fn profiles(sources: &Sources) -> Vec<String> {
    let written = sources.files().flat_map(|file| file.profiles()).map(|(name, _)| name);
    written.chain([DEFAULT_PROFILE]).collect::<BTreeSet<_>>().into_iter().map(str::to_owned).collect()
}

/// The newest EVM that the pinned compiler knows. As in Forge, a compiler named by a flag has no say.
fn default_evm_version(settings: &Figment) -> Result<EvmVersion, ConfigError> {
    let newest = CompilerConfig::default().evm_version;
    let pinned = match extract::or_default(settings, "solc")? {
        Some(SolcRequest::Version(version)) => Some(version),
        // An executable that does not run is for the build to report.
        Some(SolcRequest::Path(path)) => Solc::version(path).ok(),
        None => None,
    };
    Ok(pinned.and_then(|version| newest.normalize_version_solc(&version)).unwrap_or(newest))
}
