//! Arguments as a tree of lists and numbers, which is all that shrinking needs to know of them.

use crate::{
    Scalar,
    encode::{self, Source},
    shape::{Blob, Kind, Shape, WORD},
};
use alloy_primitives::U256;
use std::iter::repeat_n;

#[derive(Clone, Debug)]
pub(crate) enum Value {
    Number(Number),
    /// A tuple or an array of fixed length.
    Group(Vec<Value>),
    /// A dynamic array, `bytes` or `string`.
    List(Vec<Value>),
}

/// A scalar, a byte or a character. The smaller its size, the simpler it is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Number {
    pub(crate) size: U256,
    pub(crate) negative: bool,
    pub(crate) unit: Unit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    Scalar(Scalar),
    Byte,
    Character,
}

impl Number {
    fn of_word(scalar: Scalar, word: U256) -> Self {
        let negative = matches!(scalar, Scalar::Int(_)) && word.bit(255);
        let size = if negative { word.wrapping_neg() } else { word >> padding_bits(scalar) };
        Self { size, negative, unit: Unit::Scalar(scalar) }
    }

    pub(crate) fn unsigned(unit: Unit, size: usize) -> Self {
        Self { size: U256::from(size), negative: false, unit }
    }

    fn word(&self, scalar: Scalar) -> U256 {
        if self.negative { self.size.wrapping_neg() } else { self.size << padding_bits(scalar) }
    }

    fn character(&self) -> Option<char> {
        let size = u32::try_from(self.size).ok()?;
        ascii_by_simplicity().nth(size as usize).or(char::from_u32(size))
    }

    /// Whether its type can hold it.
    fn is_valid(&self) -> bool {
        match self.unit {
            Unit::Scalar(scalar) => {
                let word = self.word(scalar);
                let decoded = Self::of_word(scalar, word);
                scalar.admits(word)
                    && decoded.size == self.size
                    && (decoded.negative == self.negative || self.size.is_zero())
            }
            Unit::Byte => self.size.bit_len() <= 8,
            Unit::Character => self.character().is_some(),
        }
    }
}

fn padding_bits(scalar: Scalar) -> usize {
    if let Scalar::FixedBytes(bytes) = scalar { 256 - 8 * usize::from(bytes) } else { 0 }
}

/// Strings shrink towards letters, which read better than control characters.
fn ascii_by_simplicity() -> impl Iterator<Item = char> {
    ('a'..='~').chain(' '..'a').chain('\0'..' ').chain(['\x7f'])
}

impl Value {
    /// Accepts only the standard encoding, with nothing after it.
    pub(crate) fn decode(shape: &Shape, mut data: &[u8]) -> Option<Self> {
        read(shape, &mut data).filter(|_| data.is_empty())
    }

    /// Whether every number is in its type's range.
    pub(crate) fn is_valid(&self) -> bool {
        self.numbers().all(Number::is_valid)
    }

    /// Appends the encoding of a valid value to `out`.
    pub(crate) fn encode(&self, shape: &Shape, out: &mut Vec<u8>) {
        encode::append(shape, &mut Replay(self.walk()), out);
    }

    /// All its numbers and lists, each list before its items.
    fn walk(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let value = pending.pop()?;
            if let Self::Group(items) | Self::List(items) = value {
                pending.extend(items.iter().rev());
            }
            Some(value)
        })
        .filter(|value| !matches!(value, Self::Group(_)))
    }

    pub(crate) fn numbers(&self) -> impl Iterator<Item = &Number> {
        self.walk().filter_map(|value| if let Self::Number(number) = value { Some(number) } else { None })
    }

    /// The lengths of its lists, each before those of its items.
    pub(crate) fn list_lens(&self) -> impl Iterator<Item = usize> {
        self.walk().filter_map(|value| if let Self::List(items) = value { Some(items.len()) } else { None })
    }

    /// Visits the numbers in the order of [`numbers`](Self::numbers).
    pub(crate) fn edit_numbers(&mut self, edit: &mut impl FnMut(&mut Number)) {
        match self {
            Self::Number(number) => edit(number),
            Self::Group(items) | Self::List(items) => {
                items.iter_mut().for_each(|item| item.edit_numbers(edit))
            }
        }
    }

    /// Visits the lists in the order of [`list_lens`](Self::list_lens).
    pub(crate) fn edit_lists(&mut self, edit: &mut impl FnMut(&mut Vec<Self>)) {
        if let Self::List(items) = self {
            edit(items);
        }
        if let Self::Group(items) | Self::List(items) = self {
            items.iter_mut().for_each(|item| item.edit_lists(edit));
        }
    }
}

