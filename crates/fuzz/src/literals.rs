//! Finds the literals in Solidity source. Tokens are enough for that, and much cheaper than a syntax tree.

use crate::{Scalar, dictionary::Samples};
use alloy_primitives::{B256, U256, keccak256, map::IndexSet};
use solar::{
    ast::{StrKind, token::BinOpToken},
    parse::{
        Cursor,
        lexer::token::{RawLiteralKind, RawTokenKind},
        unescape::try_parse_string_literal,
    },
};

/// The integer widths that get literals as samples. Others draw on raw words alone, as in Forge.
const WIDTHS: [u16; 6] = [8, 16, 32, 64, 128, 256];
const ADDRESS_LITERAL_LEN: usize = "0x".len() + 40;

#[derive(Debug, Default)]
pub(crate) struct Literals {
    pub(crate) samples: Samples,
    pub(crate) strings: Vec<Vec<u8>>,
    pub(crate) hex: Vec<Vec<u8>>,
}

#[derive(PartialEq, Eq, Hash)]
enum Literal {
    Number(U256),
    Negated(U256),
    Address(U256),
    String(Vec<u8>),
    Hex(Vec<u8>),
}

impl Literals {
    /// The first `limit` distinct literals of `sources`.
    pub(crate) fn find(sources: impl IntoIterator<Item = impl AsRef<str>>, limit: usize) -> Self {
        let mut found = IndexSet::default();
        for source in sources {
            scan(source.as_ref(), &mut found);
        }
        let mut literals = Self::default();
        for literal in found.into_iter().take(limit) {
            literals.add(literal);
        }
        literals
    }

    fn add(&mut self, literal: Literal) {
        match literal {
            Literal::Number(number) => self.add_samples(WIDTHS.map(Scalar::Uint), number),
            Literal::Negated(number) => self.add_samples(WIDTHS.map(Scalar::Int), number.wrapping_neg()),
            Literal::Address(address) => self.add_samples([Scalar::Address], address),
            Literal::Hex(bytes) => self.hex.push(bytes),
            Literal::String(text) => {
                self.add_samples([Scalar::FixedBytes(32)], keccak256(&text).into());
                if text.len() <= 32 {
                    self.add_samples([Scalar::FixedBytes(32)], B256::right_padding_from(&text).into());
                }
                self.strings.push(String::from_utf8_lossy(&text).into_owned().into_bytes());
            }
        }
    }

    fn add_samples(&mut self, scalars: impl IntoIterator<Item = Scalar>, word: U256) {
        for scalar in scalars.into_iter().filter(|scalar| scalar.admits(word)) {
            self.samples.entry(scalar).or_default().insert(word);
        }
    }
}

fn scan(source: &str, found: &mut IndexSet<Literal>) {
    let mut tokens = Cursor::new(source)
        .with_position()
        .filter(|(_, token)| !token.kind.is_trivial())
        .filter_map(|(start, token)| Some((token.kind, source.get(start..start + token.len as usize)?)))
        .peekable();
    let (mut after_operand, mut negated) = (false, false);
    while let Some((kind, text)) = tokens.next() {
        match kind {
            // Paths and versions are not values.
            RawTokenKind::Ident if matches!(text, "import" | "pragma") => {
                tokens.find(|(kind, _)| *kind == RawTokenKind::Semi);
            }
            RawTokenKind::Literal { kind: RawLiteralKind::Str { kind, .. } } => {
                found.extend(string(text, kind))
            }
            RawTokenKind::Literal { .. } => {
                match number(text, tokens.peek().map_or(1, |(_, next)| unit(next))) {
                    Some(address) if text.starts_with("0x") && text.len() == ADDRESS_LITERAL_LEN => {
                        found.insert(Literal::Address(address));
                    }
                    Some(number) => {
                        found.insert(Literal::Number(number));
                        found.extend(negated.then_some(Literal::Negated(number)));
                    }
                    None => {}
                }
            }
            _ => {}
        }
        negated = kind == RawTokenKind::BinOp(BinOpToken::Minus) && !after_operand;
        after_operand = text != "return"
            && matches!(
                kind,
                RawTokenKind::Ident | RawTokenKind::Literal { .. } | RawTokenKind::CloseDelim(_)
            );
    }
}

fn string(token: &str, kind: StrKind) -> Option<Literal> {
    let content = token.get(kind.prefix().len() + 1..token.len() - 1)?;
    let bytes = try_parse_string_literal(content, kind, |_, _| {}).into_owned();
    Some(if kind == StrKind::Hex { Literal::Hex(bytes) } else { Literal::String(bytes) })
}

/// The value of a number such as `0xff`, `1_000` or `2.5e18` times `unit`, if that is whole and fits a word.
fn number(token: &str, unit: u64) -> Option<U256> {
    let digits = token.replace('_', "");
    if let Some(hex) = digits.strip_prefix("0x") {
        return U256::from_str_radix(hex, 16).ok();
    }
    let (mantissa, exponent) = digits.split_once(['e', 'E']).unwrap_or((&digits, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let exponent = exponent.parse::<i64>().ok()?.checked_sub(fraction.len() as i64)?;
    let scale = U256::from(10).checked_pow(U256::from(exponent.unsigned_abs()))?;
    let value = U256::from_str_radix(&[whole, fraction].concat(), 10).ok()?.checked_mul(U256::from(unit))?;
    if exponent >= 0 { value.checked_mul(scale) } else { (value % scale).is_zero().then(|| value / scale) }
}

fn unit(name: &str) -> u64 {
    match name {
        "gwei" => 1_000_000_000,
        "ether" => 1_000_000_000_000_000_000,
        "minutes" => 60,
        "hours" => 60 * 60,
        "days" => 24 * 60 * 60,
        "weeks" => 7 * 24 * 60 * 60,
        _ => 1,
    }
}
