// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity >=0.8.4;

/// The cheatcodes, served at 0x7109709ECfa91a80626fF3989D68f67F5b1DD12D.
///
/// Their Rust handlers name overloads by position (`prank_0Call`), so a new overload goes after the existing ones.
interface Vm {
    // ---- Types ----

    /// What a cheatcode reverts with when it cannot do its work.
    error CheatcodeError(string message);

    /// What is overriding the sender, as `readCallers` reports it.
    enum CallerMode {
        None,
        Broadcast,
        RecurrentBroadcast,
        Prank,
        RecurrentPrank
    }

    /// How an account was reached.
    enum AccountAccessKind {
        Call,
        DelegateCall,
        CallCode,
        StaticCall,
        Create,
        SelfDestruct,
        Resume,
        Balance,
        Extcodesize,
        Extcodehash,
        Extcodecopy
    }

    /// The commands that `isContext` tells apart.
    enum ForgeContext {
        TestGroup,
        Test,
        Coverage,
        Snapshot,
        ScriptGroup,
        ScriptDryRun,
        ScriptBroadcast,
        ScriptResume,
        Unknown
    }

    /// The kinds of transaction in a broadcast log.
    enum BroadcastTxType {
        Call,
        Create,
        Create2
    }

    /// An event that `recordLogs` caught.
    struct Log {
        bytes32[] topics;
        bytes data;
        address emitter;
    }

    /// An entry of `[rpc_endpoints]`.
    struct Rpc {
        string key;
        string url;
    }

    /// An event as a node reports it.
    struct EthGetLogs {
        address emitter;
        bytes32[] topics;
        bytes data;
        bytes32 blockHash;
        uint64 blockNumber;
        bytes32 transactionHash;
        uint64 transactionIndex;
        uint256 logIndex;
        bool removed;
    }

    /// One item of a directory listing. `errorMessage` is empty unless the item could not be read.
    struct DirEntry {
        string errorMessage;
        string path;
        uint64 depth;
        bool isDir;
        bool isSymlink;
    }

    /// Facts about a file. Times are seconds since 1970, or 0 where the system does not keep them.
    struct FsMetadata {
        bool isDir;
        bool isSymlink;
        uint256 length;
        bool readOnly;
        uint256 modified;
        uint256 accessed;
        uint256 created;
    }

    /// A secp256k1 key pair and its address.
    struct Wallet {
        address addr;
        uint256 publicKeyX;
        uint256 publicKeyY;
        uint256 privateKey;
    }

    /// How a process ended and what it printed.
    struct FfiResult {
        int32 exitCode;
        bytes stdout;
        bytes stderr;
    }

    /// The fork and chain on which an access took place.
    struct ChainInfo {
        uint256 forkId;
        uint256 chainId;
    }

    /// A known chain and its RPC URL.
    struct Chain {
        string name;
        uint256 chainId;
        string chainAlias;
        string rpcUrl;
    }

    /// One call, creation or other use of an account during state diff recording.
    struct AccountAccess {
        ChainInfo chainInfo;
        AccountAccessKind kind;
        address account;
        address accessor;
        bool initialized;
        uint256 oldBalance;
        uint256 newBalance;
        bytes deployedCode;
        uint256 value;
        bytes data;
        bool reverted;
        StorageAccess[] storageAccesses;
        uint64 depth;
        uint64 oldNonce;
        uint64 newNonce;
    }

    /// One read or write of a storage slot.
    struct StorageAccess {
        address account;
        bytes32 slot;
        bool isWrite;
        bytes32 previousValue;
        bytes32 newValue;
        bool reverted;
    }

    /// The gas figures of one call frame.
    struct Gas {
        uint64 gasLimit;
        uint64 gasTotalUsed;
        uint64 gasMemoryUsed;
        int64 gasRefunded;
        uint64 gasRemaining;
    }

    /// One executed opcode, with the stack items and memory that it consumed.
    struct DebugStep {
        uint256[] stack;
        bytes memoryInput;
        uint8 opcode;
        uint64 depth;
        bool isOutOfGas;
        address contractAddr;
    }

    /// One mined transaction of a broadcast log.
    struct BroadcastTxSummary {
        bytes32 txHash;
        BroadcastTxType txType;
        address contractAddress;
        uint64 blockNumber;
        bool success;
    }

    /// An EIP-7702 authorization to run the code of `implementation`.
    struct SignedDelegation {
        uint8 v;
        bytes32 r;
        bytes32 s;
        uint64 nonce;
        address implementation;
    }

    /// A revert that `assumeNoRevert` tolerates. A zero `reverter` stands for any.
    struct PotentialRevert {
        address reverter;
        bool partialMatch;
        bytes revertData;
    }

    /// An account and its slots in an EIP-2930 access list.
    struct AccessListItem {
        address target;
        bytes32[] storageKeys;
    }

    // ---- Assertions ----

    /// Fails unless the condition holds. In every assertion, `err` replaces the words "assertion failed".
    function assertTrue(bool condition) external pure;
    function assertTrue(bool condition, string calldata err) external pure;

    /// Fails if the condition holds.
    function assertFalse(bool condition) external pure;
    function assertFalse(bool condition, string calldata err) external pure;

    /// Fails unless the two values are equal.
    function assertEq(bool left, bool right) external pure;
    function assertEq(bool left, bool right, string calldata err) external pure;
    function assertEq(uint256 left, uint256 right) external pure;
    function assertEq(uint256 left, uint256 right, string calldata err) external pure;
    function assertEq(int256 left, int256 right) external pure;
    function assertEq(int256 left, int256 right, string calldata err) external pure;
    function assertEq(address left, address right) external pure;
    function assertEq(address left, address right, string calldata err) external pure;
    function assertEq(bytes32 left, bytes32 right) external pure;
    function assertEq(bytes32 left, bytes32 right, string calldata err) external pure;
    function assertEq(string calldata left, string calldata right) external pure;
    function assertEq(string calldata left, string calldata right, string calldata err) external pure;
    function assertEq(bytes calldata left, bytes calldata right) external pure;
    function assertEq(bytes calldata left, bytes calldata right, string calldata err) external pure;
    function assertEq(bool[] calldata left, bool[] calldata right) external pure;
    function assertEq(bool[] calldata left, bool[] calldata right, string calldata err) external pure;
    function assertEq(uint256[] calldata left, uint256[] calldata right) external pure;
    function assertEq(uint256[] calldata left, uint256[] calldata right, string calldata err) external pure;
    function assertEq(int256[] calldata left, int256[] calldata right) external pure;
    function assertEq(int256[] calldata left, int256[] calldata right, string calldata err) external pure;
    function assertEq(address[] calldata left, address[] calldata right) external pure;
    function assertEq(address[] calldata left, address[] calldata right, string calldata err) external pure;
    function assertEq(bytes32[] calldata left, bytes32[] calldata right) external pure;
    function assertEq(bytes32[] calldata left, bytes32[] calldata right, string calldata err) external pure;
    function assertEq(string[] calldata left, string[] calldata right) external pure;
    function assertEq(string[] calldata left, string[] calldata right, string calldata err) external pure;
    function assertEq(bytes[] calldata left, bytes[] calldata right) external pure;
    function assertEq(bytes[] calldata left, bytes[] calldata right, string calldata err) external pure;

    /// Like `assertEq`, showing the numbers with `decimals` decimal places.
    function assertEqDecimal(uint256 left, uint256 right, uint256 decimals) external pure;
    function assertEqDecimal(uint256 left, uint256 right, uint256 decimals, string calldata err) external pure;
    function assertEqDecimal(int256 left, int256 right, uint256 decimals) external pure;
    function assertEqDecimal(int256 left, int256 right, uint256 decimals, string calldata err) external pure;

