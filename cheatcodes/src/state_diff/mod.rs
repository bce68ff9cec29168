//! Recording every access to accounts and storage, and describing what changed.

mod layout;
mod slot;
mod summary;

use crate::{Cx, Result, Table, budget::Budget, operands::operands};
use alloy_primitives::{Address, Bytes, U256};
use revm::{
    bytecode::opcode::{BALANCE, EXTCODECOPY, EXTCODEHASH, EXTCODESIZE, SELFDESTRUCT, SLOAD, SSTORE},
    context::JournalTr,
    interpreter::{
        CallInputs, CallScheme, CreateInputs, CreateOutcome, Interpreter, InterpreterResult,
        interpreter_types::Jumps,
    },
    state::AccountInfo,
};
use skribe_cheatcodes_spec::Vm::{AccountAccessKind as Kind, *};
use skribe_evm::{Context, Evm, OpcodeSet};

pub(crate) const WATCHED: OpcodeSet =
    OpcodeSet::of(&[SLOAD, SSTORE, BALANCE, EXTCODECOPY, EXTCODEHASH, EXTCODESIZE, SELFDESTRUCT]);

pub(crate) fn register(table: &mut Table) {
    table.add(|cx, _: startStateDiffRecordingCall| {
        let state = cx.occasional_mut();
        state.access_log = Some(AccessLog::default());
        // The keys give mapping entries their names.
        state.mappings.get_or_insert_default();
        Ok(())
    });
    // As under Forge, recording goes on, and so does its effect on gas.
    table.add(|cx, _: stopAndReturnStateDiffCall| {
        let log = cx.occasional_mut().access_log.replace(AccessLog::default()).unwrap_or_default();
        Ok(Vec::from_iter(log.frames.into_iter().flatten()))
    });
    table.add(|cx, _: getStorageAccessesCall| {
        Ok(Vec::from_iter(recorded(cx).flat_map(|access| access.storageAccesses.iter().cloned())))
    });
    table.add(|cx, _: getStateDiffCall| Ok(summary::Summary::of(cx)?.to_string()));
    table.add(|cx, _: getStateDiffJsonCall| Ok(serde_json::to_string(&summary::Summary::of(cx)?)?));
    table.add(|cx, c: getStorageSlotsCall| layout::slots_of(cx, c.target, &c.variableName));
}

fn recorded<'a>(cx: &'a Cx<'_>) -> impl Iterator<Item = &'a AccountAccess> {
    cx.occasional()
        .and_then(|state| state.access_log.as_ref())
        .into_iter()
        .flat_map(|log| &log.frames)
        .flatten()
}

#[derive(Clone, Debug, Default)]
pub(crate) struct AccessLog {
    /// For each open frame, its own access and then all that happened inside it.
    frames: Vec<Vec<AccountAccess>>,
}

impl AccessLog {
    pub(crate) fn start_call(
        &mut self,
        ctx: &mut Context,
        call: &CallInputs,
        budget: &mut Budget,
    ) -> Result<()> {
        budget.keep(size_of::<AccountAccess>() + call.input.len());
        let kind = match call.scheme {
            CallScheme::Call => Kind::Call,
            CallScheme::CallCode => Kind::CallCode,
            CallScheme::DelegateCall => Kind::DelegateCall,
            CallScheme::StaticCall => Kind::StaticCall,
        };
        self.frames.push(vec![AccountAccess {
            account: call.bytecode_address,
            value: call.call_value(),
            data: call.input.bytes(ctx),
            newBalance: U256::ZERO,
            newNonce: 0,
            ..look_at(ctx, kind, call.caller, call.target_address)?
        }]);
        Ok(())
    }

    pub(crate) fn start_create(&mut self, ctx: &Context, create: &CreateInputs, budget: &mut Budget) {
        budget.keep(size_of::<AccountAccess>() + create.init_code().len());
        let nonce = ctx.journaled_state.state.get(&create.caller()).map_or(0, |creator| creator.info.nonce);
        // On a copy, since the inputs remember the first address that they are asked for.
        let created = skribe_evm::created_address(create, nonce);
        self.frames.push(vec![AccountAccess {
            initialized: true,
            value: create.value(),
            data: create.init_code().clone(),
            newNonce: 1,
            ..blank(ctx, Kind::Create, create.caller(), created)
        }]);
    }

    pub(crate) fn end_call(&mut self, evm: &mut Evm, target: Address, result: &InterpreterResult) {
        self.end_frame(evm, Some(target), result, |_, _| {});
    }

    pub(crate) fn end_create(&mut self, evm: &mut Evm, outcome: &CreateOutcome) {
        self.end_frame(evm, outcome.address, &outcome.result, |access, created| {
            access.deployedCode = created.code.as_ref().map(|code| code.original_bytes()).unwrap_or_default();
        });
    }

    /// As under Forge, the innermost list is closed even if the frame that ended had opened none.
    fn end_frame(
        &mut self,
        evm: &mut Evm,
        account: Option<Address>,
        result: &InterpreterResult,
        complete: impl FnOnce(&mut AccountAccess, &AccountInfo),
    ) {
        let Some(mut accesses) = self.frames.pop_if(|_| evm.depth() > 0) else { return };
        for access in accesses.iter_mut().filter(|_| result.is_revert()) {
            access.reverted = true;
            access.storageAccesses.iter_mut().for_each(|access| access.reverted = true);
        }
        if let Some(own) = accesses.first_mut().filter(|own| own.depth == evm.depth() as u64)
            && let Some(address) = account
            && let Ok(account) = evm.ctx_mut().journaled_state.load_account(address)
        {
            (own.newBalance, own.newNonce) = (account.info.balance, account.info.nonce);
            complete(own, &account.info);
        }
        self.extend(accesses);
    }

