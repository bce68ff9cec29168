// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.20;

import {Test, vm} from "skribe/Test.sol";
import {Vm} from "cheatcodes/Vm.sol";

contract Cell {
    uint256 public value = 1;

    event Changed(uint256 indexed to);

    function set(uint256 to) external {
        value = to;
        emit Changed(to);
    }
}

contract BlockTest is Test {
    function setUp() public {
        vm.warp(1000);
        vm.chainId(5);
        vm.txGasPrice(7);
        vm.fee(3);
    }

    function test_SetUpCarriesOver() public view {
        assertEq(abi.encode(block.timestamp, block.chainid, tx.gasprice, block.basefee), abi.encode(1000, 5, 7, 3));
    }

    function test_Setters() public {
        vm.roll(300);
        vm.coinbase(address(9));
        vm.prevrandao(uint256(11));
        vm.setBlockhash(299, bytes32(uint256(12)));
        assertEq(vm.getChainId(), 5);
        assertEq(abi.encode(vm.getBlockNumber(), block.coinbase, block.prevrandao), abi.encode(300, 9, 11));
        assertEq(blockhash(299), bytes32(uint256(12)));
        assertEq(blockhash(298), keccak256("298"));
    }

    function testFuzz_BlockHashDoesNotLeakIntoTheNextCase(bytes32 hash) public {
        assertEq(blockhash(0), keccak256("0"));
        vm.setBlockhash(0, hash);
    }

    function test_Blobs() public {
        bytes32[] memory hashes = new bytes32[](1);
        hashes[0] = bytes32(uint256(1));
        vm.blobhashes(hashes);
        vm.blobBaseFee(50_000_000);
        assertEq(blobhash(0), vm.getBlobhashes()[0]);
        assertEq(vm.getBlobBaseFee(), 50_000_000);
        assertEq(block.blobbasefee, 21_689);
    }

    // expect-fail: vm.difficulty: `difficulty` is not supported after the Paris hard fork, use `prevrandao` instead; see EIP-4399: https://eips.ethereum.org/EIPS/eip-4399
    function test_DifficultyAfterParis() public {
        vm.difficulty(1);
    }

    // expect-fail: vm.chainId: chain ID must be less than 2^64
    function test_HugeChainId() public {
        vm.chainId(1 << 64);
    }

    // expect-fail: vm.setBlockhash: block number must be less than or equal to the current block number
    function test_HashOfAFutureBlock() public {
        vm.setBlockhash(2, 0);
    }
}

contract AccountTest is Test {
    Cell cell = new Cell();

    // expect-gas: 9747
    function test_StoreWarmsAndDirties() public {
        vm.store(address(cell), 0, bytes32(uint256(2)));
        cell.set(3);
        assertEq(vm.load(address(cell), 0), bytes32(uint256(3)));
    }

    // expect-gas: 16689
    function test_Cool() public {
        cell.value();
        vm.cool(address(cell));
        cell.value();
        vm.coolSlot(address(cell), 0);
        vm.warmSlot(address(cell), 0);
        cell.value();
    }

    function test_EtchAndNonces() public {
        vm.etch(address(0xC0DE), address(cell).code);
        assertEq(Cell(address(0xC0DE)).value(), 0);
        vm.setNonce(address(0xC0DE), 9);
        vm.setNonceUnsafe(address(0xC0DE), 4);
        assertEq(vm.getNonce(address(0xC0DE)), 4);
        vm.resetNonce(address(0xC0DE));
        assertEq(vm.getNonce(address(0xC0DE)), 1);
    }

    function dealAndRevert() external {
        vm.deal(address(cell), 5);
        revert();
    }

    function test_DealSurvivesARevert() public {
        try this.dealAndRevert() {} catch {}
        assertEq(address(cell).balance, 5);
    }

    function test_Labels() public {
        vm.label(address(cell), "cell");
        assertEq(vm.getLabel(address(cell)), "cell");
        assertEq(vm.getLabel(address(0)), "unlabeled:0x0000000000000000000000000000000000000000");
    }

    function test_RecordAccesses() public {
        vm.record();
        cell.value();
        cell.set(2);
        vm.stopRecord();
        cell.set(3);
        (bytes32[] memory reads, bytes32[] memory writes) = vm.accesses(address(cell));
        assertEq(abi.encode(reads.length, writes.length), abi.encode(2, 1));
    }

    function test_RecordLogs() public {
        vm.recordLogs();
        cell.set(2);
        Vm.Log[] memory logs = vm.getRecordedLogs();
        assertEq(abi.encode(logs.length, logs[0].topics[1], logs[0].emitter), abi.encode(1, 2, cell));
        cell.set(3);
        assertEq(vm.parseJsonAddress(vm.getRecordedLogsJson(), "$[0].emitter"), address(cell));
    }

    // expect-fail: vm.setNonce: new nonce (0) must be strictly equal to or higher than the account's current nonce (1)
    function test_NonceCannotFall() public {
        vm.setNonce(address(cell), 0);
    }

    // expect-fail: vm.etch: cannot use precompile 0x0000000000000000000000000000000000000001 as an argument
    function test_PrecompilesAreRefused() public {
        vm.etch(address(1), hex"00");
    }

    // expect-fail: vm.breakpoint: breakpoints must be exactly one character
    function test_BadBreakpoint() public pure {
        vm.breakpoint("ab");
    }
}

