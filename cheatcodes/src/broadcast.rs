//! Calls as a script would send them. In a test nothing is sent: only senders and nonces change.

use crate::{
    Cx, Result, Table, block::ensure_blobs, context::account_mut, delegation::Attached, keys, prank::Span,
};
use alloy_primitives::{Address, U256};
use revm::{
    context::JournalTr,
    interpreter::{CallInputs, CreateInputs},
};
use skribe_cheatcodes_spec::Vm::*;
use skribe_evm::Evm;

pub(crate) fn register(table: &mut Table) {
    use Span::{NextCall, UntilStopped};

    table.add(|cx, _: broadcast_0Call| start(cx, NextCall, default_signer(cx)));
    table.add(|cx, c: broadcast_1Call| start(cx, NextCall, c.signer));
    table.add(|cx, c: broadcast_2Call| start_with_key(cx, NextCall, c.privateKey));
    table.add(|cx, _: startBroadcast_0Call| start(cx, UntilStopped, default_signer(cx)));
    table.add(|cx, c: startBroadcast_1Call| start(cx, UntilStopped, c.signer));
    table.add(|cx, c: startBroadcast_2Call| start_with_key(cx, UntilStopped, c.privateKey));
    table.add(|cx, _: stopBroadcastCall| {
        ensure!(cx.occasional_mut().broadcasts.current.take().is_some(), "no broadcast in progress to stop");
        Ok(())
    });
    table.add(|cx, _: attachBlobCall| {
        ensure_blobs(cx, "attachBlob")?;
        cx.occasional_mut().broadcasts.has_blob = true;
        Ok(())
    });
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Broadcasts {
    pub current: Option<Broadcast>,
    /// What the next broadcast call carries.
    pub delegations: Vec<Attached>,
    has_blob: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Broadcast {
    pub signer: Address,
    pub span: Span,
    /// The contract whose calls are changed, and the depth that it makes them at.
    setter: Address,
    pub depth: usize,
    origin_before: Address,
}

pub(crate) fn current(cx: &Cx<'_>) -> Option<Broadcast> {
    cx.occasional()?.broadcasts.current
}

fn default_signer(cx: &Cx<'_>) -> Address {
    cx.state().wallets.only().unwrap_or(cx.evm.ctx().tx.caller)
}

fn start(cx: &mut Cx<'_>, span: Span, signer: Address) -> Result<()> {
    let (setter, depth, origin_before) = (cx.caller, cx.evm.depth(), cx.evm.ctx().tx.caller);
    ensure!(
        cx.active().pranks.sender_and_depth(depth).is_none(),
        "you have an active prank; broadcasting and pranks are not compatible"
    );
    ensure!(current(cx).is_none(), "a broadcast is active already");
    cx.account_mut(signer)?;
    cx.occasional_mut().broadcasts.current = Some(Broadcast { signer, span, setter, depth, origin_before });
    Ok(())
}

fn start_with_key(cx: &mut Cx<'_>, span: Span, key: U256) -> Result<()> {
    start(cx, span, keys::address(key)?)?;
    cx.state_mut().wallets.remember(key).map(drop)
}

impl Broadcast {
    /// Makes the signer the origin of a create by `creator`, if the broadcast covers it, and says so.
    pub(crate) fn claims_create(&self, evm: &mut Evm, creator: Address) -> Result<bool> {
        let claims = creator == self.setter && evm.depth() >= self.depth;
        if claims {
            evm.ctx_mut().journaled_state.load_account(self.signer)?;
            evm.ctx_mut().tx.caller = self.signer;
        }
        Ok(claims)
    }
}

impl Broadcasts {
    pub(crate) fn is_idle(&self) -> bool {
        self.current.is_none() && self.delegations.is_empty() && !self.has_blob
    }

    pub(crate) fn apply_to_call(&mut self, evm: &mut Evm, call: &mut CallInputs) -> Result<()> {
        let covers =
            |broadcast: &Broadcast| broadcast.depth == evm.depth() && broadcast.setter == call.caller;
        let Some(Broadcast { signer, span, .. }) = self.current.filter(covers) else { return Ok(()) };
        (call.caller, evm.ctx_mut().tx.caller) = (signer, signer);
        if !call.is_static {
            return self.use_nonces(evm, signer);
        }
        ensure!(
            span == Span::UntilStopped,
            "`staticcall`s are not allowed after `broadcast`; use `startBroadcast` instead"
        );
        Ok(())
    }

    /// A transaction takes one nonce, and one more for each delegation that its sender has signed.
    fn use_nonces(&mut self, evm: &mut Evm, signer: Address) -> Result<()> {
        let (delegations, has_blob) =
            (std::mem::take(&mut self.delegations), std::mem::take(&mut self.has_blob));
        ensure!(
            !has_blob || delegations.is_empty(),
            "both delegation and blob are active; `attachBlob` and `attachDelegation` are not compatible"
        );
        let own_delegations =
            delegations.iter().filter(|attached| attached.authority == signer).count() as u64;
        // An isolated call is a transaction already, and takes its own.
        let used = own_delegations + u64::from(!evm.isolate);
        let nonce = &mut account_mut(evm, signer)?.info.nonce;
        *nonce = nonce.saturating_add(used);
        Ok(())
    }

    pub(crate) fn apply_to_create(&self, evm: &mut Evm, create: &mut CreateInputs) -> Result<()> {
        if let Some(broadcast) = self.current
            && broadcast.claims_create(evm, create.caller())?
            && broadcast.depth == evm.depth()
        {
            create.set_call(broadcast.signer);
        }
        Ok(())
    }

    pub(crate) fn end_frame(&mut self, evm: &mut Evm) {
        if let Some(broadcast) = self.current.filter(|broadcast| broadcast.depth == evm.depth()) {
            evm.ctx_mut().tx.caller = broadcast.origin_before;
            self.current.take_if(|broadcast| broadcast.span == Span::NextCall);
        }
    }
}
