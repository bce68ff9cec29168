//! Following bytecode from one entry point, on a stack of symbolic values.
//!
//! `PUSH`, `DUP`, `SWAP` and `POP` only rearrange that stack. Jumps to constants are followed, which
//! inlines internal functions; a `JUMPI` is followed the way it mostly went, and the other way is an exit.

use super::{
    Program,
    arena::{Arena, TEMPORARIES},
    graph::{Graph, Node, Value, ZERO},
    memory::{Address, FREE_POINTER, KnownWords},
    op::Kind,
    paths::{Path, Paths},
    program::operand,
};
use alloy_primitives::U256;
use revm::{
    bytecode::opcode::{self as op, OpCode},
    context_interface::cfg::GasParams,
    interpreter::GasTable,
    primitives::hardfork::SpecId,
};

/// After this many instructions a block ends at the next jump target outside an inlined function.
const PREFERRED_LENGTH: usize = 300;
/// A shorter block goes on into code that has a block of its own, since leaving costs more than a few ops.
const SHORTEST: usize = 80;
/// A shorter block goes round a loop again.
const UNROLLED: usize = 130;
/// An instruction adds at most two temporaries.
const MAX_LENGTH: usize = TEMPORARIES / 2 - 8;
/// Leaves room in a `u16` for the dearest single instruction.
const MAX_SPENT: u16 = 60_000;

/// A way out of a block.
pub(super) struct Exit {
    /// The stack from slot `-inputs` up.
    pub stack: Vec<Value>,
    pub inputs: usize,
    pub spent: u16,
    pub destination: Destination,
    pub path: Path,
}

#[derive(Clone, Copy)]
pub(super) enum Destination {
    Goto(usize),
    Jump(Value),
    Leave(usize),
}

pub(super) struct Block<'a> {
    pub graph: Graph<'a>,
    /// Those of the guards, whose `n` is their index here, and last the block's own end.
    pub exits: Vec<Exit>,
    /// How far the block reaches below the top of the stack, and above it.
    pub inputs: usize,
    pub growth: usize,
    pub paths: &'a mut Paths,
    path: Path,
    stack: Vec<Value>,
    memory: KnownWords,
    spent: u16,
    program: &'a Program,
    prices: Prices<'a>,
}

#[derive(Clone, Copy)]
pub(super) struct Prices<'a> {
    pub fixed: &'a GasTable,
    pub dynamic: &'a GasParams,
}

impl<'a> Block<'a> {
    pub(super) fn follow(
        program: &'a Program,
        start: usize,
        prices: Prices<'a>,
        arena: &'a mut Arena,
        paths: &'a mut Paths,
    ) -> Self {
        let (graph, stack) = (Graph::new(arena), Vec::with_capacity(32));
        let (exits, path, memory) = Default::default();
        let mut block = Self {
            graph,
            exits,
            inputs: 0,
            growth: 0,
            paths,
            path,
            stack,
            memory,
            spent: 0,
            program,
            prices,
        };
        let (mut pc, mut length, mut visited) = (start, 0, Vec::new());
        let destination = loop {
            if length == MAX_LENGTH || block.spent > MAX_SPENT {
                break Destination::Goto(pc);
            }
            if program.bytes()[pc] == op::JUMPDEST {
                let callers = block.callers();
                let is_boundary = callers == 0
                    && (length > PREFERRED_LENGTH || length >= SHORTEST && program.block_at(pc).is_some());
                if is_boundary || length >= UNROLLED && visited.contains(&(pc, callers)) {
                    break Destination::Goto(pc);
                }
                visited.push((pc, callers));
            }
            match block.add_instruction(pc) {
                Ok(next) => (pc, length) = (next, length + 1),
                Err(destination) => break destination,
            }
        };
        block.add_exit(destination, block.path);
        block
    }

    /// A digest of the return addresses on the stack, or 0. It tells a loop from a second call.
    fn callers(&self) -> u64 {
        let targets = self.stack.iter().filter_map(|value| self.jump_target(*value));
        targets.fold(0, |digest: u64, target| digest.wrapping_mul(31).wrapping_add(target as u64))
    }

    fn jump_target(&self, value: Value) -> Option<usize> {
        let Value::Small(target) = value else { return None };
        self.program.is_jump_target(target as usize).then_some(target as usize)
    }

    fn add_exit(&mut self, destination: Destination, path: Path) -> i32 {
        self.exits.push(Exit {
            stack: self.stack.clone(),
            inputs: self.inputs,
            spent: self.spent,
            destination,
            path,
        });
        self.exits.len() as i32 - 1
    }

    /// The index in `stack` of the value `depth` below the top.
    fn reach(&mut self, depth: usize) -> usize {
        while self.stack.len() <= depth {
            self.stack.insert(0, Value::Input(self.inputs as u32));
            self.inputs += 1;
        }
        self.stack.len() - 1 - depth
    }

