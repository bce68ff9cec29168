//! Tells apart enums that share a name, by resolving a contract's names as the compiler does.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use foundry_compilers::{Graph, artifacts::Source, resolver::parse::SolParser};
use solar::sema::{
    Gcx,
    hir::{ItemId, Type, TypeKind},
};

use crate::settings::Paths;

/// The variant counts of the enums that go by each name.
pub(crate) type EnumSizes = BTreeMap<String, BTreeSet<usize>>;

/// The enums among the parameters of a contract's public functions, inherited ones included.
pub(crate) fn in_parameters(paths: &Paths, file: &Path, contract: &str) -> Option<EnumSizes> {
    let sources = Source::read_all([file]).ok()?;
    let graph = Graph::<SolParser>::resolve_sources(paths.with_language_ref(), sources).ok()?;
    let (_, mut edges) = graph.into_sources();
    edges.parser_mut().compiler_mut().enter_mut(|compiler| {
        compiler.lower_asts().ok()?.continue_value()?;
        let gcx = compiler.gcx();
        gcx.dcx().has_errors().ok()?;
        let contract = gcx.hir.contracts().find(|candidate| {
            candidate.name.as_str() == contract
                && gcx.hir.source(candidate.source).file.name.as_real() == Some(file)
        })?;

        let mut sizes = EnumSizes::new();
        let bases = contract.linearized_bases.iter().map(|&base| gcx.hir.contract(base));
        let functions = bases.flat_map(|base| base.functions()).map(|id| gcx.hir.function(id));
        for function in functions.filter(|function| function.is_part_of_external_interface()) {
            for &parameter in function.parameters {
                collect(gcx, &gcx.hir.variable(parameter).ty, &mut Vec::new(), &mut sizes);
            }
        }
        Some(sizes)
    })
}

fn collect(gcx: Gcx<'_>, ty: &Type<'_>, entered: &mut Vec<ItemId>, sizes: &mut EnumSizes) {
    match ty.kind {
        TypeKind::Array(array) => collect(gcx, &array.element, entered, sizes),
        TypeKind::Custom(item @ ItemId::Enum(id)) => {
            let name = gcx.item_canonical_name(item).to_string();
            sizes.entry(name).or_default().insert(gcx.hir.enumm(id).variants.len());
        }
        // A library's storage parameter may be a struct that contains itself.
        TypeKind::Custom(item @ ItemId::Struct(id)) if !entered.contains(&item) => {
            entered.push(item);
            for &field in gcx.hir.strukt(id).fields {
                collect(gcx, &gcx.hir.variable(field).ty, entered, sizes);
            }
        }
        _ => {}
    }
}
