//! A function's parameter types, compiled for generating and decoding.

use crate::{Fixtures, Scalar};
use alloy_dyn_abi::{DynSolType, DynSolValue, Specifier};
use alloy_json_abi::Param;
use alloy_primitives::U256;

pub(crate) const WORD: usize = 32;

/// Gives the number of variants of the enum in an ABI `internalType`, such as `enum Book.Side[2]`.
/// An unknown enum is treated as a `uint8`.
pub type EnumSizes<'a> = &'a dyn Fn(&str) -> Option<usize>;

/// A parameter for which no values can be generated.
#[derive(Debug, thiserror::Error)]
pub enum UnsupportedType {
    #[error("cannot generate values of type `{0}`")]
    Unknown(String),
    #[error("the parameters of `{0}` are too large to generate")]
    TooLarge(String),
}

#[derive(Clone, Debug)]
pub(crate) struct Shape {
    pub(crate) kind: Kind,
    /// The size of its encoding, unless that varies.
    pub(crate) static_size: Option<usize>,
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Word { scalar: Scalar, fixtures: Vec<U256> },
    Blob { blob: Blob, fixtures: Vec<Vec<u8>> },
    Array(Box<Shape>),
    FixedArray(Box<Shape>, usize),
    Tuple(Vec<Shape>),
}

/// The two types that are a run of bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Blob {
    Bytes,
    String,
}

impl Shape {
    fn new(kind: Kind) -> Self {
        let static_size = match &kind {
            Kind::Word { .. } => Some(WORD),
            Kind::Blob { .. } | Kind::Array(_) => None,
            Kind::FixedArray(item, len) => item.static_size.map(|size| size.saturating_mul(*len)),
            Kind::Tuple(fields) => {
                fields.iter().try_fold(0, |sum, field| Some(field.static_size?.saturating_add(sum)))
            }
        };
        Self { kind, static_size }
    }

    /// The tuple of all `params`.
    pub(crate) fn of_params(
        params: &[Param],
        enums: EnumSizes,
        fixtures: &Fixtures,
    ) -> Result<Self, UnsupportedType> {
        let shapes = params.iter().map(|param| {
            let unknown = || UnsupportedType::Unknown(param.selector_type().into_owned());
            let ty: DynSolType = param.resolve().map_err(|_| unknown())?;
            let mut shape = Self::of_type(&ty, param, enums).ok_or_else(unknown)?;
            if let Some(values) = fixtures.get(&param.name).filter(|all| all.iter().all(|v| v.matches(&ty))) {
                shape.adopt(values);
            }
            Ok(shape)
        });
        Ok(Self::new(Kind::Tuple(shapes.collect::<Result<_, _>>()?)))
    }

    /// `ty` is the type of `param`, or that of the items of one of its array dimensions.
    fn of_type(ty: &DynSolType, param: &Param, enums: EnumSizes) -> Option<Self> {
        let item = |ty| Self::of_type(ty, param, enums).map(Box::new);
        let kind = match ty {
            DynSolType::Bytes => Kind::Blob { blob: Blob::Bytes, fixtures: Vec::new() },
            DynSolType::String => Kind::Blob { blob: Blob::String, fixtures: Vec::new() },
            DynSolType::Array(ty) => Kind::Array(item(ty)?),
            DynSolType::FixedArray(ty, len @ 1..) => Kind::FixedArray(item(ty)?, *len),
            DynSolType::Tuple(types) | DynSolType::CustomStruct { tuple: types, .. } if !types.is_empty() => {
                let fields = types.iter().zip(&param.components);
                Kind::Tuple(fields.map(|(ty, field)| Self::of_type(ty, field, enums)).collect::<Option<_>>()?)
            }
            _ => {
                let scalar = enum_scalar(param, enums).or_else(|| Scalar::of(ty))?;
                Kind::Word { scalar, fixtures: Vec::new() }
            }
        };
        Some(Self::new(kind))
    }

    /// Takes on fixtures. As in Forge, arrays and structs have none.
    fn adopt(&mut self, values: &[DynSolValue]) {
        match &mut self.kind {
            Kind::Word { scalar, fixtures } => {
                let words = values.iter().filter_map(DynSolValue::as_word).map(Into::into);
                fixtures.extend(words.filter(|&word| scalar.admits(word)));
            }
            Kind::Blob { fixtures, .. } => fixtures.extend(values.iter().filter_map(|value| {
                value.as_bytes().or(value.as_str().map(|text| text.trim().as_bytes())).map(<[u8]>::to_vec)
            })),
            Kind::Array(_) | Kind::FixedArray(..) | Kind::Tuple(_) => {}
        }
    }

    /// The room it takes among its siblings: itself, or the offset of itself.
    #[inline]
    pub(crate) fn head_size(&self) -> usize {
        self.static_size.unwrap_or(WORD)
    }

    /// About how many bytes a value takes when dynamic arrays have `array_len` items.
    pub(crate) fn typical_size(&self, array_len: usize) -> usize {
        let items = |item: &Self, len| item.typical_size(array_len).saturating_mul(len);
        self.static_size.unwrap_or_else(|| match &self.kind {
            Kind::Word { .. } | Kind::Blob { .. } => 4 * WORD,
            Kind::Array(item) => items(item, array_len).saturating_add(2 * WORD),
            Kind::FixedArray(item, len) => items(item, *len),
            Kind::Tuple(fields) => fields.iter().map(|field| items(field, 1)).fold(0, usize::saturating_add),
        })
    }
}

fn enum_scalar(param: &Param, enums: EnumSizes) -> Option<Scalar> {
    let variants = enums(&param.internal_type.as_ref().filter(|ty| ty.is_enum())?.to_string())?;
    (1..=256).contains(&variants).then_some(Scalar::Enum(variants as u16))
}
