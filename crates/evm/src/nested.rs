//! Execution that starts while other frames are open: for cheatcodes, and for isolation.

use crate::{
    Evm, EvmError, Hooks, Journal, Receipt,
    frames::frame_result,
    stack::FrameStack,
    transaction::{Rules, Transaction},
    warmth::{cool, warm_slot},
};
use alloy_primitives::{Address, Bytes, TxKind};
use revm::{
    context::{LocalContext, LocalContextTr, TxEnv, result::EVMError},
    handler::FrameResult,
    interpreter::{CallScheme, CreateScheme, FrameInput, Gas, InstructionResult, InterpreterResult},
    state::{AccountStatus, EvmState},
};
use std::mem;

const BASE_TRANSACTION_GAS: u64 = 21_000;

/// Whether the hooks and the tracer see the first frame of a transaction.
#[derive(Clone, Copy, Debug)]
pub enum Root {
    Hooked,
    /// They have seen it already, as a call or a cheatcode. Its code sees `origin` as `tx.origin`.
    Unhooked {
        origin: Address,
    },
}

/// The frames and memory of one execution, kept for reuse.
#[derive(Default)]
pub(crate) struct Workspace {
    frames: FrameStack,
    memory: LocalContext,
}

impl Evm {
    /// Runs a call or create as if the innermost open frame had made it.
    pub fn run_frame(&mut self, hooks: &mut dyn Hooks, input: FrameInput) -> Result<FrameResult, EvmError> {
        self.in_new_workspace(|evm| evm.run_frames(hooks, input, evm.depth(), Root::Hooked))
    }

    /// Runs `tx` under the chain's rules on a journal of its own, which starts as `state` with
    /// `depth` frames open. Returns the state that it left, without applying it.
    pub fn run_transaction(
        &mut self,
        hooks: &mut dyn Hooks,
        tx: TxEnv,
        (state, depth): (EvmState, usize),
        root: Root,
    ) -> Result<(Receipt, EvmState), EvmError> {
        let inner = Journal { state, depth, ..Journal::new() };
        let outer_journal = mem::replace(self.journal_mut(), inner);
        let outer_tx = mem::replace(&mut self.ctx_mut().tx, tx);
        let outer_prices = self.update_opcode_prices();
        let receipt = self.in_new_workspace(|evm| Transaction::new(hooks, root, Rules::Chain).receipt(evm));
        if let Some(prices) = outer_prices {
            self.revm.instruction = prices;
        }
        self.ctx_mut().tx = outer_tx;
        let inner = mem::replace(self.journal_mut(), outer_journal);
        Ok((receipt?, inner.state))
    }

    /// Runs `tx` on the current state, priced as a transaction of its own, and keeps its changes.
    pub fn run_isolated(
        &mut self,
        hooks: &mut dyn Hooks,
        tx: TxEnv,
        origin: Address,
    ) -> Result<Receipt, EvmError> {
        let mut state = self.journal().state.clone();
        cool(state.iter_mut(), self.journal());
        for slot in state.values_mut().flat_map(|account| account.storage.values_mut()) {
            slot.original_value = slot.present_value;
        }
        let base_fee = mem::take(&mut self.ctx_mut().block.basefee);
        let was_isolated = mem::replace(&mut self.in_isolated_transaction, true);
        let outcome = self.run_transaction(hooks, tx, (state, 1), Root::Unhooked { origin });
        self.in_isolated_transaction = was_isolated;
        self.ctx_mut().block.basefee = base_fee;
        let (receipt, changes) = outcome?;
        merge(&mut self.journal_mut().state, changes);
        Ok(receipt)
    }

    /// Runs a frame of the test function as a transaction, if it can be one.
    pub(crate) fn isolated(
        &mut self,
        hooks: &mut dyn Hooks,
        input: &FrameInput,
    ) -> Result<Option<FrameResult>, EvmError> {
        if self.in_isolated_transaction || self.depth() != 1 {
            return Ok(None);
        }
        let (caller, kind, data, value, gas_limit) = match input {
            FrameInput::Call(call) if call.scheme == CallScheme::Call => {
                let data = call.input.bytes(self.ctx());
                (call.caller, TxKind::Call(call.target_address), data, call.value.get(), call.gas_limit)
            }
            FrameInput::Create(create) if !matches!(create.scheme(), CreateScheme::Create2 { .. }) => (
                create.caller(),
                TxKind::Create,
                create.init_code().clone(),
                create.value(),
                create.gas_limit(),
            ),
            FrameInput::Call(call) if call.scheme == CallScheme::StaticCall => {
                let mut state = mem::take(&mut self.journal_mut().state);
                cool(state.iter_mut().filter(|(address, _)| !hooks.stays_warm(**address)), self.journal());
                self.journal_mut().state = state;
                return Ok(None);
            }
            _ => return Ok(None),
        };
        let ctx = self.ctx();
        let cap = if ctx.cfg.disable_block_gas_limit { u64::MAX } else { ctx.block.gas_limit };
        let tx = TxEnv {
            caller,
            kind,
            data,
            value,
            gas_limit: gas_limit.saturating_add(BASE_TRANSACTION_GAS).min(cap),
            gas_price: 0,
            chain_id: Some(ctx.cfg.chain_id),
            ..ctx.tx.clone()
        };
        let nonce = self.journal().state.get(&caller).map(|account| account.info.nonce);
        let address = nonce.filter(|_| kind.is_create()).map(|nonce| caller.create(nonce));

        let mut gas = Gas::new(gas_limit);
        let (status, output) = match self.run_isolated(hooks, tx, ctx.tx.caller) {
            Ok(receipt) => {
                gas.set_refund(receipt.refund as i64);
                _ = gas.record_regular_cost(receipt.gas_used);
                (receipt.status, receipt.output)
            }
            Err(EVMError::Transaction(_) | EVMError::Header(_)) => (InstructionResult::Revert, Bytes::new()),
            Err(error) => return Err(error),
        };
        Ok(Some(frame_result(input, InterpreterResult::new(status, output, gas), address)))
    }

    fn in_new_workspace<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let mut workspace = self.spare_workspaces.pop().unwrap_or_default();
        self.swap_workspace(&mut workspace);
        let result = run(self);
        self.swap_workspace(&mut workspace);
        workspace.memory.clear();
        self.spare_workspaces.push(workspace);
        result
    }

    fn swap_workspace(&mut self, workspace: &mut Workspace) {
        mem::swap(&mut self.frames, &mut workspace.frames);
        mem::swap(&mut self.revm.ctx.local, &mut workspace.memory);
    }
}

/// Takes the values of `inner`, while `outer` keeps its own warmth and original values.
fn merge(outer: &mut EvmState, inner: EvmState) {
    for (address, account) in inner {
        let Some(known) = outer.get_mut(&address) else {
            outer.insert(address, account);
            continue;
        };
        known.info = account.info;
        known.status |= account.status - AccountStatus::Cold;
        for (key, slot) in account.storage {
            let known = known.storage.entry(key).or_insert_with(|| slot.clone());
            known.present_value = slot.present_value;
            if !slot.is_cold {
                warm_slot(known, slot.transaction_id);
            }
        }
    }
}
