//! Processes, prompts and the clock.

use std::{
    io,
    process::Command,
    sync::mpsc,
    thread,
    time::{Duration, UNIX_EPOCH},
};

use alloy_primitives::{Address, Bytes, U256, hex};
use console::Term;
use parking_lot::Mutex;
use skribe_abi::OneLine;
use skribe_cheatcodes_spec::Vm::*;
use skribe_config::Config;

use crate::{
    Cx, Result, Table, env,
    prices::MILLISECOND_OF_SLEEP,
    values::{parse, parse_secret},
};

/// The exit code that Forge reports for a process that a signal ended.
const KILLED: i32 = 69;

const MAX_SLEEP: Duration = Duration::from_secs(60 * 60);

pub(crate) fn register(table: &mut Table) {
    table.external(|cx, call: tryFfiCall| run(cx.config(), &call.commandInput));
    table.external(|cx, ffiCall { commandInput: words }| {
        let FfiResult { exitCode: code, stdout, stderr } = run(cx.config(), &words)?;
        let stderr = String::from_utf8_lossy(&stderr);
        ensure!(code == 0, "ffi command {words:?} exited with code {code}. stderr: {stderr}");
        Ok(stdout)
    });

    table.external(|cx, call: promptCall| ask(cx.config(), call.promptText, Term::read_line));
    table.external(|cx, call: promptAddressCall| {
        parse::<Address>(&ask(cx.config(), call.promptText, Term::read_line)?)
    });
    table.external(|cx, call: promptUintCall| {
        parse::<U256>(&ask(cx.config(), call.promptText, Term::read_line)?)
    });
    table.external(|cx, call: promptSecretCall| ask(cx.config(), call.promptText, Term::read_secure_line));
    table.external(|cx, call: promptSecretUintCall| {
        parse_secret::<U256>(&ask(cx.config(), call.promptText, Term::read_secure_line)?, "<secret>")
    });

    table.external(|_, _: unixTimeCall| Ok(U256::from(UNIX_EPOCH.elapsed()?.as_millis())));
    table.add(|cx, call: sleepCall| {
        let duration = Duration::from_millis(call.duration.saturating_to());
        ensure!(duration <= MAX_SLEEP, "cannot sleep for more than {} milliseconds", MAX_SLEEP.as_millis());
        cx.afford(duration.as_millis() as u64 * MILLISECOND_OF_SLEEP)?;
        let sleep = |_: &mut Cx<'_>| {
            thread::sleep(duration);
            Ok(Bytes::new())
        };
        cx.once(sleep).map(drop)
    });
}

/// Runs a program in the project's root. Output that is hex is decoded.
fn run(config: &Config, words: &[String]) -> Result<FfiResult> {
    ensure!(
        config.cheatcodes.ffi,
        "FFI is disabled; add the `--ffi` flag to allow tests to call external commands"
    );
    let Some((program, arguments)) = words.split_first().filter(|(program, _)| !program.is_empty()) else {
        bail!("can't execute empty command")
    };
    let mut command = Command::new(program);
    command.args(arguments).current_dir(&config.root);
    // Described before it has its variables, which may be secrets.
    let description = format!("{command:?}");
    env::pass_to(&mut command);
    // Ctrl-C ends a campaign with a verdict, so it must not reach the command and fail its test.
    #[cfg(unix)]
    if config.purpose == skribe_config::Purpose::Campaign {
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
    }
    let output =
        command.output().map_err(|cause| error!("failed to execute command {description}: {cause}"))?;
    let text = str::from_utf8(&output.stdout)?.trim();
    Ok(FfiResult {
        exitCode: output.status.code().unwrap_or(KILLED),
        stdout: hex::decode(text).unwrap_or_else(|_| text.into()).into(),
        stderr: output.stderr.into(),
    })
}

fn ask(config: &Config, question: String, read: fn(&Term) -> io::Result<String>) -> Result<String> {
    /// Tests run in parallel, and an answer must reach the test that asked last.
    static TERMINAL: Mutex<()> = Mutex::new(());

    let terminal = Term::stderr();
    ensure!(terminal.is_term(), "IO error: not a terminal");
    let _turn = TERMINAL.lock();
    let (sender, answer) = mpsc::channel();
    thread::spawn(move || {
        sender.send(terminal.write_str(&format!("{}: ", OneLine(&question))).and_then(|()| read(&terminal)))
    });
    let answer = answer.recv_timeout(Duration::from_secs(config.cheatcodes.prompt_timeout));
    answer.map_err(|_| error!("Prompt timed out"))?.map_err(|cause| error!("IO error: {cause}"))
}
