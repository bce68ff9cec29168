//! Random bytecode that gets far: its stack is mostly deep enough and its jumps mostly land.

use alloy_primitives::U256;
use proptest::{collection::vec, prelude::*, sample::select};
use revm::bytecode::opcode::*;

/// A step of a program. Labels are resolved by [`assemble`].
#[derive(Clone, Debug)]
pub(crate) enum Step {
    Push(U256),
    Opcode(u8),
    Label,
    /// Pushes the address of one of the labels.
    Address(usize),
}

/// Words at which the simplifier's rules and the arithmetic's fast paths change over.
pub(crate) fn word() -> impl Strategy<Value = U256> {
    let power = select(vec![1, 5, 8, 31, 32, 63, 64, 65, 128, 160, 192, 248, 255])
        .prop_map(|bits: usize| U256::ONE << bits);
    prop_oneof![
        6 => (0..4_u64).prop_map(U256::from),
        4 => (0..300_u64).prop_map(U256::from),
        4 => (power, -1..=1_i64).prop_map(|(power, by)| power.wrapping_add(signed(by))),
        2 => (-40..0_i64).prop_map(signed),
        2 => (any::<[u64; 4]>(), 0..256_usize).prop_map(|(limbs, shift)| U256::from_limbs(limbs) >> shift),
    ]
}

fn signed(number: i64) -> U256 {
    alloy_primitives::I256::unchecked_from(number).into_raw()
}

pub(crate) fn arithmetic_opcode() -> impl Strategy<Value = u8> {
    prop_oneof![ADD..=SIGNEXTEND, LT..=CLZ, select(vec![ADD, SUB, AND, ISZERO, EQ, LT])]
}

fn steps(opcodes: &[u8]) -> Vec<Step> {
    opcodes.iter().copied().map(Step::Opcode).collect()
}

/// A few steps that leave the stack about as high as they found it.
fn phrase() -> impl Strategy<Value = Vec<Step>> {
    let offset = || (0..200_u64).prop_map(|offset| Step::Push(U256::from(offset)));
    let operand = || {
        let input =
            (0..4_u64).prop_map(|index| vec![Step::Push(U256::from(32 * index)), Step::Opcode(CALLDATALOAD)]);
        prop_oneof![
            word().prop_map(|word| vec![Step::Push(word)]),
            (DUP1..=DUP5).prop_map(|dup| steps(&[dup])),
            input
        ]
    };
    let context =
        [ADDRESS, CALLER, CALLVALUE, CALLDATASIZE, RETURNDATASIZE, PC, GAS, MSIZE, TIMESTAMP, CODESIZE];
    let memory = select(vec![MSTORE, MSTORE8, KECCAK256, LOG0, LOG1, LOG3, MCOPY, CALLDATACOPY, CODECOPY]);
    prop_oneof![
        12 => (operand(), arithmetic_opcode()).prop_map(|(operand, opcode)| [operand, steps(&[opcode])].concat()),
        5 => (operand(), arithmetic_opcode())
            .prop_map(|(operand, opcode)| [operand, steps(&[SWAP1, opcode])].concat()),
        5 => operand(),
        5 => (SWAP1..=SWAP6).prop_map(|swap| steps(&[swap])),
        1 => select(vec![POP, DUP16, SWAP16, MLOAD, CALLDATALOAD]).prop_map(|opcode| steps(&[opcode])),
        2 => select(context.to_vec()).prop_map(|opcode| steps(&[opcode])),
        2 => offset().prop_map(|offset| vec![offset, Step::Opcode(MLOAD)]),
        3 => (offset(), offset(), memory).prop_map(|(a, b, opcode)| {
            [steps(&[DUP1, DUP3]), vec![a, b, Step::Opcode(opcode)]].concat()
        }),
        2 => (offset(), select(vec![MLOAD, MSTORE])).prop_map(|(offset, opcode)| {
            let low_byte = vec![Step::Opcode(DUP1), Step::Opcode(DUP1), Step::Push(U256::from(0xff)), Step::Opcode(AND)];
            [low_byte, vec![offset, Step::Opcode(ADD), Step::Opcode(opcode)]].concat()
        }),
        4 => heap(),
        1 => (word(), select(vec![EQ, SUB])).prop_map(|(mask, opcode)| {
            [steps(&[DUP1, DUP1]), vec![Step::Push(mask)], steps(&[AND, opcode])].concat()
        }),
        2 => (0..3_u64, select(vec![SLOAD, SSTORE, TLOAD, TSTORE, BALANCE]))
            .prop_map(|(key, opcode)| vec![Step::Opcode(DUP1), Step::Push(U256::from(key)), Step::Opcode(opcode)]),
        3 => Just(vec![Step::Label]),
        5 => any::<usize>().prop_map(|label| vec![Step::Opcode(DUP1), Step::Address(label), Step::Opcode(JUMPI)]),
        1 => control(),
    ]
}

/// Uses of Solidity's pointer to free memory: setting it, moving it, comparing it, and going through it.
fn heap() -> impl Strategy<Value = Vec<Step>> {
    let push = |number: i64| Step::Push(signed(number));
    let near = move || {
        select(vec![-96, -64, -1, 0, 4, 31, 32, 64])
            .prop_map(move |by| vec![push(0x40), Step::Opcode(MLOAD), push(by), Step::Opcode(ADD)])
    };
    let set = [push(0x40), Step::Opcode(MSTORE)];
    prop_oneof![
        select(vec![0x20, 0x7f, 0x80, 0xa0]).prop_map(move |start| vec![
            push(start),
            push(0x40),
            Step::Opcode(MSTORE)
        ]),
        near().prop_map(move |pointer| [pointer, set.to_vec()].concat()),
        (near(), near(), select(vec![LT, SLT, SUB]))
            .prop_map(|(a, b, opcode)| [a, b, steps(&[opcode])].concat()),
        (near(), select(vec![MLOAD, MSTORE, MSTORE8])).prop_map(|(pointer, opcode)| [
            steps(&[DUP1]),
            pointer,
            steps(&[opcode])
        ]
        .concat()),
    ]
}

