//! Selecting values from a document.

use std::{cell::RefCell, panic, rc::Rc, sync::Once};

use alloy_dyn_abi::{DynSolType, DynSolValue};
use alloy_primitives::{Address, B256, Bytes, I256, U256};
use serde_json::Value;
use skribe_cheatcodes_spec::Vm::*;

use self::Format::{Json, Toml};
use super::{
    decode::{coerce, infer},
    read_toml,
    structs::Structs,
    to_json,
};
use crate::{Cx, Result, Table, values::Typed};

/// The path parser recurses at each of these characters.
const PATH_OPERATORS: [char; 5] = ['.', '[', '(', '&', '|'];
const MAX_PATH_OPERATORS: usize = 256;
/// A path can select a value again for each choice in each `[a,b]`, and for each level that a `..` passes.
const MAX_REPEATS: usize = 1 << 20;
const REPEATS_OF_A_DESCENT: usize = 32;

thread_local! {
    /// Tests pass one large document again for every value that they take from it.
    static LAST_DOCUMENT: RefCell<Option<(Format, String, Rc<Value>)>> = const { RefCell::new(None) };
}

pub(super) fn register(table: &mut Table) {
    register_json(table);
    register_toml(table);
}

fn register_json(table: &mut Table) {
    table.add(|cx, call: keyExistsCall| {
        cx.deprecated(&call, "keyExistsJson");
        Json.has(call.json, &call.key)
    });
    table.pure(|call: keyExistsJsonCall| Json.has(call.json, &call.key));
    table.pure(|call: parseJsonKeysCall| Json.keys(call.json, &call.key));
    table.add(|cx, call: parseJson_0Call| Json.inferred(cx, call.json, "$"));
    table.add(|cx, call: parseJson_1Call| Json.inferred(cx, call.json, &call.key));
    table.add(|cx, call: parseJsonType_0Call| {
        Json.encoded(call.json, "$", &Structs::of(cx).resolve(&call.typeDescription)?)
    });
    table.add(|cx, call: parseJsonType_1Call| {
        Json.encoded(call.json, &call.key, &Structs::of(cx).resolve(&call.typeDescription)?)
    });
    table.add(|cx, call: parseJsonTypeArrayCall| {
        let item = Structs::of(cx).resolve(&call.typeDescription)?;
        Json.encoded(call.json, &call.key, &DynSolType::Array(Box::new(item)))
    });
    table.pure(|call: parseJsonBoolCall| Json.get::<bool>(call.json, &call.key));
    table.pure(|call: parseJsonBoolArrayCall| Json.get::<Vec<bool>>(call.json, &call.key));
    table.pure(|call: parseJsonUintCall| Json.get::<U256>(call.json, &call.key));
    table.pure(|call: parseJsonUintArrayCall| Json.get::<Vec<U256>>(call.json, &call.key));
    table.pure(|call: parseJsonIntCall| Json.get::<I256>(call.json, &call.key));
    table.pure(|call: parseJsonIntArrayCall| Json.get::<Vec<I256>>(call.json, &call.key));
    table.pure(|call: parseJsonAddressCall| Json.get::<Address>(call.json, &call.key));
    table.pure(|call: parseJsonAddressArrayCall| Json.get::<Vec<Address>>(call.json, &call.key));
    table.pure(|call: parseJsonBytes32Call| Json.get::<B256>(call.json, &call.key));
    table.pure(|call: parseJsonBytes32ArrayCall| Json.get::<Vec<B256>>(call.json, &call.key));
    table.pure(|call: parseJsonStringCall| Json.get::<String>(call.json, &call.key));
    table.pure(|call: parseJsonStringArrayCall| Json.get::<Vec<String>>(call.json, &call.key));
    table.pure(|call: parseJsonBytesCall| Json.get::<Bytes>(call.json, &call.key));
    table.pure(|call: parseJsonBytesArrayCall| Json.get::<Vec<Bytes>>(call.json, &call.key));
}

