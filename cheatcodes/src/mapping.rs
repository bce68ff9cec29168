//! Recording which keys of which mappings were written.

use crate::{
    Cx, Table,
    budget::Budget,
    operands::{memory, operands},
};
use alloy_primitives::{
    Address, B256, keccak256,
    map::{AddressMap, B256Map},
};
use revm::{
    bytecode::opcode::{KECCAK256, SSTORE},
    interpreter::{Interpreter, interpreter_types::Jumps},
};
use skribe_cheatcodes_spec::Vm::*;
use skribe_evm::OpcodeSet;

pub(crate) const WATCHED: OpcodeSet = OpcodeSet::of(&[KECCAK256, SSTORE]);

pub(crate) fn register(table: &mut Table) {
    table.add(|cx, _: startMappingRecordingCall| {
        cx.occasional_mut().mappings.get_or_insert_default();
        Ok(())
    });
    table.add(|cx, _: stopMappingRecordingCall| {
        cx.occasional_mut().mappings = None;
        Ok(())
    });
    table.add(|cx, c: getMappingLengthCall| {
        Ok(alloy_primitives::U256::from(written_slots(cx, c.target, c.mappingSlot).len()))
    });
    table.add(|cx, c: getMappingSlotAtCall| {
        let slots = written_slots(cx, c.target, c.mappingSlot);
        Ok(slots.get(c.idx.saturating_to::<usize>()).copied().unwrap_or_default())
    });
    table.add(|cx, c: getMappingKeyAndParentOfCall| {
        let entry = of_account(cx, c.target).and_then(|account| account.entries.get(&c.elementSlot));
        Ok(entry.map_or_else(Default::default, |entry| (true, entry.key, entry.mapping)))
    });
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Mappings(AddressMap<AccountMappings>);

#[derive(Clone, Debug, Default)]
pub(crate) struct AccountMappings {
    /// Every hash of two words, since any of them may turn out to be an entry's slot.
    entries: B256Map<Entry>,
    /// For each mapping, the slots of its entries in the order of their first writes.
    written: B256Map<Vec<B256>>,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    key: B256,
    mapping: B256,
    is_written: bool,
}

pub(crate) fn of_account<'a>(cx: &'a Cx<'_>, account: Address) -> Option<&'a AccountMappings> {
    cx.occasional()?.mappings.as_ref()?.0.get(&account)
}

fn written_slots<'a>(cx: &'a Cx<'_>, account: Address, mapping: B256) -> &'a [B256] {
    of_account(cx, account).and_then(|account| account.written.get(&mapping)).map_or(&[], Vec::as_slice)
}

impl Mappings {
    pub(crate) fn before_opcode(&mut self, interpreter: &Interpreter, budget: &mut Budget) {
        let account = interpreter.input.target_address;
        match (interpreter.bytecode.opcode(), operands(interpreter)) {
            (KECCAK256, Some([offset, size])) if size == 64 => {
                let words: [u8; 64] = memory(interpreter, offset);
                let (key, mapping) = (B256::from_slice(&words[..32]), B256::from_slice(&words[32..]));
                let entries = &mut self.0.entry(account).or_default().entries;
                entries.entry(keccak256(words)).or_insert_with(|| {
                    budget.keep(size_of::<(B256, Entry)>());
                    Entry { key, mapping, is_written: false }
                });
            }
            (SSTORE, Some([slot, _])) => self.0.entry(account).or_default().see_write(slot.into()),
            _ => {}
        }
    }
}

impl AccountMappings {
    /// Writing to a nested mapping also gives the outer ones an entry.
    fn see_write(&mut self, mut slot: B256) {
        while let Some(entry) = self.entries.get_mut(&slot).filter(|entry| !entry.is_written) {
            entry.is_written = true;
            self.written.entry(entry.mapping).or_default().push(slot);
            slot = entry.mapping;
        }
    }

    /// The keys that lead from `mapping` to the written `slot`, outermost first.
    pub(crate) fn keys_between(&self, mapping: B256, mut slot: B256) -> Option<Vec<B256>> {
        let mut keys = Vec::new();
        loop {
            let entry = self.entries.get(&slot).filter(|entry| entry.is_written)?;
            keys.insert(0, entry.key);
            if entry.mapping == mapping {
                return Some(keys);
            }
            slot = entry.mapping;
        }
    }
}
