//! Runs the projects in `testdata/` and holds each test to the results that its source states.
//!
//! `testdata/README.md` describes the comments that state them.

use std::{collections::BTreeMap, fs, path::Path, sync::LazyLock};

use regex::Regex;
use serde_json::Value;
use walkdir::WalkDir;

use crate::project::Project;

#[test]
fn example() {
    check("example");
}

#[test]
fn runner() {
    check("runner");
}

#[test]
fn cheatcodes() {
    check("cheatcodes");
}

#[test]
fn limits() {
    check("limits");
}

#[test]
fn engine() {
    check("engine");
}

/// A copy of `testdata/<name>` and of the test base, laid out as in the repository.
pub(crate) fn copy_of(name: &str) -> Project {
    let repository = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let project = Project::empty();
    for part in ["cheatcodes/spec/Vm.sol", "testdata/base", &format!("testdata/{name}")] {
        let is_source =
            |entry: &walkdir::DirEntry| entry.file_name() != "out" && entry.file_name() != "cache";
        for entry in
            WalkDir::new(repository.join(part)).into_iter().filter_entry(is_source).map(Result::unwrap)
        {
            if entry.file_type().is_file() {
                let copy = project.path(entry.path().strip_prefix(&repository).unwrap().to_str().unwrap());
                fs::create_dir_all(copy.parent().unwrap()).unwrap();
                fs::copy(entry.path(), copy).unwrap();
            }
        }
    }
    project
}

fn check(name: &str) {
    let (project, root) = (copy_of(name), format!("testdata/{name}"));
    let run = project.run(&format!("test --root {root} --json -vv --fuzz-seed 1"));
    check_results(&project.path(&root), &run.json());
    assert!(!run.stderr.contains("panicked"), "{}", run.stderr);
}

/// Compares the output of `test --json -vv` with what the sources under `root` state.
#[track_caller]
pub(crate) fn check_results(root: &Path, output: &Value) {
    let mut stated = stated_results(root);
    let mut problems = Vec::new();
    for (suite, body) in output.as_object().unwrap() {
        let mut functions = stated.remove(suite).unwrap_or_default();
        let results = body["test_results"].as_object().unwrap();
        for (signature, result) in results {
            let statements = functions.remove(signature.split('(').next().unwrap()).unwrap_or_default();
            problems
                .extend(differences(&statements, result).map(|what| format!("{suite}::{signature}: {what}")));
        }
        if !results.contains_key("setUp()") && !results.contains_key("constructor()") {
            stated.insert(suite.clone(), functions);
        }
    }
    for (suite, functions) in stated {
        problems.extend(functions.into_keys().map(|name| format!("{suite}::{name}: did not run")));
    }
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}

/// The key and value of each `// expect-` comment above a function.
type Statements = Vec<(String, Option<String>)>;

/// For each deployable contract, its tests and any other function that states a result.
fn stated_results(root: &Path) -> BTreeMap<String, BTreeMap<String, Statements>> {
    static LINE: LazyLock<Regex> = LazyLock::new(|| {
        let forms = [
            r"(?<kind>contract|abstract contract|interface|library) (?<contract>\w+)",
            r"\s*// expect-(?<key>[a-z-]+)(: ?(?<value>.*))?$",
            r"\s*(function )?(?<function>\w+)\(.*(public|external|\{)",
        ];
        Regex::new(&format!("^({})", forms.join("|"))).unwrap()
    });
    let is_test = |name: &str| ["test", "table", "invariant"].iter().any(|prefix| name.starts_with(prefix));

    let mut stated = BTreeMap::<_, BTreeMap<_, _>>::new();
    let files = WalkDir::new(root.join("test")).into_iter().map(|entry| entry.unwrap().into_path());
    for path in files.filter(|path| path.to_string_lossy().ends_with(".t.sol")) {
        let source = fs::read_to_string(&path).unwrap();
        let (mut suite, mut statements) = (None, Statements::new());
        for line in source.lines().filter_map(|line| LINE.captures(line)) {
            let text = |group| line.name(group).map(|found| found.as_str().to_owned());
            if let Some(contract) = text("contract") {
                let id = format!("{}:{contract}", path.strip_prefix(root).unwrap().display());
                suite = (&line["kind"] == "contract").then_some(id);
            } else if let Some(key) = text("key") {
                statements.push((key, text("value")));
            } else if let Some(suite) =
                suite.clone().filter(|_| is_test(&line["function"]) || !statements.is_empty())
            {
                stated
                    .entry(suite)
                    .or_default()
                    .insert(line["function"].to_owned(), std::mem::take(&mut statements));
            }
        }
    }
    stated
}

fn differences(statements: &Statements, result: &Value) -> impl Iterator<Item = String> {
    let mut expected = BTreeMap::from([("/status", Value::from("Success"))]);
    for (key, value) in statements {
        let text = value.clone().unwrap_or_default();
        match key.as_str() {
            "fail" => expected.extend([("/status", "Failure".into()), ("/reason", value.clone().into())]),
            "skip" => expected.extend([("/status", "Skipped".into()), ("/reason", value.clone().into())]),
            "fail-containing" => {
                let reason = result["reason"].as_str().filter(|reason| reason.contains(&text));
                expected.extend([("/status", "Failure".into()), ("/reason", reason.unwrap_or(&text).into())]);
            }
            "gas" => _ = expected.insert("/kind/Unit/gas", text.parse().unwrap()),
            "args" => _ = expected.insert("/counterexample/Single/raw_args", text.into()),
            "log" => {
                let logs = expected.entry("/decoded_logs").or_insert(Value::Array(Vec::new()));
                logs.as_array_mut().unwrap().push(text.into());
            }
            _ => panic!("unknown statement: expect-{key}"),
        }
    }
    expected.into_iter().filter_map(|(field, expected)| {
        let actual = result.pointer(field).unwrap_or(&Value::Null);
        let reason = if field == "/status" { format!(" ({})", result["reason"]) } else { String::new() };
        (*actual != expected).then(|| format!("{field} is {actual}{reason}, not {expected}"))
    })
}