    fn extend(&mut self, accesses: Vec<AccountAccess>) {
        match self.frames.last_mut() {
            Some(frame) => frame.extend(accesses),
            None => self.frames.push(accesses),
        }
    }

    /// Loads what the opcode is about to load, which makes it warm, as under Forge.
    pub(crate) fn before_opcode(
        &mut self,
        ctx: &mut Context,
        interpreter: &Interpreter,
        budget: &mut Budget,
    ) {
        let (this, Some([operand])) = (interpreter.input.target_address, operands(interpreter)) else {
            return;
        };
        let other = Address::from_word(operand.into());
        let in_frame = !self.frames.is_empty();
        let opcode = interpreter.bytecode.opcode();
        budget.keep(match opcode {
            SLOAD | SSTORE => size_of::<StorageAccess>() * usize::from(in_frame),
            _ => size_of::<AccountAccess>() * usize::from(WATCHED.contains(opcode)),
        });
        // State that cannot be read fails the opcode itself.
        _ = match (opcode, operands(interpreter)) {
            (SLOAD, _) if in_frame => self.see_storage(ctx, this, operand, None),
            (SSTORE, Some([slot, value])) if in_frame => self.see_storage(ctx, this, slot, Some(value)),
            (SELFDESTRUCT, _) if in_frame => self.see_self_destruct(ctx, this, other),
            (BALANCE, _) => self.see_query(ctx, Kind::Balance, this, other),
            (EXTCODECOPY, _) => self.see_query(ctx, Kind::Extcodecopy, this, other),
            (EXTCODEHASH, _) => self.see_query(ctx, Kind::Extcodehash, this, other),
            (EXTCODESIZE, _) => self.see_query(ctx, Kind::Extcodesize, this, other),
            _ => Ok(()),
        };
    }

    fn see_query(
        &mut self,
        ctx: &mut Context,
        kind: Kind,
        accessor: Address,
        account: Address,
    ) -> Result<()> {
        self.extend(vec![look_at(ctx, kind, accessor, account)?]);
        Ok(())
    }

    fn see_self_destruct(&mut self, ctx: &mut Context, this: Address, heir: Address) -> Result<()> {
        let before = look_at(ctx, Kind::SelfDestruct, this, heir)?;
        let value = ctx.journaled_state.load_account(this)?.info.balance;
        self.extend(vec![AccountAccess {
            value,
            newBalance: before.oldBalance.wrapping_add(value),
            ..before
        }]);
        Ok(())
    }

    /// Storage is listed under the frame's own access, or after other accesses under one that resumes it.
    fn see_storage(
        &mut self,
        ctx: &mut Context,
        account: Address,
        slot: U256,
        written: Option<U256>,
    ) -> Result<()> {
        // Under isolation even the running account can be cold.
        ctx.journaled_state.load_account(account)?;
        let previous = ctx.journaled_state.sload(account, slot)?.data;
        let depth = ctx.journaled_state.depth as u64;
        let Some(frame) = self.frames.last_mut() else { return Ok(()) };
        match frame.as_slice() {
            [own, ..] if own.depth >= depth => return Ok(()),
            [own, .., last] if !matches!(last.kind, Kind::Resume) => frame.push(AccountAccess {
                chainInfo: own.chainInfo.clone(),
                initialized: own.initialized,
                reverted: own.reverted,
                depth: own.depth,
                ..blank(ctx, Kind::Resume, own.accessor, own.account)
            }),
            _ => {}
        }
        if let Some(last) = frame.last_mut() {
            last.storageAccesses.push(StorageAccess {
                account,
                slot: slot.into(),
                isWrite: written.is_some(),
                previousValue: previous.into(),
                newValue: written.unwrap_or(previous).into(),
                reverted: false,
            });
        }
        Ok(())
    }
}

/// An access that finds the account as it is now, and leaves it so.
fn look_at(ctx: &mut Context, kind: Kind, accessor: Address, account: Address) -> Result<AccountAccess> {
    let blank = blank(ctx, kind, accessor, account);
    let info = &ctx.journaled_state.load_account(account)?.data.info;
    Ok(AccountAccess {
        initialized: info.exists(),
        oldBalance: info.balance,
        newBalance: info.balance,
        oldNonce: info.nonce,
        newNonce: info.nonce,
        ..blank
    })
}

fn blank(ctx: &Context, kind: Kind, accessor: Address, account: Address) -> AccountAccess {
    AccountAccess {
        chainInfo: ChainInfo {
            forkId: U256::from(ctx.journaled_state.database.fork_id),
            chainId: U256::from(ctx.cfg.chain_id),
        },
        kind,
        account,
        accessor,
        initialized: false,
        oldBalance: U256::ZERO,
        newBalance: U256::ZERO,
        deployedCode: Bytes::new(),
        value: U256::ZERO,
        data: Bytes::new(),
        reverted: false,
        storageAccesses: Vec::new(),
        depth: ctx.journaled_state.depth as u64,
        oldNonce: 0,
        newNonce: 0,
    }
}
