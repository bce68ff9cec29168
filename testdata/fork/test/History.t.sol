// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.0;

import {Test, Vm, vm, console} from "skribe/Test.sol";
import "./Chains.sol";

contract RollTest is Test {
    function setUp() public {
        vm.createSelectFork("first", 1);
    }

    // expect-gas: 148980
    function test_toBlock() public {
        tick();
        Box box = new Box();
        box.set(1);
        vm.rollFork(3);
        assertEq(block.timestamp, 1700000300);
        assertEq(TICKER.count(), 4);
        assertEq(box.value(), 1);
    }

    function test_persistentAccountStays() public {
        vm.makePersistent(address(TICKER));
        assertEq(TICKER.count(), 0);
        vm.rollFork(3);
        assertEq(TICKER.count(), 0);
    }

    function test_inactiveFork() public {
        uint256 other = vm.createFork("first", 1);
        vm.rollFork(other, 2);
        assertEq(vm.getBlockNumber(), 1);
        vm.selectFork(other);
        assertEq(vm.getBlockNumber(), 2);
        assertEq(TICKER.count(), 1);
    }

    // expect-gas: 15348
    function test_toTransaction() public {
        assertEq(PAYEE.balance, 0);
        vm.recordLogs();
        vm.rollFork(FOURTH_TICK);
        assertEq(vm.getRecordedLogs().length, 0);
        assertEq(block.number, 3);
        assertEq(TICKER.count(), 3);
        assertEq(PAYEE.balance, 100);
    }

    function test_inactiveForkLeavesActiveAlone() public {
        assertEq(TICKER.count(), 0);
        uint256 other = vm.createFork("first", 1);
        vm.rollFork(other, THIRD_TICK);
        vm.transact(other, THIRD_TICK);
        assertEq(vm.getBlockNumber(), 1);
        assertEq(TICKER.count(), 0);
    }

    function test_inactiveForkToTransaction() public {
        uint256 other = vm.createFork("first", 1);
        vm.rollFork(other, THIRD_TICK);
        vm.selectFork(other);
        assertEq(block.number, 3);
        assertEq(TICKER.count(), 2);
    }

    // expect-gas: 13054
    function test_createAtTransaction() public {
        vm.createSelectFork("first", PAYMENT);
        assertEq(block.number, 3);
        assertEq(TICKER.count(), 2);
        assertEq(PAYEE.balance, 0);
    }

    // expect-fail: vm.rollFork: Requested fork `9` does not exist
    function test_unknownFork() public {
        vm.rollFork(9, 1);
    }

    // expect-fail-containing: could not get transaction
    function test_unknownTransaction() public {
        vm.rollFork(bytes32("none"));
    }
}

contract TransactTest is Test {
    address constant SENDER = 0xf39Fd6e51aad88F6F4ce6aB8827279cffFb92266;

    // expect-gas: 22093
    function test_reproducesBlock() public {
        vm.createSelectFork("first", 3);
        (uint256 balance, uint256 fees) = (SENDER.balance, block.coinbase.balance);
        vm.createSelectFork("first", 2);
        assertEq(TICKER.count(), 1);
        vm.transact(SECOND_TICK);
        vm.transact(PAYMENT);
        vm.transact(THIRD_TICK);
        vm.transact(FOURTH_TICK);
        assertEq(block.number, 2);
        assertEq(TICKER.count(), 4);
        assertEq(SENDER.balance, balance);
        assertEq(block.coinbase.balance, fees);
        assertEq(vm.getNonce(SENDER), 6);
    }

    function test_eventsAreRecorded() public {
        vm.createSelectFork("first", THIRD_TICK);
        vm.recordLogs();
        vm.transact(THIRD_TICK);
        Vm.Log[] memory logs = vm.getRecordedLogs();
        assertEq(logs.length, 1);
        assertEq(logs[0].data, abi.encode(3));
    }

    function test_dropsWhatIsNotCommitted() public {
        vm.createSelectFork("first", 2);
        tick();
        vm.transact(PAYMENT);
        assertEq(TICKER.count(), 1);
    }

    function test_onInactiveFork() public {
        uint256 other = vm.createFork("first", 2);
        vm.createSelectFork("first", 2);
        vm.transact(other, SECOND_TICK);
        assertEq(TICKER.count(), 1);
        vm.selectFork(other);
        assertEq(TICKER.count(), 2);
    }

    // expect-fail: vm.transact: No fork active
    function test_withoutFork() public {
        vm.transact(PAYMENT);
    }

    // expect-fail: vm.rollFork: No fork active
    function test_rollWithoutFork() public {
        vm.rollFork(1);
    }
}
