//! Tests that run before everything is compiled give what they give afterwards.

use std::{
    fs,
    io::{Read, Write},
    net::TcpListener,
    thread,
};

use serde_json::{Map, Value};

use crate::{
    project::{Project, Run, without_durations},
    solc_log::{Logged, replace_node},
};

const JSON: &str = "test --json -vv --fuzz-seed 1";

const VM: &str = "interface Vm {
        function getCode(string calldata) external view returns (bytes memory);
        function readFile(string calldata) external view returns (string memory);
        function writeLine(string calldata, string calldata) external;
        function ffi(string[] calldata) external returns (bytes memory);
        function createFork(string calldata, uint) external returns (uint);
    }
    Vm constant vm = Vm(0x7109709ECfa91a80626fF3989D68f67F5b1DD12D);
    address constant FIRST_LIBRARY = address(bytes20(keccak256(
        abi.encodePacked(bytes2(0xd694), 0x1F95D37F27EA0dEA9C252FC09D5A6eaA97647353, bytes1(0x80))
    ) << 96));";

const LINKED: &str = "library Fee { function get() public pure returns (uint) { return 1; } }
    contract Payer { function pay() public pure returns (uint) { return Fee.get(); } }";

const TOO_DEEP: &str = "contract Deep { function f(uint a, uint b, uint c, uint d, uint e, uint g, uint h, uint i,
    uint j, uint k, uint l, uint m, uint n, uint o, uint p, uint q) public pure returns (uint) { return a; } }";

/// Makes a file seem large, while it stays quick to compile.
fn padding() -> String {
    format!("/* {} */", "word ".repeat(25_000))
}

/// `A` has the function `test`, and imports `Used` but not `Large`.
fn project(test: &str) -> Project {
    let large = format!(
        "error Rare(uint a); contract Large {{ function f() public pure {{ {} revert Rare(1); }} }}",
        padding()
    );
    let suite = format!(
        "import '../src/Used.sol'; import '../lib/Vm.sol';
         contract A {{ event log_uint(uint); function test{test} }}"
    );
    Project::new()
        .settings("ffi = true\nfs_permissions = [{ access = 'read-write', path = '.' }]")
        .solidity("lib/Vm.sol", VM)
        .solidity("src/Used.sol", "contract Used { uint public n = 7; }")
        .solidity("src/Large.sol", &large)
        .solidity("test/A.t.sol", &suite)
}

/// The results without what the run leaves for the next: the lines in `acted`, and saved failures.
fn outcome(project: &Project, run: &Run) -> (Value, Option<String>, Option<i32>) {
    let acted = fs::read_to_string(project.path("acted")).ok();
    _ = (fs::remove_file(project.path("acted")), fs::remove_dir_all(project.path("cache/fuzz")));
    (without_durations(run.json()), acted, run.code)
}

/// Runs with `flags`, and then again on one thread after a clean build of everything.
#[track_caller]
fn compare(project: &Project, flags: &str) -> Logged {
    let logged = Logged::of(project.command(&format!("{JSON} {flags}")));
    let early = outcome(project, &logged.run);
    assert_eq!(early, outcome(project, &project.run(&format!("{JSON} {flags} --force -j1"))));
    logged
}

#[test]
fn a_focused_run_generates_code_only_for_what_it_imports() {
    let project = project("(uint8 x) public { require(new Used().n() + x > 6); }")
        .solidity("src/Sloppy.sol", "contract Sloppy { function f() public pure { uint unused; } }");
    let first = Logged::of(project.command("test --mc A"));
    assert_eq!(first.compiled(), ["A", "Used", "Vm"]);
    assert_eq!(first.run.exits(0).stderr.matches("Unused local variable").count(), 1);
    assert!(project.path("out/Used.sol/Used.json").exists() && !project.path("out/Large.sol").exists());
    assert!(Logged::of(project.command("test --mc A")).inputs.is_empty());

    project.write("src/Used.sol", &project.read("src/Used.sol").replace('7', "8"));
    assert_eq!(Logged::of(project.command("test --mc A")).inputs.len(), 1);
    assert_eq!(Logged::of(project.command("build")).compiled(), ["Large", "Sloppy"]);

    fs::remove_dir_all(project.path("cache")).unwrap();
    assert_eq!(compare(&project, "--mc A").compiled(), ["A", "Used", "Vm"]);
    fs::remove_dir_all(project.path("cache")).unwrap();
    assert!(Logged::of(project.command("test --nmc B")).compiled().contains(&"Large"));
}