    /// Fails if the two values are equal.
    function assertNotEq(bool left, bool right) external pure;
    function assertNotEq(bool left, bool right, string calldata err) external pure;
    function assertNotEq(uint256 left, uint256 right) external pure;
    function assertNotEq(uint256 left, uint256 right, string calldata err) external pure;
    function assertNotEq(int256 left, int256 right) external pure;
    function assertNotEq(int256 left, int256 right, string calldata err) external pure;
    function assertNotEq(address left, address right) external pure;
    function assertNotEq(address left, address right, string calldata err) external pure;
    function assertNotEq(bytes32 left, bytes32 right) external pure;
    function assertNotEq(bytes32 left, bytes32 right, string calldata err) external pure;
    function assertNotEq(string calldata left, string calldata right) external pure;
    function assertNotEq(string calldata left, string calldata right, string calldata err) external pure;
    function assertNotEq(bytes calldata left, bytes calldata right) external pure;
    function assertNotEq(bytes calldata left, bytes calldata right, string calldata err) external pure;
    function assertNotEq(bool[] calldata left, bool[] calldata right) external pure;
    function assertNotEq(bool[] calldata left, bool[] calldata right, string calldata err) external pure;
    function assertNotEq(uint256[] calldata left, uint256[] calldata right) external pure;
    function assertNotEq(uint256[] calldata left, uint256[] calldata right, string calldata err) external pure;
    function assertNotEq(int256[] calldata left, int256[] calldata right) external pure;
    function assertNotEq(int256[] calldata left, int256[] calldata right, string calldata err) external pure;
    function assertNotEq(address[] calldata left, address[] calldata right) external pure;
    function assertNotEq(address[] calldata left, address[] calldata right, string calldata err) external pure;
    function assertNotEq(bytes32[] calldata left, bytes32[] calldata right) external pure;
    function assertNotEq(bytes32[] calldata left, bytes32[] calldata right, string calldata err) external pure;
    function assertNotEq(string[] calldata left, string[] calldata right) external pure;
    function assertNotEq(string[] calldata left, string[] calldata right, string calldata err) external pure;
    function assertNotEq(bytes[] calldata left, bytes[] calldata right) external pure;
    function assertNotEq(bytes[] calldata left, bytes[] calldata right, string calldata err) external pure;

    /// Like `assertNotEq`, showing the numbers with `decimals` decimal places.
    function assertNotEqDecimal(uint256 left, uint256 right, uint256 decimals) external pure;
    function assertNotEqDecimal(uint256 left, uint256 right, uint256 decimals, string calldata err) external pure;
    function assertNotEqDecimal(int256 left, int256 right, uint256 decimals) external pure;
    function assertNotEqDecimal(int256 left, int256 right, uint256 decimals, string calldata err) external pure;

    /// Fails unless `left > right`.
    function assertGt(uint256 left, uint256 right) external pure;
    function assertGt(uint256 left, uint256 right, string calldata err) external pure;
    function assertGt(int256 left, int256 right) external pure;
    function assertGt(int256 left, int256 right, string calldata err) external pure;

    /// Like `assertGt`, showing the numbers with `decimals` decimal places.
    function assertGtDecimal(uint256 left, uint256 right, uint256 decimals) external pure;
    function assertGtDecimal(uint256 left, uint256 right, uint256 decimals, string calldata err) external pure;
    function assertGtDecimal(int256 left, int256 right, uint256 decimals) external pure;
    function assertGtDecimal(int256 left, int256 right, uint256 decimals, string calldata err) external pure;

    /// Fails unless `left >= right`.
    function assertGe(uint256 left, uint256 right) external pure;
    function assertGe(uint256 left, uint256 right, string calldata err) external pure;
    function assertGe(int256 left, int256 right) external pure;
    function assertGe(int256 left, int256 right, string calldata err) external pure;

    /// Like `assertGe`, showing the numbers with `decimals` decimal places.
    function assertGeDecimal(uint256 left, uint256 right, uint256 decimals) external pure;
    function assertGeDecimal(uint256 left, uint256 right, uint256 decimals, string calldata err) external pure;
    function assertGeDecimal(int256 left, int256 right, uint256 decimals) external pure;
    function assertGeDecimal(int256 left, int256 right, uint256 decimals, string calldata err) external pure;

    /// Fails unless `left < right`.
    function assertLt(uint256 left, uint256 right) external pure;
    function assertLt(uint256 left, uint256 right, string calldata err) external pure;
    function assertLt(int256 left, int256 right) external pure;
    function assertLt(int256 left, int256 right, string calldata err) external pure;

    /// Like `assertLt`, showing the numbers with `decimals` decimal places.
    function assertLtDecimal(uint256 left, uint256 right, uint256 decimals) external pure;
    function assertLtDecimal(uint256 left, uint256 right, uint256 decimals, string calldata err) external pure;
    function assertLtDecimal(int256 left, int256 right, uint256 decimals) external pure;
    function assertLtDecimal(int256 left, int256 right, uint256 decimals, string calldata err) external pure;

    /// Fails unless `left <= right`.
    function assertLe(uint256 left, uint256 right) external pure;
    function assertLe(uint256 left, uint256 right, string calldata err) external pure;
    function assertLe(int256 left, int256 right) external pure;
    function assertLe(int256 left, int256 right, string calldata err) external pure;

    /// Like `assertLe`, showing the numbers with `decimals` decimal places.
    function assertLeDecimal(uint256 left, uint256 right, uint256 decimals) external pure;
    function assertLeDecimal(uint256 left, uint256 right, uint256 decimals, string calldata err) external pure;
    function assertLeDecimal(int256 left, int256 right, uint256 decimals) external pure;
    function assertLeDecimal(int256 left, int256 right, uint256 decimals, string calldata err) external pure;

    /// Fails if the two numbers are more than `maxDelta` apart.
    function assertApproxEqAbs(uint256 left, uint256 right, uint256 maxDelta) external pure;
    function assertApproxEqAbs(uint256 left, uint256 right, uint256 maxDelta, string calldata err) external pure;
    function assertApproxEqAbs(int256 left, int256 right, uint256 maxDelta) external pure;
    function assertApproxEqAbs(int256 left, int256 right, uint256 maxDelta, string calldata err) external pure;

    /// Like `assertApproxEqAbs`, showing the numbers with `decimals` decimal places.
    function assertApproxEqAbsDecimal(uint256 left, uint256 right, uint256 maxDelta, uint256 decimals) external pure;
    function assertApproxEqAbsDecimal(uint256 left, uint256 right, uint256 maxDelta, uint256 decimals, string calldata err) external pure;
    function assertApproxEqAbsDecimal(int256 left, int256 right, uint256 maxDelta, uint256 decimals) external pure;
    function assertApproxEqAbsDecimal(int256 left, int256 right, uint256 maxDelta, uint256 decimals, string calldata err) external pure;

    /// Fails if the two numbers differ by more than `maxPercentDelta` of `right`, where 1e18 is 100%.
    function assertApproxEqRel(uint256 left, uint256 right, uint256 maxPercentDelta) external pure;
    function assertApproxEqRel(uint256 left, uint256 right, uint256 maxPercentDelta, string calldata err) external pure;
    function assertApproxEqRel(int256 left, int256 right, uint256 maxPercentDelta) external pure;
    function assertApproxEqRel(int256 left, int256 right, uint256 maxPercentDelta, string calldata err) external pure;

    /// Like `assertApproxEqRel`, showing the numbers with `decimals` decimal places.
    function assertApproxEqRelDecimal(uint256 left, uint256 right, uint256 maxPercentDelta, uint256 decimals) external pure;
    function assertApproxEqRelDecimal(uint256 left, uint256 right, uint256 maxPercentDelta, uint256 decimals, string calldata err) external pure;
    function assertApproxEqRelDecimal(int256 left, int256 right, uint256 maxPercentDelta, uint256 decimals) external pure;
    function assertApproxEqRelDecimal(int256 left, int256 right, uint256 maxPercentDelta, uint256 decimals, string calldata err) external pure;

    // ---- Test control ----

    /// Discards the current fuzz case or invariant call if the condition is false.
    function assume(bool condition) external pure;

    /// Discards the current fuzz case if the next call reverts, or only if it reverts in one of the given ways.
    function assumeNoRevert() external pure;
    function assumeNoRevert(PotentialRevert calldata potentialRevert) external pure;
    function assumeNoRevert(PotentialRevert[] calldata potentialReverts) external pure;

    /// Ends the test as skipped if `skipTest` is true. It fails inside a call that the test makes.
    function skip(bool skipTest) external;
    function skip(bool skipTest, string calldata reason) external;

    /// Marks a place for Forge's debugger. It has no effect on a test.
    function breakpoint(string calldata char) external pure;
    function breakpoint(string calldata char, bool value) external pure;

    /// Leaves what follows out of the printed trace.
    function pauseTracing() external view;

    /// Ends `pauseTracing`.
    function resumeTracing() external view;

    /// Gives an address a name in traces.
    function label(address account, string calldata newLabel) external;

