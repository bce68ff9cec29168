//! Calls of internal functions, recognised among a frame's jumps by its source map.

use super::{
    redact,
    source::{Program, Span},
    symbols::Symbols,
};
use alloy_dyn_abi::{
    DynSolType, DynSolValue, Specifier,
    parser::{ParameterSpecifier, Parameters, Storage},
};
use alloy_primitives::U256;
use revm::{bytecode::OpCode, interpreter::Gas};
use revm_inspectors::tracing::types::{
    CallTraceNode, CallTraceStep, DecodedInternalCall, DecodedTraceStep, TraceMemberOrder,
};
use skribe_build::{Contract, sourcemap};
use skribe_evm::trace::Jump;

/// No more than this part of the gas spent is refunded.
const REFUND_QUOTIENT: u64 = 5;

/// An internal call that has started.
struct Entered {
    /// Its position among the jumps.
    index: usize,
    name: String,
    /// The function's source.
    definition: String,
    call: Option<Span>,
    callee: Span,
}

/// Adds a pair of steps to `node` for each internal function that was entered and left.
pub(super) fn add_calls(
    symbols: &Symbols<'_>,
    contract: &Contract,
    node: &mut CallTraceNode,
    jumps: &[Jump],
) {
    if jumps.is_empty() {
        return;
    }
    let Some(program) = symbols.program(contract, node.trace.kind.is_any_create()) else { return };
    let steps = &mut node.trace.steps;
    let mut added = Vec::new();
    for (entered, left) in pair_up(symbols, &program, jumps) {
        let (first, last) = (&jumps[entered.index], &jumps[left]);
        let results = entered.definition.find("returns").map(|at| &entered.definition[at..]);
        let call = DecodedInternalCall {
            func_name: entered.name,
            args: values(&entered.definition, first),
            return_data: results.and_then(|results| values(results, last)),
        };
        added.extend([(entered.index, steps.len()), (left, steps.len() + 1)]);
        let decoded = Some(Box::new(DecodedTraceStep::InternalCall(call, steps.len() + 1)));
        steps.push(CallTraceStep { decoded, ..step(first.from, OpCode::JUMP, first.gas_before) });
        steps.push(step(last.to, OpCode::JUMPDEST, last.gas_after));
    }

    added.sort_unstable();
    let (mut others, mut taken) = (std::mem::take(&mut node.ordering).into_iter(), 0);
    for (jump, step) in added {
        let position = jumps[jump].position;
        node.ordering.extend(others.by_ref().take(position - taken));
        node.ordering.push(TraceMemberOrder::Step(step));
        taken = position;
    }
    node.ordering.extend(others);
}

/// Each call with the position of the jump that returns from it.
fn pair_up(symbols: &Symbols<'_>, program: &Program, jumps: &[Jump]) -> Vec<(Entered, usize)> {
    let (mut open, mut pairs) = (Vec::<Entered>::new(), Vec::new());
    for (index, jump) in jumps.iter().enumerate() {
        let Some(instruction) = program.at(jump.from) else { continue };
        let (from, to) = (instruction.span, program.at(jump.to).and_then(|target| target.span));
        match instruction.jump {
            sourcemap::Jump::In if from != to => {
                open.extend(to.and_then(|callee| {
                    let file = symbols.file(program, callee)?;
                    let definition = file.text_of(callee)?;
                    let name = definition.strip_prefix("function")?.split('(').next()?.trim();
                    let name = format!("{}::{name}", file.contract_around(callee)?);
                    let call = from.filter(|call| symbols.file(program, *call).is_some());
                    Some(Entered { index, name, definition: definition.replace('\n', ""), call, callee })
                }));
            }
            sourcemap::Jump::Out => {
                let is_left = |it: &Entered| (to.is_some() && it.call == to) || Some(it.callee) == from;
                if let Some(depth) = open.iter().rposition(is_left) {
                    pairs.extend(open.drain(depth..).next().map(|entered| (entered, index)));
                }
            }
            _ => {}
        }
    }
    pairs
}

/// The values of the first list of parameters in `source`, which are on top of the stack after `jump`.
fn values(source: &str, jump: &Jump) -> Option<Vec<String>> {
    let list = &source[source.find('(')?..];
    let parameters = Parameters::parse(&list[..=list.find(')')?]).ok()?.params;
    let stack = if parameters.is_empty() { &[] } else { jump.stack.as_deref()? };
    let words = &stack[stack.len().checked_sub(parameters.len())?..];
    let texts = parameters.iter().zip(words).map(|(parameter, word)| {
        let hidden = parameter.name.and_then(redact::parameter).map(str::to_owned);
        let text = hidden.or_else(|| value(parameter, *word, &jump.memory).as_ref().map(skribe_abi::pretty));
        text.unwrap_or_else(|| "<unknown>".into())
    });
    Some(texts.collect())
}

fn value(parameter: &ParameterSpecifier<'_>, word: U256, memory: &[u8]) -> Option<DynSolValue> {
    let ty = parameter.resolve().ok()?;
    match parameter.storage {
        Some(Storage::Memory) => read(&ty, memory, word),
        Some(Storage::Storage) => None,
        _ => ty.abi_decode(&word.to_be_bytes::<32>()).ok(),
    }
}

/// Reads a value as Solidity lays it out in memory.
fn read(ty: &DynSolType, memory: &[u8], pointer: U256) -> Option<DynSolValue> {
    let data = memory.get(usize::try_from(pointer).ok()?..)?;
    let (first, rest) = data.split_first_chunk::<32>()?;
    let length = usize::try_from(U256::from_be_bytes(*first)).ok();
    let (element, words) = match ty {
        DynSolType::Bytes => return Some(rest.get(..length?)?.to_vec().into()),
        DynSolType::String => return Some(String::from_utf8_lossy(rest.get(..length?)?).into_owned().into()),
        DynSolType::Array(element) => (element, rest.as_chunks::<32>().0.get(..length?)?),
        DynSolType::FixedArray(element, length) => (element, data.as_chunks::<32>().0.get(..*length)?),
        _ => return None,
    };
    let is_pointer = element.is_dynamic() || matches!(**element, DynSolType::FixedArray(..));
    let elements = words.iter().map(|word| match is_pointer {
        true => read(element, memory, U256::from_be_bytes(*word)),
        false => element.abi_decode(word).ok(),
    });
    elements.collect::<Option<_>>().map(DynSolValue::Array)
}

fn step(pc: usize, op: OpCode, gas: Gas) -> CallTraceStep {
    let (spent, refunded) = (gas.total_gas_spent(), gas.refunded() as u64);
    CallTraceStep {
        pc,
        op,
        gas_remaining: gas.remaining(),
        gas_refund_counter: refunded,
        gas_used: spent - refunded.min(spent / REFUND_QUOTIENT),
        gas_cost: 0,
        stack: None,
        push_stack: None,
        memory: None,
        returndata: Default::default(),
        state_gas_cost: None,
        state_gas_reservoir: None,
        state_gas_spent: 0,
        storage_change: None,
        status: None,
        immediate_bytes: None,
        decoded: None,
    }
}
