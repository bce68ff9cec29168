// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.20;

import {Test, vm} from "skribe/Test.sol";
import {Vault} from "../src/Vault.sol";

contract VaultTest is Test {
    address constant OWNER = address(0xA11CE);

    Vault vault;

    function setUp() public {
        vault = new Vault();
        vm.deal(OWNER, 100 ether);
        vm.startPrank(OWNER);
    }

    function test_DepositIsAnnounced() public {
        vm.expectEmit(address(vault));
        emit Vault.Deposited(OWNER, 1 ether);
        vault.deposit{value: 1 ether}();
    }

    function test_RevertWhen_WithdrawingEarly() public {
        vault.deposit{value: 1 ether}();
        vm.expectRevert(abi.encodeWithSelector(Vault.Locked.selector, block.timestamp + 7 days));
        vault.withdraw(1 ether);
    }

    function testFuzz_NoEtherIsLost(uint256 deposited, uint256 withdrawn) public {
        deposited = bound(deposited, 0, OWNER.balance);
        withdrawn = bound(withdrawn, 0, deposited);

        vault.deposit{value: deposited}();
        vm.warp(block.timestamp + vault.LOCK());
        vault.withdraw(withdrawn);

        assertEq(OWNER.balance + vault.balanceOf(OWNER), 100 ether);
    }
}
