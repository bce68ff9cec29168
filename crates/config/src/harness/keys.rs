//! The keys of a file, which are taken out as they are honoured. Those that stay can be named.

use std::path::Path;

use alloy_primitives::{Address, U160, U256, ruint::UintTryTo};
use serde::{Deserialize, Deserializer, de::DeserializeOwned, de::Error};
use serde_json::{Map, Value};

use crate::{ConfigError, filled_lines};

pub(super) type Result<T> = std::result::Result<T, ConfigError>;

const LEAST_GAS: u64 = 21_000;

pub(super) struct Keys<'a> {
    file: &'a Path,
    text: &'a str,
    table: Map<String, Value>,
}

impl<'a> Keys<'a> {
    pub(super) fn new(file: &'a Path, text: &'a str, table: Map<String, Value>) -> Self {
        Self { file, text, table }
    }

    /// Takes out a dotted key. `null` counts as no value.
    pub(super) fn take<T: DeserializeOwned>(&mut self, key: &str) -> Result<Option<T>> {
        let mut names = key.split('.');
        let last = names.next_back().unwrap_or(key);
        let table = names.try_fold(&mut self.table, |table, name| table.get_mut(name)?.as_object_mut());
        let value = table.and_then(|table| table.shift_remove(last)).unwrap_or_default();
        serde_json::from_value(value).map_err(|error| self.invalid(key, error))
    }

    pub(super) fn number<T>(&mut self, key: &str) -> Result<Option<T>>
    where
        U256: UintTryTo<T>,
    {
        let narrowed = self.take(key)?.map(|Amount(wide)| wide.uint_try_to());
        narrowed.transpose().map_err(|_| self.invalid(key, "it is too large"))
    }

    pub(super) fn address(&mut self, key: &str) -> Result<Option<Address>> {
        Ok(self.take(key)?.map(|Account(address)| address))
    }

    pub(super) fn senders(&mut self, key: &str) -> Result<Option<Vec<Address>>> {
        match self.take::<Vec<Account>>(key)? {
            Some(senders) if senders.is_empty() => Err(self.invalid(key, "there must be a sender")),
            senders => Ok(senders.map(|senders| senders.into_iter().map(|Account(it)| it).collect())),
        }
    }

    /// The length of a sequence.
    pub(super) fn length(&mut self, key: &str) -> Result<Option<u32>> {
        match self.number(key)? {
            Some(0) => Err(self.invalid(key, "a sequence must have a call")),
            length => Ok(length),
        }
    }

    /// The gas of a transaction.
    pub(super) fn gas(&mut self, key: &str) -> Result<Option<u64>> {
        match self.number(key)? {
            Some(gas @ ..LEAST_GAS) => Err(self.invalid(
                key,
                format!("{gas} gas pays for no call; a transaction costs at least {LEAST_GAS}"),
            )),
            gas => Ok(gas),
        }
    }

    /// Takes out a key if it asks for what skribe does anyway.
    pub(super) fn expect(&mut self, key: &str, anyway: impl Into<Value>) -> Result<()> {
        let anyway = anyway.into();
        if let Some(other) = self.take::<Value>(key)?.filter(|value| *value != anyway) {
            self.decline(key, other);
        }
        Ok(())
    }

    /// Puts back a key that cannot be honoured after all.
    pub(super) fn decline(&mut self, key: &str, value: impl Into<Value>) {
        self.table.insert(key.to_owned(), value.into());
    }

    pub(super) fn invalid(&self, key: &str, cause: impl ToString) -> ConfigError {
        let line = self.line_of(key).map(|line| format!(":{line}"));
        let origin = format!("{}{}", self.file.display(), line.unwrap_or_default());
        ConfigError::Value { origin, key: key.to_owned(), cause: cause.to_string() }
    }

    /// Neither parser keeps places, so this is the one line that starts with the key's last part.
    fn line_of(&self, key: &str) -> Option<u32> {
        let sets_it = |line: &str| {
            line.split_once(':')
                .is_some_and(|(name, _)| key.rsplit('.').next() == Some(name.trim_matches(['"', ' '])))
        };
        let mut lines = filled_lines(self.text).filter(|(_, line)| sets_it(line));
        lines.next().filter(|_| lines.next().is_none()).map(|(number, _)| number)
    }

    /// The keys that were not taken and ask for something.
    pub(super) fn left(self) -> Vec<String> {
        filled_keys(&self.table)
    }
}

fn filled_keys(table: &Map<String, Value>) -> Vec<String> {
    let keys = table.iter().flat_map(|(name, value)| match value {
        Value::Object(inner) => filled_keys(inner).iter().map(|key| format!("{name}.{key}")).collect(),
        Value::Null => vec![],
        Value::String(text) if text.is_empty() => vec![],
        Value::Array(items) if items.is_empty() => vec![],
        _ => vec![name.clone()],
    });
    keys.collect()
}

/// A whole number, quoted or not: decimal, hexadecimal, or like `1.5e18`.
#[derive(Clone, Copy)]
pub(super) struct Amount(pub U256);

impl<'de> Deserialize<'de> for Amount {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let text = match Value::deserialize(deserializer)? {
            Value::String(text) => text,
            other => other.to_string(),
        };
        let amount = text.trim().parse().ok().or_else(|| scientific(text.trim()));
        amount.map(Self).ok_or_else(|| D::Error::custom(format!("`{text}` is not an unsigned integer")))
    }
}

fn scientific(text: &str) -> Option<U256> {
    // YAML's `1.5e6` arrives as `1500000.0`.
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let fraction = fraction.trim_end_matches('0');
    let exponent = exponent.parse::<usize>().ok()?.checked_sub(fraction.len())?;
    let digits = U256::from_str_radix(&format!("{whole}{fraction}"), 10).ok()?;
    digits.checked_mul(U256::from(10).checked_pow(U256::from(exponent))?)
}

/// An address, with or without its leading zeros.
pub(super) struct Account(pub Address);

impl<'de> Deserialize<'de> for Account {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let Amount(number) = Amount::deserialize(deserializer)?;
        let narrow: U160 =
            number.uint_try_to().map_err(|_| D::Error::custom(format!("{number:#x} is not an address")))?;
        Ok(Self(narrow.into()))
    }
}