fn register_toml(table: &mut Table) {
    table.pure(|call: keyExistsTomlCall| Toml.has(call.toml, &call.key));
    table.pure(|call: parseTomlKeysCall| Toml.keys(call.toml, &call.key));
    table.add(|cx, call: parseToml_0Call| Toml.inferred(cx, call.toml, "$"));
    table.add(|cx, call: parseToml_1Call| Toml.inferred(cx, call.toml, &call.key));
    table.add(|cx, call: parseTomlType_0Call| {
        Toml.encoded(call.toml, "$", &Structs::of(cx).resolve(&call.typeDescription)?)
    });
    table.add(|cx, call: parseTomlType_1Call| {
        Toml.encoded(call.toml, &call.key, &Structs::of(cx).resolve(&call.typeDescription)?)
    });
    table.add(|cx, call: parseTomlTypeArrayCall| {
        let item = Structs::of(cx).resolve(&call.typeDescription)?;
        Toml.encoded(call.toml, &call.key, &DynSolType::Array(Box::new(item)))
    });
    table.pure(|call: parseTomlBoolCall| Toml.get::<bool>(call.toml, &call.key));
    table.pure(|call: parseTomlBoolArrayCall| Toml.get::<Vec<bool>>(call.toml, &call.key));
    table.pure(|call: parseTomlUintCall| Toml.get::<U256>(call.toml, &call.key));
    table.pure(|call: parseTomlUintArrayCall| Toml.get::<Vec<U256>>(call.toml, &call.key));
    table.pure(|call: parseTomlIntCall| Toml.get::<I256>(call.toml, &call.key));
    table.pure(|call: parseTomlIntArrayCall| Toml.get::<Vec<I256>>(call.toml, &call.key));
    table.pure(|call: parseTomlAddressCall| Toml.get::<Address>(call.toml, &call.key));
    table.pure(|call: parseTomlAddressArrayCall| Toml.get::<Vec<Address>>(call.toml, &call.key));
    table.pure(|call: parseTomlBytes32Call| Toml.get::<B256>(call.toml, &call.key));
    table.pure(|call: parseTomlBytes32ArrayCall| Toml.get::<Vec<B256>>(call.toml, &call.key));
    table.pure(|call: parseTomlStringCall| Toml.get::<String>(call.toml, &call.key));
    table.pure(|call: parseTomlStringArrayCall| Toml.get::<Vec<String>>(call.toml, &call.key));
    table.pure(|call: parseTomlBytesCall| Toml.get::<Bytes>(call.toml, &call.key));
    table.pure(|call: parseTomlBytesArrayCall| Toml.get::<Vec<Bytes>>(call.toml, &call.key));
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Json,
    Toml,
}

impl Format {
    fn has(self, text: String, path: &str) -> Result<bool> {
        Ok(!select(&*self.read(text)?, path)?.is_empty())
    }

    fn keys(self, text: String, path: &str) -> Result<Vec<String>> {
        match select(&*self.read(text)?, path)?[..] {
            [Value::Object(fields)] => Ok(fields.keys().cloned().collect()),
            [_] => bail!("JSON value at {path:?} is not an object"),
            _ => bail!("key {path:?} must return exactly one JSON object"),
        }
    }

    /// The ABI encoding of all that `path` selects, with types guessed from the values.
    fn inferred(self, cx: &Cx, text: String, path: &str) -> Result<Vec<u8>> {
        let document = self.read(text)?;
        let values = select(&document, path)?.into_iter().map(|value| infer(value, Structs::of(cx)));
        let values = values.collect::<Result<Vec<_>>>()?;
        Ok(match &values[..] {
            [] => Vec::new(),
            [only] => only.abi_encode(),
            _ => DynSolValue::Array(values).abi_encode(),
        })
    }

    fn encoded(self, text: String, path: &str, ty: &DynSolType) -> Result<Vec<u8>> {
        Ok(self.typed(text, path, ty)?.abi_encode())
    }

    fn get<T: Typed>(self, text: String, path: &str) -> Result<T> {
        T::from_dyn(&self.typed(text, path, &T::dyn_type()?)?)
    }

    fn typed(self, text: String, path: &str, ty: &DynSolType) -> Result<DynSolValue> {
        match select(&*self.read(text)?, path)?[..] {
            [value] => coerce(value, ty),
            _ => bail!("path {path:?} must return exactly one JSON value"),
        }
    }

    fn read(self, text: String) -> Result<Rc<Value>> {
        LAST_DOCUMENT.with_borrow_mut(|last| {
            if let Some((format, known, document)) = last
                && (*format, &*known) == (self, &text)
            {
                return Ok(Rc::clone(document));
            }
            let document = Rc::new(match self {
                Json => {
                    serde_json::from_str(&text).map_err(|cause| error!("failed parsing JSON: {cause}"))?
                }
                Toml => to_json(read_toml(&text)?),
            });
            *last = Some((self, text, Rc::clone(&document)));
            Ok(document)
        })
    }
}

/// Evaluates a JSONPath, whose leading `$` is optional.
pub(super) fn select<'a>(document: &'a Value, path: &str) -> Result<Vec<&'a Value>> {
    ensure!(path.matches(PATH_OPERATORS).count() <= MAX_PATH_OPERATORS, "the path has too many parts");
    let choices = path.split('[').map(|brackets| 1 + brackets.matches(',').count());
    let repeats =
        choices.chain(path.matches("..").map(|_| REPEATS_OF_A_DESCENT)).fold(1, usize::saturating_mul);
    ensure!(repeats <= MAX_REPEATS, "the path could select too many values");
    let rooted =
        if path == "." { "$".to_owned() } else { format!("${}", path.strip_prefix('$').unwrap_or(path)) };
    silence_path_panics();
    panic::catch_unwind(|| jsonpath_lib::select(document, &rooted).map_err(|cause| cause.to_string()))
        .unwrap_or_else(|_| Err(format!("unsupported path {path}")))
        .map_err(|cause| error!("failed selecting from JSON: {cause:?}"))
}

/// The library panics on filters that it parses but cannot evaluate. Those become errors, and print nothing.
fn silence_path_panics() {
    static SILENCED: Once = Once::new();
    SILENCED.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !panic.location().is_some_and(|place| place.file().contains("jsonpath_lib")) {
                print(panic);
            }
        }));
    });
}
