// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity >=0.8.4;

/// The cheatcodes, served at 0x7109709ECfa91a80626fF3989D68f67F5b1DD12D.
///
/// Their Rust handlers name overloads by position (`prank_0Call`), so a new overload goes after the existing ones.
interface Vm {
    // ---- Types ----

    error CheatcodeError(string message);

    enum CallerMode {
        None,
        Broadcast,
        RecurrentBroadcast,
        Prank,
        RecurrentPrank
    }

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

    enum BroadcastTxType {
        Call,
        Create,
        Create2
    }

    struct Log {
        bytes32[] topics;
        bytes data;
        address emitter;
    }

    struct Rpc {
        string key;
        string url;
    }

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

    struct DirEntry {
        string errorMessage;
        string path;
        uint64 depth;
        bool isDir;
        bool isSymlink;
    }

    struct FsMetadata {
        bool isDir;
        bool isSymlink;
        uint256 length;
        bool readOnly;
        uint256 modified;
        uint256 accessed;
        uint256 created;
    }

    struct Wallet {
        address addr;
        uint256 publicKeyX;
        uint256 publicKeyY;
        uint256 privateKey;
    }

    struct FfiResult {
        int32 exitCode;
        bytes stdout;
        bytes stderr;
    }

    struct ChainInfo {
        uint256 forkId;
        uint256 chainId;
    }

    struct Chain {
        string name;
        uint256 chainId;
        string chainAlias;
        string rpcUrl;
    }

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

    struct StorageAccess {
        address account;
        bytes32 slot;
        bool isWrite;
        bytes32 previousValue;
        bytes32 newValue;
        bool reverted;
    }

    struct Gas {
        uint64 gasLimit;
        uint64 gasTotalUsed;
        uint64 gasMemoryUsed;
        int64 gasRefunded;
        uint64 gasRemaining;
    }

    struct DebugStep {
        uint256[] stack;
        bytes memoryInput;
        uint8 opcode;
        uint64 depth;
        bool isOutOfGas;
        address contractAddr;
    }

    struct BroadcastTxSummary {
        bytes32 txHash;
        BroadcastTxType txType;
        address contractAddress;
        uint64 blockNumber;
        bool success;
    }

    struct SignedDelegation {
        uint8 v;
        bytes32 r;
        bytes32 s;
        uint64 nonce;
        address implementation;
    }

    struct PotentialRevert {
        address reverter;
        bool partialMatch;
        bytes revertData;
    }

    struct AccessListItem {
        address target;
        bytes32[] storageKeys;
    }

    // ---- Assertions ----

    function assertTrue(bool condition) external pure;
    function assertTrue(bool condition, string calldata err) external pure;

    function assertFalse(bool condition) external pure;
    function assertFalse(bool condition, string calldata err) external pure;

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

    function assertEqDecimal(uint256 left, uint256 right, uint256 decimals) external pure;
    function assertEqDecimal(uint256 left, uint256 right, uint256 decimals, string calldata err) external pure;
    function assertEqDecimal(int256 left, int256 right, uint256 decimals) external pure;
    function assertEqDecimal(int256 left, int256 right, uint256 decimals, string calldata err) external pure;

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

    function assertNotEqDecimal(uint256 left, uint256 right, uint256 decimals) external pure;
    function assertNotEqDecimal(uint256 left, uint256 right, uint256 decimals, string calldata err) external pure;
    function assertNotEqDecimal(int256 left, int256 right, uint256 decimals) external pure;
    function assertNotEqDecimal(int256 left, int256 right, uint256 decimals, string calldata err) external pure;

    function assertGt(uint256 left, uint256 right) external pure;
    function assertGt(uint256 left, uint256 right, string calldata err) external pure;
    function assertGt(int256 left, int256 right) external pure;
    function assertGt(int256 left, int256 right, string calldata err) external pure;

    function assertGtDecimal(uint256 left, uint256 right, uint256 decimals) external pure;
    function assertGtDecimal(uint256 left, uint256 right, uint256 decimals, string calldata err) external pure;
    function assertGtDecimal(int256 left, int256 right, uint256 decimals) external pure;
    function assertGtDecimal(int256 left, int256 right, uint256 decimals, string calldata err) external pure;

    function assertGe(uint256 left, uint256 right) external pure;
    function assertGe(uint256 left, uint256 right, string calldata err) external pure;
    function assertGe(int256 left, int256 right) external pure;
    function assertGe(int256 left, int256 right, string calldata err) external pure;

    function assertGeDecimal(uint256 left, uint256 right, uint256 decimals) external pure;
    function assertGeDecimal(uint256 left, uint256 right, uint256 decimals, string calldata err) external pure;
    function assertGeDecimal(int256 left, int256 right, uint256 decimals) external pure;
    function assertGeDecimal(int256 left, int256 right, uint256 decimals, string calldata err) external pure;

    function assertLt(uint256 left, uint256 right) external pure;
    function assertLt(uint256 left, uint256 right, string calldata err) external pure;
    function assertLt(int256 left, int256 right) external pure;
    function assertLt(int256 left, int256 right, string calldata err) external pure;

