//! The values that the fuzzer takes from a suite's source and from the state after `setUp`.

use crate::test::Test;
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

    fn constants(&self) -> Arc<Constants> {
        let run = self.suite.run;
        let collect = || {
            let source = run.plan.build.source_facts().literals(self.suite.contract.id());
            let literals = (source.numbers.iter().copied().map(Literal::Number))
                .chain(source.negated_numbers.iter().copied().map(Literal::Negative))
                .chain(source.addresses.iter().copied().map(Literal::Address))
                .chain(source.strings.iter().map(|text| Literal::String(text)))
                .chain(source.hex_strings.iter().map(|bytes| Literal::Hex(bytes)));
            let max_literals = run.plan.config.fuzz.dictionary.max_fuzz_dictionary_literals;
            Arc::new(run.constants.with_literals(literals, max_literals))
        };
        self.suite.dictionary.constants.get_or_init(collect).clone()
    }
}
