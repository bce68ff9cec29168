//! Answers that take a contract's names resolved as the compiler resolves them, but no compiler.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use foundry_compilers::{Graph, artifacts::Source, resolver::parse::SolParser, utils::strip_prefix};
use path_slash::PathExt;
use solar::sema::{
    Gcx,
    hir::{Contract, FunctionId, ItemId, Type, TypeKind},
};

use crate::{TestPrefix, select::Listed, settings::Paths};

/// The variant counts of the enums that go by each name.
pub(crate) type EnumSizes = BTreeMap<String, BTreeSet<usize>>;

/// Returns `None` if the files or their imports have anything that the resolver does not accept.
fn resolve<T: Send>(
    paths: &Paths,
    files: &[PathBuf],
    read: impl FnOnce(Gcx<'_>) -> Option<T> + Send,
) -> Option<T> {
    let sources = Source::read_all(files).ok()?;
    let graph = Graph::<SolParser>::resolve_sources(paths.with_language_ref(), sources).ok()?;
    let (_, mut edges) = graph.into_sources();
    edges.parser_mut().compiler_mut().enter_mut(|compiler| {
        compiler.lower_asts().ok()?.continue_value()?;
        let gcx = compiler.gcx();
        gcx.dcx().has_errors().ok()?;
        read(gcx).filter(|_| gcx.dcx().has_errors().is_ok())
    })
}

/// Inherited ones and getters included.
fn public_functions<'a>(gcx: Gcx<'a>, contract: &Contract<'a>) -> impl Iterator<Item = FunctionId> {
    let bases = contract.linearized_bases.iter().map(move |&base| gcx.hir.contract(base));
    let functions = bases.flat_map(|base| base.functions());
    functions.filter(move |&id| gcx.hir.function(id).is_part_of_external_interface())
}

/// The contracts of `files` and their imports, with the tests that their ABIs would show.
pub(crate) fn listing(paths: &Paths, files: &[PathBuf]) -> Option<Vec<Listed>> {
    resolve(paths, files, |gcx| {
        let is_test = |&id: &FunctionId| TestPrefix::of(gcx.item_name(id).as_str()).is_some();
        let list = |id| {
            let contract = gcx.hir.contract(id);
            let file = gcx.hir.source(contract.source).file.name.as_real()?;
            let tests: Vec<_> = public_functions(gcx, contract).filter(is_test).collect();
            let signatures = tests.iter().map(|&id| gcx.item_signature(id.into()).to_owned());
            let takes_arguments = contract.ctor.is_some_and(|id| !gcx.hir.function(id).parameters.is_empty());
            // A library's ABI leaves out some of its functions, and spells types in its own way.
            (tests.is_empty() || !contract.kind.is_library()).then(|| Listed {
                source: strip_prefix(file, &paths.root).to_slash_lossy().into_owned().into(),
                name: contract.name.to_string(),
                // An override comes up beside the function that it overrides.
                tests: BTreeSet::from_iter(signatures).into_iter().collect(),
                can_run: contract.can_be_deployed() && !takes_arguments,
            })
        };
        gcx.hir.contract_ids().map(list).collect()
    })
}

/// The enums among the parameters of a contract's public functions. This tells apart enums that
/// share a name.
pub(crate) fn parameter_enums(paths: &Paths, file: &Path, contract: &str) -> Option<EnumSizes> {
    resolve(paths, &[file.to_owned()], |gcx| {
        let contract = gcx.hir.contracts().find(|candidate| {
            candidate.name.as_str() == contract
                && gcx.hir.source(candidate.source).file.name.as_real() == Some(file)
        })?;

        let mut sizes = EnumSizes::new();
        for function in public_functions(gcx, contract) {
            for &parameter in gcx.hir.function(function).parameters {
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
