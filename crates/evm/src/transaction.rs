//! Transactions, through revm's handler.

use crate::{Evm, EvmError, Hooks, Root, remote::failure};
use alloy_primitives::{Address, Bytes, TxKind, U256};
use revm::{
    context::{
        Cfg, JournalTr, TxEnv,
        journaled_state::account::JournaledAccountTr,
        result::{ExecutionResult, HaltReason, InvalidTransaction},
    },
    handler::{FrameResult, Handler, post_execution, pre_execution, validation},
    interpreter::{InitialAndFloorGas, InstructionResult, interpreter_action::FrameInit},
    primitives::hardfork::SpecId,
};

/// A call or deployment made by the test runner. It pays no fee, and a call uses up no nonce.
#[derive(Clone, Debug)]
pub struct Message {
    pub from: Address,
    pub to: TxKind,
    pub data: Bytes,
    pub value: U256,
}

impl Message {
    pub fn call(from: Address, to: Address, data: impl Into<Bytes>) -> Self {
        Self { from, to: TxKind::Call(to), data: data.into(), value: U256::ZERO }
    }

    pub fn create(from: Address, code: Bytes) -> Self {
        Self { from, to: TxKind::Create, data: code, value: U256::ZERO }
    }
}

/// How a transaction ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Receipt {
    pub status: InstructionResult,
    pub output: Bytes,
    /// What the sender would pay for: intrinsic gas included, refund deducted.
    pub gas_used: u64,
    pub refund: u64,
    pub intrinsic_gas: u64,
    pub created: Option<Address>,
}

impl Receipt {
    /// The figure that a test reports.
    pub fn execution_gas(&self) -> u64 {
        self.gas_used.saturating_sub(self.intrinsic_gas)
    }
}

impl Evm {
    /// Runs `message` as a fresh transaction. Its changes stay in the journal until the next one
    /// starts, and are lost unless [`Evm::commit`] comes first.
    pub fn send(&mut self, hooks: &mut dyn Hooks, message: Message) -> Result<Receipt, EvmError> {
        self.start_afresh();
        if let Some(shadow) = &mut self.shadow {
            shadow.start_transaction();
        }
        let ctx = &mut self.revm.ctx;
        ctx.tx = TxEnv {
            tx_type: 0,
            caller: message.from,
            kind: message.to,
            data: message.data,
            value: message.value,
            gas_limit: self.gas_limit,
            gas_price: ctx.tx.gas_price,
            chain_id: Some(ctx.cfg.chain_id),
            // `TxEnv::default` builds and validates a whole transaction.
            nonce: 0,
            access_list: Default::default(),
            gas_priority_fee: None,
            blob_hashes: Vec::new(),
            max_fee_per_blob_gas: 0,
            authorization_list: Vec::new(),
        };
        failure::guard(|| Transaction::new(hooks, Root::Hooked, Rules::Runner).receipt(self))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rules {
    /// A [`Message`].
    Runner,
    /// A transaction as a chain would validate and charge it.
    Chain,
}

pub(crate) struct Transaction<'a> {
    hooks: &'a mut dyn Hooks,
    root: Root,
    rules: Rules,
    intrinsic_gas: std::cell::Cell<u64>,
}

impl<'a> Transaction<'a> {
    pub(crate) fn new(hooks: &'a mut dyn Hooks, root: Root, rules: Rules) -> Self {
        Self { hooks, root, rules, intrinsic_gas: 0.into() }
    }

