//! A local node to fork.

use std::{
    io::{self, BufRead, BufReader},
    path::Path,
    process::{Child, Command, Stdio},
    thread,
};

use anyhow::{Context, Result};

/// Forge keeps no cache for Anvil's usual chain id, so its fork would never be warm.
const CHAIN_ID: &str = "424242";

/// Stops the node when dropped.
pub(super) struct Anvil {
    process: Child,
    address: String,
}

impl Anvil {
    pub(super) fn start(executable: &Path) -> Result<Self> {
        let (output, sink) = io::pipe()?;
        let process = Command::new(executable)
            .args(["--host", "127.0.0.1", "--port", "0", "--chain-id", CHAIN_ID, "--timestamp", "1750000000"])
            .stdin(Stdio::null())
            .stdout(sink)
            .spawn()
            .with_context(|| format!("cannot start {}", executable.display()))?;
        let mut anvil = Self { process, address: String::new() };

        let mut lines = BufReader::new(output).lines().map_while(Result::ok);
        let address = lines.find_map(|line| Some(line.strip_prefix("Listening on ")?.to_owned()));
        anvil.address = address.context("Anvil stopped before it listened")?;
        // Anvil logs each request, and would block on a full pipe.
        thread::spawn(move || lines.for_each(drop));
        Ok(anvil)
    }

    pub(super) fn fork_flags(&self) -> [String; 2] {
        [format!("--fork-url=http://{}", self.address), "--fork-block-number=0".to_owned()]
    }
}

impl Drop for Anvil {
    fn drop(&mut self) {
        // This fails only if the node has already stopped.
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}
