// SPDX-License-Identifier: MIT
pragma solidity ^0.8.13;

import {Left, Vault} from "./Vault.sol";

contract Factory {
    Left public immutable left = new Left();
    string public name;

    constructor(string memory name_) {
        name = name_;
    }

    function make(uint256 salt) public returns (Vault) {
        return new Vault{salt: bytes32(salt)}(salt);
    }
}

library Maker {
    function make() public returns (Vault) {
        return new Vault(1);
    }
}
