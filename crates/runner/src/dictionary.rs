//! The values that the fuzzer takes from a project's source and from the state after `setUp`.

use crate::test::Test;
use skribe_config::DictionaryConfig;
use skribe_fuzz::{Account, Constants, Dictionary, DictionaryOptions, Literal};
use std::{
    borrow::Cow,
    sync::{Arc, OnceLock},
};

/// The literals of the source, collected when the first test needs them.
#[derive(Default)]
pub(crate) struct SharedConstants(OnceLock<Arc<Constants>>);

/// The dictionary of the fuzz tests that start where their suite's `setUp` ended.
#[derive(Default)]
pub(crate) struct SharedDictionary(OnceLock<Dictionary>);

impl Test<'_> {
    pub(crate) fn fuzz_dictionary(&self) -> Dictionary {
        let build = || self.dictionary(&self.config().fuzz.dictionary);
        match self.start {
            Cow::Borrowed(_) => self.suite.dictionary.0.get_or_init(build).clone(),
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
            let source = run.plan.build.source_facts().literals();
            let literals = (source.numbers.iter().copied().map(Literal::Number))
                .chain(source.negated_numbers.iter().copied().map(Literal::Negative))
                .chain(source.addresses.iter().copied().map(Literal::Address))
                .chain(source.strings.iter().map(|text| Literal::String(text)))
                .chain(source.hex_strings.iter().map(|bytes| Literal::Hex(bytes)));
            Arc::new(Constants::new(literals, run.plan.config.fuzz.dictionary.max_fuzz_dictionary_literals))
        };
        run.constants.0.get_or_init(collect).clone()
    }
}
