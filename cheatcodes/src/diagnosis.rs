//! Explains the bare revert that Solidity raises for a call to an address without code.

use crate::{CHEATCODE_ADDRESS, CONSOLE_ADDRESS};
use alloy_primitives::{Address, Bytes};
use alloy_sol_types::SolValue;
use revm::{
    bytecode::opcode::EXTCODESIZE,
    interpreter::{CallInputs, CallScheme, Interpreter, interpreter_types::Jumps},
};
use skribe_evm::{Context, OpcodeSet};

pub(crate) const WATCHED: OpcodeSet = OpcodeSet::of(&[EXTCODESIZE]);

#[derive(Debug, Default)]
pub(crate) struct Diagnosis {
    called: Option<Suspect>,
    measured: Option<Suspect>,
}

#[derive(Debug)]
struct Suspect {
    address: Address,
    depth: usize,
    delegated: bool,
}

impl Diagnosis {
    pub(crate) fn see_call(&mut self, ctx: &Context, call: &CallInputs) {
        let address = call.bytecode_address;
        if call.known_bytecode.1.is_empty() && !call.input.is_empty() && needs_code(ctx, address) {
            let delegated = matches!(call.scheme, CallScheme::DelegateCall | CallScheme::CallCode);
            self.called = Some(Suspect { address, depth: ctx.journaled_state.depth, delegated });
        }
    }

    pub(crate) fn before_opcode(&mut self, ctx: &Context, interpreter: &Interpreter) {
        let (EXTCODESIZE, Ok(operand)) = (interpreter.bytecode.opcode(), interpreter.stack.peek(0)) else {
            return;
        };
        let address = Address::from_word(operand.into());
        if needs_code(ctx, address) {
            self.measured = Some(Suspect { address, depth: ctx.journaled_state.depth, delegated: false });
        }
    }

    pub(crate) fn explain(&mut self, ctx: &Context) -> Option<Bytes> {
        let journal = &ctx.journaled_state;
        // Looking only now keeps the check of a contract that does have code nearly free.
        self.measured.take_if(|suspect| {
            journal.state.get(&suspect.address).is_some_and(|account| !account.info.is_empty_code_hash())
        });
        let suspect = if self.called.is_some() { &mut self.called } else { &mut self.measured };
        suspect.take_if(|suspect| suspect.depth != journal.depth);
        let message = match suspect.as_ref()? {
            Suspect { address, delegated: false, .. } => format!("call to non-contract address {address}"),
            Suspect { address, .. } => {
                format!("delegatecall to non-contract address {address} (usually an unliked library)")
            }
        };
        Some(message.abi_encode().into())
    }
}

fn needs_code(ctx: &Context, address: Address) -> bool {
    !matches!(address, CHEATCODE_ADDRESS | CONSOLE_ADDRESS)
        && !ctx.journaled_state.warm_addresses.precompiles().contains(&address)
}
