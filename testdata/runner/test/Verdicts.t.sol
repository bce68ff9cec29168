// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.20;

import {Test, vm, console} from "skribe/Test.sol";

contract ReasonsTest is Test {
    error Overdrawn(address owner, uint256 amount, string note);

    function revertWith(bytes memory data) public pure {
        assembly {
            revert(add(data, 32), mload(data))
        }
    }

    // expect-fail: Overdrawn(0x0000000000000000000000000000000000000001, 1000000000000000000 [1e18], "rent")
    function test_CustomError() public pure {
        revert Overdrawn(address(1), 1 ether, "rent");
    }

    // expect-fail: panic: division or modulo by zero (0x12)
    function test_Panic() public view {
        block.number / (block.number - 1);
    }

    // expect-fail: custom error 0xdeadbeef: 00ff
    function test_UnknownError() public pure {
        revertWith(hex"deadbeef00ff");
    }

    // expect-fail: plain
    function test_PlainText() public pure {
        revertWith("plain");
    }

    // expect-fail: EvmError: Revert
    function test_NoData() public pure {
        revert();
    }

    // expect-fail: EvmError: OutOfGas
    // expect-gas: 49978936
    function test_EndlessLoop() public pure {
        while (true) {}
    }

    // expect-fail: EvmError: MemoryLimitOOG
    function test_HugeMemory() public pure {
        assembly {
            mstore(0xffffffffff, 1)
        }
    }

    // expect-fail: FOUNDRY::ASSUME
    function test_AssumeOutsideFuzzing() public pure {
        vm.assume(false);
    }

    // expect-fail: unknown cheatcode with selector 0x12345678; you may have a mismatch between the `Vm` interface (likely in `forge-std`) and the `forge` version
    function test_UnknownCheatcode() public {
        (, bytes memory error) = address(vm).call(hex"12345678");
        revertWith(error);
    }

    // expect-fail: stop
    // expect-log: kept
    function test_LogsOfARevertedCallAreKept() public view {
        console.log("kept");
        revert("stop");
    }
}

contract SkipTest is Test {
    function skipFromBelow() external {
        vm.skip(true);
    }

    // expect-skip: not today
    function test_Skip() public {
        vm.skip(true, "not today");
    }

    // expect-skip
    function testFuzz_OneCaseSkipsTheTest(uint256 value) public {
        vm.skip(value % 2 == 0);
    }

    // expect-fail: vm.skip: `skip` can only be used at test level
    function test_OnlyAtTestLevel() public {
        this.skipFromBelow();
    }

    // expect-fail: FOUNDRY::SKIP
    function test_MarkerCannotBeForged() public pure {
        assembly {
            mstore(0, "FOUNDRY::SKIP")
            revert(0, 13)
        }
    }
}

contract QuietFailureTest is Test {
    bool public failed;

    // expect-fail
    function test_FailureSlot() public {
        vm.store(address(vm), "failed", bytes32(uint256(1)));
    }

    function test_FailedIsIgnoredByDefault() public {
        failed = true;
    }

    /// forge-config: default.legacy_assertions = true
    // expect-fail
    function test_FailedCountsUnderLegacyAssertions() public {
        failed = true;
    }
}

contract NoCodeTest is Test {
    function invariant_MakesRevertsExplained() public {}

    function poke() external {}

    // expect-fail: call to non-contract address 0x000000000000000000000000000000000000dEaD
    function test_CallToAnAddressWithoutCode() public {
        NoCodeTest(address(0xDEAD)).poke();
    }

    function targetContracts() public view returns (address[] memory targets) {
        targets = new address[](1);
        targets[0] = address(this);
    }
}

contract RemovedPrefixTest {
    // expect-fail: `testFail*` has been removed. Consider changing to test_Revert[If|When]_Condition and expecting a revert
    function testFail_IsRefused() public {}
}

contract ReturnValueTest {
    uint256[] public fixtureRow = [1, 2];

    // expect-fail: ABI decoding failed: buffer overrun while deserializing
    function test_MustBeThere() public pure returns (uint256) {
        assembly {
            stop()
        }
    }

    // expect-fail: ABI decoding failed: buffer overrun while deserializing
    function table_MustBeThere(uint256 row) public pure returns (uint256) {
        assembly {
            if eq(row, 2) { stop() }
        }
        return row;
    }

    function testFuzz_MayBeMissing(uint256) public pure returns (uint256) {
        assembly {
            stop()
        }
    }

    function test_MayBeDirty() public pure returns (bool) {
        assembly {
            mstore(0, 999)
            return(0, 32)
        }
    }
}
