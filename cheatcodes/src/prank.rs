//! Calls in another account's name.

use crate::{Cx, Result, Table, broadcast, context::account_mut};
use alloy_primitives::Address;
use revm::interpreter::{CallInputs, CallScheme, CreateInputs};
use skribe_cheatcodes_spec::Vm::*;
use skribe_evm::Evm;

pub(crate) fn register(table: &mut Table) {
    use Span::{NextCall, UntilStopped};

    table.add(|cx, c: prank_0Call| start(cx, NextCall, c.msgSender, None, false));
    table.add(|cx, c: prank_1Call| start(cx, NextCall, c.msgSender, Some(c.txOrigin), false));
    table.add(|cx, c: prank_2Call| start(cx, NextCall, c.msgSender, None, c.delegateCall));
    table.add(|cx, c: prank_3Call| start(cx, NextCall, c.msgSender, Some(c.txOrigin), c.delegateCall));
    table.add(|cx, c: startPrank_0Call| start(cx, UntilStopped, c.msgSender, None, false));
    table.add(|cx, c: startPrank_1Call| start(cx, UntilStopped, c.msgSender, Some(c.txOrigin), false));
    table.add(|cx, c: startPrank_2Call| start(cx, UntilStopped, c.msgSender, None, c.delegateCall));
    table.add(|cx, c: startPrank_3Call| {
        start(cx, UntilStopped, c.msgSender, Some(c.txOrigin), c.delegateCall)
    });
    table.add(|cx, _: stopPrankCall| {
        let depth = cx.evm.depth();
        cx.active().pranks.remove(depth);
        Ok(())
    });
    table.add(|cx, _: readCallersCall| {
        let (depth, origin) = (cx.evm.depth(), cx.evm.ctx().tx.caller);
        Ok(match (cx.active().pranks.in_force(depth), broadcast::current(cx)) {
            (Some(prank), _) => {
                let mode =
                    if prank.span == NextCall { CallerMode::Prank } else { CallerMode::RecurrentPrank };
                (mode, prank.sender, prank.origin.unwrap_or(origin))
            }
            (None, Some(broadcast)) => {
                let mode = if broadcast.span == NextCall {
                    CallerMode::Broadcast
                } else {
                    CallerMode::RecurrentBroadcast
                };
                (mode, broadcast.signer, broadcast.signer)
            }
            (None, None) => (CallerMode::None, origin, origin),
        })
    });
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Span {
    NextCall,
    UntilStopped,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Prank {
    /// The contract whose calls are changed, and the depth that it makes them at.
    setter: Address,
    depth: usize,
    sender: Address,
    origin: Option<Address>,
    origin_before: Address,
    span: Span,
    covers_delegate_calls: bool,
    applied: bool,
}

/// Pranks by the depth that they are filed under, shallowest first.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Pranks(Vec<(usize, Prank)>);

fn start(
    cx: &mut Cx<'_>,
    span: Span,
    sender: Address,
    origin: Option<Address>,
    delegate: bool,
) -> Result<()> {
    let has_code = !cx.account_mut(sender)?.info.is_empty_code_hash();
    ensure!(has_code || !delegate, "cannot `prank` delegate call from an EOA");
    let (setter, depth, origin_before) = (cx.caller, cx.evm.depth(), cx.evm.ctx().tx.caller);
    if let Some(current) = cx.active().pranks.in_force(depth) {
        ensure!(current.applied, "cannot overwrite a prank until it is applied at least once");
        ensure!(
            current.span == span,
            "cannot override an ongoing prank with a single vm.prank; \
             use vm.startPrank to override the current prank"
        );
    }
    ensure!(
        broadcast::current(cx).is_none(),
        "cannot `prank` for a broadcasted transaction; \
         pass the desired `tx.origin` into the `broadcast` cheatcode call"
    );
    let prank = Prank {
        setter,
        depth,
        sender,
        origin,
        origin_before,
        span,
        covers_delegate_calls: delegate,
        applied: false,
    };
    cx.active().pranks.file(depth, prank);
    Ok(())
}

impl Pranks {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    fn in_force(&self, depth: usize) -> Option<Prank> {
        self.0.iter().rev().find(|(filed, _)| *filed <= depth).map(|(_, prank)| *prank)
    }

    /// The sender of the prank in force at `depth`, and the depth that it was set at.
    pub(crate) fn sender_and_depth(&self, depth: usize) -> Option<(Address, usize)> {
        self.in_force(depth).map(|prank| (prank.sender, prank.depth))
    }

    fn file(&mut self, depth: usize, prank: Prank) {
        match self.0.binary_search_by_key(&depth, |(filed, _)| *filed) {
            Ok(index) => self.0[index].1 = prank,
            Err(index) => self.0.insert(index, (depth, prank)),
        }
    }

    fn remove(&mut self, depth: usize) {
        self.0.retain(|(filed, _)| *filed != depth);
    }

    #[inline]
    pub(crate) fn apply_to_call(&mut self, evm: &mut Evm, call: &mut CallInputs) -> Result<()> {
        let Some(prank) = self.in_force(evm.depth()) else { return Ok(()) };
        if prank.covers_delegate_calls
            && prank.depth == evm.depth()
            && call.scheme == CallScheme::DelegateCall
        {
            account_mut(evm, prank.sender)?;
            (call.target_address, call.caller) = (prank.sender, prank.sender);
            prank.set_origin(evm);
        }
        call.caller = self.apply(prank, evm, call.caller)?;
        Ok(())
    }

    pub(crate) fn apply_to_create(&mut self, evm: &mut Evm, create: &mut CreateInputs) -> Result<()> {
        if let Some(prank) = self.in_force(evm.depth()) {
            create.set_call(self.apply(prank, evm, create.caller())?);
        }
        Ok(())
    }

    /// Returns the sender of a frame that `caller` starts.
    fn apply(&mut self, prank: Prank, evm: &mut Evm, caller: Address) -> Result<Address> {
        if caller != prank.setter {
            return Ok(caller);
        }
        let replaces_sender = evm.depth() == prank.depth;
        prank.set_origin(evm);
        if !prank.applied && (replaces_sender || prank.origin.is_some()) {
            self.file(evm.depth(), Prank { applied: true, ..prank });
        }
        if !replaces_sender {
            return Ok(caller);
        }
        account_mut(evm, prank.sender)?;
        Ok(prank.sender)
    }

    #[inline]
    pub(crate) fn end_call(&mut self, evm: &mut Evm) {
        if self.is_used_up(evm) {
            self.remove(evm.depth());
        }
    }

    /// As under Forge, a create that uses up a prank ends those of every depth.
    pub(crate) fn end_create(&mut self, evm: &mut Evm) {
        if self.is_used_up(evm) {
            self.0.clear();
        }
    }

    /// Gives the origin back after a pranked frame, and says whether the prank was for it alone.
    #[inline]
    fn is_used_up(&self, evm: &mut Evm) -> bool {
        let Some(prank) = self.in_force(evm.depth()).filter(|prank| prank.depth == evm.depth()) else {
            return false;
        };
        evm.ctx_mut().tx.caller = prank.origin_before;
        prank.span == Span::NextCall
    }
}

impl Prank {
    fn set_origin(&self, evm: &mut Evm) {
        if let Some(origin) = self.origin {
            evm.ctx_mut().tx.caller = origin;
        }
    }
}
