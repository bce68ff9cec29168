use alloy_dyn_abi::DynSolValue;
use alloy_primitives::map::HashMap;

/// The values that a suite proposes for parameters of a given name.
#[derive(Clone, Debug, Default)]
pub struct Fixtures(HashMap<String, Vec<DynSolValue>>);

impl Fixtures {
    /// Records the values of a fixture function. `name` is what follows `fixture` in its name.
    pub fn insert(&mut self, name: &str, values: Vec<DynSolValue>) {
        self.0.insert(key(name), values);
    }

    /// The values for a parameter. Case and outer underscores do not matter.
    pub fn get(&self, parameter: &str) -> Option<&[DynSolValue]> {
        self.0.get(&key(parameter)).map(Vec::as_slice)
    }
}

fn key(name: &str) -> String {
    name.trim_matches('_').to_ascii_lowercase()
}