contract StateSnapshotTest is Test {
    Cell cell = new Cell();
    uint256 fromSetUp;

    function setUp() public {
        fromSetUp = vm.snapshotState();
        cell.set(2);
    }

    // expect-gas: 29077
    function test_RestoresStateAndBlock() public {
        uint256 id = vm.snapshotState();
        cell.set(3);
        vm.warp(99);
        assertTrue(vm.revertToState(id));
        assertEq(abi.encode(cell.value(), vm.getBlockTimestamp()), abi.encode(2, 1));
        assertTrue(vm.revertToStateAndDelete(id));
        assertFalse(vm.revertToState(id));
    }

    function testFuzz_RestoringDoesNotLeakIntoTheNextCase(uint256) public {
        assertEq(cell.value(), 2);
        assertTrue(vm.revertToStateAndDelete(fromSetUp));
        assertEq(cell.value(), 1);
    }

    function test_Delete() public {
        assertTrue(vm.deleteStateSnapshot(vm.snapshotState()));
        vm.deleteStateSnapshots();
        assertFalse(vm.deleteStateSnapshot(fromSetUp));
    }

    /// forge-config: default.assertions_revert = false
    // expect-fail
    // expect-log: assertion failed: 0 != 1
    function test_FailureSurvives() public {
        uint256 id = vm.snapshotState();
        assertEq(uint256(0), 1);
        vm.revertToState(id);
    }
}

contract CooledSlotTest is Test {
    Cell cell = new Cell();

    // expect-gas: 25834
    function test_IsPricedAsUnchanged() public {
        cell.set(2);
        vm.cool(address(cell));
        cell.set(3);
        vm.coolSlot(address(cell), 0);
        cell.set(0);
    }

    // expect-gas: 18633
    function test_StaysChangedIfWarmedByCheatcode() public {
        cell.set(2);
        vm.coolSlot(address(cell), 0);
        vm.warmSlot(address(cell), 0);
        cell.set(3);
    }
}

contract OldSnapshotNamesTest is Test {
    function test_ActLikeTheNewOnes() public {
        uint256 id = vm.snapshot();
        vm.warp(99);
        assertTrue(vm.revertTo(id));
        assertEq(vm.getBlockTimestamp(), 1);
        assertTrue(vm.revertToAndDelete(id));
        assertFalse(vm.deleteSnapshot(id));
        id = vm.snapshot();
        vm.deleteSnapshots();
        assertFalse(vm.revertTo(id));
    }
}

/// What a callee did to the state is undone without harm to its caller.
contract UndoTest is Test {
    Cell cell = new Cell();

    function takeSnapshot() external returns (uint256) {
        return vm.snapshotState();
    }

    function etchAndRevert() external {
        vm.etch(address(cell), hex"00");
        revert();
    }

    // expect-fail-containing: to be called 1 time, but was called 0 times
    function test_SnapshotOfACalleeSparesNoCheck() public {
        vm.revertToState(this.takeSnapshot());
        vm.expectCall(address(cell), abi.encodeCall(cell.set, (2)));
    }

    function test_RevertedEtchGivesTheCodeBack() public {
        try this.etchAndRevert() {} catch {}
        assertEq(address(cell).code, type(Cell).runtimeCode);
    }
}
