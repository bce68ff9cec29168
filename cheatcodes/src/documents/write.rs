//! Writing documents to files.

use serde_json::Value as Json;
use skribe_cheatcodes_spec::Vm::*;
use toml::Value as Toml;

use super::{read_toml, to_toml};
use crate::{Result, Table, files};

/// As deep as the parsers read.
const MAX_KEY_DEPTH: usize = 128;

pub(super) fn register(table: &mut Table) {
    table.external(|cx, call: writeJson_0Call| {
        files::write(cx.config(), call.path, json_or_string(&call.json).print()?.as_bytes())
    });
    table.external(|cx, call: writeToml_0Call| {
        files::write(cx.config(), call.path, to_toml(json_or_string(&call.json)).print()?.as_bytes())
    });
    table.external(|cx, call: writeJson_1Call| {
        files::update(cx.config(), &call.path, |text| {
            let document = if text.is_empty() { Json::empty() } else { json_or_string(text) };
            with_key(document, &call.valueKey, json_or_string(&call.json))?.print()
        })
    });
    table.external(|cx, call: writeToml_1Call| {
        files::update(cx.config(), &call.path, |text| {
            with_key(read_toml(text)?, &call.valueKey, to_toml(json_or_string(&call.json)))?.print()
        })
    });
}

fn json_or_string(text: &str) -> Json {
    serde_json::from_str(text).unwrap_or_else(|_| text.into())
}

trait Document: Sized {
    fn empty() -> Self;

    /// The field of that name, which starts as an empty object. `None` if this is no object.
    fn field(&mut self, name: &str) -> Option<&mut Self>;

    fn print(&self) -> Result<String>;
}

impl Document for Json {
    fn empty() -> Self {
        Self::Object(serde_json::Map::new())
    }

    fn field(&mut self, name: &str) -> Option<&mut Self> {
        Some(self.as_object_mut()?.entry(name).or_insert_with(Self::empty))
    }

    fn print(&self) -> Result<String> {
        Ok(serde_json::to_string_pretty(self)?)
    }
}

impl Document for Toml {
    fn empty() -> Self {
        Self::Table(toml::Table::new())
    }

    fn field(&mut self, name: &str) -> Option<&mut Self> {
        Some(self.as_table_mut()?.entry(name).or_insert_with(Self::empty))
    }

    fn print(&self) -> Result<String> {
        toml::to_string_pretty(self).map_err(|cause| error!("failed to serialize TOML: {cause}"))
    }
}

/// Puts `value` at a dotted path, making the objects that lead to it.
fn with_key<D: Document>(mut document: D, path: &str, value: D) -> Result<D> {
    let names: Vec<_> =
        path.strip_prefix("$.").unwrap_or(path).split('.').filter(|name| !name.is_empty()).collect();
    ensure!(names.len() <= MAX_KEY_DEPTH, "the path has too many parts");
    let Some((last, parents)) = names.split_last() else { bail!("'valueKey' cannot be empty or just '$'") };
    let parent = parents.iter().try_fold(&mut document, |object, name| {
        object.field(name).ok_or_else(|| error!("path segment '{name}' does not resolve to an object."))
    })?;
    *parent.field(last).ok_or_else(|| error!("final destination is not an object, cannot insert key."))? =
        value;
    Ok(document)
}
