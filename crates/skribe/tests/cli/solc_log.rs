//! Watches what skribe asks of solc, through a `node` that keeps each input before passing it on.

use std::{
    collections::BTreeMap,
    env, fs,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::Value;
use tempfile::TempDir;

use crate::project::Run;

/// A run of skribe, and the input of each solc process that it started.
pub(crate) struct Logged {
    pub(crate) run: Run,
    pub(crate) inputs: Vec<Value>,
}

impl Logged {
    pub(crate) fn of(mut command: Command) -> Self {
        let log = TempDir::new().unwrap();
        let script =
            "case $1 in --stack-size=*) tee \"$LOG/$$.json\" | node \"$@\";; *) exec node \"$@\";; esac";
        let _node = replace_node(command.env("LOG", log.path()), script);
        let run = Run::of(&mut command);
        let files = fs::read_dir(log.path()).unwrap().map(|entry| fs::read(entry.unwrap().path()).unwrap());
        Self { run, inputs: files.map(|json| serde_json::from_slice(&json).unwrap()).collect() }
    }

    /// The contracts whose code was asked for, sorted. `*` stands for all those of a file.
    pub(crate) fn compiled(&self) -> Vec<&str> {
        let selections = self.inputs.iter().map(|input| &input["settings"]["outputSelection"]);
        let files = selections.flat_map(|selection| selection.as_object().unwrap().values());
        let contracts = files.flat_map(|file| file.as_object().unwrap());
        let with_code = contracts.filter(|(_, outputs)| outputs.to_string().contains("evm.bytecode"));
        let mut names: Vec<_> = with_code.map(|(name, _)| name.as_str()).collect();
        names.sort_unstable();
        names
    }
}

/// Has `command` find a shell script as `node`, while the folder lasts. The script finds the real one.
pub(crate) fn replace_node(command: &mut Command, script: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    let node = folder.path().join("node");
    fs::write(&node, format!("#!/bin/sh\nPATH=${{PATH#*:}}\n{script}\n")).unwrap();
    fs::set_permissions(&node, fs::Permissions::from_mode(0o755)).unwrap();
    command.env("PATH", format!("{}:{}", folder.path().display(), env::var("PATH").unwrap()));
    folder
}

/// The text of each artifact, by its path within `out`.
pub(crate) fn artifacts(out: &Path) -> BTreeMap<PathBuf, String> {
    let entries = walkdir::WalkDir::new(out).into_iter().map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path);
    files
        .map(|file| (file.strip_prefix(out).unwrap().to_owned(), fs::read_to_string(file).unwrap()))
        .filter(|(file, _)| !file.starts_with("build-info"))
        .collect()
}
