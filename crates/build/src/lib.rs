//! Compiles and links a Foundry project.
//!
//! foundry-compilers does the compiling, into the `out/` and `cache/` that Forge uses. A run with
//! nothing to compile bypasses it and loads skribe's own index of those folders instead.

mod analysis;
mod artifact;
mod build;
mod compile;
mod contract;
mod edited;
mod error;
mod facts;
mod files;
mod forge_cache;
mod graph;
mod index;
mod link;
mod linkable;
mod needs;
mod omission;
mod outline;
mod parts;
mod plan;
mod progress;
mod reach;
mod refusal;
mod request;
mod select;
mod semantics;
mod sequel;
mod session;
mod settings;
mod shards;
mod solc;
mod splice;
mod toolchain;
mod units;
mod writer;

pub use analysis::{Analysis, SyntaxTree};
pub use artifact::ContractId;
pub use build::{Build, Library, Likeness};
pub use compile::{Scope, compile, compile_to_json, source_files};
pub use contract::{Contract, DebugInfo};
pub use edited::{Edits, PLAIN_SHELF, compile_edited};
pub use error::{BuildError, Diagnostic, Diagnostics};
pub use facts::{Literals, SourceFacts};
pub use files::write_atomically;
pub use foundry_compilers::artifacts::{StorageLayout, sourcemap};
pub use link::LIBRARY_DEPLOYER;
pub use needs::{Needs, Share, compile_for_run};
pub use outline::{FunctionRange, contract_ranges, function_ranges};
pub use parts::OnPart;
pub use progress::{OnProgress, Progress};
pub use select::{Listed, TestPrefix};
pub use sequel::Completion;
