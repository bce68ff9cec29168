//! Types that a test describes in text: a Solidity type, or structs in EIP-712's `encodeType` notation.

use alloy_dyn_abi::{Eip712Types, PropertyDef, Resolver, TypeDef, eip712_parser::EncodeType};

use crate::Result;

/// Types are built, walked and dropped recursively, so their depth is bounded.
const MAX_DEPTH: usize = 128;

/// Structs that each use the next one twice make a short description expand without end.
const MAX_FIELDS: usize = 100_000;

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
