// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity 0.8.30;

import {Test, console, vm} from "skribe/Test.sol";

contract Bulky {
    constructor() {
        assembly {
            return(0x80, 0x4000)
        }
    }
}

contract Handler {
    function loop() external {
        vm.pauseGasMetering();
        while (true) {}
    }
}

contract RunawayHandlerTest is Test {
    function setUp() public {
        new Handler();
    }

    // expect-fail-containing: went past `work_limit` (200000)
    function invariant_anything() public pure {}
}

contract RunawaysTest is Test {
    mapping(uint256 => uint256) slots;

    function test_calm() public pure {}

    // expect-fail-containing: went past `work_limit` (200000)
    function test_pausedLoop() public {
        vm.pauseGasMetering();
        uint256 turns;
        while (true) turns++;
    }

    // expect-fail-containing: went past `work_limit` (200000)
    function test_pausedFuzzedLoop(uint256 turns) public {
        vm.pauseGasMetering();
        while (true) turns = turns / 3 + 1;
    }

    // expect-fail-containing: went past `work_limit` (200000)
    function test_pausedHashing() public {
        vm.pauseGasMetering();
        assembly {
            for {} 1 {} { mstore(0, keccak256(0, 0x100000)) }
        }
    }

    // expect-fail-containing: went past `work_limit` (200000)
    function test_pausedCopying() public {
        vm.pauseGasMetering();
        assembly {
            for {} 1 {} { calldatacopy(0, 0, 0x100000) }
        }
    }

    // expect-fail-containing: went past `work_limit` (200000)
    function test_pausedPrecompiles() public {
        vm.pauseGasMetering();
        assembly {
            for {} 1 {} { pop(staticcall(gas(), 2, 0, 0x100000, 0, 0)) }
        }
    }

    // expect-fail-containing: went past `work_limit` (200000)
    function test_pausedCallsThatTakeMemory() public {
        vm.pauseGasMetering();
        while (true) this.takeMemory();
    }

    // expect-fail-containing: went past `kept_memory_limit` (100000 bytes)
    function test_pausedWrites() public {
        vm.pauseGasMetering();
        for (uint256 i = 0;; i++) {
            slots[i] = 1;
        }
    }

    // expect-fail-containing: went past `kept_memory_limit` (100000 bytes)
    function test_pausedEvents() public {
        vm.pauseGasMetering();
        assembly {
            for {} 1 {} { log0(0, 0x1000) }
        }
    }

    // expect-fail-containing: went past `kept_memory_limit` (100000 bytes)
    function test_pausedDeployments() public {
        vm.pauseGasMetering();
        while (true) new Bulky();
    }

    // expect-fail-containing: went past `work_limit` (200000)
    function test_resettingTheMeter() public {
        while (true) vm.resetGasMetering();
    }

    // expect-fail-containing: went past `work_limit` (200000)
    function test_catchingTheFailure() public {
        try this.loop() {} catch {}
    }

    // expect-fail-containing: went past `work_limit` (200000)
    function test_expectingTheFailure() public {
        vm.expectRevert();
        this.loop();
    }

    // expect-fail-containing: went past `kept_memory_limit` (100000 bytes)
    function test_consoleLoop() public view {
        while (true) console.log("again");
    }

    // expect-fail-containing: went past `kept_memory_limit` (100000 bytes)
    function test_consoleLines() public view {
        console.log(vm.replace(string(new bytes(1000)), "\x00", "\n"));
    }

    // expect-fail-containing: went past `kept_memory_limit` (100000 bytes)
    function test_consoleTable() public view {
        string[] memory cells = new string[](100);
        cells[0] = string(new bytes(2000));
        console.send(abi.encodeWithSignature("table(string[])", cells));
    }

    // expect-fail-containing: went past `kept_memory_limit` (100000 bytes)
    function test_snapshots() public {
        while (true) vm.snapshotState();
    }

    // expect-fail-containing: went past `kept_memory_limit` (100000 bytes)
    function test_labels() public {
        while (true) vm.label(address(1), "one");
    }

    // expect-fail-containing: went past `kept_memory_limit` (100000 bytes)
    function test_environment() public view {
        while (true) vm.envOr("RUNAWAYS_UNSET", string(new bytes(8000)));
    }

    // expect-fail-containing: went past `kept_memory_limit` (100000 bytes)
    function test_recordedAccesses() public {
        vm.record();
        while (slots[0] == 0) {}
    }

    // expect-fail-containing: went past `kept_memory_limit` (100000 bytes)
    function test_recordedCalls() public {
        vm.startStateDiffRecording();
        while (true) this.test_calm();
    }

    // expect-fail-containing: went past `kept_memory_limit` (100000 bytes)
    function test_recordedMappings() public {
        vm.startMappingRecording();
        for (uint256 i = 0;; i++) {
            slots[i];
        }
    }

    // expect-fail-containing: went past `work_limit` (200000)
    function test_expectedEvents() public {
        while (true) vm.expectEmit();
    }

    // expect-fail-containing: went past `work_limit` (200000)
    function test_expectedCalls() public {
        for (uint160 i = 0;; i++) {
            vm.expectCall(address(i), "");
        }
    }

    // expect-fail-containing: went past `work_limit` (200000)
    function test_mocks() public {
        for (uint256 i = 0;; i++) {
            vm.mockCall(address(0xbeef), abi.encode(i), "");
        }
    }

    // expect-fail-containing: went past `work_limit` (200000)
    function test_randomBytes() public view {
        while (true) vm.randomBytes(0x10000);
    }

    // expect-fail-containing: went past `work_limit` (200000)
    function test_longAssertions() public pure {
        bytes memory text = new bytes(0x10000);
        while (true) vm.assertEq(text, text);
    }

    // expect-fail-containing: went past `work_limit` (200000)
    function test_signatures() public pure {
        while (true) vm.sign(1, bytes32(0));
    }

    // expect-fail-containing: went past `work_limit` (200000)
    function test_deployments() public {
        while (true) vm.deployCode("Bulky");
    }

    // expect-fail-containing: went past `work_limit` (200000)
    function test_sleep() public {
        vm.sleep(3_000_000);
    }

    function test_snapshotsThatAreDeleted() public {
        for (uint256 i = 0; i < 60; i++) {
            vm.revertToStateAndDelete(vm.snapshotState());
        }
    }

    function loop() external {
        vm.pauseGasMetering();
        while (true) {}
    }

    function takeMemory() external pure {
        assembly {
            mstore(0x100000, 1)
        }
    }
}