    /// The name of an address, or "unlabeled:" followed by the address.
    function getLabel(address account) external view returns (string memory currentLabel);

    // ---- Expectations ----

    /// Demands that the next call or creation reverts: optionally with exactly this data, from this contract, and for
    /// `count` calls in a row.
    function expectRevert() external;
    function expectRevert(bytes4 revertData) external;
    function expectRevert(bytes calldata revertData) external;
    function expectRevert(address reverter) external;
    function expectRevert(bytes4 revertData, address reverter) external;
    function expectRevert(bytes calldata revertData, address reverter) external;
    function expectRevert(uint64 count) external;
    function expectRevert(bytes4 revertData, uint64 count) external;
    function expectRevert(bytes calldata revertData, uint64 count) external;
    function expectRevert(address reverter, uint64 count) external;
    function expectRevert(bytes4 revertData, address reverter, uint64 count) external;
    function expectRevert(bytes calldata revertData, address reverter, uint64 count) external;

    /// Demands that the next call reverts with this selector, whatever its arguments.
    function expectPartialRevert(bytes4 revertData) external;
    function expectPartialRevert(bytes4 revertData, address reverter) external;

    /// Demands that the next cheatcode fails, optionally with an error that contains the given data.
    function _expectCheatcodeRevert() external;
    function _expectCheatcodeRevert(bytes4 revertData) external;
    function _expectCheatcodeRevert(bytes calldata revertData) external;

    /// Takes the next event as a template that the next call must emit: optionally in the chosen parts only, from this
    /// contract, or `count` times.
    function expectEmit(bool checkTopic1, bool checkTopic2, bool checkTopic3, bool checkData) external;
    function expectEmit(bool checkTopic1, bool checkTopic2, bool checkTopic3, bool checkData, address emitter) external;
    function expectEmit() external;
    function expectEmit(address emitter) external;
    function expectEmit(bool checkTopic1, bool checkTopic2, bool checkTopic3, bool checkData, uint64 count) external;
    function expectEmit(bool checkTopic1, bool checkTopic2, bool checkTopic3, bool checkData, address emitter, uint64 count) external;
    function expectEmit(uint64 count) external;
    function expectEmit(address emitter, uint64 count) external;

    /// Like `expectEmit`, for anonymous events, whose first topic is an argument too.
    function expectEmitAnonymous(bool checkTopic0, bool checkTopic1, bool checkTopic2, bool checkTopic3, bool checkData) external;
    function expectEmitAnonymous(bool checkTopic0, bool checkTopic1, bool checkTopic2, bool checkTopic3, bool checkData, address emitter) external;
    function expectEmitAnonymous() external;
    function expectEmitAnonymous(address emitter) external;

    /// Demands a call to `callee` whose calldata starts with `data` before the test ends: at least once, or exactly
    /// `count` times.
    function expectCall(address callee, bytes calldata data) external;
    function expectCall(address callee, bytes calldata data, uint64 count) external;
    function expectCall(address callee, uint256 msgValue, bytes calldata data) external;
    function expectCall(address callee, uint256 msgValue, bytes calldata data, uint64 count) external;
    function expectCall(address callee, uint256 msgValue, uint64 gas, bytes calldata data) external;
    function expectCall(address callee, uint256 msgValue, uint64 gas, bytes calldata data, uint64 count) external;

    /// Like `expectCall`, for a call that is given at least `minGas`.
    function expectCallMinGas(address callee, uint256 msgValue, uint64 minGas, bytes calldata data) external;
    function expectCallMinGas(address callee, uint256 msgValue, uint64 minGas, bytes calldata data, uint64 count) external;

    /// Demands that `deployer` deploys this runtime code with CREATE before the test ends.
    function expectCreate(bytes calldata bytecode, address deployer) external;

    /// Demands that `deployer` deploys this runtime code with CREATE2 before the test ends.
    function expectCreate2(bytes calldata bytecode, address deployer) external;

    /// Lets the current frame write only to the first 0x60 bytes of memory and to the ranges given so far, each from
    /// `min` up to `max`.
    function expectSafeMemory(uint64 min, uint64 max) external;

    /// Like `expectSafeMemory`, for the next call's frame.
    function expectSafeMemoryCall(uint64 min, uint64 max) external;

    /// Lifts `expectSafeMemory` from the current frame.
    function stopExpectSafeMemory() external;

    // ---- Pranks ----

    /// Sets `msg.sender`, and optionally `tx.origin`, for the next call. With `delegateCall` it applies to a delegate
    /// call.
    function prank(address msgSender) external;
    function prank(address msgSender, address txOrigin) external;
    function prank(address msgSender, bool delegateCall) external;
    function prank(address msgSender, address txOrigin, bool delegateCall) external;

    /// Like `prank`, for every call until `stopPrank`.
    function startPrank(address msgSender) external;
    function startPrank(address msgSender, address txOrigin) external;
    function startPrank(address msgSender, bool delegateCall) external;
    function startPrank(address msgSender, address txOrigin, bool delegateCall) external;

    /// Ends the prank that was started at this call depth.
    function stopPrank() external;

    /// The sender and origin that the next call would have, and what set them.
    function readCallers() external view returns (CallerMode callerMode, address msgSender, address txOrigin);

    // ---- Mocks ----

    /// Answers calls to `callee` that start with `data`, and optionally carry `msgValue`, without running its code. The
    /// longest match wins.
    function mockCall(address callee, bytes calldata data, bytes calldata returnData) external;
    function mockCall(address callee, uint256 msgValue, bytes calldata data, bytes calldata returnData) external;
    function mockCall(address callee, bytes4 data, bytes calldata returnData) external;
    function mockCall(address callee, uint256 msgValue, bytes4 data, bytes calldata returnData) external;

    /// Like `mockCall`, giving the answers in turn and then repeating the last.
    function mockCalls(address callee, bytes calldata data, bytes[] calldata returnData) external;
    function mockCalls(address callee, uint256 msgValue, bytes calldata data, bytes[] calldata returnData) external;

    /// Like `mockCall`, but the call reverts with the given data.
    function mockCallRevert(address callee, bytes calldata data, bytes calldata revertData) external;
    function mockCallRevert(address callee, uint256 msgValue, bytes calldata data, bytes calldata revertData) external;
    function mockCallRevert(address callee, bytes4 data, bytes calldata revertData) external;
    function mockCallRevert(address callee, uint256 msgValue, bytes4 data, bytes calldata revertData) external;

    /// Runs the code of `target` in place of `callee`'s for calls with this calldata or selector.
    function mockFunction(address callee, address target, bytes calldata data) external;

    /// Removes the mocks of `mockCall`, `mockCalls` and `mockCallRevert`.
    function clearMockedCalls() external;

    /// Makes the next creation revert with its own init code as the data.
    function interceptInitcode() external;

    // ---- Accounts and storage ----

    /// Sets an account's balance.
    function deal(address account, uint256 newBalance) external;

    /// Sets an account's code.
    function etch(address target, bytes calldata newRuntimeBytecode) external;

    /// Reads a storage slot.
    function load(address target, bytes32 slot) external view returns (bytes32 data);

    /// Writes a storage slot.
    function store(address target, bytes32 slot, bytes32 value) external;

    /// An account's nonce.
    function getNonce(address account) external view returns (uint64 nonce);
    function getNonce(Wallet calldata wallet) external view returns (uint64 nonce);

    /// Raises an account's nonce.
    function setNonce(address account, uint64 newNonce) external;

    /// Sets an account's nonce, even to a lower one.
    function setNonceUnsafe(address account, uint64 newNonce) external;

    /// Sets an account's nonce to 0, or to 1 if it has code.
    function resetNonce(address account) external;

    /// Gives `target` the code, balance and nonce of `source`, and the slots that this transaction has used.
    function cloneAccount(address source, address target) external;

    /// Copies the slots of `from` that this transaction has used to `to`.
    function copyStorage(address from, address to) external;

    /// Makes the slots of `target` that were never set read as random values; with `overwrite`, the others too.
    function setArbitraryStorage(address target) external;
    function setArbitraryStorage(address target, bool overwrite) external;

    /// The slots that a state variable occupies. It needs `storageLayout` in `extra_output`.
    function getStorageSlots(address target, string calldata variableName) external view returns (uint256[] memory slots);

    /// Makes the slots of an account cold again for gas pricing, and their present values the original ones.
    function cool(address target) external;

    /// Like `cool`, for one slot.
    function coolSlot(address target, bytes32 slot) external;

