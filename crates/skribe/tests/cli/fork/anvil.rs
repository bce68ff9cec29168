//! Anvil nodes on loopback, from npm's package.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::LazyLock,
    thread,
};

use serde_json::{Value, json};

use super::http;

const VERSION: &str = "1.7.1";
const SENDER: &str = "0xf39Fd6e51aad88F6F4ce6aB8827279cffFb92266";
const HISTORY: &str = include_str!("../../../../../testdata/fork/history.json");

static PROGRAM: LazyLock<PathBuf> = LazyLock::new(install);

/// A node that mines only when told to, and stops when dropped.
pub(super) struct Anvil {
    process: Child,
    pub address: String,
}

impl Anvil {
    /// A chain that has only its genesis block, which is the same on every start.
    pub(super) fn start(chain_id: u64) -> Self {
        let mut process = Command::new(&*PROGRAM)
            .args(["--host=127.0.0.1", "--port=0", "--no-mining", "--timestamp=1700000000"])
            .arg(format!("--chain-id={chain_id}"))
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut log = BufReader::new(process.stdout.take().unwrap());
        let address = (&mut log)
            .lines()
            .find_map(|line| Some(line.unwrap().strip_prefix("Listening on ")?.to_owned()))
            .expect("Anvil did not start");
        // Anvil logs each request, and would wait on a full pipe.
        thread::spawn(move || io::copy(&mut log, &mut io::sink()));
        Self { process, address }
    }

    /// The chain that `testdata/fork/test/Chains.sol` calls `first`.
    pub(super) fn with_history() -> Self {
        let node = Self::start(1001);
        for block in serde_json::from_str::<Vec<Value>>(HISTORY).unwrap() {
            for written in block["transactions"].as_array().unwrap() {
                let mut transaction = json!({
                    "from": SENDER,
                    "gas": "0x30000",
                    "maxFeePerGas": "0x77359400",
                    "maxPriorityFeePerGas": "0x1",
                });
                transaction.as_object_mut().unwrap().extend(written.as_object().unwrap().clone());
                node.call("eth_sendTransaction", json!([transaction]));
            }
            node.call("evm_mine", json!([block["time"]]));
        }
        node
    }

    pub(super) fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    pub(super) fn call(&self, method: &str, params: Value) {
        let request = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
        let reply = http::post(&self.address, &request);
        assert!(reply.get("result").is_some(), "{method}: {reply}");
    }
}

impl Drop for Anvil {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

fn install() -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("anvil-{VERSION}"));
    fs::create_dir_all(&folder).unwrap();
    // Tests may run in several processes.
    let lock = File::create(folder.join("lock")).unwrap();
    lock.lock().unwrap();

    let program = folder.join(format!("anvil{}", std::env::consts::EXE_SUFFIX));
    if !program.exists() {
        let scratch = tempfile::tempdir_in(&folder).unwrap();
        let output = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" })
            .args(["install", "--ignore-scripts", "--no-audit", "--no-fund", "--no-save", "--prefix"])
            .arg(scratch.path())
            .arg(format!("@foundry-rs/anvil@{VERSION}"))
            .output()
            .expect("these tests need npm");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        // Beside the package itself, npm installs the one that has this platform's binary.
        let packages = fs::read_dir(scratch.path().join("node_modules/@foundry-rs")).unwrap();
        let binary = packages
            .map(|package| package.unwrap().path().join("bin").join(program.file_name().unwrap()))
            .find(|binary| binary.is_file());
        fs::rename(binary.expect("npm has no Anvil for this platform"), &program).unwrap();
    }
    program
}
