//! Base64, RLP, and the hashes that give names and addresses.

use alloy_primitives::{B256, Bytes, keccak256};
use alloy_rlp::Decodable;
use base64::{
    Engine,
    engine::general_purpose::{STANDARD, URL_SAFE},
};
use skribe_cheatcodes_spec::Vm::*;
use skribe_config::CREATE2_FACTORY;

use crate::{Table, values::ensure_list_fits};

pub(crate) fn register(table: &mut Table) {
    table.pure(|call: toBase64_0Call| Ok(STANDARD.encode(call.data)));
    table.pure(|call: toBase64_1Call| Ok(STANDARD.encode(call.data)));
    table.pure(|call: toBase64URL_0Call| Ok(URL_SAFE.encode(call.data)));
    table.pure(|call: toBase64URL_1Call| Ok(URL_SAFE.encode(call.data)));

    table.pure(|call: toRlpCall| Ok(alloy_rlp::encode(call.data)));
    table.pure(|call: fromRlpCall| {
        let items = Vec::<Bytes>::decode(&mut &call.rlp[..]);
        let items = items.map_err(|cause| error!("Failed to decode RLP: {cause}"))?;
        ensure_list_fits(items.len()).map(|()| items)
    });

    table.pure(|call: ensNamehashCall| Ok(namehash(&call.name)));
    table.pure(|call: computeCreateAddressCall| {
        let nonce = u64::try_from(call.nonce).map_err(|_| error!("nonce must be less than 2^64"))?;
        Ok(call.deployer.create(nonce))
    });
    table.pure(|call: computeCreate2Address_0Call| Ok(call.deployer.create2(call.salt, call.initCodeHash)));
    table.pure(|call: computeCreate2Address_1Call| Ok(CREATE2_FACTORY.create2(call.salt, call.initCodeHash)));
}

/// EIP-137's hash of a name, less the emoji variation selectors that ENS ignores.
fn namehash(name: &str) -> B256 {
    if name.is_empty() {
        return B256::ZERO;
    }
    let name = name.replace('\u{fe0f}', "");
    name.rsplit('.').fold(B256::ZERO, |node, label| keccak256([node, keccak256(label)].concat()))
}
