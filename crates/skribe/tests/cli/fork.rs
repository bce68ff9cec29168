//! Forks of Anvil nodes on loopback, directly and through a faulty proxy.

mod anvil;
mod http;
mod proxy;

use std::{collections::BTreeSet, fs, path::PathBuf, time::Duration};

use serde_json::{Value, json};
use walkdir::WalkDir;

use self::{
    anvil::Anvil,
    proxy::{Fault, KEY, Proxy, refuse},
};
use crate::{
    project::{Project, Run},
    suites::{check_results, copy_of},
};

const ALWAYS: usize = usize::MAX;
const STORAGE: &str = "eth_getStorageAt";
const STATE_METHODS: [&str; 4] = [STORAGE, "eth_getBalance", "eth_getCode", "eth_getTransactionCount"];
const RICH: &str = "0x70997970C51812dc3A010C7d01b50e0d17dc79C8";

/// The tests in `testdata/fork/proxied`, and the chain with a history behind a proxy.
struct Setup {
    project: Project,
    proxy: Proxy,
    node: Anvil,
}

impl Setup {
    fn new() -> Self {
        let node = Anvil::with_history();
        Self { project: copy_of("fork"), proxy: Proxy::before(&node), node }
    }

    /// Runs `skribe test`, and checks that neither its output nor a file of its own has the key.
    #[track_caller]
    fn run_with(&self, args: &str, variables: &[(&str, &str)]) -> Run {
        let mut command = self.project.command(&format!("test --root testdata/fork {args}"));
        command.env("FOUNDRY_PROFILE", "proxied").env("FIRST_NODE", &self.proxy.url);
        let run = Run::of(command.env("SKRIBE_FORK_CACHE", self.cache()).envs(variables.iter().copied()));

        let written = files_under(self.project.path(""))
            .into_iter()
            .map(|path| format!("{} {}", path.display(), String::from_utf8_lossy(&fs::read(&path).unwrap())));
        for text in written.chain([run.stdout.clone(), run.stderr.clone()]) {
            let has_key = text.contains(KEY) || text.contains(&alloy_primitives::hex::encode(KEY));
            assert!(!has_key, "the key is in: {text}");
        }
        run
    }

    #[track_caller]
    fn run(&self, args: &str) -> Run {
        self.run_with(args, &[])
    }

    fn cache(&self) -> PathBuf {
        self.project.path("forks")
    }

    fn state_requests(&self) -> usize {
        self.proxy.requests().iter().filter(|request| STATE_METHODS.contains(&&*request.method)).count()
    }
}

fn files_under(folder: PathBuf) -> Vec<PathBuf> {
    let paths = WalkDir::new(folder).into_iter().flatten().map(walkdir::DirEntry::into_path);
    paths.filter(|path| path.is_file()).collect()
}

#[test]
fn cheatcodes() {
    let nodes = [Anvil::with_history(), Anvil::start(1002), Anvil::start(1003)];
    let project = copy_of("fork");
    let mut command = project.command("test --root testdata/fork --json -vv --no-storage-caching");
    command.envs(["FIRST_NODE", "SECOND_NODE", "SCRATCH_NODE"].into_iter().zip(nodes.iter().map(Anvil::url)));
    check_results(&project.path("testdata/fork"), &Run::of(&mut command).json());
}

#[test]
fn fork_url_sets_the_chain_of_every_suite() {
    let setup = Setup::new();
    let by_url = format!("--mc LaunchTest -vv --fork-url {}", setup.proxy.url);
    setup.run(&by_url).exits(0).prints("block 4").prints("count 4");
    let pinned = setup.run("--mc LaunchTest -vv --fork-url first --fork-block-number 2").exits(0);
    pinned.prints("block 2").prints("count 1").prints("base fee 875496984");

    let failing = setup.run(&format!("--mt test_minesAndFails -vvvvv --fork-url {}", setup.proxy.url));
    failing.exits(1).prints("[FAIL: after mining]");

    let future = setup.run(&format!("{by_url} --fork-block-number 9"));
    future.exits(1).says("failed to get block number: 9; latest block number: 5");
    setup.proxy.spoil("eth_chainId", Fault::Status(401), ALWAYS);
    setup.run(&by_url).exits(1).says("could not instantiate forked environment").says("HTTP status 401");
    setup.run(&by_url.replace("http:", "htp:")).exits(1).says("invalid rpc url: <hidden>");
    setup.run(&by_url.replace("http:", "ws:")).exits(1).says("over HTTP and HTTPS only");
}

