//! JSON and TOML. A TOML document is read as the JSON one with the same shape.

mod decode;
mod parse;
mod serialize;
mod structs;
#[cfg(test)]
mod tests;
mod write;

use serde_json::Value as Json;
use toml::Value as Toml;

pub(crate) use self::{decode::infer_plain, serialize::Objects};
use crate::Table;

/// How TOML, which has no null, spells JSON's.
const NULL: &str = "null";

pub(crate) fn register(table: &mut Table) {
    parse::register(table);
    serialize::register(table);
    write::register(table);
}

fn read_toml(text: &str) -> crate::Result<Toml> {
    toml::from_str(text).map_err(|cause| error!("failed parsing TOML: {cause}"))
}

fn to_json(value: Toml) -> Json {
    match value {
        Toml::String(text) if text == NULL => Json::Null,
        Toml::String(text) => text.into(),
        Toml::Integer(number) => number.into(),
        Toml::Float(number) if number.is_finite() => number.into(),
        Toml::Float(number) => number.to_string().into(),
        Toml::Boolean(flag) => flag.into(),
        Toml::Datetime(time) => time.to_string().into(),
        Toml::Array(items) => items.into_iter().map(to_json).collect(),
        Toml::Table(fields) => fields.into_iter().map(|(key, value)| (key, to_json(value))).collect(),
    }
}

fn to_toml(value: Json) -> Toml {
    match value {
        Json::Null => NULL.into(),
        Json::Bool(flag) => flag.into(),
        Json::String(text) => text.into(),
        Json::Number(number) => match (number.as_i64(), number.as_f64()) {
            (Some(integer), _) => integer.into(),
            (None, Some(float)) => float.into(),
            (None, None) => number.to_string().into(),
        },
        Json::Array(items) => Toml::Array(items.into_iter().map(to_toml).collect()),
        Json::Object(fields) => {
            Toml::Table(fields.into_iter().map(|(key, value)| (key, to_toml(value))).collect())
        }
    }
}
