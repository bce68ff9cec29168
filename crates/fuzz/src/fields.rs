//! The words of a valid call, and changes to them that keep it valid.

use crate::{
    Inputs, Rng, Scalar,
    draw::Draw,
    encode,
    shape::{Blob, Kind, Shape, WORD},
    value::{Number, Unit, Value},
};
use alloy_primitives::U256;
use std::{iter::repeat_n, ops::Range};

const SELECTOR: usize = 4;
const MAX_BLOB_LEN: usize = 256;
/// Of the arrays within the items that an array gains.
const MAX_NEW_ARRAY_LEN: usize = 4;

/// A word of calldata that can be chosen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    pub offset: usize,
    pub kind: FieldKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FieldKind {
    /// A value, or a part of `bytes`.
    Scalar(Scalar),
    /// A part of a string, which lies at `whole`.
    Text { part: Scalar, whole: Range<usize> },
    /// The length of the call's list with this number, in the order in which they are written.
    Length { list: usize, max: usize },
}

impl Field {
    #[inline]
    pub fn read(&self, calldata: &[u8]) -> U256 {
        U256::from_be_slice(&calldata[self.offset..self.offset + WORD])
    }
}

impl Inputs {
    /// Replaces the content of `fields` with those of `calldata`, which must be valid or empty.
    pub fn fields(&self, calldata: &[u8], fields: &mut Vec<Field>) {
        fields.clear();
        if !calldata.is_empty() {
            Survey { calldata, fields, lists: 0, max_array_len: self.max_array_len }
                .visit(&self.shape, SELECTOR);
        }
    }

    /// Gives a field the valid value that is nearest to `word`. A new length moves the other fields.
    pub fn write(&self, calldata: &mut Vec<u8>, field: &Field, word: U256, rng: &mut Rng) {
        let mut put = |scalar: Scalar| {
            calldata[field.offset..field.offset + WORD]
                .copy_from_slice(&scalar.fit(word).to_be_bytes::<WORD>())
        };
        match field.kind {
            FieldKind::Scalar(scalar) => put(scalar),
            FieldKind::Text { part, ref whole } => {
                put(part);
                mend_text(&mut calldata[whole.clone()]);
            }
            FieldKind::Length { mut list, max } => {
                let Some(mut value) = self.decode(calldata) else { return };
                resize(&mut value, &self.shape, &mut list, word.saturating_to::<usize>().min(max), rng);
                calldata.truncate(SELECTOR);
                value.encode(&self.shape, calldata);
            }
        }
    }
}

struct Survey<'a> {
    calldata: &'a [u8],
    fields: &'a mut Vec<Field>,
    lists: usize,
    max_array_len: usize,
}

impl Survey<'_> {
    fn number(&self, offset: usize) -> usize {
        U256::from_be_slice(&self.calldata[offset..offset + WORD]).saturating_to()
    }

    fn length(&mut self, offset: usize, max: usize) -> usize {
        self.fields.push(Field { offset, kind: FieldKind::Length { list: self.lists, max } });
        self.lists += 1;
        self.number(offset)
    }

    fn visit(&mut self, shape: &Shape, offset: usize) {
        match &shape.kind {
            Kind::Word { scalar, .. } => self.fields.push(Field { offset, kind: FieldKind::Scalar(*scalar) }),
            Kind::Blob { blob, .. } => {
                let whole = offset + WORD..offset + WORD + self.length(offset, MAX_BLOB_LEN);
                for offset in whole.clone().step_by(WORD) {
                    let part = Scalar::FixedBytes(WORD.min(whole.end - offset) as u16);
                    let kind = match blob {
                        Blob::Bytes => FieldKind::Scalar(part),
                        Blob::String => FieldKind::Text { part, whole: whole.clone() },
                    };
                    self.fields.push(Field { offset, kind });
                }
            }
            Kind::Array(item) => {
                let len = self.length(offset, self.max_array_len);
                self.visit_items(repeat_n(&**item, len), offset + WORD);
            }
            Kind::FixedArray(item, len) => self.visit_items(repeat_n(&**item, *len), offset),
            Kind::Tuple(fields) => self.visit_items(fields.iter(), offset),
        }
    }

    fn visit_items<'s>(&mut self, items: impl Iterator<Item = &'s Shape>, start: usize) {
        let mut head = start;
        for item in items {
            self.visit(item, if item.static_size.is_some() { head } else { start + self.number(head) });
            head += item.head_size();
        }
    }
}

/// Makes `text` a string that Forge could pass: UTF-8, with nothing blank at either end.
fn mend_text(text: &mut [u8]) {
    while let Err(error) = str::from_utf8(text) {
        text[error.valid_up_to()] = b'_';
    }
    let (len, valid) = (text.len(), str::from_utf8(text).unwrap_or_default());
    let start = len - valid.trim_start().len();
    let end = valid.trim_end_matches(|it: char| it.is_whitespace() || it == '\0').len();
    text[..start].fill(b'_');
    text[end..].fill(b'_');
}

/// Counts `list` down at each list, and gives the one at which it is zero the length `len`.
fn resize(value: &mut Value, shape: &Shape, list: &mut usize, len: usize, rng: &mut Rng) {
    let is_wanted = matches!(value, Value::List(_)) && std::mem::replace(list, list.wrapping_sub(1)) == 0;
    let (Value::Group(items) | Value::List(items)) = value else { return };
    match &shape.kind {
        Kind::Blob { blob: Blob::Bytes, .. } if is_wanted => {
            items.resize_with(len, || Value::Number(Number::unsigned(Unit::Byte, rng.below(256))));
        }
        // Its length counts bytes, so it becomes letters, which take one each.
        Kind::Blob { blob: Blob::String, .. } if is_wanted => {
            let is_letter = |item: &Value| item.numbers().all(|number| number.size < U256::from(26));
            items.retain(is_letter);
            items.resize_with(len, || Value::Number(Number::unsigned(Unit::Character, rng.below(26))));
        }
        Kind::Array(item) if is_wanted => {
            items.truncate(len);
            while items.len() < len {
                let mut encoded = Vec::new();
                let mut draw = Draw { rng, dictionary: None, max_array_len: MAX_NEW_ARRAY_LEN };
                encode::append(item, &mut draw, &mut encoded);
                let Some(fresh) = Value::decode(item, &encoded) else { return };
                items.push(fresh);
            }
        }
        Kind::Array(item) | Kind::FixedArray(item, _) => {
            items.iter_mut().for_each(|value| resize(value, item, list, len, rng));
        }
        Kind::Tuple(fields) => {
            items.iter_mut().zip(fields).for_each(|(value, field)| resize(value, field, list, len, rng));
        }
        Kind::Word { .. } | Kind::Blob { .. } => {}
    }
}