    pub(crate) fn receipt(mut self, evm: &mut Evm) -> Result<Receipt, EvmError> {
        let result = self.run(evm)?;
        if !evm.ctx().tx.access_list.is_empty() {
            // An access list that a cheatcode attached along the way counts as intrinsic gas.
            self.validate_initial_tx_gas(evm)?;
        }
        let (gas_used, created) = (result.gas().tx_gas_used(), result.created_address());
        let (status, output, refund) = match result {
            ExecutionResult::Success { reason, output, gas, .. } => {
                (reason.into(), output.into_data(), gas.final_refunded())
            }
            ExecutionResult::Revert { output, .. } => (InstructionResult::Revert, output, 0),
            ExecutionResult::Halt { reason, .. } => (reason.into(), Bytes::new(), 0),
        };
        Ok(Receipt { status, output, gas_used, refund, intrinsic_gas: self.intrinsic_gas.get(), created })
    }
}

/// What a call without lists costs before it runs, if it can afford that. revm counts the zeros of its data
/// twice, and slowly.
fn plain_call_gas(crate::Context { tx, cfg, .. }: &crate::Context) -> Option<InitialAndFloorGas> {
    let has_lists = !tx.access_list.is_empty() || !tx.authorization_list.is_empty();
    if has_lists || tx.kind.is_create() || cfg.spec.is_enabled_in(SpecId::AMSTERDAM) {
        return None;
    }
    let (prices, zeros) = (&cfg.gas_params, memchr::memchr_iter(0, &tx.data).count() as u64);
    let tokens = zeros + (tx.data.len() as u64 - zeros) * prices.tx_token_non_zero_byte_multiplier();
    let initial = prices.tx_base_stipend() + tokens * prices.tx_token_cost();
    let floor = prices.tx_floor_cost_with_tokens(tokens);
    (initial.max(floor) <= tx.gas_limit).then(|| InitialAndFloorGas::new(initial, floor))
}

impl Handler for Transaction<'_> {
    type Evm = Evm;
    type Error = EvmError;
    type HaltReason = HaltReason;

    fn validate_env(&self, evm: &mut Evm) -> Result<(), EvmError> {
        let ctx = evm.ctx_mut();
        let (gas_limit, cap) = (ctx.tx.gas_limit, ctx.cfg.tx_gas_limit_cap());
        match self.rules {
            Rules::Chain => validation::validate_env(ctx),
            Rules::Runner if gas_limit > cap => {
                Err(InvalidTransaction::TxGasLimitGreaterThanCap { gas_limit, cap }.into())
            }
            Rules::Runner if ctx.tx.kind.is_create() && ctx.tx.data.len() > ctx.cfg.max_initcode_size() => {
                Err(InvalidTransaction::CreateInitCodeSizeLimit.into())
            }
            Rules::Runner => Ok(()),
        }
    }

    fn validate_initial_tx_gas(&self, evm: &mut Evm) -> Result<InitialAndFloorGas, EvmError> {
        let crate::Context { tx, cfg, .. } = evm.ctx();
        let gas = match plain_call_gas(evm.ctx()).filter(|_| evm.translates) {
            Some(gas) => gas,
            None => validation::validate_initial_tx_gas_with_gas_params(
                tx,
                cfg.spec,
                &cfg.gas_params,
                false,
                cfg.enable_amsterdam_eip8037,
                cfg.tx_gas_limit_cap(),
                None,
            )?,
        };
        self.intrinsic_gas.set(gas.initial_total_gas());
        Ok(gas)
    }

    fn validate_against_state_and_deduct_caller(
        &self,
        evm: &mut Evm,
        _: &mut InitialAndFloorGas,
    ) -> Result<(), EvmError> {
        let ctx = &mut evm.revm.ctx;
        match self.rules {
            Rules::Chain => pre_execution::validate_against_state_and_deduct_caller(ctx),
            Rules::Runner => {
                if let (true, TxKind::Call(target)) = (evm.translates, ctx.tx.kind) {
                    evm.tier.loader.account(ctx, target);
                    evm.tier.loader.account(ctx, ctx.tx.caller);
                }
                ctx.journaled_state.load_account_mut(ctx.tx.caller)?.touch();
                Ok(())
            }
        }
    }

    #[inline]
    fn run_exec_loop(&mut self, evm: &mut Evm, first: FrameInit) -> Result<FrameResult, EvmError> {
        // What isolated calls change is not journaled, so only a copy can undo it.
        let before = (evm.isolate && self.rules == Rules::Runner).then(|| evm.journal().state.clone());
        let result = evm.run_frames(self.hooks, first.frame_input, first.depth, self.root)?;
        if let Some(before) = before.filter(|_| !result.instruction_result().is_ok()) {
            evm.journal_mut().state = before;
        }
        Ok(result)
    }

    fn reimburse_caller(&self, evm: &mut Evm, result: &mut FrameResult) -> Result<(), EvmError> {
        if evm.ctx().tx.gas_price != 0 {
            post_execution::reimburse_caller(evm.ctx_mut(), result.gas(), U256::ZERO)?;
        }
        Ok(())
    }

    fn reward_beneficiary(&self, evm: &mut Evm, result: &mut FrameResult) -> Result<(), EvmError> {
        if evm.ctx().tx.gas_price != 0 {
            post_execution::reward_beneficiary(evm.ctx_mut(), result.gas())?;
        }
        Ok(())
    }
}
