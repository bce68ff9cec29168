// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity 0.8.30;

import {Test, vm} from "skribe/Test.sol";

contract Endless {
    constructor() {
        vm.deployCode("Endless");
    }
}

/// Cheatcodes that work on the EVM's state neither crash on odd states nor write where they like.
contract StateLimitsTest is Test {
    string text;
    uint256[1 << 40] vast;

    // expect-fail: vm.dumpState: access to `foundry.toml` is not allowed
    function test_dumpingOverTheSettings() public {
        vm.dumpState("test/../foundry.toml");
    }

    // expect-fail: vm.dumpState: the path ../dump.json is not allowed to be accessed for write operations
    function test_dumpingOutsideTheProject() public {
        vm.dumpState("../dump.json");
    }

    // expect-fail-containing: vm.loadAllocs: failed to parse json file: "scratch/allocs.json": invalid value
    function test_malformedAllocs() public {
        vm.createDir("scratch", true);
        vm.writeFile("scratch/allocs.json", '{"0x000000000000000000000000000000000000aaaa": {"balance": "plenty"}}');
        vm.loadAllocs("scratch/allocs.json");
    }

    // expect-fail: vm.getStorageSlots: variable 'vast' takes up more than 1048576 slots
    function test_tooManySlots() public view {
        vm.getStorageSlots(address(this), "vast");
    }

    // expect-fail: EvmError: Revert
    function test_endlessDeployment() public {
        vm.deployCode("Endless");
    }

    // expect-fail: undone
    function test_revertingAfterACopyDroppedASlot() public {
        text = "written";
        vm.copyStorage(address(0xa), address(this));
        revert("undone");
    }

    function test_diffsOfImpossibleLengths() public {
        vm.startStateDiffRecording();
        this.setLength(0xfe);
        this.setLength(type(uint256).max);
        assertTrue(vm.contains(vm.getStateDiff(), "(text, string)"));
    }

    function test_hashingBeyondMemoryWhileRecording() public {
        vm.startMappingRecording();
        bytes32 hash;
        assembly {
            hash := keccak256(0x10000, 64)
        }
        (bool found,,) = vm.getMappingKeyAndParentOf(address(this), hash);
        assertTrue(found);
    }

    function setLength(uint256 head) external {
        assembly {
            sstore(text.slot, head)
        }
    }
}