    /// Makes a slot that this transaction has used warm again for gas pricing.
    function warmSlot(address target, bytes32 slot) external;

    /// Lets a contract on a fork call cheatcodes.
    function allowCheatcodes(address account) external;

    /// Writes the accounts and slots that this transaction has used to a JSON file, as a genesis `alloc`.
    function dumpState(string calldata pathToStateJson) external;

    /// Loads accounts from a genesis file, or from a file with just its `alloc`.
    function loadAllocs(string calldata pathToAllocsJson) external;

    // ---- Block and transaction ----

    /// Sets `block.timestamp`.
    function warp(uint256 newTimestamp) external;

    /// Reads `block.timestamp` in a way that the optimizer cannot move across `warp`.
    function getBlockTimestamp() external view returns (uint256 timestamp);

    /// Sets `block.number`.
    function roll(uint256 newHeight) external;

    /// Reads `block.number` in a way that the optimizer cannot move across `roll`.
    function getBlockNumber() external view returns (uint256 height);

    /// Sets what `blockhash` gives for a block that is not in the future.
    function setBlockhash(uint256 blockNumber, bytes32 blockHash) external;

    /// Sets `block.chainid`.
    function chainId(uint256 newChainId) external;

    /// Reads `block.chainid` in a way that the optimizer cannot move across `chainId`.
    function getChainId() external view returns (uint256 blockChainId);

    /// Sets `block.coinbase`.
    function coinbase(address newCoinbase) external;

    /// Sets `block.difficulty`. It fails from Paris on.
    function difficulty(uint256 newDifficulty) external;

    /// Sets `block.prevrandao`. It fails before Paris.
    function prevrandao(bytes32 newPrevrandao) external;
    function prevrandao(uint256 newPrevrandao) external;

    /// Sets `block.basefee`.
    function fee(uint256 newBasefee) external;

    /// Sets the block's excess blob gas, from which `block.blobbasefee` follows. It fails before Cancun, and
    /// above 400,000,000.
    function blobBaseFee(uint256 newBlobBaseFee) external;

    /// Reads back what `blobBaseFee` set.
    function getBlobBaseFee() external view returns (uint256 blobBaseFee);

    /// Sets the transaction's blob hashes. It fails before Cancun.
    function blobhashes(bytes32[] calldata hashes) external;

    /// The transaction's blob hashes.
    function getBlobhashes() external view returns (bytes32[] memory hashes);

    /// Sets `tx.gasprice`.
    function txGasPrice(uint256 newGasPrice) external;

    /// Sets an EIP-2930 access list for the calls that follow.
    function accessList(AccessListItem[] calldata access) external;

    /// Removes the list that `accessList` set.
    function noAccessList() external;

    /// Switches to the rules of another hard fork, such as "cancun".
    function setEvmVersion(string calldata evm) external;

    /// The name of the hard fork in force, in lower case.
    function getEvmVersion() external pure returns (string memory evm);

    /// Runs a signed, RLP-encoded transaction and gives its output.
    function executeTransaction(bytes calldata rawTx) external returns (bytes memory);

    // ---- State snapshots ----

    /// Saves the state of the EVM and gives a number to return to it by.
    function snapshotState() external returns (uint256 snapshotId);

    /// Returns to a saved state, which stays saved. False if there is no such snapshot.
    function revertToState(uint256 snapshotId) external returns (bool success);

    /// Returns to a saved state and forgets it.
    function revertToStateAndDelete(uint256 snapshotId) external returns (bool success);

    /// Forgets a saved state. False if there is no such snapshot.
    function deleteStateSnapshot(uint256 snapshotId) external returns (bool success);

    /// Forgets all saved states.
    function deleteStateSnapshots() external;

    /// The old name of `snapshotState`.
    function snapshot() external returns (uint256 snapshotId);

    /// The old name of `revertToState`.
    function revertTo(uint256 snapshotId) external returns (bool success);

    /// The old name of `revertToStateAndDelete`.
    function revertToAndDelete(uint256 snapshotId) external returns (bool success);

    /// The old name of `deleteStateSnapshot`.
    function deleteSnapshot(uint256 snapshotId) external returns (bool success);

    /// The old name of `deleteStateSnapshots`.
    function deleteSnapshots() external;

    // ---- Recording ----

    /// Starts noting the storage slots that are read and written, from an empty record.
    function record() external;

    /// Stops `record`, keeping what it noted.
    function stopRecord() external;

    /// The slots of `target` that `record` noted. A write counts as a read too.
    function accesses(address target) external view returns (bytes32[] memory readSlots, bytes32[] memory writeSlots);

    /// Starts collecting events.
    function recordLogs() external;

    /// Takes the events collected so far.
    function getRecordedLogs() external view returns (Log[] memory logs);

    /// Takes the events collected so far, as JSON.
    function getRecordedLogsJson() external view returns (string memory logsJson);

    /// Starts noting every use of an account or a slot.
    function startStateDiffRecording() external;

    /// Takes what `startStateDiffRecording` noted, in order of occurrence.
    function stopAndReturnStateDiff() external returns (AccountAccess[] memory accountAccesses);

    /// The recorded changes to balances, nonces and storage, as text.
    function getStateDiff() external view returns (string memory diff);

    /// The recorded changes to balances, nonces and storage, as JSON.
    function getStateDiffJson() external view returns (string memory diff);

    /// The storage reads and writes that `startStateDiffRecording` has noted so far.
    function getStorageAccesses() external view returns (StorageAccess[] memory storageAccesses);

    /// Starts noting which keys of mappings are written.
    function startMappingRecording() external;

    /// Stops `startMappingRecording` and forgets what it noted.
    function stopMappingRecording() external;

    /// How many keys of the mapping at a slot were written.
    function getMappingLength(address target, bytes32 mappingSlot) external view returns (uint256 length);

    /// The slot of a mapping's entry, counting entries in the order in which they were first written.
    function getMappingSlotAt(address target, bytes32 mappingSlot, uint256 idx) external view returns (bytes32 value);

    /// The key and the mapping that a slot belongs to.
    function getMappingKeyAndParentOf(address target, bytes32 elementSlot) external view returns (bool found, bytes32 key, bytes32 parent);

    /// Starts noting every executed opcode.
    function startDebugTraceRecording() external;

    /// Stops `startDebugTraceRecording` and gives the steps.
    function stopAndReturnDebugTraceRecording() external returns (DebugStep[] memory step);

    // ---- Gas ----

    /// Stops charging gas. A transaction fails after 2^32 such opcodes, or after `gas_limit` if that is more.
    function pauseGasMetering() external;

    /// Charges gas again.
    function resumeGasMetering() external;

    /// Sets the gas that the current frame has used to zero.
    function resetGasMetering() external;

    /// The gas figures of the call that ended last, as the callee saw them.
    function lastCallGas() external view returns (Gas memory gas);

    /// Saves a number in `snapshots/<group>.json`. The default group is the test contract's name.
    function snapshotValue(string calldata name, uint256 value) external;
    function snapshotValue(string calldata group, string calldata name, uint256 value) external;

    /// Saves the gas of the call that ended last, as `snapshotValue` does.
    function snapshotGasLastCall(string calldata name) external returns (uint256 gasUsed);
    function snapshotGasLastCall(string calldata group, string calldata name) external returns (uint256 gasUsed);

    /// Starts measuring the gas of a named section.
    function startSnapshotGas(string calldata name) external;
    function startSnapshotGas(string calldata group, string calldata name) external;

    /// Ends the section and saves its gas, as `snapshotValue` does.
    function stopSnapshotGas() external returns (uint256 gasUsed);
    function stopSnapshotGas(string calldata name) external returns (uint256 gasUsed);
    function stopSnapshotGas(string calldata group, string calldata name) external returns (uint256 gasUsed);

    // ---- Forks ----

    /// Prepares a fork of a chain at its latest block, at a given block, or just before a transaction.
    function createFork(string calldata urlOrAlias) external returns (uint256 forkId);
    function createFork(string calldata urlOrAlias, uint256 blockNumber) external returns (uint256 forkId);
    function createFork(string calldata urlOrAlias, bytes32 txHash) external returns (uint256 forkId);

    /// Like `createFork`, and switches to the new fork.
    function createSelectFork(string calldata urlOrAlias) external returns (uint256 forkId);
    function createSelectFork(string calldata urlOrAlias, uint256 blockNumber) external returns (uint256 forkId);
    function createSelectFork(string calldata urlOrAlias, bytes32 txHash) external returns (uint256 forkId);