    fn peek(&mut self, depth: usize) -> Value {
        let index = self.reach(depth);
        self.stack[index]
    }

    fn pop(&mut self) -> Value {
        let top = self.reach(0);
        self.stack.swap_remove(top)
    }

    fn push(&mut self, value: Value) {
        self.stack.push(value);
        self.growth = self.growth.max(self.stack.len().saturating_sub(self.inputs));
    }

    fn push_constant(&mut self, word: U256) {
        let value = self.graph.constant(word);
        self.push(value);
    }

    /// Returns the next pc, or where the block ends.
    fn add_instruction(&mut self, pc: usize) -> Result<usize, Destination> {
        let opcode = self.program.bytes()[pc];
        if !self.is_translated(opcode) {
            return self.delegate(pc, opcode);
        }
        self.spent += self.prices.fixed[opcode as usize];
        match opcode {
            op::JUMP => {
                let target = self.pop();
                return self.jump_target(target).ok_or(Destination::Jump(target));
            }
            op::JUMPI => return self.branch(pc),
            op::PUSH32 if self.program.immutables.contains(&pc) => {
                let value = self.graph.pure(Kind::Immutable, Value::Small(pc as u32 + 1), ZERO);
                self.push(value);
            }
            op::PUSH0..=op::PUSH32 => {
                self.push_constant(U256::from_be_slice(&self.program.bytes()[operand(opcode, pc)]))
            }
            op::DUP1..=op::DUP16 => {
                let value = self.peek((opcode - op::DUP1).into());
                self.push(value);
            }
            op::SWAP1..=op::SWAP16 => {
                let (other, top) = (self.reach(usize::from(opcode - op::SWAP1) + 1), self.reach(0));
                self.stack.swap(other, top);
            }
            op::POP => _ = self.pop(),
            op::JUMPDEST => {}
            op::PC => self.push_constant(U256::from(pc)),
            op::MLOAD => self.load(pc),
            op::MSTORE => self.store(Kind::Store),
            op::MSTORE8 => self.store(Kind::StoreByte),
            _ => {
                let result = self.compute(opcode);
                self.push(result);
            }
        }
        Ok(operand(opcode, pc).end)
    }

    fn is_translated(&mut self, opcode: u8) -> bool {
        match opcode {
            op::PUSH0 => self.program.spec.is_enabled_in(SpecId::SHANGHAI),
            op::EXP => {
                [self.peek(0), self.peek(1)].iter().all(|value| self.graph.as_constant(*value).is_some())
            }
            op::JUMPI => {
                let target = self.peek(0);
                self.jump_target(target).is_some()
            }
            _ => super::TRANSLATED.contains(opcode),
        }
    }

    fn branch(&mut self, pc: usize) -> Result<usize, Destination> {
        let (target, condition) = (self.pop(), self.pop());
        let ways = [pc + 1, self.jump_target(target).ok_or(Destination::Jump(target))?];
        if let Some(constant) = self.graph.as_constant(condition) {
            self.path = self.paths.extend(self.path, pc, !constant.is_zero());
            return Ok(ways[usize::from(!constant.is_zero())]);
        }
        let mostly_jumps = self.program.mostly_jumps(pc);
        let aside = self.paths.extend(self.path, pc, !mostly_jumps);
        let exit = self.add_exit(Destination::Goto(ways[usize::from(!mostly_jumps)]), aside);
        self.path = self.paths.extend(self.path, pc, mostly_jumps);
        let guard = self.graph.guard(condition, !mostly_jumps);
        self.graph.add(guard.with(self.spent, exit));
        Ok(ways[usize::from(mostly_jumps)])
    }

    fn address(&self, sum: Value) -> Address {
        let (base, offset) = self.graph.split_sum(sum);
        let (base, offset) = i32::try_from(offset).map_or((sum, 0), |offset| (base, offset));
        Address { base, offset: offset.into(), is_on_heap: self.graph.is_free_pointer(base) }
    }

    fn load(&mut self, pc: usize) {
        let top = self.peek(0);
        let address = self.address(top);
        let word = self.memory.at(address).unwrap_or_else(|| {
            let node = if (address.base, address.offset) == (ZERO, FREE_POINTER) {
                // What is known of a usual pointer saves many checks. An odd one is the interpreter's.
                let exit = self.add_exit(Destination::Leave(pc), self.path);
                self.exits[exit as usize].spent -= self.prices.fixed[usize::from(op::MLOAD)];
                Node::new(Kind::FreePointer, ZERO, ZERO).with(self.spent, exit)
            } else {
                Node::new(Kind::Load, address.base, ZERO).with(self.spent, address.offset as i32)
            };
            let word = self.graph.add(node);
            self.memory.learn(address, word);
            word
        });
        self.pop();
        self.push(word);
    }

    fn store(&mut self, kind: Kind) {
        let (sum, value) = (self.pop(), self.pop());
        let address = self.address(sum);
        self.graph.add(Node::new(kind, address.base, value).with(self.spent, address.offset as i32));
        self.memory.forget_around(address);
        if kind == Kind::Store {
            self.memory.learn(address, value);
        }
    }

