//! Tells from the sources alone that no code compiled from them holds the address of a library.

use std::{convert::Infallible, ops::ControlFlow, path::Path};

use alloy_primitives::map::HashSet;
use solar::ast::{self, ExprKind, ImportItems, ItemKind, Visibility, Visit};

use crate::{outline::with_tree, units::Name};

/// What some files do with libraries. It goes by names, so it may see a link too many, but never one too few.
#[derive(Default)]
pub(crate) struct Links {
    has_public_function: bool,
    libraries: HashSet<Name>,
    /// Each alias with its original.
    aliases: Vec<(Name, Name)>,
    /// The names that are used as values, as in `address(Name)`, and not only for their members.
    values: HashSet<Name>,
}

impl Links {
    /// Returns `None` unless the parser accepts the file.
    pub(crate) fn add(&mut self, path: &Path, text: &str) -> Option<()> {
        with_tree(path, text, |tree| _ = self.visit_source_unit(tree))
    }

    pub(crate) fn are_possible(mut self) -> bool {
        let mut known = 0;
        while known < self.libraries.len() {
            known = self.libraries.len();
            for (alias, original) in &self.aliases {
                if self.libraries.contains(original) {
                    self.libraries.insert(*alias);
                }
            }
        }
        self.has_public_function || !self.libraries.is_disjoint(&self.values)
    }
}

impl<'ast> Visit<'ast> for Links {
    type BreakValue = Infallible;

    fn visit_item(&mut self, item: &'ast ast::Item<'ast>) -> ControlFlow<Infallible> {
        match &item.kind {
            ItemKind::Contract(contract) if contract.kind.is_library() => {
                self.libraries.insert(Name::from(&contract.name));
                self.has_public_function |= contract.body.iter().any(is_public_function);
            }
            ItemKind::Import(ast::ImportDirective { items: ImportItems::Aliases(names), .. }) => {
                let renamed = names.iter().filter_map(|(name, alias)| Some((alias.as_ref()?, name)));
                self.aliases.extend(renamed.map(|(alias, name)| (Name::from(alias), Name::from(name))));
            }
            _ => {}
        }
        self.walk_item(item)
    }

    fn visit_expr(&mut self, expr: &'ast ast::Expr<'ast>) -> ControlFlow<Infallible> {
        if let ExprKind::Ident(name) | ExprKind::Member(_, name) = &expr.kind {
            self.values.insert(Name::from(name));
        }
        let mut owner = expr;
        while let ExprKind::Member(inner, _) = &owner.kind {
            owner = inner;
        }
        self.walk_expr(owner)
    }
}

fn is_public_function(item: &ast::Item<'_>) -> bool {
    matches!(&item.kind, ItemKind::Function(function) if !function.kind.is_modifier()
        && !matches!(function.header.visibility(), Some(Visibility::Internal | Visibility::Private)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn may_link(library: &str, statement: &str) -> bool {
        let user = format!(
            "import {{L as A}} from 'l'; import 'l' as M; import {{A as B}} from 'a';
             contract C {{ using L for uint; function f() public {{ {statement}; }} }}"
        );
        let mut links = Links::default();
        links.add(Path::new("c.sol"), &user).unwrap();
        links.add(Path::new("l.sol"), &format!("library L {{ {library} }}")).unwrap();
        links.are_possible()
    }

    #[test]
    fn a_library_is_linked_for_its_public_functions_or_its_address() {
        let internal = "uint public constant K = 1; modifier m() { _; } function g() internal {}";
        for harmless in ["L.g()", "M.L.g()", "x = B.K", "x = type(L).name", "L.S memory s = L.S(1)"] {
            assert!(!may_link(internal, harmless), "{harmless}");
        }
        for linking in ["address(L)", "address(M.L).code", "f(address((B))).g.h", "A"] {
            assert!(may_link(internal, linking), "{linking}");
        }
        for public in ["function g() public {}", "function g() external {}"] {
            assert!(may_link(public, "x"), "{public}");
        }
    }
}
