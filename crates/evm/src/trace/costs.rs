//! What each call and deployment cost, tallied without a look at their opcodes.

use crate::Context;
use alloy_primitives::{Address, Bytes, Selector, map::HashMap};
use revm::{
    handler::FrameResult,
    interpreter::{CallScheme, FrameInput},
};

#[derive(Debug, Default)]
pub struct Costs {
    /// The deployments that succeeded, in the order that they ended.
    pub creations: Vec<Creation>,
    /// How often each cost was paid. Plain calls below those of the transaction's own frame are left out.
    pub calls: HashMap<CallCost, u64>,
    open: Vec<Open>,
}

#[derive(Debug)]
pub struct Creation {
    pub address: Address,
    pub init_code: Bytes,
    pub code: Bytes,
    /// Present if the transaction's own frame is this deployment or made it.
    pub gas: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CallCost {
    /// The address whose code ran.
    pub code: Address,
    pub entry: Entry,
    pub gas: u64,
}

/// What calldata says of the function that it is meant for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Entry {
    Empty,
    Function(Selector),
    /// It is not a selector followed by whole words.
    Other,
}

impl Entry {
    pub fn of(calldata: &[u8]) -> Self {
        match calldata.split_first_chunk() {
            Some((selector, rest)) if rest.as_chunks::<32>().1.iter().all(|byte| *byte == 0) => {
                Self::Function(selector.into())
            }
            _ if calldata.is_empty() => Self::Empty,
            _ => Self::Other,
        }
    }
}

#[derive(Debug)]
enum Open {
    Call { code: Address, entry: Entry },
    Create { init_code: Bytes, is_shallow: bool },
    Ignored,
}

impl Costs {
    pub(super) fn start_frame(&mut self, ctx: &Context, input: &FrameInput) {
        let is_shallow = ctx.journaled_state.depth <= 1;
        self.open.push(match input {
            FrameInput::Call(call) if is_shallow || call.scheme != CallScheme::Call => {
                Open::Call { code: call.bytecode_address, entry: Entry::of(&call.input.as_bytes(ctx)) }
            }
            FrameInput::Create(create) => Open::Create { init_code: create.init_code().clone(), is_shallow },
            _ => Open::Ignored,
        });
    }

    pub(super) fn end_frame(&mut self, result: &FrameResult) {
        let gas = result.gas().total_gas_spent();
        match (self.open.pop(), result) {
            (Some(Open::Call { code, entry }), _) => {
                *self.calls.entry(CallCost { code, entry, gas }).or_default() += 1;
            }
            (Some(Open::Create { init_code, is_shallow }), FrameResult::Create(outcome)) => {
                if let Some(address) = outcome.address.filter(|_| outcome.result.is_ok()) {
                    let code = outcome.result.output.clone();
                    self.creations.push(Creation {
                        address,
                        init_code,
                        code,
                        gas: is_shallow.then_some(gas),
                    });
                }
            }
            _ => {}
        }
    }
}