    /// Switches to a fork. Only persistent accounts come along.
    function selectFork(uint256 forkId) external;

    /// The number of the fork in use. It fails if there is none.
    function activeFork() external view returns (uint256 forkId);

    /// Moves the active or the given fork to a block, or to just before a transaction.
    function rollFork(uint256 blockNumber) external;
    function rollFork(bytes32 txHash) external;
    function rollFork(uint256 forkId, uint256 blockNumber) external;
    function rollFork(uint256 forkId, bytes32 txHash) external;

    /// Fetches a transaction from the chain and runs it on the active or the given fork.
    function transact(bytes32 txHash) external;
    function transact(uint256 forkId, bytes32 txHash) external;

    /// Keeps the state of these accounts when the fork changes.
    function makePersistent(address account) external;
    function makePersistent(address account0, address account1) external;
    function makePersistent(address account0, address account1, address account2) external;
    function makePersistent(address[] calldata accounts) external;

    /// Undoes `makePersistent`.
    function revokePersistent(address account) external;
    function revokePersistent(address[] calldata accounts) external;

    /// Whether an account keeps its state when the fork changes.
    function isPersistent(address account) external view returns (bool persistent);

    /// Sends a JSON-RPC request to the active fork's node or to the given one, and gives the result ABI-encoded.
    function rpc(string calldata method, string calldata params) external returns (bytes memory data);
    function rpc(string calldata urlOrAlias, string calldata method, string calldata params) external returns (bytes memory data);

    /// Asks the active fork's node for events.
    function eth_getLogs(uint256 fromBlock, uint256 toBlock, address target, bytes32[] calldata topics) external view returns (EthGetLogs[] memory logs);

    /// The RLP-encoded header of a block of the active fork.
    function getRawBlockHeader(uint256 blockNumber) external view returns (bytes memory rlpHeader);

    /// The URL behind an alias of `[rpc_endpoints]`.
    function rpcUrl(string calldata rpcAlias) external view returns (string memory json);

    /// Every alias of `[rpc_endpoints]` with its URL, as pairs.
    function rpcUrls() external view returns (string[2][] memory urls);

    /// Every alias of `[rpc_endpoints]` with its URL, as structs.
    function rpcUrlStructs() external view returns (Rpc[] memory urls);

    /// Looks up a known chain by its alias or id.
    function getChain(string calldata chainAlias) external view returns (Chain memory chain);
    function getChain(uint256 chainId) external view returns (Chain memory chain);

    // ---- Broadcasts and delegation ----

    /// Makes the next call or creation come from the default sender or the given account. Nothing is sent to a chain.
    function broadcast() external;
    function broadcast(address signer) external;
    function broadcast(uint256 privateKey) external;

    /// Like `broadcast`, for every call and creation until `stopBroadcast`.
    function startBroadcast() external;
    function startBroadcast(address signer) external;
    function startBroadcast(uint256 privateKey) external;

    /// Ends `startBroadcast`.
    function stopBroadcast() external;

    /// Applies a signed, RLP-encoded transaction to the test's state. Nothing is sent to a chain.
    function broadcastRawTransaction(bytes calldata data) external;

    /// Attaches an EIP-4844 blob to the next broadcast call.
    function attachBlob(bytes calldata blob) external;

    /// Signs an EIP-7702 authorization, optionally for a given nonce or for every chain.
    function signDelegation(address implementation, uint256 privateKey) external returns (SignedDelegation memory signedDelegation);
    function signDelegation(address implementation, uint256 privateKey, uint64 nonce) external returns (SignedDelegation memory signedDelegation);
    function signDelegation(address implementation, uint256 privateKey, bool crossChain) external returns (SignedDelegation memory signedDelegation);

    /// Applies a signed EIP-7702 authorization, so that its signer runs the implementation's code.
    function attachDelegation(SignedDelegation calldata signedDelegation) external;
    function attachDelegation(SignedDelegation calldata signedDelegation, bool crossChain) external;

    /// `signDelegation` followed by `attachDelegation`.
    function signAndAttachDelegation(address implementation, uint256 privateKey) external returns (SignedDelegation memory signedDelegation);
    function signAndAttachDelegation(address implementation, uint256 privateKey, uint64 nonce) external returns (SignedDelegation memory signedDelegation);
    function signAndAttachDelegation(address implementation, uint256 privateKey, bool crossChain) external returns (SignedDelegation memory signedDelegation);

    // ---- Broadcast logs ----

    /// The newest transaction of this contract and kind in the project's broadcast logs.
    function getBroadcast(string calldata contractName, uint64 chainId, BroadcastTxType txType) external view returns (BroadcastTxSummary memory);

    /// The transactions of this contract in the project's broadcast logs, newest first.
    function getBroadcasts(string calldata contractName, uint64 chainId, BroadcastTxType txType) external view returns (BroadcastTxSummary[] memory);
    function getBroadcasts(string calldata contractName, uint64 chainId) external view returns (BroadcastTxSummary[] memory);

    /// Where the broadcast logs last show this contract deployed, on the current or the given chain.
    function getDeployment(string calldata contractName) external view returns (address deployedAddress);
    function getDeployment(string calldata contractName, uint64 chainId) external view returns (address deployedAddress);

    /// Everywhere that the broadcast logs show this contract deployed on a chain, newest first.
    function getDeployments(string calldata contractName, uint64 chainId) external view returns (address[] memory deployedAddresses);

    // ---- Artifacts ----

    /// The creation code of `Name`, `File.sol` or `File.sol:Name`, each with an optional `:0.8.30`, or of the artifact
    /// at a path that ends in `.json`.
    function getCode(string calldata artifactPath) external view returns (bytes memory creationBytecode);

    /// The runtime code of a contract, named as for `getCode`.
    function getDeployedCode(string calldata artifactPath) external view returns (bytes memory runtimeBytecode);

    /// Deploys a contract, named as for `getCode`, with optional constructor arguments, value and CREATE2 salt.
    /// Outside a broadcast, its constructor sees zero as `tx.origin`.
    function deployCode(string calldata artifactPath) external returns (address deployedAddress);
    function deployCode(string calldata artifactPath, bytes calldata constructorArgs) external returns (address deployedAddress);
    function deployCode(string calldata artifactPath, uint256 value) external returns (address deployedAddress);
    function deployCode(string calldata artifactPath, bytes calldata constructorArgs, uint256 value) external returns (address deployedAddress);
    function deployCode(string calldata artifactPath, bytes32 salt) external returns (address deployedAddress);
    function deployCode(string calldata artifactPath, bytes calldata constructorArgs, bytes32 salt) external returns (address deployedAddress);
    function deployCode(string calldata artifactPath, uint256 value, bytes32 salt) external returns (address deployedAddress);
    function deployCode(string calldata artifactPath, bytes calldata constructorArgs, uint256 value, bytes32 salt) external returns (address deployedAddress);

    /// The path of the artifact that has this creation code.
    function getArtifactPathByCode(bytes calldata code) external view returns (string memory path);

    /// The path of the artifact that has this runtime code, or nearly the same.
    function getArtifactPathByDeployedCode(bytes calldata deployedCode) external view returns (string memory path);

    // ---- Keys and signatures ----

    /// The address of a private key.
    function addr(uint256 privateKey) external pure returns (address keyAddr);

    /// The wallet of a private key, which defaults to the hash of the label. A label also names the address in traces.
    function createWallet(string calldata walletLabel) external returns (Wallet memory wallet);
    function createWallet(uint256 privateKey) external returns (Wallet memory wallet);
    function createWallet(uint256 privateKey, string calldata walletLabel) external returns (Wallet memory wallet);

    /// A private key from a BIP-39 phrase, by default an English one under `m/44'/60'/0'/0/`.
    function deriveKey(string calldata mnemonic, uint32 index) external pure returns (uint256 privateKey);
    function deriveKey(string calldata mnemonic, string calldata derivationPath, uint32 index) external pure returns (uint256 privateKey);
    function deriveKey(string calldata mnemonic, uint32 index, string calldata language) external pure returns (uint256 privateKey);
    function deriveKey(string calldata mnemonic, string calldata derivationPath, uint32 index, string calldata language) external pure returns (uint256 privateKey);

    /// Keeps a private key, so that `sign` can use it by its address.
    function rememberKey(uint256 privateKey) external returns (address keyAddr);

