use std::fmt;

use serde::Deserialize;

/// Text that may hold a key, such as an RPC URL. It has no `Display`, and its `Debug` hides it.
#[derive(Clone, PartialEq, Eq, Deserialize)]
#[serde(transparent)]
pub struct Secret(String);

/// A `${NAME}` whose variable has no value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("environment variable `{0}` not found")]
pub struct UnsetVariable(pub String);

impl Secret {
    pub fn new(text: impl Into<String>) -> Self {
        Self(text.into())
    }

    /// The text itself, with each `${NAME}` replaced by what `variable` gives for `NAME`.
    pub fn reveal(&self, variable: impl Fn(&str) -> Option<String>) -> Result<String, UnsetVariable> {
        let mut revealed = String::new();
        let mut rest = self.0.as_str();
        while let Some((before, placeholder)) = rest.split_once("${")
            && let Some((name, after)) = placeholder.split_once('}')
        {
            let name = name.trim();
            revealed += before;
            revealed += &variable(name).ok_or_else(|| UnsetVariable(name.to_owned()))?;
            rest = after;
        }
        Ok(revealed + rest)
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("<hidden>")
    }
}