    function assertLtDecimal(uint256 left, uint256 right, uint256 decimals) external pure;
    function assertLtDecimal(uint256 left, uint256 right, uint256 decimals, string calldata err) external pure;
    function assertLtDecimal(int256 left, int256 right, uint256 decimals) external pure;
    function assertLtDecimal(int256 left, int256 right, uint256 decimals, string calldata err) external pure;

    function assertLe(uint256 left, uint256 right) external pure;
    function assertLe(uint256 left, uint256 right, string calldata err) external pure;
    function assertLe(int256 left, int256 right) external pure;
    function assertLe(int256 left, int256 right, string calldata err) external pure;

    function assertLeDecimal(uint256 left, uint256 right, uint256 decimals) external pure;
    function assertLeDecimal(uint256 left, uint256 right, uint256 decimals, string calldata err) external pure;
    function assertLeDecimal(int256 left, int256 right, uint256 decimals) external pure;
    function assertLeDecimal(int256 left, int256 right, uint256 decimals, string calldata err) external pure;

    function assertApproxEqAbs(uint256 left, uint256 right, uint256 maxDelta) external pure;
    function assertApproxEqAbs(uint256 left, uint256 right, uint256 maxDelta, string calldata err) external pure;
    function assertApproxEqAbs(int256 left, int256 right, uint256 maxDelta) external pure;
    function assertApproxEqAbs(int256 left, int256 right, uint256 maxDelta, string calldata err) external pure;

    function assertApproxEqAbsDecimal(uint256 left, uint256 right, uint256 maxDelta, uint256 decimals) external pure;
    function assertApproxEqAbsDecimal(uint256 left, uint256 right, uint256 maxDelta, uint256 decimals, string calldata err) external pure;
    function assertApproxEqAbsDecimal(int256 left, int256 right, uint256 maxDelta, uint256 decimals) external pure;
    function assertApproxEqAbsDecimal(int256 left, int256 right, uint256 maxDelta, uint256 decimals, string calldata err) external pure;

    function assertApproxEqRel(uint256 left, uint256 right, uint256 maxPercentDelta) external pure;
    function assertApproxEqRel(uint256 left, uint256 right, uint256 maxPercentDelta, string calldata err) external pure;
    function assertApproxEqRel(int256 left, int256 right, uint256 maxPercentDelta) external pure;
    function assertApproxEqRel(int256 left, int256 right, uint256 maxPercentDelta, string calldata err) external pure;

    function assertApproxEqRelDecimal(uint256 left, uint256 right, uint256 maxPercentDelta, uint256 decimals) external pure;
    function assertApproxEqRelDecimal(uint256 left, uint256 right, uint256 maxPercentDelta, uint256 decimals, string calldata err) external pure;
    function assertApproxEqRelDecimal(int256 left, int256 right, uint256 maxPercentDelta, uint256 decimals) external pure;
    function assertApproxEqRelDecimal(int256 left, int256 right, uint256 maxPercentDelta, uint256 decimals, string calldata err) external pure;

    // ---- Test control ----

    function assume(bool condition) external pure;

    function assumeNoRevert() external pure;
    function assumeNoRevert(PotentialRevert calldata potentialRevert) external pure;
    function assumeNoRevert(PotentialRevert[] calldata potentialReverts) external pure;

    function skip(bool skipTest) external;
    function skip(bool skipTest, string calldata reason) external;

    function breakpoint(string calldata char) external pure;
    function breakpoint(string calldata char, bool value) external pure;

    function pauseTracing() external view;

    function resumeTracing() external view;

    function label(address account, string calldata newLabel) external;

    function getLabel(address account) external view returns (string memory currentLabel);

    // ---- Expectations ----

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

    function expectPartialRevert(bytes4 revertData) external;
    function expectPartialRevert(bytes4 revertData, address reverter) external;

    function _expectCheatcodeRevert() external;
    function _expectCheatcodeRevert(bytes4 revertData) external;
    function _expectCheatcodeRevert(bytes calldata revertData) external;

    function expectEmit(bool checkTopic1, bool checkTopic2, bool checkTopic3, bool checkData) external;
    function expectEmit(bool checkTopic1, bool checkTopic2, bool checkTopic3, bool checkData, address emitter) external;
    function expectEmit() external;
    function expectEmit(address emitter) external;
    function expectEmit(bool checkTopic1, bool checkTopic2, bool checkTopic3, bool checkData, uint64 count) external;
    function expectEmit(bool checkTopic1, bool checkTopic2, bool checkTopic3, bool checkData, address emitter, uint64 count) external;
    function expectEmit(uint64 count) external;
    function expectEmit(address emitter, uint64 count) external;

    function expectEmitAnonymous(bool checkTopic0, bool checkTopic1, bool checkTopic2, bool checkTopic3, bool checkData) external;
    function expectEmitAnonymous(bool checkTopic0, bool checkTopic1, bool checkTopic2, bool checkTopic3, bool checkData, address emitter) external;
    function expectEmitAnonymous() external;
    function expectEmitAnonymous(address emitter) external;

