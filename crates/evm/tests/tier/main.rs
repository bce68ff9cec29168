//! The translated tier against revm's interpreter, on random code. `PROPTEST_CASES` lengthens the run.

mod programs;

use alloy_primitives::{Address, Bytes, Log, U256};
use programs::{Step, arithmetic_opcode, assemble, program, stateful_program, word};
use proptest::{
    collection::vec,
    prelude::*,
    test_runner::{Config, RngSeed},
};
use revm::{
    bytecode::{Bytecode, opcode::*},
    handler::FrameResult,
    interpreter::{
        CallInputs, CreateInputs, CreateOutcome, Gas, InstructionResult, Interpreter, InterpreterResult,
    },
    primitives::hardfork::SpecId,
    state::EvmState,
};
use skribe_evm::{
    Context, Edge, Evm, EvmError, FrameKind, FrameSummary, Hooks, Limits, Message, OpcodeSet, Receipt, Tier,
    is_same_state, shadow::Shadow,
};
use std::collections::BTreeSet;

const CONTRACT: Address = Address::repeat_byte(0xc0);
/// The hooks answer calls of it, with nothing.
const IDLE: Address = Address::with_last_byte(0xa4);
const ENDLESS: Bytes = Bytes::from_static(b"endless");
const AMPLE_GAS: u64 = 60_000;

/// Keeps the logs, and the gas of each frame as it ended: `expectRevert` shows that even after a halt.
#[derive(Debug, Default, PartialEq)]
struct Observer {
    logs: Vec<Log>,
    frames: Vec<Gas>,
    edges: BTreeSet<Edge>,
    /// How many more opcodes may run with the meter held, if it is.
    unmetered: Option<u64>,
    held: Option<Gas>,
}

impl Hooks for Observer {
    fn call(&mut self, _: &mut Evm, call: &mut CallInputs) -> Option<InterpreterResult> {
        (call.target_address == IDLE).then(|| {
            InterpreterResult::new(InstructionResult::Return, Bytes::new(), Gas::new(call.gas_limit))
        })
    }

    fn is_idle_call(&self, _: &Context, target: Address, _: &[u8]) -> bool {
        target == IDLE
    }

    fn create(&mut self, _: &mut Evm, _: &mut CreateInputs) -> Option<InterpreterResult> {
        None
    }

    fn replace_create(&mut self, _: &mut Evm, _: &CreateInputs) -> Result<Option<CreateOutcome>, EvmError> {
        Ok(None)
    }

    fn stays_warm(&self, _: Address) -> bool {
        false
    }

    fn explain_empty_revert(&mut self, _: &Context) -> Option<Bytes> {
        None
    }

    fn frame_end(&mut self, _: &mut Evm, frame: &FrameSummary, result: &mut FrameResult) {
        if let FrameKind::Call { target: IDLE, .. } = frame.kind {
            return;
        }
        let mut gas = *result.gas();
        // The size that memory would have had is noted even when its growth was not paid for.
        *gas.memory_mut() = Default::default();
        self.frames.push(gas);
    }

    fn log(&mut self, log: Log) -> Result<(), Bytes> {
        self.logs.push(log);
        Ok(())
    }

    fn watched(&self) -> OpcodeSet {
        OpcodeSet::NONE
    }

    fn held_gas(&mut self, _: usize, gas: &Gas) -> Option<Gas> {
        self.unmetered.map(|_| *self.held.get_or_insert(*gas))
    }

    fn ran_unmetered(&mut self, _: &Context, opcodes: u64) -> Result<(), Bytes> {
        self.unmetered = Some(self.unmetered.and_then(|left| left.checked_sub(opcodes)).ok_or(ENDLESS)?);
        Ok(())
    }

    fn before_opcode(&mut self, _: &mut Context, _: &mut Interpreter) -> Result<(), Bytes> {
        Ok(())
    }
}

#[derive(Debug)]
struct State(EvmState);

impl PartialEq for State {
    fn eq(&self, other: &Self) -> bool {
        is_same_state(&self.0, &other.0)
    }
}

struct Subject {
    evm: Evm,
    holds_gas: bool,
}

