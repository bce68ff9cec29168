// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.13;

error TooLarge(uint256 value);

type Price is uint128;

function clamp(uint256 value) pure returns (uint256) {
    if (value > 1000) revert TooLarge(value); // never true, never run
    return value;
}

abstract contract Base {
    uint256 public immutable first;

    constructor(uint256 value) {
        first = value > 0 ? value : 1; // never false
    }

    function hook() internal virtual;
}

contract Listed is Base(block.number > 1000 ? 5 : 6) { // never true
    function hook() internal override {} // never called
}

contract Recent is Base {
    constructor(bool large) Base(large ? 100 : 10) {} // never false

    function hook() internal override {} // never called

    function wraps(uint256 value) external pure returns (uint256 result) {
        unchecked {
            result = value - 1;
            if (result > 0) result = result + 2; // never false
        }
        return clamp(result);
    }
}
