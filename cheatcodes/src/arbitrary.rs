//! Storage whose unset slots read as random values, and copying storage.

use crate::{Cheats, Cx, Result, Table, budget::RECORD_BYTES, operands::operands, random};
use alloy_primitives::{
    Address, U256,
    map::{AddressMap, U256Map},
};
use revm::{
    bytecode::opcode::SLOAD,
    context::JournalTr,
    interpreter::{Interpreter, interpreter_types::Jumps},
};
use skribe_cheatcodes_spec::Vm::*;
use skribe_evm::{Context, OpcodeSet};

pub(crate) fn register(table: &mut Table) {
    table.add(|cx, c: setArbitraryStorage_0Call| make_arbitrary(cx, c.target, false));
    table.add(|cx, c: setArbitraryStorage_1Call| make_arbitrary(cx, c.target, c.overwrite));
    table.add(|cx, c: copyStorageCall| copy(cx, c.from, c.to));
}

#[derive(Clone, Debug, Default)]
pub(crate) struct ArbitraryStorage {
    sources: AddressMap<Source>,
    /// The source that each copy takes its random values from.
    copies: AddressMap<Address>,
}

#[derive(Clone, Debug, Default)]
struct Source {
    drawn: U256Map<U256>,
    /// Whether slots that hold a value are replaced too, when code first reads them.
    overwrites: bool,
}

impl ArbitraryStorage {
    pub(crate) fn watched(&self) -> OpcodeSet {
        const READS: OpcodeSet = OpcodeSet::of(&[SLOAD]);
        READS.when(!self.sources.is_empty())
    }

    pub(crate) fn covers(&self, account: Address) -> bool {
        self.sources.contains_key(&account)
    }

    fn source_of(&self, account: Address) -> Option<Address> {
        if self.covers(account) { Some(account) } else { self.copies.get(&account).copied() }
    }

    fn overwrites(&self, account: Address, slot: U256) -> bool {
        self.sources
            .get(&account)
            .is_some_and(|source| source.overwrites && !source.drawn.contains_key(&slot))
    }
}

fn make_arbitrary(cx: &mut Cx<'_>, account: Address, overwrites: bool) -> Result<()> {
    let source = Source { overwrites, ..Source::default() };
    cx.occasional_mut().arbitrary_storage.sources.insert(account, source);
    Ok(())
}

/// As under Forge, this copies the slots that the transaction has loaded, with their warmth.
fn copy(cx: &mut Cx<'_>, from: Address, to: Address) -> Result<()> {
    let arbitrary = &mut cx.occasional_mut().arbitrary_storage;
    ensure!(!arbitrary.covers(to), "target address cannot have arbitrary storage");
    if arbitrary.covers(from) {
        arbitrary.copies.insert(to, from);
    }
    let copied = cx.account(from)?.storage.clone();
    cx.budget().keep(copied.len() * RECORD_BYTES);
    let storage = &mut cx.account_mut(to)?.storage;
    // The target's other slots are reset rather than dropped: a revert expects to find them.
    for slot in storage.values_mut() {
        slot.present_value = slot.original_value;
        slot.mark_cold();
    }
    storage.extend(copied);
    Ok(())
}

fn state(cheats: &mut Cheats) -> Option<&mut ArbitraryStorage> {
    Some(&mut cheats.state.active.occasional.as_mut()?.arbitrary_storage)
}

pub(crate) fn before_opcode(cheats: &mut Cheats, ctx: &mut Context, interpreter: &Interpreter) {
    if interpreter.bytecode.opcode() == SLOAD
        && let Some(arbitrary) = state(cheats).filter(|arbitrary| !arbitrary.sources.is_empty())
        && let Some([slot]) = operands(interpreter)
    {
        let account = interpreter.input.target_address;
        let overwrite = arbitrary.overwrites(account, slot);
        // State that cannot be read fails the opcode itself.
        _ = read(cheats, ctx, (account, slot), overwrite);
    }
}

/// Reads a slot for `vm.load`, which warms it and its account.
pub(crate) fn load(cx: &mut Cx<'_>, account: Address, slot: U256) -> Result<U256> {
    cx.account(account)?;
    read(cx.cheats, cx.evm.ctx_mut(), (account, slot), false)
}

/// A slot counts as unset while it is zero and cold.
fn read(
    cheats: &mut Cheats,
    ctx: &mut Context,
    (account, slot): (Address, U256),
    overwrite: bool,
) -> Result<U256> {
    let journal = &mut ctx.journaled_state;
    let present = journal.sload(account, slot)?;
    let is_due = overwrite || present.is_cold && present.data.is_zero();
    let Some(source) = state(cheats).filter(|_| is_due).and_then(|arbitrary| arbitrary.source_of(account))
    else {
        return Ok(present.data);
    };
    let mut value = random::word(cheats.rng());
    if let Some(Source { drawn, .. }) = state(cheats).and_then(|arbitrary| arbitrary.sources.get_mut(&source))
    {
        match drawn.get(&slot) {
            Some(earlier) if source != account => value = *earlier,
            _ => {
                drawn.insert(slot, value);
                journal.load_account(source)?;
                journal.sstore(source, slot, value)?;
            }
        }
    }
    // Under isolation even the running account can be cold.
    journal.load_account(account)?;
    journal.sstore(account, slot, value)?;
    Ok(value)
}
