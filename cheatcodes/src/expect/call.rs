//! `expectCall`.

use crate::{Cx, Result, Table};
use alloy_primitives::{Address, Bytes, U256};
use revm::interpreter::{CallInputs, gas::CALL_STIPEND};
use skribe_cheatcodes_spec::Vm::*;
use skribe_evm::Evm;

pub(super) fn register(table: &mut Table) {
    use GasFilter::{Any, AtLeast, Exactly};

    table.add(|cx, c: expectCall_0Call| expect(cx, c.callee, c.data, None, Any, None));
    table.add(|cx, c: expectCall_1Call| expect(cx, c.callee, c.data, None, Any, Some(c.count)));
    table.add(|cx, c: expectCall_2Call| expect(cx, c.callee, c.data, Some(c.msgValue), Any, None));
    table.add(|cx, c: expectCall_3Call| expect(cx, c.callee, c.data, Some(c.msgValue), Any, Some(c.count)));
    table.add(|cx, c: expectCall_4Call| expect(cx, c.callee, c.data, Some(c.msgValue), Exactly(c.gas), None));
    table.add(|cx, c: expectCall_5Call| {
        expect(cx, c.callee, c.data, Some(c.msgValue), Exactly(c.gas), Some(c.count))
    });
    table.add(|cx, c: expectCallMinGas_0Call| {
        expect(cx, c.callee, c.data, Some(c.msgValue), AtLeast(c.minGas), None)
    });
    table.add(|cx, c: expectCallMinGas_1Call| {
        expect(cx, c.callee, c.data, Some(c.msgValue), AtLeast(c.minGas), Some(c.count))
    });
}

#[derive(Clone, Debug)]
pub(super) struct ExpectedCall {
    /// The address whose code runs, so that a delegate call counts too.
    code: Address,
    prefix: Bytes,
    value: Option<U256>,
    gas: GasFilter,
    count: u64,
    /// Whether more calls than `count` fail the test as well.
    is_exact: bool,
    seen: u64,
}

#[derive(Clone, Copy, Debug)]
enum GasFilter {
    Any,
    Exactly(u64),
    AtLeast(u64),
}

fn expect(
    cx: &mut Cx<'_>,
    code: Address,
    prefix: Bytes,
    value: Option<U256>,
    mut gas: GasFilter,
    count: Option<u64>,
) -> Result<()> {
    let calls = &mut cx.cheats.state.active.expectations.calls;
    cx.cheats.record.budget.search(&*calls);
    if let Some(known) = calls.iter_mut().find(|known| known.code == code && known.prefix == prefix) {
        ensure!(count.is_none(), "counted expected calls can only bet set once");
        ensure!(!known.is_exact, "cannot overwrite a counted expectCall with a non-counted expectCall");
        known.count += 1;
        return Ok(());
    }
    if let GasFilter::Exactly(gas) | GasFilter::AtLeast(gas) = &mut gas
        && value.is_some_and(|value| !value.is_zero())
    {
        *gas = gas.saturating_add(CALL_STIPEND);
    }
    calls.push(ExpectedCall {
        code,
        prefix,
        value,
        gas,
        count: count.unwrap_or(1),
        is_exact: count.is_some(),
        seen: 0,
    });
    Ok(())
}

impl ExpectedCall {
    pub(super) fn see_call(&mut self, evm: &Evm, call: &CallInputs) {
        let fits = self.code == call.bytecode_address
            && call.input.as_bytes(evm.ctx()).starts_with(&self.prefix)
            && self.value.is_none_or(|value| call.transfer_value() == Some(value))
            && match self.gas {
                GasFilter::Any => true,
                GasFilter::Exactly(gas) => call.gas_limit == gas,
                GasFilter::AtLeast(gas) => call.gas_limit >= gas,
            };
        self.seen += u64::from(fits);
    }

    pub(super) fn check(&self, halted: bool) -> Result<()> {
        if self.seen == self.count || self.seen > self.count && !self.is_exact {
            return Ok(());
        }
        let times = |count: u64| format!("{count} time{}", if count == 1 { "" } else { "s" });
        let value = self.value.map(|value| format!(", value {value}")).unwrap_or_default();
        let gas = match self.gas {
            GasFilter::Any => String::new(),
            GasFilter::Exactly(gas) => format!(", gas {gas}"),
            GasFilter::AtLeast(gas) => format!(", minimum gas {gas}"),
        };
        let instead = match halted {
            true => "the call reverted instead; ensure you're testing the happy path when using `expectCall`"
                .into(),
            false => format!("was called {}", times(self.seen)),
        };
        let Self { code, prefix, count, .. } = self;
        bail!(
            "expected call to {code} with data {prefix}{value}{gas} to be called {}, but {instead}",
            times(*count)
        )
    }
}