fn control() -> impl Strategy<Value = Vec<Step>> {
    let through_memory = steps(&[PUSH0, MSTORE, PUSH0, MLOAD]);
    let identity =
        [[32, 0, 64, 0, 0, 4].map(|word| Step::Push(U256::from(word))).to_vec(), steps(&[GAS, CALL])];
    prop_oneof![
        any::<usize>().prop_map(|label| vec![Step::Address(label), Step::Opcode(JUMP)]),
        (any::<usize>(), select(vec![JUMP, JUMPI])).prop_map(move |(label, jump)| [
            vec![Step::Address(label)],
            through_memory.clone(),
            steps(&[jump])
        ]
        .concat()),
        Just(identity.concat()),
        any::<u8>().prop_map(|byte| steps(&[byte])),
    ]
}

/// Uses of storage, and calls of the contract itself and of the accounts `0xa0` to `0xa4`.
fn state_phrase() -> impl Strategy<Value = Vec<Step>> {
    let number = |range: std::ops::Range<u64>| range.prop_map(|number| Step::Push(U256::from(number)));
    let account =
        || prop_oneof![4 => number(0xa0..0xa5), 1 => number(4..5), 1 => Just(Step::Opcode(ADDRESS))];
    let size = || select(vec![0, 4, 32, 100]).prop_map(|size| Step::Push(U256::from(size)));
    let gas = prop_oneof![Just(Step::Opcode(GAS)), number(0..60_000), word().prop_map(Step::Push)];
    let call = select(vec![CALL, STATICCALL, DELEGATECALL]);
    let ranges = (size(), number(0..64), size(), number(0..64));
    prop_oneof![
        (number(0..3), number(0..3), select(vec![SSTORE, TSTORE])).prop_map(|(value, key, opcode)| vec![
            value,
            key,
            Step::Opcode(opcode)
        ]),
        (number(0..3), select(vec![SLOAD, TLOAD])).prop_map(|(key, opcode)| vec![key, Step::Opcode(opcode)]),
        account().prop_map(|account| vec![account, Step::Opcode(EXTCODESIZE)]),
        (size(), number(0..120), number(0..300)).prop_map(|(size, from, to)| vec![
            size,
            from,
            to,
            Step::Opcode(CODECOPY),
            Step::Opcode(MSIZE)
        ]),
        (ranges, prop_oneof![4 => number(0..1), 1 => number(1..2)], account(), gas, call).prop_map(
            |((a, b, c, d), value, account, gas, call)| {
                let value = Vec::from_iter((call == CALL).then_some(value));
                [vec![a, b, c, d], value, vec![account, gas], steps(&[call, RETURNDATASIZE, ADD])].concat()
            }
        ),
    ]
}

/// Code that mostly uses state, and returns or reverts with the sum of what it found.
pub(crate) fn stateful_program() -> impl Strategy<Value = Vec<u8>> {
    (vec(state_phrase(), 1..12), select(vec![RETURN, RETURN, REVERT])).prop_map(|(phrases, end)| {
        let mut all = steps(&[PUSH0; 13]);
        all.extend([Step::Opcode(CALLER), Step::Push(U256::from(96)), Step::Opcode(MSTORE)]);
        all.extend(phrases.into_iter().flat_map(|phrase| phrase.into_iter().chain(steps(&[ADD]))));
        all.extend(steps(&[PUSH0, MSTORE, MSIZE, PUSH0, end]));
        assemble(&all)
    })
}

/// Code that starts on `filler` zeros and its four arguments, and returns the top of its stack.
pub(crate) fn program(filler: impl Strategy<Value = usize>) -> impl Strategy<Value = Vec<u8>> {
    (filler, vec(phrase(), 1..60)).prop_map(|(filler, phrases)| {
        let mut all = steps(&vec![PUSH0; filler]);
        all.extend((0..4).flat_map(|index| [Step::Push(U256::from(32 * index)), Step::Opcode(CALLDATALOAD)]));
        all.extend(phrases.concat());
        all.push(Step::Label);
        all.extend((0..4).flat_map(|index| [Step::Push(U256::from(256 + 32 * index)), Step::Opcode(MSTORE)]));
        all.extend(steps(&[MSIZE, PUSH0, RETURN]));
        assemble(&all)
    })
}

pub(crate) fn assemble(steps: &[Step]) -> Vec<u8> {
    let (mut code, mut labels, mut uses) = (Vec::new(), Vec::new(), Vec::new());
    for step in steps {
        match step {
            Step::Push(word) => {
                code.push(PUSH0 + word.byte_len() as u8);
                code.extend(word.to_be_bytes_trimmed_vec());
            }
            Step::Opcode(opcode) => code.push(*opcode),
            Step::Label => {
                labels.push(code.len() as u16);
                code.push(JUMPDEST);
            }
            Step::Address(label) => {
                uses.push((code.len() + 1, *label));
                code.extend([PUSH2, 0, 0]);
            }
        }
    }
    for (at, label) in uses {
        code[at..at + 2].copy_from_slice(&labels[label % labels.len()].to_be_bytes());
    }
    code
}
