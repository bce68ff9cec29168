//! Which way branches went, for a fuzzer that looks for ways that it has not seen.

use alloy_primitives::map::HashSet;

/// One way of one `JUMPI`. Code is known by its length, which deployments of a contract have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Edge(pub u64);

impl Edge {
    #[inline]
    pub(crate) fn new(code_len: usize, pc: usize, jumps: bool) -> Self {
        Self((code_len as u64) << 32 | (pc as u64) << 1 | u64::from(jumps))
    }
}

/// The edges that transactions took. Each is reported once, so that a path costs little the second time.
/// Translated and interpreted code report the same. Constructors report nothing, as their length varies.
#[derive(Default)]
pub struct Edges {
    pub is_on: bool,
    /// Tells the marks that the tier made since [`Edges::forget`] from older ones.
    pub(crate) epoch: u64,
    /// The series that the seen edges belong to, and the last position in it.
    series: Option<(u64, u32)>,
    seen: HashSet<Edge>,
    fresh: Vec<Edge>,
    /// A block may run on after its gas is gone, so the edges of a frame that ran out are not exact.
    pub(crate) are_spoiled: bool,
}

impl Edges {
    /// Has every edge reported again when it is next taken.
    pub fn forget(&mut self) {
        self.epoch += 1;
        self.series = None;
        self.seen.clear();
        self.fresh.clear();
        self.are_spoiled = false;
    }

    /// Like [`Edges::forget`], but keeps quiet about what it has reported at earlier positions of `series`.
    /// However a series is shared out, each edge is still reported at the first position that takes it.
    pub fn go_to(&mut self, series: u64, position: u32) {
        if self.series.is_none_or(|(last, reached)| last != series || reached >= position) {
            self.forget();
        }
        self.series = Some((series, position));
    }

    #[inline]
    pub(crate) fn note(&mut self, edge: Edge) {
        if self.seen.insert(edge) {
            self.fresh.push(edge);
        }
    }

    /// The edges that were first taken since the last call, in no certain order.
    #[inline]
    pub fn drain(&mut self) -> impl Iterator<Item = Edge> {
        if std::mem::take(&mut self.are_spoiled) {
            self.epoch += 1;
            self.fresh.drain(..).for_each(|edge| _ = self.seen.remove(&edge));
        }
        self.fresh.drain(..)
    }
}