    /// Derives the first `count` keys under a path and keeps them as `rememberKey` does.
    function rememberKeys(string calldata mnemonic, string calldata derivationPath, uint32 count) external returns (address[] memory keyAddrs);
    function rememberKeys(string calldata mnemonic, string calldata derivationPath, string calldata language, uint32 count) external returns (address[] memory keyAddrs);

    /// The addresses of the remembered keys.
    function getWallets() external view returns (address[] memory wallets);

    /// Signs a digest on secp256k1 with a wallet, a private key, the only remembered key, or the remembered key of
    /// `signer`.
    function sign(Wallet calldata wallet, bytes32 digest) external pure returns (uint8 v, bytes32 r, bytes32 s);
    function sign(uint256 privateKey, bytes32 digest) external pure returns (uint8 v, bytes32 r, bytes32 s);
    function sign(bytes32 digest) external pure returns (uint8 v, bytes32 r, bytes32 s);
    function sign(address signer, bytes32 digest) external pure returns (uint8 v, bytes32 r, bytes32 s);

    /// Like `sign`, in the two-word form of EIP-2098.
    function signCompact(Wallet calldata wallet, bytes32 digest) external pure returns (bytes32 r, bytes32 vs);
    function signCompact(uint256 privateKey, bytes32 digest) external pure returns (bytes32 r, bytes32 vs);
    function signCompact(bytes32 digest) external pure returns (bytes32 r, bytes32 vs);
    function signCompact(address signer, bytes32 digest) external pure returns (bytes32 r, bytes32 vs);

    /// Like `sign`, with a chosen nonce. Whoever knows the nonce can compute the key.
    function signWithNonceUnsafe(uint256 privateKey, bytes32 digest, uint256 nonce) external pure returns (uint8 v, bytes32 r, bytes32 s);

    /// The public key of a P-256 private key.
    function publicKeyP256(uint256 privateKey) external pure returns (uint256 publicKeyX, uint256 publicKeyY);

    /// Signs a digest on P-256, with a low `s`.
    function signP256(uint256 privateKey, bytes32 digest) external pure returns (bytes32 r, bytes32 s);

    /// The Ed25519 key pair whose private key is `salt`.
    function createEd25519Key(bytes32 salt) external pure returns (bytes32 publicKey, bytes32 privateKey);

    /// The public key of an Ed25519 private key.
    function publicKeyEd25519(bytes32 privateKey) external pure returns (bytes32 publicKey);

    /// Signs `namespace` followed by `message` with Ed25519.
    function signEd25519(bytes calldata namespace, bytes calldata message, bytes32 privateKey) external pure returns (bytes memory signature);

    /// Whether `signature` is a valid result of `signEd25519`.
    function verifyEd25519(bytes calldata signature, bytes calldata namespace, bytes calldata message, bytes32 publicKey) external pure returns (bool valid);

    // ---- Strings ----

    /// A value as text: numbers in decimal, bytes in hex, addresses with their checksum.
    function toString(address value) external pure returns (string memory stringifiedValue);
    function toString(bytes calldata value) external pure returns (string memory stringifiedValue);
    function toString(bytes32 value) external pure returns (string memory stringifiedValue);
    function toString(bool value) external pure returns (string memory stringifiedValue);
    function toString(uint256 value) external pure returns (string memory stringifiedValue);
    function toString(int256 value) external pure returns (string memory stringifiedValue);

    /// Reads `true` or `false` in any case, or `1` or `0`.
    function parseBool(string calldata stringifiedValue) external pure returns (bool parsedValue);

    /// Reads a number in decimal, in hex with `0x`, with an exponent, or with a unit such as `ether`.
    function parseUint(string calldata stringifiedValue) external pure returns (uint256 parsedValue);

    /// Like `parseUint`, with an optional sign.
    function parseInt(string calldata stringifiedValue) external pure returns (int256 parsedValue);

    /// Reads an address from hex.
    function parseAddress(string calldata stringifiedValue) external pure returns (address parsedValue);

    /// Reads exactly 32 bytes from hex.
    function parseBytes32(string calldata stringifiedValue) external pure returns (bytes32 parsedValue);

    /// Reads bytes from hex.
    function parseBytes(string calldata stringifiedValue) external pure returns (bytes memory parsedValue);

    /// The text in lower case.
    function toLowercase(string calldata input) external pure returns (string memory output);

    /// The text in upper case.
    function toUppercase(string calldata input) external pure returns (string memory output);

    /// The text without white space at either end.
    function trim(string calldata input) external pure returns (string memory output);

    /// The text with every `from` replaced by `to`.
    function replace(string calldata input, string calldata from, string calldata to) external pure returns (string memory output);

    /// The parts of the text between the delimiters.
    function split(string calldata input, string calldata delimiter) external pure returns (string[] memory outputs);

    /// The byte offset of the first `key` in the text, or `type(uint256).max` if there is none.
    function indexOf(string calldata input, string calldata key) external pure returns (uint256);

    /// Whether `search` occurs in `subject`.
    function contains(string calldata subject, string calldata search) external pure returns (bool result);

    // ---- Environment variables ----

    /// Sets a variable for all tests of this run and for the processes that they start.
    function setEnv(string calldata name, string calldata value) external;

    /// Whether a variable is set.
    function envExists(string calldata name) external view returns (bool result);

    /// Reads a variable as `parseBool` does, or as a list split at `delim`.
    function envBool(string calldata name) external view returns (bool value);
    function envBool(string calldata name, string calldata delim) external view returns (bool[] memory value);

    /// Reads a variable as `parseUint` does, or as a list split at `delim`.
    function envUint(string calldata name) external view returns (uint256 value);
    function envUint(string calldata name, string calldata delim) external view returns (uint256[] memory value);

    /// Reads a variable as `parseInt` does, or as a list split at `delim`.
    function envInt(string calldata name) external view returns (int256 value);
    function envInt(string calldata name, string calldata delim) external view returns (int256[] memory value);

    /// Reads a variable as `parseAddress` does, or as a list split at `delim`.
    function envAddress(string calldata name) external view returns (address value);
    function envAddress(string calldata name, string calldata delim) external view returns (address[] memory value);

    /// Reads a variable as `parseBytes32` does, or as a list split at `delim`.
    function envBytes32(string calldata name) external view returns (bytes32 value);
    function envBytes32(string calldata name, string calldata delim) external view returns (bytes32[] memory value);

    /// Reads a variable as text, or as a list split at `delim`.
    function envString(string calldata name) external view returns (string memory value);
    function envString(string calldata name, string calldata delim) external view returns (string[] memory value);

    /// Reads a variable as `parseBytes` does, or as a list split at `delim`.
    function envBytes(string calldata name) external view returns (bytes memory value);
    function envBytes(string calldata name, string calldata delim) external view returns (bytes[] memory value);

    /// Reads a variable as the type of `defaultValue`, which it gives if the variable is unset or does not parse.
    function envOr(string calldata name, bool defaultValue) external view returns (bool value);
    function envOr(string calldata name, uint256 defaultValue) external view returns (uint256 value);
    function envOr(string calldata name, int256 defaultValue) external view returns (int256 value);
    function envOr(string calldata name, address defaultValue) external view returns (address value);
    function envOr(string calldata name, bytes32 defaultValue) external view returns (bytes32 value);
    function envOr(string calldata name, string calldata defaultValue) external view returns (string memory value);
    function envOr(string calldata name, bytes calldata defaultValue) external view returns (bytes memory value);
    function envOr(string calldata name, string calldata delim, bool[] calldata defaultValue) external view returns (bool[] memory value);
    function envOr(string calldata name, string calldata delim, uint256[] calldata defaultValue) external view returns (uint256[] memory value);
    function envOr(string calldata name, string calldata delim, int256[] calldata defaultValue) external view returns (int256[] memory value);
    function envOr(string calldata name, string calldata delim, address[] calldata defaultValue) external view returns (address[] memory value);
    function envOr(string calldata name, string calldata delim, bytes32[] calldata defaultValue) external view returns (bytes32[] memory value);
    function envOr(string calldata name, string calldata delim, string[] calldata defaultValue) external view returns (string[] memory value);
    function envOr(string calldata name, string calldata delim, bytes[] calldata defaultValue) external view returns (bytes[] memory value);

    /// The text with each `${NAME}` replaced by that variable.
    function resolveEnv(string calldata input) external returns (string memory);

