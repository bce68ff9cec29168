//! The fates so far, kept on disk until the run ends, so that an interrupted one can go on.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    hash::{DefaultHasher, Hash, Hasher},
    io::{self, Write},
    path::PathBuf,
};

use skribe_config::Config;

use super::Fate;
use crate::ProbeError;

/// A line of JSON for each mutant.
pub(super) struct Journal {
    path: PathBuf,
    file: File,
}

impl Journal {
    /// Also returns the fates of an earlier run with the same sources, settings and `subject`.
    pub(super) fn open(
        config: &Config,
        subject: impl Hash,
    ) -> Result<(Self, BTreeMap<usize, Fate>), ProbeError> {
        let Config { compiler, evm, cheatcodes, rpc, fuzz, invariant, skribe, .. } = config;
        let solc = (
            &compiler.solc,
            compiler.evm_version,
            compiler.optimizer,
            compiler.optimizer_runs,
            compiler.via_ir,
        );
        let settings = format!("{:?}", (solc, evm, cheatcodes, rpc, fuzz, invariant, skribe));
        let mut hasher = DefaultHasher::new();
        (env!("CARGO_PKG_VERSION"), settings, subject).hash(&mut hasher);
        skribe_build::source_files(config)?
            .iter()
            .for_each(|file| (file, fs::read(file).ok()).hash(&mut hasher));

        let folder = config.paths.cache_path.join("skribe/journals");
        let path = folder.join(format!("{:016x}", hasher.finish()));
        let open = || {
            fs::create_dir_all(&folder)?;
            let mut file = File::options().append(true).create(true).open(&path)?;
            // The last line may have been cut off.
            writeln!(file)?;
            io::Result::Ok((file, fs::read(&path)?))
        };
        let (file, lines) = open().map_err(|cause| ProbeError::Journal { path: path.clone(), cause })?;
        let fates = lines
            .split(|&byte| byte == b'\n')
            .filter_map(|line| serde_json::from_slice::<(usize, Fate)>(line).ok());
        Ok((Self { path, file }, fates.collect()))
    }

    /// If this fails, a run that resumes only tries the mutant again.
    pub(super) fn record(&self, number: usize, fate: &Fate) {
        _ = serde_json::to_string(&(number, fate))
            .map(|line| (&self.file).write_all((line + "\n").as_bytes()));
    }

    /// The next run starts afresh, since tests can depend on more than the journal knows of.
    pub(super) fn close(self) -> Result<(), ProbeError> {
        match fs::remove_file(&self.path) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
                Err(ProbeError::Journal { path: self.path, cause })
            }
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_recorded_after_mangled_lines_is_read_back() {
        let folder = tempfile::tempdir().unwrap();
        let config = Config::with_root(folder.path());
        let open = || Journal::open(&config, ()).unwrap();
        let (journal, _) = open();
        journal.record(0, &Fate::Survived { overran: true });
        journal.record(1, &Fate::Invalid("no".into()));
        mangle::check(&[&fs::read_to_string(&journal.path).unwrap()], 200, |text| {
            fs::write(&journal.path, text).unwrap();
            let (resumed, fates) = open();
            resumed.record(2, &Fate::Uncovered);
            assert!(matches!(open().1[&2], Fate::Uncovered));
            fates.len() == 2
        });
    }
}
