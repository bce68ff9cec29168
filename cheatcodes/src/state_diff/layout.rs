//! Finding state variables by slot or by name, in the storage layout that the compiler gives.

use super::slot::{Keys, Variable, Writes, contents_start, long_length};
use crate::{Cx, Result, mapping::AccountMappings};
use alloy_dyn_abi::DynSolType;
use alloy_primitives::{Address, B256, U256, b256};
use itertools::Itertools;
use serde::Deserialize;
use skribe_build::{Contract, Likeness};
use std::collections::BTreeMap;

/// Returning more slots than this would take more gas than a test has.
const MAX_SLOTS_LISTED: usize = 1 << 20;

/// Code that holds one of these slots is taken for that contract, if the project has it.
const PROXIES: [(B256, &str); 2] = [
    (
        b256!("0x360894a13ba1a3210667c828492db98dca3e2076cc3735a920a3ca505d382bbc"),
        "TransparentUpgradeableProxy",
    ),
    (b256!("0xc5f16f0fcc639fa48a6947836d9850f504798523bf8c9a3a87d5876cf622bcf7"), "UUPSUpgradeable"),
];

#[derive(Deserialize)]
pub(super) struct Layout {
    storage: Vec<Field>,
    types: BTreeMap<String, Type>,
}

/// A state variable or a struct's member.
#[derive(Deserialize)]
struct Field {
    label: String,
    slot: U256,
    offset: usize,
    #[serde(rename = "type")]
    type_id: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Type {
    label: String,
    encoding: Encoding,
    number_of_bytes: U256,
    key: Option<String>,
    value: Option<String>,
    #[serde(default)]
    members: Vec<Field>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Encoding {
    Inplace,
    Mapping,
    DynamicArray,
    Bytes,
}

impl Type {
    /// Nothing for structs, enums, contracts and mappings.
    fn abi_type(&self) -> Option<DynSolType> {
        DynSolType::parse(&self.label).ok()
    }
}

fn words_in(bytes: U256) -> U256 {
    bytes.div_ceil(U256::from(32))
}

pub(super) fn contract_at<'a>(cx: &'a mut Cx<'_>, address: Address) -> Result<Option<&'a Contract>> {
    let code = cx.account(address)?.info.code.as_ref().map(|code| code.original_bytes());
    let Some(code) = code.filter(|code| !code.is_empty()) else { return Ok(None) };
    let build = cx.build();
    let proxy = PROXIES
        .iter()
        .filter(|(slot, _)| code.windows(32).contains(slot.as_slice()))
        .find_map(|(_, name)| build.contracts().iter().find(|contract| contract.id().name == *name));
    Ok(proxy.or_else(|| build.find_by_similar_code(&code, Likeness::Close)))
}

/// The slots that the state variable `name` takes up at present.
pub(super) fn slots_of(cx: &mut Cx<'_>, target: Address, name: &str) -> Result<Vec<U256>> {
    let Some(layout) = contract_at(cx, target)?.map(Layout::of).transpose()?.flatten() else {
        bail!(
            "Storage layout not available for contract at {target}. \
             Try compiling contracts with `--extra-output storageLayout`"
        );
    };
    let Some((field, kind)) =
        layout.typed(&layout.storage).find(|(field, _)| field.label.eq_ignore_ascii_case(name))
    else {
        bail!("variable '{name}' not found in storage layout");
    };
    let (start, count) = match kind.encoding {
        Encoding::Inplace => {
            (field.slot + U256::ONE, words_in(kind.number_of_bytes).saturating_sub(U256::ONE))
        }
        Encoding::Bytes => {
            let length = long_length(cx.load(target, field.slot)?.into()).unwrap_or_default();
            (contents_start(field.slot), words_in(length))
        }
        Encoding::Mapping | Encoding::DynamicArray => {
            bail!("cannot get storage slots for variables with mapping or dynamic array types")
        }
    };
    ensure!(count < MAX_SLOTS_LISTED, "variable '{name}' takes up more than {MAX_SLOTS_LISTED} slots");
    let further = (0..count.to::<usize>()).map(|index| start.wrapping_add(U256::from(index)));
    Ok(std::iter::once(field.slot).chain(further).collect())
}

impl Layout {
    /// Nothing unless the project asks the compiler for layouts.
    pub(super) fn of(contract: &Contract) -> Result<Option<Self>> {
        let layout = contract.debug_info()?.storage_layout;
        Ok(serde_json::from_value(serde_json::to_value(layout)?)?)
    }

    fn typed<'a>(&'a self, fields: &'a [Field]) -> impl Iterator<Item = (&'a Field, &'a Type)> {
        fields.iter().filter_map(|field| Some((field, self.types.get(&field.type_id)?)))
    }

    /// Of several variables in one slot, this finds the first.
    pub(super) fn variable_at(
        &self,
        slot: U256,
        mappings: Option<&AccountMappings>,
        writes: &Writes,
    ) -> Option<Variable> {
        self.typed(&self.storage).find_map(|(field, kind)| match (kind.encoding, kind.abi_type()) {
            (Encoding::Mapping, _) => self.entry(field, kind, slot, mappings?),
            (Encoding::Inplace, Some(array @ DynSolType::FixedArray(..))) => {
                element(field, kind, array, slot)
            }
            (Encoding::Bytes, _) if slot != field.slot => word_of_text(field, kind, slot, writes),
            _ => self.part(field.label.clone(), (field, kind), U256::ZERO, slot),
        })
    }

    /// What `slot` holds of a field whose enclosing struct starts at `base`.
    fn part(
        &self,
        label: String,
        (field, kind): (&Field, &Type),
        base: U256,
        slot: U256,
    ) -> Option<Variable> {
        let start = base.wrapping_add(field.slot);
        if kind.members.iter().any(|member| !member.slot.is_zero()) {
            let mut members = self.typed(&kind.members);
            return members
                .find_map(|member| self.part(format!("{label}.{}", member.0.label), member, start, slot));
        }
        if slot != start {
            return None;
        }
        if kind.members.is_empty() {
            return whole(label, field, kind, slot);
        }
        let members = self
            .typed(&kind.members)
            .filter_map(|(member, kind)| whole(member.label.clone(), member, kind, slot));
        let members = members.collect_vec();
        let value_type = DynSolType::CustomStruct {
            name: kind.label.trim_start_matches("struct ").to_owned(),
            prop_names: kind.members.iter().map(|member| member.label.clone()).collect(),
            tuple: members.iter().map(|member| member.value_type().clone()).collect(),
        };
        let mut packed = Variable::new(label, &kind.label, value_type, slot);
        packed.members = members;
        Some(packed)
    }

    fn entry(
        &self,
        field: &Field,
        mapping: &Type,
        slot: U256,
        recorded: &AccountMappings,
    ) -> Option<Variable> {
        let keys = recorded.keys_between(field.slot.into(), slot.into())?;
        let levels =
            std::iter::successors(Some(mapping), |level| self.types.get(level.value.as_ref()?)).collect_vec();
        let shown = keys.iter().enumerate().map(|(depth, key)| {
            let key_type =
                levels.get(depth).and_then(|level| self.types.get(level.key.as_ref()?)?.abi_type());
            let decoded = key_type.and_then(|key_type| key_type.abi_decode(key.as_slice()).ok());
            decoded.map_or_else(|| key.to_string(), |key| skribe_abi::raw(&key))
        });
        let shown = shown.collect_vec();
        let value_type = levels.last()?.abi_type().unwrap_or(DynSolType::Bytes);
        let mut entry =
            Variable::new(format!("{}[{}]", field.label, shown.join("][")), &mapping.label, value_type, slot);
        entry.keys = Some(<[String; 1]>::try_from(shown).map_or_else(Keys::Keys, |[key]| Keys::Key(key)));
        Some(entry)
    }
}

fn whole(label: String, field: &Field, kind: &Type, slot: U256) -> Option<Variable> {
    let mut variable = Variable::new(label, &kind.label, kind.abi_type()?, slot);
    variable.offset = field.offset;
    Some(variable)
}

/// As under Forge, the indices count slots, not elements.
fn element(field: &Field, kind: &Type, array: DynSolType, slot: U256) -> Option<Variable> {
    let index = slot.checked_sub(field.slot).filter(|index| *index < words_in(kind.number_of_bytes))?;
    let indices = match dimensions(&array).as_slice() {
        all if index.is_zero() => "[0]".repeat(all.len()),
        [_, row, ..] => format!("[{}][{}]", index.checked_div(*row)?, index.checked_rem(*row)?),
        _ => format!("[{index}]"),
    };
    Some(Variable::new(format!("{}{indices}", field.label), &kind.label, array, slot))
}

/// The lengths of a nested fixed array, outermost first.
fn dimensions(mut array: &DynSolType) -> Vec<U256> {
    let mut lengths = Vec::new();
    while let DynSolType::FixedArray(inner, length) = array {
        lengths.push(U256::from(*length));
        array = inner;
    }
    lengths
}

fn word_of_text(field: &Field, kind: &Type, slot: U256, writes: &Writes) -> Option<Variable> {
    let length = long_length(writes.get(&B256::from(field.slot))?.new_value)?;
    let index = slot.checked_sub(contents_start(field.slot)).filter(|index| *index < words_in(length))?;
    Some(Variable::word_of(&field.label, &kind.label, field.slot, index))
}
