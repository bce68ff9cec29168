//! Seeing through Keccak where code only asks whether two hashes are equal, or uses one as a slot.

use super::formula::{Formula, Role, Source, Term};
use crate::Operation;
use alloy_primitives::{B256, U256, map::U256Map};

/// No more of the data is remembered.
pub(super) const MAX_WORDS: usize = 4;
/// A key is compared with this many of the last keys of its mapping.
const COMPARED_KEYS: usize = 2;
const SEARCHED_HASHES: usize = 256;

/// A word of hashed data, and its term if it is followed.
pub(super) type Word = (Term, U256);
type Words = arrayvec::ArrayVec<Word, MAX_WORDS>;

/// Tells the data behind a hash that was not computed under the shadow, if it is known.
pub type Preimages = Box<dyn Fn(B256) -> Option<Vec<u8>> + Send + Sync>;

#[derive(Clone)]
struct Preimage {
    len: Word,
    words: Words,
    transaction: usize,
    /// The last one before it that has the same hash.
    earlier: Option<usize>,
}

pub(super) struct Hashes {
    /// In order.
    preimages: Vec<Preimage>,
    /// The last one for each hash.
    by_hash: U256Map<usize>,
    known: Preimages,
    pub transaction: usize,
}

impl Hashes {
    pub(super) fn new(known: Preimages) -> Self {
        Self { preimages: Vec::new(), by_hash: U256Map::default(), known, transaction: 0 }
    }

    /// Remembers what `hash` was made of, and returns its term.
    pub(super) fn add(&mut self, hash: U256, len: Word, words: Words, formula: &mut Formula) -> Term {
        let earlier = self.by_hash.insert(hash, self.preimages.len());
        let preimage = Preimage { len, words, transaction: self.transaction, earlier };
        if let Some((key, mapping)) = preimage.as_slot() {
            self.compare_key(key, mapping, formula);
        }
        let is_followed = preimage.words.iter().chain([&len]).any(|(term, _)| formula.varies(*term));

        self.preimages.push(preimage);
        if is_followed { formula.derived(Source::Hash, hash) } else { Term::NONE }
    }

    fn compare_key(&self, key: Word, mapping: U256, formula: &mut Formula) {
        let earlier = self.preimages.partition_point(|it| it.transaction < self.transaction);
        let slots =
            self.preimages[..earlier].iter().rev().take(SEARCHED_HASHES).filter_map(Preimage::as_slot);
        let mut keys = Vec::new();
        for (other, _) in slots.filter(|(_, other)| *other == mapping) {
            if (keys.len() < COMPARED_KEYS || other.1 == key.1) && !keys.contains(&other) {
                keys.push(other);
            }
        }
        for other in keys {
            let same = self.equality(key, other, formula);
            formula.require(same, Role::SameKey);
        }
    }

    /// Whether the data behind two hashes is equal, if both are known. Their lengths have to agree first.
    pub(super) fn compare(&self, a: U256, b: U256, formula: &mut Formula) -> Option<Term> {
        // Equal hashes were made twice.
        let (a, b) = (self.preimage(a, 0)?, self.preimage(b, usize::from(a == b))?);
        if a.len.1 != b.len.1 {
            return Some(self.equality(a.len, b.len, formula));
        }
        let equalities: Vec<_> =
            a.words.iter().zip(&b.words).map(|(a, b)| self.equality(*a, *b, formula)).collect();
        equalities.into_iter().reduce(|all, next| formula.binary(Operation::And, all, next))
    }

    /// The data that gave `hash`, not counting the last `skipped` times.
    fn preimage(&self, hash: U256, skipped: usize) -> Option<Preimage> {
        let made = history(&self.preimages, self.by_hash.get(&hash).copied()).nth(skipped);
        made.map(|index| self.preimages[index].clone()).or_else(|| {
            let data = (self.known)(hash.into())?;
            let words = data.chunks(32).map(|chunk| (Term::NONE, B256::right_padding_from(chunk).into()));
            Some(Preimage {
                len: (Term::NONE, U256::from(data.len())),
                words: words.take(MAX_WORDS).collect(),
                transaction: 0,
                earlier: None,
            })
        })
    }

    fn equality(&self, a: Word, b: Word, formula: &mut Formula) -> Term {
        let [a, b] = [a, b]
            .map(|word| self.spelled_out(word, formula).unwrap_or_else(|| formula.operand(word.0, word.1)));
        formula.binary(Operation::Eq, a, b)
    }

    /// A short hash as a term that follows its data, so that an id which is made from arguments keeps up with them.
    fn spelled_out(&self, (term, hash): Word, formula: &mut Formula) -> Option<Term> {
        let Preimage { len, words, .. } =
            (formula[term].source == Source::Hash).then(|| self.preimage(hash, 0))??;
        let mut terms = [Term::NONE; 3];
        (words.len() <= terms.len()).then_some(())?;
        terms.iter_mut().zip(words).for_each(|(term, word)| *term = formula.operand(word.0, word.1));
        Some(formula.derived(Source::Keccak(len.1.try_into().ok()?, terms), hash))
    }

    pub(super) fn len(&self) -> usize {
        self.preimages.len()
    }

    pub(super) fn truncate(&mut self, len: usize) {
        self.by_hash.retain(|_, last| {
            history(&self.preimages, Some(*last))
                .find(|index| *index < len)
                .map(|kept| *last = kept)
                .is_some()
        });
        self.preimages.truncate(len);
    }
}

/// The preimages of one hash, from the `last` back.
fn history(preimages: &[Preimage], last: Option<usize>) -> impl Iterator<Item = usize> {
    std::iter::successors(last, |index| preimages[*index].earlier)
}

impl Preimage {
    /// The key and the mapping, if it looks like the slot of a mapping's entry.
    fn as_slot(&self) -> Option<(Word, U256)> {
        (self.len.1 == U256::from(64)).then(|| (self.words[0], self.words[1].1))
    }
}
