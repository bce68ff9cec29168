//! Probes: how instrumented code tells the engine where it is, and asks which mutant is switched on.
//!
//! A probe is `returndatacopy(to, PROBE_BASE + number, size)`. It is allowed in `pure` code, and since it
//! would halt any other EVM, no optimizer may drop, merge or hoist it. With a size of 0 it only counts; with
//! 32 it also writes the position of the probe's switch to memory.

use crate::{Context, Evm, EvmError};
use alloy_primitives::U256;
use revm::interpreter::{
    InstructionContext, InstructionResult, instructions::system::returndatacopy, interpreter::EthInterpreter,
};
use std::sync::{
    Arc,
    atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
};

/// The offset of probe 0.
pub const PROBE_BASE: u64 = 0xc0de_5c2b << 24;

/// The one switch that is not at 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Switch {
    pub probe: usize,
    pub position: usize,
}

/// The probes of an instrumented build, as any number of machines have met them.
#[derive(Debug)]
pub struct Probes {
    hits: Box<[AtomicU64]>,
    pub switch: Option<Switch>,
    /// Extra gas for each hit, of the switch's probe alone if there is one. It shows whether a test depends on what probes cost.
    pub toll: u64,
    /// No transaction starts once the earlier ones have used more gas than this between them.
    pub gas_budget: u64,
    gas_used: AtomicU64,
    went_outside: AtomicBool,
    creation_failed: AtomicBool,
}

impl Probes {
    pub fn new(count: usize) -> Self {
        let hits = (0..count).map(|_| 0.into()).collect();
        let (gas_used, went_outside, creation_failed) = Default::default();
        Self { hits, switch: None, toll: 0, gas_budget: u64::MAX, gas_used, went_outside, creation_failed }
    }

    pub fn gas_used(&self) -> u64 {
        self.gas_used.load(Relaxed)
    }

    pub fn has_overrun(&self) -> bool {
        self.gas_used() > self.gas_budget
    }

    /// Notes that a cheatcode has touched something outside the EVM.
    pub fn go_outside(&self) {
        self.went_outside.store(true, Relaxed);
    }

    pub fn went_outside(&self) -> bool {
        self.went_outside.load(Relaxed)
    }

    /// Whether any constructor has reverted or halted.
    pub fn creation_failed(&self) -> bool {
        self.creation_failed.load(Relaxed)
    }

    /// How often each probe was reached, on the machines that have let go of these probes.
    pub fn hits(&self) -> Vec<u64> {
        self.hits.iter().map(|hits| hits.load(Relaxed)).collect()
    }
}

/// One machine's own counts, so that cores do not fight over them.
#[derive(Clone, Debug, Default)]
pub struct ProbeCounter {
    probes: Option<Arc<Probes>>,
    hits: Vec<u64>,
    reached: Vec<usize>,
}

impl ProbeCounter {
    #[inline]
    pub(crate) fn check_budget(&self) -> Result<(), EvmError> {
        match &self.probes {
            Some(probes) if probes.has_overrun() => {
                Err(EvmError::Custom("the test has used up its gas".to_owned()))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn note_failed_creation(&self) {
        self.probes.as_ref().inspect(|probes| probes.creation_failed.store(true, Relaxed));
    }

    #[inline]
    pub(crate) fn charge(&self, gas: u64) {
        self.probes.as_ref().inspect(|probes| _ = probes.gas_used.fetch_add(gas, Relaxed));
    }
}

impl Evm {
    /// Hands in the counts so far, and answers to `probes` from now on.
    #[inline]
    pub fn set_probes(&mut self, probes: Option<Arc<Probes>>) {
        let counter = &mut self.ctx_mut().chain;
        if let Some(previous) = &counter.probes {
            for probe in counter.reached.drain(..) {
                previous.hits[probe].fetch_add(std::mem::take(&mut counter.hits[probe]), Relaxed);
            }
        }
        if let Some(next) = &probes {
            counter.hits.resize(next.hits.len(), 0);
        }
        counter.probes = probes;
    }
}

/// Stands in for `RETURNDATACOPY`. The translated tier delegates that opcode, so this serves it too.
pub(crate) fn copy_or_probe(
    context: InstructionContext<'_, Context, EthInterpreter>,
) -> Result<(), InstructionResult> {
    let ProbeCounter { probes: Some(probes), hits, reached } = &mut context.host.chain else {
        return returndatacopy(context);
    };
    let stack = context.interpreter.stack.data_mut();
    let Some((probe, to, size)) = stack.last_chunk().and_then(|&[size, offset, to]| {
        let probe = usize::try_from(offset.checked_sub(U256::from(PROBE_BASE))?).ok()?;
        (probe < hits.len()).then(|| (probe, to.saturating_to(), size))
    }) else {
        return returndatacopy(context);
    };
    stack.truncate(stack.len() - 3);
    if hits[probe] == 0 {
        reached.push(probe);
    }
    hits[probe] += 1;

    let interpreter = context.interpreter;
    if !size.is_zero() {
        let position = probes.switch.filter(|switch| switch.probe == probe).map_or(0, |on| on.position);
        interpreter.resize_memory(&context.host.cfg.gas_params, to, U256::BYTES)?;
        interpreter.memory.set_u256(to, U256::from(position));
    }
    let toll = if probes.switch.is_none_or(|switch| switch.probe == probe) { probes.toll } else { 0 };
    interpreter.gas.record_regular_cost(toll).then_some(()).ok_or(InstructionResult::OutOfGas)
}
