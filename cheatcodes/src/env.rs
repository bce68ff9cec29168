//! Environment variables.

use std::{collections::BTreeMap, env::VarError, process::Command};

use alloy_primitives::{Address, B256, Bytes, I256, U256};
use parking_lot::RwLock;
use skribe_cheatcodes_spec::Vm::*;
use skribe_config::{Secret, UnsetVariable};

use crate::{
    Result, Table,
    values::{Typed, ensure_fits, ensure_list_fits, parse_secret},
};

/// What `setEnv` has set. All tests share it, as they would the real environment, which threads cannot safely change.
static OVERLAY: RwLock<BTreeMap<String, String>> = RwLock::new(BTreeMap::new());

/// Registers the four ways to read one type: required or with a default, alone or as a list.
macro_rules! readers {
    ($table:ident, $ty:ty: $one:ty, $list:ty, $one_or:ty, $list_or:ty) => {
        $table.external(|_, call: $one| read::<$ty>(&call.name));
        $table.external(|_, call: $list| read_list::<$ty>(&call.name, &call.delim));
        $table.external(|_, call: $one_or| Ok(read(&call.name).unwrap_or(call.defaultValue)));
        $table.external(|_, call: $list_or| {
            Ok(read_list(&call.name, &call.delim).unwrap_or(call.defaultValue))
        });
    };
}

pub(crate) fn register(table: &mut Table) {
    table.external(|_, call: setEnvCall| set(call.name, call.value));
    table.external(|_, call: envExistsCall| Ok(var(&call.name).is_ok()));
    table.external(|_, call: resolveEnvCall| {
        let longest = OVERLAY.read().values().map(String::len).max().unwrap_or_default();
        ensure_fits(call.input.matches("${").count().saturating_mul(longest))?;
        reveal(&Secret::new(call.input)).map_err(|cause| error!("failed to resolve env var: {cause}"))
    });
    readers!(table, bool: envBool_0Call, envBool_1Call, envOr_0Call, envOr_7Call);
    readers!(table, U256: envUint_0Call, envUint_1Call, envOr_1Call, envOr_8Call);
    readers!(table, I256: envInt_0Call, envInt_1Call, envOr_2Call, envOr_9Call);
    readers!(table, Address: envAddress_0Call, envAddress_1Call, envOr_3Call, envOr_10Call);
    readers!(table, B256: envBytes32_0Call, envBytes32_1Call, envOr_4Call, envOr_11Call);
    readers!(table, String: envString_0Call, envString_1Call, envOr_5Call, envOr_12Call);
    readers!(table, Bytes: envBytes_0Call, envBytes_1Call, envOr_6Call, envOr_13Call);
}

/// A variable as tests see it.
fn var(name: &str) -> Result<String, VarError> {
    OVERLAY.read().get(name).cloned().map_or_else(|| std::env::var(name), Ok)
}

/// The text with each `${NAME}` replaced by that variable.
pub(crate) fn reveal(text: &Secret) -> Result<String, UnsetVariable> {
    text.reveal(|name| var(name).ok())
}

/// Lets a child process see what tests have set.
pub(crate) fn pass_to(command: &mut Command) {
    command.envs(&*OVERLAY.read());
}

fn set(name: String, value: String) -> Result<()> {
    ensure!(!name.is_empty(), "environment variable key can't be empty");
    ensure!(!name.contains('='), "environment variable key can't contain equal sign `=`");
    ensure!(!name.contains('\0'), "environment variable key can't contain NUL character `\\0`");
    ensure!(!value.contains('\0'), "environment variable value can't contain NUL character `\\0`");
    OVERLAY.write().insert(name, value);
    Ok(())
}

fn required(name: &str) -> Result<String> {
    var(name).map_err(|cause| match cause {
        VarError::NotPresent => error!("environment variable {name:?} not found"),
        VarError::NotUnicode(_) => error!("environment variable {name:?} was not valid unicode"),
    })
}

fn read<T: Typed>(name: &str) -> Result<T> {
    parse_secret(&required(name)?, format_args!("${name}"))
}

fn read_list<T: Typed>(name: &str, delimiter: &str) -> Result<Vec<T>> {
    let text = required(name)?;
    ensure_list_fits(text.split(delimiter).count())?;
    let mut items = text.split(delimiter).map(str::trim).peekable();
    if items.peek().is_none_or(|first| first.is_empty()) {
        return Ok(Vec::new());
    }
    items.map(|item| parse_secret(item, format_args!("${name}"))).collect()
}
