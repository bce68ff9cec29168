//! Runs compiler processes: how many at once, and none for longer than skribe itself.

use std::{
    io::{self, Read, Write},
    process::{Child, Command, Output, Stdio},
    thread,
};

use sysinfo::System;

/// The memory to allow for one process. It is also all that the npm package can use.
const MEMORY_PER_PROCESS: u64 = 2 << 30;

/// How many processes may run at once: one for each thread, while memory lasts.
pub(crate) fn capacity(threads: usize) -> usize {
    let mut system = System::new();
    system.refresh_memory();
    if system.total_memory() == 0 {
        // The system does not tell.
        return 1;
    }
    let container = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory);
    let fitting = system.total_memory().min(container) / MEMORY_PER_PROCESS;
    threads.min(usize::try_from(fitting).unwrap_or(usize::MAX)).max(1)
}

/// Feeds `input` to the command, and returns what it prints if it succeeds.
pub(super) fn exchange(command: &mut Command, input: &[u8]) -> io::Result<Vec<u8>> {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    // A compiler that has no input yet ends by itself when skribe does.
    let guard = Guard::over(&child);
    let (stdin, stdout, stderr) = (child.stdin.take(), child.stdout.take(), child.stderr.take());
    let (sent, stdout, stderr) = thread::scope(|scope| {
        let stderr = scope.spawn(|| read_all(stderr));
        let sent = stdin.map(|mut stdin| stdin.write_all(input)).transpose();
        (sent, read_all(stdout), stderr.join().unwrap_or_else(|_| Ok(Vec::new())))
    });
    // Once the process is waited for, its id may pass to another.
    drop(guard);
    // If it has stopped reading, its own message says more than the broken pipe.
    let output = succeeded(Output { status: child.wait()?, stdout: stdout?, stderr: stderr? })?;
    sent.map(|_| output)
}

pub(super) fn succeeded(output: Output) -> io::Result<Vec<u8>> {
    if output.status.success() {
        return Ok(output.stdout);
    }
    let message = if output.stderr.is_empty() { &output.stdout } else { &output.stderr };
    Err(io::Error::other(format!("{}\n{}", output.status, String::from_utf8_lossy(message).trim_end())))
}

fn read_all(pipe: Option<impl Read>) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    pipe.map(|mut pipe| pipe.read_to_end(&mut bytes)).transpose()?;
    Ok(bytes)
}

/// A shell that kills a process if skribe ends first, even by a crash or `SIGKILL`: it waits on a
/// pipe that only skribe holds open.
struct Guard(Child);

impl Guard {
    /// Returns `None` on a system without that shell.
    fn over(child: &Child) -> Option<Self> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", "read _; kill -9 \"$0\""]).arg(child.id().to_string());
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok().map(Self)
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        // Either call fails only if the shell is gone already.
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}
