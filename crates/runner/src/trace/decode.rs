//! Names and values for the calls and events of a trace.

use super::{
    TraceOptions, internal, precompiles, redact,
    symbols::{Callee, Symbols},
};
use alloy_dyn_abi::{DynSolValue, EventExt, FunctionExt, JsonAbiExt};
use alloy_json_abi::{Event, Function};
use alloy_primitives::{Address, LogData, hex, map::AddressMap};
use itertools::Itertools;
use revm::interpreter::InstructionResult;
use revm_inspectors::tracing::{
    CallTraceArena,
    types::{CallTrace, DecodedCallData, DecodedCallLog, DecodedCallTrace},
};
use skribe_build::Contract;
use skribe_cheatcodes::{CHEATCODE_ADDRESS, CONSOLE_ADDRESS, console, reason};
use skribe_config::{CREATE2_FACTORY, DEFAULT_SENDER};
use skribe_evm::trace::{CallTree, Entry};
use std::collections::BTreeMap;

const KNOWN_ACCOUNTS: [(Address, &str); 4] = [
    (CHEATCODE_ADDRESS, "VM"),
    (CONSOLE_ADDRESS, "console"),
    (CREATE2_FACTORY, "Create2Deployer"),
    (DEFAULT_SENDER, "DefaultSender"),
];

/// Decodes the traces of one test.
pub(super) struct Decoder<'s, 'a> {
    symbols: &'s Symbols<'a>,
    labels: AddressMap<&'s str>,
    contracts: AddressMap<&'a Contract>,
    labels_calls: bool,
    shows_documents: bool,
}