    function expectCall(address callee, bytes calldata data) external;
    function expectCall(address callee, bytes calldata data, uint64 count) external;
    function expectCall(address callee, uint256 msgValue, bytes calldata data) external;
    function expectCall(address callee, uint256 msgValue, bytes calldata data, uint64 count) external;
    function expectCall(address callee, uint256 msgValue, uint64 gas, bytes calldata data) external;
    function expectCall(address callee, uint256 msgValue, uint64 gas, bytes calldata data, uint64 count) external;

    function expectCallMinGas(address callee, uint256 msgValue, uint64 minGas, bytes calldata data) external;
    function expectCallMinGas(address callee, uint256 msgValue, uint64 minGas, bytes calldata data, uint64 count) external;

    function expectCreate(bytes calldata bytecode, address deployer) external;

    function expectCreate2(bytes calldata bytecode, address deployer) external;

    function expectSafeMemory(uint64 min, uint64 max) external;

    function expectSafeMemoryCall(uint64 min, uint64 max) external;

    function stopExpectSafeMemory() external;

    // ---- Pranks ----

    function prank(address msgSender) external;
    function prank(address msgSender, address txOrigin) external;
    function prank(address msgSender, bool delegateCall) external;
    function prank(address msgSender, address txOrigin, bool delegateCall) external;

    function startPrank(address msgSender) external;
    function startPrank(address msgSender, address txOrigin) external;
    function startPrank(address msgSender, bool delegateCall) external;
    function startPrank(address msgSender, address txOrigin, bool delegateCall) external;

    function stopPrank() external;

    function readCallers() external view returns (CallerMode callerMode, address msgSender, address txOrigin);

    // ---- Mocks ----

    function mockCall(address callee, bytes calldata data, bytes calldata returnData) external;
    function mockCall(address callee, uint256 msgValue, bytes calldata data, bytes calldata returnData) external;
    function mockCall(address callee, bytes4 data, bytes calldata returnData) external;
    function mockCall(address callee, uint256 msgValue, bytes4 data, bytes calldata returnData) external;

    function mockCalls(address callee, bytes calldata data, bytes[] calldata returnData) external;
    function mockCalls(address callee, uint256 msgValue, bytes calldata data, bytes[] calldata returnData) external;

    function mockCallRevert(address callee, bytes calldata data, bytes calldata revertData) external;
    function mockCallRevert(address callee, uint256 msgValue, bytes calldata data, bytes calldata revertData) external;
    function mockCallRevert(address callee, bytes4 data, bytes calldata revertData) external;
    function mockCallRevert(address callee, uint256 msgValue, bytes4 data, bytes calldata revertData) external;

    function mockFunction(address callee, address target, bytes calldata data) external;

    function clearMockedCalls() external;

    function interceptInitcode() external;

    // ---- Accounts and storage ----

    function deal(address account, uint256 newBalance) external;

    function etch(address target, bytes calldata newRuntimeBytecode) external;

    function load(address target, bytes32 slot) external view returns (bytes32 data);

    function store(address target, bytes32 slot, bytes32 value) external;

    function getNonce(address account) external view returns (uint64 nonce);
    function getNonce(Wallet calldata wallet) external view returns (uint64 nonce);

    function setNonce(address account, uint64 newNonce) external;

    function setNonceUnsafe(address account, uint64 newNonce) external;

    function resetNonce(address account) external;

    function cloneAccount(address source, address target) external;

    function copyStorage(address from, address to) external;

    function setArbitraryStorage(address target) external;
    function setArbitraryStorage(address target, bool overwrite) external;

    function getStorageSlots(address target, string calldata variableName) external view returns (uint256[] memory slots);

    function cool(address target) external;

    function coolSlot(address target, bytes32 slot) external;

    function warmSlot(address target, bytes32 slot) external;

    function allowCheatcodes(address account) external;

    function dumpState(string calldata pathToStateJson) external;

    function loadAllocs(string calldata pathToAllocsJson) external;

    // ---- Block and transaction ----

    function warp(uint256 newTimestamp) external;

    function getBlockTimestamp() external view returns (uint256 timestamp);

    function roll(uint256 newHeight) external;

    function getBlockNumber() external view returns (uint256 height);

    function setBlockhash(uint256 blockNumber, bytes32 blockHash) external;

    function chainId(uint256 newChainId) external;

    function getChainId() external view returns (uint256 blockChainId);

    function coinbase(address newCoinbase) external;

    function difficulty(uint256 newDifficulty) external;

    function prevrandao(bytes32 newPrevrandao) external;
    function prevrandao(uint256 newPrevrandao) external;

    function fee(uint256 newBasefee) external;

    function blobBaseFee(uint256 newBlobBaseFee) external;

    function getBlobBaseFee() external view returns (uint256 blobBaseFee);

    function blobhashes(bytes32[] calldata hashes) external;

    function getBlobhashes() external view returns (bytes32[] memory hashes);

    function txGasPrice(uint256 newGasPrice) external;

