// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.20;

import {Test, vm} from "skribe/Test.sol";
import {Vault} from "../src/Vault.sol";

contract FailingTest is Test {
    Vault private vault;

    function setUp() public {
        vault = new Vault(1);
    }

    function testAssertion() public view {
        assertEq(vault.total(), 1);
        assertEq(vault.total(), 2);
        assertEq(vault.total(), 3);
    }

    function testAssertionInHelper() public view {
        checkTotal(1);
        checkTotal(2);
    }

    /// forge-config: default.assertions_revert = false
    function testAssertionThatIsQuiet() public view {
        assertEq(vault.total(), 4);
        assertEq(vault.total(), 5);
    }

    function testCallNotMade() public {
        vm.expectCall(address(vault), abi.encodeCall(vault.share, 2));
        vm.expectCall(address(vault), abi.encodeCall(vault.share, 1));
        vault.share(1);
    }

    function testConstructorReverts() public {
        new Vault(1000);
    }

    function testCustomError() public {
        vault.withdraw(9);
    }

    function testEventDiffers() public {
        vm.expectEmit();
        emit Vault.Deposited(address(this), 7, "rent");
        vault.deposit(8, "rent");
    }

    function testEventMissing() public {
        vm.expectEmit();
        emit Vault.Deposited(address(this), 7, "");
        vault.total();
    }

    function testPanic() public view {
        vault.share(0);
    }

    function testRevertMissing() public {
        vm.expectRevert();
        vault.deposit(1);
    }

    function testRevertNeverAwaited() public {
        vault.deposit(1);
        vm.expectRevert();
    }

    function testSecondRequire() public {
        vault.deposit(13);
    }

    function checkTotal(uint256 expected) private view {
        assertEq(vault.total(), expected);
    }
}

contract FailingSetUpTest is Test {
    function setUp() public {
        new Vault(1).deposit(0);
    }

    function testNeverRuns() public {}
}

contract FailingConstructorTest is Test {
    constructor() {
        new Vault(1).share(0);
    }

    function testNeverRuns() public {}
}
