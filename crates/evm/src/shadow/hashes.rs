//! Seeing through Keccak where code only asks whether two hashes are equal, or uses one as a slot.

use super::formula::{Formula, Role, Source, Term};
use crate::Operation;
use alloy_primitives::{U256, map::U256Map};

/// Longer data is not remembered.
pub(super) const MAX_WORDS: usize = 4;
/// A key is compared with this many of the last keys of its mapping.
const COMPARED_KEYS: usize = 2;

/// A word of hashed data, and its term if it is followed.
pub(super) type Word = (Term, U256);

struct Preimage {
    len: usize,
    words: Vec<Word>,
    transaction: usize,
}

#[derive(Default)]
pub(super) struct Hashes {
    /// In order.
    preimages: Vec<Preimage>,
    latest: U256Map<Vec<usize>>,
    pub transaction: usize,
}

impl Hashes {
    /// Remembers what `hash` was made of, and returns its term.
    pub(super) fn add(&mut self, hash: U256, len: usize, words: Vec<Word>, formula: &mut Formula) -> Term {
        if let (64, &[key, (_, mapping)]) = (len, &words[..]) {
            self.compare_key(key, mapping, formula);
        }
        let is_followed = words.iter().any(|(term, _)| formula.varies(*term));
        self.latest.entry(hash).or_default().push(self.preimages.len());
        self.preimages.push(Preimage { len, words, transaction: self.transaction });
        if is_followed { formula.add(Source::Hash, hash, 0) } else { Term::NONE }
    }

    fn compare_key(&self, key: Word, mapping: U256, formula: &mut Formula) {
        let earlier = self.preimages.iter().rev().take(256).filter(|it| it.transaction < self.transaction);
        let mut keys = Vec::new();
        for other in earlier.filter(|it| it.len == 64 && it.words[1].1 == mapping).map(|it| it.words[0]) {
            if (keys.len() < COMPARED_KEYS || other.1 == key.1) && !keys.contains(&other) {
                keys.push(other);
            }
        }
        for other in keys {
            let same = equality(key, other, formula);
            formula.require(same, Role::SameKey);
        }
    }

    /// Whether the data behind two hashes is equal, if both are known and equally long.
    pub(super) fn compare(&self, a: U256, b: U256, formula: &mut Formula) -> Option<Term> {
        let (of_a, of_b) = (self.latest.get(&a)?, self.latest.get(&b)?);
        // Equal hashes were made twice.
        let second = of_b.iter().rev().nth(usize::from(a == b))?;
        let (a, b) = (self.preimages.get(*of_a.last()?)?, self.preimages.get(*second)?);
        let pairs = a.words.iter().zip(&b.words).filter(|_| a.len == b.len);
        let equalities: Vec<_> = pairs.map(|(a, b)| equality(*a, *b, formula)).collect();
        equalities.into_iter().reduce(|all, next| formula.binary(Operation::And, all, next))
    }

    pub(super) fn len(&self) -> usize {
        self.preimages.len()
    }

    pub(super) fn truncate(&mut self, len: usize) {
        self.preimages.truncate(len);
        self.latest.retain(|_, indices| {
            indices.retain(|index| *index < len);
            !indices.is_empty()
        });
    }
}

fn equality(a: Word, b: Word, formula: &mut Formula) -> Term {
    let [a, b] = [a, b].map(|(term, value)| formula.operand(term, value));
    formula.binary(Operation::Eq, a, b)
}
