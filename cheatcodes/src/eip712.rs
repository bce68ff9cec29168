//! EIP-712 hashes.

use std::{collections::BTreeMap, path::Path};

use alloy_dyn_abi::{TypedData, eip712_parser::EncodeType};
use alloy_primitives::{B256, keccak256};
use skribe_cheatcodes_spec::Vm::*;
use skribe_config::Config;

use crate::{Result, Table, files, type_description};

pub(crate) fn register(table: &mut Table) {
    table.external(|cx, call: eip712HashType_0Call| {
        Ok(keccak256(definition(cx.config(), &call.typeNameOrDefinition)?))
    });
    table.external(|cx, call: eip712HashType_1Call| {
        Ok(keccak256(binding(cx.config(), call.bindingsPath.as_ref(), &call.typeName)?))
    });
    table.external(|cx, call: eip712HashStruct_0Call| {
        hash_struct(&definition(cx.config(), &call.typeNameOrDefinition)?, &call.abiEncodedData)
    });
    table.external(|cx, call: eip712HashStruct_1Call| {
        hash_struct(&binding(cx.config(), call.bindingsPath.as_ref(), &call.typeName)?, &call.abiEncodedData)
    });
    table.pure(|call: eip712HashTypedDataCall| {
        let data: TypedData = serde_json::from_str(&call.jsonData)?;
        type_description::ensure_bounded(&data.resolver)?;
        Ok(data.eip712_signing_hash()?)
    });
}

/// The canonical `encodeType` of a type that is either spelt out or named in the default bindings.
fn definition(config: &Config, name_or_definition: &str) -> Result<String> {
    if !name_or_definition.contains('(') {
        return binding(config, &config.cheatcodes.bind_json.out, name_or_definition);
    }
    type_description::structs(name_or_definition)?;
    Ok(EncodeType::parse(name_or_definition)?.canonicalize()?)
}

/// Looks a struct up in a file that `forge bind-json` wrote.
fn binding(config: &Config, path: &Path, name: &str) -> Result<String> {
    let source = files::read_text(config, path)?;
    let schemas: BTreeMap<_, _> = source.lines().filter_map(schema).collect();
    if let Some(definition) = schemas.get(name) {
        return Ok((*definition).to_owned());
    }
    let heading = if schemas.is_empty() { "" } else { "\nAvailable bindings:\n" };
    let available: String = schemas.keys().flat_map(|name| [" - ", name, "\n"]).collect();
    let path = path.strip_prefix(&config.root).unwrap_or(path).display();
    bail!("'{name}' not found in '{path}'.{heading}{available}")
}

/// Reads a line of the form `string constant schema_Name = "Name(uint256 field)";`.
fn schema(line: &str) -> Option<(&str, &str)> {
    let (name, literal) = line.trim().strip_prefix("string constant schema_")?.split_once('=')?;
    Some((name.trim(), literal.trim().strip_prefix('"')?.strip_suffix("\";")?))
}

fn hash_struct(definition: &str, encoded: &[u8]) -> Result<B256> {
    let (resolver, Some(primary)) = type_description::structs(definition)? else {
        bail!("{definition:?} defines no struct")
    };
    let ty = resolver
        .resolve(primary)
        .map_err(|cause| error!("Failed to resolve EIP-712 primary type '{primary}': {cause}"))?;
    let value = type_description::decode(&ty, encoded).map_err(|cause| {
        let cause = cause.into_message();
        error!("Failed to ABI decode using resolved_sol_type directly for '{primary}': {cause}.")
    })?;
    Ok(resolver.eip712_data_word(&value)?)
}
