//! Calls that are answered without running their target.

use crate::{Cx, Result, State, Table};
use alloy_primitives::{Address, Bytes, U256, map::AddressMap};
use revm::{
    context::JournalTr,
    interpreter::{CallInputs, InstructionResult},
    state::Bytecode,
};
use skribe_cheatcodes_spec::Vm::*;
use skribe_evm::Evm;
use std::collections::VecDeque;

pub(crate) fn register(table: &mut Table) {
    use InstructionResult::{Return, Revert};

    table.add(|cx, c: mockCall_0Call| mock(cx, c.callee, c.data, None, Return, [c.returnData]));
    table.add(|cx, c: mockCall_1Call| mock(cx, c.callee, c.data, Some(c.msgValue), Return, [c.returnData]));
    table.add(|cx, c: mockCall_2Call| mock(cx, c.callee, c.data, None, Return, [c.returnData]));
    table.add(|cx, c: mockCall_3Call| mock(cx, c.callee, c.data, Some(c.msgValue), Return, [c.returnData]));
    table.add(|cx, c: mockCalls_0Call| mock(cx, c.callee, c.data, None, Return, c.returnData));
    table.add(|cx, c: mockCalls_1Call| mock(cx, c.callee, c.data, Some(c.msgValue), Return, c.returnData));
    table.add(|cx, c: mockCallRevert_0Call| mock(cx, c.callee, c.data, None, Revert, [c.revertData]));
    table.add(|cx, c: mockCallRevert_1Call| {
        mock(cx, c.callee, c.data, Some(c.msgValue), Revert, [c.revertData])
    });
    table.add(|cx, c: mockCallRevert_2Call| mock(cx, c.callee, c.data, None, Revert, [c.revertData]));
    table.add(|cx, c: mockCallRevert_3Call| {
        mock(cx, c.callee, c.data, Some(c.msgValue), Revert, [c.revertData])
    });
    table.add(|cx, c: mockFunctionCall| {
        let swaps = cx.cheats.state.stored_mut().mocks.functions.entry(c.callee).or_default();
        cx.cheats.record.budget.search(&*swaps);
        swaps.retain(|(calldata, _)| *calldata != c.data);
        swaps.push((c.data, c.target));
        Ok(())
    });
    table.add(|cx, _: clearMockedCallsCall| {
        cx.state_mut().mocks.calls.clear();
        Ok(())
    });
}

/// Mocks by the address whose code would have run.
#[derive(Clone, Debug, Default)]
pub(crate) struct Mocks {
    calls: AddressMap<Vec<MockedCall>>,
    /// Whole calldata or a selector, and the address whose code runs for it instead.
    functions: AddressMap<Vec<(Bytes, Address)>>,
}

#[derive(Clone, Debug)]
struct MockedCall {
    prefix: Bytes,
    value: Option<U256>,
    status: InstructionResult,
    /// Handed out in order; the last one stays.
    outputs: VecDeque<Bytes>,
}

fn mock(
    cx: &mut Cx<'_>,
    callee: Address,
    prefix: impl Into<Bytes>,
    value: Option<U256>,
    status: InstructionResult,
    outputs: impl Into<VecDeque<Bytes>>,
) -> Result<()> {
    // Solidity refuses to call an address without code.
    if cx.account(callee)?.info.is_empty_code_hash() {
        cx.evm.journal_mut().set_code(callee, Bytecode::new_legacy(Bytes::from_static(&[0])));
    }
    let prefix = prefix.into();
    let mocks = cx.cheats.state.stored_mut().mocks.calls.entry(callee).or_default();
    cx.cheats.record.budget.search(&*mocks);
    mocks.retain(|mock| (&mock.prefix, mock.value) != (&prefix, value));
    mocks.push(MockedCall { prefix, value, status, outputs: outputs.into() });
    Ok(())
}

impl Mocks {
    /// Applies `mockFunction`.
    #[inline]
    pub(crate) fn swap_code(&self, evm: &mut Evm, call: &mut CallInputs) -> Result<()> {
        let Some(swaps) = self.functions.get(&call.bytecode_address) else { return Ok(()) };
        let swap_for = |key: &[u8]| swaps.iter().find(|(mocked, _)| mocked == key);
        let swap = {
            let calldata = call.input.as_bytes(evm.ctx());
            swap_for(&calldata).or_else(|| swap_for(calldata.get(..4)?))
        };
        if let Some((_, source)) = swap {
            let info = &evm.ctx_mut().journaled_state.load_account_with_code(*source)?.info;
            call.bytecode_address = *source;
            call.known_bytecode = (info.code_hash, info.code.clone().unwrap_or_default());
        }
        Ok(())
    }
}

/// Returns how a mocked call ends. Unless it reverts, it still moves its value.
#[inline]
pub(crate) fn answer(
    state: &mut State,
    evm: &mut Evm,
    call: &CallInputs,
) -> Option<(InstructionResult, Bytes)> {
    let mocks = state.stored.mocks.calls.get(&call.bytecode_address)?;
    let (index, mock) = {
        let calldata = call.input.as_bytes(evm.ctx());
        let fits = |mock: &MockedCall| {
            calldata.starts_with(&mock.prefix)
                && mock.value.is_none_or(|value| call.transfer_value() == Some(value))
        };
        let candidates = mocks.iter().enumerate().filter(|(_, mock)| fits(mock));
        candidates.max_by_key(|(_, mock)| (mock.prefix.len(), mock.value.is_some()))?
    };
    let (status, output) = (mock.status, mock.outputs.front()?.clone());

    if let Some(value) = call.transfer_value() {
        let journal = evm.journal_mut();
        let checkpoint = journal.checkpoint();
        let refusal = journal.transfer_loaded(call.caller, call.target_address, value);
        if refusal.is_none() && status.is_ok() {
            journal.checkpoint_commit();
        } else {
            journal.checkpoint_revert(checkpoint);
        }
        if let Some(refusal) = refusal {
            return Some((refusal.into(), Bytes::new()));
        }
    }
    if mock.outputs.len() > 1 {
        state.stored_mut().mocks.calls.get_mut(&call.bytecode_address)?[index].outputs.pop_front();
    }
    Some((status, output))
}
