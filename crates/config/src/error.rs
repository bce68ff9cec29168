use std::{io, path::PathBuf};

/// Why a project's settings could not be read.
#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    #[error(
        "no Foundry project in {}: it has no foundry.toml and no sources; \
         run skribe inside a project, or name one with --root",
        .0.display()
    )]
    NoProject(PathBuf),
    #[error("{} is a Stylus crate, and skribe does not run Stylus contracts yet", .0.display())]
    Stylus(PathBuf),
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    /// `place` is a file, with its line where that is known, or a variable.
    #[error("{place}: {cause}")]
    Malformed { place: String, cause: String },
    #[error("invalid `{key}` in {origin}: {cause}")]
    Value { origin: String, key: String, cause: String },
    #[error("`{key}` in {origin} selects another network's rules, and skribe runs only Ethereum's")]
    OtherNetwork { origin: String, key: String },
    #[error("Inline config error at {place}: {cause}")]
    Inline { place: String, cause: String },
}

impl From<figment::Error> for ConfigError {
    fn from(error: figment::Error) -> Self {
        use figment::error::Kind;

        let key = error.path.join(".");
        let may_hold_secret = key.starts_with("eth_rpc") || key.starts_with("rpc_endpoints");
        let cause = match error.kind {
            Kind::InvalidType(_, expected) if may_hold_secret => format!("expected {expected}"),
            Kind::InvalidType(found, expected) | Kind::InvalidValue(found, expected) => {
                format!("expected {expected}, found {found}")
            }
            kind => kind.to_string(),
        };
        let origin = error.metadata.map_or_else(|| "the settings".into(), |metadata| metadata.name.into());
        Self::Value { origin, key, cause }
    }
}
