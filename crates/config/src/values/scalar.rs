//! Deserializers for values that may be written in more than one way.

use std::{fmt, str::FromStr};

use alloy_chains::Chain;
use alloy_primitives::{U256, ruint::UintTryTo};
use serde::{
    Deserialize, Deserializer,
    de::{Error, Visitor},
};

use crate::EvmVersion;

/// A string, an integer or a boolean, as text. The environment cannot tell them apart.
pub(crate) struct Scalar(pub(crate) String);

impl<'de> Deserialize<'de> for Scalar {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ScalarVisitor).map(Self)
    }
}

struct ScalarVisitor;

impl Visitor<'_> for ScalarVisitor {
    type Value = String;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string or an integer")
    }

    fn visit_str<E>(self, value: &str) -> Result<String, E> {
        Ok(value.to_owned())
    }

    fn visit_bool<E>(self, value: bool) -> Result<String, E> {
        Ok(value.to_string())
    }

    fn visit_i64<E>(self, value: i64) -> Result<String, E> {
        Ok(value.to_string())
    }

    fn visit_u64<E>(self, value: u64) -> Result<String, E> {
        Ok(value.to_string())
    }
}

/// Any type that parses from text.
pub(crate) fn parsed<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: FromStr<Err: fmt::Display>,
{
    Scalar::deserialize(deserializer)?.0.parse().map_err(D::Error::custom)
}

/// One of a fixed set of words, in any case.
pub(crate) fn word<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: FromStr<Err: fmt::Display>,
{
    String::deserialize(deserializer)?.to_lowercase().parse().map_err(D::Error::custom)
}

pub(crate) fn some_word<'de, D, T>(deserializer: D) -> Result<Option<T>, D::Error>
where
    D: Deserializer<'de>,
    T: FromStr<Err: fmt::Display>,
{
    word(deserializer).map(Some)
}

/// An integer, a decimal or hexadecimal string, or `"max"` for the largest 64-bit number.
pub(crate) fn number<'de, D: Deserializer<'de>, T>(deserializer: D) -> Result<T, D::Error>
where
    U256: UintTryTo<T>,
{
    let Scalar(text) = Scalar::deserialize(deserializer)?;
    let wide = if text.eq_ignore_ascii_case("max") { Ok(U256::from(u64::MAX)) } else { text.parse::<U256>() };
    let wide = wide.map_err(|_| D::Error::custom(format!("`{text}` is not an unsigned integer")))?;
    wide.uint_try_to().map_err(|_| D::Error::custom(format!("{text} is too large")))
}

pub(crate) fn some_number<'de, D: Deserializer<'de>, T>(deserializer: D) -> Result<Option<T>, D::Error>
where
    U256: UintTryTo<T>,
{
    number(deserializer).map(Some)
}

pub(crate) fn percent<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match number::<D, u32>(deserializer)? {
        share @ 0..=100 => Ok(share),
        share => Err(D::Error::custom(format!("{share} is more than 100 percent"))),
    }
}

/// A chain's number or name.
pub(crate) fn chain_id<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
    let Scalar(text) = Scalar::deserialize(deserializer)?;
    let chain = text.to_lowercase().parse::<Chain>();
    chain.map(|chain| chain.id()).map_err(|_| D::Error::custom(format!("no chain is named `{text}`")))
}

pub(crate) fn some_chain_id<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u64>, D::Error> {
    chain_id(deserializer).map(Some)
}

/// One of Ethereum's hard forks, as the EVM version whose rules it has.
pub(crate) fn some_hardfork<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<EvmVersion>, D::Error> {
    let written = String::deserialize(deserializer)?;
    let name = written.to_lowercase().replace(['-', '_'], "");
    let name = ["ethereum:", "eth:"].iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(&name);
    let version = match name {
        "dao" => EvmVersion::Homestead,
        "tangerine" => EvmVersion::TangerineWhistle,
        "muirglacier" => EvmVersion::Istanbul,
        "arrowglacier" | "grayglacier" => EvmVersion::London,
        "bpo1" | "bpo2" | "bpo3" | "bpo4" | "bpo5" => EvmVersion::Osaka,
        name => name.parse().map_err(|_| {
            D::Error::custom(format!("`{written}` is not one of Ethereum's hard forks since Homestead"))
        })?,
    };
    Ok(Some(version))
}
