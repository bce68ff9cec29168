//! Finds keys that neither Forge nor skribe knows.

use std::{iter, path::Path};

use figment::value::{Dict, Value};
use heck::ToSnakeCase;
use serde::{
    Deserializer,
    de::{self, DeserializeOwned, Visitor},
    forward_to_deserialize_any,
};

use crate::{
    CheatcodesConfig, CompilerConfig, DictionaryConfig, EvmConfig, FilterConfig, FuzzConfig, InvariantConfig,
    PathsConfig, ReportsConfig, RpcConfig, SkribeConfig, VyperConfig, Warning,
    extract::{General, NETWORK_SWITCHES},
    sources::{ConfigFile, Layer},
};

pub(crate) const SKRIBE_TABLE: &str = "external.skribe";

/// Tables that may stand at the top of a file as well as in a profile.
pub(crate) const SECTIONS: [&str; 12] = [
    "bind_json",
    "dependencies",
    "doc",
    "etherscan",
    "fmt",
    "fuzz",
    "invariant",
    "labels",
    "lint",
    "rpc_endpoints",
    "soldeer",
    "vyper",
];

/// Keys of Forge's that change nothing about a build or a test's result.
const IGNORED: [&str; 14] = [
    "auto_detect_solc",
    "bypass_prevrandao",
    "create2_library_salt",
    "eth_rpc_curl",
    "etherscan_api_key",
    "extends",
    "names",
    "no_rpc_rate_limit",
    "root",
    "script_execution_protection",
    "sizes",
    "sparse_mode",
    "transaction_timeout",
    "tx_origin",
];

/// Keys of `[fuzz]` and `[invariant]` that tune the insides of Forge's own fuzzer.
const IGNORED_FOR_FUZZING: [&str; 6] = [
    "corpus_gzip",
    "corpus_min_mutations",
    "corpus_min_size",
    "sancov_edges",
    "sancov_trace_cmp",
    "show_edge_coverage",
];

/// One warning per unknown key or section in `file`, under any profile.
pub(crate) fn check(file: &ConfigFile) -> Vec<Warning> {
    let mut checker = Checker { file: &file.path, warnings: Vec::new() };
    for (name, table) in file.sections() {
        match name {
            "profile" => file.profiles().for_each(|(name, table)| checker.profile(name, table)),
            "external" => {
                if let Some(ours) = table.get("skribe").and_then(Value::as_dict) {
                    checker.keys(SKRIBE_TABLE, ours.keys().cloned(), fields::<SkribeConfig>());
                }
            }
            _ if SECTIONS.contains(&name) => checker.section(name, name, table),
            _ => checker.warnings.push(Warning::UnknownSection {
                file: file.path.clone(),
                name: name.to_owned(),
                nearest: nearest(name, &SECTIONS)
                    .filter(|known| strsim::damerau_levenshtein(name, known) < 3),
            }),
        }
    }
    checker.warnings
}

struct Checker<'a> {
    file: &'a Path,
    warnings: Vec<Warning>,
}

impl Checker<'_> {
    fn profile(&mut self, name: &str, table: &Dict) {
        let title = format!("profile.{name}");
        self.keys(&title, table.keys().map(|key| key.to_snake_case()), &profile_keys());
        for (key, value) in table {
            if let Some(section) = value.as_dict() {
                self.section(&format!("{title}.{key}"), key, section);
            }
        }
    }

    fn section(&mut self, title: &str, name: &str, table: &Dict) {
        let fuzzing = |own| [own, fields::<DictionaryConfig>(), &IGNORED_FOR_FUZZING].concat();
        let known = match name {
            "fuzz" => fuzzing(fields::<FuzzConfig>()),
            "invariant" => fuzzing(fields::<InvariantConfig>()),
            "vyper" => fields::<VyperConfig>().to_vec(),
            _ => return,
        };
        self.keys(title, table.keys().cloned(), &known);
    }

    fn keys(&mut self, title: &str, keys: impl Iterator<Item = String>, known: &[&'static str]) {
        let unknown = keys.filter(|key| !known.contains(&key.as_str()));
        self.warnings.extend(unknown.map(|key| Warning::UnknownKey {
            file: self.file.to_owned(),
            table: title.to_owned(),
            nearest: nearest(&key, known),
            key,
        }));
    }
}

fn profile_keys() -> Vec<&'static str> {
    let groups = [
        fields::<General>(),
        fields::<PathsConfig>(),
        fields::<CompilerConfig>(),
        fields::<EvmConfig>(),
        fields::<CheatcodesConfig>(),
        fields::<RpcConfig>(),
        fields::<FilterConfig>(),
        fields::<ReportsConfig>(),
        &SECTIONS,
        &NETWORK_SWITCHES,
        &IGNORED,
    ];
    iter::chain(groups.concat(), Layer::old_keys()).collect()
}

fn nearest(key: &str, known: &[&'static str]) -> Option<&'static str> {
    let likeness = |other: &str| strsim::normalized_damerau_levenshtein(key, other);
    known.iter().copied().max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}

/// The keys that `T` reads, so that no second list of them can drift.
fn fields<T: DeserializeOwned>() -> &'static [&'static str] {
    let mut names: &[&str] = &[];
    let _ = T::deserialize(FieldNames(&mut names));
    names
}

/// Notes the field names that a struct asks for, and gives it no data.
struct FieldNames<'a>(&'a mut &'static [&'static str]);

impl<'de> Deserializer<'de> for FieldNames<'_> {
    type Error = de::value::Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Self::Error> {
        Err(de::Error::custom("no data"))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Self::Error> {
        *self.0 = fields;
        self.deserialize_any(visitor)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}
