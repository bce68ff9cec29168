// SPDX-License-Identifier: MIT
pragma solidity ^0.8.13;

import {Fees, Share, Shares} from "./Math.sol";
import {Owned} from "./Owned.sol";

contract Vault is Owned {
    uint256 public constant LIMIT = 5000;
    uint256 public total;

    constructor(uint256 start) {
        total = start;
    }

    function deposit(uint256 amount) public onlyOwner {
        require(amount < LIMIT);
        total += amount - Fees.fee(amount);
    }

    function half() public view returns (Share) {
        return Shares.halved(Share.wrap(total));
    }
}

// Without a metadata hash, these two have the same code.
contract Left {
    function side() public pure returns (uint256) {
        return 7;
    }
}

contract Right {
    function side() public pure returns (uint256) {
        return 7;
    }
}
