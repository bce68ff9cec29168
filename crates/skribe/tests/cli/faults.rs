//! A failing machine ends in a clear message or a rebuild, and costs the user no file.

use std::{
    collections::BTreeMap,
    fs,
    io::{BufRead, BufReader, pipe},
    os::unix::{fs::PermissionsExt, process::ExitStatusExt},
    path::PathBuf,
    process::{Command, Stdio},
};

use walkdir::WalkDir;

use crate::{
    project::{Project, Run, without_durations},
    solc_log::replace_node,
};

const LOCK: &str = "contract Lock {
    uint256 public stage;
    function turn(uint8 key) public { if (key == stage) stage = 1; }
}";
const SUITE: &str = r#"import "../src/Lock.sol";
interface Vm { function snapshotValue(string calldata, uint256) external; }
contract Suite {
    Lock lock = new Lock();
    function testValue() public { Vm(0x7109709ECfa91a80626fF3989D68f67F5b1DD12D).snapshotValue("stage", lock.stage()); }
    function testTurn(uint8 key) public { lock.turn(key); }
    function invariant_bounded() public view { require(lock.stage() < 2); }
}"#;
const CAMPAIGN: &str = "fuzz --seed 1 --runs 50";
const WRITERS: [&str; 6] = [
    "snapshot",
    "test",
    "fuzz --runs 50 --corpus-dir new",
    "coverage --report lcov",
    "mutate",
    "build --force",
];

/// A project that is built, and has snapshots and a corpus.
fn used() -> Project {
    let project = Project::new()
        .settings("fuzz.runs = 8\ninvariant = { runs = 4, depth = 4 }")
        .solidity("src/Lock.sol", LOCK)
        .solidity("test/Suite.t.sol", SUITE);
    project.run("snapshot").exits(0);
    project.run(CAMPAIGN).exits(0);
    project
}

fn files(project: &Project, folders: &[&str]) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = folders.iter().flat_map(|folder| WalkDir::new(project.path(folder))).map(Result::unwrap);
    let paths = entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path);
    paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

/// What no run can make again.
fn valuables(project: &Project) -> BTreeMap<PathBuf, Vec<u8>> {
    files(project, &["src", "test", ".gas-snapshot", "snapshots", "cache/corpus"])
}

/// `command`, started by a shell script that ends in `exec "$@"`.
fn through(script: &str, command: &Command) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", script, "sh"]).arg(command.get_program()).args(command.get_args());
    shell.current_dir(command.get_current_dir().unwrap());
    for (name, value) in command.get_envs() {
        match value {
            Some(value) => shell.env(name, value),
            None => shell.env_remove(name),
        };
    }
    shell
}

