//! The values that the fuzzer takes from a suite's source and from the state after `setUp`.

use crate::test::Test;
use alloy_dyn_abi::Specifier;
use skribe_build::Contract;
use skribe_config::DictionaryConfig;
use skribe_fuzz::{Account, Constants, Dictionary, DictionaryOptions, Literal};
use std::{
    borrow::Cow,
    sync::{Arc, OnceLock},
};

/// What the tests of a suite share. Each part is built when the first test needs it.
#[derive(Default)]
pub(crate) struct SharedDictionary {
    constants: OnceLock<Arc<Constants>>,
    /// For the fuzz tests that start where `setUp` ended.
    after_set_up: OnceLock<Dictionary>,
}

impl Test<'_> {
    pub(crate) fn fuzz_dictionary(&self) -> Dictionary {
        let build = || self.dictionary(&self.config().fuzz.dictionary);
        match self.start {
            Cow::Borrowed(_) => self.suite.dictionary.after_set_up.get_or_init(build).clone(),
            Cow::Owned(_) => build(),
        }
    }

    pub(crate) fn dictionary(&self, settings: &DictionaryConfig) -> Dictionary {
        let options = DictionaryOptions {
            include_storage: settings.include_storage,
            include_push_bytes: settings.include_push_bytes,
            max_addresses: settings.max_fuzz_dictionary_addresses,
            max_values: settings.max_fuzz_dictionary_values,
        };
        let libraries: Vec<_> = self.start.suite.build.libraries().map(|library| library.address).collect();
        let stored = self.start.world.accounts();
        let accounts = stored.iter().map(|(address, account)| Account {
            address: *address,
            code_hash: account.info.code_hash,
            code: account.info.code.as_ref().map_or(&[], |code| code.original_byte_slice()),
            storage: account.storage.iter().map(|(key, value)| (*key, *value)).collect(),
        });
        Dictionary::new(options, self.constants(), &libraries, accounts)
    }

    pub(crate) fn constants(&self) -> Arc<Constants> {
        let run = self.suite.run;
        let collect = || {
            let source = run.plan.build.source_facts().literals(self.suite.contract.id());
            let calls =
                if run.plan.config.harness.is_some() { blank_calls(self.suite.contract) } else { Vec::new() };
            let literals = (source.numbers.iter().copied().map(Literal::Number))
                .chain(source.negated_numbers.iter().copied().map(Literal::Negative))
                .chain(source.addresses.iter().copied().map(Literal::Address))
                .chain(source.strings.iter().map(|text| Literal::String(text)))
                .chain(source.hex_strings.iter().map(|bytes| Literal::Hex(bytes)))
                .chain(calls.iter().map(|call| Literal::Hex(call)));
            let max_literals = run.plan.config.fuzz.dictionary.max_fuzz_dictionary_literals;
            Arc::new(run.constants.with_literals(literals, max_literals))
        };
        self.suite.dictionary.constants.get_or_init(collect).clone()
    }
}

/// A call of each function with zeros for arguments. Like Echidna, a harness gets these as `bytes`, since
/// it may pass them on.
fn blank_calls(contract: &Contract) -> Vec<Vec<u8>> {
    const MAX_WORDS: usize = 64;
    let calls = contract.abi().functions().map(|function| {
        let sizes = function.inputs.iter().filter_map(|input| Some(input.resolve().ok()?.minimum_words()));
        let words = sizes.fold(0, usize::saturating_add).min(MAX_WORDS);
        [&function.selector()[..], &vec![0; 32 * words]].concat()
    });
    calls.collect()
}
