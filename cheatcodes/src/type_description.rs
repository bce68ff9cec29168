//! Types that a test describes in text: a Solidity type, or structs in EIP-712's `encodeType` notation.

use alloy_dyn_abi::{
    DynSolType, DynSolValue, Eip712Types, PropertyDef, Resolver, TypeDef, eip712_parser::EncodeType,
};
use skribe_abi::fields_of;

use crate::Result;

/// Types are built, walked and dropped recursively, so their depth is bounded.
const MAX_DEPTH: usize = 128;

/// Structs that each use the next one twice make a short description expand without end.
const MAX_FIELDS: usize = 100_000;

/// About a gibibyte of them.
const MAX_COPIED_VALUES: usize = 1 << 25;

/// Decodes a value of a described type. The decoder lays out all of a type's values before it reads any.
pub(crate) fn decode(ty: &DynSolType, encoded: &[u8]) -> Result<DynSolValue> {
    ensure!(values_in(ty) <= MAX_FIELDS, "the type expands to more than {MAX_FIELDS} fields");
    let copied = values_in_inner_arrays(ty, false).saturating_mul(encoded.len() / 32);
    ensure!(copied <= MAX_COPIED_VALUES, "the type's nested arrays could expand to too many values");
    Ok(ty.abi_decode(encoded)?)
}

/// With one element for each array whose length is not fixed.
fn values_in(ty: &DynSolType) -> usize {
    match ty {
        DynSolType::FixedArray(item, length) => values_in(item).saturating_mul(*length.max(&1)),
        DynSolType::Array(item) => values_in(item),
        _ => fields_of(ty).into_iter().flatten().map(values_in).fold(1, usize::saturating_add),
    }
}

/// What the decoder lays out again for each element of an outer array, though that may be one word of data.
fn values_in_inner_arrays(ty: &DynSolType, is_in_array: bool) -> usize {
    match ty {
        DynSolType::Array(item) if is_in_array => values_in(item),
        DynSolType::Array(item) => values_in_inner_arrays(item, true),
        DynSolType::FixedArray(item, _) => values_in_inner_arrays(item, is_in_array),
        _ => fields_of(ty).into_iter().flatten().map(|it| values_in_inner_arrays(it, is_in_array)).sum(),
    }
}

/// The structs of an `encodeType` text, and the name of the first one.
pub(crate) fn structs(description: &str) -> Result<(Resolver, Option<&str>)> {
    let parsed = EncodeType::parse(description)?;
    let mut resolver = Resolver::default();
    for definition in &parsed.types {
        let fields = definition.props.iter().map(|field| PropertyDef::new(field.ty.span, field.name));
        resolver.ingest(TypeDef::new(definition.type_name, fields.collect::<Result<_, _>>()?)?);
    }
    ensure_bounded(&resolver)?;
    Ok((resolver, parsed.types.first().map(|first| first.type_name)))
}

/// Refuses a type that nests too deep, and gives an upper bound of its depth.
pub(crate) fn ensure_shallow(ty: &str, outer_depth: usize) -> Result<usize> {
    let depth = outer_depth + 1 + ty.matches('[').count();
    ensure!(depth <= MAX_DEPTH, "the type is nested more than {MAX_DEPTH} deep");
    Ok(depth)
}

/// Refuses structs that would overflow the stack or exhaust memory when they are expanded.
pub(crate) fn ensure_bounded(resolver: &Resolver) -> Result<()> {
    let types = Eip712Types::from(resolver);
    let mut walk = Expansion { types: &types, enclosing: Vec::new(), fields: 0 };
    types.keys().try_for_each(|name| walk.visit(name, 0, false))
}

struct Expansion<'a> {
    types: &'a Eip712Types,
    enclosing: Vec<&'a str>,
    fields: usize,
}

impl<'a> Expansion<'a> {
    fn visit(&mut self, name: &'a str, depth: usize, through_tuple: bool) -> Result<()> {
        let Some(fields) = self.types.get(name) else { return Ok(()) };
        if self.enclosing.contains(&name) {
            // The resolver handles cycles itself, but does not see into tuples.
            ensure!(!through_tuple, "circular dependency: {name}");
            return Ok(());
        }
        self.enclosing.push(name);
        for ty in fields.iter().map(PropertyDef::type_name) {
            self.fields += 1;
            ensure!(self.fields <= MAX_FIELDS, "the type expands to more than {MAX_FIELDS} fields");
            let depth = ensure_shallow(ty, depth)?;
            let through_tuple = through_tuple || ty.contains('(');
            ty.split(['(', ')', '[', ','])
                .try_for_each(|part| self.visit(part.trim(), depth, through_tuple))?;
        }
        self.enclosing.pop();
        Ok(())
    }
}
