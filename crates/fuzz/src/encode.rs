//! Writes the ABI encoding of a shape, asking a source for each value as it goes.

use crate::{
    Scalar,
    shape::{Blob, Kind, Shape, WORD},
};
use alloy_primitives::U256;
use std::iter::repeat_n;

/// Supplies values in the order in which they are written in Solidity.
pub(crate) trait Source {
    fn word(&mut self, scalar: Scalar, fixtures: &[U256]) -> U256;
    /// Appends the content of a `bytes` or `string` to `out`.
    fn blob(&mut self, blob: Blob, fixtures: &[Vec<u8>], out: &mut Vec<u8>);
    fn array_len(&mut self) -> usize;
}

/// Appends one value of `shape` to `out`.
pub(crate) fn append(shape: &Shape, source: &mut impl Source, out: &mut Vec<u8>) {
    let start = out.len();
    out.resize(start + shape.static_size.unwrap_or(0), 0);
    write(shape, source, out, start);
}

/// A static value fills the room reserved for it at `at`. A dynamic one extends `out`, which ends at `at`.
fn write(shape: &Shape, source: &mut impl Source, out: &mut Vec<u8>, at: usize) {
    match &shape.kind {
        Kind::Word { scalar, fixtures } => put(out, at, source.word(*scalar, fixtures)),
        Kind::Blob { blob, fixtures } => {
            out.extend([0; WORD]);
            source.blob(*blob, fixtures, out);
            let len = out.len() - at - WORD;
            put(out, at, U256::from(len));
            out.resize(at + WORD + len.next_multiple_of(WORD), 0);
        }
        Kind::Array(item) => {
            let len = source.array_len();
            out.extend(U256::from(len).to_be_bytes::<WORD>());
            write_items(repeat_n(&**item, len), source, out, at + WORD);
        }
        Kind::FixedArray(item, len) => write_items(repeat_n(&**item, *len), source, out, at),
        Kind::Tuple(fields) => write_items(fields.iter(), source, out, at),
    }
}

fn write_items<'a>(
    items: impl Iterator<Item = &'a Shape> + Clone,
    source: &mut impl Source,
    out: &mut Vec<u8>,
    start: usize,
) {
    if out.len() == start {
        out.resize(start + items.clone().map(Shape::head_size).sum::<usize>(), 0);
    }
    let mut head = start;
    for item in items {
        if item.static_size.is_some() {
            write(item, source, out, head);
        } else {
            let tail = out.len();
            put(out, head, U256::from(tail - start));
            write(item, source, out, tail);
        }
        head += item.head_size();
    }
}

#[inline]
fn put(out: &mut [u8], at: usize, word: U256) {
    out[at..at + WORD].copy_from_slice(&word.to_be_bytes::<WORD>());
}
