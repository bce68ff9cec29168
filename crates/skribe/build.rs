//! Finds the commit that `--version` names, and sizes the stack on Windows.

use std::{env, fs, process::Command};

fn main() {
    let commit = packaged_commit().or_else(checked_out_commit);
    println!("cargo::rustc-env=SKRIBE_COMMIT={:.12}", commit.as_deref().unwrap_or("no commit"));
    if env::var("CARGO_CFG_TARGET_ENV").as_deref() == Ok("msvc") {
        // The main thread prints traces 1,024 calls deep. Windows gives it 1 MiB of stack, and Linux 8.
        println!("cargo::rustc-link-arg-bins=/STACK:{}", 8 << 20);
    }
    println!("cargo::rerun-if-changed=build.rs");
}

/// `cargo package` notes it in the package.
fn packaged_commit() -> Option<String> {
    let note: serde_json::Value = serde_json::from_slice(&fs::read(".cargo_vcs_info.json").ok()?).ok()?;
    Some(note["git"]["sha1"].as_str()?.to_owned())
}

fn checked_out_commit() -> Option<String> {
    // A copy of the sources may lie in someone else's repository.
    git(&["ls-files", "--error-unmatch", "build.rs"])?;
    println!("cargo::rerun-if-changed={}", git(&["rev-parse", "--git-path", "logs/HEAD"])?);
    git(&["rev-parse", "HEAD"])
}

fn git(arguments: &[&str]) -> Option<String> {
    let output =
        Command::new("git").args(arguments).output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8(output.stdout).ok()?.trim().to_owned())
}