    function accessList(AccessListItem[] calldata access) external;

    function noAccessList() external;

    function setEvmVersion(string calldata evm) external;

    function getEvmVersion() external pure returns (string memory evm);

    function executeTransaction(bytes calldata rawTx) external returns (bytes memory);

    // ---- State snapshots ----

    function snapshotState() external returns (uint256 snapshotId);

    function revertToState(uint256 snapshotId) external returns (bool success);

    function revertToStateAndDelete(uint256 snapshotId) external returns (bool success);

    function deleteStateSnapshot(uint256 snapshotId) external returns (bool success);

    function deleteStateSnapshots() external;

    function snapshot() external returns (uint256 snapshotId);

    function revertTo(uint256 snapshotId) external returns (bool success);

    function revertToAndDelete(uint256 snapshotId) external returns (bool success);

    function deleteSnapshot(uint256 snapshotId) external returns (bool success);

    function deleteSnapshots() external;

    // ---- Recording ----

    function record() external;

    function stopRecord() external;

    function accesses(address target) external view returns (bytes32[] memory readSlots, bytes32[] memory writeSlots);

    function recordLogs() external;

    function getRecordedLogs() external view returns (Log[] memory logs);

    function getRecordedLogsJson() external view returns (string memory logsJson);

    function startStateDiffRecording() external;

    function stopAndReturnStateDiff() external returns (AccountAccess[] memory accountAccesses);

    function getStateDiff() external view returns (string memory diff);

    function getStateDiffJson() external view returns (string memory diff);

    function getStorageAccesses() external view returns (StorageAccess[] memory storageAccesses);

    function startMappingRecording() external;

    function stopMappingRecording() external;

    function getMappingLength(address target, bytes32 mappingSlot) external view returns (uint256 length);

    function getMappingSlotAt(address target, bytes32 mappingSlot, uint256 idx) external view returns (bytes32 value);

    function getMappingKeyAndParentOf(address target, bytes32 elementSlot) external view returns (bool found, bytes32 key, bytes32 parent);

    function startDebugTraceRecording() external;

    function stopAndReturnDebugTraceRecording() external returns (DebugStep[] memory step);

    // ---- Gas ----

    function pauseGasMetering() external;

    function resumeGasMetering() external;

    function resetGasMetering() external;

    function lastCallGas() external view returns (Gas memory gas);

    function snapshotValue(string calldata name, uint256 value) external;
    function snapshotValue(string calldata group, string calldata name, uint256 value) external;

    function snapshotGasLastCall(string calldata name) external returns (uint256 gasUsed);
    function snapshotGasLastCall(string calldata group, string calldata name) external returns (uint256 gasUsed);

    function startSnapshotGas(string calldata name) external;
    function startSnapshotGas(string calldata group, string calldata name) external;

    function stopSnapshotGas() external returns (uint256 gasUsed);
    function stopSnapshotGas(string calldata name) external returns (uint256 gasUsed);
    function stopSnapshotGas(string calldata group, string calldata name) external returns (uint256 gasUsed);

    // ---- Forks ----

    function createFork(string calldata urlOrAlias) external returns (uint256 forkId);
    function createFork(string calldata urlOrAlias, uint256 blockNumber) external returns (uint256 forkId);
    function createFork(string calldata urlOrAlias, bytes32 txHash) external returns (uint256 forkId);

    function createSelectFork(string calldata urlOrAlias) external returns (uint256 forkId);
    function createSelectFork(string calldata urlOrAlias, uint256 blockNumber) external returns (uint256 forkId);
    function createSelectFork(string calldata urlOrAlias, bytes32 txHash) external returns (uint256 forkId);

    function selectFork(uint256 forkId) external;

    function activeFork() external view returns (uint256 forkId);

    function rollFork(uint256 blockNumber) external;
    function rollFork(bytes32 txHash) external;
    function rollFork(uint256 forkId, uint256 blockNumber) external;
    function rollFork(uint256 forkId, bytes32 txHash) external;

    function transact(bytes32 txHash) external;
    function transact(uint256 forkId, bytes32 txHash) external;

    function makePersistent(address account) external;
    function makePersistent(address account0, address account1) external;
    function makePersistent(address account0, address account1, address account2) external;
    function makePersistent(address[] calldata accounts) external;

    function revokePersistent(address account) external;
    function revokePersistent(address[] calldata accounts) external;

    function isPersistent(address account) external view returns (bool persistent);

    function rpc(string calldata method, string calldata params) external returns (bytes memory data);
    function rpc(string calldata urlOrAlias, string calldata method, string calldata params) external returns (bytes memory data);

    function eth_getLogs(uint256 fromBlock, uint256 toBlock, address target, bytes32[] calldata topics) external view returns (EthGetLogs[] memory logs);

    function getRawBlockHeader(uint256 blockNumber) external view returns (bytes memory rlpHeader);

    function rpcUrl(string calldata rpcAlias) external view returns (string memory json);

    function rpcUrls() external view returns (string[2][] memory urls);

    function rpcUrlStructs() external view returns (Rpc[] memory urls);

