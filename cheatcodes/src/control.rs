//! Discarding a case, skipping a test, and naming things for the report.

use crate::{ASSUME_MARKER, Cx, Error, Result, SKIP_MARKER, Table};
use alloy_primitives::Bytes;
use alloy_sol_types::SolCall;
use itertools::Itertools;
use skribe_cheatcodes_spec::Vm::*;

pub(crate) fn register(table: &mut Table) {
    table.check::<assumeCall>(|arguments| match assumeCall::abi_decode_raw(arguments)?.condition {
        true => Ok(()),
        false => Err(Error::Data(Bytes::from_static(ASSUME_MARKER))),
    });
    table.add(|cx, c: skip_0Call| skip(cx, c.skipTest, ""));
    table.add(|cx, c: skip_1Call| skip(cx, c.skipTest, &c.reason));

    table.add(|cx, c: labelCall| {
        cx.label(c.account, c.newLabel);
        Ok(())
    });
    table.add(|cx, getLabelCall { account }| {
        cx.cheats.record.budget.handle(cx.cheats.record.labels.len());
        Ok(cx.cheats.label_of(account).cloned().unwrap_or_else(|| format!("unlabeled:{account}")))
    });

    table.pure(|c: breakpoint_0Call| check_breakpoint(&c.char));
    table.pure(|c: breakpoint_1Call| check_breakpoint(&c.char));
}

fn skip(cx: &Cx<'_>, wanted: bool, reason: &str) -> Result<()> {
    if !wanted {
        return Ok(());
    }
    ensure!(cx.evm.depth() <= 1, "`skip` can only be used at test level");
    Err(Error::Data([SKIP_MARKER, reason.as_bytes()].concat().into()))
}

/// Only an interactive debugger would stop at a breakpoint, but a bad name fails the test anywhere.
fn check_breakpoint(name: &str) -> Result<()> {
    let letter =
        name.chars().exactly_one().map_err(|_| error!("breakpoints must be exactly one character"))?;
    ensure!(letter.is_alphabetic(), "only alphabetic characters are accepted as breakpoints");
    Ok(())
}