fn read(shape: &Shape, data: &mut &[u8]) -> Option<Value> {
    match &shape.kind {
        Kind::Word { scalar, .. } => {
            let word = read_word(data).filter(|&word| scalar.admits(word))?;
            Some(Value::Number(Number::of_word(*scalar, word)))
        }
        Kind::Blob { blob, .. } => read_blob(*blob, data).map(Value::List),
        Kind::Array(item) => {
            let len = read_len(data)?;
            read_items(repeat_n(&**item, len), data).map(Value::List)
        }
        Kind::FixedArray(item, len) => read_items(repeat_n(&**item, *len), data).map(Value::Group),
        Kind::Tuple(fields) => read_items(fields.iter(), data).map(Value::Group),
    }
}

fn read_items<'a>(items: impl Iterator<Item = &'a Shape> + Clone, data: &mut &[u8]) -> Option<Vec<Value>> {
    let total = data.len();
    let mut heads = data.split_off(..items.clone().map(Shape::head_size).fold(0, usize::saturating_add))?;
    items
        .map(|item| match item.static_size {
            Some(_) => read(item, &mut heads),
            None if read_word(&mut heads)? == U256::from(total - data.len()) => read(item, data),
            None => None,
        })
        .collect()
}

fn read_blob(blob: Blob, data: &mut &[u8]) -> Option<Vec<Value>> {
    let len = read_len(data)?;
    let (content, padding) = data.split_off(..len.next_multiple_of(WORD))?.split_at(len);
    let item = |unit, size| Value::Number(Number::unsigned(unit, size));
    let character =
        |c| item(Unit::Character, ascii_by_simplicity().position(|a| a == c).unwrap_or(c as usize));
    match blob {
        _ if padding.iter().any(|&byte| byte != 0) => None,
        Blob::Bytes => Some(content.iter().map(|&byte| item(Unit::Byte, byte.into())).collect()),
        Blob::String => Some(str::from_utf8(content).ok()?.chars().map(character).collect()),
    }
}

/// Reads a count of items, each of which takes at least a byte.
fn read_len(data: &mut &[u8]) -> Option<usize> {
    usize::try_from(read_word(data)?).ok().filter(|&len| len <= data.len())
}

fn read_word(data: &mut &[u8]) -> Option<U256> {
    data.split_off(..WORD).map(U256::from_be_slice)
}

/// Hands out the numbers and lists of a valid value to the encoder of the shape that it was decoded from.
struct Replay<I>(I);

impl<'a, I: Iterator<Item = &'a Value>> Replay<I> {
    fn number(&mut self) -> &'a Number {
        let Some(Value::Number(number)) = self.0.next() else { unreachable!("the shape has a number here") };
        number
    }
}

impl<'a, I: Iterator<Item = &'a Value>> Source for Replay<I> {
    fn word(&mut self, scalar: Scalar, _: &[U256]) -> U256 {
        self.number().word(scalar)
    }

    fn blob(&mut self, blob: Blob, _: &[Vec<u8>], out: &mut Vec<u8>) {
        let len = self.array_len();
        let items = (0..len).map(|_| self.number());
        match blob {
            Blob::Bytes => out.extend(items.map(|byte| byte.size.byte(0))),
            Blob::String => out.extend(items.filter_map(Number::character).collect::<String>().bytes()),
        }
    }

    fn array_len(&mut self) -> usize {
        let Some(Value::List(items)) = self.0.next() else { unreachable!("the shape has a list here") };
        items.len()
    }
}