impl Subject {
    fn new(code: &[u8], spec: SpecId, warm_up: u32) -> Self {
        let mut evm = Evm::default();
        evm.tier = Tier::with_warm_up(warm_up);
        evm.set_spec(spec);
        let mut subject = Self { evm, holds_gas: false };
        subject.deploy(code);
        subject
    }

    fn deploy(&mut self, code: &[u8]) {
        self.deploy_at(CONTRACT, Bytecode::new_legacy(Bytes::copy_from_slice(code)));
    }

    fn deploy_at(&mut self, address: Address, code: Bytecode) {
        self.evm.world_mut().edit(address, |account| _ = account.set_code(code)).unwrap();
    }

    fn run(&mut self, translates: bool, calldata: &Bytes, gas: u64) -> Option<(Receipt, Observer, State)> {
        let (memory, code_size) = (1 << 16, None);
        self.evm.set_limits(Limits {
            gas,
            memory,
            code_size,
            enforce_block_gas_limit: true,
            enforce_tx_gas_cap: false,
        });
        (self.evm.translates, self.evm.edges.is_on) = (translates, true);
        self.evm.edges.forget();
        let mut observer = Observer { unmetered: self.holds_gas.then_some(5000), ..Observer::default() };
        let message = Message::call(Address::repeat_byte(0xca), CONTRACT, calldata.clone());
        let receipt = self.evm.send(&mut observer, message).ok()?;
        (observer.unmetered, observer.edges) = (None, self.evm.edges.drain().collect());
        Some((receipt, observer, State(self.evm.journal().state.clone())))
    }

    /// Returns the gas that the code spent, refunds aside, with the intrinsic gas.
    #[track_caller]
    fn agrees(&mut self, calldata: &Bytes, gas: u64) -> u64 {
        let expected = self.run(false, calldata, gas);
        let actual = self.run(true, calldata, gas);
        // The two count unmetered opcodes differently, so they cut an endless loop at different places.
        let is_cut =
            [&actual, &expected].into_iter().flatten().any(|(receipt, ..)| receipt.output == ENDLESS);
        if is_cut {
            return 0;
        }
        assert_eq!(actual, expected, "with {gas} gas");
        expected.map_or(0, |(_, observer, _)| gas - observer.frames.last().unwrap().remaining())
    }
}

fn calldata() -> impl Strategy<Value = Bytes> {
    (vec(word(), 4), 100..=128_usize).prop_map(|(words, length)| {
        words.iter().flat_map(U256::to_be_bytes::<32>).take(if length > 110 { 128 } else { length }).collect()
    })
}

/// Before Prague, so that the floor on calldata's price does not rule out low gas limits.
const WITHOUT_FLOOR: SpecId = SpecId::CANCUN;

fn seeded(cases: u32) -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(cases) }
}

