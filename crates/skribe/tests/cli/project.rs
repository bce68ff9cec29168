//! Throwaway Foundry projects, and runs of the binary in them.

use std::{
    env,
    ffi::OsStr,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::Value;
use tempfile::TempDir;

const SETTINGS: &str = "[profile.default]\nsolc = \"0.8.30\"\n";

/// Starts every Solidity file that `Project::solidity` writes.
const PREAMBLE: &str = "// SPDX-License-Identifier: MIT\npragma solidity ^0.8.0;\n";

/// A project in a temporary folder, which is removed on drop.
pub(crate) struct Project {
    folder: TempDir,
}

impl Project {
    /// A folder with nothing in it.
    pub(crate) fn empty() -> Self {
        Self { folder: TempDir::new().unwrap() }
    }

    /// A project that pins solc and has no sources yet.
    pub(crate) fn new() -> Self {
        Self::empty().file("foundry.toml", SETTINGS)
    }

    /// Adds lines to `[profile.default]`, or further tables.
    pub(crate) fn settings(self, lines: &str) -> Self {
        let text = format!("{}{lines}\n", self.read("foundry.toml"));
        self.file("foundry.toml", &text)
    }

    /// Adds a Solidity file, with licence and pragma put before `code`.
    pub(crate) fn solidity(self, path: &str, code: &str) -> Self {
        self.file(path, &format!("{PREAMBLE}{code}"))
    }

    pub(crate) fn file(self, path: &str, content: &str) -> Self {
        self.write(path, content);
        self
    }

    pub(crate) fn write(&self, path: &str, content: &str) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub(crate) fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    pub(crate) fn path(&self, path: &str) -> PathBuf {
        self.folder.path().join(path)
    }

    /// The binary, set to start in the project's root. `args` are split at spaces.
    pub(crate) fn command(&self, args: &str) -> Command {
        skribe(self.folder.path(), args.split_whitespace())
    }

    pub(crate) fn run(&self, args: &str) -> Run {
        Run::of(&mut self.command(args))
    }
}

/// The binary, set to start in `folder`, take solc from npm, and see none of the developer's own variables.
pub(crate) fn skribe(folder: &Path, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_skribe"));
    for (name, _) in env::vars_os() {
        let prefixes = ["FOUNDRY_", "FORGE_", "DAPP_", "SKRIBE_", "ETH_RPC_", "CLICOLOR"];
        if prefixes.iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
            command.env_remove(name);
        }
    }
    command.current_dir(folder).args(args).env("SKRIBE_SOLC_SOURCE", "npm");
    command
}

/// What a finished run printed, and its exit code.
#[derive(Debug)]
pub(crate) struct Run {
    pub(crate) code: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Run {
    pub(crate) fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub(crate) fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "expected {text:?} in stdout:\n{}", self.stdout);
        self
    }

    /// Asserts that stderr has `text`.
    #[track_caller]
    pub(crate) fn says(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "expected {text:?} in stderr:\n{}", self.stderr);
        self
    }

    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}

/// A JSON report without the parts that differ from run to run.
pub(crate) fn without_durations(mut value: Value) -> Value {
    if let Value::Object(fields) = &mut value {
        fields.remove("duration");
        fields.values_mut().for_each(|field| *field = without_durations(field.take()));
    }
    value
}
