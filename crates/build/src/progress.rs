use std::time::Duration;

use semver::Version;

/// Something that a build has started or finished. A build with nothing to do reports nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Progress {
    /// Another run is building this project, and this one waits for it.
    Waiting,
    /// Solc is being fetched; `from` is `svm` or `npm`.
    Downloading { version: Version, from: &'static str },
    /// A compiler process has started. Several may run at once.
    Compiling { compiler: String, version: Version, files: usize },
    /// A compiler process has ended.
    Compiled { compiler: String, version: Version, elapsed: Duration },
    /// The warnings that the project does not ignore, as the compiler wrote them.
    Warnings(String),
}

/// Receives progress, possibly from several threads.
pub type OnProgress<'a> = &'a (dyn Fn(Progress) + Sync);