#[test]
fn a_full_disk_is_named() {
    let project = used();
    let before = valuables(&project);
    for args in WRITERS {
        let run = Run::of(&mut through(r#"trap "" XFSZ; ulimit -f 0; exec "$@""#, &project.command(args)));
        assert!(matches!(run.code, Some(0 | 1)) && run.stderr.contains("File too large"), "{args}: {run:?}");
        assert!(valuables(&project) == before, "{args}");
    }
    project.run("snapshot --check").exits(0);

    if cfg!(target_os = "linux") {
        let full = fs::File::create("/dev/full").unwrap();
        Run::of(project.command("test").stdout(full))
            .exits(1)
            .says("cannot print the results: No space left");
    }
}

/// Going past a limit on the size of files kills a process in the middle of a write.
#[test]
fn a_run_that_is_killed_while_it_writes_leaves_no_half_of_a_file() {
    let project = used();
    let before = valuables(&project);
    for (args, blocks) in WRITERS.map(|args| (args, 0)).into_iter().chain([("build --force", 1)]) {
        let script = format!(r#"ulimit -c 0; ulimit -f {blocks}; exec "$@""#);
        let status = through(&script, &project.command(args)).output().unwrap().status;
        assert!(status.signal().is_some(), "{args}: {status}");
        let after = valuables(&project);
        assert!(before.iter().all(|(path, content)| after.get(path) == Some(content)), "{args}");
    }
    project.run("snapshot --check").exits(0);
    assert!(!project.run(CAMPAIGN).exits(0).stderr.contains("Warning"));
}

#[test]
fn a_killed_campaign_leaves_a_corpus_that_can_be_read() {
    let project = used();
    let mut child = project.command("fuzz").stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    assert!(BufReader::new(child.stderr.take().unwrap()).lines().any(|it| it.unwrap().starts_with("time: ")));
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(!files(&project, &["cache/corpus"]).is_empty());
    assert!(!project.run(CAMPAIGN).exits(0).stderr.contains("Warning"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_read_only_project_gets_its_verdict_and_names_what_cannot_be_written() {
    let project = used();
    let before = valuables(&project);
    let set_mode = |mode| {
        for entry in WalkDir::new(project.path("")) {
            fs::set_permissions(entry.unwrap().path(), fs::Permissions::from_mode(mode)).unwrap();
        }
    };
    set_mode(0o555);
    // Permissions bind root only once it has given up that power.
    let script = r#"[ -w . ] && exec setpriv --bounding-set=-dac_override "$@"; exec "$@""#;
    let run = |args: &str| Run::of(&mut through(script, &project.command(args)));
    let verdicts =
        ["", "--shard 1/1", "--mc ."].map(|it| run(&format!("test --gas-snapshot-emit false {it}")));
    let runs = WRITERS.map(run);
    set_mode(0o755);
    for verdict in verdicts {
        verdict.exits(0).prints("3 tests passed");
    }
    for (args, run) in WRITERS.iter().zip(runs) {
        assert!(
            matches!(run.code, Some(0 | 1)) && run.stderr.contains("Permission denied"),
            "{args}: {run:?}"
        );
    }
    assert!(valuables(&project) == before);
}

#[test]
fn closed_pipes_change_no_exit_code() {
    let project = used();
    let others = ["test --json", "test --junit", "test --list", "test -vvvv --gas-report", "snapshot --diff"];
    let more = ["build --sizes", "run", "completions bash", "--help", "--version"];
    let passing = WRITERS.into_iter().chain(others).chain(more).map(|args| (args, 0));
    for (args, code) in passing.chain([("test --root nowhere", 1), ("test --nonsense", 2)]) {
        let (reader, writer) = pipe().unwrap();
        drop(reader);
        let status = project.command(args).stdout(writer.try_clone().unwrap()).stderr(writer).status();
        assert_eq!(status.unwrap().code(), Some(code), "{args}");
    }
}

#[test]
fn every_damaged_cache_is_rebuilt() {
    let project = used();
    let results = || {
        ["test --json --fuzz-seed 1", "coverage --json --fuzz-seed 1"]
            .map(|args| without_durations(project.run(args).exits(0).json()))
    };
    let expected = results();
    let cut = |content: &mut Vec<u8>| content.truncate(content.len() / 2);
    let flip = |content: &mut Vec<u8>| content.iter_mut().step_by(97).for_each(|byte| *byte ^= 1);
    for (folders, damage) in [
        (&["cache/skribe"][..], &flip as &dyn Fn(&mut Vec<u8>)),
        (&["cache/skribe", "cache/solidity-files-cache.json", "out"], &cut),
    ] {
        for (path, mut content) in files(&project, folders) {
            damage(&mut content);
            fs::write(path, content).unwrap();
        }
        assert_eq!(results(), expected, "{folders:?}");
    }
}

#[test]
fn a_compiler_that_crashes_is_named_and_the_next_build_works() {
    let project = used().solidity("src/Lock.sol", &format!("{LOCK} contract New {{}}"));
    let before = valuables(&project);
    for (crash, message) in [
        ("kill -SEGV $$", "SIGSEGV"),
        ("cat >/dev/null; echo out of memory >&2; exit 134", "out of memory"),
        (r#"cat >/dev/null; printf '{"contracts":{'"#, "EOF while parsing"),
        ("cat >/dev/null", "EOF while parsing"),
    ] {
        let mut command = project.command("snapshot");
        let _node = replace_node(&mut command, &format!("ulimit -c 0; {crash}"));
        let run = Run::of(&mut command).exits(1).says(message);
        assert!(run.stderr.starts_with("Error: ") && run.stderr.contains("solc"), "{run:?}");
        assert!(valuables(&project) == before, "{crash}");
    }
    project.run("test").exits(0).prints("3 tests passed");
}
