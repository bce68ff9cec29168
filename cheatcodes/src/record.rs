//! Recording storage accesses and logs.

use crate::{Cx, Table, budget::Budget};
use alloy_primitives::{Address, B256};
use revm::{
    bytecode::opcode::{SLOAD, SSTORE},
    interpreter::{Interpreter, interpreter_types::Jumps},
};
use skribe_cheatcodes_spec::Vm::*;
use skribe_evm::OpcodeSet;

pub(crate) fn register(table: &mut Table) {
    table.add(|cx, _: recordCall| {
        let recorders = &mut cx.cheats.state.active.recorders;
        cx.cheats.record.budget.release(size_of_val(&recorders.accesses[..]));
        recorders.records_accesses = true;
        recorders.accesses.clear();
        Ok(())
    });
    table.add(|cx, _: stopRecordCall| {
        cx.active().recorders.records_accesses = false;
        Ok(())
    });
    table.add(|cx, c: accessesCall| {
        let accesses = &cx.cheats.state.active.recorders.accesses;
        cx.cheats.record.budget.search(accesses);
        let all = accesses.iter().filter(|access| access.account == c.target);
        // A write counts as a read too.
        let reads = all.clone().map(|access| access.slot).collect();
        Ok((reads, all.filter(|access| access.is_write).map(|access| access.slot).collect()))
    });

    table.add(|cx, _: recordLogsCall| {
        cx.active().recorders.logs = Some(Vec::new());
        Ok(())
    });
    table.add(|cx, _: getRecordedLogsCall| Ok(take_logs(cx)));
    table.add(|cx, _: getRecordedLogsJsonCall| {
        let as_json = |log: Log| {
            serde_json::json!({ "topics": log.topics, "data": log.data, "emitter": log.emitter.to_string() })
        };
        Ok(serde_json::Value::from_iter(take_logs(cx).into_iter().map(as_json)).to_string())
    });
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Recorders {
    records_accesses: bool,
    accesses: Vec<SlotAccess>,
    logs: Option<Vec<Log>>,
}

#[derive(Clone, Copy, Debug)]
struct SlotAccess {
    account: Address,
    slot: B256,
    is_write: bool,
}

/// Hands over the logs so far, and records from here on.
fn take_logs(cx: &mut Cx<'_>) -> Vec<Log> {
    cx.active().recorders.logs.replace(Vec::new()).unwrap_or_default()
}

impl Recorders {
    pub(crate) fn is_empty(&self) -> bool {
        let Self { records_accesses, accesses, logs } = self;
        !records_accesses && accesses.is_empty() && logs.is_none()
    }

    #[inline]
    pub(crate) fn watched(&self) -> OpcodeSet {
        const STORAGE: OpcodeSet = OpcodeSet::of(&[SLOAD, SSTORE]);
        STORAGE.when(self.records_accesses)
    }

    #[inline]
    pub(crate) fn before_opcode(&mut self, interpreter: &Interpreter, budget: &mut Budget) {
        if self.records_accesses
            && let opcode @ (SLOAD | SSTORE) = interpreter.bytecode.opcode()
            && let Ok(slot) = interpreter.stack.peek(0)
        {
            budget.keep(size_of::<SlotAccess>());
            let account = interpreter.input.target_address;
            self.accesses.push(SlotAccess { account, slot: slot.into(), is_write: opcode == SSTORE });
        }
    }

    pub(crate) fn see_log(&mut self, log: &alloy_primitives::Log) {
        if let Some(logs) = &mut self.logs {
            logs.push(Log {
                topics: log.topics().to_vec(),
                data: log.data.data.clone(),
                emitter: log.address,
            });
        }
    }
}