#[test]
fn a_test_that_looks_for_the_rest_gets_it_and_acts_once() {
    for (test, expected) in [
        ("() public { emit log_uint(vm.getCode('Large').length); }", "Success"),
        ("() public { emit log_uint(vm.getCode('out/Large.sol/Large.json').length); }", "Success"),
        ("() public { vm.writeLine('acted', 'x'); vm.readFile('out/Large.sol/Large.json'); }", "Success"),
        (
            "(uint8 x) public pure { bytes memory m = abi.encodeWithSignature('Rare(uint256)', x);
                assembly { revert(add(m, 32), 36) } }",
            "Rare(0)",
        ),
    ] {
        let logged = compare(&project(test), "--mc A");
        assert_eq!(logged.compiled(), ["A", "Large", "Used", "Vm"]);
        logged.run.prints(expected);
    }
}

#[test]
fn a_library_of_a_contract_that_no_test_imports_is_deployed() {
    let project = project("() public view { require(FIRST_LIBRARY.code.length > 0); }");
    project.solidity("src/Payer.sol", LINKED).run("test --mc A").exits(0);
}

#[test]
fn files_of_one_name_get_the_folders_of_a_full_build() {
    let project = project("() public { emit log_uint(vm.getCode('out/Used.sol/Used.json').length); }")
        .solidity("src/Used.sol", "import './deep/Used.sol';")
        .solidity("src/deep/Used.sol", "contract Used { uint public n; }")
        .solidity("src/a/Used.sol", "contract Used {}");
    compare(&project, "--mc A").run.exits(0);
}

#[test]
fn an_error_in_a_file_that_is_left_out_ends_the_run() {
    let project = project("() public { vm.writeLine('acted', 'x'); }");
    for (code, message) in
        [("contract B { uint x = true; }", "not implicitly convertible"), (TOO_DEEP, "too deep")]
    {
        project.write("src/Broken.sol", code);
        let run = project.run("test --mc A").exits(1).says(message);
        assert!(run.stdout.is_empty() && !project.path("acted").exists(), "{run:?}");
    }
    // Only generating its code shows that error, and this test does not ask for it.
    project.solidity("test/A.t.sol", "contract A { function test() public {} }").run("test --mc A").exits(0);
}

#[test]
fn each_shard_compiles_its_own_suites() {
    let project = (0..2).fold(Project::new().solidity("src/Orphan.sol", "contract Orphan {}"), |project, n| {
        let suite = format!(
            "abstract contract Base{n} {{ function test(uint8 x) public virtual {{}} }}
             contract T{n} is Base{n} {{ function test(uint8 x) public override {{ {} while (x > 0) x--; }} }}",
            padding()
        );
        project.solidity(&format!("test/T{n}.t.sol"), &suite)
    });
    let mut together = Map::new();
    for (shard, expected) in [(1, ["Base0", "Orphan", "T0"]), (2, ["Base1", "Orphan", "T1"])] {
        _ = fs::remove_dir_all(project.path("cache"));
        let logged = Logged::of(project.command(&format!("{JSON} --shard {shard}/2")));
        assert_eq!(logged.compiled(), expected);
        together.append(without_durations(logged.run.json()).as_object_mut().unwrap());
    }
    assert_eq!(together.len(), 2);
    // As without a shard, scripts are not built.
    let project = project.solidity("script/Broken.s.sol", "contract Broken {");
    project.run("test --shard 1/2").exits(0).prints("T0");
    assert_eq!(Value::Object(together), without_durations(project.run(JSON).json()));
}

