//! Pausing the gas meter, and named gas figures.

use crate::{Cx, Result, Table, budget::Budget};
use alloy_primitives::U256;
use revm::interpreter::Gas;
use skribe_cheatcodes_spec::Vm::{self, *};
use skribe_evm::OpcodeSet;
use std::collections::BTreeMap;

/// Named figures in decimal, by group.
pub type GasSnapshots = BTreeMap<String, BTreeMap<String, String>>;

/// What Forge deducts from a section for the two cheatcode calls around it.
const SECTION_OVERHEAD: u64 = 171;

pub(crate) fn register(table: &mut Table) {
    table.add(|cx, _: pauseGasMeteringCall| {
        cx.active().metering.frozen.get_or_insert_default();
        Ok(())
    });
    table.add(|cx, _: resumeGasMeteringCall| {
        cx.active().metering.frozen = None;
        Ok(())
    });
    table.add(|cx, _: resetGasMeteringCall| {
        let metering = &mut cx.active().metering;
        (metering.frozen, metering.must_reset) = (None, true);
        cx.cheats.record.budget.check_unmetered(&cx.cheats.suite.config, 0, cx.evm.journal())
    });
    table.add(|cx, _: lastCallGasCall| {
        let gas = last_call(cx)?;
        Ok(Vm::Gas {
            gasLimit: gas.limit(),
            gasTotalUsed: gas.total_gas_spent(),
            gasMemoryUsed: 0,
            gasRefunded: gas.refunded(),
            gasRemaining: gas.remaining(),
        })
    });

    table.add(|cx, c: snapshotValue_0Call| save(cx, own(cx, c.name), c.value).map(drop));
    table.add(|cx, c: snapshotValue_1Call| save(cx, (c.group, c.name), c.value).map(drop));
    table.add(|cx, c: snapshotGasLastCall_0Call| save_last_call(cx, own(cx, c.name)));
    table.add(|cx, c: snapshotGasLastCall_1Call| save_last_call(cx, (c.group, c.name)));
    table.add(|cx, c: startSnapshotGas_0Call| start_section(cx, own(cx, c.name)));
    table.add(|cx, c: startSnapshotGas_1Call| start_section(cx, (c.group, c.name)));
    table.add(|cx, _: stopSnapshotGas_0Call| stop_section(cx, None));
    // Forge ignores a name that comes without a group.
    table.add(|cx, _: stopSnapshotGas_1Call| stop_section(cx, None));
    table.add(|cx, c: stopSnapshotGas_2Call| stop_section(cx, Some((c.group, c.name))));
}

/// A group and a name.
type Key = (String, String);

#[derive(Clone, Debug, Default)]
pub(crate) struct Metering {
    pub last_call: Option<Gas>,
    /// While the meter is paused: the gas that each open frame is held at, with its depth.
    frozen: Option<Vec<(usize, Gas)>>,
    must_reset: bool,
    section: Option<Box<Section>>,
    /// What the measured frame had spent at its last opcode. As under Forge it outlives a section,
    /// so the next one also counts the gap.
    spent_so_far: u64,
}

#[derive(Clone, Debug)]
struct Section {
    key: Key,
    depth: usize,
    gas: u64,
}

impl Metering {
    pub(crate) fn is_untouched(&self) -> bool {
        self.is_plain() && self.spent_so_far == 0
    }

    /// Whether the meter just runs.
    #[inline]
    pub(crate) fn is_plain(&self) -> bool {
        self.watched() == OpcodeSet::NONE
    }

    #[inline]
    pub(crate) fn watched(&self) -> OpcodeSet {
        // The engine would keep the logs of an endless loop for ever.
        OpcodeSet::ALL.when(self.must_reset || self.section.is_some())
            | OpcodeSet::LOGS.when(self.is_paused())
    }

    #[inline]
    pub(crate) fn is_paused(&self) -> bool {
        self.frozen.is_some()
    }

    #[inline]
    pub(crate) fn held_gas(&mut self, depth: usize, gas: &Gas) -> Option<Gas> {
        let frozen = self.frozen.as_mut()?;
        if frozen.last().is_none_or(|(frame, _)| *frame != depth) {
            frozen.push((depth, *gas));
        }
        frozen.last().map(|(_, held)| *held)
    }

    #[inline]
    pub(crate) fn before_opcode(&mut self, depth: usize, gas: &mut Gas, budget: &mut Budget) {
        if std::mem::take(&mut self.must_reset) {
            budget.forgive(gas.total_gas_spent());
            *gas.tracker_mut() = *Gas::new(gas.limit()).tracker();
        }
        if let Some(section) = self.section.as_mut().filter(|section| section.depth == depth) {
            let before = std::mem::replace(&mut self.spent_so_far, gas.total_gas_spent());
            if before != 0 {
                section.gas += self.spent_so_far.saturating_sub(before);
            }
        }
    }

    /// Forgets a frame that ended, so that the next one at its depth starts from its own gas.
    #[inline]
    pub(crate) fn end_frame(&mut self, depth: usize) {
        if let Some(frozen) = &mut self.frozen {
            frozen.retain(|(frame, _)| *frame <= depth);
        }
    }
}

/// A name in the test contract's own group.
fn own(cx: &Cx<'_>, name: String) -> Key {
    (cx.suite().display_name().to_owned(), name)
}

fn last_call(cx: &mut Cx<'_>) -> Result<Gas> {
    cx.active().metering.last_call.ok_or_else(|| error!("no external call was made yet"))
}

fn save(cx: &mut Cx<'_>, (group, name): Key, figure: U256) -> Result<U256> {
    cx.state_mut().gas_snapshots.entry(group).or_default().insert(name, figure.to_string());
    Ok(figure)
}

fn save_last_call(cx: &mut Cx<'_>, key: Key) -> Result<U256> {
    let gas = last_call(cx)?.total_gas_spent();
    save(cx, key, U256::from(gas))
}

fn start_section(cx: &mut Cx<'_>, key: Key) -> Result<()> {
    let depth = cx.evm.depth();
    let section = &mut cx.active().metering.section;
    if let Some((group, name)) = section.as_ref().map(|open| &open.key) {
        bail!("gas snapshot was already started with group: {group} and name: {name}");
    }
    *section = Some(Box::new(Section { key, depth, gas: 0 }));
    Ok(())
}

fn stop_section(cx: &mut Cx<'_>, key: Option<Key>) -> Result<U256> {
    let section =
        cx.active().metering.section.take_if(|open| key.as_ref().is_none_or(|key| open.key == *key));
    match (section, key) {
        (Some(section), _) => save(cx, section.key, U256::from(section.gas.saturating_sub(SECTION_OVERHEAD))),
        (None, Some((group, name))) => {
            bail!("no gas snapshot was started with the name: {name} in group: {group}")
        }
        (None, None) => bail!("no active gas snapshot; call `startGasSnapshot` first"),
    }
}