    // ---- JSON ----

    /// The old name of `keyExistsJson`.
    function keyExists(string calldata json, string calldata key) external view returns (bool);

    /// Whether the JSONPath `key`, such as `.owners[0]`, selects anything.
    function keyExistsJson(string calldata json, string calldata key) external view returns (bool);

    /// ABI-encodes the document, or what `key` selects, guessing types from the values. An object's fields come in the
    /// order of a struct with just those names, else alphabetically.
    function parseJson(string calldata json) external pure returns (bytes memory abiEncodedData);
    function parseJson(string calldata json, string calldata key) external pure returns (bytes memory abiEncodedData);

    /// The value at `key`, as `address`.
    function parseJsonAddress(string calldata json, string calldata key) external pure returns (address);

    /// The value at `key`, as `address[]`.
    function parseJsonAddressArray(string calldata json, string calldata key) external pure returns (address[] memory);

    /// The value at `key`, as `bool`.
    function parseJsonBool(string calldata json, string calldata key) external pure returns (bool);

    /// The value at `key`, as `bool[]`.
    function parseJsonBoolArray(string calldata json, string calldata key) external pure returns (bool[] memory);

    /// The value at `key`, as `bytes`.
    function parseJsonBytes(string calldata json, string calldata key) external pure returns (bytes memory);

    /// The value at `key`, as `bytes32`.
    function parseJsonBytes32(string calldata json, string calldata key) external pure returns (bytes32);

    /// The value at `key`, as `bytes32[]`.
    function parseJsonBytes32Array(string calldata json, string calldata key) external pure returns (bytes32[] memory);

    /// The value at `key`, as `bytes[]`.
    function parseJsonBytesArray(string calldata json, string calldata key) external pure returns (bytes[] memory);

    /// The value at `key`, as `int256`.
    function parseJsonInt(string calldata json, string calldata key) external pure returns (int256);

    /// The value at `key`, as `int256[]`.
    function parseJsonIntArray(string calldata json, string calldata key) external pure returns (int256[] memory);

    /// The keys of the object at `key`.
    function parseJsonKeys(string calldata json, string calldata key) external pure returns (string[] memory keys);

    /// The value at `key`, as `string`.
    function parseJsonString(string calldata json, string calldata key) external pure returns (string memory);

    /// The value at `key`, as `string[]`.
    function parseJsonStringArray(string calldata json, string calldata key) external pure returns (string[] memory);

    /// ABI-encodes the document, or the value at `key`, as a Solidity type or as a struct in EIP-712's notation.
    function parseJsonType(string calldata json, string calldata typeDescription) external pure returns (bytes memory);
    function parseJsonType(string calldata json, string calldata key, string calldata typeDescription) external pure returns (bytes memory);

    /// Like `parseJsonType`, for an array of the described type.
    function parseJsonTypeArray(string calldata json, string calldata key, string calldata typeDescription) external pure returns (bytes memory);

    /// The value at `key`, as `uint256`.
    function parseJsonUint(string calldata json, string calldata key) external pure returns (uint256);

    /// The value at `key`, as `uint256[]`.
    function parseJsonUintArray(string calldata json, string calldata key) external pure returns (uint256[] memory);

    /// Sets a key of the object named `objectKey`, and gives the object.
    function serializeAddress(string calldata objectKey, string calldata valueKey, address value) external returns (string memory json);
    function serializeAddress(string calldata objectKey, string calldata valueKey, address[] calldata values) external returns (string memory json);

    /// Sets a key of the object named `objectKey`, and gives the object.
    function serializeBool(string calldata objectKey, string calldata valueKey, bool value) external returns (string memory json);
    function serializeBool(string calldata objectKey, string calldata valueKey, bool[] calldata values) external returns (string memory json);

    /// Sets a key of the object named `objectKey`, and gives the object.
    function serializeBytes(string calldata objectKey, string calldata valueKey, bytes calldata value) external returns (string memory json);
    function serializeBytes(string calldata objectKey, string calldata valueKey, bytes[] calldata values) external returns (string memory json);

    /// Sets a key of the object named `objectKey`, and gives the object.
    function serializeBytes32(string calldata objectKey, string calldata valueKey, bytes32 value) external returns (string memory json);
    function serializeBytes32(string calldata objectKey, string calldata valueKey, bytes32[] calldata values) external returns (string memory json);

    /// Sets a key of the object named `objectKey`, and gives the object. A number beyond 64 bits is written as a
    /// string.
    function serializeInt(string calldata objectKey, string calldata valueKey, int256 value) external returns (string memory json);
    function serializeInt(string calldata objectKey, string calldata valueKey, int256[] calldata values) external returns (string memory json);

    /// Replaces the object named `objectKey` by a JSON object.
    function serializeJson(string calldata objectKey, string calldata value) external returns (string memory json);

    /// Turns an ABI-encoded value of the described type into JSON, alone or as a key of the object named `objectKey`.
    function serializeJsonType(string calldata typeDescription, bytes calldata value) external pure returns (string memory json);
    function serializeJsonType(string calldata objectKey, string calldata valueKey, string calldata typeDescription, bytes calldata value) external returns (string memory json);

    /// Sets a key of the object named `objectKey`, and gives the object. Text that is a JSON object is nested as one.
    function serializeString(string calldata objectKey, string calldata valueKey, string calldata value) external returns (string memory json);
    function serializeString(string calldata objectKey, string calldata valueKey, string[] calldata values) external returns (string memory json);

    /// Sets a key of the object named `objectKey`, and gives the object. A number beyond 64 bits is written as a
    /// string.
    function serializeUint(string calldata objectKey, string calldata valueKey, uint256 value) external returns (string memory json);
    function serializeUint(string calldata objectKey, string calldata valueKey, uint256[] calldata values) external returns (string memory json);

    /// Like `serializeUint`, writing the number as a hex string.
    function serializeUintToHex(string calldata objectKey, string calldata valueKey, uint256 value) external returns (string memory json);

    /// Writes JSON to a file, or to the dotted path `valueKey` inside it.
    function writeJson(string calldata json, string calldata path) external;
    function writeJson(string calldata json, string calldata path, string calldata valueKey) external;

    // ---- TOML ----

    /// Like `keyExistsJson`, for TOML.
    function keyExistsToml(string calldata toml, string calldata key) external view returns (bool);

    /// Like `parseJson`, for TOML.
    function parseToml(string calldata toml) external pure returns (bytes memory abiEncodedData);
    function parseToml(string calldata toml, string calldata key) external pure returns (bytes memory abiEncodedData);

    /// The value at `key`, as `address`.
    function parseTomlAddress(string calldata toml, string calldata key) external pure returns (address);

    /// The value at `key`, as `address[]`.
    function parseTomlAddressArray(string calldata toml, string calldata key) external pure returns (address[] memory);

    /// The value at `key`, as `bool`.
    function parseTomlBool(string calldata toml, string calldata key) external pure returns (bool);

    /// The value at `key`, as `bool[]`.
    function parseTomlBoolArray(string calldata toml, string calldata key) external pure returns (bool[] memory);

    /// The value at `key`, as `bytes`.
    function parseTomlBytes(string calldata toml, string calldata key) external pure returns (bytes memory);

    /// The value at `key`, as `bytes32`.
    function parseTomlBytes32(string calldata toml, string calldata key) external pure returns (bytes32);

    /// The value at `key`, as `bytes32[]`.
    function parseTomlBytes32Array(string calldata toml, string calldata key) external pure returns (bytes32[] memory);

    /// The value at `key`, as `bytes[]`.
    function parseTomlBytesArray(string calldata toml, string calldata key) external pure returns (bytes[] memory);

    /// The value at `key`, as `int256`.
    function parseTomlInt(string calldata toml, string calldata key) external pure returns (int256);

    /// The value at `key`, as `int256[]`.
    function parseTomlIntArray(string calldata toml, string calldata key) external pure returns (int256[] memory);

    /// Like `parseJsonKeys`, for TOML.
    function parseTomlKeys(string calldata toml, string calldata key) external pure returns (string[] memory keys);

    /// The value at `key`, as `string`.
    function parseTomlString(string calldata toml, string calldata key) external pure returns (string memory);

    /// The value at `key`, as `string[]`.
    function parseTomlStringArray(string calldata toml, string calldata key) external pure returns (string[] memory);

