//! After an edit, a build must give what a clean build gives, and compile no more than it has to.
//!
//! docs/building.md explains the variables that make the random tests longer.

mod random;

use std::{collections::BTreeMap, env, fs, path::PathBuf, process::Command};

use rand::{Rng, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use self::random::{Editor, Kind};
use crate::{
    project::{Project, Run},
    solc_log::Logged,
};

const TEST: &str = "test --json --fuzz-seed 1 --fuzz-runs 4 -vv";

/// Two copies of a project that get the same edits. One keeps its build, and the other never does.
struct Twins {
    kept: Project,
    clean: Project,
}

impl Twins {
    fn new(make: impl Fn() -> Project) -> Self {
        let twins = Self { kept: make(), clean: make() };
        twins.kept.run(TEST).json();
        twins
    }

    fn replace(&self, path: &str, from: &str, to: &str) -> &Self {
        let text = self.kept.read(path);
        assert!(text.contains(from), "{path} has no {from}");
        self.write(path, Some(&text.replacen(from, to, 1)));
        self
    }

    fn write(&self, path: &str, text: Option<&str>) {
        for project in [&self.kept, &self.clean] {
            match text {
                Some(text) => project.write(path, text),
                None => fs::remove_file(project.path(path)).unwrap(),
            }
        }
    }

    /// Tests both, and returns the contracts that solc was asked to compile for the kept build.
    #[track_caller]
    fn compare(&self) -> String {
        // A saved failure would run first in the one that has met it before.
        for project in [&self.kept, &self.clean] {
            for saved in ["cache/fuzz", "cache/invariant"] {
                _ = fs::remove_dir_all(project.path(saved));
            }
        }
        let logged = Logged::of(self.kept.command(TEST));
        let clean = self.clean.run(&format!("{TEST} --force"));
        let (expected, found) = (artifacts(&self.clean), artifacts(&self.kept));
        assert!(!expected.is_empty(), "{clean:?}");
        for (contract, expected) in &expected {
            for (field, value) in expected.as_object().unwrap() {
                assert_eq!(found[contract][field], *value, "{field} of {contract}");
            }
        }
        assert_eq!(results(&logged.run), results(&clean));
        logged.compiled().join(" ")
    }
}

fn results(run: &Run) -> BTreeMap<String, Value> {
    let mut results = BTreeMap::new();
    for (suite, body) in run.json().as_object().unwrap() {
        for (test, result) in body["test_results"].as_object().unwrap() {
            let outcome = ["status", "reason", "kind", "logs"].map(|field| &result[field]);
            results.insert(format!("{suite}::{test}"), json!(outcome));
        }
    }
    results
}

/// Each artifact by its contract, with the numbers that depend on a run's set of files spelt out.
fn artifacts(project: &Project) -> BTreeMap<String, Value> {
    let read = |path: &str| serde_json::from_str::<Value>(&project.read(path)).unwrap();
    let mut artifacts = BTreeMap::new();
    for (file, entry) in read("cache/solidity-files-cache.json")["files"].as_object().unwrap() {
        for (name, versions) in entry["artifacts"].as_object().unwrap() {
            let listed = &versions.as_object().unwrap().values().next().unwrap()["default"];
            let [path, build] = ["path", "build_id"].map(|field| listed[field].as_str().unwrap());
            let files = read(&format!("out/build-info/{build}.json"))["source_id_to_path"].take();
            let mut artifact = read(&format!("out/{path}"));
            artifact["id"] = files[artifact["id"].to_string()].clone();
            for code in ["bytecode", "deployedBytecode"] {
                if let Some(map) = artifact[code]["sourceMap"].as_str() {
                    artifact[code]["sourceMap"] = name_files(map, &files).into();
                }
                if let Some(by_node) = artifact[code]["immutableReferences"].as_object() {
                    let mut places: Vec<_> = by_node.values().map(Value::to_string).collect();
                    places.sort();
                    artifact[code]["immutableReferences"] = places.into();
                }
            }
            artifacts.insert(format!("{file}:{name}"), artifact);
        }
    }
    artifacts
}

/// The helpers that solc writes itself have the numbers of syntax nodes in their names, so offsets
/// into them differ between any two sets of files. No artifact holds their text.
fn name_files(source_map: &str, files: &Value) -> String {
    let generated = files.as_object().unwrap().len().to_string();
    let mut fields = ["-1", "-1", "-1", "", ""];
    let entries = source_map.split(';').map(|entry| {
        fields
            .iter_mut()
            .zip(entry.split(':'))
            .filter(|(_, new)| !new.is_empty())
            .for_each(|(old, new)| *old = new);
        let [start, length, file, jump, depth] = fields;
        if file == generated {
            return format!("generated:{jump}:{depth}");
        }
        format!("{start}:{length}:{}:{jump}:{depth}", files[file].as_str().unwrap_or(file))
    });
    entries.collect::<Vec<_>>().join(";")
}

fn copy(folder: &std::path::Path) -> Project {
    let project = Project::empty();
    let is_source = |entry: &walkdir::DirEntry| {
        entry.depth() != 1 || !["out", "cache"].iter().any(|built| entry.file_name() == *built)
    };
    for entry in walkdir::WalkDir::new(folder).follow_links(true).into_iter().filter_entry(is_source) {
        let from = entry.unwrap().into_path();
        let to = project.path(from.strip_prefix(folder).unwrap().to_str().unwrap());
        if from.is_dir() { fs::create_dir_all(to) } else { fs::copy(from, to).map(drop) }.unwrap();
    }
    project
}

fn sample_folder() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../testdata/edits")
}

