//! A fuzz test's cases as entries of a corpus, and back.

use super::Fuzzer;
use crate::corpus::{self, Entry, Names, Revived, StoredCall};
use crate::test::Test;
use alloy_primitives::Bytes;

pub(super) fn entry(test: &Test<'_>, calldata: &[u8], names: &Names) -> Entry {
    let function = test.function();
    let call = corpus::decode(function, calldata, names).map(|arguments| StoredCall {
        function: function.signature(),
        arguments,
        ..StoredCall::default()
    });
    Entry { calls: call.into_iter().collect() }
}

pub(super) fn revive(fuzzer: &Fuzzer<'_>, entry: &Entry, names: &Names) -> Revived<Bytes> {
    let calldata = match &entry.calls[..] {
        [call] if call.function == fuzzer.test.planned.signature => {
            corpus::encode(fuzzer.test.function(), &call.arguments, names)
        }
        _ => None,
    };
    let input = calldata.filter(|calldata| fuzzer.inputs.is_valid(calldata));
    Revived { is_whole: input.is_some(), input }
}