impl<'s, 'a> Decoder<'s, 'a> {
    pub(super) fn new(
        symbols: &'s Symbols<'a>,
        labels: &'s BTreeMap<Address, String>,
        options: TraceOptions,
        shows_documents: bool,
    ) -> Self {
        let given = labels.iter().map(|(address, label)| (*address, label.as_str()));
        let known: Vec<(Address, &'s str)> =
            KNOWN_ACCOUNTS.into_iter().chain(precompiles::labels()).collect();
        let labels = known.into_iter().chain(given).collect();
        Self {
            symbols,
            labels,
            contracts: AddressMap::default(),
            labels_calls: !options.disable_labels,
            shows_documents,
        }
    }

    /// Learns which contracts a trace deployed.
    pub(super) fn identify(&mut self, arena: &CallTraceArena) {
        let traces = arena.nodes().iter().map(|node| &node.trace);
        for trace in traces.filter(|trace| trace.kind.is_any_create() && trace.success) {
            if !self.contracts.contains_key(&trace.address)
                && let Some(contract) = self.symbols.deployed(&trace.data, &trace.output)
            {
                self.contracts.insert(trace.address, contract);
                self.labels.entry(trace.address).or_insert(contract.id().display_name());
            }
        }
    }

    pub(super) fn decode(&self, tree: &mut CallTree) {
        for (node, notes) in tree.arena.nodes_mut().iter_mut().zip(&tree.notes) {
            node.trace.decoded = Some(Box::new(self.call(&node.trace)));
            redact::raw(&mut node.trace);
            for log in &mut node.logs {
                log.decoded = self.event(&log.raw_log).map(Box::new);
            }
            if let Some(contract) = self.contracts.get(&node.trace.address) {
                internal::add_calls(self.symbols, contract, node, &notes.jumps);
            }
        }
    }

    fn call(&self, trace: &CallTrace) -> DecodedCallTrace {
        let label =
            self.labels.get(&trace.address).filter(|_| self.labels_calls).map(|label| label.to_string());
        if trace.kind.is_any_create() {
            return DecodedCallTrace { label, ..Default::default() };
        }
        if let Some(decoded) = precompiles::decode(trace) {
            return decoded;
        }
        if trace.address == CREATE2_FACTORY {
            let call_data = Some(DecodedCallData { signature: "create2".into(), args: Vec::new() });
            return DecodedCallTrace { label, call_data, return_data: self.error(trace) };
        }

        let (entry, contract) = (Entry::of(&trace.data), self.contracts.get(&trace.address));
        let default = contract.and_then(|contract| self.symbols.default_function(contract, entry));
        let callees =
            if let Entry::Function(selector) = entry { self.symbols.callees(selector) } else { [].into() };
        let decodes = |callee: &&Callee| {
            callees.len() == 1 || callee.function.abi_decode_input(&trace.data[4..]).is_ok()
        };
        let callee = callees.iter().find(decodes).or(callees.first());

        let call_data = match (callee, default) {
            (Some(callee), _) => Some(DecodedCallData {
                signature: default.unwrap_or(&callee.signature).to_owned(),
                args: self.arguments(trace, &callee.function).unwrap_or_default(),
            }),
            (None, Some(signature)) => {
                let args = Vec::from_iter((entry != Entry::Empty).then(|| trace.data.to_string()));
                Some(DecodedCallData { signature: signature.into(), args })
            }
            (None, None) => None,
        };
        let return_data = match (entry, contract, default) {
            (Entry::Function(selector), Some(contract), None)
                if !trace.success
                    && trace.output.is_empty()
                    && !self.symbols.has_function(contract, selector) =>
            {
                let address = trace.address;
                Some(format!(
                    "unrecognized function selector {selector} for contract {address}, which has no fallback function."
                ))
            }
            _ => self.error(trace).or_else(|| self.results(trace, &callee?.function)),
        };
        DecodedCallTrace { label, call_data, return_data }
    }

    fn arguments(&self, trace: &CallTrace, function: &Function) -> Option<Vec<String>> {
        let values = function.abi_decode_input(&trace.data[4..]).ok()?;
        let mut texts: Vec<_> = values.iter().map(|value| self.value(value)).collect();
        if trace.address != CHEATCODE_ADDRESS {
            return Some(texts);
        }
        if function.name == "expectRevert" {
            match values.first() {
                None => texts.push(self.expected_revert(&trace.data)),
                Some(DynSolValue::Bytes(data)) => texts[0] = self.expected_revert(data),
                Some(DynSolValue::FixedBytes(word, size)) => texts[0] = self.expected_revert(&word[..*size]),
                Some(_) => {}
            }
        }
        Some(redact::arguments(function, &values, self.shows_documents).unwrap_or(texts))
    }

    fn expected_revert(&self, data: &[u8]) -> String {
        match data.len() {
            0 => "<empty revert data>".into(),
            1..4 if !data.is_ascii() => format!("custom error bytes {}", hex::encode_prefixed(data)),
            _ => reason::describe(self.symbols.build, data, InstructionResult::Revert),
        }
    }

    fn results(&self, trace: &CallTrace, function: &Function) -> Option<String> {
        if trace.address == CHEATCODE_ADDRESS
            && let Some(placeholder) = redact::results(&function.name, self.shows_documents)
        {
            return Some(placeholder.into());
        }
        let values = function.abi_decode_output(&trace.output).ok().filter(|values| !values.is_empty())?;
        Some(values.iter().map(|value| self.value(value)).join(", "))
    }

    fn error(&self, trace: &CallTrace) -> Option<String> {
        let status = trace.status.filter(|status| !status.is_ok())?;
        Some(reason::describe(self.symbols.build, &trace.output, status))
    }

    fn event(&self, log: &LogData) -> Option<DecodedCallLog> {
        let topic = *log.topics().first()?;
        let declared = self.symbols.events(topic);
        let mut events = Symbols::common_events(topic).chain(declared.iter());
        let (event, values) = events.find_map(|event| Some((event, event_values(event, log)?)))?;
        let names = match (console::decode_event(log), values.len()) {
            (Some(_), 1) => vec!["val"],
            (Some(_), _) => vec!["key", "val", "decimals"],
            (None, _) => event.inputs.iter().map(|input| input.name.as_str()).collect(),
        };
        let params = names.into_iter().zip(&values).map(|(name, value)| (name.to_owned(), self.value(value)));
        Some(DecodedCallLog { name: Some(event.name.clone()), params: Some(params.collect()) })
    }

    fn value(&self, value: &DynSolValue) -> String {
        match value.as_address().and_then(|address| Some((self.labels.get(&address)?, address))) {
            Some((label, address)) => format!("{label}: [{address}]"),
            None => skribe_abi::pretty(value),
        }
    }
}

/// The values of `log` in the order of the parameters, if it is an instance of `event`.
pub(super) fn event_values(event: &Event, log: &LogData) -> Option<Vec<DynSolValue>> {
    let decoded = event.decode_log(log).ok()?;
    let (mut indexed, mut body) = (decoded.indexed.into_iter(), decoded.body.into_iter());
    event.inputs.iter().map(|input| if input.indexed { indexed.next() } else { body.next() }).collect()
}