    /// Like `parseJsonType`, for TOML.
    function parseTomlType(string calldata toml, string calldata typeDescription) external pure returns (bytes memory);
    function parseTomlType(string calldata toml, string calldata key, string calldata typeDescription) external pure returns (bytes memory);

    /// Like `parseJsonTypeArray`, for TOML.
    function parseTomlTypeArray(string calldata toml, string calldata key, string calldata typeDescription) external pure returns (bytes memory);

    /// The value at `key`, as `uint256`.
    function parseTomlUint(string calldata toml, string calldata key) external pure returns (uint256);

    /// The value at `key`, as `uint256[]`.
    function parseTomlUintArray(string calldata toml, string calldata key) external pure returns (uint256[] memory);

    /// Writes JSON to a file as TOML, or to the dotted path `valueKey` inside it.
    function writeToml(string calldata json, string calldata path) external;
    function writeToml(string calldata json, string calldata path, string calldata valueKey) external;

    // ---- Encodings and hashes ----

    /// Encodes in standard Base64.
    function toBase64(bytes calldata data) external pure returns (string memory);
    function toBase64(string calldata data) external pure returns (string memory);

    /// Encodes in URL-safe Base64, with padding.
    function toBase64URL(bytes calldata data) external pure returns (string memory);
    function toBase64URL(string calldata data) external pure returns (string memory);

    /// Encodes a list of byte strings in RLP.
    function toRlp(bytes[] calldata data) external pure returns (bytes memory);

    /// Decodes an RLP list of byte strings.
    function fromRlp(bytes calldata rlp) external pure returns (bytes[] memory data);

    /// The EIP-712 type hash of a struct that is spelt out, or named in a file that `forge bind-json` wrote.
    function eip712HashType(string calldata typeNameOrDefinition) external pure returns (bytes32 typeHash);
    function eip712HashType(string calldata bindingsPath, string calldata typeName) external pure returns (bytes32 typeHash);

    /// The EIP-712 hash of an ABI-encoded struct, whose type is given as for `eip712HashType`.
    function eip712HashStruct(string calldata typeNameOrDefinition, bytes calldata abiEncodedData) external pure returns (bytes32 typeHash);
    function eip712HashStruct(string calldata bindingsPath, string calldata typeName, bytes calldata abiEncodedData) external pure returns (bytes32 typeHash);

    /// The digest to sign for the JSON that `eth_signTypedData_v4` takes.
    function eip712HashTypedData(string calldata jsonData) external pure returns (bytes32 digest);

    /// The ENS hash of a name.
    function ensNamehash(string calldata name) external pure returns (bytes32);

    /// Where CREATE deploys for this deployer and nonce.
    function computeCreateAddress(address deployer, uint256 nonce) external pure returns (address);

    /// Where CREATE2 deploys, by default for the factory at 0x4e59b44847b379578588920cA78FbF26c0B4956C.
    function computeCreate2Address(bytes32 salt, bytes32 initCodeHash, address deployer) external pure returns (address);
    function computeCreate2Address(bytes32 salt, bytes32 initCodeHash) external pure returns (address);

    // ---- Random values ----

    /// Restarts the random values from a seed. Without it they follow the fuzzer's seed.
    function setSeed(uint256 seed) external;

    /// A random number: any, from `min` to `max` inclusive, or of at most `bits` bits.
    function randomUint() external view returns (uint256);
    function randomUint(uint256 min, uint256 max) external view returns (uint256);
    function randomUint(uint256 bits) external view returns (uint256);

    /// A random signed number: any, or of at most `bits` bits.
    function randomInt() external view returns (int256);
    function randomInt(uint256 bits) external view returns (int256);

    /// A random address.
    function randomAddress() external view returns (address);

    /// A random boolean.
    function randomBool() external view returns (bool);

    /// `len` random bytes.
    function randomBytes(uint256 len) external view returns (bytes memory);

    /// Four random bytes.
    function randomBytes4() external view returns (bytes4);

    /// Eight random bytes.
    function randomBytes8() external view returns (bytes8);

    /// The numbers in a random order.
    function shuffle(uint256[] calldata array) external returns (uint256[] memory);

    // ---- Files ----

    /// The project's directory. The paths that cheatcodes take start from it, and must be allowed by `fs_permissions`.
    function projectRoot() external view returns (string memory path);

    /// The source file of the running test contract, relative to the project's directory.
    function currentFilePath() external view returns (string memory path);

    /// Whether anything is at the path.
    function exists(string calldata path) external view returns (bool result);

    /// Whether the path leads to a file.
    function isFile(string calldata path) external view returns (bool result);

    /// Whether the path leads to a directory.
    function isDir(string calldata path) external view returns (bool result);

    /// Facts about what the path leads to.
    function fsMetadata(string calldata path) external view returns (FsMetadata memory metadata);

    /// The text of a file.
    function readFile(string calldata path) external view returns (string memory data);

    /// The bytes of a file.
    function readFileBinary(string calldata path) external view returns (bytes memory data);

    /// The next line of a file without its ending, or an empty string after the last.
    function readLine(string calldata path) external view returns (string memory line);

    /// Makes `readLine` start from the top of the file again.
    function closeFile(string calldata path) external;

    /// Where a symbolic link points.
    function readLink(string calldata linkPath) external view returns (string memory targetPath);

    /// Lists a directory in order of name, by default one level deep and without following links.
    function readDir(string calldata path) external view returns (DirEntry[] memory entries);
    function readDir(string calldata path, uint64 maxDepth) external view returns (DirEntry[] memory entries);
    function readDir(string calldata path, uint64 maxDepth, bool followLinks) external view returns (DirEntry[] memory entries);

    /// Creates or replaces a file with text. No cheatcode may change `foundry.toml`.
    function writeFile(string calldata path, string calldata data) external;

    /// Creates or replaces a file with bytes.
    function writeFileBinary(string calldata path, bytes calldata data) external;

    /// Appends a line to a file, creating it if needed.
    function writeLine(string calldata path, string calldata data) external;

    /// Copies a file and gives its length.
    function copyFile(string calldata from, string calldata to) external returns (uint64 copied);

    /// Creates a directory; with `recursive`, its missing parents too.
    function createDir(string calldata path, bool recursive) external;

    /// Removes a file or a symbolic link.
    function removeFile(string calldata path) external;

    /// Removes an empty directory; with `recursive`, any directory with its contents.
    function removeDir(string calldata path, bool recursive) external;

    // ---- Processes, prompts and time ----

    /// Runs a program in the project's directory and gives its trimmed output, decoded if it is hex. It needs `ffi =
    /// true` or `--ffi`, and fails if the program does.
    function ffi(string[] calldata commandInput) external returns (bytes memory result);

    /// Like `ffi`, but gives the exit code and the error output instead of failing.
    function tryFfi(string[] calldata commandInput) external returns (FfiResult memory result);

    /// Asks for a line at the terminal. It fails without a terminal, or after `prompt_timeout` seconds.
    function prompt(string calldata promptText) external returns (string memory input);

    /// Like `prompt`, reading an address.
    function promptAddress(string calldata promptText) external returns (address);

    /// Like `prompt`, reading a number.
    function promptUint(string calldata promptText) external returns (uint256);

    /// Like `prompt`, without showing what is typed.
    function promptSecret(string calldata promptText) external returns (string memory input);

    /// Like `promptSecret`, reading a number.
    function promptSecretUint(string calldata promptText) external returns (uint256);

    /// Waits for `duration` milliseconds, at most an hour.
    function sleep(uint256 duration) external;

    /// The real time, in milliseconds since 1970.
    function unixTime() external view returns (uint256 milliseconds);

    // ---- Utilities ----

    /// A random number from `min` to `max` other than `current`, which must be in that range.
    function bound(uint256 current, uint256 min, uint256 max) external view returns (uint256);
    function bound(int256 current, int256 min, int256 max) external view returns (int256);

    /// The numbers in rising order.
    function sort(uint256[] calldata array) external returns (uint256[] memory);

    /// Whether the test runs under this command or group of commands.
    function isContext(ForgeContext context) external view returns (bool result);

    /// The release of Forge that skribe stands in for, as `<version>+<commit>.<time>.<profile>`.
    function getFoundryVersion() external view returns (string memory version);

    /// Whether that release is `version` or newer.
    function foundryVersionAtLeast(string calldata version) external view returns (bool);

    /// -1, 0 or 1 as that release is older than, equal to or newer than `version`.
    function foundryVersionCmp(string calldata version) external view returns (int256);
}