fn sample(settings: &str) -> Twins {
    Twins::new(|| copy(&sample_folder()).settings(settings))
}

fn random_edits(bytecode_hash: &str, seed: u64) {
    let number = |name, default| env::var(name).map_or(default, |text: String| text.parse().unwrap());
    let folder = env::var_os("EDITS_PROJECT").map_or_else(sample_folder, PathBuf::from);
    let variable = format!("FOUNDRY_BYTECODE_HASH={bytecode_hash}\n");
    let twins = Twins::new(|| copy(&folder).file(".env", &variable));
    let mut editor = Editor::new(&twins.kept.path(""), ChaCha8Rng::seed_from_u64(number("EDITS_SEED", seed)));

    let bodies = ["contract", "contract", "abstract", "library"].map(Kind::Body);
    let others = [Kind::Signature, Kind::Constant, Kind::Import, Kind::Settings, Kind::Rename, Kind::Delete];
    let mut kinds = Vec::new();
    for step in 0..number("EDITS_COUNT", 12) {
        if kinds.is_empty() {
            kinds = [&bodies[..], &others, &[Kind::Body("function"), Kind::Undo]].concat();
            kinds.shuffle(&mut editor.rng);
        }
        let kind = kinds.pop().unwrap();
        for (path, text) in editor.edit(kind) {
            println!("{step}: {kind:?} in {}", path.display());
            twins.write(path.to_str().unwrap(), text.as_deref());
        }
        match env::var_os("EDITS_FORGE") {
            Some(forge) if step % 2 == 1 => {
                Run::of(Command::new(forge).arg("build").current_dir(twins.kept.path(""))).exits(0);
            }
            // Leaves some tests behind, with artifacts of older sources.
            None if editor.rng.random_ratio(1, 4) => {
                twins.kept.run("test --match-contract ^[A-O]");
                continue;
            }
            _ => {}
        }
        println!("compiled: {}", twins.compare());
    }
    twins.compare();
}

#[test]
fn random_edits_with_a_metadata_hash() {
    random_edits("ipfs", 1);
}

#[test]
fn random_edits_without_a_metadata_hash() {
    random_edits("none", 2);
}

#[test]
fn an_edit_compiles_only_the_contracts_that_can_run_the_edited_body() {
    let twins = sample("");
    assert_eq!(twins.replace("src/Vault.sol", "total +=", "total += 1 +").compare(), "Vault");
    assert_eq!(twins.replace("src/Math.sol", "/ 2)", "/ 2 + 0)").compare(), "Vault");
    assert_eq!(twins.replace("src/Math.sol", "* 2)", "<< 1)").compare(), "VaultTest");
    // By names alone, `Vault` might inline `Fees.fee`.
    assert_eq!(
        twins.replace("src/Math.sol", "amount * rate", "rate * amount").compare(),
        "Fees PercentTest Vault"
    );
}

#[test]
fn tests_that_a_filter_left_out_are_spliced_later() {
    let twins = sample("optimizer_runs = 1");
    twins.replace("src/Vault.sol", "total +=", "total += 1 +").kept.run("test --mc Sides").exits(0);
    assert_eq!(twins.compare(), "");
}

#[test]
fn contracts_with_the_same_code_are_not_mistaken_for_each_other() {
    let twins = sample("bytecode_hash = 'none'");
    assert_eq!(twins.replace("src/Vault.sol", "return 7", "return 800").compare(), "Left SidesTest");
    assert_eq!(twins.replace("src/Vault.sol", "return 800", "return 7").compare(), "Left SidesTest");
}

#[test]
fn a_code_that_outgrows_a_push_is_compiled_with_its_users() {
    let text = |bytes: usize| format!("return \"{}\";", "x".repeat(bytes));
    let big = format!(
        "contract Big {{ function get() public pure returns (string memory) {{ {} }} }}",
        text(64_000)
    );
    let tests = "import '../src/Big.sol';
        contract Live { function test_new() public { new Big(); } }
        contract Small {}
        contract Dead { function test_new() public { if (false) new Big(); new Small(); } }";
    let twins = Twins::new(|| {
        Project::new()
            .settings("optimizer = true")
            .solidity("src/Big.sol", &big)
            .solidity("test/T.t.sol", tests)
    });
    assert_eq!(twins.replace("src/Big.sol", &text(64_000), &text(64_010)).compare(), "Big");
    assert_eq!(twins.replace("src/Big.sol", &text(64_010), &text(65_150)).compare(), "Big Dead Live");
    assert_eq!(twins.replace("src/Big.sol", &text(65_150), &text(64_000)).compare(), "Big Dead Live");
}

#[test]
fn a_contract_that_solc_cannot_compile_alone_is_compiled_with_the_rest() {
    let pool = "contract Pool {}
        bytes32 constant POOL_HASH = keccak256(type(Pool).creationCode);
        function fee() pure returns (uint256) { return 1; }";
    let tests = "import '../src/Pool.sol';
        contract PoolTest {
            bytes32 public constant HASH = POOL_HASH;
            function test_fee() public pure { require(fee() > 0); }
        }";
    let twins = Twins::new(|| Project::new().solidity("src/Pool.sol", pool).solidity("test/T.t.sol", tests));
    assert_eq!(twins.replace("src/Pool.sol", "return 1", "return 2").compare(), "* * PoolTest");
}

#[test]
fn an_error_in_an_edited_body_stops_the_build() {
    let twins = sample("");
    twins.replace("src/Vault.sol", "total +=", "totl +=").kept.run("test").exits(1).says("src/Vault.sol:");
    assert_eq!(twins.replace("src/Vault.sol", "totl +=", "total += 1 +").compare(), "Vault");
}