/// Runs the tests while solc withholds the contract `Late` until suite `A` has asked a node for a block.
fn run_with_a_late_shard(late: &str) -> Run {
    let node = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", node.local_addr().unwrap());
    let project = project(&format!("() public {{ {} vm.createFork('{url}', 1); }}", padding()));
    fs::remove_file(project.path("src/Large.sol")).unwrap();
    let project = project.solidity(
        "test/Late.t.sol",
        &format!("{late} contract Late {{ function test() public {{ {} }} }}", padding()),
    );

    let asked = project.path("asked");
    thread::spawn(move || {
        for mut stream in node.incoming().flatten() {
            fs::write(&asked, "").unwrap();
            _ = stream.read(&mut [0; 4096]);
            _ = stream.write_all(b"HTTP/1.1 403 Forbidden\r\nconnection: close\r\ncontent-length: 0\r\n\r\n");
        }
    });
    let script = r#"case $1 in --stack-size=*) ;; *) exec node "$@";; esac
        cat >"$ROOT/$$.json"
        if grep -q '"Late":' "$ROOT/$$.json"; then
            for _ in $(seq 3000); do [ -e "$ROOT/asked" ] || sleep 0.1; done
            [ -e "$ROOT/asked" ] || exit 1
        fi
        exec node "$@" <"$ROOT/$$.json""#;
    let mut command = project.command("test");
    let _node = replace_node(command.env("ROOT", project.path("")).env("RAYON_NUM_THREADS", "2"), script);
    Run::of(&mut command)
}

#[test]
fn a_suite_starts_while_another_is_being_compiled() {
    run_with_a_late_shard("").prints("HTTP status 403").prints("1 tests passed, 1 failed");
}

#[test]
fn an_error_in_generating_code_ends_a_run_that_has_begun() {
    let run = run_with_a_late_shard(TOO_DEEP).exits(1).says("too deep");
    assert_eq!(run.stdout, "");
}

#[test]
fn a_head_start_counts_only_if_the_build_bears_it_out() {
    let project = project(
        "_acts() public { emit log_uint(FIRST_LIBRARY.code.length); vm.writeLine('acted', 'x'); }
         function test_ffi() public { string[] memory words = new string[](2);
            (words[0], words[1]) = ('ls', 'out/Other.sol'); require(vm.ffi(words).length > 0); }",
    )
    .solidity(
        "test/B.t.sol",
        "import '../lib/Vm.sol';
        contract B { function test(uint8) public view { require(FIRST_LIBRARY.code.length > 0); } }",
    )
    .solidity(
        "test/C.t.sol",
        "import '../lib/Vm.sol';
        contract C { function test() public view { require(FIRST_LIBRARY.code.length == 0); } }",
    );
    project.run("build").exits(0);

    project.write("src/Other.sol", "contract Other { uint x = true; }");
    assert_eq!(project.run("test").exits(1).says("not implicitly convertible").stdout, "");
    assert!(!project.path("acted").exists() && !project.path("cache/fuzz").exists());

    for other in ["contract Other {}", LINKED] {
        project.write("src/Other.sol", other);
        let run = compare(&project, "").run;
        assert_eq!(run.stdout.matches("\"Failure\"").count(), 1, "{run:?}");
    }
}

#[test]
fn a_suite_that_could_not_start_early_runs_after_the_build() {
    let failing = "contract B { function testBroken() public pure { revert('broken'); } }";
    let project = project("() public { new Used(); }").solidity("test/B.t.sol", failing);
    project.write("mended", &project.read("test/B.t.sol"));
    let project = project.solidity("test/B.t.sol", &format!("\n/// forge-config: nonsense\n{failing}"));
    project.run("build").exits(0);
    project.write("src/Used.sol", &project.read("src/Used.sol").replace('7', "8"));

    let mut command = project.command("test");
    let mend = r#"case $1 in --stack-size=*) sleep 1; cp "$ROOT/mended" "$ROOT/test/B.t.sol";; esac; exec node "$@""#;
    let _node = replace_node(command.env("ROOT", project.path("")), mend);
    Run::of(&mut command).exits(1).prints("[FAIL: broken] testBroken()");
}