    /// The result of a translated instruction that has one.
    fn compute(&mut self, opcode: u8) -> Value {
        let inputs = OpCode::new_or_unknown(opcode).inputs();
        let [a, b, c] = [0, 1, 2].map(|index| if index < inputs { self.pop() } else { ZERO });
        let graph = &mut self.graph;
        let modular = |kind| Node::new(kind, a, b).modulo(c);
        match opcode {
            op::GT => graph.binary(Kind::Lt, b, a),
            op::SGT => graph.binary(Kind::SLt, b, a),
            op::ISZERO => graph.binary(Kind::Eq, a, ZERO),
            op::NOT => {
                let ones = graph.constant(U256::MAX);
                graph.binary(Kind::Xor, a, ones)
            }
            op::EXP => {
                let [base, exponent] = [a, b].map(|value| graph.as_constant(value).unwrap_or_default());
                self.spent += self.prices.dynamic.exp_cost(exponent) as u16;
                graph.constant(base.pow(exponent))
            }
            op::ADDMOD => graph.add(modular(Kind::AddMod)),
            op::MULMOD => graph.add(modular(Kind::MulMod)),
            op::KECCAK256 => graph.add(Node::new(Kind::Keccak, a, b).with(self.spent, 0)),
            op::ADDRESS => graph.pure(Kind::Address, a, b),
            op::CALLER => graph.pure(Kind::Caller, a, b),
            op::CALLVALUE => graph.pure(Kind::CallValue, a, b),
            op::CALLDATASIZE => graph.pure(Kind::CallDataSize, a, b),
            op::CALLDATALOAD => graph.pure(Kind::CallDataLoad, a, b),
            op::RETURNDATASIZE => graph.pure(Kind::ReturnDataSize, a, b),
            _ => graph.binary(binary_kind(opcode), a, b),
        }
    }

    /// Leaves an instruction to revm: within the block if it needs only its own operands.
    fn delegate(&mut self, pc: usize, opcode: u8) -> Result<usize, Destination> {
        let starts_frame = matches!(
            opcode,
            op::CALL | op::CALLCODE | op::DELEGATECALL | op::STATICCALL | op::CREATE | op::CREATE2
        );
        let info = OpCode::info_by_op(opcode).filter(|info| info.immediate_size() == 0);
        let Some(info) = info.filter(|_| !starts_frame && opcode != op::JUMPI) else {
            return Err(Destination::Leave(pc));
        };
        let mut operands: Vec<_> = (0..info.inputs()).map(|_| self.pop()).collect();
        while let [_, .., a, b] = operands[..] {
            self.graph.add(Node::new(Kind::Push, a, b));
            operands.truncate(operands.len() - 2);
        }
        let [a, b] = [0, 1].map(|index| operands.get(index).copied().unwrap_or(ZERO));
        if modifies_memory(opcode) {
            self.memory.forget_all();
        }
        let kind = match opcode {
            op::GAS => Kind::Gas,
            op::SLOAD => Kind::SLoad,
            op::SSTORE => Kind::SStore,
            op::TLOAD => Kind::TLoad,
            op::CODECOPY => Kind::CodeCopy,
            op::EXTCODESIZE => Kind::CodeSizeOf,
            _ => Kind::Delegate,
        };
        let mut node = Node::new(kind, a, b).with(self.spent, pc as i32);
        (node.arity, node.path) = (operands.len() as u8, self.path);
        let result = self.graph.add(node);
        if info.is_terminating() {
            // The frame is over, so no value is needed beyond this point.
            self.stack.clear();
            return Err(Destination::Leave(pc));
        }
        if info.outputs() == 1 {
            self.push(result);
        }
        Ok(pc + 1)
    }
}

fn modifies_memory(opcode: u8) -> bool {
    matches!(opcode, op::CALLDATACOPY | op::CODECOPY | op::EXTCODECOPY | op::RETURNDATACOPY | op::MCOPY)
}

pub(crate) fn binary_kind(opcode: u8) -> Kind {
    match opcode {
        op::ADD => Kind::Add,
        op::SUB => Kind::Sub,
        op::MUL => Kind::Mul,
        op::DIV => Kind::Div,
        op::SDIV => Kind::SDiv,
        op::MOD => Kind::Mod,
        op::SMOD => Kind::SMod,
        op::SIGNEXTEND => Kind::SignExtend,
        op::LT => Kind::Lt,
        op::SLT => Kind::SLt,
        op::EQ => Kind::Eq,
        op::AND => Kind::And,
        op::OR => Kind::Or,
        op::XOR => Kind::Xor,
        op::BYTE => Kind::Byte,
        op::SHL => Kind::Shl,
        op::SHR => Kind::Shr,
        op::SAR => Kind::Sar,
        _ => unreachable!("{opcode:#04x} is not translated"),
    }
}