    function getChain(string calldata chainAlias) external view returns (Chain memory chain);
    function getChain(uint256 chainId) external view returns (Chain memory chain);

    // ---- Broadcasts and delegation ----

    function broadcast() external;
    function broadcast(address signer) external;
    function broadcast(uint256 privateKey) external;

    function startBroadcast() external;
    function startBroadcast(address signer) external;
    function startBroadcast(uint256 privateKey) external;

    function stopBroadcast() external;

    function broadcastRawTransaction(bytes calldata data) external;

    function attachBlob(bytes calldata blob) external;

    function signDelegation(address implementation, uint256 privateKey) external returns (SignedDelegation memory signedDelegation);
    function signDelegation(address implementation, uint256 privateKey, uint64 nonce) external returns (SignedDelegation memory signedDelegation);
    function signDelegation(address implementation, uint256 privateKey, bool crossChain) external returns (SignedDelegation memory signedDelegation);

    function attachDelegation(SignedDelegation calldata signedDelegation) external;
    function attachDelegation(SignedDelegation calldata signedDelegation, bool crossChain) external;

    function signAndAttachDelegation(address implementation, uint256 privateKey) external returns (SignedDelegation memory signedDelegation);
    function signAndAttachDelegation(address implementation, uint256 privateKey, uint64 nonce) external returns (SignedDelegation memory signedDelegation);
    function signAndAttachDelegation(address implementation, uint256 privateKey, bool crossChain) external returns (SignedDelegation memory signedDelegation);

    // ---- Broadcast logs ----

    function getBroadcast(string calldata contractName, uint64 chainId, BroadcastTxType txType) external view returns (BroadcastTxSummary memory);

    function getBroadcasts(string calldata contractName, uint64 chainId, BroadcastTxType txType) external view returns (BroadcastTxSummary[] memory);
    function getBroadcasts(string calldata contractName, uint64 chainId) external view returns (BroadcastTxSummary[] memory);

    function getDeployment(string calldata contractName) external view returns (address deployedAddress);
    function getDeployment(string calldata contractName, uint64 chainId) external view returns (address deployedAddress);

    function getDeployments(string calldata contractName, uint64 chainId) external view returns (address[] memory deployedAddresses);

    // ---- Artifacts ----

    function getCode(string calldata artifactPath) external view returns (bytes memory creationBytecode);

    function getDeployedCode(string calldata artifactPath) external view returns (bytes memory runtimeBytecode);

    function deployCode(string calldata artifactPath) external returns (address deployedAddress);
    function deployCode(string calldata artifactPath, bytes calldata constructorArgs) external returns (address deployedAddress);
    function deployCode(string calldata artifactPath, uint256 value) external returns (address deployedAddress);
    function deployCode(string calldata artifactPath, bytes calldata constructorArgs, uint256 value) external returns (address deployedAddress);
    function deployCode(string calldata artifactPath, bytes32 salt) external returns (address deployedAddress);
    function deployCode(string calldata artifactPath, bytes calldata constructorArgs, bytes32 salt) external returns (address deployedAddress);
    function deployCode(string calldata artifactPath, uint256 value, bytes32 salt) external returns (address deployedAddress);
    function deployCode(string calldata artifactPath, bytes calldata constructorArgs, uint256 value, bytes32 salt) external returns (address deployedAddress);

    function getArtifactPathByCode(bytes calldata code) external view returns (string memory path);

    function getArtifactPathByDeployedCode(bytes calldata deployedCode) external view returns (string memory path);

    // ---- Keys and signatures ----

    function addr(uint256 privateKey) external pure returns (address keyAddr);

    function createWallet(string calldata walletLabel) external returns (Wallet memory wallet);
    function createWallet(uint256 privateKey) external returns (Wallet memory wallet);
    function createWallet(uint256 privateKey, string calldata walletLabel) external returns (Wallet memory wallet);

    function deriveKey(string calldata mnemonic, uint32 index) external pure returns (uint256 privateKey);
    function deriveKey(string calldata mnemonic, string calldata derivationPath, uint32 index) external pure returns (uint256 privateKey);
    function deriveKey(string calldata mnemonic, uint32 index, string calldata language) external pure returns (uint256 privateKey);
    function deriveKey(string calldata mnemonic, string calldata derivationPath, uint32 index, string calldata language) external pure returns (uint256 privateKey);

    function rememberKey(uint256 privateKey) external returns (address keyAddr);

    function rememberKeys(string calldata mnemonic, string calldata derivationPath, uint32 count) external returns (address[] memory keyAddrs);
    function rememberKeys(string calldata mnemonic, string calldata derivationPath, string calldata language, uint32 count) external returns (address[] memory keyAddrs);

    function getWallets() external view returns (address[] memory wallets);

    function sign(Wallet calldata wallet, bytes32 digest) external pure returns (uint8 v, bytes32 r, bytes32 s);
    function sign(uint256 privateKey, bytes32 digest) external pure returns (uint8 v, bytes32 r, bytes32 s);
    function sign(bytes32 digest) external pure returns (uint8 v, bytes32 r, bytes32 s);
    function sign(address signer, bytes32 digest) external pure returns (uint8 v, bytes32 r, bytes32 s);

