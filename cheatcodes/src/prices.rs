//! What a call of each cheatcode takes from the [`Budget`](crate::budget::Budget), beside the bytes that it
//! reads and returns. Cheatcodes are listed by how their names start.

/// Stretches a phrase into keys.
const STRETCHING: u64 = 1 << 18;
/// Starts a process, asks a node or signs on a slow curve.
const WAITING: u64 = 1 << 16;
/// Multiplies on a curve, searches the build or touches a file.
pub(crate) const SLOW: u64 = 1 << 12;
pub(crate) const QUICK: u64 = 1 << 6;
/// All the work that a transaction may do by default pays for about an hour.
pub(crate) const MILLISECOND_OF_SLEEP: u64 = 1 << 10;

const DEARER: [(u64, &[&str]); 3] = [
    (STRETCHING, &["deriveKey", "rememberKeys"]),
    (
        WAITING,
        &[
            "createFork",
            "createSelectFork",
            "eth_getLogs",
            "ffi",
            "publicKeyP256",
            "rollFork",
            "rpc(",
            "signP256",
            "transact",
            "tryFfi",
        ],
    ),
    (
        SLOW,
        &[
            "addr",
            "attachDelegation",
            "broadcastRawTransaction",
            "createEd25519Key",
            "createWallet",
            "deployCode",
            "eip712",
            "executeTransaction",
            "getArtifactPath",
            "getCode",
            "getDeployedCode",
            "getStateDiff",
            "getStorageSlots",
            "loadAllocs",
            "publicKeyEd25519",
            "rememberKey",
            "selectFork",
            "sign",
            "verifyEd25519",
        ],
    ),
];

/// Their arguments outlive the call.
const KEEPING: [&str; 10] = [
    "createWallet",
    "etch",
    "expectCall",
    "expectCreate",
    "label",
    "mock",
    "serialize",
    "setEnv",
    "snapshot",
    "startSnapshotGas",
];

#[derive(Clone, Copy)]
pub(crate) struct Price {
    pub work: u64,
    pub keeps_arguments: bool,
}

impl Price {
    /// It is `least` or more.
    pub(crate) fn of(signature: &str, least: u64) -> Self {
        let is_among = |names: &[&str]| names.iter().any(|name| signature.starts_with(name));
        let dearer = DEARER.iter().find(|(_, names)| is_among(names));
        Self { work: dearer.map_or(least, |(work, _)| *work), keeps_arguments: is_among(&KEEPING) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_listed_name_is_that_of_a_cheatcode() {
        for name in DEARER.iter().flat_map(|(_, names)| *names).chain(&KEEPING) {
            assert!(skribe_cheatcodes_spec::declared().any(|(_, it)| it.starts_with(name)), "{name}");
        }
    }
}
