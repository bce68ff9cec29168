//! Transactions, through revm's handler.

use crate::{Evm, EvmError, Hooks, Root, remote::failure};
use alloy_primitives::{Address, Bytes, TxKind, U256};
use revm::{
    context::{
        Cfg, JournalTr, LocalContextTr, TxEnv,
        journaled_state::account::JournaledAccountTr,
        result::{ExecutionResult, HaltReason, InvalidTransaction},
    },
    context_interface::context::take_error,
    handler::{FrameResult, Handler, post_execution, pre_execution, validation},
    interpreter::{
        CallInput, CallInputs, CallScheme, CallValue, FrameInput, InitialAndFloorGas, InstructionResult,
        SuccessOrHalt, interpreter_action::FrameInit,
    },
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
    /// What its code used, before any refund and without the floor on the price of calldata.
    pub code_gas: u64,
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
        self.ctx().chain.check_budget()?;
        self.transact(hooks, message).inspect(|receipt| self.ctx().chain.charge(receipt.gas_used))
    }

    #[inline]
    fn transact(&mut self, hooks: &mut dyn Hooks, message: Message) -> Result<Receipt, EvmError> {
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
        failure::guard(|| {
            let mut transaction = Transaction::new(hooks, Root::Hooked, Rules::Runner);
            match plain_call(self) {
                Some((call, intrinsic)) => transaction.plain_receipt(self, call, intrinsic),
                None => transaction.receipt(self),
            }
        })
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
        let intrinsic_gas = self.final_intrinsic_gas(evm)?;
        let code_gas = result.gas().total_gas_spent().saturating_sub(intrinsic_gas);
        let (gas_used, created) = (result.gas().tx_gas_used(), result.created_address());
        let (status, output, refund) = match result {
            ExecutionResult::Success { reason, output, gas, .. } => {
                (reason.into(), output.into_data(), gas.final_refunded())
            }
            ExecutionResult::Revert { output, .. } => (InstructionResult::Revert, output, 0),
            ExecutionResult::Halt { reason, .. } => (reason.into(), Bytes::new(), 0),
        };
        Ok(Receipt { status, output, gas_used, refund, intrinsic_gas, code_gas, created })
    }

    /// Like [`Self::receipt`], without the phases that a [`plain_call`] has no use for.
    fn plain_receipt(
        &mut self,
        evm: &mut Evm,
        call: Box<CallInputs>,
        intrinsic: InitialAndFloorGas,
    ) -> Result<Receipt, EvmError> {
        self.intrinsic_gas.set(intrinsic.initial_total_gas());
        let mut gas = self.tx_gas(evm, &intrinsic);
        let run = || {
            self.load_accounts(evm)?;
            let mut result = evm.run_frames(self.hooks, FrameInput::Call(call), 0, self.root)?;
            self.last_frame_result(evm, &mut result, &mut gas)?;
            let paid = self.post_execution(evm, &mut result, intrinsic, 0)?;
            take_error::<EvmError, _>(&mut evm.ctx_mut().error)?;
            let output = std::mem::take(&mut result.interpreter_result_mut().output);
            let (status, output, refund) =
                match SuccessOrHalt::<HaltReason>::from(result.instruction_result()) {
                    SuccessOrHalt::Success(reason) => (reason.into(), output, paid.final_refunded()),
                    SuccessOrHalt::Halt(reason) => (reason.into(), Bytes::new(), 0),
                    _ => (InstructionResult::Revert, output, 0),
                };
            let intrinsic_gas = self.final_intrinsic_gas(evm)?;
            let code_gas = paid.total_gas_spent().saturating_sub(intrinsic_gas);
            Ok(Receipt {
                status,
                output,
                gas_used: paid.tx_gas_used(),
                refund,
                intrinsic_gas,
                code_gas,
                created: None,
            })
        };
        let receipt = run();
        evm.ctx_mut().local.clear();
        match receipt {
            Ok(_) => evm.journal_mut().commit_tx(),
            Err(_) => evm.journal_mut().discard_tx(),
        }
        receipt
    }

    /// An access list that a cheatcode attached along the way counts too.
    fn final_intrinsic_gas(&self, evm: &mut Evm) -> Result<u64, EvmError> {
        if !evm.ctx().tx.access_list.is_empty() {
            self.validate_initial_tx_gas(evm)?;
        }
        Ok(self.intrinsic_gas.get())
    }
}

/// The first frame and the intrinsic gas of the message in `evm`, if it is a valid call of the usual kind.
fn plain_call(evm: &mut Evm) -> Option<(Box<CallInputs>, InitialAndFloorGas)> {
    let (ctx, loader) = (&mut evm.revm.ctx, &evm.tier.loader);
    let crate::Context { tx, cfg, .. } = &*ctx;
    let (caller, target, gas_limit) = (tx.caller, *tx.kind.to()?, tx.gas_limit);
    // revm counts the zeros twice, and slowly.
    let (prices, zeros) = (&cfg.gas_params, memchr::memchr_iter(0, &tx.data).count() as u64);
    let tokens = zeros + (tx.data.len() as u64 - zeros) * prices.tx_token_non_zero_byte_multiplier();
    let initial = prices.tx_base_stipend() + tokens * prices.tx_token_cost();
    let floor = prices.tx_floor_cost_with_tokens(tokens);
    let is_valid = (initial.max(floor)..=cfg.tx_gas_limit_cap()).contains(&gas_limit);
    if !is_valid || !evm.translates || evm.isolate || cfg.spec.is_enabled_in(SpecId::AMSTERDAM) {
        return None;
    }
    let info = &loader.account(ctx, target)?.0.info;
    let known_bytecode = (info.code_hash, info.code.clone()?);
    loader.account(ctx, caller)?.0.mark_touch();
    let call = Box::new(CallInputs {
        input: CallInput::Bytes(ctx.tx.data.clone()),
        return_memory_offset: 0..0,
        gas_limit: gas_limit - initial,
        reservoir: 0,
        bytecode_address: target,
        known_bytecode,
        target_address: target,
        caller,
        value: CallValue::Transfer(ctx.tx.value),
        scheme: CallScheme::Call,
        is_static: false,
        charged_new_account_state_gas: false,
    });
    Some((call, InitialAndFloorGas::new(initial, floor)))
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
        let cap = cfg.tx_gas_limit_cap();
        let gas = validation::validate_initial_tx_gas_with_gas_params(
            tx,
            cfg.spec,
            &cfg.gas_params,
            false,
            cfg.enable_amsterdam_eip8037,
            cap,
            None,
        )?;
        self.intrinsic_gas.set(gas.initial_total_gas());
        Ok(gas)
    }

    fn validate_against_state_and_deduct_caller(
        &self,
        evm: &mut Evm,
        _: &mut InitialAndFloorGas,
    ) -> Result<(), EvmError> {
        let ctx = evm.ctx_mut();
        match self.rules {
            Rules::Chain => pre_execution::validate_against_state_and_deduct_caller(ctx),
            Rules::Runner => {
                ctx.journaled_state.load_account_mut(ctx.tx.caller)?.touch();
                Ok(())
            }
        }
    }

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
