// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.0;

import {Test, vm} from "skribe/Test.sol";
import {Vault} from "../src/Vault.sol";

contract VaultTest is Test {
    address private constant ALICE = address(0xa11ce);
    Vault private vault = new Vault();

    function testOnlyTheOwnerGrants() public {
        vault.grant("admin", ALICE);
        assertTrue(vault.holds("admin", ALICE));
        vm.prank(ALICE);
        vm.expectRevert("not the owner");
        vault.grant("admin", ALICE);
    }

    function testPause() public {
        vault.grant("pauser", address(this));
        vault.pause(0);
        vm.expectRevert("paused");
        vault.deposit(1);
    }

    function testReset() public {
        vm.expectRevert("no role");
        vault.reset();
        vault.grant("admin", address(this));
        vault.deposit(7);
        assertEq(vault.reset(), 7);
    }

    function testFee() public view {
        assertEq(vault.fee(160, false), 10);
    }

    function testFirstOdd() public view {
        uint256[] memory numbers = new uint256[](3);
        (numbers[0], numbers[1], numbers[2]) = (8, 3, 5);
        assertEq(vault.firstOdd(numbers), 3);
    }

    function testDeposit(uint64 amount) public {
        vm.prank(ALICE);
        vault.deposit(amount);
        assertEq(vault.balanceOf(ALICE), amount);
    }
}

contract Depositor {
    Vault public vault = new Vault();
    uint256 public sum;

    function deposit(uint64 amount) external {
        vault.deposit(amount);
        sum += amount;
    }
}

contract VaultInvariants is Test {
    Depositor private depositor;

    function setUp() public {
        depositor = new Depositor();
    }

    function targetContracts() external view returns (address[] memory targets) {
        targets = new address[](1);
        targets[0] = address(depositor);
    }

    function invariantBalance() public view {
        assertEq(depositor.vault().balanceOf(address(depositor)), depositor.sum());
    }
}
