use std::path::PathBuf;

use foundry_compilers::artifacts::{
    BytecodeHash, EvmVersion, ModelCheckerSettings, OptimizerDetails, RevertStrings,
    output_selection::ContractOutputSelection, vyper::VyperOptimizationMode,
};
use semver::{Version, VersionReq};
use serde::{Deserialize, Deserializer, de::Error};

use crate::{
    Glob,
    values::{Scalar, some_word, word},
};

/// How the sources are compiled.
#[derive(Clone, Debug, Deserialize)]
#[serde(default)]
pub struct CompilerConfig {
    pub solc: Option<SolcRequest>,
    pub offline: bool,
    pub force: bool,
    pub cache: bool,
    /// Where it is not set: the newest that a pinned `solc` supports.
    #[serde(deserialize_with = "word")]
    pub evm_version: EvmVersion,
    pub optimizer: bool,
    pub optimizer_runs: u32,
    pub optimizer_details: Option<OptimizerDetails>,
    pub model_checker: Option<ModelCheckerSettings>,
    pub via_ir: bool,
    /// Addresses of deployed libraries, each as `<file>:<library>:<address>`.
    pub libraries: Vec<String>,
    pub skip: Vec<Glob>,
    pub ast: bool,
    pub build_info: bool,
    pub use_literal_content: bool,
    #[serde(deserialize_with = "word")]
    pub bytecode_hash: BytecodeHash,
    pub cbor_metadata: bool,
    #[serde(deserialize_with = "some_word")]
    pub revert_strings: Option<RevertStrings>,
    pub extra_output: Vec<ContractOutputSelection>,
    pub extra_output_files: Vec<ContractOutputSelection>,
    /// Further command-line arguments for solc.
    pub extra_args: Vec<String>,
    pub ignored_error_codes: Vec<WarningCode>,
    /// Path prefixes as the user wrote them, each with the warnings ignored under it.
    pub ignored_error_codes_from: Vec<(PathBuf, Vec<WarningCode>)>,
    /// Path prefixes as the user wrote them.
    pub ignored_warnings_from: Vec<PathBuf>,
    pub deny: Deny,
    pub additional_compiler_profiles: Vec<CompilerProfile>,
    pub compilation_restrictions: Vec<CompilationRestriction>,
    pub vyper: VyperConfig,
}

impl CompilerConfig {
    /// Whether code that was built under this compiler profile went through the IR pipeline.
    pub fn is_via_ir(&self, profile: &str) -> bool {
        let additional = self.additional_compiler_profiles.iter().find(|it| it.name == profile);
        additional.and_then(|it| it.via_ir).unwrap_or(self.via_ir)
    }
}

impl Default for CompilerConfig {
    fn default() -> Self {
        Self {
            solc: None,
            offline: false,
            force: false,
            cache: true,
            evm_version: EvmVersion::Osaka,
            optimizer: false,
            optimizer_runs: 200,
            optimizer_details: None,
            model_checker: None,
            via_ir: false,
            libraries: Vec::new(),
            skip: Vec::new(),
            ast: false,
            build_info: false,
            use_literal_content: false,
            bytecode_hash: BytecodeHash::Ipfs,
            cbor_metadata: true,
            revert_strings: None,
            extra_output: Vec::new(),
            extra_output_files: Vec::new(),
            extra_args: Vec::new(),
            ignored_error_codes: IGNORED_BY_DEFAULT.iter().map(|&(_, code)| WarningCode(code)).collect(),
            ignored_error_codes_from: Vec::new(),
            ignored_warnings_from: Vec::new(),
            deny: Deny::Never,
            additional_compiler_profiles: Vec::new(),
            compilation_restrictions: Vec::new(),
            vyper: VyperConfig::default(),
        }
    }
}

/// The one compiler that a project pins.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(from = "String")]
pub enum SolcRequest {
    Version(Version),
    /// An executable, as the user wrote it.
    Path(PathBuf),
}

impl From<String> for SolcRequest {
    fn from(text: String) -> Self {
        text.parse().map_or_else(|_| Self::Path(text.into()), Self::Version)
    }
}

/// Which diagnostics fail a build.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deny {
    Never,
    Warnings,
    /// Warnings and notes.
    Notes,
}

