//! Writes a counterexample as a Solidity test that needs no library, and fails until the bug is fixed.

mod calldata;
mod forge;
mod harness;

use std::{
    fmt::Write,
    path::{Component, Path, PathBuf},
};

use alloy_primitives::keccak256;
use itertools::Itertools;
use skribe_build::{Contract, write_atomically};
use skribe_config::Config;
use skribe_runner::{
    Counterexample, HarnessError, Plan, PlannedSuite, PlannedTest, ReportedCall, TestResult,
};

use crate::{Results, text::OneLine};

/// The folder for these tests, within the project's folder of tests.
const FOLDER: &str = "regressions";
const PREFIX: &str = "test_regression_";

#[derive(Debug, thiserror::Error)]
pub enum RegressionError {
    #[error("cannot write {} as a test: {why}", OneLine(signature))]
    Inexpressible { signature: String, why: &'static str },
    #[error(transparent)]
    Harness(#[from] HarnessError),
    #[error("cannot write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: std::io::Error },
}

/// A test that has been written.
pub struct Regression {
    /// Relative to the root, if it is under it.
    pub path: PathBuf,
    pub function: String,
}

/// A failure, and what is needed to tell it again.
struct Subject<'a> {
    plan: &'a Plan,
    config: &'a Config,
    suite: &'a PlannedSuite,
    contract: &'a Contract,
    test: &'a PlannedTest,
    result: &'a TestResult,
    folder: &'a Path,
}

/// What differs from one file to the next.
struct Parts<'a> {
    imports: Vec<&'a Contract>,
    /// The declarations of the cheatcodes that it needs besides the usual ones.
    cheatcodes: String,
    /// What follows the contract's name.
    inheritance: String,
    /// What follows `public`. A compiler warning would fail some builds.
    mutability: &'static str,
    statements: Vec<String>,
    /// The other members of the contract.
    helpers: String,
}

/// Writes a file for each failure in `results`. Its name depends on its calls, so no other test is replaced.
pub fn write_regressions(plan: &Plan, results: &Results) -> Vec<Result<Regression, RegressionError>> {
    let config = plan.config();
    let folder = &config.paths.test.join(FOLDER);
    let subjects = results.failures().filter_map(|(failed, signature, result)| {
        let suite = plan.suites.iter().find(|suite| suite.id == failed.id)?;
        let test = suite.tests.iter().find(|test| test.signature == signature)?;
        Some(Subject { plan, config, suite, contract: plan.contract(suite), test, result, folder })
    });
    subjects.map(|subject| subject.write()).collect()
}

/// A regression test inherits the tests of its suite, which are not worth a second campaign.
pub fn leave_out_regressions(plan: &mut Plan) {
    let (root, folder) = (plan.config().root.clone(), plan.config().paths.test.join(FOLDER));
    let suites = std::mem::take(&mut plan.suites);
    let is_regression = |suite: &PlannedSuite| {
        let contract = plan.contract(suite);
        root.join(&contract.id().source).starts_with(&folder)
            && contract.signatures().iter().any(|signature| signature.starts_with(PREFIX))
    };
    plan.suites = suites.into_iter().filter(|suite| !is_regression(suite)).collect();
}

