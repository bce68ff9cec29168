//! `--watch`.

use std::{
    fs,
    io::{self, BufRead, BufReader},
    process::Child,
    sync::mpsc::{self, Receiver},
    thread,
    time::Duration,
};

use crate::project::Project;

/// A watching skribe, with stdout and stderr as one stream of lines.
struct Watching {
    process: Child,
    lines: Receiver<String>,
}

impl Watching {
    fn start(project: &Project, args: &str) -> Self {
        let (reader, writer) = io::pipe().unwrap();
        let process =
            project.command(args).stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        let (send, lines) = mpsc::channel();
        thread::spawn(move || BufReader::new(reader).lines().try_for_each(|line| send.send(line.unwrap())));
        Self { process, lines }
    }

    /// All that is printed before a line that starts with `end`.
    fn until(&self, end: &str) -> String {
        let lines = std::iter::repeat_with(|| self.lines.recv_timeout(Duration::from_secs(300)).unwrap());
        lines.take_while(|line| !line.starts_with(end)).collect::<Vec<_>>().join("\n")
    }

    fn next_run(&self) -> String {
        self.until("Watching for changes")
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

fn value(value: &str) -> String {
    format!("library Value {{ function get() internal pure returns (uint) {{ return {value}; }} }}")
}

fn suites(output: &str) -> Vec<&str> {
    output
        .lines()
        .filter(|line| line.starts_with("Ran 1 test for"))
        .filter_map(|line| line.rsplit(':').next())
        .collect()
}

#[test]
fn a_save_runs_the_tests_again_and_errors_do_not_end_the_watch() {
    let uses_value = "import '../lib/Value.sol';
        contract B { function test_value() public pure { require(Value.get() == 1); } }";
    let project = Project::new()
        .file("lib/Value.sol", &value("1"))
        .solidity("test/A.t.sol", "contract A { function test_passes() public {} }")
        .solidity("test/B.t.sol", uses_value)
        .solidity("test/C.t.sol", "contract C { function test_fails() public pure { revert(); } }");
    let watching = Watching::start(&project, "test --threads 1 --watch");
    assert_eq!(suites(&watching.next_run()), ["A", "B", "C"]);

    project.write("lib/Value.sol", &value("nothing"));
    assert!(watching.next_run().contains("Undeclared identifier"));

    project.write("lib/Value.sol~", &value("2"));
    fs::rename(project.path("lib/Value.sol~"), project.path("lib/Value.sol")).unwrap();
    let output = watching.next_run();
    assert!(output.contains("Changed: lib/Value.sol") && output.contains("2 failed"), "{output}");
    assert_eq!(suites(&output), ["C", "B", "A"]);

    fs::rename(project.path("lib"), project.path("away")).unwrap();
    assert!(watching.next_run().contains("not found"));
    fs::create_dir(project.path("lib")).unwrap();
    fs::rename(project.path("away/Value.sol"), project.path("lib/Value.sol")).unwrap();
    assert!(watching.next_run().contains("2 failed"));

    let settings = project.read("foundry.toml");
    project.write("foundry.toml", &format!("{settings}libraries = ['nonsense']"));
    assert!(watching.next_run().contains("`libraries`"));
    project.write("foundry.toml", "[profile");
    assert!(watching.next_run().contains("Error:"));
    project.write("foundry.toml", &format!("{settings}match_contract = 'A'"));
    assert_eq!(suites(&watching.next_run()), ["A"]);
}

#[test]
fn only_a_change_of_contents_counts() {
    let project = Project::new().file("src/Value.sol", &value("1")).file("data/input.json", "1");
    let watching = Watching::start(&project, "build --watch data");
    watching.next_run();
    project.write("src/Value.sol", &value("1"));
    project.write("src/notes.txt", "no source");
    project.write("data/input.json", "2");
    let output = watching.next_run();
    assert!(output.contains("Changed: data/input.json\n"), "{output}");
}

#[test]
fn a_save_stops_the_run_in_progress() {
    let slow = "interface Vm { function sleep(uint) external; }
        contract B { function test_slow() public { Vm(0x7109709ECfa91a80626fF3989D68f67F5b1DD12D).sleep(60000); } }";
    let project = Project::new()
        .solidity("test/A.t.sol", "contract A { function test_passes() public {} }")
        .solidity("test/B.t.sol", slow);
    let watching = Watching::start(&project, "test --threads 2 --watch");
    watching.until("[PASS] test_passes()");
    project.write("test/B.t.sol", "contract B { function test_quick() public {} }");
    let output = watching.next_run();
    assert!(output.contains("[PASS] test_quick()") && !output.contains("test_slow"), "{output}");
}