    function signCompact(Wallet calldata wallet, bytes32 digest) external pure returns (bytes32 r, bytes32 vs);
    function signCompact(uint256 privateKey, bytes32 digest) external pure returns (bytes32 r, bytes32 vs);
    function signCompact(bytes32 digest) external pure returns (bytes32 r, bytes32 vs);
    function signCompact(address signer, bytes32 digest) external pure returns (bytes32 r, bytes32 vs);

    function signWithNonceUnsafe(uint256 privateKey, bytes32 digest, uint256 nonce) external pure returns (uint8 v, bytes32 r, bytes32 s);

    function publicKeyP256(uint256 privateKey) external pure returns (uint256 publicKeyX, uint256 publicKeyY);

    function signP256(uint256 privateKey, bytes32 digest) external pure returns (bytes32 r, bytes32 s);

    function createEd25519Key(bytes32 salt) external pure returns (bytes32 publicKey, bytes32 privateKey);

    function publicKeyEd25519(bytes32 privateKey) external pure returns (bytes32 publicKey);

    function signEd25519(bytes calldata namespace, bytes calldata message, bytes32 privateKey) external pure returns (bytes memory signature);

    function verifyEd25519(bytes calldata signature, bytes calldata namespace, bytes calldata message, bytes32 publicKey) external pure returns (bool valid);

    // ---- Strings ----

    function toString(address value) external pure returns (string memory stringifiedValue);
    function toString(bytes calldata value) external pure returns (string memory stringifiedValue);
    function toString(bytes32 value) external pure returns (string memory stringifiedValue);
    function toString(bool value) external pure returns (string memory stringifiedValue);
    function toString(uint256 value) external pure returns (string memory stringifiedValue);
    function toString(int256 value) external pure returns (string memory stringifiedValue);

    function parseBool(string calldata stringifiedValue) external pure returns (bool parsedValue);

    function parseUint(string calldata stringifiedValue) external pure returns (uint256 parsedValue);

    function parseInt(string calldata stringifiedValue) external pure returns (int256 parsedValue);

    function parseAddress(string calldata stringifiedValue) external pure returns (address parsedValue);

    function parseBytes32(string calldata stringifiedValue) external pure returns (bytes32 parsedValue);

    function parseBytes(string calldata stringifiedValue) external pure returns (bytes memory parsedValue);

    function toLowercase(string calldata input) external pure returns (string memory output);

    function toUppercase(string calldata input) external pure returns (string memory output);

    function trim(string calldata input) external pure returns (string memory output);

    function replace(string calldata input, string calldata from, string calldata to) external pure returns (string memory output);

    function split(string calldata input, string calldata delimiter) external pure returns (string[] memory outputs);

    function indexOf(string calldata input, string calldata key) external pure returns (uint256);

    function contains(string calldata subject, string calldata search) external pure returns (bool result);

    // ---- Environment variables ----

    function setEnv(string calldata name, string calldata value) external;

    function envExists(string calldata name) external view returns (bool result);

    function envBool(string calldata name) external view returns (bool value);
    function envBool(string calldata name, string calldata delim) external view returns (bool[] memory value);

    function envUint(string calldata name) external view returns (uint256 value);
    function envUint(string calldata name, string calldata delim) external view returns (uint256[] memory value);

    function envInt(string calldata name) external view returns (int256 value);
    function envInt(string calldata name, string calldata delim) external view returns (int256[] memory value);

    function envAddress(string calldata name) external view returns (address value);
    function envAddress(string calldata name, string calldata delim) external view returns (address[] memory value);

    function envBytes32(string calldata name) external view returns (bytes32 value);
    function envBytes32(string calldata name, string calldata delim) external view returns (bytes32[] memory value);

    function envString(string calldata name) external view returns (string memory value);
    function envString(string calldata name, string calldata delim) external view returns (string[] memory value);

    function envBytes(string calldata name) external view returns (bytes memory value);
    function envBytes(string calldata name, string calldata delim) external view returns (bytes[] memory value);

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

    function resolveEnv(string calldata input) external returns (string memory);

    // ---- JSON ----

    function keyExists(string calldata json, string calldata key) external view returns (bool);

    function keyExistsJson(string calldata json, string calldata key) external view returns (bool);

    function parseJson(string calldata json) external pure returns (bytes memory abiEncodedData);
    function parseJson(string calldata json, string calldata key) external pure returns (bytes memory abiEncodedData);

    function parseJsonAddress(string calldata json, string calldata key) external pure returns (address);

    function parseJsonAddressArray(string calldata json, string calldata key) external pure returns (address[] memory);

    function parseJsonBool(string calldata json, string calldata key) external pure returns (bool);

    function parseJsonBoolArray(string calldata json, string calldata key) external pure returns (bool[] memory);

    function parseJsonBytes(string calldata json, string calldata key) external pure returns (bytes memory);

