//! How the events of a call differ from the one that `expectEmit` asked for.

use super::{decode::event_values, symbols::Symbols};
use alloy_dyn_abi::DynSolValue;
use alloy_json_abi::Event;
use alloy_primitives::LogData;
use skribe_abi::{pretty, pretty_list};
use skribe_cheatcodes::UnmetEmit;

pub(super) fn describe(symbols: &Symbols<'_>, emit: &UnmetEmit) -> Option<String> {
    let (event, expected) = decode(symbols, &emit.expected)?;
    let name = &event.name;
    let Some((log, actual)) = emit.closest.as_ref().and_then(|log| Some((log, event_values(&event, log)?)))
    else {
        let other = emit.closest.as_ref().and_then(|log| decode(symbols, log));
        let instead = other
            .map(|(event, values)| format!("; the last event was {}({})", event.name, pretty_list(&values)));
        return Some(format!(
            "{name}({}) was not emitted{}",
            pretty_list(&expected),
            instead.unwrap_or_default()
        ));
    };

    let mut topics = emit.checks_topics.into_iter().skip(usize::from(!event.anonymous));
    let mut differences = Vec::new();
    for (position, (input, (expected, actual))) in
        event.inputs.iter().zip(expected.iter().zip(&actual)).enumerate()
    {
        let is_checked = if input.indexed { topics.next() == Some(true) } else { emit.checks_data };
        if is_checked && expected != actual {
            let field = if input.name.is_empty() { position.to_string() } else { input.name.clone() };
            differences.push(format!(
                "{name}.{field}: expected {}, got {}",
                pretty(expected),
                pretty(actual)
            ));
        }
    }
    if let Some(emitter) = emit.emitter.filter(|emitter| *emitter != log.address) {
        differences.push(format!("{name}: expected from {emitter}, got from {}", log.address));
    }
    (!differences.is_empty()).then(|| differences.join("; "))
}

fn decode(symbols: &Symbols<'_>, log: &LogData) -> Option<(Event, Vec<DynSolValue>)> {
    let with_values = |event: &Event| event_values(event, log).map(|values| (event.clone(), values));
    let named = log.topics().first().and_then(|topic| symbols.events(*topic).iter().find_map(with_values));
    named.or_else(|| {
        // An anonymous event is known only if no other fits the log.
        let all = symbols.build.contracts().iter().flat_map(|contract| contract.abi().events());
        let mut fitting = all.filter(|event| event.anonymous).filter_map(with_values);
        fitting.next().filter(|(first, _)| fitting.all(|(other, _)| other == *first))
    })
}
