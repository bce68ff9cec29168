// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.20;

import {Test} from "skribe/Test.sol";
import {Vault} from "../src/Vault.sol";

contract FuzzedGasTest is Test {
    Vault private vault = new Vault(1);

    function testDeposit(uint96 amount) public {
        vault.deposit(uint256(amount) + 14);
    }
}

contract InvariantGasTest is Test {
    Vault private vault = new Vault(1);

    function invariantHoldsNoEther() public view {
        assertEq(address(vault).balance, 0);
    }
}
