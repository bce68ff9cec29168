//! Values that are likely to matter to the contracts under test.

use crate::{Constants, Rng, Scalar, constants::around, literals::Literals, rng::GOLDEN_RATIO};
use alloy_primitives::{
    Address, B256, U256,
    map::{AddressSet, FbBuildHasher, HashMap, IndexSet},
};
use std::sync::Arc;

const RECENT_BITS: u32 = 10;

/// The default hasher takes a word for a string of any length, and is several times slower.
pub(crate) type Words = IndexSet<U256, FbBuildHasher<32>>;

/// Values that are known to be of a type.
pub(crate) type Samples = HashMap<Scalar, Words>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DictionaryOptions {
    pub include_storage: bool,
    pub include_push_bytes: bool,
    /// The most contracts whose code is scanned.
    pub max_addresses: usize,
    /// The most words that are kept, literals aside.
    pub max_values: usize,
}

impl Default for DictionaryOptions {
    fn default() -> Self {
        Self {
            include_storage: true,
            include_push_bytes: true,
            max_addresses: usize::MAX,
            max_values: usize::MAX,
        }
    }
}

/// An account of the state in which tests start.
#[derive(Clone, Debug)]
pub struct Account<'a> {
    pub address: Address,
    pub code_hash: B256,
    pub code: &'a [u8],
    /// Keys and values, in any order.
    pub storage: Vec<(U256, U256)>,
}

/// A suite's dictionary. What it is built from is shared between its clones, so a clone is cheap.
/// What is added later belongs to one clone, until [`forget`](Self::forget) drops it.
#[derive(Clone, Debug)]
pub struct Dictionary {
    options: DictionaryOptions,
    constants: Arc<Constants>,
    libraries: Arc<[Address]>,
    shared: Arc<Layer>,
    added: Layer,
    /// Words that were offered before, each at a place that it alone decides. Most words are offered over
    /// and over, and finding them here is several times faster than looking them up in both layers.
    recent: Vec<U256>,
}

#[derive(Clone, Debug, Default)]
struct Layer {
    words: Words,
    samples: Samples,
    scanned: AddressSet,
}

impl Dictionary {
    /// `accounts` may come in any order. The addresses of linked `libraries` are never picked: Solidity
    /// makes most direct calls to a library revert, and tests do not know that they are there.
    pub fn new<'a>(
        options: DictionaryOptions,
        constants: Arc<Constants>,
        libraries: &[Address],
        accounts: impl IntoIterator<Item = Account<'a>>,
    ) -> Self {
        let (shared, added, recent) = Default::default();
        let mut dictionary = Self { options, constants, libraries: libraries.into(), shared, added, recent };
        dictionary.added.words.insert(U256::ZERO);
        let mut accounts = Vec::from_iter(accounts);
        accounts.sort_unstable_by_key(|account| account.address);
        for mut account in accounts {
            dictionary.add_account(account.address, account.code_hash, account.code);
            account.storage.sort_unstable();
            account.storage.into_iter().for_each(|(key, value)| dictionary.add_slot(key, value));
        }
        dictionary.shared = Arc::new(std::mem::take(&mut dictionary.added));
        dictionary.recent = Vec::new();
        dictionary
    }

    #[inline]
    pub fn add_word(&mut self, word: U256) {
        let folded = word.as_limbs().iter().fold(0, |hash: u64, limb| hash.rotate_left(7) ^ limb);
        let place = (folded.wrapping_mul(GOLDEN_RATIO) >> (64 - RECENT_BITS)) as usize;
        if self.recent.get(place) != Some(&word) {
            self.look_up_and_add(word, place);
        }
    }

    fn look_up_and_add(&mut self, word: U256, place: usize) {
        // Zero is in every dictionary, so it can stand for an empty place.
        self.recent.resize(1 << RECENT_BITS, U256::ZERO);
        self.recent[place] = word;
        if self.shared.words.len() + self.added.words.len() < self.options.max_values
            && !self.shared.words.contains(&word)
        {
            self.added.words.insert(word);
        }
    }

    /// Adds an address and the constants of its code.
    pub fn add_account(&mut self, address: Address, code_hash: B256, code: &[u8]) {
        self.add_word(address.into_word().into());
        if self.options.include_push_bytes
            && !code.is_empty()
            && self.shared.scanned.len() + self.added.scanned.len() < self.options.max_addresses
            && !self.shared.scanned.contains(&address)
            && self.added.scanned.insert(address)
        {
            self.constants.operands(code_hash, code).iter().for_each(|&word| self.add_word(word));
        }
    }

    pub fn add_slot(&mut self, key: U256, value: U256) {
        if self.options.include_storage {
            self.add_word(key);
            around(value).into_iter().for_each(|word| self.add_word(word));
        }
    }

    /// Adds a value that a contract returned or emitted. Parameters of its type favour it.
    pub fn add_sample(&mut self, scalar: Scalar, word: U256) {
        let samples = self.added.samples.entry(scalar).or_default();
        if samples.len() < self.options.max_values {
            samples.insert(word);
        }
    }

    /// Drops all that was added since [`new`](Self::new), keeping the memory for the next run.
    pub fn forget(&mut self) {
        self.recent.clear();
        self.added.words.clear();
        self.added.scanned.clear();
        self.added.samples.values_mut().for_each(IndexSet::clear);
    }

    /// A valid encoding of `scalar`: half of the time a sample of that type if there is one, else any word.
    #[inline]
    pub fn pick(&self, scalar: Scalar, rng: &mut Rng) -> U256 {
        let sample = rng.chance(50).then(|| self.sample(scalar, rng)).flatten();
        let word = scalar.fit(sample.unwrap_or_else(|| self.raw_word(rng)));
        if scalar == Scalar::Address && self.libraries.contains(&Address::from_word(word.into())) {
            return scalar.fit(rng.word());
        }
        word
    }

    fn sample(&self, scalar: Scalar, rng: &mut Rng) -> Option<U256> {
        pick_from_both(self.literals().samples.get(&scalar), self.added.samples.get(&scalar), rng)
    }

    #[inline]
    pub(crate) fn raw_word(&self, rng: &mut Rng) -> U256 {
        pick_from_both(Some(&self.shared.words), Some(&self.added.words), rng).unwrap_or_default()
    }

    pub(crate) fn literals(&self) -> &Literals {
        &self.constants.literals
    }
}

#[inline]
fn pick_from_both(first: Option<&Words>, second: Option<&Words>, rng: &mut Rng) -> Option<U256> {
    let split = first.map_or(0, IndexSet::len);
    let index = rng.below(split + second.map_or(0, IndexSet::len));
    if index < split { first?.get_index(index) } else { second?.get_index(index - split) }.copied()
}