    function parseJsonBytes32(string calldata json, string calldata key) external pure returns (bytes32);

    function parseJsonBytes32Array(string calldata json, string calldata key) external pure returns (bytes32[] memory);

    function parseJsonBytesArray(string calldata json, string calldata key) external pure returns (bytes[] memory);

    function parseJsonInt(string calldata json, string calldata key) external pure returns (int256);

    function parseJsonIntArray(string calldata json, string calldata key) external pure returns (int256[] memory);

    function parseJsonKeys(string calldata json, string calldata key) external pure returns (string[] memory keys);

    function parseJsonString(string calldata json, string calldata key) external pure returns (string memory);

    function parseJsonStringArray(string calldata json, string calldata key) external pure returns (string[] memory);

    function parseJsonType(string calldata json, string calldata typeDescription) external pure returns (bytes memory);
    function parseJsonType(string calldata json, string calldata key, string calldata typeDescription) external pure returns (bytes memory);

    function parseJsonTypeArray(string calldata json, string calldata key, string calldata typeDescription) external pure returns (bytes memory);

    function parseJsonUint(string calldata json, string calldata key) external pure returns (uint256);

    function parseJsonUintArray(string calldata json, string calldata key) external pure returns (uint256[] memory);

    function serializeAddress(string calldata objectKey, string calldata valueKey, address value) external returns (string memory json);
    function serializeAddress(string calldata objectKey, string calldata valueKey, address[] calldata values) external returns (string memory json);

    function serializeBool(string calldata objectKey, string calldata valueKey, bool value) external returns (string memory json);
    function serializeBool(string calldata objectKey, string calldata valueKey, bool[] calldata values) external returns (string memory json);

    function serializeBytes(string calldata objectKey, string calldata valueKey, bytes calldata value) external returns (string memory json);
    function serializeBytes(string calldata objectKey, string calldata valueKey, bytes[] calldata values) external returns (string memory json);

    function serializeBytes32(string calldata objectKey, string calldata valueKey, bytes32 value) external returns (string memory json);
    function serializeBytes32(string calldata objectKey, string calldata valueKey, bytes32[] calldata values) external returns (string memory json);

    function serializeInt(string calldata objectKey, string calldata valueKey, int256 value) external returns (string memory json);
    function serializeInt(string calldata objectKey, string calldata valueKey, int256[] calldata values) external returns (string memory json);

    function serializeJson(string calldata objectKey, string calldata value) external returns (string memory json);

    function serializeJsonType(string calldata typeDescription, bytes calldata value) external pure returns (string memory json);
    function serializeJsonType(string calldata objectKey, string calldata valueKey, string calldata typeDescription, bytes calldata value) external returns (string memory json);

    function serializeString(string calldata objectKey, string calldata valueKey, string calldata value) external returns (string memory json);
    function serializeString(string calldata objectKey, string calldata valueKey, string[] calldata values) external returns (string memory json);

    function serializeUint(string calldata objectKey, string calldata valueKey, uint256 value) external returns (string memory json);
    function serializeUint(string calldata objectKey, string calldata valueKey, uint256[] calldata values) external returns (string memory json);

    function serializeUintToHex(string calldata objectKey, string calldata valueKey, uint256 value) external returns (string memory json);

    function writeJson(string calldata json, string calldata path) external;
    function writeJson(string calldata json, string calldata path, string calldata valueKey) external;

    // ---- TOML ----

    function keyExistsToml(string calldata toml, string calldata key) external view returns (bool);

    function parseToml(string calldata toml) external pure returns (bytes memory abiEncodedData);
    function parseToml(string calldata toml, string calldata key) external pure returns (bytes memory abiEncodedData);

    function parseTomlAddress(string calldata toml, string calldata key) external pure returns (address);

    function parseTomlAddressArray(string calldata toml, string calldata key) external pure returns (address[] memory);

    function parseTomlBool(string calldata toml, string calldata key) external pure returns (bool);

    function parseTomlBoolArray(string calldata toml, string calldata key) external pure returns (bool[] memory);

    function parseTomlBytes(string calldata toml, string calldata key) external pure returns (bytes memory);

    function parseTomlBytes32(string calldata toml, string calldata key) external pure returns (bytes32);

    function parseTomlBytes32Array(string calldata toml, string calldata key) external pure returns (bytes32[] memory);

    function parseTomlBytesArray(string calldata toml, string calldata key) external pure returns (bytes[] memory);

    function parseTomlInt(string calldata toml, string calldata key) external pure returns (int256);

    function parseTomlIntArray(string calldata toml, string calldata key) external pure returns (int256[] memory);

    function parseTomlKeys(string calldata toml, string calldata key) external pure returns (string[] memory keys);

    function parseTomlString(string calldata toml, string calldata key) external pure returns (string memory);

    function parseTomlStringArray(string calldata toml, string calldata key) external pure returns (string[] memory);

    function parseTomlType(string calldata toml, string calldata typeDescription) external pure returns (bytes memory);
    function parseTomlType(string calldata toml, string calldata key, string calldata typeDescription) external pure returns (bytes memory);

