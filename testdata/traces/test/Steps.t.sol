// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.20;

import {Test, Vm, vm} from "skribe/Test.sol";

contract Hasher {
    function hash() external pure returns (bytes32 digest) {
        assembly {
            mstore(0, 0xbeef)
            digest := keccak256(30, 4)
        }
    }

    function spin() external pure {
        while (true) {}
    }
}

contract StepsTest is Test {
    uint8 private constant KECCAK256 = 0x20;

    Hasher private hasher = new Hasher();

    function testShowsOperandsAndMemory() public {
        vm.startDebugTraceRecording();
        hasher.hash();
        Vm.DebugStep[] memory steps = vm.stopAndReturnDebugTraceRecording();

        uint256 at;
        while (steps[at].opcode != KECCAK256) at++;
        assertEq(abi.encode(steps[at].stack[0], steps[at].stack[1]), abi.encode(30, 4));
        assertEq(steps[at].memoryInput, hex"beef0000");
        assertEq(steps[at].contractAddr, address(hasher));
        assertEq(uint256(steps[at].depth), 2);
    }

    function testMarksTheStepThatRanOutOfGas() public {
        vm.startDebugTraceRecording();
        try hasher.spin{gas: 300}() {} catch {}
        Vm.DebugStep[] memory steps = vm.stopAndReturnDebugTraceRecording();

        uint256 marked;
        for (uint256 i; i < steps.length; i++) {
            if (steps[i].isOutOfGas) marked += steps[i].depth - steps[i + 1].depth;
        }
        assertEq(marked, 1);
    }

    function testRefusesCallsOutOfOrder() public {
        expectError("nothing recorded");
        vm.stopAndReturnDebugTraceRecording();
        vm.startDebugTraceRecording();
        expectError("already started");
        vm.startDebugTraceRecording();
    }
}
