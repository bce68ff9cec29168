//! The net changes in an access log, as text and as JSON.

use super::{
    layout::{self, Layout},
    recorded,
    slot::{Change, Variable, Writes},
};
use crate::{Cx, Result, mapping};
use alloy_primitives::{Address, B256, U256};
use serde::Serialize;
use skribe_cheatcodes_spec::Vm::AccountAccess;
use std::{
    collections::{BTreeMap, BTreeSet},
    fmt::{self, Display},
};

#[derive(Default, Serialize)]
pub(super) struct Summary(BTreeMap<Address, AccountChanges>);

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct AccountChanges {
    label: Option<String>,
    contract: Option<String>,
    balance_diff: Option<Change<U256>>,
    nonce_diff: Option<Change<u64>>,
    state_diff: BTreeMap<B256, SlotChange>,
}

#[derive(Serialize)]
struct SlotChange {
    #[serde(flatten)]
    words: Change<B256>,
    #[serde(flatten)]
    variable: Option<Variable>,
}

impl Summary {
    pub(super) fn of(cx: &mut Cx<'_>) -> Result<Self> {
        let (mut names, mut layouts) = (BTreeMap::new(), BTreeMap::new());
        for address in accounts_to_identify(cx) {
            if let Some(contract) = layout::contract_at(cx, address)? {
                names.insert(address, format!("{}:{}", contract.id().source.display(), contract.id().name));
                layouts.extend(Layout::of(contract)?.map(|layout| (address, layout)));
            }
        }
        let mut summary = Self::default();
        for access in recorded(cx) {
            summary.add_account(access);
            summary.add_storage(cx, &layouts, access);
        }
        for (address, changes) in &mut summary.0 {
            (changes.label, changes.contract) =
                (cx.cheats.label_of(*address).cloned(), names.remove(address));
        }
        Ok(summary)
    }

    fn add_account(&mut self, access: &AccountAccess) {
        if access.oldBalance != access.newBalance {
            let changes = self.0.entry(access.account).or_default();
            changes.balance_diff.get_or_insert(Change::from(access.oldBalance)).new_value = access.newBalance;
        }
        if access.oldNonce != access.newNonce {
            let changes = self.0.entry(access.account).or_default();
            changes.nonce_diff.get_or_insert(Change::from(access.oldNonce)).new_value = access.newNonce;
        }
    }

    fn add_storage(&mut self, cx: &Cx<'_>, layouts: &BTreeMap<Address, Layout>, access: &AccountAccess) {
        let kept = access.storageAccesses.iter().filter(|access| access.isWrite && !access.reverted);
        let writes: Writes = kept
            .clone()
            .map(|write| {
                (write.slot, Change { previous_value: write.previousValue, new_value: write.newValue })
            })
            .collect();
        for write in kept {
            let slots = &mut self.0.entry(write.account).or_default().state_diff;
            let change = slots.entry(write.slot).or_insert_with(|| SlotChange {
                words: write.previousValue.into(),
                variable: layouts.get(&write.account).and_then(|layout| {
                    layout.variable_at(write.slot.into(), mapping::of_account(cx, write.account), &writes)
                }),
            });
            change.words.new_value = write.newValue;
            if let Some(variable) = &mut change.variable {
                variable.decode(change.words, &writes);
            }
        }
    }
}

/// Forge names no contract whose nonce is all that changed.
fn accounts_to_identify(cx: &Cx<'_>) -> BTreeSet<Address> {
    let relevant = recorded(cx)
        .filter(|access| !access.storageAccesses.is_empty() || access.oldBalance != access.newBalance);
    relevant
        .flat_map(|access| access.storageAccesses.iter().map(|slot| slot.account).chain([access.account]))
        .collect()
}

impl Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(address, changes)| writeln!(f, "{address}\n{changes}"))
    }
}

impl Display for AccountChanges {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        line(f, "label", self.label.as_ref())?;
        line(f, "contract", self.contract.as_ref())?;
        line(f, "- balance diff", self.balance_diff.filter(Change::is_real))?;
        line(f, "- nonce diff", self.nonce_diff.filter(Change::is_real))?;
        if !self.state_diff.is_empty() {
            writeln!(f, "- state diff:")?;
        }
        self.state_diff.iter().try_for_each(|(slot, SlotChange { words, variable })| match variable {
            Some(variable @ Variable { decoded: Some(values), .. }) => {
                writeln!(f, "@ {slot} ({variable}): {values}")
            }
            Some(variable) => writeln!(f, "@ {slot} ({variable}): {words}"),
            None => writeln!(f, "@ {slot}: {words}"),
        })
    }
}

fn line(f: &mut fmt::Formatter<'_>, title: &str, value: Option<impl Display>) -> fmt::Result {
    value.map_or(Ok(()), |value| writeln!(f, "{title}: {value}"))
}