    function parseTomlTypeArray(string calldata toml, string calldata key, string calldata typeDescription) external pure returns (bytes memory);

    function parseTomlUint(string calldata toml, string calldata key) external pure returns (uint256);

    function parseTomlUintArray(string calldata toml, string calldata key) external pure returns (uint256[] memory);

    function writeToml(string calldata json, string calldata path) external;
    function writeToml(string calldata json, string calldata path, string calldata valueKey) external;

    // ---- Encodings and hashes ----

    function toBase64(bytes calldata data) external pure returns (string memory);
    function toBase64(string calldata data) external pure returns (string memory);

    function toBase64URL(bytes calldata data) external pure returns (string memory);
    function toBase64URL(string calldata data) external pure returns (string memory);

    function toRlp(bytes[] calldata data) external pure returns (bytes memory);

    function fromRlp(bytes calldata rlp) external pure returns (bytes[] memory data);

    function eip712HashType(string calldata typeNameOrDefinition) external pure returns (bytes32 typeHash);
    function eip712HashType(string calldata bindingsPath, string calldata typeName) external pure returns (bytes32 typeHash);

    function eip712HashStruct(string calldata typeNameOrDefinition, bytes calldata abiEncodedData) external pure returns (bytes32 typeHash);
    function eip712HashStruct(string calldata bindingsPath, string calldata typeName, bytes calldata abiEncodedData) external pure returns (bytes32 typeHash);

    function eip712HashTypedData(string calldata jsonData) external pure returns (bytes32 digest);

    function ensNamehash(string calldata name) external pure returns (bytes32);

    function computeCreateAddress(address deployer, uint256 nonce) external pure returns (address);

    function computeCreate2Address(bytes32 salt, bytes32 initCodeHash, address deployer) external pure returns (address);
    function computeCreate2Address(bytes32 salt, bytes32 initCodeHash) external pure returns (address);

    // ---- Random values ----

    function setSeed(uint256 seed) external;

    function randomUint() external view returns (uint256);
    function randomUint(uint256 min, uint256 max) external view returns (uint256);
    function randomUint(uint256 bits) external view returns (uint256);

    function randomInt() external view returns (int256);
    function randomInt(uint256 bits) external view returns (int256);

    function randomAddress() external view returns (address);

    function randomBool() external view returns (bool);

    function randomBytes(uint256 len) external view returns (bytes memory);

    function randomBytes4() external view returns (bytes4);

    function randomBytes8() external view returns (bytes8);

    function shuffle(uint256[] calldata array) external returns (uint256[] memory);

    // ---- Files ----

    function projectRoot() external view returns (string memory path);

    function currentFilePath() external view returns (string memory path);

    function exists(string calldata path) external view returns (bool result);

    function isFile(string calldata path) external view returns (bool result);

    function isDir(string calldata path) external view returns (bool result);

    function fsMetadata(string calldata path) external view returns (FsMetadata memory metadata);

    function readFile(string calldata path) external view returns (string memory data);

    function readFileBinary(string calldata path) external view returns (bytes memory data);

    function readLine(string calldata path) external view returns (string memory line);

    function closeFile(string calldata path) external;

    function readLink(string calldata linkPath) external view returns (string memory targetPath);

    function readDir(string calldata path) external view returns (DirEntry[] memory entries);
    function readDir(string calldata path, uint64 maxDepth) external view returns (DirEntry[] memory entries);
    function readDir(string calldata path, uint64 maxDepth, bool followLinks) external view returns (DirEntry[] memory entries);

    function writeFile(string calldata path, string calldata data) external;

    function writeFileBinary(string calldata path, bytes calldata data) external;

    function writeLine(string calldata path, string calldata data) external;

    function copyFile(string calldata from, string calldata to) external returns (uint64 copied);

    function createDir(string calldata path, bool recursive) external;

    function removeFile(string calldata path) external;

    function removeDir(string calldata path, bool recursive) external;

    // ---- Processes, prompts and time ----

    function ffi(string[] calldata commandInput) external returns (bytes memory result);

    function tryFfi(string[] calldata commandInput) external returns (FfiResult memory result);

    function prompt(string calldata promptText) external returns (string memory input);

    function promptAddress(string calldata promptText) external returns (address);

    function promptUint(string calldata promptText) external returns (uint256);

    function promptSecret(string calldata promptText) external returns (string memory input);

    function promptSecretUint(string calldata promptText) external returns (uint256);

    function sleep(uint256 duration) external;

    function unixTime() external view returns (uint256 milliseconds);

    // ---- Utilities ----

    function bound(uint256 current, uint256 min, uint256 max) external view returns (uint256);
    function bound(int256 current, int256 min, int256 max) external view returns (int256);

    function sort(uint256[] calldata array) external returns (uint256[] memory);

    function isContext(ForgeContext context) external view returns (bool result);

    function getFoundryVersion() external view returns (string memory version);

    function foundryVersionAtLeast(string calldata version) external view returns (bool);

    function foundryVersionCmp(string calldata version) external view returns (int256);
}
