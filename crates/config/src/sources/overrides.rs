use figment::{Figment, value::Value};

use super::Layer;

/// Settings from the command line, which beat every file and variable.
#[derive(Clone, Default)]
pub struct Overrides {
    layers: Vec<Layer>,
}

impl Overrides {
    /// Sets a dotted key such as `fuzz.runs`. `remappings` and `skip` add to the project's own.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) -> &mut Self {
        self.layers.push(Layer::new("the command line").with(key, value));
        self
    }

    /// Sets `key` if there is a value.
    pub fn set_some(&mut self, key: &str, value: Option<impl Into<Value>>) -> &mut Self {
        match value {
            Some(value) => self.set(key, value),
            None => self,
        }
    }

    /// Sets `key` to the text of the value, if there is one.
    pub fn set_text(&mut self, key: &str, value: Option<impl ToString>) -> &mut Self {
        self.set_some(key, value.map(|value| value.to_string()))
    }

    /// Sets `key` to `true` if its flag was `given`.
    pub fn switch_on(&mut self, key: &str, given: bool) -> &mut Self {
        self.set_some(key, given.then_some(true))
    }

    /// Sets `key` to `false` if its flag was `given`.
    pub fn switch_off(&mut self, key: &str, given: bool) -> &mut Self {
        self.set_some(key, given.then_some(false))
    }

    /// Sets `key` unless the list is empty.
    pub fn set_list(&mut self, key: &str, values: &[impl ToString]) -> &mut Self {
        let texts: Vec<String> = values.iter().map(ToString::to_string).collect();
        self.set_some(key, (!texts.is_empty()).then_some(texts))
    }

    pub(crate) fn merged(self) -> Figment {
        self.layers.into_iter().fold(Figment::new(), Figment::merge)
    }
}
