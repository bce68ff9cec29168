use figment::{
    Metadata, Profile, Provider,
    util::nest,
    value::{Dict, Map, Value},
};

/// Keys that have a newer name.
const RENAMED: [(&str, &str); 3] =
    [("solc_version", "solc"), ("deny_warnings", "deny"), ("chain", "chain_id")];

/// Settings from one origin, which errors name.
#[derive(Clone)]
pub(crate) struct Layer {
    origin: String,
    table: Dict,
}

impl Layer {
    pub(crate) fn new(origin: impl Into<String>) -> Self {
        Self::of(origin, Dict::new())
    }

    pub(crate) fn of(origin: impl Into<String>, table: Dict) -> Self {
        Self { origin: origin.into(), table }
    }

    /// Adds a dotted key, in place of whatever its first part held.
    pub(crate) fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.table.extend(nest(key, value.into()).into_dict().unwrap_or_default());
        self
    }

    pub(crate) fn old_keys() -> impl Iterator<Item = &'static str> {
        RENAMED.into_iter().map(|(old, _)| old)
    }
}

impl Provider for Layer {
    fn metadata(&self) -> Metadata {
        Metadata::named(self.origin.clone())
    }

    fn data(&self) -> figment::Result<Map<Profile, Dict>> {
        let mut table = self.table.clone();
        for (old, new) in RENAMED {
            if let Some(value) = table.remove(old) {
                table.entry(new.to_owned()).or_insert(value);
            }
        }
        Ok(Profile::Default.collect(table))
    }
}