#[test]
fn nothing_is_requested_twice() {
    let setup = Setup::new();
    // Slow replies make the workers want one value at the same moment.
    setup.proxy.spoil(STORAGE, Fault::Delay(Duration::from_millis(100)), ALWAYS);
    setup.run("--mc ReadTest --threads 4").exits(0);
    let requests = setup.proxy.requests();
    let distinct: BTreeSet<_> = requests.iter().map(|it| format!("{}{}", it.method, it.params)).collect();
    assert_eq!(distinct.len(), requests.len(), "{requests:#?}");
    assert!(requests.iter().any(|request| request.method == STORAGE));
}

#[test]
fn a_pinned_block_is_kept_on_disk() {
    let setup = Setup::new();
    for (name, value) in [
        ("FOUNDRY_NO_STORAGE_CACHING", "true"),
        ("FOUNDRY_RPC_STORAGE_CACHING", r#"{chains="none"}"#),
        ("FOUNDRY_RPC_STORAGE_CACHING", r#"{endpoints="remote"}"#),
    ] {
        setup.run_with("--mc ReadTest", &[(name, value)]).exits(0);
    }
    setup.run("--mc LaunchTest --fork-url first").exits(0);
    assert!(!setup.cache().exists());

    let state_requests = || {
        setup.proxy.requests();
        setup.run("--mc ReadTest").exits(0);
        setup.state_requests()
    };
    let first = state_requests();
    assert!(first > 0);
    assert_eq!(state_requests(), 0);

    let [file] = &files_under(setup.cache())[..] else { panic!("one block has one file") };
    let mut damaged = fs::read(file).unwrap();
    *damaged.last_mut().unwrap() ^= 1;
    for contents in [&damaged[..], &damaged[..20], &[]] {
        fs::write(file, contents).unwrap();
        assert_eq!(state_requests(), first);
    }
    assert_eq!(state_requests(), 0);
}

#[test]
fn a_restarted_or_changed_node_gets_no_stale_state() {
    let setup = Setup::new();
    let genesis = "--mt test_balanceAtGenesis -vv";
    for balance in [1, 2] {
        let restarted = Anvil::start(1001);
        restarted.call("anvil_setBalance", json!([RICH, format!("{balance:#x}")]));
        setup.proxy.lead_to(&restarted);
        setup.run(genesis).exits(0).prints(&format!("balance {balance}\n"));
    }

    fs::remove_dir_all(setup.cache()).unwrap();
    setup.proxy.lead_to(&setup.node);
    setup.run("--mt test_changesNode").exits(0);
    assert!(!setup.cache().exists());
}

#[test]
fn passing_faults_are_retried() {
    let setup = Setup::new();
    for (fault, times) in [
        (Fault::Drop, 2),
        (Fault::Status(429), 6),
        (Fault::Status(502), 1),
        (Fault::Garbage, 1),
        (Fault::StatusOfError(429), 6),
        (Fault::StatusOfError(503), 1),
    ] {
        setup.proxy.spoil(STORAGE, fault, times);
        setup.run("--mt test_count --no-storage-caching").exits(0);
        assert_eq!(setup.proxy.count(STORAGE), times + 1, "{fault:?}");
    }
}

#[test]
fn lasting_faults_fail_the_test_whatever_it_catches() {
    let setup = Setup::new();
    for (fault, cause) in [
        (Fault::Drop, "the connection failed during eth_getStorageAt"),
        (Fault::Status(429), "the node answered eth_getStorageAt with HTTP status 429"),
        (Fault::Garbage, "the node's reply to eth_getStorageAt is malformed"),
        (Fault::Edit(|reply| reply["result"] = Value::Null), "is malformed"),
        (Fault::Edit(|reply| reply["result"] = "0x".into()), "is malformed"),
        (Fault::Edit(|reply| reply["result"] = "zero".into()), "is malformed"),
        (Fault::Edit(refuse), "the key <hidden> has expired"),
    ] {
        setup.proxy.spoil(STORAGE, fault, ALWAYS);
        let output = setup.run("--mc CatchTest --json -vvvvv").exits(1).json();
        let results = output["proxied/Proxied.t.sol:CatchTest"]["test_results"].as_object().unwrap();
        assert_eq!(results.len(), 6);
        for (name, result) in results {
            let reason = result["reason"].as_str().unwrap_or_default();
            assert!(reason.contains("failed to get storage for 0x5FbD"), "{fault:?} {name}: {reason}");
            assert!(reason.contains(cause), "{fault:?} {name}: {reason}");
        }
    }
    // No failure has been kept as a value.
    setup.proxy.spoil(STORAGE, Fault::Drop, 0);
    setup.run("--mc ReadTest").exits(0);

    setup.proxy.spoil("eth_chainId", Fault::Drop, ALWAYS);
    setup.run("--mt test_catchesCreateFork -vvvvv").exits(1).prints("failed to get the chain id");
}

#[test]
fn a_silent_node_is_given_up() {
    let setup = Setup::new();
    setup.proxy.spoil(STORAGE, Fault::Delay(Duration::from_secs(60)), ALWAYS);
    setup.run("--mt test_count --rpc-timeout 3").exits(1).prints("did not answer eth_getStorageAt in time");
    assert_eq!(setup.proxy.count(STORAGE), 1);
}

#[test]
fn a_node_is_changed_only_once() {
    let setup = Setup::new();
    setup.run("--mt test_minesAndFails -vvvv").exits(1).prints("[FAIL: after mining]").prints("Traces:");
    let requests = setup.proxy.requests();
    assert_eq!(requests.iter().filter(|request| request.method == "anvil_mine").count(), 1);
    assert_eq!(requests.iter().filter(|request| request.params[0] == "latest").count(), 1);

    setup.proxy.spoil("anvil_mine", Fault::Drop, 1);
    setup.run("--mt test_minesAndFails").exits(1).prints("the connection failed during anvil_mine");
    assert_eq!(setup.proxy.count("anvil_mine"), 1);
}

#[test]
fn keys_go_to_their_own_node_only() {
    let setup = Setup::new();
    let other = Proxy::before(&setup.node);
    let secret = "ab".repeat(32);
    let variables = [
        ("FOUNDRY_ETH_RPC_HEADERS", r#"["X-Team: blue"]"#),
        ("FOUNDRY_ETH_RPC_JWT", &secret),
        ("SCRATCH_NODE", &other.url),
    ];
    setup.run_with("--mt test_secondNode --fork-url first", &variables).exits(0);

    let sent = |proxy: &Proxy| proxy.requests().pop().unwrap().headers.join("\n");
    let (own, foreign) = (sent(&setup.proxy), sent(&other));
    assert!(
        own.contains("x-team: blue") && own.contains("authorization: Bearer eyJhbGciOiJIUzI1NiI"),
        "{own}"
    );
    assert!(!foreign.contains("x-team") && foreign.contains("authorization: Bearer token"), "{foreign}");
}

#[test]
fn a_redirect_takes_no_key_elsewhere() {
    let setup = Setup::new();
    let other = Proxy::before(&setup.node);
    let run = |port| {
        setup.proxy.spoil("eth_chainId", Fault::Redirect(port), 1);
        setup.run_with(
            "--mc LaunchTest --fork-url first",
            &[("FOUNDRY_ETH_RPC_HEADERS", r#"["X-Key: blue"]"#)],
        )
    };
    run(setup.proxy.port).exits(0);
    run(other.port).exits(1).says("HTTP status 307");
    assert!(other.requests().is_empty());
}

#[test]
fn a_test_can_catch_a_refusal_but_no_rate_limit() {
    let setup = Setup::new();
    let run = |fault| {
        setup.proxy.spoil("eth_blockNumber", fault, ALWAYS);
        setup.run("--mt test_catchesRpc")
    };
    run(Fault::Edit(refuse)).exits(0);
    run(Fault::StatusOfError(500)).exits(0);
    let limited = Fault::Edit(|reply| {
        refuse(reply);
        reply["error"]["code"] = json!(-32005);
    });
    for fault in [limited, Fault::StatusOfError(429), Fault::StatusOfError(503)] {
        run(fault).exits(1).prints("failed to get an answer for vm.rpc");
    }
}

#[test]
fn blocks_of_other_networks_are_read() {
    fn estrange(reply: &mut Value) {
        let block = reply["result"].as_object_mut().unwrap();
        for missing in ["mixHash", "nonce", "baseFeePerGas", "sha3Uncles", "uncles", "excessBlobGas"] {
            block.remove(missing);
        }
        block.extend([("difficulty".into(), Value::Null), ("epoch".into(), json!({ "size": 1.5 }))]);
        let transactions = block["transactions"].as_array_mut().unwrap();
        let hash = |byte: &str| format!("0x{}", byte.repeat(32));
        transactions.insert(0, json!({ "type": "0x7e", "hash": hash("01"), "from": RICH, "mint": "0x1" }));
        transactions.push(json!({ "type": "0x76", "hash": hash("02"), "from": RICH, "accessList": 5 }));
    }
    let setup = Setup::new();
    setup.proxy.spoil("eth_getBlockByNumber", Fault::Edit(estrange), ALWAYS);
    setup.run("--mt test_beforeTransaction").exits(0);
}

#[test]
fn entering_a_fork_lifts_an_old_evm_version() {
    Setup::new().run("--mt test_beforeTransaction --evm-version paris").exits(0);
}
