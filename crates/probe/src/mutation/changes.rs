//! The lines that have changed since a git revision.

use std::{ffi::OsStr, ops::Range, path::Path, process::Command};

use crate::ProbeError;

pub(super) struct Changes<'a> {
    root: &'a Path,
    commit: String,
}

impl<'a> Changes<'a> {
    /// Compares with where `HEAD` parted from `revision`, so that what happened there since does not count.
    pub(super) fn since(root: &'a Path, revision: &str) -> Result<Self, ProbeError> {
        let commit =
            git(root, &["rev-parse", "--verify", "--end-of-options"], format!("{revision}^{{commit}}"))
                .map_err(|cause| ProbeError::Git(format!("cannot find `{revision}`: {cause}")))?;
        let base = git(root, &["merge-base", "HEAD"], &commit).unwrap_or(commit);
        Ok(Self { root, commit: base })
    }

    /// Of the file as it is now, committed or not. All of an untracked file is new.
    pub(super) fn lines(&self, file: &Path) -> Result<Vec<Range<usize>>, ProbeError> {
        let ask = |arguments: &[&str]| git(self.root, arguments, file).map_err(ProbeError::Git);
        if ask(&["ls-files", "--"])?.is_empty() {
            return Ok(std::iter::once(0..usize::MAX).collect());
        }
        let plain = ["--no-color", "--no-ext-diff", "--no-textconv", "--text", "--ignore-space-at-eol"];
        let diff =
            ask(&[&["diff", "--unified=0", "--inter-hunk-context=0"], &plain[..], &[&self.commit, "--"]]
                .concat())?;
        Ok(diff.lines().filter_map(added_lines).collect())
    }
}

/// Reads `@@ -1,2 +3,4 @@`.
fn added_lines(line: &str) -> Option<Range<usize>> {
    let added = line.strip_prefix("@@ ")?.split(' ').nth(1)?.strip_prefix('+')?;
    let (first, count) = added.split_once(',').unwrap_or((added, "1"));
    let first: usize = first.parse().ok()?;
    Some(first..first.checked_add(count.parse().ok()?)?)
}

fn git(root: &Path, arguments: &[&str], last: impl AsRef<OsStr>) -> Result<String, String> {
    let output =
        Command::new("git").current_dir(root).arg("--literal-pathspecs").args(arguments).arg(last).output();
    let output = output.map_err(|cause| format!("cannot run git: {cause}"))?;
    let text = |bytes| String::from_utf8_lossy(bytes).trim().to_owned();
    if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_mangled_hunk_header_is_refused_or_gives_lines_in_order() {
        mangle::check(&["@@ -1,2 +3,4 @@ contract A {", "@@ -7 +8 @@"], 3000, |line| {
            super::added_lines(line).inspect(|lines| assert!(lines.start <= lines.end)).is_some()
        });
    }
}
