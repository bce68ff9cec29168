//! Turning a block's graph into ops: dropping what is unused, placing values, and writing the exits.

use super::{
    arena::Arena,
    block::{Block, Destination, Exit},
    graph::{Node, Value},
    op::{Kind, Op, Place, WORD},
};
use alloy_primitives::U256;
use revm::interpreter::STACK_LIMIT;

/// The temporaries that no value is given: for unused results and cycles of moves, and for a jump target.
const SPARE: Place = Place(0);
const SPARE_TARGET: Place = Place(WORD);
const FIRST_TEMPORARY: usize = 2;

/// Appends the block to `ops`.
pub(super) fn lower(block: Block<'_>, ops: &mut Vec<Op>) {
    let (nodes, exits) = (&block.graph.nodes, &block.exits);
    let (least, most) = (block.inputs as i32, STACK_LIMIT as i32 - block.growth as i32);
    ops.push(Op { a: Place(least * WORD), b: Place(most * WORD), ..op(Kind::Enter) });

    let uses = Uses::of(nodes, exits, block.inputs);
    let mut places = Places::new(block.graph.arena, nodes.len(), &exits[exits.len() - 1]);
    let mut guards = Vec::new();
    for (index, node) in nodes.iter().enumerate() {
        if uses.nodes[index].is_none() && !node.kind.has_effect() {
            continue;
        }
        let [a, b, modulus] = node.operands.map(|value| places.of(value));
        let n = if matches!(node.kind, Kind::AddMod | Kind::MulMod) { modulus.0 } else { node.n };
        let exit = exit_of(node, exits);
        guards.extend(exit.map(|exit| (ops.len(), exit)));
        places.release(index, node.operands.iter().chain(exit.iter().flat_map(|exit| &exit.stack)), &uses);
        let to = if node.kind.has_result() { places.assign(index, &uses) } else { SPARE };
        if node.kind == Kind::Delegate {
            block.paths.lead_to(ops.len(), node.path);
        }
        ops.push(Op { kind: node.kind, arity: node.arity, spent: node.spent, to, a, b, n });
    }

    let mut write_exit = |exit: &Exit, ops: &mut Vec<Op>| {
        places.write_exit(exit, ops);
        block.paths.lead_to(ops.len() - 1, exit.path);
    };
    write_exit(&exits[exits.len() - 1], ops);
    for (guard, exit) in guards {
        ops[guard].n = (ops.len() - guard) as i32;
        write_exit(exit, ops);
    }
}

fn op(kind: Kind) -> Op {
    Op { kind, arity: 0, spent: 0, to: SPARE, a: SPARE, b: SPARE, n: 0 }
}

fn exit_of<'a>(node: &Node, exits: &'a [Exit]) -> Option<&'a Exit> {
    let is_guard = (Kind::ExitIfZero as u8..=Kind::ExitUnlessSLt as u8).contains(&(node.kind as u8));
    is_guard.then(|| &exits[node.n as usize])
}

impl Exit {
    /// Each value on the stack, with its slot.
    fn slots(&self) -> impl Iterator<Item = (i32, Value)> {
        (-(self.inputs as i32)..).zip(self.stack.iter().copied())
    }
}

/// The index of the last node that needs each node's result and each input.
struct Uses {
    nodes: Vec<Option<usize>>,
    inputs: Vec<Option<usize>>,
}

impl Uses {
    fn of(nodes: &[Node], exits: &[Exit], inputs: usize) -> Self {
        let mut uses = Self { nodes: vec![None; nodes.len()], inputs: vec![None; inputs] };
        uses.note_exit(&exits[exits.len() - 1], nodes.len());
        for (index, node) in nodes.iter().enumerate().rev() {
            if uses.nodes[index].is_some() || node.kind.has_effect() {
                node.operands.iter().for_each(|operand| uses.note(*operand, index));
                exit_of(node, exits).inspect(|exit| uses.note_exit(exit, index));
            }
        }
        uses
    }

    fn note(&mut self, value: Value, user: usize) {
        match value {
            Value::Node(index) => _ = self.nodes[index as usize].get_or_insert(user),
            Value::Input(depth) => _ = self.inputs[depth as usize].get_or_insert(user),
            Value::Small(_) | Value::Large(_) => {}
        }
    }

    fn note_exit(&mut self, exit: &Exit, user: usize) {
        let untouched = (exit.inputs..self.inputs.len()).map(|depth| Value::Input(depth as u32));
        exit.stack.iter().copied().chain(untouched).for_each(|value| self.note(value, user));
        if let Destination::Jump(target) = exit.destination {
            self.note(target, user);
        }
    }
}

