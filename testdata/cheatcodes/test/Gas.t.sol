// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.20;

import {Test, vm, console} from "skribe/Test.sol";

contract Furnace {
    uint256 heat = 1;

    function burn(uint256 rounds) external {
        for (uint256 i; i < rounds; i++) {
            heat++;
        }
    }

    function quench() external {
        heat = 0;
    }

    function pause() external {
        vm.pauseGasMetering();
    }
}

contract GasTest is Test {
    Furnace furnace = new Furnace();

    // expect-gas: 4727
    function test_Pause() public {
        vm.pauseGasMetering();
        furnace.burn(100);
        vm.resumeGasMetering();
        furnace.burn(1);
    }

    // expect-gas: 8058
    function test_PauseInACallee() public {
        furnace.pause();
        furnace.burn(100);
    }

    // expect-gas: 1599
    function test_Reset() public {
        furnace.burn(100);
        vm.resetGasMetering();
        furnace.burn(1);
    }

    // expect-gas: 96
    function test_RefundAfterAReset() public {
        furnace.burn(1);
        vm.resetGasMetering();
        furnace.quench();
    }

    // expect-log: spent 5177
    // expect-log: refund 4800
    function test_LastCall() public {
        furnace.quench();
        console.log("spent", vm.snapshotGasLastCall("quench"));
        console.log("refund", uint64(vm.lastCallGas().gasRefunded));
    }

    // expect-log: first 11254
    // expect-log: second 7238
    function test_SecondSectionCountsTheGap() public {
        vm.startSnapshotGas("first");
        furnace.burn(2);
        console.log("first", vm.stopSnapshotGas());
        vm.startSnapshotGas("group", "second");
        furnace.burn(2);
        console.log("second", vm.stopSnapshotGas("group", "second"));
    }

    // expect-fail: vm.snapshotGasLastCall: no external call was made yet
    function test_NoCallYet() public {
        vm.snapshotGasLastCall("none");
    }

    // expect-fail: vm.startSnapshotGas: gas snapshot was already started with group: GasTest and name: outer
    function test_SectionsDoNotNest() public {
        vm.startSnapshotGas("outer");
        vm.startSnapshotGas("inner");
    }

    // expect-fail: vm.stopSnapshotGas: no gas snapshot was started with the name: name in group: group
    function test_NoSuchSection() public {
        vm.stopSnapshotGas("group", "name");
    }
}

contract PausedInSetUpTest is Test {
    Furnace furnace = new Furnace();

    function setUp() public {
        vm.pauseGasMetering();
    }

    // expect-gas: 1699
    function test_StaysPaused() public {
        furnace.burn(100);
        vm.resumeGasMetering();
        furnace.burn(1);
    }
}
