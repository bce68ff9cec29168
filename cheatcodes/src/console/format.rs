//! Turns the console's arguments into text.

use std::iter;

use alloy_dyn_abi::DynSolValue;
use alloy_primitives::{Sign, U256, hex};
use comfy_table::Table;
use itertools::Itertools;

/// A `%` directive of a format string.
#[derive(Clone, Copy)]
enum Specifier {
    /// `%s`
    Text,
    /// `%o`
    Quoted,
    /// `%d`
    Number,
    /// `%i`
    Integer,
    /// `%x`
    Hex,
    /// `%e`
    Scientific,
    /// `%18e`
    Decimals(u8),
}

impl Specifier {
    /// Reads the specifier that follows a `%`, and gives it with the text after it.
    fn parse(text: &str) -> Option<(Self, &str)> {
        let letter = text.trim_start_matches(|c: char| c.is_ascii_digit());
        let digits = &text[..text.len() - letter.len()];
        let (letter, rest) = letter.split_at_checked(1)?;
        let specifier = match (digits, letter) {
            ("", "s") => Self::Text,
            ("", "o") => Self::Quoted,
            ("", "d") => Self::Number,
            ("", "i") => Self::Integer,
            ("", "x") => Self::Hex,
            ("", "e") => Self::Scientific,
            (_, "e") => Self::Decimals(digits.parse().ok()?),
            _ => return None,
        };
        Some((specifier, rest))
    }

    fn apply(self, value: &DynSolValue) -> String {
        match (self, value) {
            (_, DynSolValue::Uint(number, _)) => self.number(Sign::Positive, *number, *number),
            (_, DynSolValue::Int(number, _)) => {
                self.number(number.sign(), number.unsigned_abs(), number.into_raw())
            }
            (Self::Number, DynSolValue::Bool(flag)) => u8::from(*flag).to_string(),
            (Self::Hex, DynSolValue::Address(_)) | (Self::Text, _) => plain(value),
            (Self::Quoted, _) => format!("'{}'", plain(value)),
            _ => "NaN".to_owned(),
        }
    }

    fn number(self, sign: Sign, magnitude: U256, bits: U256) -> String {
        let digits = magnitude.to_string();
        match self {
            Self::Hex => format!("0x{}", format!("{bits:x}").trim_start_matches('0')),
            Self::Scientific => {
                let exponent = digits.len() - 1;
                format!("{sign}{}e{exponent}", with_point(&digits, exponent))
            }
            Self::Decimals(places) => format!("{sign}{}", with_point(&digits, places.into())),
            Self::Text | Self::Quoted | Self::Number | Self::Integer => format!("{sign}{digits}"),
        }
    }
}

/// Puts a decimal point before the last `places` digits, and drops the zeros that then trail.
fn with_point(digits: &str, places: usize) -> String {
    let padded = format!("{digits:0>width$}", width = places + 1);
    let (whole, fraction) = padded.split_at(padded.len() - places);
    match fraction.trim_end_matches('0') {
        "" => whole.to_owned(),
        fraction => format!("{whole}.{fraction}"),
    }
}

/// A value as it is shown without a specifier.
pub(super) fn plain(value: &DynSolValue) -> String {
    match value {
        DynSolValue::String(text) => text.clone(),
        DynSolValue::Bool(flag) => flag.to_string(),
        DynSolValue::Uint(number, _) => number.to_string(),
        DynSolValue::Int(number, _) => number.to_string(),
        DynSolValue::Address(address) => address.to_string(),
        DynSolValue::Array(items) => format!("[{}]", items.iter().map(plain).format(", ")),
        bytes => hex::encode_prefixed(bytes.abi_encode_packed()),
    }
}

/// The arguments separated by spaces. A leading string is a format, whose specifiers take the next arguments.
pub(super) fn line(arguments: &[DynSolValue]) -> String {
    let (template, mut values) = match arguments {
        [DynSolValue::String(template), values @ ..] => (template.as_str(), values.iter()),
        values => ("", values.iter()),
    };
    let filled = (!template.is_empty()).then(|| fill(template, &mut values));
    filled.into_iter().chain(values.map(plain)).join(" ")
}

fn fill<'a>(mut template: &str, values: &mut impl Iterator<Item = &'a DynSolValue>) -> String {
    let mut text = String::new();
    while let Some((literal, after)) = template.split_once('%') {
        text.push_str(literal);
        template = if let Some((specifier, rest)) = Specifier::parse(after)
            && let Some(value) = values.next()
        {
            text.push_str(&specifier.apply(value));
            rest
        } else {
            text.push('%');
            after.strip_prefix('%').unwrap_or(after)
        };
    }
    text + template
}

/// A box with one row per value, named by the first column if there are two, else numbered.
pub(super) fn table(columns: &[DynSolValue]) -> String {
    let mut columns = columns.iter().filter_map(DynSolValue::as_array).map(|cells| cells.iter().map(plain));
    let values = columns.next_back().map_or_else(Vec::new, Iterator::collect);
    let numbers = || iter::zip(0.., &values).map(|(index, _)| index.to_string()).collect();
    let names: Vec<String> = columns.next().map_or_else(numbers, Iterator::collect);
    let rows = names.into_iter().zip_longest(values).map(|row| <[String; 2]>::from(row.or_default()));
    Table::new()
        .load_preset("││──├─┼┤│    ┬┴┌┐└┘")
        .set_header(["(index)", "Values"])
        .add_rows(rows)
        .to_string()
}
