//! Who may call cheatcodes on a fork, where anybody may have deployed code.

use crate::{Cheats, Result, Table};
use alloy_primitives::Address;
use revm::{context::JournalTr, interpreter::CreateInputs};
use skribe_cheatcodes_spec::Vm::*;
use skribe_evm::Evm;

pub(super) fn register(table: &mut Table) {
    table.add(|cx, c: allowCheatcodesCall| {
        cx.cheats.record.trusted.insert(c.account);
        Ok(())
    });
}

#[inline]
pub(crate) fn check_access(cheats: &Cheats, evm: &Evm, caller: Address) -> Result<()> {
    ensure!(
        !evm.world().is_fork() || is_trusted(cheats, evm, caller),
        "cheatcodes are not enabled for {caller}; see `vm.allowCheatcodes(address)`"
    );
    Ok(())
}

/// A contract inherits its creator's access, from its constructor on.
///
/// `create` must be final: it keeps the address worked out here for revm.
pub(crate) fn grant_on_create(cheats: &mut Cheats, evm: &mut Evm, create: &CreateInputs) -> Result<()> {
    if is_trusted(cheats, evm, create.caller()) {
        let nonce = evm.ctx_mut().journaled_state.load_account(create.caller())?.info.nonce;
        cheats.record.trusted.insert(skribe_evm::created_address(create, nonce));
    }
    Ok(())
}

/// The contract that the runner itself called is trusted, whatever it poses as.
fn is_trusted(cheats: &Cheats, evm: &Evm, account: Address) -> bool {
    evm.depth() <= 1
        || cheats.record.trusted.contains(&account)
        || cheats.state.stored.forks.trusted.contains(&account)
}

impl Cheats {
    /// Hands the access that the last transaction granted to those after it.
    #[inline]
    pub fn keep_access(&mut self) {
        if !self.record.trusted.is_empty() {
            self.state.forks_mut().trusted.extend(self.record.trusted.drain());
        }
    }
}
