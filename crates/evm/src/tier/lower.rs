//! Turning a block's graph into ops: dropping what is unused, placing values, and writing the exits.

use super::{
    arena::Arena,
    block::{Block, Destination, Exit},
    graph::{Node, Value},
    op::{Kind, Op, Place, WORD},
    uses::Uses,
};
use revm::interpreter::STACK_LIMIT;

/// The temporaries that no value is given: for unused results and cycles of moves, and for a jump target.
const SPARE: Place = Place(0);
const SPARE_TARGET: Place = Place(WORD);
const NEVER_REPORTED: Place = Place(-1);
const FIRST_TEMPORARY: usize = 2;

/// Appends the block to `ops`.
pub(super) fn lower(block: Block<'_>, ops: &mut Vec<Op>) {
    let (nodes, exits) = (&block.graph.nodes, &block.exits);
    let (least, most) = (block.inputs as i32, STACK_LIMIT as i32 - block.growth as i32);
    ops.push(Op { a: Place(least * WORD), b: Place(most * WORD), ..op(Kind::Enter) });

    let uses = Uses::of(nodes, exits, block.inputs);
    let end = &exits[exits.len() - 1];
    let mut places = Places::new(block.graph.arena, nodes.len(), end);
    let mut guards = Vec::new();
    for (index, node) in nodes.iter().enumerate().filter(|(index, _)| uses.is_on_main_path[*index]) {
        let op = places.op_for(node);
        let aside = node.kind.is_guard().then(|| (&exits[node.n as usize], &uses.detours[node.n as usize]));
        guards.extend(aside.map(|aside| (ops.len(), aside)));
        places.release(
            index,
            node.operands.iter().chain(aside.iter().flat_map(|(_, detour)| &detour.needs)),
            &uses,
        );
        let to = if node.kind.has_result() { places.assign(index, &uses) } else { SPARE };
        if node.kind.is_delegated() {
            block.paths.lead_to(ops.len(), node.path);
        }
        ops.push(Op { to, ..op });
    }

    places.write_exit(end, ops);
    block.paths.lead_to(ops.len() - 1, end.path);
    for (guard, (exit, detour)) in guards {
        ops[guard].n = (ops.len() - guard) as i32;
        for (&index, temporary) in detour.nodes.iter().zip(places.temporaries..) {
            places.of_nodes[index] = Place::arena(temporary);
            ops.push(Op { to: Place::arena(temporary), ..places.op_for(&nodes[index]) });
        }
        places.write_exit(exit, ops);
        block.paths.lead_to(ops.len() - 1, exit.path);
    }
}

fn op(kind: Kind) -> Op {
    Op { kind, arity: 0, spent: 0, to: SPARE, a: SPARE, b: SPARE, n: 0 }
}

impl Exit {
    /// Each value on the stack, with its slot.
    fn slots(&self) -> impl Iterator<Item = (i32, Value)> {
        (-(self.inputs as i32)..).zip(self.stack.iter().copied())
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
            Value::Small(number) => self.arena.place_of(number),
            Value::Large(index) => Place::arena(index as usize),
            Value::Input(depth) => Place::stack(-1 - depth as i32),
            Value::Node(index) => self.of_nodes[index as usize],
        }
    }

    fn op_for(&mut self, node: &Node) -> Op {
        let [a, b, modulus] = node.operands.map(|value| self.of(value));
        let n = if matches!(node.kind, Kind::AddMod | Kind::MulMod) { modulus.0 } else { node.n };
        Op { kind: node.kind, arity: node.arity, spent: node.spent, to: SPARE, a, b, n }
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
        let (kind, n) = match exit.destination {
            Destination::Goto(pc) => (Kind::Goto, pc as i32),
            Destination::Leave(pc) => (Kind::Leave, pc as i32),
            Destination::Jump(target) => {
                let mut place = self.of(target);
                if moves.iter().any(|(to, _)| *to == place) {
                    moves.push((SPARE_TARGET, std::mem::replace(&mut place, SPARE_TARGET)));
                }
                (Kind::Jump, place.0)
            }
        };
        for pair in in_safe_order(moves).chunks(2) {
            ops.push(match *pair {
                [(to, a), (second, b)] => Op { to, a, b, n: second.0, ..op(Kind::MoveTwo) },
                _ => Op { to: pair[0].0, a: pair[0].1, ..op(Kind::Move) },
            });
        }
        let growth = exit.stack.len() as i32 - exit.inputs as i32;
        ops.push(Op { to: Place(growth * WORD), spent: exit.spent, a: NEVER_REPORTED, n, ..op(kind) });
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
