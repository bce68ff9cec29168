//! Which of a block's values are needed, where, and until when.

use super::{
    block::{Destination, Exit},
    graph::{Node, Value},
};

pub(super) struct Uses {
    /// Whether each node runs when no guard leaves the block.
    pub is_on_main_path: Vec<bool>,
    /// The index of the last node that needs each node's result and each input.
    pub nodes: Vec<Option<usize>>,
    pub inputs: Vec<Option<usize>>,
    /// By exit.
    pub detours: Vec<Detour>,
}

/// What is computed only once a guard has left the main path, because nothing on that path needs it.
#[derive(Clone, Default)]
pub(super) struct Detour {
    /// Each comes after its operands.
    pub nodes: Vec<usize>,
    /// The values that these nodes and the exit take from the main path.
    pub needs: Vec<Value>,
}

impl Uses {
    pub(super) fn of(nodes: &[Node], exits: &[Exit], inputs: usize) -> Self {
        let end = &exits[exits.len() - 1];
        let mut uses = Self {
            is_on_main_path: main_path(nodes, end),
            nodes: vec![None; nodes.len()],
            inputs: vec![None; inputs],
            detours: vec![Detour::default(); exits.len()],
        };
        uses.note_exit(end, end.values(), nodes.len());
        for (index, node) in nodes.iter().enumerate().rev() {
            if uses.is_on_main_path[index] {
                node.operands.iter().for_each(|operand| uses.note(*operand, index));
            }
            if node.kind.is_guard() {
                let (exit, mut detour) = (&exits[node.n as usize], Detour::default());
                exit.values().for_each(|value| detour.add(value, nodes, &uses.is_on_main_path));
                uses.note_exit(exit, detour.needs.iter().copied(), index);
                uses.detours[node.n as usize] = detour;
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

    fn note_exit(&mut self, exit: &Exit, needs: impl Iterator<Item = Value>, user: usize) {
        let untouched = (exit.inputs..self.inputs.len()).map(|depth| Value::Input(depth as u32));
        needs.chain(untouched).for_each(|value| self.note(value, user));
    }
}

fn main_path(nodes: &[Node], end: &Exit) -> Vec<bool> {
    let mut is_needed: Vec<_> = nodes.iter().map(|node| node.kind.has_effect()).collect();
    end.values().filter_map(Value::node).for_each(|index| is_needed[index] = true);
    for (index, node) in nodes.iter().enumerate().rev() {
        if is_needed[index] {
            node.operands.into_iter().filter_map(Value::node).for_each(|index| is_needed[index] = true);
        }
    }
    is_needed
}

impl Detour {
    fn add(&mut self, value: Value, nodes: &[Node], is_on_main_path: &[bool]) {
        match value {
            Value::Small(_) | Value::Large(_) => {}
            Value::Node(index) if !is_on_main_path[index as usize] => {
                if !self.nodes.contains(&(index as usize)) {
                    nodes[index as usize]
                        .operands
                        .iter()
                        .for_each(|it| self.add(*it, nodes, is_on_main_path));
                    self.nodes.push(index as usize);
                }
            }
            _ => self.needs.push(value),
        }
    }
}

impl Exit {
    fn values(&self) -> impl Iterator<Item = Value> {
        let target = if let Destination::Jump(target) = self.destination { Some(target) } else { None };
        self.stack.iter().copied().chain(target)
    }
}

impl Value {
    fn node(self) -> Option<usize> {
        if let Self::Node(index) = self { Some(index as usize) } else { None }
    }
}
