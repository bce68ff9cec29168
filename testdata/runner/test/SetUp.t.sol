// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.20;

import {Test, vm, console} from "skribe/Test.sol";

contract FailingConstructorTest {
    // expect-fail: no deployment
    constructor() {
        revert("no deployment");
    }

    function test_NeverRuns() public {}
}

contract FailingSetUpTest {
    // expect-fail: no set-up
    // expect-log: so far
    function setUp() public view {
        console.log("so far");
        revert("no set-up");
    }

    function test_NeverRuns() public {}
}

contract QuietlyFailingSetUpTest {
    // expect-fail: execution error
    function setUp() public {
        vm.store(address(vm), "failed", bytes32(uint256(1)));
    }

    function test_NeverRuns() public {}
}

contract SkippingSetUpTest {
    // expect-skip: skipped: no chain
    function setUp() public {
        vm.skip(true, "no chain");
    }

    function test_NeverRuns() public {}
}

contract AmbiguousSetUpTest {
    // expect-fail: multiple setUp functions
    function setUp() public {}

    function setup() public {}

    function test_NeverRuns() public {}
}

contract MisspeltSetUpTest is Test {
    bool called;

    function setup() public {
        called = true;
    }

    function test_IsNotCalled() public view {
        assertFalse(called);
    }
}

contract BeforeTestSetupTest is Test {
    uint256 total;

    function add(uint256 amount) public {
        require(amount > 0);
        total += amount;
    }

    function beforeTestSetup(bytes4 selector) public view returns (bytes[] memory calls) {
        if (selector == this.test_Unprepared.selector) return calls;
        calls = new bytes[](2);
        calls[0] = abi.encodeCall(this.add, (1));
        calls[1] = abi.encodeCall(this.add, (selector == this.test_PreparationReverts.selector ? 0 : 2));
    }

    // expect-gas: 5431
    function test_Prepared() public view {
        assertEq(total, 3);
    }

    function testFuzz_Prepared(uint256) public view {
        assertEq(total, 3);
    }

    function test_Unprepared() public view {
        assertEq(total, 0);
    }

    // expect-fail
    function test_PreparationReverts() public {}
}
