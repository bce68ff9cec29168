// SPDX-License-Identifier: MIT
pragma solidity ^0.8.13;

abstract contract Owned {
    address public immutable owner;

    constructor() {
        owner = msg.sender;
    }

    modifier onlyOwner() {
        require(msg.sender == owner, "only the account that deployed this contract may call it");
        _;
    }

    function kind() public pure virtual returns (uint256) {
        return 1;
    }
}
