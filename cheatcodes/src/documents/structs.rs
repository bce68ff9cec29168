//! Puts fields in the order in which the project's sources declare them, which is the order of their ABI encoding.

use std::collections::BTreeMap;

use alloy_dyn_abi::DynSolType;
use itertools::Itertools;

use crate::{Cx, Result, type_description};

/// The structs of the project and its dependencies.
#[derive(Clone, Copy)]
pub(super) struct Structs<'a>(&'a Declared);

/// The names of each struct's fields.
type Declared = BTreeMap<String, Vec<String>>;

impl<'a> Structs<'a> {
    pub(super) const NONE: Self = Self(&BTreeMap::new());

    pub(super) fn of(cx: &'a Cx) -> Self {
        Self(cx.build().source_facts().structs())
    }

    /// The fields of the first struct that has exactly these ones.
    pub(super) fn order_of(self, sorted_names: &[String]) -> Option<&'a [String]> {
        let matches = |fields: &&Vec<String>| {
            fields.len() == sorted_names.len()
                && fields.iter().all(|name| sorted_names.binary_search(name).is_ok())
        };
        self.0.values().find(matches).map(Vec::as_slice)
    }

    /// The type that a Solidity type name or an EIP-712 `encodeType` text describes.
    pub(super) fn resolve(self, description: &str) -> Result<DynSolType> {
        if type_description::ensure_shallow(description, 0).is_ok()
            && let Ok(ty) = DynSolType::parse(description)
        {
            return Ok(ty);
        }
        let (resolver, Some(primary)) = type_description::structs(description)? else {
            bail!("type description should be a valid Solidity type or a EIP712 `encodeType` string")
        };
        let mut ty = resolver.resolve(primary)?;
        self.reorder(&mut ty)?;
        Ok(ty)
    }

    fn reorder(self, ty: &mut DynSolType) -> Result<()> {
        let inner = match ty {
            DynSolType::CustomStruct { name, prop_names, tuple } => {
                if let Some(declared) = self.named(name)? {
                    *tuple = in_order(name, declared, prop_names.drain(..).zip(tuple.drain(..)).collect())?;
                    declared.clone_into(prop_names);
                }
                tuple.as_mut_slice()
            }
            DynSolType::Tuple(types) => types,
            DynSolType::Array(item) | DynSolType::FixedArray(item, _) => std::slice::from_mut(&mut **item),
            _ => return Ok(()),
        };
        inner.iter_mut().try_for_each(|ty| self.reorder(ty))
    }

    /// The fields of the struct with this full name, or else of the only one that a contract declares so.
    fn named(self, name: &str) -> Result<Option<&'a Vec<String>>> {
        let structs = self.0;
        if let Some(fields) = structs.get(name) {
            return Ok(Some(fields));
        }
        let members =
            structs.iter().filter(|(full, _)| full.split_once('.').is_some_and(|(_, own)| own == name));
        members.map(|(_, fields)| fields).at_most_one().map_err(|_| {
            error!("there are several structs with the same name. Use `<contract_name>.{name}` instead.")
        })
    }
}

fn in_order(
    name: &str,
    declared: &[String],
    mut described: BTreeMap<String, DynSolType>,
) -> Result<Vec<DynSolType>> {
    let take = |field| {
        described.remove(field).ok_or_else(|| {
            error!(
                "mismatch between struct definition and type description: \
                 field '{field}' not found in provided type for struct '{name}'"
            )
        })
    };
    declared.iter().map(take).collect()
}
