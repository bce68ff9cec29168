//! The branches that lie on the way to each op, so that a block reports its edges when it is left.

use crate::{Edge, Edges};

/// The branches that a block has followed so far, by the last of them. The default has none.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Path(u32);

struct Branch {
    pc: u32,
    jumps: bool,
    before: Path,
    /// The epoch in which it was last reported.
    reported: u64,
}

#[derive(Default)]
pub(super) struct Paths {
    branches: Vec<Branch>,
    /// By the index of an op that can end a block.
    to_ops: Vec<Path>,
}

impl Paths {
    pub(super) fn extend(&mut self, before: Path, pc: usize, jumps: bool) -> Path {
        self.branches.push(Branch { pc: pc as u32, jumps, before, reported: u64::MAX });
        Path(self.branches.len() as u32)
    }

    pub(super) fn lead_to(&mut self, op: usize, path: Path) {
        self.to_ops.resize(op, Path::default());
        self.to_ops.push(path);
    }

    #[inline(never)]
    pub(super) fn report(&mut self, op: usize, code_len: usize, edges: &mut Edges) {
        let mut path = self.to_ops[op];
        while let Some(branch) = self.branches.get_mut((path.0 as usize).wrapping_sub(1))
            && branch.reported != edges.epoch
        {
            edges.note(Edge::new(code_len, branch.pc as usize, branch.jumps));
            (branch.reported, path) = (edges.epoch, branch.before);
        }
    }

    pub(super) fn size(&self) -> usize {
        size_of_val(&self.branches[..]) + size_of_val(&self.to_ops[..])
    }
}
