//! Damaged copies of valid texts, for the tests of parsers. They are the same in every run.
//!
//! `MANGLE_TIMES=100` makes every such test a hundred times as long.

use std::{env, panic};

use rand::{Rng, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha20Rng;

#[rustfmt::skip]
const ODDITIES: &[&str] = &[
    "", "0", "1", "-1", "-0", "0x", "1.5", "1e999", "1e-9", "255", "256", "4294967296", "9223372036854775808",
    "18446744073709551615", "18446744073709551616",
    "115792089237316195423570985008687907853269984665640564039457584007913129639936",
    "null", "true", "max", "[]", "{}", "()", "\"\"", "\"", "'", "\\", "[", "]", "{", "}", "(", ")", ",", ".", "..", ":", ";",
    "=", "/", "*", "#", "%", "$", "@", "&", "?", "-", " ", "\t", "\n", "\r", "\0", "é", "İ", "💥", "\u{feff}", "\u{2028}",
];

/// `count` texts, each a few edits away from one of `samples`.
pub fn texts<'a>(samples: &[&'a str], count: usize) -> impl Iterator<Item = String> + use<'a> {
    let samples: Vec<_> = samples.iter().map(|sample| tokens(sample)).collect();
    let known = samples.concat();
    let times: usize = env::var("MANGLE_TIMES").map_or(1, |times| times.parse().expect("a number"));
    let mut rng = ChaCha20Rng::seed_from_u64(0);
    (0..count * times).map(move |number| {
        let mut text = samples[number % samples.len()].clone();
        for _ in 0..rng.random_range(1..=3) {
            edit(&mut text, &known, &mut rng);
        }
        text.concat()
    })
}

/// Holds `parse` to accept each of `samples`, and to pass its own assertions on `count` damaged copies.
/// It returns whether it accepts its text.
#[track_caller]
pub fn check(samples: &[&str], count: usize, parse: impl Fn(&str) -> bool) {
    samples.iter().for_each(|sample| assert!(parse(sample), "the sample is refused: {sample}"));
    for text in texts(samples, count) {
        assert!(panic::catch_unwind(panic::AssertUnwindSafe(|| parse(&text))).is_ok(), "on {text:?}");
    }
}

/// Words, and all other characters singly.
fn tokens(mut text: &str) -> Vec<&str> {
    let next = || {
        let first = text.chars().next()?.len_utf8();
        let word = text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
        let (token, rest) = text.split_at(word.max(first));
        text = rest;
        Some(token)
    };
    std::iter::from_fn(next).collect()
}

fn edit<'a>(text: &mut Vec<&'a str>, known: &[&'a str], rng: &mut impl Rng) {
    let start = rng.random_range(0..=text.len());
    let [one, some] = [1, rng.random_range(1..8)].map(|length| start..text.len().min(start + length));
    let word = (start..text.len()).find(|&at| text[at].starts_with(char::is_alphanumeric));
    let pool = if rng.random() { ODDITIES } else { known };
    let other = pool.choose(rng).copied().unwrap_or_default();
    let (place, new) = match rng.random_range(0..16) {
        // Another value in the same place gets furthest into a parser.
        0..8 => (word.map_or(one, |at| at..at + 1), vec![other]),
        8..10 => (one, vec![other]),
        10..12 => (start..start, vec![other]),
        12 => (some, vec![]),
        13 => (start..text.len(), vec![]),
        14 => (start..start, text[some].to_vec()),
        _ => (start..start, text[some].repeat(300)),
    };
    text.splice(place, new);
}