proptest! {
    #![proptest_config(seeded(3000))]

    /// Each operand is tried as a constant, which is folded, and as an argument, which is not.
    #[test]
    fn arithmetic_agrees(opcodes in vec(arithmetic_opcode(), 1..4), words in vec(word(), 4), constant in 0..16_u8) {
        let operands = words.iter().enumerate().flat_map(|(index, word)| match constant >> index & 1 {
            1 => vec![Step::Push(*word)],
            _ => vec![Step::Push(U256::from(32 * index)), Step::Opcode(CALLDATALOAD)],
        });
        let ending = [PUSH0, MSTORE, MSIZE, PUSH0, RETURN];
        let steps: Vec<_> = operands.chain(opcodes.into_iter().chain(ending).map(Step::Opcode)).collect();
        let calldata = words.iter().flat_map(U256::to_be_bytes::<32>).collect();
        Subject::new(&assemble(&steps), SpecId::OSAKA, 0).agrees(&calldata, AMPLE_GAS);
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn programs_agree_as_they_warm_up(
        code in program(0..20_usize),
        inputs in vec(calldata(), 6),
        spec in prop::sample::select(vec![SpecId::SHANGHAI, SpecId::CANCUN, SpecId::OSAKA]),
        warm_up in 0..3_u32,
    ) {
        let mut subject = Subject::new(&code, spec, warm_up);
        for input in &inputs {
            subject.agrees(input, AMPLE_GAS);
        }
    }

    /// A changed byte is an immutable if it is in the operand of a `PUSH32`, and other code if it is not.
    #[test]
    fn near_copies_of_a_program_agree(
        mut code in program(0..20_usize),
        changes in vec((any::<prop::sample::Index>(), any::<u8>()), 8),
        input in calldata(),
    ) {
        let mut subject = Subject::new(&code, SpecId::OSAKA, 0);
        for (position, byte) in changes {
            subject.agrees(&input, AMPLE_GAS);
            *position.get_mut(&mut code) = byte;
            subject.deploy(&code);
        }
    }

    #[test]
    fn programs_agree_with_the_meter_held(code in program(0..20_usize), input in calldata(), spare in 0..4000_u64) {
        let mut subject = Subject { holds_gas: true, ..Subject::new(&code, WITHOUT_FLOOR, 0) };
        subject.agrees(&input, 22_000 + spare);
        subject.agrees(&input, AMPLE_GAS);
    }

    /// Each transaction starts on what the one before it left.
    #[test]
    fn programs_that_use_state_and_call_others_agree(
        [code, first, second] in [stateful_program(), stateful_program(), stateful_program()],
        spec in prop::sample::select(vec![SpecId::SHANGHAI, SpecId::CANCUN, SpecId::OSAKA, SpecId::AMSTERDAM]),
        limits in vec(21_000..400_000_u64, 3),
        input in calldata(),
    ) {
        let mut subject = Subject::new(&code, spec, 0);
        subject.deploy_at(Address::with_last_byte(0xa0), Bytecode::new_legacy(first.into()));
        subject.deploy_at(Address::with_last_byte(0xa1), Bytecode::new_legacy(second.into()));
        subject.deploy_at(Address::with_last_byte(0xa2), Bytecode::new_eip7702(Address::with_last_byte(0xa0)));
        for gas in limits {
            subject.agrees(&input, gas);
            subject.evm.commit();
        }
    }

    #[test]
    fn a_shadow_changes_nothing_and_records_what_was_computed(code in program(0..20_usize), input in calldata()) {
        let mut subject = Subject::new(&code, SpecId::OSAKA, 0);
        let expected = subject.run(false, &input, AMPLE_GAS);
        let mut shadow = Box::new(Shadow::new(|_, _| None, Box::new(|_| None), u64::MAX));
        for (number, word) in (0..).zip(input.as_chunks::<32>().0) {
            let term = shadow.formula.variable(number, U256::from_be_bytes(*word), U256::MAX);
            shadow.set_calldata(32 * number as usize, term);
        }
        subject.evm.shadow = Some(shadow);
        prop_assert_eq!(subject.run(true, &input, AMPLE_GAS), expected);
        let formula = subject.evm.shadow.unwrap().formula;
        for node in formula.nodes() {
            prop_assert!(node.source.evaluate(|term| formula[term].value).is_none_or(|value| value == node.value));
        }
    }

    #[test] fn programs_agree_at_the_top_of_the_stack(code in program(1005..1021_usize), input in calldata()) {
        Subject::new(&code, SpecId::OSAKA, 0).agrees(&input, AMPLE_GAS);
    }

    #[test]
    fn any_bytes_agree(code in vec(any::<u8>(), 1..40), input in calldata(), old in any::<bool>()) {
        let code = [vec![CALLDATASIZE; 8], code].concat();
        Subject::new(&code, if old { SpecId::PETERSBURG } else { SpecId::OSAKA }, 0).agrees(&input, AMPLE_GAS);
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn programs_agree_at_every_gas_limit(code in program(0..20_usize), input in calldata()) {
        let mut subject = Subject::new(&code, WITHOUT_FLOOR, 0);
        let needed = subject.agrees(&input, AMPLE_GAS);
        let intrinsic = 21_000 + input.iter().map(|byte| if *byte == 0 { 4 } else { 16 }).sum::<u64>();
        // The last range is that in which `SSTORE` refuses to start.
        let limits = (intrinsic..intrinsic + 400).chain(needed - 400..needed + 5).chain(needed + 2000..needed + 2310);
        for gas in limits {
            subject.agrees(&input, gas);
        }
    }
}