impl Subject<'_> {
    fn write(&self) -> Result<Regression, RegressionError> {
        let parts = match (&self.result.counterexample, &self.config.harness) {
            (None, _) => return Err(self.refuse("it failed without a counterexample")),
            _ if self.result.findings.uses_seed => return Err(self.refuse("it rests on `vm.random*`")),
            (Some(Counterexample::Single(call)), _) => forge::of_case(self, call),
            _ if self.config.invariant.call_override => {
                return Err(self.refuse("it may rest on `call_override`"));
            }
            (Some(Counterexample::Sequence(_, calls)), None) => forge::of_sequence(self, calls),
            (Some(Counterexample::Sequence(_, calls)), Some(rules)) => {
                harness::of_sequence(self, rules, calls)?
            }
        };
        let (name, mark) = (self.test.identifier(), keccak256(parts.statements.concat()));
        let stem = format!("{}_{name}_{:.8}", self.contract.id().name, format!("{mark:x}"));
        let function = format!("{PREFIX}{name}");
        let path = self.folder.join(format!("{stem}.t.sol"));
        // One that is there may have been edited since.
        if !path.exists() {
            let written = write_atomically(&path, self.source(&stem, &function, &parts).as_bytes());
            written.map_err(|cause| RegressionError::Write { path: path.clone(), cause })?;
        }
        Ok(Regression { path: path.strip_prefix(&self.config.root).unwrap_or(&path).to_owned(), function })
    }

    fn refuse(&self, why: &'static str) -> RegressionError {
        RegressionError::Inexpressible { signature: self.test.signature.clone(), why }
    }

    fn source(&self, name: &str, function: &str, parts: &Parts<'_>) -> String {
        let Parts { imports, cheatcodes, inheritance, mutability, statements, helpers } = parts;
        let mut text = "// SPDX-License-Identifier: UNLICENSED\npragma solidity >=0.4.24;\n\n".to_owned();
        for id in imports.iter().map(|contract| contract.id()).unique() {
            let path = relative(self.folder, &self.config.root.join(&id.source));
            _ = writeln!(text, "import {{{}}} from {};", id.name, calldata::quoted(&path));
        }
        let statements =
            statements.iter().map(|line| format!("        {line}").trim_end().to_owned()).join("\n");
        // Each call of a sequence was a transaction, which starts with empty transient storage.
        let is_sequence = matches!(self.result.counterexample, Some(Counterexample::Sequence(..)));
        let setting = if is_sequence { "    /// forge-config: default.isolate = true\n" } else { "" };
        let (signature, helpers) = (&self.test.signature, helpers.trim_end());
        let body = format!(
            "{setting}    function {function}() public{mutability} {{\n{statements}\n    }}\n{helpers}"
        );
        let (interface, constant) = match helpers.is_empty() {
            true => Default::default(),
            false => {
                (format!("\ninterface RegressionVm {{\n{USUAL_CHEATCODES}{cheatcodes}}}\n"), VM_CONSTANT)
            }
        };
        text + &format!(
            "{interface}\n// Replays a counterexample to {signature}.\n\
             contract {name}{inheritance} {{\n{constant}{}\n}}\n",
            body.trim_end()
        )
    }

    /// Whether the contract was compiled by this version of solc or a later one.
    fn has_solc(&self, minor: u64, patch: u64) -> bool {
        let version = &self.contract.id().version;
        (version.major, version.minor, version.patch) >= (0, minor, patch)
    }
}

const VM_CONSTANT: &str = "    RegressionVm private constant CHEATS = RegressionVm(0x7109709ECfa91a80626fF3989D68f67F5b1DD12D);\n\n";

const USUAL_CHEATCODES: &str = "    function prank(address sender, address origin) external;
    function warp(uint256 timestamp) external;
    function roll(uint256 number) external;
    function getBlockTimestamp() external view returns (uint256);
    function getBlockNumber() external view returns (uint256);
";

/// The statements that go before a call: its delay, and its arguments if the call itself will not show them.
fn preamble(call: &ReportedCall) -> Vec<String> {
    let passing = [("warp", "Timestamp", call.warp), ("roll", "Number", call.roll)];
    let delays = passing.into_iter().filter_map(|(cheatcode, getter, amount)| {
        let amount = amount.filter(|amount| !amount.is_zero())?;
        Some(format!("CHEATS.{cheatcode}(CHEATS.getBlock{getter}() + {amount});"))
    });
    delays.chain(calldata::comment(call)).collect()
}

/// The way from `folder` to `file`, as an import gives it.
fn relative(folder: &Path, file: &Path) -> String {
    let shared = folder.components().zip(file.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let start = (folder.components().count() == shared).then_some(Component::CurDir);
    let parts = start.into_iter().chain(up).chain(file.components().skip(shared));
    parts.map(|part| part.as_os_str().to_string_lossy()).join("/")
}
