// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.20;

import {Test, vm} from "skribe/Test.sol";

contract Picky {
    function take(uint256 value) external pure {
        require(value % 2 == 0, "odd");
    }
}

contract FuzzTest is Test {
    enum Side {
        Buy,
        Sell,
        Hold
    }

    struct Order {
        Side side;
        uint64[2] amounts;
        string note;
    }

    Picky picky = new Picky();
    bytes32 stored = keccak256("only in storage");

    function fixtureAmount() public pure returns (uint256[] memory amounts) {
        amounts = new uint256[](1);
        amounts[0] = uint256(keccak256("only in a fixture"));
    }

    function testFuzz_EnumsStayInRange(Side side, Order[] memory orders) public pure {
        vm.assertLt(uint8(side), 3);
        for (uint256 i; i < orders.length; i++) {
            vm.assertLt(uint8(orders[i].side), 3);
        }
    }

    // expect-fail: assertion failed: 1001 > 1000
    // expect-args: 1001, []
    function testFuzz_ShrinksToTheBoundary(uint256 value, address[] calldata) public pure {
        vm.assertLe(value, 1000);
    }

    // expect-fail: fixture
    function testFuzz_UsesFixtures(uint256 _amount) public pure {
        require(_amount != fixtureAmount()[0], "fixture");
    }

    /// forge-config: default.fuzz.runs = 20000
    // expect-fail: stored
    function testFuzz_UsesStoredValues(bytes32 guess) public view {
        require(guess != stored, "stored");
    }

    // expect-fail: `vm.assume` rejected too many inputs (65536 allowed)
    function testFuzz_RejectsEverything(uint256) public pure {
        vm.assume(false);
    }

    /// forge-config: default.fuzz.max-test-rejects = 100
    // expect-fail: `vm.assume` rejected too many inputs (100 allowed)
    function testFuzz_RejectsAddUpOverCases(uint256 value) public pure {
        vm.assume(uint256(keccak256(abi.encode(value))) % 2 == 0);
    }

    /// forge-config: default.fuzz.fail_on_revert = false
    function testFuzz_RevertOfATargetIsExcused(uint256 value) public view {
        picky.take(value);
    }

    /// forge-config: default.fuzz.fail_on_revert = false
    // expect-fail: own
    function testFuzz_OwnRevertIsNotExcused(uint256) public pure {
        revert("own");
    }
}