impl<'de> Deserialize<'de> for Deny {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Scalar(text) = Scalar::deserialize(deserializer)?;
        match text.to_lowercase().as_str() {
            "never" | "false" | "f" => Ok(Self::Never),
            "warnings" | "warning" | "w" | "true" => Ok(Self::Warnings),
            "notes" | "note" | "n" => Ok(Self::Notes),
            _ => Err(D::Error::unknown_variant(&text, &["never", "warnings", "notes"])),
        }
    }
}

/// The number of one of solc's warnings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WarningCode(pub u64);

const IGNORED_BY_DEFAULT: [(&str, u64); 6] = [
    ("license", 1878),
    ("code-size", 5574),
    ("init-code-size", 3860),
    ("transient-storage", 2394),
    ("transfer-deprecated", 9207),
    ("natspec-memory-safe-assembly-deprecated", 2424),
];

const SHOWN_BY_DEFAULT: [(&str, u64); 13] = [
    ("constructor-visibility", 2462),
    ("func-mutability", 2018),
    ("missing-receive-ether", 3628),
    ("pragma-solidity", 3420),
    ("same-varname", 8760),
    ("shadowing", 2519),
    ("too-many-warnings", 4591),
    ("unnamed-return", 6321),
    ("unreachable", 5740),
    ("unused-param", 5667),
    ("unused-return", 9302),
    ("unused-var", 2072),
    ("virtual-interfaces", 5815),
];

impl<'de> Deserialize<'de> for WarningCode {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Scalar(text) = Scalar::deserialize(deserializer)?;
        let named = IGNORED_BY_DEFAULT.iter().chain(&SHOWN_BY_DEFAULT).find(|(name, _)| *name == text);
        let code = named.map(|&(_, code)| code).or_else(|| text.parse().ok());
        code.map(Self).ok_or_else(|| D::Error::custom(format!("no solc warning is named `{text}`")))
    }
}

/// Settings that differ from the main ones, for files whose restrictions call for them.
#[derive(Clone, Debug, Deserialize)]
pub struct CompilerProfile {
    pub name: String,
    pub via_ir: Option<bool>,
    #[serde(default, deserialize_with = "some_word")]
    pub evm_version: Option<EvmVersion>,
    pub optimizer: Option<bool>,
    pub optimizer_runs: Option<usize>,
    #[serde(default, deserialize_with = "some_word")]
    pub bytecode_hash: Option<BytecodeHash>,
}

/// What the files under `paths` need of the compiler. An exact value never comes with a bound.
#[derive(Clone, Debug, Deserialize)]
pub struct CompilationRestriction {
    pub paths: Glob,
    #[serde(default, deserialize_with = "explicit_requirement")]
    pub version: Option<VersionReq>,
    pub via_ir: Option<bool>,
    #[serde(default, deserialize_with = "some_word")]
    pub bytecode_hash: Option<BytecodeHash>,
    pub optimizer_runs: Option<usize>,
    pub min_optimizer_runs: Option<usize>,
    pub max_optimizer_runs: Option<usize>,
    #[serde(default, deserialize_with = "some_word")]
    pub evm_version: Option<EvmVersion>,
    #[serde(default, deserialize_with = "some_word")]
    pub min_evm_version: Option<EvmVersion>,
    #[serde(default, deserialize_with = "some_word")]
    pub max_evm_version: Option<EvmVersion>,
}

impl CompilationRestriction {
    /// A setting that has both an exact value and a bound.
    pub(crate) fn contradiction(&self) -> Option<&'static str> {
        let runs = self.optimizer_runs.and(self.min_optimizer_runs.or(self.max_optimizer_runs));
        let evm = self.evm_version.and(self.min_evm_version.or(self.max_evm_version));
        runs.map(|_| "optimizer_runs").or(evm.map(|_| "evm_version"))
    }
}

/// A bare `0.8.30` would mean `^0.8.30`, which is rarely what its author wants.
fn explicit_requirement<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<VersionReq>, D::Error> {
    let text = String::deserialize(deserializer)?;
    let text = text.trim();
    if text.starts_with(|c: char| c.is_ascii_digit()) {
        return Err(D::Error::custom(format!("`{text}` is ambiguous: write `={text}` or `>={text}`")));
    }
    text.parse().map(Some).map_err(D::Error::custom)
}

/// The `[vyper]` table.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct VyperConfig {
    pub optimize: Option<VyperOptimizationMode>,
    /// The executable, as the user wrote it.
    pub path: Option<PathBuf>,
    pub experimental_codegen: Option<bool>,
}
