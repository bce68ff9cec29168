//! Feeds the dictionary with what a call returned, emitted and touched, for later calls to use.

use alloy_dyn_abi::{DynSolType, Specifier};
use alloy_json_abi::{Function, JsonAbi};
use alloy_primitives::{Address, Log, U256, map::B256Map};
use revm::state::{Account, EvmState};
use skribe_cheatcodes::CONSOLE_ADDRESS;
use skribe_fuzz::{Dictionary, Scalar};

/// The type of each leading word of some encoded values, where that word is a whole value.
type Layout = Vec<Option<Scalar>>;

/// How far into returned data a layout reaches.
const MAX_LAYOUT_WORDS: usize = 64;

/// The types in a function's results and in the events of its contract.
pub(super) struct Yield {
    returned: Layout,
    /// The indexed parameters and the others, by topic.
    events: B256Map<(Layout, Layout)>,
}

impl Yield {
    pub(super) fn of(abi: &JsonAbi, function: &Function) -> Self {
        let events = abi.events().filter_map(|event| {
            let types = event.resolve().ok()?;
            Some((types.topic_0()?, (types.indexed().iter().map(Scalar::of).collect(), layout(types.body()))))
        });
        let outputs: Vec<_> = function.outputs.iter().map_while(|output| output.resolve().ok()).collect();
        Self { returned: layout(&outputs), events: events.collect() }
    }

    pub(super) fn harvest(&self, output: &[u8], logs: &[Log], dictionary: &mut Dictionary) {
        add_values(words(output).take(self.returned.len()), &self.returned, dictionary);
        for log in logs.iter().filter(|log| log.address != CONSOLE_ADDRESS) {
            let known = log.topics().first().and_then(|topic| self.events.get(topic));
            let (indexed, body) = known.map_or((&[][..], &[][..]), |(indexed, body)| (indexed, body));
            let topics = log.topics().iter().skip(known.is_some().into());
            add_values(topics.map(|&topic| topic.into()), indexed, dictionary);
            add_values(words(&log.data.data), body, dictionary);
        }
    }
}

fn layout(types: &[DynSolType]) -> Layout {
    let head = |ty: &DynSolType| {
        std::iter::repeat_n(Scalar::of(ty), if ty.is_dynamic() { 1 } else { ty.minimum_words() })
    };
    types.iter().flat_map(head).take(MAX_LAYOUT_WORDS).collect()
}

fn words(data: &[u8]) -> impl Iterator<Item = U256> {
    data.as_chunks::<32>().0.iter().map(|word| U256::from_be_bytes(*word))
}

fn add_values(words: impl Iterator<Item = U256>, layout: &[Option<Scalar>], dictionary: &mut Dictionary) {
    for (position, word) in words.enumerate() {
        dictionary.add_word(word);
        if let Some(&Some(scalar)) = layout.get(position) {
            dictionary.add_sample(scalar, word);
        }
    }
}

/// Room to sort what a transaction loaded, since the order of its maps differs from process to process.
#[derive(Default)]
pub(super) struct StateHarvest {
    addresses: Vec<Address>,
    slots: Vec<(U256, U256)>,
}

impl StateHarvest {
    /// Adds every account and slot in `state`, and shows `see` each account that has code.
    /// A sender without code is left out, as random ones would soon crowd out everything else.
    pub(super) fn harvest(
        &mut self,
        state: &EvmState,
        sender: Address,
        dictionary: &mut Dictionary,
        mut see: impl FnMut(Address, &Account, &[u8]),
    ) {
        self.addresses.extend(state.keys());
        self.addresses.sort_unstable();
        for address in self.addresses.drain(..) {
            let account = &state[&address];
            let code = account.info.code.as_ref().map_or(&[][..], |code| code.original_byte_slice());
            if !code.is_empty() {
                see(address, account, code);
            } else if address == sender {
                continue;
            }
            dictionary.add_account(address, account.info.code_hash, code);
            self.slots.extend(account.storage.iter().map(|(key, slot)| (*key, slot.present_value)));
            self.slots.sort_unstable_by_key(|(key, _)| *key);
            self.slots.drain(..).for_each(|(key, value)| dictionary.add_slot(key, value));
        }
    }
}
