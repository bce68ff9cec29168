use std::{fmt, path::PathBuf};

/// Something in the settings that the user should know of, but that stops nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Warning {
    UnknownKey {
        file: PathBuf,
        table: String,
        key: String,
        nearest: Option<&'static str>,
    },
    UnknownSection {
        file: PathBuf,
        name: String,
        nearest: Option<&'static str>,
    },
    UnknownProfile(String),
    UnreadableDotenv(String),
    DynamicTestLinking,
    /// Keys of an `echidna.yaml` or a `medusa.json`.
    Unhonoured {
        file: PathBuf,
        keys: Vec<String>,
    },
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownKey { file, table, key, nearest } => {
                write!(f, "{}: unknown key `{key}` in [{table}]", file.display())?;
                nearest.map_or(Ok(()), |nearest| write!(f, "; did you mean `{nearest}`?"))
            }
            Self::UnknownSection { file, name, nearest } => {
                let meant = nearest.map_or_else(|| format!("profile.{name}"), str::to_owned);
                write!(f, "{}: unknown section [{name}]; did you mean [{meant}]?", file.display())
            }
            Self::UnknownProfile(name) => {
                write!(f, "Selected profile `{name}` does not exist; falling back to the default profile.")
            }
            Self::UnreadableDotenv(error) => f.write_str(error),
            Self::DynamicTestLinking => {
                f.write_str("`dynamic_test_linking` has no effect: gas is that of a normal build")
            }
            Self::Unhonoured { file, keys } => {
                write!(f, "{}: these keys have no effect: {}", file.display(), keys.join(", "))
            }
        }
    }
}