struct Places<'a> {
    arena: &'a mut Arena,
    of_nodes: Vec<Place>,
    /// The stack slot in which the block's end wants each node's result, if any.
    final_slots: Vec<Option<i32>>,
    free: Vec<Place>,
    temporaries: usize,
}

impl<'a> Places<'a> {
    fn new(arena: &'a mut Arena, nodes: usize, end: &Exit) -> Self {
        let mut final_slots = vec![None; nodes];
        for (slot, value) in end.slots() {
            if let Value::Node(index) = value {
                final_slots[index as usize] = Some(slot);
            }
        }
        Self {
            arena,
            of_nodes: vec![SPARE; nodes],
            final_slots,
            free: Vec::new(),
            temporaries: FIRST_TEMPORARY,
        }
    }

    fn of(&mut self, value: Value) -> Place {
        match value {
            Value::Small(number) => self.arena.place_of(U256::from(number)),
            Value::Large(index) => Place::arena(index as usize),
            Value::Input(depth) => Place::stack(-1 - depth as i32),
            Value::Node(index) => self.of_nodes[index as usize],
        }
    }

    /// Frees the temporaries of those `values` that the node at `user` is the last to need.
    fn release<'v>(&mut self, user: usize, values: impl Iterator<Item = &'v Value>, uses: &Uses) {
        for value in values {
            if let Value::Node(index) = *value
                && uses.nodes[index as usize] == Some(user)
                && let place = self.of_nodes[index as usize]
                && place.0 >= 0
                && !self.free.contains(&place)
            {
                self.free.push(place);
            }
        }
    }

    /// A result goes straight to its final slot once nothing needs what that held, which saves a move.
    fn assign(&mut self, index: usize, uses: &Uses) -> Place {
        let is_vacant = |slot: &i32| {
            usize::try_from(-1 - slot)
                .ok()
                .and_then(|depth| uses.inputs[depth])
                .is_none_or(|user| user <= index)
        };
        let place = match (uses.nodes[index], self.final_slots[index].filter(is_vacant)) {
            (None, _) => SPARE,
            (_, Some(slot)) => Place::stack(slot),
            (_, None) => self.free.pop().unwrap_or_else(|| {
                self.temporaries += 1;
                Place::arena(self.temporaries - 1)
            }),
        };
        self.of_nodes[index] = place;
        place
    }

    fn write_exit(&mut self, exit: &Exit, ops: &mut Vec<Op>) {
        let wanted = exit.slots().map(|(slot, value)| (Place::stack(slot), self.of(value)));
        let mut moves: Vec<_> = wanted.filter(|(to, from)| to != from).collect();
        let mut last = match exit.destination {
            Destination::Goto(pc) => Op { n: pc as i32, ..op(Kind::Goto) },
            Destination::Leave(pc) => Op { n: pc as i32, ..op(Kind::Leave) },
            Destination::Jump(target) => Op { a: self.of(target), ..op(Kind::Jump) },
        };
        if last.kind == Kind::Jump && moves.iter().any(|(to, _)| *to == last.a) {
            moves.push((SPARE_TARGET, std::mem::replace(&mut last.a, SPARE_TARGET)));
        }
        for pair in in_safe_order(moves).chunks(2) {
            ops.push(match *pair {
                [(to, a), (second, b)] => Op { to, a, b, n: second.0, ..op(Kind::MoveTwo) },
                _ => Op { to: pair[0].0, a: pair[0].1, ..op(Kind::Move) },
            });
        }
        let growth = exit.stack.len() as i32 - exit.inputs as i32;
        ops.push(Op { to: Place(growth * WORD), spent: exit.spent, ..last });
    }
}

/// Orders moves `(to, from)` that are meant to happen at once, so that none overwrites what another reads.
fn in_safe_order(mut pending: Vec<(Place, Place)>) -> Vec<(Place, Place)> {
    let mut ordered = Vec::with_capacity(pending.len());
    while let Some(&(blocked, _)) = pending.first() {
        match pending.iter().position(|(to, _)| pending.iter().all(|(_, from)| from != to)) {
            Some(index) => ordered.push(pending.swap_remove(index)),
            None => {
                ordered.push((SPARE, blocked));
                pending.iter_mut().filter(|(_, from)| *from == blocked).for_each(|(_, from)| *from = SPARE);
            }
        }
    }
    ordered
}
