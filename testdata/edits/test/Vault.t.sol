// SPDX-License-Identifier: MIT
pragma solidity ^0.8.13;

import {Share} from "../src/Math.sol";
import {Vault} from "../src/Vault.sol";
import {Fixture} from "./Fixture.sol";

contract VaultTest is Fixture {
    function test_deposit() public {
        vault.deposit(1000);
        require(vault.total() > 900 && bytes(motto()).length > 32);
    }

    function test_shares() public view {
        require(Share.unwrap(vault.half().doubled()) == 10);
    }
}

contract CodeTest {
    event Hash(bytes32 hash);

    function test_code() public {
        emit Hash(keccak256(type(Vault).creationCode));
    }
}
