//! Converting values to and from text, and editing text.

use alloy_primitives::{Address, B256, Bytes, I256, U256};
use skribe_cheatcodes_spec::Vm::*;

use crate::{
    Table,
    values::{ensure_fits, ensure_list_fits, parse},
};

pub(crate) fn register(table: &mut Table) {
    table.pure(|call: toString_0Call| Ok(call.value.to_string()));
    table.pure(|call: toString_1Call| Ok(call.value.to_string()));
    table.pure(|call: toString_2Call| Ok(call.value.to_string()));
    table.pure(|call: toString_3Call| Ok(call.value.to_string()));
    table.pure(|call: toString_4Call| Ok(call.value.to_string()));
    table.pure(|call: toString_5Call| Ok(call.value.to_string()));

    table.pure(|call: parseBoolCall| parse::<bool>(&call.stringifiedValue));
    table.pure(|call: parseUintCall| parse::<U256>(&call.stringifiedValue));
    table.pure(|call: parseIntCall| parse::<I256>(&call.stringifiedValue));
    table.pure(|call: parseAddressCall| parse::<Address>(&call.stringifiedValue));
    table.pure(|call: parseBytes32Call| parse::<B256>(&call.stringifiedValue));
    table.pure(|call: parseBytesCall| parse::<Bytes>(&call.stringifiedValue));

    table.pure(|call: toLowercaseCall| Ok(call.input.to_lowercase()));
    table.pure(|call: toUppercaseCall| Ok(call.input.to_uppercase()));
    table.pure(|call: trimCall| Ok(call.input.trim().to_owned()));
    table.pure(|replaceCall { input, from, to }| {
        ensure_fits(input.matches(&from).count().saturating_mul(to.len()))?;
        Ok(input.replace(&from, &to))
    });
    table.pure(|call: splitCall| {
        let parts = call.input.split(&call.delimiter);
        ensure_list_fits(parts.clone().count())?;
        Ok(Vec::from_iter(parts.map(String::from)))
    });
    table.pure(|call: indexOfCall| Ok(call.input.find(&call.key).map_or(U256::MAX, U256::from)));
    table.pure(|call: containsCall| Ok(call.subject.contains(&call.search)));
}
