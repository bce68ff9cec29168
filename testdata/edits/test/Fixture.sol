// SPDX-License-Identifier: MIT
pragma solidity ^0.8.13;

import {Vault as Subject} from "../src/Vault.sol";

abstract contract Fixture {
    Subject vault;

    function setUp() public {
        vault = deploy(10);
    }

    function deploy(uint256 start) internal returns (Subject) {
        return new Subject(start);
    }

    function motto() internal pure returns (string memory) {
        return "a text that is too long to be pushed, and so lies behind the codes that a contract embeds";
    }
}
