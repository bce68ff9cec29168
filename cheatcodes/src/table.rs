//! The handler of each selector.

use crate::{
    Cx, Error, Result,
    budget::RECORD_BYTES,
    prices::{Price, QUICK, SLOW},
};
use alloy_primitives::{Bytes, Selector, hex, keccak256, map::HashMap};
use alloy_sol_types::{SolCall, abi::AbiDecoderConfig};
use skribe_cheatcodes_spec::UPCOMING;
use std::sync::LazyLock;

/// A longer call of a check is work enough to be counted.
const MAX_IDLE_BYTES: usize = 4096;

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut table = Table::default();
    crate::FAMILIES.iter().for_each(|register| register(&mut table));
    table
});

type Handler = Box<dyn Fn(&mut Cx<'_>, &[u8]) -> Result<Bytes> + Send + Sync>;

type Check = Box<dyn Fn(&[u8]) -> Result<()> + Send + Sync>;

#[derive(Default)]
pub(crate) struct Table {
    handlers: HashMap<u32, (Handler, Price)>,
    checks: HashMap<u32, Check>,
}

impl Table {
    pub(crate) fn add<C: SolCall, R: Into<C::Return>>(
        &mut self,
        handler: impl Fn(&mut Cx<'_>, C) -> Result<R> + Send + Sync + 'static,
    ) {
        let stateful = move |cx: &mut Cx<'_>, arguments: &[u8]| {
            cx.cheats.record.used_stateful_cheatcode = true;
            invoke(cx, arguments, &handler)
        };
        self.insert::<C>(QUICK, Box::new(stateful));
    }

    /// Adds a cheatcode whose result depends on its arguments alone.
    pub(crate) fn pure<C: SolCall, R: Into<C::Return>>(
        &mut self,
        handler: impl Fn(C) -> Result<R> + Send + Sync + 'static,
    ) {
        self.insert::<C>(
            QUICK,
            Box::new(move |cx, arguments| invoke(cx, arguments, &|_, call| handler(call))),
        );
    }

    /// Adds a cheatcode that can only fail or do nothing, and decodes only as much of its arguments as it needs.
    pub(crate) fn check<C: SolCall>(
        &mut self,
        check: impl Fn(&[u8]) -> Result<()> + Copy + Send + Sync + 'static,
    ) {
        self.insert::<C>(QUICK, Box::new(move |_, arguments| check(arguments).map(|()| Bytes::new())));
        self.checks.insert(u32::from_be_bytes(C::SELECTOR), Box::new(check));
    }

    /// Adds a cheatcode that reads or changes the world outside the EVM. It acts only once when
    /// a transaction is run again: see [`crate::Tape`].
    pub(crate) fn external<C: SolCall, R: Into<C::Return>>(
        &mut self,
        handler: impl Fn(&mut Cx<'_>, C) -> Result<R> + Send + Sync + 'static,
    ) {
        let taped = move |cx: &mut Cx<'_>, arguments: &[u8]| {
            cx.cheats.record.used_stateful_cheatcode = true;
            cx.once(|cx| invoke(cx, arguments, &handler))
        };
        self.insert::<C>(SLOW, Box::new(taped));
    }

    fn insert<C: SolCall>(&mut self, least_work: u64, handler: Handler) {
        let price = Price::of(C::SIGNATURE, least_work);
        let replaced = self.handlers.insert(u32::from_be_bytes(C::SELECTOR), (handler, price));
        debug_assert!(replaced.is_none(), "two handlers for {}", C::SIGNATURE);
    }
}

/// Refuses arguments whose offsets all point at one long value, so that they would decode to far more than they are.
#[inline]
pub(crate) fn decode<C: SolCall>(arguments: &[u8]) -> Result<C> {
    let config = AbiDecoderConfig::new().memory_limit((1 << 20) + 8 * arguments.len());
    Ok(C::abi_decode_raw_with_config(arguments, config)?)
}

fn invoke<C: SolCall, R: Into<C::Return>>(
    cx: &mut Cx<'_>,
    arguments: &[u8],
    handler: &impl Fn(&mut Cx<'_>, C) -> Result<R>,
) -> Result<Bytes> {
    match handler(cx, decode(arguments)?) {
        Ok(value) => Ok(C::abi_encode_returns(&value.into()).into()),
        Err(error) => Err(named(error, C::SIGNATURE)),
    }
}

#[cold]
fn named(error: Error, signature: &str) -> Error {
    match (error, name_in(signature)) {
        (Error::Message(message), name) if !name.contains("assert") && name != "rpcUrl" => {
            error!("vm.{name}: {message}")
        }
        (error, _) => error,
    }
}

fn name_in(signature: &str) -> &str {
    signature.split_once('(').map_or(signature, |(name, _)| name)
}

/// Runs the cheatcode that `calldata` calls and returns its encoded result.
pub(crate) fn dispatch(cx: &mut Cx<'_>, calldata: &[u8]) -> Result<Bytes> {
    let Some((selector, arguments)) = calldata.split_first_chunk() else {
        bail!("type check failed for \"VmCalls\" with data: {}", hex::encode(calldata));
    };
    let Some((handler, price)) = TABLE.handlers.get(&u32::from_be_bytes(*selector)) else {
        return cx.afford(SLOW).and(Err(unknown(selector.into())));
    };
    let result = handler(cx, arguments);
    let budget = cx.budget();
    budget.handle(arguments.len() + result.as_ref().map_or_else(Error::len, |output| output.len()));
    if price.keeps_arguments {
        budget.keep(RECORD_BYTES + arguments.len());
    }
    cx.afford(price.work).and(result)
}

/// Whether `calldata` calls a check that holds.
pub(crate) fn is_passing_check(calldata: &[u8]) -> bool {
    calldata.split_first_chunk().filter(|_| calldata.len() <= MAX_IDLE_BYTES).is_some_and(
        |(selector, arguments)| {
            TABLE.checks.get(&u32::from_be_bytes(*selector)).is_some_and(|check| check(arguments).is_ok())
        },
    )
}

#[cold]
fn unknown(selector: Selector) -> Error {
    match UPCOMING.iter().find(|signature| keccak256(signature).starts_with(selector.as_slice())) {
        Some(signature) => error!(
            "vm.{}: {signature} is a cheatcode of Forge 1.8; skribe has those of Forge 1.7.1",
            name_in(signature)
        ),
        None => error!(
            "unknown cheatcode with selector {selector}; you may have a mismatch between the `Vm` \
             interface (likely in `forge-std`) and the `forge` version"
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use skribe_cheatcodes_spec::declared;

    #[test]
    fn every_declared_cheatcode_has_a_handler() {
        let is_handled = |selector| TABLE.handlers.contains_key(&u32::from_be_bytes(selector));
        let missing: Vec<_> = declared().filter(|(selector, _)| !is_handled(*selector)).collect();
        assert_eq!(missing, []);
        assert_eq!(TABLE.handlers.len(), declared().count());
    }

    #[test]
    fn every_upcoming_cheatcode_is_refused_by_name() {
        for signature in UPCOMING {
            assert!(declared().all(|(_, known)| known != *signature), "{signature} is declared");
            let message = unknown(Selector::from_slice(&keccak256(signature)[..4])).into_message();
            assert!(message.contains(&format!("{signature} is a cheatcode of Forge 1.8")), "{message}");
        }
    }
}
