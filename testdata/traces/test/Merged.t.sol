// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.20;

import "skribe/Test.sol";

contract Till {
    uint256 public cash = 1;
    uint256 public debt = 2;
    uint256 public fees = 3;

    error Closed();

    function open() external {
        cash = 7;
        if (debt == 2) revert Closed(); // blamed by testOpen
        fees = 1;
    }

    function close() external {
        cash = 8;
        if (fees == 3) revert Closed(); // blamed by testClose
        debt = 1;
    }

    function twice(uint256 amount) external view {
        require(amount != cash, "same"); // blamed by testFirstRequire
        require(amount != debt, "same"); // blamed by testSecondRequire
        require(amount != fees, "same"); // blamed by testThirdRequire
    }
}

/// The optimiser keeps one copy of the code that these tests have in common.
contract MergedTest is Test {
    Till till = new Till();
    uint256 word;

    function testOpen() public {
        till.open();
    }

    function testClose() public {
        till.close();
    }

    function testFirstRequire() public view {
        till.twice(1);
    }

    function testSecondRequire() public view {
        till.twice(2);
    }

    function testThirdRequire() public view {
        till.twice(3);
    }

    function testCash() public view {
        uint256 sum;
        for (uint256 i; i < 4; i++) sum += till.cash();
        assertEq(sum, till.cash()); // blamed by testCash
    }

    function testDebt() public view {
        uint256 sum;
        for (uint256 i; i < 4; i++) sum += till.debt();
        assertEq(sum, till.debt()); // blamed by testDebt
    }

    function testLongEndingOne() public view {
        assertEq(till.cash(), 1);
        assertEq(till.fees(), 3);
        assertEq(till.debt(), 9); // blamed by testLongEndingOne
    }

    function testLongEndingTwo() public view {
        assertEq(till.debt(), 2);

        assertEq(till.fees(), 3);
        assertEq(till.debt(), 9); // blamed by testLongEndingTwo
    }

    function testSameOne() public view {
        assertEq(till.fees(), 3);
        assertEq(till.fees(), 77); // blamed by testSameOne
    }

    function testSameTwo() public view {
        assertEq(till.fees(), 3);
        assertEq(till.fees(), 77); // blamed by testSameTwo
    }

    function testHelperOne() public {
        word = 1;
        checkOne();
        word = 5;
    }

    function testHelperTwo() public {
        word = 2;
        checkTwo();
        word = 6;
    }

    function testThen() public view {
        branch(true, 0);
    }

    function testElse() public view {
        branch(false, 0);
    }

    function testAfterThen() public view {
        branch(true, 3);
    }

    function testAfterElse() public view {
        branch(false, 3);
    }

    function testLoopAfterBranch() public {
        if (word == 1) word = 2;
        while (word < 3) assertTrue(++word != 2); // blamed by testLoopAfterBranch
    }

    function checkOne() internal view {
        assertEq(till.cash(), 55); // blamed by testHelperOne
    }

    function checkTwo() internal view {
        assertEq(till.cash(), 55); // blamed by testHelperTwo
    }

    function branch(bool way, uint256 fees) internal view {
        if (way) {
            assertEq(till.cash(), 1);
            assertEq(till.fees(), fees); // blamed by testThen
        } else {
            assertEq(till.debt(), 2);
            assertEq(till.fees(), fees); // blamed by testElse
        }
        assertEq(till.fees(), 0); // blamed by testAfterThen testAfterElse
    }

    function testSpeltOneWay() public view {
        assertEq(till.cash(), 1);
        assertEq(till.debt(), 16);
    }

    function testSpeltAnotherWay() public view {
        assertEq(till.fees(), 3);
        assertEq(till.debt(), 0x10);
    }
}
