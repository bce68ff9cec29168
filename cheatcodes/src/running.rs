//! revm expects the account of each open frame to be loaded, also in a journal that a cheatcode swaps in.

use crate::Result;
use alloy_primitives::Address;
use revm::state::Account;
use skribe_evm::{Journal, World};

/// Gives `to` the accounts of `from` that may be running, as `world` has them. They are cold, so no gas changes.
pub(crate) fn load_running(
    from: &Journal,
    to: &mut Journal,
    world: &World,
    may_run: impl Fn(Address, &Account) -> bool,
) -> Result<()> {
    for (address, account) in &from.state {
        if may_run(*address, account) && !to.state.contains_key(address) {
            to.state.insert(*address, Account::from(world.info(*address)?).with_cold_mark());
        }
    }
    Ok(())
}
