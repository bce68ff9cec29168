//! Reading the values of a state variable out of its slot.

use alloy_dyn_abi::{DynSolType, DynSolValue};
use alloy_primitives::{B256, U256, keccak256};
use serde::Serialize;
use std::{
    collections::BTreeMap,
    fmt::{self, Display},
};

/// How much of a long `bytes` or `string` is shown.
const MAX_WORDS_SHOWN: usize = 256;

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Change<T> {
    pub previous_value: T,
    pub new_value: T,
}

/// The last write to each slot in one stretch of a frame.
pub(super) type Writes = BTreeMap<B256, Change<B256>>;

impl<T: Copy> From<T> for Change<T> {
    fn from(value: T) -> Self {
        Self { previous_value: value, new_value: value }
    }
}

impl<T: PartialEq> Change<T> {
    pub(super) fn is_real(&self) -> bool {
        self.previous_value != self.new_value
    }
}

impl<T: Display> Display for Change<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} → {}", self.previous_value, self.new_value)
    }
}

/// The state variable, or the part of one, that a slot holds.
#[derive(Serialize)]
pub(super) struct Variable {
    label: String,
    #[serde(rename = "type")]
    declared_type: String,
    #[serde(skip)]
    value_type: DynSolType,
    pub offset: usize,
    #[serde(serialize_with = "in_decimal")]
    slot: U256,
    /// The fields of a struct that fits in the slot, or the words of a long `bytes` or `string`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<Variable>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decoded: Option<Change<String>>,
    #[serde(flatten)]
    pub keys: Option<Keys>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Keys {
    Key(String),
    Keys(Vec<String>),
}

fn in_decimal<S: serde::Serializer>(number: &U256, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(number)
}

impl Display for Variable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {}", self.label, self.value_type)
    }
}

impl Variable {
    pub(super) fn new(label: String, declared_type: &str, value_type: DynSolType, slot: U256) -> Self {
        let declared_type = declared_type.to_owned();
        Self {
            label,
            declared_type,
            value_type,
            offset: 0,
            slot,
            members: Vec::new(),
            decoded: None,
            keys: None,
        }
    }

    /// One word of the contents of the long `bytes` or `string` that `slot` holds the length of.
    pub(super) fn word_of(name: &str, declared_type: &str, slot: U256, index: U256) -> Self {
        let slot = contents_start(slot).wrapping_add(index);
        Self::new(format!("{name}[{index}]"), declared_type, DynSolType::FixedBytes(32), slot)
    }

    pub(super) fn value_type(&self) -> &DynSolType {
        &self.value_type
    }

    /// Takes note of a write. Values that do not decode leave the earlier ones in place.
    pub(super) fn decode(&mut self, words: Change<B256>, writes: &Writes) {
        for member in &mut self.members {
            let read = |word| member.value_type.abi_decode(member.field_of(word).as_slice()).ok();
            member.show(read(words.previous_value), read(words.new_value));
        }
        if self.members.is_empty() {
            self.show(self.read(words.previous_value), self.read(words.new_value));
        }
        if matches!(self.value_type, DynSolType::Bytes | DynSolType::String) {
            let previous = self.read_text(|slot| Some(writes.get(&B256::from(slot))?.previous_value));
            let new = self.read_text(|slot| Some(writes.get(&B256::from(slot))?.new_value));
            self.show(previous, new);
        }
    }

    fn show(&mut self, previous: Option<DynSolValue>, new: Option<DynSolValue>) {
        if let Some((previous, new)) = previous.zip(new) {
            self.decoded =
                Some(Change { previous_value: skribe_abi::raw(&previous), new_value: skribe_abi::raw(&new) });
        }
    }

    /// This field's bytes of a packed word, moved to its low end.
    fn field_of(&self, word: B256) -> B256 {
        let bits = match self.value_type {
            DynSolType::Uint(bits) | DynSolType::Int(bits) => bits,
            DynSolType::FixedBytes(size) => size * 8,
            DynSolType::Address => 160,
            DynSolType::Bool => 8,
            _ => 256,
        };
        (U256::from_be_bytes(word.0) >> self.offset.saturating_mul(8) & U256::MAX >> (256 - bits)).into()
    }

    fn read(&self, word: B256) -> Option<DynSolValue> {
        let mut element = &self.value_type;
        while let DynSolType::FixedArray(inner, _) = element {
            element = inner;
        }
        match element {
            DynSolType::Bytes | DynSolType::String if long_length(word).is_some() => None,
            DynSolType::Bytes | DynSolType::String => {
                Some(text(element, word.get(..usize::from(word[31] / 2))?.to_vec()))
            }
            _ => element.abi_decode(word.as_slice()).ok(),
        }
    }

    /// Reads a `bytes` or `string` of any length, from those of its words that `written` knows.
    fn read_text(&mut self, written: impl Fn(U256) -> Option<B256>) -> Option<DynSolValue> {
        let head = written(self.slot)?;
        let Some(length) = long_length(head).map(|length| length.saturating_to::<usize>()) else {
            return self.read(head);
        };
        let word = |index| Self::word_of(&self.label, &self.declared_type, self.slot, U256::from(index));
        self.members = (0..length.div_ceil(32).min(MAX_WORDS_SHOWN)).map(word).collect();
        let contents = self.members.iter().filter_map(|word| written(word.slot)).flatten().take(length);
        Some(text(&self.value_type, contents.collect()))
    }
}

fn text(kind: &DynSolType, contents: Vec<u8>) -> DynSolValue {
    match kind {
        DynSolType::String => DynSolValue::String(String::from_utf8(contents).unwrap_or_default()),
        _ => DynSolValue::Bytes(contents),
    }
}

/// The length of a `bytes` or `string`, if it is too long to be kept in its own slot.
pub(super) fn long_length(head: B256) -> Option<U256> {
    let head = U256::from_be_bytes(head.0);
    head.bit(0).then_some(head >> 1)
}

/// Where the contents of a long `bytes` or `string` begin.
pub(super) fn contents_start(slot: U256) -> U256 {
    keccak256(B256::from(slot)).into()
}
