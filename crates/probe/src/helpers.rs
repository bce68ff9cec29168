//! The Solidity and Yul that probes are made of.

use semver::Version;
use skribe_evm::PROBE_BASE;

use crate::{
    rewrite::Wrap,
    syntax::{File, Node},
};

/// Unlike the `("memory-safe")` flag, every release accepts this.
pub(crate) const MEMORY_SAFE: &str = "/** @solidity memory-safe-assembly */ ";

const FREE_FUNCTIONS: Version = Version::new(0, 7, 1);

/// The number of a probe within its build.
pub(crate) type Probe = usize;

fn offset(probe: Probe) -> String {
    format!("{:#x}", PROBE_BASE + probe as u64)
}

/// A Yul statement that counts a hit.
pub(crate) fn yul_hit(probe: Probe) -> String {
    format!(" returndatacopy(0, {}, 0) ", offset(probe))
}

/// The functions that one contract or free function calls to reach its probes.
#[derive(Clone, PartialEq)]
pub(crate) struct Helpers {
    suffix: String,
    /// Otherwise they are members of the contract.
    pub are_free: bool,
    place: usize,
}

impl Helpers {
    pub(crate) fn of(file: &File, unit: Node<'_>) -> Self {
        let (range, are_free) = (unit.range(), file.version >= FREE_FUNCTIONS);
        let place = range.end.saturating_sub(usize::from(!are_free));
        Self { suffix: format!("{}_{}", file.number, range.start), are_free, place }
    }

    pub(crate) fn declarations(&self) -> Wrap {
        let (suffix, kind) = (&self.suffix, if self.are_free { "pure" } else { "private pure" });
        let count = format!("{MEMORY_SAFE}assembly {{ returndatacopy(0, probe__, 0) }}");
        let ask =
            "let kept__ := mload(0) returndatacopy(0, probe__, 32) answer__ := mload(0) mstore(0, kept__)";
        let declarations = [
            format!("hit__{suffix}(uint256 probe__) {kind} {{ {count} }}"),
            format!("yes__{suffix}(uint256 probe__) {kind} returns (bool) {{ {count} return true; }}"),
            format!(
                "pick__{suffix}(uint256 probe__) {kind} returns (uint256 answer__) \
                 {{ {MEMORY_SAFE}assembly {{ {ask} }} }}"
            ),
        ];
        Wrap::at(self.place, declarations.map(|declaration| format!(" function {declaration} ")).concat())
    }

    /// A statement that counts a hit.
    pub(crate) fn hit(&self, probe: Probe) -> String {
        format!(" hit__{}({}); ", self.suffix, offset(probe))
    }

    /// An expression that counts a hit and gives the position of the probe's switch.
    pub(crate) fn pick(&self, probe: Probe) -> String {
        format!("pick__{}({})", self.suffix, offset(probe))
    }

    /// Makes a condition count a hit of one probe if it holds, and of the other if not.
    ///
    /// The condition is not passed to a function: that would put its variables one slot deeper in the stack.
    pub(crate) fn fork(&self, condition: Node<'_>, [holds, fails]: [Probe; 2]) -> Wrap {
        let (open, close) =
            if matches!(condition.kind(), "Conditional" | "Assignment") { ("(", ")") } else { ("", "") };
        let yes = |probe| format!("yes__{}({})", self.suffix, offset(probe));
        Wrap::around(
            condition.range(),
            format!("({open}"),
            format!("{close} ? {} : !{})", yes(holds), yes(fails)),
        )
    }
}
